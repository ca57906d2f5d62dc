//! The hash table: from a key to the one game that has it, or else to its list of edges.
//!
//! A bucket is one cache line with six slots, and overflows into the next. A slot is 80 bits, of which a
//! lookup needs only the word:
//!
//! ```text
//! words 0 to 5   | tag 36 | outcome 2 | move 10 | pointer, low 16 |
//! words 6 and 7  | six pointers, high 16 each           | seal 32 |
//! ```
//!
//! The key's high bits choose the bucket, and its low bits are the tag.

use super::{HEADER_WORDS, Index, Trouble};
use crate::library::fold::Code;

pub const SLOTS: usize = 6;
pub const BUCKET_WORDS: usize = 8;
const TAG_SHIFT: u32 = 28;
/// In place of a move, marks a slot that points to edges.
const SHARED: u64 = 1023;

/// What the table holds for a key.
#[derive(Clone, Copy)]
pub enum Slot {
    One(Visit),
    /// Several games have the key, and this is the newest of its edges.
    Shared(u32),
}

/// One game's way out of a position.
#[derive(Clone, Copy)]
pub struct Visit {
    pub code: Code,
    /// A place in [`OUTCOMES`](crate::library::entry::OUTCOMES).
    pub outcome: usize,
    /// The word of the heap that holds the game's offset in the log.
    pub game: u32,
}

/// The slot that has a key, or else the free one that would get it.
pub struct Seat {
    place: usize,
    bucket: [u64; BUCKET_WORDS],
    slot: usize,
    tag: u64,
}

impl Seat {
    #[inline(always)]
    pub fn get(&self) -> Option<Slot> {
        let word = self.bucket[self.slot];
        let high = self.bucket[SLOTS + self.slot / 4] >> (self.slot % 4 * 16);
        let pointer = (high as u32) << 16 | u32::from(word as u16);
        match word >> 16 & 1023 {
            _ if word == 0 => None,
            SHARED => Some(Slot::Shared(pointer)),
            code => Some(Slot::One(Visit {
                code: Code(code as u16),
                outcome: word as usize >> 26 & 3,
                game: pointer,
            })),
        }
    }
}

impl Index {
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.shape.buckets as u128) >> 64) as usize
    }

    /// Starts loading the key's bucket, and the one that it overflows into. Call it for many keys in a row: the
    /// processor waits for a page's address even in a prefetch, and only close ones wait together.
    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        let place = HEADER_WORDS + self.home(key) * BUCKET_WORDS;
        self.words.prefetch(place);
        self.words.prefetch(place + BUCKET_WORDS);
    }

    #[inline(always)]
    pub(super) fn seat(&self, key: u64) -> Result<Seat, Trouble> {
        // No tag is zero, as a free slot's is.
        let tag = (key << TAG_SHIFT >> TAG_SHIFT).max(1);
        let mut number = self.home(key);
        for _ in 0..self.shape.buckets {
            let place = HEADER_WORDS + number * BUCKET_WORDS;
            let bucket: [u64; BUCKET_WORDS] = self.words.read(place)?;
            // Slots fill from the front, so the key's own comes before any free one.
            let fits = |word: u64| (word >> TAG_SHIFT == tag) | (word == 0);
            let seats = bucket[..SLOTS].iter().rev().fold(0, |bits, &word| bits << 1 | u32::from(fits(word)));
            if seats != 0 {
                return Ok(Seat { place, bucket, slot: seats.trailing_zeros() as usize % 8, tag });
            }
            number = if number + 1 == self.shape.buckets { 0 } else { number + 1 };
        }
        Err(Trouble::Damaged)
    }

    #[inline(always)]
    pub fn find(&self, key: u64) -> Result<Option<Slot>, Trouble> {
        Ok(self.seat(key)?.get())
    }

    #[inline(always)]
    pub(super) fn put(&mut self, seat: Seat, value: Slot) -> Result<(), Trouble> {
        let Seat { place, mut bucket, slot, tag } = seat;
        if bucket[slot] == 0 {
            if self.state.keys >= self.shape.most_keys() {
                return Err(Trouble::TableFull);
            }
            self.state.keys += 1;
        }
        let (middle, pointer) = match value {
            Slot::One(Visit { code, outcome, game }) => ((outcome as u64) << 10 | u64::from(code.0), game),
            Slot::Shared(edge) => (SHARED, edge),
        };
        bucket[slot] = tag << TAG_SHIFT | middle << 16 | u64::from(pointer as u16);
        let high = &mut bucket[SLOTS + slot / 4];
        let shift = slot % 4 * 16;
        *high = *high & !(0xffff << shift) | u64::from(pointer >> 16) << shift;
        self.words.write(place, bucket);
        Ok(())
    }
}
