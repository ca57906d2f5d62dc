//! The states that wait to be expanded, lowest priority first.
//!
//! Priorities mostly rise as a search goes on, which suits a radix heap. An entry is filed under the
//! highest bit in which it differs from the `level` that the search has reached:
//!
//! ```text
//! level   0 1 0 0
//! entry   0 1 0 0   at the level: a stack, so that ties go to the newest, and deepest, state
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

pub(super) struct Frontier<C> {
    level: u128,
    below: BinaryHeap<(Reverse<u128>, u32)>,
    at_level: Vec<u32>,
    above: Vec<Vec<(C, u32)>>,
}

impl<C: Cost> Frontier<C> {
    pub fn new() -> Self {
        Self { level: 0, below: BinaryHeap::new(), at_level: Vec::new(), above: Vec::new() }
    }

    #[inline]
    pub fn push(&mut self, priority: C, node: u32) {
        let rank = priority.rank();
        match rank.cmp(&self.level) {
            Ordering::Less => self.below.push((Reverse(rank), node)),
            Ordering::Equal => self.at_level.push(node),
            Ordering::Greater => {
                let bucket = (rank ^ self.level).ilog2() as usize;
                if bucket >= self.above.len() {
                    self.above.resize_with(bucket + 1, Vec::new);
                }
                self.above[bucket].push((priority, node));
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
        self.at_level.pop()
    }

    fn rise(&mut self) -> Option<()> {
        let lowest = self.above.iter().position(|bucket| !bucket.is_empty())?;
        let mut bucket = std::mem::take(&mut self.above[lowest]);
        self.level = bucket.iter().map(|(priority, _)| priority.rank()).min()?;
        bucket.drain(..).for_each(|(priority, node)| self.push(priority, node));
        self.above[lowest] = bucket;
        Some(())
    }
}
