//! The dense layers: their forward and backward passes.

use super::adam::Parameters;
use super::features::Features;
use super::lanes::{add, add_scaled, clipped_relu, clipped_relu_backward, dot};
use crate::gomoku::context::PolicyContext;
use crate::gomoku::network::layout::*;

type Units = [f32; HIDDEN];
type Dense = [Parameters<HIDDEN>];

/// The greatest activation that the engine's 16-bit integers hold.
pub const MAX_ACTIVATION: f32 = i16::MAX as f32 / UNIT as f32;

/// The forward pass of one position, kept for the backward pass.
pub struct Activations {
    inputs: [f32; INPUTS],
    first: Units,
    second: Units,
    /// The rows of the first layer's bias, and of the policy's.
    biases: [usize; 2],
    /// The log-odds that the side to move wins.
    pub value_logit: f32,
    /// The policy head's weights for a move's own features.
    pub weights: Features,
}

impl Activations {
    #[inline(always)]
    pub fn new(dense: &Dense, inputs: [f32; INPUTS], context: &PolicyContext) -> Activations {
        let biases = [
            FIRST_BIASES + usize::from(context.situation.threats),
            POLICY_BIASES + usize::from(context.threatened),
        ];
        let mut first = forward(dense, FIRST_LAYER, biases[0], &inputs);
        clipped_relu(&mut first, MAX_ACTIVATION);
        let mut second = forward(dense, SECOND_LAYER, SECOND_BIAS, &first);
        clipped_relu(&mut second, MAX_ACTIVATION);
        let value_logit = dot(second, dense[VALUE_WEIGHTS].values());
        let mut weights = forward(dense, POLICY_LAYER, biases[1], &first);
        for weight in &mut weights {
            *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
        Activations { inputs, first, second, biases, value_logit, weights }
    }

    /// Backpropagates the gradients of the value logit and of the policy's weights. Returns those of the inputs.
    #[inline(always)]
    pub fn backward(
        &self,
        dense: &mut Dense,
        value_gradient: f32,
        mut weight_gradients: Features,
    ) -> [f32; INPUTS] {
        let mut input_gradients = [0.0; INPUTS];
        let mut first_gradients = [0.0; HIDDEN];
        let mut second_gradients = [0.0; HIDDEN];
        add_scaled(dense[VALUE_WEIGHTS].gradients(), value_gradient, &self.second);
        add_scaled(&mut second_gradients, value_gradient, dense[VALUE_WEIGHTS].values());
        clipped_relu_backward(&mut second_gradients, &self.second, MAX_ACTIVATION);
        backward(dense, SECOND_LAYER, SECOND_BIAS, &self.first, &second_gradients, &mut first_gradients);

        // A weight that is at its limit may only come back from it.
        for (gradient, &weight) in weight_gradients.iter_mut().zip(&self.weights) {
            *gradient = if weight.abs() >= MAX_WEIGHT && *gradient * weight < 0.0 { 0.0 } else { *gradient };
        }
        backward(dense, POLICY_LAYER, self.biases[1], &self.first, &weight_gradients, &mut first_gradients);
        clipped_relu_backward(&mut first_gradients, &self.first, MAX_ACTIVATION);
        backward(dense, FIRST_LAYER, self.biases[0], &self.inputs, &first_gradients, &mut input_gradients);
        input_gradients
    }
}

const MAX_WEIGHT: f32 = 127.0 / GATE_UNIT as f32;

#[inline(always)]
fn forward(dense: &Dense, layer: usize, bias: usize, inputs: &[f32]) -> Units {
    let mut sums = *dense[bias].values();
    for (&input, row) in inputs.iter().zip(&dense[layer..]) {
        add_scaled(&mut sums, input, row.values());
    }
    sums
}

/// Adds to the gradients of a layer's rows, and to those of its inputs `below`.
#[inline(always)]
fn backward(
    dense: &mut Dense,
    layer: usize,
    bias: usize,
    inputs: &[f32],
    gradients: &Units,
    below: &mut [f32],
) {
    add(dense[bias].gradients(), gradients);
    for ((&input, row), below) in inputs.iter().zip(&mut dense[layer..]).zip(below) {
        add_scaled(row.gradients(), input, gradients);
        *below += dot(*gradients, row.values());
    }
}
