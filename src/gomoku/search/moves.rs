//! The move loop: which moves are pruned, and how deeply the others are searched.

use smallvec::SmallVec;

use super::Searcher;
use super::move_picker::MovePicker;
use super::node::Node;
use super::parameters::*;
use crate::gomoku::Point;
use crate::gomoku::network::LOGIT_UNIT;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{WON, loss_in};
use crate::gomoku::vcf::VcfThreat;
use crate::search::Halted;
use crate::search::counters::{self, Event};
use crate::simd::Backend;

/// A move's place in its node's order.
#[derive(Clone, Copy)]
pub struct Rank {
    /// How many moves were searched before it.
    pub index: usize,
    /// How far its ordering score lies below the highest.
    pub gap: i32,
}

/// The best that a node has found so far.
pub struct BestMove {
    pub score: i32,
    /// The move, if it raised alpha.
    pub point: Option<Point>,
}

impl<S: Backend> Searcher<'_, S> {
    /// Searches the TT move, then the others in order, until late move pruning or policy pruning ends the loop.
    /// Nothing is pruned while every move so far loses, so a proved loss is sound.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        mut node: Node,
        threat: Option<&VcfThreat>,
        tt_move: Option<Point>,
        best: &mut BestMove,
    ) -> Result<(), Halted> {
        let ply = node.ply as usize;
        let lmp_count = node.lmp_count();
        let max_gap = policy_pruning_base() + policy_pruning_slope() * node.depth / PLY;
        let mut picker = MovePicker::new(node, tt_move, threat);
        let mut searched = SmallVec::<[Point; 64]>::new();
        while best.score <= -WON || searched.len() < lmp_count {
            let all_lose = best.score <= -WON;
            let Some((point, gap)) = picker.next(&mut self.board, &self.history, all_lose) else { break };
            if !all_lose && gap > max_gap {
                break;
            }
            if self.board.is_forbidden(point) {
                continue;
            }

            let depth = node.depth - self.depth_cost(point, threat.is_some());
            let score = self.search_move(node, point, depth, Rank { index: searched.len(), gap })?;
            searched.push(point);
            best.score = best.score.max(score);
            if score > node.alpha {
                best.point = Some(point);
                if node.is_pv() {
                    self.update_pv(ply, point);
                }
                if score >= node.beta {
                    counters::count(Event::Cutoff { first_move: searched.len() == 1 });
                    self.history.update(self.board.turn(), ply, node.depth, point, &searched);
                    break;
                }
                // The window stays open, so that the node stays a PV node.
                node.alpha = score.min(node.beta - 2);
            }
        }
        // In Renju, black may have only forbidden points left.
        best.score = best.score.max(loss_in(node.ply + 2));
        Ok(())
    }

    /// Makes a move, searches it to `depth`, and unmakes it.
    #[inline(always)]
    pub(super) fn search_move(
        &mut self,
        node: Node,
        point: Point,
        depth: i32,
        rank: Rank,
    ) -> Result<i32, Halted> {
        self.meter.visit()?;
        if depth > 0 {
            self.prefetch(point);
        }
        let undo = self.board.play(point);
        let score = self.pvs_after_move(node, depth, rank);
        self.board.undo(&undo);
        score
    }

    /// PVS of the move that has just been made. The first move gets the full window. A later move gets a reduced
    /// null-window search, and is re-searched at full depth, and then with the full window, while it beats alpha.
    #[inline(always)]
    fn pvs_after_move(&mut self, node: Node, depth: i32, rank: Rank) -> Result<i32, Halted> {
        if rank.index > 0 {
            let null_window = Node { beta: node.alpha + 1, ..node }.child(depth);
            let reduction = self.late_move_reduction(node, rank);
            if reduction > 0 && depth > 0 {
                let score = -self.search(Node { depth: depth - reduction, cut_node: true, ..null_window })?;
                if score <= node.alpha || (score >= WON && !node.is_pv()) {
                    return Ok(score);
                }
            }
            let score = -self.search(null_window)?;
            if score <= node.alpha || !node.is_pv() {
                return Ok(score);
            }
        }
        Ok(-self.search(node.child(depth))?)
    }

    /// The depth that a move takes. Forcing moves take less than a ply, which extends them.
    #[inline(always)]
    pub(super) fn depth_cost(&self, point: Point, threatened: bool) -> i32 {
        let is_four = self.board.makes(self.board.turn(), point, Threat::Four);
        match (is_four, threatened) {
            (false, false) => PLY,
            (true, false) => four_cost(),
            (false, true) => defence_cost(),
            (true, true) => delay_cost(),
        }
    }

    #[inline(always)]
    fn late_move_reduction(&self, node: Node, Rank { index, gap }: Rank) -> i32 {
        let logarithm = |number: usize| self.logarithms[number.min(self.logarithms.len() - 1)];
        let lateness = logarithm((node.depth / PLY) as usize) * logarithm(index + 1);
        lmr_scale() * lateness / 256 + lmr_policy_scale() * gap / LOGIT_UNIT
            - lmr_pv_node() * i32::from(node.is_pv())
            + lmr_cut_node() * i32::from(node.cut_node)
    }

    /// Makes the PV at `ply` be `point`, followed by the child's PV.
    #[inline(always)]
    pub(super) fn update_pv(&mut self, ply: usize, point: Point) {
        let (above, below) = self.pv.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(point);
        above[ply].extend_from_slice(&below[0]);
    }
}
