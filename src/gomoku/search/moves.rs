//! The move loop: which moves are pruned, and how deeply the others are searched.

use smallvec::SmallVec;

use super::Searcher;
use super::move_picker::MovePicker;
use super::node::Node;
use crate::gomoku::Point;
use crate::gomoku::network::{Evaluation, LOGIT_UNIT};
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{SCORE_UNIT, WON, loss_in};
use crate::gomoku::vcf::VcfThreat;
use crate::search::Halted;
use crate::search::counters::{self, Event};
use crate::simd::Backend;

/// The least depth that a move takes, however it is extended.
const LEAST_COST: i32 = 2;

/// How far from alpha a static evaluation can count for late move reductions.
const MAX_DEFICIT: i32 = 2 * SCORE_UNIT;

/// A move's place in its node's order.
#[derive(Clone, Copy)]
pub struct Rank {
    /// How many moves come before it.
    pub index: usize,
    /// How far its ordering score lies below the highest.
    pub gap: i32,
}

/// The moves that have been put off, because other threads are searching them.
pub type Deferred = SmallVec<[(Point, Rank); 4]>;

/// The best that a node has found so far.
pub struct BestMove {
    pub score: i32,
    /// The move, if it raised alpha.
    pub point: Option<Point>,
}

impl Node {
    /// Whether threads keep out of each other's way at the move of this `rank`. They all search the first move of a
    /// PV node, since the others need its score.
    #[inline(always)]
    fn shares(self, rank: Rank) -> bool {
        self.depth >= abdada_min_depth() && (rank.index > 0 || !self.is_pv())
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// Searches the TT move, then the others in order, until late move pruning or policy pruning ends the loop.
    /// Nothing is pruned while every move so far loses, so a proved loss is sound.
    #[inline(always)]
    pub(super) fn search_moves(
        &mut self,
        mut node: Node,
        evaluation: Option<&Evaluation>,
        threat: Option<&VcfThreat>,
        tt_move: Option<Point>,
        best: &mut BestMove,
    ) -> Result<(), Halted> {
        let ply = node.ply as usize;
        let mut picker = MovePicker::new(self, node, evaluation, tt_move, threat);
        // Where the policy has a clear favourite, the line is extended, and where it has none, reduced.
        let doubt = surprisal_cost() * (picker.surprisal - usual_surprisal()) / LOGIT_UNIT;
        let mut searched = SmallVec::<[Point; 64]>::new();
        let mut deferred = Deferred::default();
        loop {
            let all_lose = best.score <= -WON;
            let (point, rank) = match picker.next(&self.board, all_lose) {
                Some(next) if (!all_lose || next.1.index == 0) && self.defers(node, next) => {
                    deferred.push(next);
                    continue;
                }
                Some(next) => next,
                None if deferred.is_empty() => break,
                None => deferred.remove(0),
            };

            let depth = node.depth - (self.depth_cost(point, threat.is_some()) + doubt).max(LEAST_COST);
            let score = self.search_move(node, point, depth, rank)?;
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

    /// Whether a move is put off until the node's others are done, because another thread is searching it.
    #[inline(always)]
    pub(super) fn defers(&self, node: Node, (point, rank): (Point, Rank)) -> bool {
        node.shares(rank) && self.task.is_busy(self.board.position.key_after(point))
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
        self.prefetch(point, depth);
        let undo = self.board.play(point);
        let _busy = if node.shares(rank) { self.task.occupy(self.board.position.key()) } else { None };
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
            (false, false) if self.board.makes(self.board.turn(), point, Threat::OpenThree) => three_cost(),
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
            + lmr_base()
            + lmr_deficit_scale()
                * (node.alpha - self.static_scores[node.ply as usize]).clamp(-MAX_DEFICIT, MAX_DEFICIT)
                / SCORE_UNIT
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
