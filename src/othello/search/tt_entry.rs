//! Othello's keys and entries in the transposition table (TT).

use super::move_picker::BestMove;
use super::{Confidence, INFINITY};
use crate::othello::{Board, Square};
use crate::search::{Entry, Key, TranspositionTable};

/// The low byte of [`Entry::best`] is the TT move's square or this, and the high byte is the confidence.
const NO_SQUARE: u16 = 64;

/// A board's key: three Feistel rounds. They permute its 128 bits, so no two boards share a key.
#[inline(always)]
pub(in crate::othello) fn key(board: Board) -> Key {
    let scramble = |word: u64| {
        let product = u128::from(word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let half = board.mover ^ scramble(board.opponent);
    let check = board.opponent ^ scramble(half);
    Key { place: half ^ scramble(check), check }
}

/// Whether a bound of the search to the end rests on ProbCut. One that is proved is a whole number of discs.
#[inline(always)]
pub(in crate::othello) fn is_guess(bound: i32) -> bool {
    bound % 2 != 0
}

/// Both bounds on a board's score at some depth and confidence, and the *TT move*: the last to fail high there.
#[derive(Clone, Copy)]
pub(in crate::othello) struct TtEntry(Entry);

impl TtEntry {
    /// An entry that does not bound the score yet.
    #[inline(always)]
    pub fn new(depth: u32, confidence: Confidence, tt_move: Option<Square>) -> TtEntry {
        let square = tt_move.map_or(NO_SQUARE, |square| square.index() as u16);
        TtEntry(Entry::new(-INFINITY as i16, INFINITY as i16, square, depth as u8))
            .with_confidence(confidence)
    }

    #[inline(always)]
    pub fn probe(table: &TranspositionTable, key: Key) -> Option<TtEntry> {
        table.probe(key).map(TtEntry)
    }

    #[inline(always)]
    pub fn store(self, table: &TranspositionTable, key: Key) {
        table.store(key, self.0);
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
    pub fn tt_move(self) -> Option<Square> {
        Square::new(usize::from(self.0.best as u8))
    }

    pub fn with_bounds(self, lower: i32, upper: i32) -> TtEntry {
        TtEntry(Entry::new(lower as i16, upper as i16, self.0.best, self.0.depth))
    }

    pub fn lower_bound(self) -> i32 {
        self.0.lower.into()
    }

    #[inline(always)]
    pub fn upper_bound(self) -> i32 {
        self.0.upper.into()
    }

    /// The bound that settles a null-window search at `alpha`, if either does.
    #[inline(always)]
    pub fn cutoff(self, alpha: i32) -> Option<i32> {
        let lower = i32::from(self.0.lower);
        let upper = i32::from(self.0.upper);
        if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
    }

    #[inline(always)]
    pub fn with_confidence(mut self, confidence: Confidence) -> TtEntry {
        self.0.best = self.0.best & 0xff | u16::from(confidence.0) << 8;
        self
    }

    /// This entry, with the bound that a search at `alpha` has found. A selective search can contradict an
    /// earlier one, and then the newer bound holds.
    #[inline(always)]
    pub(super) fn with_result(mut self, alpha: i32, best: BestMove) -> TtEntry {
        if best.score <= alpha {
            return self.with_upper_bound(best.score);
        }
        self.0.lower = best.score as i16;
        self.0.upper = self.0.upper.max(best.score as i16);
        self.0.best = self.0.best & 0xff00 | best.square.index() as u16;
        self
    }

    /// This entry of the search to the end, without the guesses that a search at `confidence` may not rely on.
    #[inline(always)]
    pub fn trusted_at(mut self, confidence: Confidence) -> TtEntry {
        if self.confidence() < confidence {
            if is_guess(self.0.lower.into()) {
                self.0.lower = -INFINITY as i16;
            }
            if is_guess(self.0.upper.into()) {
                self.0.upper = INFINITY as i16;
            }
        }
        self.with_confidence(confidence)
    }

    /// [`with_result`](Self::with_result), for the search to the end. A guess that the result contradicts is dropped,
    /// since moving it would make it look proved.
    #[inline(always)]
    pub(super) fn with_endgame_result(self, alpha: i32, best: BestMove) -> TtEntry {
        let mut entry = self.with_result(alpha, best);
        if best.score > self.upper_bound() {
            entry.0.upper = INFINITY as i16;
        } else if best.score < i32::from(self.0.lower) {
            entry.0.lower = -INFINITY as i16;
        }
        entry
    }

    #[inline(always)]
    pub fn with_upper_bound(mut self, score: i32) -> TtEntry {
        self.0.lower = self.0.lower.min(score as i16);
        self.0.upper = score as i16;
        self
    }
}
