//! The network's forward pass, in 8-bit integers.
//!
//! The loops use indices, since a lightly optimised build does not inline `zip`, and then searches at a third of the speed.

use super::inputs::{ActiveFeatures, Inputs};
use super::{Embedding, HIDDEN, HIDDEN_SHIFT, Head, Hidden, KINDS, Network, OUTPUT_SHIFT, WIDTH};
use crate::othello::Score;
use crate::simd::{I8Lanes, I32Lanes, Simd};

impl Network {
    /// The score in hundredths.
    #[inline(always)]
    pub(super) fn forward<S: Simd>(&self, simd: S, inputs: &Inputs) -> i32 {
        let embeddings = self.embeddings();
        let head = &self.heads()[inputs.empties()];
        let ActiveFeatures { corners, sides, whole } = inputs.active_features(
            #[inline(always)]
            |feature| &embeddings[feature],
        );
        let pooled = [pool(simd, corners), pool(simd, sides), pool(simd, whole)];
        let hidden = hidden_layer(simd, pooled, self.hidden());
        output_layer(simd, pooled, hidden, head)
    }
}

/// Adds each group's embeddings into an accumulator, and adds up the accumulators' ReLUs. All sums saturate.
#[inline(always)]
fn pool<S: Simd, const GROUPS: usize, const FEATURES: usize>(
    simd: S,
    groups: [[&Embedding; FEATURES]; GROUPS],
) -> S::I8x32 {
    let zero = simd.i8x32(&[0; WIDTH]);
    let mut pooled = zero;
    for group in &groups {
        let mut accumulator = zero;
        for embedding in group {
            accumulator = accumulator.saturating_add(simd.i8x32(embedding));
        }
        pooled = pooled.saturating_add(accumulator.max(zero));
    }
    pooled
}

/// The hidden units' weighted sums, before their biases and ReLU.
#[inline(always)]
fn hidden_layer<S: Simd>(simd: S, pooled: [S::I8x32; KINDS], weights: &Hidden) -> [i32; HIDDEN] {
    let inputs = [pooled[0].to_array(), pooled[1].to_array(), pooled[2].to_array()];
    let fours: [[i8; 4]; KINDS * WIDTH / 4] = bytemuck::cast(inputs);
    let [low, high] = simd.product_i8(&fours, bytemuck::cast_ref(weights));
    bytemuck::cast([low.to_array(), high.to_array()])
}

/// The score reads the hidden units, and also the pooled accumulators through a skip connection.
#[inline(always)]
fn output_layer<S: Simd>(simd: S, pooled: [S::I8x32; KINDS], hidden: [i32; HIDDEN], head: &Head) -> i32 {
    let mut products = simd.i32x8(&[0; 8]);
    for (kind, inputs) in pooled.iter().enumerate() {
        products = products + inputs.dot_fours(simd.i8x32(&head.weights[kind]));
    }
    let mut score = products.sum();
    for (unit, sum) in hidden.iter().enumerate() {
        let activation = ((sum >> HIDDEN_SHIFT) + i32::from(head.hidden_biases[unit])).max(0);
        score += activation * i32::from(head.hidden_weights[unit]);
    }
    (score >> OUTPUT_SHIFT).saturating_add(head.bias).clamp(1 - Score::MAX.0, Score::MAX.0 - 1)
}
