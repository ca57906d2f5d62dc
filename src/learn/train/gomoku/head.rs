//! The layers of the network's head, forward and back.

use super::adam::Learned;
use super::features::Features;
use super::lanes::{add, add_times, dot, mask, rectify};
use crate::gomoku::context::PolicyContext;
use crate::gomoku::network::layout::*;

type Units = [f32; HIDDEN];
type Head = [Learned<HIDDEN>];

/// The most that an integer of the head holds.
pub const MOST: f32 = i16::MAX as f32 / UNIT as f32;

/// What the head made of one position.
pub struct Thought {
    inputs: [f32; INPUTS],
    first: Units,
    second: Units,
    /// The rows of the first layer's bias, and of the policy's.
    biases: [usize; 2],
    /// The log-odds that the side to move wins.
    pub odds: f32,
    /// What a move's own features are weighed by.
    pub weights: Features,
}

impl Thought {
    #[inline(always)]
    pub fn new(head: &Head, inputs: [f32; INPUTS], outlook: &PolicyContext) -> Thought {
        let biases = [
            FIRST_BIASES + usize::from(outlook.situation.threats),
            POLICY_BIASES + usize::from(outlook.threatened),
        ];
        let mut first = forward(head, FIRST_LAYER, biases[0], &inputs);
        rectify(&mut first, MOST);
        let mut second = forward(head, SECOND_LAYER, SECOND_BIAS, &first);
        rectify(&mut second, MOST);
        let (odds, mut weights) =
            (dot(second, head[VALUE].values()), forward(head, POLICY_LAYER, biases[1], &first));
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-MOST_WEIGHT, MOST_WEIGHT));
        Thought { inputs, first, second, biases, odds, weights }
    }

    /// Takes the slopes of the `odds` and the `weights` back through the head, and returns those of its inputs.
    #[inline(always)]
    pub fn back(&self, head: &mut Head, odds: f32, mut weights: Features) -> [f32; INPUTS] {
        let (mut inputs, mut first, mut second) = ([0.0; INPUTS], [0.0; HIDDEN], [0.0; HIDDEN]);
        add_times(head[VALUE].slopes(), odds, &self.second);
        add_times(&mut second, odds, head[VALUE].values());
        mask(&mut second, &self.second, MOST);
        backward(head, SECOND_LAYER, SECOND_BIAS, &self.first, &second, &mut first);

        // A weight that is at its limit may only come back from it.
        for (slope, &weight) in weights.iter_mut().zip(&self.weights) {
            *slope = if weight.abs() >= MOST_WEIGHT && *slope * weight < 0.0 { 0.0 } else { *slope };
        }
        backward(head, POLICY_LAYER, self.biases[1], &self.first, &weights, &mut first);
        mask(&mut first, &self.first, MOST);
        backward(head, FIRST_LAYER, self.biases[0], &self.inputs, &first, &mut inputs);
        inputs
    }
}

const MOST_WEIGHT: f32 = 127.0 / GATE_UNIT as f32;

#[inline(always)]
fn forward(head: &Head, layer: usize, bias: usize, inputs: &[f32]) -> Units {
    let mut sums = *head[bias].values();
    for (&input, row) in inputs.iter().zip(&head[layer..]) {
        add_times(&mut sums, input, row.values());
    }
    sums
}

/// Adds to the slopes of a layer's rows, and to those of its inputs `below`.
#[inline(always)]
fn backward(head: &mut Head, layer: usize, bias: usize, inputs: &[f32], slopes: &Units, below: &mut [f32]) {
    add(head[bias].slopes(), slopes);
    for ((&input, row), below) in inputs.iter().zip(&mut head[layer..]).zip(below) {
        add_times(row.slopes(), input, slopes);
        *below += dot(*slopes, row.values());
    }
}
