//! The index: a hash table from a position's key to its latest entry and its backed-up value, in one mapping.
//!
//! ```text
//! header   "DAWNBKIX"  version  slots  positions  the last frame's offset  its head  0  unfinished, seal
//! slot     key  the entry's offset  score 16 | lower 16 | upper 16 | depth 8 | confidence 7 | settled 1  network, seal
//! ```
//!
//! A slot is half a cache line, and overflows into the next (linear probing). As with a library's index, one writer
//! changes it in place while readers look on, and marks it *unfinished* on the disk until it has done.

use std::fs::File;
use std::io;

use super::Fault;
use super::entry::Bounds;
use super::finding::{NetworkId, Reach};
use super::negamax::Value;
use crate::library::Words;
use crate::library::log::{HEADER_BYTES, frame_end};

const MAGIC: u64 = u64::from_le_bytes(*b"DAWNBKIX");
/// An index of any other version is made again, so this may change freely. It must change when the backing up does.
const VERSION: u64 = 1;
const HEADER_WORDS: usize = 8;
const SLOT_WORDS: usize = 4;
/// How full the table is made, and how full it gets, in hundredths.
const FIRST_LOAD: usize = 40;
const MOST_LOAD: usize = 60;
const LEAST_SLOTS: usize = 126;
/// Stands for a score or a bound that is not known.
const UNKNOWN: i16 = i16::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    /// Where the position's entry is in the log.
    pub offset: u64,
    pub value: Value,
}

impl Slot {
    pub fn to_words(self, key: u64) -> [u64; SLOT_WORDS] {
        let Value { score, bounds, reach, network, is_settled } = self.value;
        let [score, lower, upper] =
            [score, bounds.lower, bounds.upper].map(|score| u64::from(score.unwrap_or(UNKNOWN) as u16));
        let reach =
            u64::from(reach.depth) | u64::from(reach.confidence & 127) << 8 | u64::from(is_settled) << 15;
        [key, self.offset, score | lower << 16 | upper << 32 | reach << 48, network.0.into()]
    }

    #[inline]
    pub fn of_words([_, offset, packed, network]: [u64; SLOT_WORDS]) -> Slot {
        let [score, lower, upper] =
            [0, 16, 32].map(|shift| Some((packed >> shift) as i16).filter(|&score| score != UNKNOWN));
        let reach = Reach { depth: (packed >> 48) as u8, confidence: (packed >> 56) as u8 & 127 };
        let network = NetworkId(network as u32);
        let value =
            Value { score, bounds: Bounds { lower, upper }, reach, network, is_settled: packed >> 63 != 0 };
        Slot { offset, value }
    }
}

#[derive(Clone, Copy, Default)]
pub struct State {
    pub positions: u64,
    /// The offset and head of the last frame that is indexed, which tie the index to its log.
    pub last_frame: (u64, u64),
    pub is_unfinished: bool,
}

impl State {
    /// How much of the log is indexed.
    pub fn covered(self) -> u64 {
        frame_end(self.last_frame.0, self.last_frame.1).max(HEADER_BYTES)
    }
}

pub struct Index {
    words: Words,
    slots: usize,
    /// As it was opened, and as this process has changed it since.
    pub state: State,
}

impl Index {
    /// An empty index in private memory, with room for more than so many `positions`.
    pub fn empty(positions: usize) -> io::Result<Index> {
        let slots = (positions * 100 / FIRST_LOAD).max(LEAST_SLOTS);
        let mut words = Words::private(HEADER_WORDS + slots * SLOT_WORDS)?;
        for slot in 0..slots {
            words.write(HEADER_WORDS + slot * SLOT_WORDS, [0; SLOT_WORDS]);
        }
        Ok(Index { words, slots, state: State::default() })
    }

    /// Maps an index, and reads nothing but its header. `None` if that is not sound.
    pub fn of_file(file: &File, writable: bool) -> Option<Index> {
        let words = Words::of_file(file, writable).ok()?;
        let (slots, state) = read_header(&words)?;
        let fits = slots > 0 && words.len().checked_sub(HEADER_WORDS) == slots.checked_mul(SLOT_WORDS);
        fits.then_some(Index { words, slots, state })
    }

    /// The state as the writer last published it.
    pub fn published(&self) -> State {
        read_header(&self.words).map_or(self.state, |(_, state)| state)
    }

    pub fn publish(&mut self) {
        let State { positions, last_frame: (offset, head), is_unfinished } = self.state;
        self.words
            .write(0, [MAGIC, VERSION, self.slots as u64, positions, offset, head, 0, is_unfinished.into()]);
    }

    /// Must come before any change to a file's index.
    pub fn begin_changes(&mut self) -> io::Result<()> {
        self.state.is_unfinished = true;
        self.publish();
        self.words.flush()
    }

    pub fn finish_changes(&mut self) -> io::Result<()> {
        self.words.flush()?;
        self.state.is_unfinished = false;
        self.publish();
        Ok(())
    }

    /// Writes a private index to an empty file.
    pub fn save(&mut self, file: &File) -> io::Result<()> {
        self.words.save(self.words.len(), file)
    }

    pub fn has_room_for(&self, more: usize) -> bool {
        self.state.positions.saturating_add(more as u64) <= (self.slots * MOST_LOAD / 100) as u64
    }

    #[inline]
    fn home(&self, key: u64) -> usize {
        ((u128::from(key) * self.slots as u128) >> 64) as usize
    }

    /// The place of the slot that has `key`, or else of the free one that would get it.
    #[inline]
    fn seat(&self, key: u64) -> Result<(usize, Option<Slot>), Fault> {
        let mut number = self.home(key);
        for _ in 0..self.slots {
            let place = HEADER_WORDS + number * SLOT_WORDS;
            match self.words.read_lazily(place)? {
                [_, 0, _, _] => return Ok((place, None)),
                words if words[0] == key => return Ok((place, Some(Slot::of_words(words)))),
                _ => number = if number + 1 == self.slots { 0 } else { number + 1 },
            }
        }
        Err(Fault::DamagedIndex)
    }

    #[inline]
    pub fn get(&self, key: u64) -> Result<Option<Slot>, Fault> {
        Ok(self.seat(key)?.1)
    }

    /// The value under each key. The reads from memory overlap.
    pub fn values(&self, keys: &[u64]) -> Result<Vec<Option<Value>>, Fault> {
        keys.iter().for_each(|&key| self.prefetch(key));
        keys.iter().map(|&key| Ok(self.get(key)?.map(|slot| slot.value))).collect()
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.words.prefetch(HEADER_WORDS + self.home(key) * SLOT_WORDS);
    }

    pub fn put(&mut self, key: u64, slot: Slot) -> Result<(), Fault> {
        let (place, held) = self.seat(key)?;
        self.state.positions += u64::from(held.is_none());
        self.words.write(place, slot.to_words(key));
        Ok(())
    }
}

fn read_header(words: &Words) -> Option<(usize, State)> {
    let [MAGIC, VERSION, slots, positions, offset, head, _, flags] = words.read(0).ok()? else { return None };
    Some((
        slots.try_into().ok()?,
        State { positions, last_frame: (offset, head), is_unfinished: flags & 1 != 0 },
    ))
}
