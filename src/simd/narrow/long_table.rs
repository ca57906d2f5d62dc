//! Look-ups in a table of more bytes than one shuffle holds.
//!
//! A shuffle holds 16 bytes, so a longer table is split into pages. A shuffle gives 0 for an index below its page and
//! wraps one above it, so each page is kept as its XOR with the last, and a look-up is the XOR of them all. Some
//! processors can do the whole look-up in one instruction.

use bytemuck::{Pod, Zeroable};

use super::{Bytes, Narrow};
use crate::simd::{Backend, enter};

const PAGES: usize = 6;

/// A table of up to 96 bytes, laid out for every way to look them up.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct LongTable {
    /// These come first, where a direct look-up expects them.
    entries: [[u8; 16]; PAGES],
    page_changes: [[u8; 16]; PAGES],
}

impl LongTable {
    pub fn new(bytes: impl IntoIterator<Item = u8>) -> LongTable {
        let mut table = LongTable::zeroed();
        for (entry, byte) in table.entries.as_flattened_mut().iter_mut().zip(bytes) {
            *entry = byte;
        }
        let mut last = [0; 16];
        for (changes, page) in table.page_changes.iter_mut().zip(table.entries) {
            *changes = std::array::from_fn(|i| page[i] ^ last[i]);
            last = page;
        }
        table
    }
}

/// A way to look up a [`LongTable`] on the tier `S`.
pub(crate) trait LookUp<S: Narrow>: Copy {
    /// Runs `kernel` with the instructions that this needs, in a function of its own.
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R;

    /// The entry that each lane numbers. Every lane must be below `length`, which should be a constant.
    fn look_up(self, index: S::Bytes, table: &LongTable, length: usize) -> S::Bytes;
}

/// One shuffle for each page, which any tier can do.
#[derive(Clone, Copy)]
pub(crate) struct Paged<S>(pub S);

impl<S: Backend> LookUp<S> for Paged<S> {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        enter!(self.0, kernel())
    }

    #[inline(always)]
    fn look_up(self, mut index: S::Bytes, table: &LongTable, length: usize) -> S::Bytes {
        let mut entry = self.0.bytes(0);
        for changes in &table.page_changes[..length.div_ceil(16)] {
            entry = entry ^ index.look_up(changes);
            index = index - self.0.bytes(16);
        }
        entry
    }
}
