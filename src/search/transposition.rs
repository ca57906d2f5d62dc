//! The transposition table (TT): a hash table of search results, which a search's threads share without locks.
//!
//! A bucket is one cache line of four slots. A slot is two words: the entry, and the entry XORed with
//! its key's check. A slot that two threads tore between them matches no key, and reads as a miss.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use super::{Pages, zeroed_pages};
use crate::simd::prefetch;

/// A position's hash. If the two halves are independent, a probe mistakes another position for this
/// one about once in 2⁶² times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Key {
    /// Its high bits pick the bucket.
    pub place: u64,
    pub check: u64,
}

impl Key {
    /// For a game that keeps only one hash.
    #[inline(always)]
    pub fn single(hash: u64) -> Key {
        Key { place: hash, check: hash }
    }
}

/// What a search learned about a position: bounds on its score, and a move to try first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    pub lower: i16,
    pub upper: i16,
    /// The TT move, as the game numbers it.
    pub best: u16,
    /// Deeper entries cost more to find again, so they are kept longer.
    pub depth: u8,
    /// The search that stored it. Zero marks an empty slot.
    age: u8,
}

impl Entry {
    #[inline(always)]
    pub fn new(lower: i16, upper: i16, best: u16, depth: u8) -> Self {
        Self { lower, upper, best, depth, age: 0 }
    }
}

#[repr(C)]
struct Slot {
    check_xor_entry: AtomicU64,
    entry: AtomicU64,
}

impl Slot {
    /// The check of the key that the slot belongs to, and its entry.
    #[inline(always)]
    fn read(&self) -> (u64, Entry) {
        let entry = self.entry.load(Relaxed);
        (self.check_xor_entry.load(Relaxed) ^ entry, bytemuck::cast(entry))
    }

    #[inline(always)]
    fn write(&self, key: Key, entry: Entry) {
        let entry: u64 = bytemuck::cast(entry);
        self.entry.store(entry, Relaxed);
        self.check_xor_entry.store(key.check ^ entry, Relaxed);
    }
}

type Bucket = [Slot; 4];

pub(crate) struct TranspositionTable {
    memory: Pages,
    /// Counts searches, from 1 to 255 and round again. Zero while the table is empty.
    age: u8,
}

impl TranspositionTable {
    pub fn new(bytes: usize) -> io::Result<Self> {
        Ok(Self { memory: zeroed_pages(bytes.max(size_of::<Bucket>()))?, age: 0 })
    }

    /// Whether no search has begun since it was made or cleared.
    pub fn is_unused(&self) -> bool {
        self.age == 0
    }

    pub fn clear(&mut self) {
        if self.age != 0 {
            self.memory.fill(0);
            self.age = 0;
        }
    }

    /// Must be called before each search. Entries of earlier searches are the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = self.age % u8::MAX + 1;
    }

    #[inline(always)]
    fn bucket(&self, key: Key) -> &Bucket {
        let buckets = self.memory.len() / size_of::<Bucket>();
        let index = ((u128::from(key.place) * buckets as u128) >> 64) as usize;
        // SAFETY: `index < buckets`, the memory is aligned and writable, and any bytes are valid
        // atomics. While `self` is shared, the memory is only reached through these atomics.
        unsafe { &*self.memory.as_ptr().cast::<Bucket>().add(index) }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: Key) -> Option<Entry> {
        for slot in self.bucket(key) {
            let (check, entry) = slot.read();
            if check == key.check && entry.age != 0 {
                return Some(entry);
            }
        }
        None
    }

    /// Stores `entry` over the position's own, or else over the least valuable in its bucket: the replacement
    /// scheme prefers entries of this search, and then deep ones.
    #[inline(always)]
    pub fn store(&self, key: Key, entry: Entry) {
        let bucket = self.bucket(key);
        let mut victim = &bucket[0];
        let mut least = u32::MAX;
        for slot in bucket {
            let (check, old) = slot.read();
            let worth = 1 + u32::from(old.depth) + (u32::from(old.age == self.age) << 8);
            let worth = if check == key.check { 0 } else { worth };
            (victim, least) = std::hint::select_unpredictable(worth < least, (slot, worth), (victim, least));
        }
        victim.write(key, Entry { age: self.age, ..entry });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(check: u64) -> Key {
        Key { place: check.wrapping_mul(0x9e37_79b9_7f4a_7c15), check }
    }

    fn one_bucket() -> TranspositionTable {
        let mut table = TranspositionTable::new(0).unwrap();
        table.begin_search();
        table
    }

    fn depths(table: &TranspositionTable) -> Vec<u8> {
        (0..10).filter_map(|check| table.probe(key(check))).map(|entry| entry.depth).collect()
    }

    #[test]
    fn a_full_bucket_gives_up_old_entries_first_and_then_shallow_ones() {
        let mut table = one_bucket();
        table.store(key(1), Entry::new(0, 0, 0, 50));
        table.begin_search();
        for (check, depth) in [(2, 7), (3, 5), (4, 9), (5, 6), (6, 1), (4, 2)] {
            table.store(key(check), Entry::new(0, 0, 0, depth));
        }
        assert_eq!(depths(&table), [7, 2, 6, 1]);
        table.clear();
        assert!(depths(&table).is_empty());
    }

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
    fn racing_threads_never_read_another_positions_entry() {
        let table = one_bucket();
        std::thread::scope(|scope| {
            for thread in 0..4 {
                let table = &table;
                scope.spawn(move || {
                    for round in 0..100_000u64 {
                        let number = (round * 7 + thread) % 11 + 1;
                        let key = key(key(number).place);
                        assert!(table.probe(key).is_none_or(|entry| u64::from(entry.best) == number));
                        table.store(key, Entry::new(round as i16, 0, number as u16, 1));
                    }
                });
            }
        });
    }
}
