//! The search of one node.

use std::sync::atomic::Ordering::Relaxed;

use super::moves::{Best, Rank};
use super::parameters::*;
use super::tt::Memory;
use super::{MAX_PLY, Searcher};
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{INFINITE, WON, loss_in, win_in};
use crate::search::Halted;
use crate::simd::{Backend, enter};

/// What is asked of a node.
#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: i32,
    /// Whether the node is expected to fail high.
    pub cut: bool,
}

impl Node {
    #[inline(always)]
    pub fn is_principal(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// How many moves are tried, unless they all lose.
    #[inline(always)]
    pub fn most_moves(self) -> usize {
        ((MOVES_BASE + MOVES_SLOPE * self.depth / PLY) / 16) as usize
    }

    #[inline(always)]
    pub fn child(self, depth: i32) -> Node {
        let cut = !self.is_principal() && !self.cut;
        Node { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, cut }
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// The node's score, or a bound on it outside the window. Most nodes end here, in the cheap steps.
    #[inline(always)]
    pub(super) fn search(&mut self, node: Node) -> Result<i32, Halted> {
        enter!(self.board.simd, self.glance(node))
    }

    #[inline(always)]
    fn glance(&mut self, node: Node) -> Result<i32, Halted> {
        let Node { alpha, beta, depth, ply, .. } = node;
        let (mover, other) = (self.board.turn(), !self.board.turn());
        if node.is_principal() {
            self.lines[ply as usize].clear();
        }

        // 1. Make five, block a five, or make a four that cannot be blocked.
        if self.board.count(mover, Threat::Five) > 0 {
            return Ok(win_in(ply + 1));
        }
        if self.board.count(other, Threat::Five) > 0 {
            return self.block_five(node);
        }
        if self.board.count(mover, Threat::TwoFours) > 0 && !self.board.position.rule().restricts(mover) {
            return Ok(win_in(ply + 3));
        }
        if self.board.position.is_full() {
            return Ok(0);
        }

        // 2. Give up if a shorter win is known than any that could be found here.
        if alpha >= win_in(ply + 3) {
            return Ok(win_in(ply + 3));
        }

        // 3. At a leaf, trust the evaluation unless there is a win by fours.
        let evaluation = self.board.evaluate();
        if depth <= 0 || ply as usize >= MAX_PLY - 1 {
            return if evaluation >= beta { Ok(evaluation) } else { self.fours_or(evaluation, ply) };
        }

        // 4. Near the leaves, trust an evaluation that is far above beta (futility) or far below (razoring).
        if !node.is_principal() && alpha > -WON && beta < WON {
            if evaluation - FUTILITY_BASE - FUTILITY_SLOPE * depth / PLY >= beta {
                return Ok(evaluation);
            }
            if evaluation + RAZOR_BASE + RAZOR_SLOPE * depth / PLY <= alpha {
                return self.fours_or(evaluation, ply);
            }
        }
        self.search_fully(node, evaluation)
    }

    #[inline(always)]
    fn search_fully(&mut self, node: Node, evaluation: i32) -> Result<i32, Halted> {
        enter!(self.board.simd, self.expand(node, evaluation))
    }

    #[inline(always)]
    fn expand(&mut self, mut node: Node, evaluation: i32) -> Result<i32, Halted> {
        let Node { alpha, beta, ply, .. } = node;
        if self.finished.load(Relaxed) {
            return Err(Halted);
        }

        // 5. Ask the table.
        let memory = self.recall(ply);
        if let Some(Memory { lower, upper, depth, .. }) = memory
            && !node.is_principal()
        {
            if lower >= beta && (depth >= node.depth || lower >= WON) {
                return Ok(lower);
            }
            if upper <= alpha && (depth >= node.depth || upper <= -WON) {
                return Ok(upper);
            }
        }

        // 6. Look for a win by fours. A node that is in the table has been looked at before.
        let mut best = Best { score: -INFINITE, point: None };
        if memory.is_none() || node.is_principal() || alpha >= WON {
            best.score = self.fours_or(-INFINITE, ply)?;
            if best.score >= beta {
                return Ok(best.score);
            }
            node.alpha = alpha.max(best.score.min(beta - 2));
        }

        // 7. Look for the other side's win by fours. If there is one, few moves are worth trying.
        let danger = self.board.danger(&mut self.meter)?;
        if let Some(danger) = &danger {
            best.score = best.score.max(loss_in(ply + danger.plies));
        }

        // 8. If even a pass would fail high, so will some move.
        let may_pass = danger.is_none() && !node.is_principal();
        if may_pass && node.depth >= NULL_MOVE_DEPTH && evaluation + NULL_MOVE_MARGIN >= beta && beta > -WON {
            self.board.pass();
            let score = self.search(node.child(node.depth - NULL_MOVE_REDUCTION - node.depth / 4));
            self.board.pass();
            if -score? >= beta {
                return Ok(beta);
            }
        }

        // 9. Spend less on a node with no move in the table.
        let first = memory.and_then(|memory| memory.best);
        if first.is_none() && node.depth >= UNKNOWN_DEPTH {
            node.depth -= UNKNOWN_REDUCTION;
        }

        // 10. Try the moves.
        self.try_moves(node, danger.as_ref(), first, &mut best)?;

        // 11. Tell the table.
        let lower = if best.score > alpha { best.score } else { -INFINITE };
        let upper = if best.score < beta { best.score } else { INFINITE };
        self.remember(ply, Memory { lower, upper, depth: node.depth, best: best.point.or(first) });
        Ok(best.score)
    }

    /// The reply to a four is forced, so it takes no depth.
    #[inline(always)]
    fn block_five(&mut self, node: Node) -> Result<i32, Halted> {
        let other = !self.board.turn();
        let block = self.board.points(other, Threat::Five).iter().next();
        let Some(block) = block
            .filter(|&block| self.board.count(other, Threat::Five) == 1 && !self.board.is_forbidden(block))
        else {
            return Ok(loss_in(node.ply + 2));
        };
        if node.ply as usize >= MAX_PLY - 1 {
            return Ok(0);
        }
        let score = self.try_move(node, block, node.depth, Rank { earlier: 0, gap: 0 })?;
        if node.is_principal() {
            self.extend_line(node.ply as usize, block);
        }
        Ok(score)
    }

    #[inline(always)]
    fn fours_or(&mut self, score: i32, ply: i32) -> Result<i32, Halted> {
        Ok(self.board.quick_fours(&mut self.meter)?.map_or(score, |chain| win_in(ply + chain.plies())))
    }
}
