//! A weighted piece counter on a [`Group`], with no move played.
//!
//! A move gains its own square's weight, and twice the weight of each disc that it flips. So a running sum along
//! each line gives what every square would gain.

use super::compass::LINES;
use super::group::{Group, Scratch, ZERO_SCORE};
use crate::othello::PieceCounter;
use crate::simd::Simd;

#[inline(always)]
pub(super) fn score<S: Simd>(counter: &PieceCounter, group: &Group<S>, out: &mut Scratch<S>) {
    let simd = group.simd;
    let weights = counter.weights();
    let (mine, theirs) = out.shorts.split_at_mut(64);
    for square in 0..64 {
        let [mover, opponent] = group.discs(square);
        mine[square] = simd.short_mask(mover);
        theirs[square] = simd.short_mask(opponent);
        out.scores[square] = simd.shorts(ZERO_SCORE.wrapping_add_signed(weights[square]));
    }
    for line in &LINES {
        let mut in_run = simd.shorts(0);
        let mut gain = simd.shorts(0);
        for [behind, square, ahead] in line.inner_squares() {
            in_run = theirs[square] & (mine[behind] | in_run);
            gain = (gain + simd.shorts((2 * weights[square]).cast_unsigned())) & in_run;
            out.scores[ahead] = out.scores[ahead] + gain;
        }
    }
}
