//! Cutoff checks: a thread gives up a node as soon as another has finished it.
//!
//! All threads search the same tree, so several are often below one node. The first to finish it stores the result in
//! the transposition table (TT). The others probe for their ancestors at each interior node, and unwind to the one that
//! has a result.

use smallvec::SmallVec;

use super::node::Node;
use super::tt_entry::TtEntry;
use super::{MAX_PLY, Searcher};
use crate::gomoku::Point;
use crate::gomoku::parameters::cutoff_check_depth;
use crate::gomoku::pattern::Threat;
use crate::simd::{Backend, enter};

/// The nodes above the current one that another thread may finish.
#[derive(Default)]
pub struct Ancestors {
    /// Each with its position's key, from the root down. Always empty on one thread.
    watched: Vec<(u64, Node)>,
    /// The one that the search is unwinding to.
    finished: Option<Finished>,
}

#[derive(Clone, Copy)]
struct Finished {
    ply: i32,
    score: i32,
    best: Option<Point>,
}

/// The result of `node`, if `entry` has it. Unlike a TT cutoff, this also ends a PV node.
#[inline(always)]
fn result(entry: TtEntry, node: Node) -> Option<i32> {
    let is_exact = entry.lower == entry.upper && entry.depth >= node.depth;
    entry.cutoff(node).or(is_exact.then_some(entry.lower))
}

impl<S: Backend> Searcher<'_, S> {
    /// Begins to watch `node`, which has this `tt_entry` so far, if that could pay. Then [`unwatch`](Self::unwatch) must
    /// follow its moves.
    #[inline(always)]
    pub(super) fn watch(&mut self, node: Node, tt_entry: Option<TtEntry>) -> bool {
        let is_watched = self.task.is_shared()
            && node.depth >= cutoff_check_depth()
            && tt_entry.is_none_or(|entry| result(entry, node).is_none());
        if is_watched {
            self.ancestors.watched.push((self.board.position.key(), node));
        }
        is_watched
    }

    /// Whether the search must unwind, since another thread has finished a node above this one.
    #[inline(always)]
    pub(super) fn has_finished_ancestor(&mut self) -> bool {
        for &(key, node) in &self.ancestors.watched {
            if let Some(entry) = self.probe_tt_for(key, node.ply)
                && let Some(score) = result(entry, node)
            {
                self.ancestors.finished = Some(Finished { ply: node.ply, score, best: entry.tt_move });
                return true;
            }
        }
        false
    }

    /// Stops watching `node`, and gives its score if another thread has finished it.
    #[inline(always)]
    pub(super) fn unwatch(&mut self, node: Node) -> Option<i32> {
        self.ancestors.watched.pop();
        let Finished { score, best, .. } =
            self.ancestors.finished.take_if(|finished| finished.ply == node.ply)?;
        if score >= node.beta
            && let Some(best) = best
        {
            self.history.update(self.board.turn(), node.ply as usize, node.depth, best, &[best]);
        }
        if node.is_pv() {
            self.take_pv_from_tt(node.ply);
        }
        Some(score)
    }

    #[inline(always)]
    fn take_pv_from_tt(&mut self, ply: i32) {
        enter!(self.board.simd, self.pv[ply as usize] = self.pv_from_tt(ply));
    }

    /// The line that the TT's moves make from the current node, which is at `ply`.
    #[inline(always)]
    fn pv_from_tt(&mut self, ply: i32) -> SmallVec<[Point; 32]> {
        let mut pv = SmallVec::new();
        let mut undos = Vec::new();
        while (ply as usize + pv.len()) < MAX_PLY - 1
            && self.board.count(self.board.turn(), Threat::Five) == 0
        {
            // The block of a four is not in the TT.
            let block = self.board.points(!self.board.turn(), Threat::Five).iter().next();
            let next = block.or(self.probe_tt(ply).and_then(|entry| entry.tt_move));
            let Some(point) = next else { break };
            if self.board.is_forbidden(point) {
                break;
            }
            pv.push(point);
            undos.push(self.board.play(point));
        }
        for undo in undos.iter().rev() {
            self.board.undo(undo);
        }
        pv
    }
}
