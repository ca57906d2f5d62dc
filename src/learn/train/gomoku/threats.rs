//! The threat layer and its pooling over one colour's forcing moves: their forward and backward passes.

use bytemuck::{cast_mut, cast_ref};

use super::batch::Batch;
use super::features::Features;
use super::lanes::{add, add_scaled, clipped_relu, clipped_relu_backward, update};
use super::mixing::Mixed;
use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::network::layout::*;
use crate::simd::Backend;

type Units = [f32; THREAT_UNITS];

/// The forward pass of one colour, kept for the backward pass.
#[derive(Default)]
pub struct Threats {
    moves: Vec<(Point, Mixed, Units)>,
    maxima: Units,
}

impl Threats {
    /// Writes this colour's pooled `inputs`.
    #[inline(always)]
    pub fn forward<S: Backend>(
        &mut self,
        simd: S,
        batch: &Batch,
        features: &Features,
        (color, forcing): (Color, &[Point]),
        inputs: &mut [f32; COLOR_INPUTS],
    ) {
        let dense = &batch.models[batch.perspective(color)].dense;
        let mut sums = Units::default();
        self.maxima = Units::default();
        self.moves.clear();
        for &point in forcing {
            let mixed = features.mixed(simd, &batch.packed, color, point);
            let mut units = cast_ref::<_, [Units; 2]>(dense[THREAT_BIAS].values())[0];
            let mut odd = Units::default();
            for (pair, row) in mixed.as_chunks::<2>().0.iter().zip(&dense[THREAT_LAYER..]) {
                let [first, second]: &[Units; 2] = cast_ref(row.values());
                add_scaled(&mut units, pair[0], first);
                add_scaled(&mut odd, pair[1], second);
            }
            add(&mut units, &odd);
            clipped_relu(&mut units, f32::MAX);
            add(&mut sums, &units);
            update(&mut self.maxima, &units, |most, unit| if unit > most { unit } else { most });
            self.moves.push((point, mixed, units));
        }
        for unit in 0..THREAT_UNITS {
            inputs[THREAT_SUM_INPUTS + unit] = sums[unit] / THREAT_SUM_DIVISOR as f32;
            inputs[THREAT_MAX_INPUTS + unit] = self.maxima[unit] / THREAT_MAX_DIVISOR as f32;
        }
    }

    #[inline(always)]
    pub fn backward<S: Backend>(
        &self,
        simd: S,
        batch: &mut Batch,
        features: &mut Features,
        color: Color,
        input_gradients: &[f32; COLOR_INPUTS],
    ) {
        let perspective = batch.perspective(color);
        for (point, mixed, units) in &self.moves {
            let mut gradients = Units::default();
            for unit in 0..THREAT_UNITS {
                let of_maximum = input_gradients[THREAT_MAX_INPUTS + unit] / THREAT_MAX_DIVISOR as f32;
                gradients[unit] = input_gradients[THREAT_SUM_INPUTS + unit] / THREAT_SUM_DIVISOR as f32
                    + if units[unit] >= self.maxima[unit] { of_maximum } else { 0.0 };
            }
            clipped_relu_backward(&mut gradients, units, f32::MAX);

            let dense = &mut batch.models[perspective].dense;
            add(&mut cast_mut::<_, [Units; 2]>(dense[THREAT_BIAS].gradients())[0], &gradients);
            for (pair, row) in mixed.as_chunks::<2>().0.iter().zip(&mut dense[THREAT_LAYER..]) {
                let [first, second]: &mut [Units; 2] = cast_mut(row.gradients());
                add_scaled(first, pair[0], &gradients);
                add_scaled(second, pair[1], &gradients);
            }
            let mut of_mixed = Mixed::default();
            for (&gradient, weights) in gradients.iter().zip(&batch.transposed[perspective].threat_layer) {
                add_scaled(&mut of_mixed, gradient, weights);
            }
            clipped_relu_backward(&mut of_mixed, mixed, f32::MAX);
            features.mixed_backward(simd, batch, (color, *point), &of_mixed, 0.0);
        }
    }
}
