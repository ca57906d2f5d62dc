//! One iteration of iterative deepening: the root of the midgame search, with multi-PV and aspiration windows.

use super::{Engine, Line, RootMove};
use crate::othello::eval::Incremental;
use crate::othello::parameters::*;
use crate::othello::search::{Confidence, INFINITY, Midgame, Node};
use crate::othello::{Evaluator, Move, Score};
use crate::search::{Budget, Halted, Meter};
use crate::simd::{Simd, dispatch};

impl RootMove {
    /// No static evaluation reaches ±64, so unless ProbCut has pruned, that score is a forced result.
    pub(super) fn line(&self, pv: Vec<Move>, confidence: Confidence) -> Line {
        let exact = self.score.abs() == Score::MAX.0 && confidence == Confidence::FULL;
        Line { mv: self.mv, score: Score(self.score), exact, mate: None, pv }
    }
}

impl<E: Evaluator> Engine<E> {
    /// The iteration at depth 1, which no limit interrupts.
    pub(super) fn search_first_ply(
        &self,
        budget: &Budget,
        moves: &mut [RootMove],
        multi_pv: usize,
    ) -> Vec<Line> {
        let evaluator = self.evaluator.incremental();
        dispatch!(self.resources.tier, |simd| {
            for root_move in moves.iter_mut() {
                root_move.score = -Node::new(simd, root_move.board).static_eval(simd, evaluator);
            }
        });
        budget.meter().count(moves.len() as u64);
        moves.sort_by_key(RootMove::sort_key);
        let best = moves.iter().take(multi_pv);
        best.map(|root_move| root_move.line(vec![root_move.mv], Confidence::FULL)).collect()
    }

    /// The `multi_pv` best lines at `depth`. It leaves `moves` in the order to try next, even if it is halted.
    pub(super) fn search_depth(
        &self,
        budget: &Budget,
        moves: &mut [RootMove],
        depth: u32,
        multi_pv: usize,
    ) -> Result<Vec<Line>, Halted> {
        let evaluator = self.evaluator.incremental().at_depth(depth);
        let table = &self.resources.table;
        let parallel = self.resources.is_parallel();
        let confidence = self.confidence_at(depth);
        self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| {
                let search = Midgame { simd, evaluator, table, parallel, confidence };
                MidgameRoot { search, meter: budget.meter(), depth }.search_moves(moves, multi_pv)
            })
        })
    }
}

struct MidgameRoot<'a, S, E> {
    search: Midgame<'a, S, E>,
    meter: Meter<'a>,
    depth: u32,
}

impl<S: Simd, E: Incremental> MidgameRoot<'_, S, E> {
    #[inline(always)]
    fn search_moves(&mut self, moves: &mut [RootMove], multi_pv: usize) -> Result<Vec<Line>, Halted> {
        // The moves that have an exact score at this depth are at the front, best first, and these are their lines.
        let mut lines: Vec<Line> = Vec::new();
        for index in 0..moves.len() {
            let mut root_move = moves[index];
            let node = Node::new(self.search.simd, root_move.board);

            // Step 1. With enough lines in hand, a null-window search asks whether the move beats the worst of them.
            let has_enough_lines = lines.len() >= multi_pv;
            if has_enough_lines {
                let worst = moves[multi_pv - 1];
                let to_beat = worst.score - i32::from(root_move.tie_break < worst.tie_break);
                root_move.score =
                    -self.search.null_window(&mut self.meter, &node, self.depth - 1, -to_beat - 1)?;
                if root_move.score <= to_beat {
                    moves[index] = root_move;
                    continue;
                }
            }

            // Step 2. Find its score and its principal variation.
            let pv = self.aspiration_search(&node, &mut root_move);
            if pv.is_err() && !has_enough_lines {
                return Err(Halted);
            }

            // Step 3. Move it up to its place. One that failed high in step 1 is better, even if step 2 was halted
            // before it could say by how much.
            let place = moves[..lines.len()].partition_point(|other| other.sort_key() < root_move.sort_key());
            moves[index] = root_move;
            moves[place..=index].rotate_right(1);
            lines.insert(place, root_move.line(pv?, self.search.confidence));
        }
        lines.truncate(multi_pv);
        Ok(lines)
    }

    /// Sets the move's score and returns its principal variation, widening the window until it holds the score.
    fn aspiration_search(&mut self, node: &Node<E>, root_move: &mut RootMove) -> Result<Vec<Move>, Halted> {
        let mut delta = if self.depth >= aspiration_depth() { aspiration_delta() } else { 2 * INFINITY };
        let mut alpha = (root_move.score - delta).max(-INFINITY);
        let mut beta = (root_move.score + delta).min(INFINITY);
        loop {
            let mut pv = vec![root_move.mv];
            let score = -self.search.pvs(&mut self.meter, node, self.depth - 1, -beta, -alpha, &mut pv)?;
            delta *= 2;
            if score <= alpha {
                alpha = (score - delta).max(-INFINITY);
            } else if score >= beta {
                beta = (score + delta).min(INFINITY);
            } else {
                root_move.score = score;
                return Ok(pv);
            }
        }
    }
}
