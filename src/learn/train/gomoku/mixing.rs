//! The mixing of a point's features with its neighbours': the forward and backward passes.

use bytemuck::cast;

use super::batch::Batch;
use super::features::Features;
use super::lanes::{add, add_products, black_first, dequantised};
use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::packed::PackedWeights;
use crate::simd::{Backend, I8Lanes, I16Lanes};

/// A number for each mixed feature: first those that come from the features of the colour that plays on the point.
pub type Mixed = [f32; FEATURES];

impl Features {
    /// The mixed features of a stone of `color` on `point`.
    #[inline(always)]
    pub fn mixed<S: Backend>(&self, simd: S, packed: &PackedWeights, color: Color, point: Point) -> Mixed {
        let gated = self.map.gated(simd, packed, color, point);
        black_first(
            color,
            &dequantised(&self.map.mixed(simd, packed, color, point, gated).to_array(), MIXED_UNIT),
        )
    }

    /// Backpropagates the `gradients` of those features, which must be zero where they are, and `gated_gradient`, which
    /// every lane of the gated neighbours has besides.
    #[inline(always)]
    pub fn mixed_backward<S: Backend>(
        &mut self,
        simd: S,
        batch: &mut Batch,
        (color, point): (Color, Point),
        gradients: &Mixed,
        gated_gradient: f32,
    ) {
        // Each mixed feature is the sum of two lanes.
        let mut pairs = [[0.0; 2]; FEATURES];
        for (pair, &gradient) in pairs.iter_mut().zip(gradients) {
            *pair = [gradient; 2];
        }
        let own_first: [f32; 2 * FEATURES] = cast(pairs);
        let mut lanes = black_first(color, &own_first);

        let perspective = batch.perspective(color);
        let dense = &mut batch.models[perspective].dense;
        let features: [[f32; FEATURES]; 2] = cast(black_first(color, &self.of(point)));
        let halves: [[f32; FEATURES]; 2] = cast(own_first);
        add_products(dense[MIX_WEIGHTS].gradients(), &halves[0], &features[0]);
        add_products(dense[MIX_WEIGHTS + 1].gradients(), &halves[1], &features[1]);
        add(dense[MIX_BIAS].gradients(), gradients);
        let weights = dequantised(&batch.packed.dense[color as usize].mix_weights.0, GATE_UNIT);
        add_products(&mut self.gradients[place(point)].0, &lanes, &weights);

        for lane in &mut lanes {
            *lane += gated_gradient;
        }
        for (direction, step) in PLACE_STEPS.into_iter().enumerate() {
            let pattern_index = self.map.pattern_indices[point.index()].along(direction);
            let neighbours =
                dequantised(&self.map.neighbours(simd, point, direction).to_array(), FEATURE_UNIT);
            let gates = dequantised(&batch.packed.gates[color as usize].get(pattern_index).0, GATE_UNIT);
            let (mut of_gates, mut of_neighbours) = ([0.0; 2 * FEATURES], [0.0; 2 * FEATURES]);
            for lane in 0..2 * FEATURES {
                let is_saturated = neighbours[lane] >= f32::from(i8::MAX) / FEATURE_UNIT as f32;
                of_gates[lane] = lanes[lane] * neighbours[lane];
                of_neighbours[lane] = if is_saturated { 0.0 } else { lanes[lane] * gates[lane] };
            }
            let of_gates: [[f32; FEATURES]; 2] = cast(of_gates);
            let embedding = batch.embedding_gradients(color, pattern_index);
            add(&mut embedding[1], &of_gates[color as usize]);
            add(&mut embedding[2], &of_gates[(!color) as usize]);
            for steps in [-3, -2, -1, 1, 2, 3] {
                add(&mut self.gradients[place(point).wrapping_add_signed(steps * step)].0, &of_neighbours);
            }
        }
    }
}
