//! Weights that look several plies ahead.
//!
//! Nothing is pruned. Each ply is searched for many boards at once, so that the leaves can be summed by the vector kernel,
//! which saves more at these depths than alpha-beta would. The scores are those of an [`Engine`](crate::othello::Engine)
//! with the same weights: a pass takes a ply, and every leaf is rated for the side that searches.

use super::candidates::Candidates;
use super::tuples::{SumScratch, TupleSums};
use crate::othello::{Bitboard, Board, Evaluator, PieceCounter, Score, Weights};
use crate::simd::{Simd, Tier, dispatch, enter};

/// The boards whose children are made at a time, which bounds the memory.
const BOARDS_AT_ONCE: usize = 256;
/// Only a finished game scores 64 discs.
const MAX_ESTIMATE: i32 = Score::MAX.hundredths() - 1;

/// The list of leaves, and the room to sum them.
type Scratch<'a, S> = (Candidates, &'a mut SumScratch<S>);

pub(in crate::learn) struct Minimax<'a> {
    leaves: Leaves<'a>,
    depth: u32,
}

enum Leaves<'a> {
    Counter(&'a PieceCounter),
    Tuples(TupleSums<'a>),
}

impl<'a> Minimax<'a> {
    /// `None` at one ply, and for weights that rate moves and not boards.
    pub fn new(weights: &'a Weights, depth: u32) -> Option<Minimax<'a>> {
        let leaves = match weights {
            Weights::Counter(counter) if depth > 1 => Leaves::Counter(counter),
            Weights::Tuples(tuples) if depth > 1 => Leaves::Tuples(TupleSums::new(tuples)),
            _ => return None,
        };
        Some(Minimax { leaves, depth })
    }

    /// The legal squares that it likes best.
    pub fn best_squares(&self, board: Board) -> Bitboard {
        let mut choices = [board.legal_moves()];
        let mut candidates = Candidates::default();
        dispatch!(Tier::active(), |simd| {
            candidates.list(simd, &[board], &choices);
            self.score(simd, &mut candidates, &mut SumScratch::new(simd));
            candidates.keep_highest(simd, &mut choices);
        });
        choices[0]
    }

    #[inline(always)]
    pub(super) fn score<S: Simd>(&self, simd: S, candidates: &mut Candidates, sums: &mut SumScratch<S>) {
        let mut children = Vec::with_capacity(candidates.count);
        for index in 0..candidates.count {
            children.push(candidates.child(simd, index));
        }
        let values = self.values(simd, &children, self.depth - 1, &mut (Candidates::default(), sums));
        for (score, value) in candidates.scores.iter_mut().zip(values) {
            *score = -i64::from(value);
        }
    }

    /// The negamax value of each board, for its mover.
    fn values<S: Simd>(&self, simd: S, boards: &[Board], depth: u32, scratch: &mut Scratch<S>) -> Vec<i32> {
        enter!(simd, {
            if depth == 0 {
                return self.leaf_values(simd, boards, scratch);
            }
            let mut values = Vec::with_capacity(boards.len());
            let mut children = Vec::new();
            let mut ends = Vec::new();
            for boards in boards.chunks(BOARDS_AT_ONCE) {
                children.clear();
                for board in boards {
                    let legal = board.legal_moves_on(simd);
                    for square in legal {
                        children.push(board.play_on(simd, square));
                    }
                    if legal.is_empty() {
                        children.push(board.pass());
                    }
                    ends.push(children.len());
                }
                let child_values = self.values(simd, &children, depth - 1, scratch);
                let mut start = 0;
                for end in ends.drain(..) {
                    values.push(
                        -child_values[start..end].iter().fold(i32::MAX, |least, &value| least.min(value)),
                    );
                    start = end;
                }
            }
            values
        })
    }

    #[inline(always)]
    fn leaf_values<S: Simd>(&self, simd: S, boards: &[Board], (leaves, sums): &mut Scratch<S>) -> Vec<i32> {
        let is_searchers_turn = self.depth.is_multiple_of(2);
        if let Leaves::Tuples(tuples) = &self.leaves {
            leaves.list_passes(
                boards.iter().map(|&board| if is_searchers_turn { board } else { board.pass() }),
            );
            tuples.score(simd, leaves, sums);
        }
        let mut values = Vec::with_capacity(boards.len());
        for (index, &board) in boards.iter().enumerate() {
            let estimate = match &self.leaves {
                Leaves::Counter(counter) => counter.evaluate(simd, board),
                Leaves::Tuples(tuples) if is_searchers_turn => {
                    tuples.network.score_of(leaves.scores[index] as i32)
                }
                Leaves::Tuples(tuples) => -tuples.network.score_of(leaves.scores[index] as i32),
            };
            let is_over =
                board.legal_moves_on(simd).is_empty() && board.pass().legal_moves_on(simd).is_empty();
            values.push(match is_over {
                true => Score::from_discs(board.final_score()).hundredths(),
                false => estimate.hundredths().clamp(-MAX_ESTIMATE, MAX_ESTIMATE),
            });
        }
        values
    }
}
