//! A list of the moves of many boards, each to be given a score.
//!
//! How many moves a board has cannot be predicted, so each loop takes a fixed number, which is nearly always enough.

use crate::othello::{Bitboard, Board};
use crate::simd::Simd;

/// A board's moves are listed this many at a time. Those beyond its last are overwritten by the next board's.
const BURST: usize = 12;
/// Their scores are compared this many at a time.
const WINDOW: usize = 16;
/// Lets a vector be loaded from any candidate.
const PADDING: usize = 128;

/// Each field has an item for each candidate, and then some padding.
#[derive(Default)]
pub(super) struct Candidates {
    pub count: usize,
    /// The board before the move.
    pub movers: Vec<u64>,
    pub opponents: Vec<u64>,
    /// The disc that is placed. A pass has none.
    pub discs: Vec<u64>,
    /// For the side that makes the move.
    pub scores: Vec<i32>,
}

impl Candidates {
    /// Lists the `choices` of `boards`, except where there is only one.
    #[inline(always)]
    pub fn list(&mut self, boards: &[Board], choices: &[Bitboard]) {
        self.make_room(choices.iter().map(|squares| squares.len() as usize).sum());
        let length = self.scores.len();
        let (movers, opponents, discs) =
            (&mut self.movers[..length], &mut self.opponents[..length], &mut self.discs[..length]);
        let mut count = 0;
        for (board, &squares) in boards.iter().zip(choices) {
            let mut rest = open_choice(squares);
            let mut next = count;
            count += rest.count_ones() as usize;
            loop {
                movers[next..next + BURST].fill(board.mover);
                opponents[next..next + BURST].fill(board.opponent);
                for disc in &mut discs[next..next + BURST] {
                    let others = rest & rest.wrapping_sub(1);
                    *disc = rest ^ others;
                    rest = others;
                }
                next += BURST;
                if rest == 0 {
                    break;
                }
            }
        }
        self.count = count;
    }

    /// Lists a pass on each of `boards`, whose score is that of the board as it stands.
    #[inline(always)]
    pub fn list_passes(&mut self, boards: impl ExactSizeIterator<Item = Board>) {
        self.count = boards.len();
        self.make_room(self.count);
        for (index, board) in boards.enumerate() {
            (self.movers[index], self.opponents[index], self.discs[index]) = (board.mover, board.opponent, 0);
        }
    }

    #[inline(always)]
    fn make_room(&mut self, count: usize) {
        let length = count + PADDING;
        if self.scores.len() < length {
            for words in [&mut self.movers, &mut self.opponents, &mut self.discs] {
                words.resize(length, 0);
            }
            self.scores.resize(length, 0);
        }
    }

    /// The board after a candidate.
    #[inline(always)]
    pub fn child(&self, simd: impl Simd, index: usize) -> Board {
        let board = Board { mover: self.movers[index], opponent: self.opponents[index] };
        match Bitboard(self.discs[index]).iter().next() {
            Some(square) => board.play_on(simd, square),
            None => board.pass(),
        }
    }

    /// Leaves each listed board those of its `choices` that have its highest score.
    #[inline(always)]
    pub fn keep_highest(&self, choices: &mut [Bitboard]) {
        let mut first = 0;
        for choices in choices {
            let count = open_choice(*choices).count_ones() as usize;
            let (mut highest, mut best) = self.highest_in_window(first, count);
            for skipped in (WINDOW..count).step_by(WINDOW) {
                let (score, discs) = self.highest_in_window(first + skipped, count - skipped);
                best = if score > highest {
                    discs
                } else if score == highest {
                    best | discs
                } else {
                    best
                };
                highest = highest.max(score);
            }
            *choices = if count == 0 { *choices } else { Bitboard(best) };
            first += count;
        }
    }

    /// The highest score of up to [`WINDOW`] candidates, and the discs of those that have it.
    #[inline(always)]
    fn highest_in_window(&self, first: usize, count: usize) -> (i32, u64) {
        /// Any [`WINDOW`] of these in a row let through only the first so many scores.
        const CEILINGS: [[i32; WINDOW]; 2] = [[i32::MAX; WINDOW], [i32::MIN; WINDOW]];
        let ceilings = &CEILINGS.as_flattened()[WINDOW - count.min(WINDOW)..][..WINDOW];
        let (scores, discs) = (&self.scores[first..first + WINDOW], &self.discs[first..first + WINDOW]);
        let mut highest = i32::MIN;
        for i in 0..WINDOW {
            highest = highest.max(scores[i].min(ceilings[i]));
        }
        let mut best = 0;
        for i in 0..WINDOW {
            best |= discs[i] & u64::from(scores[i].min(ceilings[i]) == highest).wrapping_neg();
        }
        (highest, best)
    }
}

/// `squares`, unless there is only one, and so nothing to score.
#[inline(always)]
fn open_choice(Bitboard(squares): Bitboard) -> u64 {
    if squares & squares.wrapping_sub(1) == 0 { 0 } else { squares }
}
