//! Trying a node's moves: how many, and how deep each.

use smallvec::SmallVec;

use super::Searcher;
use super::node::Node;
use super::order::Picker;
use super::parameters::*;
use crate::gomoku::Point;
use crate::gomoku::network::PROMISE_UNIT;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{WON, loss_in};
use crate::gomoku::vcf::Danger;
use crate::search::Halted;
use crate::simd::Backend;

/// A move's place in its node's order.
#[derive(Clone, Copy)]
pub struct Rank {
    /// How many moves came before it.
    pub earlier: usize,
    /// How much less promising it is than the most promising.
    pub gap: i32,
}

/// The best that a node has found so far.
pub struct Best {
    pub score: i32,
    /// The move, if it raised alpha.
    pub point: Option<Point>,
}

impl<S: Backend> Searcher<'_, S> {
    /// Tries `first`, then the other moves by promise until they are too many or too poor. While every
    /// move loses, none is left out.
    #[inline(always)]
    pub(super) fn try_moves(
        &mut self,
        mut node: Node,
        danger: Option<&Danger>,
        first: Option<Point>,
        best: &mut Best,
    ) -> Result<(), Halted> {
        let ply = node.ply as usize;
        let most_moves = node.most_moves();
        let widest_gap = GAP_BASE + GAP_SLOPE * node.depth / PLY;
        let mut picker = Picker::new(node, first, danger);
        let mut tried = SmallVec::<[Point; 64]>::new();
        while best.score <= -WON || tried.len() < most_moves {
            let lost = best.score <= -WON;
            let Some((point, gap)) = picker.next(&mut self.board, &self.history, lost) else { break };
            if !lost && gap > widest_gap {
                break;
            }
            if self.board.is_forbidden(point) {
                continue;
            }

            let depth = node.depth - self.cost(point, danger.is_some());
            let score = self.try_move(node, point, depth, Rank { earlier: tried.len(), gap })?;
            tried.push(point);
            best.score = best.score.max(score);
            if score > node.alpha {
                best.point = Some(point);
                if node.is_principal() {
                    self.extend_line(ply, point);
                }
                if score >= node.beta {
                    self.history.reward(self.board.turn(), ply, node.depth, point, &tried);
                    break;
                }
                // The window stays open, so that the node stays principal.
                node.alpha = score.min(node.beta - 2);
            }
        }
        // In Renju, black may have only forbidden points left.
        best.score = best.score.max(loss_in(node.ply + 2));
        Ok(())
    }

    /// Plays a move and searches it: in full if it is the first, and otherwise reduced and with a null
    /// window, for as long as that shows it to be no better.
    #[inline(always)]
    pub(super) fn try_move(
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
        let score = self.search_played(node, depth, rank);
        self.board.undo(&undo);
        score
    }

    #[inline(always)]
    fn search_played(&mut self, node: Node, depth: i32, rank: Rank) -> Result<i32, Halted> {
        if rank.earlier > 0 {
            let scout = Node { beta: node.alpha + 1, ..node }.child(depth);
            let reduction = self.reduction(node, rank);
            if reduction > 0 && depth > 0 {
                let score = -self.search(Node { depth: depth - reduction, cut: true, ..scout })?;
                if score <= node.alpha || (score >= WON && !node.is_principal()) {
                    return Ok(score);
                }
            }
            let score = -self.search(scout)?;
            if score <= node.alpha || !node.is_principal() {
                return Ok(score);
            }
        }
        Ok(-self.search(node.child(depth))?)
    }

    /// The depth that a move takes.
    #[inline(always)]
    pub(super) fn cost(&self, point: Point, threatened: bool) -> i32 {
        match (self.board.makes(self.board.turn(), point, Threat::Four), threatened) {
            (false, false) => PLY,
            (true, false) => FOUR_COST,
            (false, true) => DEFENCE_COST,
            (true, true) => DELAY_COST,
        }
    }

    #[inline(always)]
    fn reduction(&self, node: Node, Rank { earlier, gap }: Rank) -> i32 {
        let logarithm = |number: usize| self.logarithms[number.min(self.logarithms.len() - 1)];
        let lateness = logarithm((node.depth / PLY) as usize) * logarithm(earlier + 1);
        LATE_REDUCTION * lateness / 256 + GAP_REDUCTION * gap / PROMISE_UNIT
            - PRINCIPAL_RELIEF * i32::from(node.is_principal())
            + CUT_REDUCTION * i32::from(node.cut)
    }

    /// Makes `point`, and the line below it, the best line from `ply`.
    #[inline(always)]
    pub(super) fn extend_line(&mut self, ply: usize, point: Point) {
        let (above, below) = self.lines.split_at_mut(ply + 1);
        above[ply].clear();
        above[ply].push(point);
        above[ply].extend_from_slice(&below[0]);
    }
}
