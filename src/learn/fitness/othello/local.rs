//! Local patterns on a [`Group`].
//!
//! The board is cut into 32 dominoes, since one instruction multiplies two cells by two weights and adds them:
//!
//! ```text
//!     [a b] [c d] [e f]
//!     [g h] [i j] [k l]
//!     [m n] [X Y] [o p]      the windows of X and Y lie in these fifteen
//!     [q r] [s t] [u v]
//!     [w x] [y z] [. .]
//! ```

use super::group::{Group, Scratch, ZERO_SCORE};
use crate::othello::{LocalPatterns, cells};
use crate::simd::{Bytes, Shorts, Simd};

pub(super) struct Windows<'a> {
    /// For each square, a weight for every square.
    weights: &'a [[i8; 64]; 64],
    /// Each square's bias, counted from [`ZERO_SCORE`].
    biases: [u16; 64],
}

impl<'a> Windows<'a> {
    pub fn new(patterns: &'a LocalPatterns) -> Windows<'a> {
        let biases = patterns.biases().map(|bias| ZERO_SCORE.wrapping_add_signed(bias));
        Windows { weights: patterns.weights(), biases }
    }

    #[inline(always)]
    pub fn score<S: Simd>(&self, group: &Group<S>, out: &mut Scratch<S>) {
        for domino in 0..32 {
            let left = cells(group.simd, group.discs(2 * domino));
            let right = cells(group.simd, group.discs(2 * domino + 1));
            out.shorts[domino] = left.pair(right);
        }
        for row in 0..8 {
            self.score_domino(group, row, 0, [0, 1], out);
            self.score_domino(group, row, 1, [0, 1, 2], out);
            self.score_domino(group, row, 2, [1, 2, 3], out);
            self.score_domino(group, row, 3, [2, 3], out);
        }
    }

    /// Scores the two squares of one domino, whose windows reach the dominoes in the columns `near`.
    #[inline(always)]
    fn score_domino<S: Simd, const N: usize>(
        &self,
        group: &Group<S>,
        row: usize,
        column: usize,
        near: [usize; N],
        out: &mut Scratch<S>,
    ) {
        let left = 8 * row + 2 * column;
        let right = left + 1;
        if group.open.0 >> left & 0b11 == 0 {
            return;
        }
        let mut left_sum = group.simd.shorts(self.biases[left]);
        let mut right_sum = group.simd.shorts(self.biases[right]);
        for seen_row in row.saturating_sub(2)..(row + 3).min(8) {
            for seen in near.map(|seen_column| 4 * seen_row + seen_column) {
                left_sum = left_sum + out.shorts[seen].weigh(self.weights[left].as_chunks().0[seen]);
                right_sum = right_sum + out.shorts[seen].weigh(self.weights[right].as_chunks().0[seen]);
            }
        }
        out.scores[left] = left_sum;
        out.scores[right] = right_sum;
    }
}
