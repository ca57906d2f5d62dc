//! The dense layers: their forward and backward passes.

use bytemuck::cast;

use super::adam::Parameters;
use super::batch::Transposed;
use super::features::Inputs;
use super::lanes::{add, add_scaled, clipped_relu, clipped_relu_backward, dot};
use crate::gomoku::context::PolicyContext;
use crate::gomoku::network::layout::*;

type Units = [f32; HIDDEN];
type Dense = [Parameters<HIDDEN>];

/// The greatest activation that the engine's 16-bit integers hold.
const MAX_ACTIVATION: f32 = i16::MAX as f32 / UNIT as f32;
/// The same for the outputs of each policy layer, either way.
const MAX_WEIGHTS: [f32; 3] = [127.0 / GATE_UNIT as f32, 127.0 / GATE_UNIT as f32, MAX_MIXED_WEIGHT as f32];

/// What the dense layers give, or the gradients of that.
#[derive(Default)]
pub struct Outputs {
    /// The log-odds that the side to move wins.
    pub value: f32,
    /// How far those are expected to be wrong.
    pub uncertainty: f32,
    /// The policy head's weights for a move's own features, the other colour's, and its mixed features.
    pub weights: [Units; 3],
}

/// The forward pass of one position, kept for the backward pass.
pub struct Activations {
    inputs: [f32; INPUTS],
    first: Units,
    second: Units,
    /// Which of the first layer's biases is used, and which of each policy layer's.
    biases: [usize; 2],
    pub outputs: Outputs,
}

impl Activations {
    #[inline(always)]
    pub fn new(dense: &Dense, inputs: Inputs, context: &PolicyContext) -> Activations {
        let biases = [usize::from(context.situation.threats), usize::from(context.threatened)];
        let mut inputs: [f32; INPUTS] = cast(inputs);
        clipped_relu(&mut inputs, MAX_ACTIVATION);
        let mut first = forward(dense, FIRST_LAYER, FIRST_BIASES + biases[0], &inputs);
        clipped_relu(&mut first, MAX_ACTIVATION);
        let mut second = forward(dense, SECOND_LAYER, SECOND_BIAS, &first);
        clipped_relu(&mut second, MAX_ACTIVATION);
        let mut outputs = Outputs {
            value: dot(second, dense[VALUE_WEIGHTS].values()),
            uncertainty: USUAL_UNCERTAINTY + dot(second, dense[UNCERTAINTY_WEIGHTS].values()),
            ..Outputs::default()
        };
        for (layer, weights) in outputs.weights.iter_mut().enumerate() {
            *weights = forward(dense, POLICY_LAYERS[layer], POLICY_BIASES[layer] + biases[1], &first);
            for weight in weights {
                *weight = weight.clamp(-MAX_WEIGHTS[layer], MAX_WEIGHTS[layer]);
            }
        }
        Activations { inputs, first, second, biases, outputs }
    }

    /// Backpropagates the `gradients` of the outputs. Returns those of the inputs.
    #[inline(always)]
    pub fn backward(&self, dense: &mut Dense, transposed: &Transposed, mut gradients: Outputs) -> Inputs {
        let mut first_gradients = [0.0; HIDDEN];
        let mut second_gradients = [0.0; HIDDEN];
        for (row, gradient) in
            [(VALUE_WEIGHTS, gradients.value), (UNCERTAINTY_WEIGHTS, gradients.uncertainty)]
        {
            add_scaled(dense[row].gradients(), gradient, &self.second);
            add_scaled(&mut second_gradients, gradient, dense[row].values());
        }
        clipped_relu_backward(&mut second_gradients, &self.second, MAX_ACTIVATION);
        backward(dense, SECOND_LAYER, SECOND_BIAS, &self.first, &second_gradients, &mut first_gradients);

        for (layer, gradients) in gradients.weights.iter_mut().enumerate() {
            // A weight that is at its limit may only come back from it.
            for (gradient, &weight) in gradients.iter_mut().zip(&self.outputs.weights[layer]) {
                let pushes_on = (weight.abs() >= MAX_WEIGHTS[layer]) & (*gradient * weight < 0.0);
                *gradient = if pushes_on { 0.0 } else { *gradient };
            }
            let bias = POLICY_BIASES[layer] + self.biases[1];
            backward(dense, POLICY_LAYERS[layer], bias, &self.first, gradients, &mut first_gradients);
        }
        clipped_relu_backward(&mut first_gradients, &self.first, MAX_ACTIVATION);

        add(dense[FIRST_BIASES + self.biases[0]].gradients(), &first_gradients);
        for (&input, row) in self.inputs.iter().zip(&mut dense[FIRST_LAYER..]) {
            add_scaled(row.gradients(), input, &first_gradients);
        }
        let mut input_gradients = [0.0; INPUTS];
        for (&gradient, weights) in first_gradients.iter().zip(&transposed.first_layer) {
            add_scaled(&mut input_gradients, gradient, weights);
        }
        cast(input_gradients)
    }
}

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
        // An input that its ReLU has cut off adds nothing, and takes nothing.
        if input > 0.0 {
            add_scaled(row.gradients(), input, gradients);
            *below += dot(*gradients, row.values());
        }
    }
}
