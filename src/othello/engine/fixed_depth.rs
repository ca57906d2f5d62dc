//! A fixed-depth search for the best move and its score alone, for training, which asks for hundreds of millions.

use super::{Engine, RootMove, root_moves};
use crate::game::Game;
use crate::othello::search::{INFINITY, Node, ShallowSearch};
use crate::othello::{Move, Position, Score};
use crate::search::{Budget, Limits};
use crate::simd::dispatch;

/// Up to this depth, the transposition table and iterative deepening cost more than they save.
const MAX_SHALLOW_DEPTH: u32 = 3;

impl Engine {
    /// What [`analyze`](Self::analyze) finds at `depth`, though perhaps another move of the same score.
    pub(crate) fn search_fixed_depth(
        &mut self,
        position: &Position,
        depth: u32,
        limits: &Limits,
    ) -> Option<(Move, Score)> {
        let board = position.board();
        let reaches_the_end = depth >= board.empties().len();
        if depth > MAX_SHALLOW_DEPTH && !reaches_the_end {
            let analysis = self.analyze(position, &limits.clone().with_depth(depth));
            return Some((analysis.best?, analysis.score));
        }

        let budget = Budget::new(limits);
        let evaluator = &self.evaluator;
        let mut moves = root_moves(board, &position.moves());
        let mut best = dispatch!(self.resources.tier, |simd| {
            // Step 1. Order the moves by their static evaluation.
            let root = Node::new(simd, board);
            for root_move in &mut moves {
                root_move.score =
                    -root.after(simd, root_move.mv, root_move.board).static_eval(simd, evaluator);
            }
            moves.sort_by_key(RootMove::sort_key);
            let first = *moves.first()?;
            if depth == 1 || reaches_the_end {
                return Some(first);
            }

            // Step 2. Search them with plain alpha-beta.
            let search = ShallowSearch { simd, evaluator };
            let mut meter = budget.meter();
            let mut best = RootMove { score: -INFINITY, ..first };
            for &root_move in &moves {
                let child = root.after(simd, root_move.mv, root_move.board);
                let score =
                    -search.search_moves(&mut meter, &child, depth - 1, -INFINITY, -best.score).ok()?;
                if score > best.score {
                    best = RootMove { score, ..root_move };
                }
            }
            Some(best)
        })?;

        if reaches_the_end {
            self.resources.table.begin_search();
            self.solver().solve_best(&budget, &mut moves).ok()?;
            best = moves[0];
        }
        Some((best.mv, Score(best.score)))
    }
}
