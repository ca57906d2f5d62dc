//! The policy head, which gives each move a logit.

use bytemuck::cast;

use super::feature_map::FeatureMap;
use super::layout::*;
use super::packed::{FeatureVector, PackedWeights, as_gate, black_first};
use crate::game::Color;
use crate::gomoku::Point;
use crate::simd::{Backend, I8Lanes, I16Lanes, I32Lanes};

/// The difference in policy logit between a move and one that is e times less likely to be the best.
pub(crate) const LOGIT_UNIT: i32 = 64;
/// The integer that stands for 1.0 in the weights of mixed features.
const MIXED_WEIGHT_UNIT: i32 = 256;

/// The part of the policy head that all moves of one position share.
pub(crate) struct Policy {
    weights: FeatureVector,
    mixed_weights: [i16; FEATURES],
    mover: Color,
    recent: [Option<Point>; 2],
}

impl Policy {
    /// `layers` has the outputs of the [`POLICY_LAYERS`].
    #[inline(always)]
    pub fn new(layers: &[[i32; HIDDEN]; 3], mover: Color, recent: [Option<Point>; 2]) -> Policy {
        let (mut own, mut other, mut mixed) = ([0; FEATURES], [0; FEATURES], [0; FEATURES]);
        let most = MAX_MIXED_WEIGHT * MIXED_WEIGHT_UNIT;
        for lane in 0..FEATURES {
            own[lane] = as_gate(layers[0][lane]);
            other[lane] = as_gate(layers[1][lane]);
            mixed[lane] = (layers[2][lane] >> (UNIT / MIXED_WEIGHT_UNIT).ilog2()).clamp(-most, most) as i16;
        }
        let mixed_weights = cast(black_first::<[i16; FEATURES / 2]>(mover, cast(mixed)));
        Policy { weights: FeatureVector::of(mover, own, other), mixed_weights, mover, recent }
    }

    /// The logit of the empty `point`. `map` must be that of the policy's position.
    #[inline(always)]
    pub fn logit<S: Backend>(&self, simd: S, packed: &PackedWeights, map: &FeatureMap, point: Point) -> i32 {
        let gated = map.gated(simd, packed, self.mover, point);
        let mixed = map.mixed(simd, packed, self.mover, point, gated);
        let weighted = simd.i8x64(&map.features[place(point)].0).dot_pairs(simd.i8x64(&self.weights.0));
        let linear =
            gated.saturating_add(weighted).dot_pairs(simd.repeat_pair([MIXED_WEIGHT_UNIT as i16; 2]));
        let total = (linear + mixed.dot_pairs(simd.i16x32(&self.mixed_weights))).sum();

        let rows = &packed.dense[self.mover as usize].rows;
        let recent_bias =
            |age: usize| i32::from(rows[RECENT_MOVE_BIASES + age][offset_bucket(self.recent[age], point)]);
        let logit =
            (total >> (MIXED_UNIT * MIXED_WEIGHT_UNIT / UNIT).ilog2()) + recent_bias(0) + recent_bias(1);
        logit >> (UNIT / LOGIT_UNIT).ilog2()
    }
}
