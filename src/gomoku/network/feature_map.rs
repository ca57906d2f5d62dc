//! The features of every point, and their mixing with those of its neighbours. The trainer shares these kernels.
//!
//! Sums saturate, so their order matters. A symmetry of the board may exchange rows with columns, and one diagonal
//! with the other, so each of those pairs is added first. That gives all eight orientations exactly one value.

use super::layout::*;
use super::line_pattern::PatternIndices;
use super::packed::{FeatureVector, PackedWeights};
use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::point::INDICES;
use crate::simd::{Backend, I8Lanes, I16Lanes};

#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct FeatureMap {
    /// By [`place`]. A stone has none, and neither has a point off the board.
    pub features: [FeatureVector; PLACES],
    pub pattern_indices: [PatternIndices; INDICES],
}

/// A point's features: the ReLU of the sum of its four embeddings.
#[inline(always)]
pub(crate) fn features<S: Backend>(
    simd: S,
    packed: &PackedWeights,
    indices: PatternIndices,
) -> FeatureVector {
    let row = |direction| &packed.features.get(indices.along(direction)).0;
    let straight = simd.i8x64(row(0)).saturating_add(simd.i8x64(row(1)));
    let diagonal = simd.i8x64(row(2)).saturating_add(simd.i8x64(row(3)));
    FeatureVector(straight.saturating_add(diagonal).max(simd.i8x64(&[0; 64])).to_array())
}

impl FeatureMap {
    /// The sum of the features of the six neighbours on one line. None is negative, so their order does not matter.
    #[inline(always)]
    pub fn neighbours<S: Backend>(&self, simd: S, point: Point, direction: usize) -> S::I8x64 {
        let row =
            |steps: isize| &self.features[place(point).wrapping_add_signed(steps * PLACE_STEPS[direction])].0;
        let near = simd.i8x64(row(-1)).saturating_add(simd.i8x64(row(1)));
        let middle = simd.i8x64(row(-2)).saturating_add(simd.i8x64(row(2)));
        let far = simd.i8x64(row(-3)).saturating_add(simd.i8x64(row(3)));
        near.saturating_add(middle).saturating_add(far)
    }

    /// The neighbours' features times the gates, for a stone of `color` on `point`.
    #[inline(always)]
    pub fn gated<S: Backend>(
        &self,
        simd: S,
        packed: &PackedWeights,
        color: Color,
        point: Point,
    ) -> S::I16x32 {
        // The lines are written out, since a loop that is not unrolled checks the bounds of every neighbour.
        let straight = self
            .gated_line(simd, packed, color, point, 0)
            .saturating_add(self.gated_line(simd, packed, color, point, 1));
        let diagonal = self
            .gated_line(simd, packed, color, point, 2)
            .saturating_add(self.gated_line(simd, packed, color, point, 3));
        straight.saturating_add(diagonal)
    }

    #[inline(always)]
    fn gated_line<S: Backend>(
        &self,
        simd: S,
        packed: &PackedWeights,
        color: Color,
        point: Point,
        direction: usize,
    ) -> S::I16x32 {
        let gates = packed.gates[color as usize].get(self.pattern_indices[point.index()].along(direction));
        self.neighbours(simd, point, direction).dot_pairs(simd.i8x64(&gates.0))
    }

    /// The mixed features of a point whose neighbours are [`gated`](Self::gated).
    #[inline(always)]
    pub fn mixed<S: Backend>(
        &self,
        simd: S,
        packed: &PackedWeights,
        color: Color,
        point: Point,
        gated: S::I16x32,
    ) -> S::I16x32 {
        let dense = &packed.dense[color as usize];
        let own = simd.i8x64(&self.features[place(point)].0).dot_pairs(simd.i8x64(&dense.mix_weights.0));
        gated.saturating_add(own.saturating_add(simd.i16x32(&dense.mix_bias))).max(simd.i16x32(&[0; 32]))
    }
}
