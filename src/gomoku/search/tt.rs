//! The search's entries in the hash table.

use super::Searcher;
use super::parameters::PLY;
use crate::gomoku::Point;
use crate::gomoku::score::nearer;
use crate::search::{Entry, Key};
use crate::simd::Backend;

/// The table keeps depths in quarters of a ply.
const TABLE_DEPTH_UNIT: i32 = PLY / 4;
const NO_MOVE: u16 = u16::MAX;

/// What the table remembers of a node.
#[derive(Clone, Copy)]
pub struct Memory {
    pub lower: i32,
    pub upper: i32,
    pub depth: i32,
    pub best: Option<Point>,
}

impl<S: Backend> Searcher<'_, S> {
    /// Starts loading the entry of the position after `point`.
    #[inline(always)]
    pub(super) fn prefetch(&self, point: Point) {
        self.table.prefetch(Key::single(self.board.position.key_after(point)));
    }

    #[inline(always)]
    pub(super) fn recall(&self, ply: i32) -> Option<Memory> {
        let entry = self.table.probe(Key::single(self.board.position.key()))?;
        let stones = &self.board.position.stones;
        let best = Some(Point::from_index(entry.best.into()));
        Some(Memory {
            lower: nearer(entry.lower.into(), -ply),
            upper: nearer(entry.upper.into(), -ply),
            depth: i32::from(entry.depth) * TABLE_DEPTH_UNIT + TABLE_DEPTH_UNIT - 1,
            best: best.filter(|&best| stones.is_on_board(best) && stones.get(best).is_none()),
        })
    }

    #[inline(always)]
    pub(super) fn remember(&self, ply: i32, Memory { lower, upper, depth, best }: Memory) {
        let best = best.map_or(NO_MOVE, |best| best.index() as u16);
        let depth = (depth / TABLE_DEPTH_UNIT).min(u8::MAX.into()) as u8;
        let entry = Entry::new(nearer(lower, ply) as i16, nearer(upper, ply) as i16, best, depth);
        self.table.store(Key::single(self.board.position.key()), entry);
    }
}
