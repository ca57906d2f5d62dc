//! The best move and its score with nothing else, for training, which asks for hundreds of millions.

use super::{Candidate, Engine, candidates};
use crate::game::Game;
use crate::othello::search::{INFINITY, Judge};
use crate::othello::{Move, Position, Score};
use crate::search::{Budget, Limits};
use crate::simd::dispatch;

/// Up to this depth, a table and iterative deepening cost more than they save.
const PLAIN_DEPTH: u32 = 3;

impl Engine {
    /// What [`analyze`](Self::analyze) finds at `depth`, though perhaps another move of the same score.
    pub(crate) fn search_fixed_depth(
        &mut self,
        position: &Position,
        depth: u32,
        limits: &Limits,
    ) -> Option<(Move, Score)> {
        let (board, budget) = (position.board(), Budget::new(limits));
        let solves = depth >= board.empties().len();
        if depth > PLAIN_DEPTH && !solves {
            let analysis = self.analyze(position, &limits.clone().with_depth(depth));
            return Some((analysis.best?, analysis.score));
        }
        let mut candidates = candidates(board, &position.moves());
        let mut best = dispatch!(self.resources.tier, |simd| {
            let (judge, meter) = (Judge { simd, evaluator: &self.evaluator }, &mut budget.meter());
            let root = judge.node(board);
            for candidate in &mut candidates {
                candidate.guess = -judge.leaf_alone(&judge.after(&root, candidate.mv, candidate.board));
            }
            candidates.sort_by_key(Candidate::standing);
            let first = candidates.first()?;
            if depth == 1 || solves {
                return Some((first.mv, first.guess));
            }
            let mut best = (first.mv, -INFINITY);
            for candidate in &candidates {
                let node = judge.after(&root, candidate.mv, candidate.board);
                let score = -judge.glance_below(meter, &node, depth - 1, (-INFINITY, -best.1)).ok()?;
                best = if score > best.1 { (candidate.mv, score) } else { best };
            }
            Some(best)
        })?;
        if solves {
            self.resources.table.begin_search();
            self.solver().score(&budget, &mut candidates).ok()?;
            best = (candidates[0].mv, candidates[0].guess);
        }
        Some((best.0, Score(best.1)))
    }
}
