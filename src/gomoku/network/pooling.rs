//! From the features of a whole board to the few inputs of the first dense layer.

use bytemuck::cast;

use super::accumulator::FeatureSums;
use super::feature_map::FeatureMap;
use super::layout::*;
use super::packed::PackedWeights;
use crate::game::Color;
use crate::gomoku::point::PointSet;
use crate::simd::{Backend, I16Lanes, I32Lanes};

/// How many forcing moves are mixed at a time.
const GROUP: usize = 16;

/// Writes the inputs that come from the `blocks` of one colour: the features' sums over the board, and the squares of
/// their sums over each area, two features at a time.
#[inline(always)]
pub(crate) fn pool_blocks<S: Backend>(
    simd: S,
    blocks: &[FeatureSums],
    across: usize,
    color: Color,
    inputs: &mut [i16; COLOR_INPUTS],
) {
    let blocks = &blocks[..across * across];
    let half = |block: usize| &blocks[block].0[color as usize];
    let mut sum = simd.i16x32(&[0; 32]);
    for block in 0..across * across {
        sum = sum.saturating_add(simd.i16x32(half(block)));
    }
    inputs[SUM_INPUTS..][..FEATURES].copy_from_slice(&sum.to_array());

    let mut squares = simd.i32x16(&[0; 16]);
    for row in 1..across {
        let first = row * across;
        let mut left = simd.i16x32(half(first - across)) + simd.i16x32(half(first));
        for block in first + 1..first + across {
            let right = simd.i16x32(half(block - across)) + simd.i16x32(half(block));
            let area = left + right;
            squares = squares + area.dot_pairs(area);
            left = right;
        }
    }
    narrow(squares.shift_right(UNIT.ilog2()).to_array(), &mut inputs[SQUARE_INPUTS..]);
}

/// Writes the inputs that come from the `forcing` moves of one colour: the threat layer's sums and maxima.
#[inline(always)]
pub(super) fn pool_threats<S: Backend>(
    simd: S,
    packed: &PackedWeights,
    map: &FeatureMap,
    color: Color,
    forcing: &PointSet,
    inputs: &mut [i16; COLOR_INPUTS],
) {
    let dense = &packed.dense[color as usize];
    let zero = simd.i32x16(&[0; 16]);
    let (mut sums, mut maxima) = (zero, zero);
    // Mixing some points before the layer reads any of them spares it the wait for each to be stored.
    let mut group = [[[0; 2]; FEATURES / 2]; GROUP];
    let mut points = forcing.iter();
    loop {
        let mut count = 0;
        for (mixed, point) in group.iter_mut().zip(&mut points) {
            *mixed =
                cast(map.mixed(simd, packed, color, point, map.gated(simd, packed, color, point)).to_array());
            count += 1;
        }
        for mixed in &group[..count] {
            let bias = simd.i32x16(&dense.threat_bias);
            let [units] = simd.add_product_i16([bias], mixed, dense.threat_layer.as_chunks().0);
            let units = units.max(zero).shift_right(MIXED_UNIT.ilog2());
            sums = sums + units;
            maxima = maxima.max(units);
        }
        if count < GROUP {
            break;
        }
    }
    narrow(sums.shift_right(THREAT_SUM_DIVISOR.ilog2()).to_array(), &mut inputs[THREAT_SUM_INPUTS..]);
    narrow(maxima.shift_right(THREAT_MAX_DIVISOR.ilog2()).to_array(), &mut inputs[THREAT_MAX_INPUTS..]);
}

/// A ReLU that also cuts off what 16 bits cannot hold.
#[inline(always)]
pub fn narrow<const N: usize>(sums: [i32; N], outputs: &mut [i16]) {
    for (output, sum) in outputs[..N].iter_mut().zip(sums) {
        *output = sum.clamp(0, i16::MAX.into()) as i16;
    }
}
