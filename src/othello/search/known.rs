//! What the table holds about a board.

use super::{Confidence, INFINITY};
use crate::othello::Square;
use crate::search::Entry;

/// The low byte of an entry's move is a square or this, and the high byte is the confidence.
const NO_SQUARE: u16 = 64;

/// Bounds on a board's score at some depth and confidence, and the last move that beat a bound there.
#[derive(Clone, Copy)]
pub(super) struct Known(Entry);

impl From<Entry> for Known {
    #[inline(always)]
    fn from(entry: Entry) -> Known {
        Known(entry)
    }
}

impl From<Known> for Entry {
    #[inline(always)]
    fn from(known: Known) -> Entry {
        known.0
    }
}

impl Known {
    #[inline(always)]
    pub fn nothing(depth: u32, confidence: Confidence, hint: Option<Square>) -> Known {
        let square = hint.map_or(NO_SQUARE, |square| square.index() as u16);
        Known(Entry::new(-INFINITY as i16, INFINITY as i16, square, depth as u8)).with_confidence(confidence)
    }

    #[inline(always)]
    pub fn with_confidence(mut self, confidence: Confidence) -> Known {
        self.0.best = self.0.best & 0xff | u16::from(confidence.0) << 8;
        self
    }

    #[inline(always)]
    pub fn confidence(self) -> Confidence {
        Confidence((self.0.best >> 8) as u8)
    }

    #[inline(always)]
    pub fn depth(self) -> u32 {
        self.0.depth.into()
    }

    #[inline(always)]
    pub fn best(self) -> Option<Square> {
        Square::new(usize::from(self.0.best as u8))
    }

    /// What it settles about a test against `alpha`.
    #[inline(always)]
    pub fn verdict(self, alpha: i32) -> Option<i32> {
        let (lower, upper) = (self.0.lower.into(), self.0.upper.into());
        if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
    }

    /// This, narrowed by a test against `alpha` that gave `score` for `best`. A selective search can
    /// contradict an earlier one, and then the newer bound holds.
    #[inline(always)]
    pub fn narrowed(mut self, alpha: i32, (score, best): (i32, Square)) -> Known {
        let entry = &mut self.0;
        if score > alpha {
            (entry.lower, entry.upper) = (score as i16, entry.upper.max(score as i16));
            entry.best = entry.best & 0xff00 | best.index() as u16;
        } else {
            (entry.lower, entry.upper) = (entry.lower.min(score as i16), score as i16);
        }
        self
    }
}
