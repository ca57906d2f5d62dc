//! The search of one node, in numbered steps.

use super::moves::{BestMove, Rank};
use super::tt_entry::TtEntry;
use super::{MAX_PLY, Searcher};
use crate::gomoku::network::{Estimate, Evaluation};
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{INFINITY, WON, loss_in, win_in};
use crate::search::Halted;
use crate::search::counters::{self, Event, Routine};
use crate::simd::{Backend, enter};

/// A node's window, its remaining depth, and its distance from the root.
#[derive(Clone, Copy)]
pub struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub ply: i32,
    /// Whether the node is expected to fail high.
    pub cut_node: bool,
}

impl Node {
    /// Whether this is a PV node. Every other node has a null window.
    #[inline(always)]
    pub fn is_pv(self) -> bool {
        self.beta - self.alpha > 1
    }

    /// How many moves late move pruning allows, unless they all lose.
    #[inline(always)]
    pub fn lmp_count(self) -> usize {
        ((lmp_base() + lmp_slope() * self.depth / PLY + lmp_pv_node() * i32::from(self.is_pv())) / 16)
            as usize
    }

    /// The node after a move, with the window negated.
    #[inline(always)]
    pub fn child(self, depth: i32) -> Node {
        let cut_node = !self.is_pv() && !self.cut_node;
        Node { alpha: -self.beta, beta: -self.alpha, depth, ply: self.ply + 1, cut_node }
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// The node's score, or a fail-soft bound on it outside the window.
    #[inline(always)]
    pub(super) fn search(&mut self, node: Node) -> Result<i32, Halted> {
        enter!(self.board.simd, self.search_node(node))
    }

    /// The cheap steps, in which most nodes end.
    #[inline(always)]
    fn search_node(&mut self, mut node: Node) -> Result<i32, Halted> {
        let Node { alpha, beta, depth, ply, .. } = node;
        let _node = counters::enter_node(Routine::Pvs, depth.max(0).unsigned_abs().div_ceil(PLY as u32));
        let mover = self.board.turn();
        if node.is_pv() {
            self.pv[ply as usize].clear();
        }

        // Step 1. Forced play: make a five, block the opponent's four, or make a four that cannot be blocked.
        if self.board.count(mover, Threat::Five) > 0 {
            return Ok(win_in(ply + 1));
        }
        if self.board.count(!mover, Threat::Five) > 0 {
            return self.block_four(node);
        }
        if self.board.count(mover, Threat::TwoFours) > 0 && !self.board.position.rule().restricts(mover) {
            return Ok(win_in(ply + 3));
        }
        if self.board.position.is_full() {
            return Ok(0);
        }

        // Step 2. Mate distance pruning: no win from here can be shorter than one that is already known.
        if alpha >= win_in(ply + 3) {
            return Ok(win_in(ply + 3));
        }

        // Step 3. At a leaf, a VCF search takes the place of a quiescence search. The static evaluation is the stand pat.
        let (Estimate { score, uncertainty }, evaluation) = self.tables.estimate(&mut self.board);
        // A line is extended where the network is unsure of its evaluation, and reduced where it is sure.
        let doubt = uncertainty.min(2 * usual_uncertainty()) - usual_uncertainty();
        node.depth += uncertainty_extension() * doubt / usual_uncertainty();
        let depth = node.depth;
        if depth <= 0 || ply as usize >= MAX_PLY - 1 {
            return if score >= beta { Ok(score) } else { self.vcf_score_or(score, ply) };
        }

        // Step 4. Reverse futility pruning if the evaluation is far above beta, and razoring if it is far below alpha.
        // How far is enough depends on how sure the network is.
        if !node.is_pv() && alpha > -WON && beta < WON {
            let scaled =
                |margin: i32, weight: i32| margin + margin * weight * doubt / (64 * usual_uncertainty());
            if score - scaled(rfp_base() + rfp_slope() * depth / PLY, rfp_uncertainty()) >= beta {
                return Ok(score - (score - beta) * rfp_damping() / 16);
            }
            if score + scaled(razor_base() + razor_slope() * depth / PLY, razor_uncertainty()) <= alpha {
                return self.vcf_score_or(score, ply);
            }
        }
        self.static_scores[ply as usize] = score;
        self.search_interior(node, evaluation.as_ref())
    }

    #[inline(always)]
    fn search_interior(&mut self, node: Node, evaluation: Option<&Evaluation>) -> Result<i32, Halted> {
        enter!(self.board.simd, self.search_interior_node(node, evaluation))
    }

    /// The steps of a node that is neither a leaf nor pruned on its static evaluation.
    #[inline(always)]
    fn search_interior_node(
        &mut self,
        mut node: Node,
        evaluation: Option<&Evaluation>,
    ) -> Result<i32, Halted> {
        let Node { alpha, beta, ply, .. } = node;
        if self.task.is_ended() || self.has_finished_ancestor() {
            return Err(Halted);
        }

        self.tables.cache.prefetch_shortlist(self.board.position.key());

        // Step 5. Probe the TT. A proved win or loss gives a cutoff at any depth.
        let tt_entry = self.probe_tt(ply);
        counters::count(Event::TtProbe { hit: tt_entry.is_some() });
        if !node.is_pv()
            && let Some(score) = tt_entry.and_then(|entry| entry.cutoff(node))
        {
            return Ok(score);
        }

        // Step 6. Search for a VCF. A node that is in the TT has had this search already.
        let mut best = BestMove { score: -INFINITY, point: None };
        if tt_entry.is_none() || node.is_pv() || alpha >= WON {
            best.score = self.vcf_score_or(-INFINITY, ply)?;
            if best.score >= beta {
                return Ok(best.score);
            }
            node.alpha = alpha.max(best.score.min(beta - 2));
        }

        // Step 7. Search for the opponent's VCF. If it threatens one, only the defences need to be searched.
        let threat = self.board.vcf_threat(&mut self.meter)?;
        if let Some(threat) = &threat {
            best.score = best.score.max(loss_in(ply + threat.plies));
        }

        // Step 8. Null-move pruning: if even a pass fails high, so will some move.
        let may_pass = threat.is_none() && !node.is_pv();
        if may_pass
            && node.depth >= nmp_min_depth()
            && self.static_scores[ply as usize] + nmp_margin() >= beta
            && beta > -WON
        {
            let reduction = nmp_reduction() + node.depth * nmp_slope() / 16;
            self.board.pass();
            let score = self.search(node.child(node.depth - reduction));
            self.board.pass();
            if -score? >= beta {
                return Ok(beta);
            }
        }

        // Step 9. Internal iterative reduction: a node with no TT move is searched less deeply.
        let tt_move = tt_entry.and_then(|entry| entry.tt_move);
        if tt_move.is_none() && node.depth >= iir_min_depth() {
            node.depth -= iir_reduction();
        }

        // Step 10. The move loop, which ends early if another thread finishes this node.
        let is_watched = self.watch(node, tt_entry);
        let searched = self.search_moves(node, evaluation, threat.as_ref(), tt_move, &mut best);
        if is_watched && let Some(score) = self.unwatch(node) {
            return Ok(score);
        }
        searched?;

        // Step 11. Store the result in the TT.
        let lower = if best.score > alpha { best.score } else { -INFINITY };
        let upper = if best.score < beta { best.score } else { INFINITY };
        self.store_tt(ply, TtEntry { lower, upper, depth: node.depth, tt_move: best.point.or(tt_move) });
        Ok(best.score)
    }

    /// The reply to a four is forced, so it takes no depth.
    #[inline(always)]
    fn block_four(&mut self, node: Node) -> Result<i32, Halted> {
        let opponent = !self.board.turn();
        let Some(block) = self.board.points(opponent, Threat::Five).iter().next() else {
            return Ok(loss_in(node.ply + 2));
        };
        if self.board.count(opponent, Threat::Five) > 1 || self.board.is_forbidden(block) {
            return Ok(loss_in(node.ply + 2));
        }
        if node.ply as usize >= MAX_PLY - 1 {
            return Ok(0);
        }
        let score = self.search_move(node, block, node.depth, Rank { index: 0, gap: 0 })?;
        if node.is_pv() {
            self.update_pv(node.ply as usize, block);
        }
        Ok(score)
    }

    /// The score of the mover's VCF if a quick search finds one, and otherwise `fallback`.
    #[inline(always)]
    fn vcf_score_or(&mut self, fallback: i32, ply: i32) -> Result<i32, Halted> {
        match self.board.quick_vcf(&mut self.meter)? {
            Some(vcf) => Ok(win_in(ply + vcf.plies())),
            None => Ok(fallback),
        }
    }
}
