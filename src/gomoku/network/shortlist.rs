//! The policy's likeliest moves in one position, small enough to cache.

use super::LOGIT_UNIT;
use crate::gomoku::Point;
use crate::gomoku::point::INDICES;

pub const SHORTLIST_LENGTH: usize = 28;
/// A gap is kept in steps of this size.
const GAP_STEP: i32 = 8;
/// A move whose logit lies this far below the highest is never on a shortlist.
pub const UNLIKELY_GAP: i32 = GAP_STEP * (u16::MAX as i32 / INDICES as i32);
/// While too many moves are within reach of the highest logit, the reach shrinks by this.
const NARROWING: i32 = 5 * GAP_STEP;
const END: u16 = u16::MAX;

/// Each move has its point in the low bits and its gap above them. They are in no order, and the rest are [`END`].
pub struct Shortlist(pub(super) [u16; SHORTLIST_LENGTH]);

impl Shortlist {
    /// The likeliest of `points`, by their `logits`. It is empty if too many share the highest.
    #[inline(always)]
    pub fn of(points: &[Point], logits: &[i32]) -> Shortlist {
        let highest = logits.iter().copied().max().unwrap_or(0);
        let mut reach = UNLIKELY_GAP;
        let count_within =
            |reach: i32| logits.iter().map(|&logit| u32::from(highest - logit < reach)).sum::<u32>();
        while count_within(reach) > SHORTLIST_LENGTH as u32 {
            reach -= NARROWING;
        }
        // One place more lets every move be written, without a branch.
        let mut moves = [END; SHORTLIST_LENGTH + 1];
        let mut length = 0;
        for (point, &logit) in points.iter().zip(logits) {
            let gap = highest - logit;
            moves[length.min(SHORTLIST_LENGTH)] =
                (gap as usize / GAP_STEP as usize * INDICES + point.index()) as u16;
            length += usize::from(gap < reach);
        }
        moves[length.min(SHORTLIST_LENGTH)] = END;
        Shortlist(*moves.first_chunk().expect("the array is longer"))
    }

    /// How unsure the policy is: minus the logarithm of its favourite's probability, in the unit of logits.
    #[inline(always)]
    pub fn surprisal(&self) -> i32 {
        /// The odds of a move against the favourite, times 2¹⁶, by its gap in steps.
        const ODDS: [u32; 64] = {
            /// e to the power of minus one step, in the same unit.
            const DECAY: u64 = 57_835;
            const { assert!(LOGIT_UNIT == 8 * GAP_STEP) };
            let mut odds = [1 << 16; 64];
            let mut steps = 1;
            while steps < odds.len() {
                odds[steps] = ((odds[steps - 1] as u64 * DECAY) >> 16) as u32;
                steps += 1;
            }
            odds
        };
        let total: u32 = self.0.iter().map(|&packed| ODDS[usize::from(packed) / INDICES]).sum();
        // A float's bits are nearly its binary logarithm, and 44 is ln 2 in the unit of logits.
        ((total as f32).to_bits() as i32 - 65_536f32.to_bits() as i32) / (1 << 15) * 44 / 256
    }

    /// Each move, with how far its logit lies below the highest.
    #[inline(always)]
    pub fn moves(&self) -> impl Iterator<Item = (Point, i32)> {
        let unpack =
            |&packed: &u16| (Point::from_index(packed.into()), i32::from(packed / INDICES as u16) * GAP_STEP);
        self.0.iter().take_while(|&&packed| packed != END).map(unpack)
    }
}
