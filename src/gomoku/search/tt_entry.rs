//! How the search probes and stores transposition table (TT) entries.

use super::Searcher;
use super::node::Node;
use crate::gomoku::Point;
use crate::gomoku::parameters::PLY;
use crate::gomoku::score::{WON, score_from_tt, score_to_tt};
use crate::search::{Entry, Key};
use crate::simd::Backend;

/// The TT keeps depths in quarters of a ply.
const TT_DEPTH_UNIT: i32 = PLY / 4;
const NO_MOVE: u16 = u16::MAX;

/// A TT entry, unpacked: bounds on a node's score, and the depth of the search that found them.
#[derive(Clone, Copy)]
pub struct TtEntry {
    pub lower: i32,
    pub upper: i32,
    pub depth: i32,
    pub tt_move: Option<Point>,
}

impl TtEntry {
    /// The bound that is outside the window of `node`, if its search went deep enough. A proof counts at any depth.
    #[inline(always)]
    pub fn cutoff(self, node: Node) -> Option<i32> {
        let TtEntry { lower, upper, depth, .. } = self;
        if lower >= node.beta && (depth >= node.depth || lower >= WON) {
            return Some(lower);
        }
        (upper <= node.alpha && (depth >= node.depth || upper <= -WON)).then_some(upper)
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// Starts loading what a search to `depth` will look up for the position after `point`.
    #[inline(always)]
    pub(super) fn prefetch(&self, point: Point, depth: i32) {
        let key = self.board.position.key_after(point);
        self.tables.cache.prefetch_estimate(key);
        if depth > 0 {
            self.tables.tt.prefetch(Key::single(key));
        }
    }

    #[inline(always)]
    pub(super) fn probe_tt(&self, ply: i32) -> Option<TtEntry> {
        self.probe_tt_for(self.board.position.key(), ply)
    }

    /// The entry of the current position or of one above it, which has this `key`. Its TT move is one that is still free.
    #[inline(always)]
    pub(super) fn probe_tt_for(&self, key: u64, ply: i32) -> Option<TtEntry> {
        let entry = self.tables.tt.probe(Key::single(key))?;
        let stones = &self.board.position.stones;
        // The entry may have no move, or belong to another position with the same key.
        let point = Point::from_index(entry.best.into());
        let is_playable = stones.is_on_board(point) && stones.get(point).is_none();
        Some(TtEntry {
            lower: score_from_tt(entry.lower.into(), ply),
            upper: score_from_tt(entry.upper.into(), ply),
            depth: i32::from(entry.depth) * TT_DEPTH_UNIT + TT_DEPTH_UNIT - 1,
            tt_move: is_playable.then_some(point),
        })
    }

    #[inline(always)]
    pub(super) fn store_tt(&self, ply: i32, TtEntry { lower, upper, depth, tt_move }: TtEntry) {
        let best = tt_move.map_or(NO_MOVE, |point| point.index() as u16);
        let depth = (depth / TT_DEPTH_UNIT).min(u8::MAX.into()) as u8;
        let entry = Entry::new(score_to_tt(lower, ply) as i16, score_to_tt(upper, ply) as i16, best, depth);
        self.tables.tt.store(Key::single(self.board.position.key()), entry);
    }
}
