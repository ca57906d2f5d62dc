//! The states that wait to be expanded, lowest priority first.
//!
//! Priorities mostly rise as a search goes on, which suits a radix heap. An entry is filed under the
//! highest bit in which it differs from the `level` that the search has reached:
//!
//! ```text
//! level   0 1 0 0
//! entry   0 1 0 0   at the level: a stack, with the state that has come furthest on top
//! entry   0 1 1 0   bucket 1
//! entry   1 0 0 1   bucket 3
//! entry   0 0 1 1   below the level: a binary heap, which a consistent estimate never needs
//! ```
//!
//! When the stack is empty, the lowest bucket's least priority is the new level, and that bucket is
//! filed again. Nothing is ever sifted, and memory is read in order.

use std::cmp::{Ordering, Reverse};
use std::collections::BinaryHeap;

use super::Cost;

pub(super) struct Entry<C> {
    pub priority: C,
    /// Of two with the same priority, the one that has come further goes first.
    pub cost: C,
    pub node: u32,
}

pub(super) struct Frontier<C> {
    level: u128,
    below: BinaryHeap<(Reverse<u128>, u32)>,
    at_level: Vec<Entry<C>>,
    above: Vec<Vec<Entry<C>>>,
}

impl<C: Cost> Frontier<C> {
    pub fn new() -> Self {
        Self { level: 0, below: BinaryHeap::new(), at_level: Vec::new(), above: Vec::new() }
    }

    #[inline(always)]
    pub fn push(&mut self, entry: Entry<C>) {
        let rank = entry.priority.rank();
        match rank.cmp(&self.level) {
            Ordering::Less => self.below.push((Reverse(rank), entry.node)),
            Ordering::Equal => self.at_level.push(entry),
            Ordering::Greater => {
                let bucket = (rank ^ self.level).ilog2() as usize;
                if bucket >= self.above.len() {
                    self.above.resize_with(bucket + 1, Vec::new);
                }
                self.above[bucket].push(entry);
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) -> Option<u32> {
        if let Some((_, node)) = self.below.pop() {
            return Some(node);
        }
        if self.at_level.is_empty() {
            self.rise()?;
        }
        self.at_level.pop().map(|entry| entry.node)
    }

    fn rise(&mut self) -> Option<()> {
        let lowest = self.above.iter().position(|bucket| !bucket.is_empty())?;
        let mut bucket = std::mem::take(&mut self.above[lowest]);
        self.level = bucket.iter().map(|entry| entry.priority.rank()).min()?;
        bucket.drain(..).for_each(|entry| self.push(entry));
        self.at_level.sort_unstable_by_key(|entry| entry.cost.rank());
        self.above[lowest] = bucket;
        Some(())
    }
}
