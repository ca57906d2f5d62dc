//! The index: a header, a hash table and a heap, as little-endian words in one mapping.
//!
//! ```text
//! "DAWNINDX"  version  buckets  heap words  0  0  0  seal
//! games  positions  keys  heap used  the last game's offset  its frame's head  latest days  unfinished, seal
//! ```
//!
//! One writer changes it in place while readers look on. It is marked *unfinished* on the disk before the
//! first change, and finished once all the changes are there too. An unfinished index whose writer has gone
//! cannot be trusted, since its pages reach the disk in any order.

mod build;
mod completion;
mod edges;
mod lines;
mod newest;
mod route;
mod table;
mod words;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub use edges::Edge;
use edges::{halves, pair};
pub use route::Line;
pub use table::Slot;
use table::{BUCKET_WORDS, SLOTS};
pub use words::Words;

use super::log::{Frame, HEADER_BYTES, Log, frame_end};
use crate::storage;

const MAGIC: u64 = u64::from_le_bytes(*b"DAWNINDX");
/// An index of any other version is made again, so this may change freely.
const VERSION: u64 = 4;
const STATE_PLACE: usize = 8;
const HEADER_WORDS: usize = 16;
/// A game's word in the heap has its offset in the log, and above that its day.
const OFFSET_BITS: u32 = 43;
/// The fullest that the table gets, in hundredths. Past this, runs of full buckets grow quickly.
const MOST_LOAD: usize = 85;

/// Why an index could not be used as it was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Repair {
    /// There was none.
    #[error("the index was missing")]
    Missing,
    /// It was damaged, or of another version.
    #[error("the index was damaged, or from another release")]
    Damaged,
    /// Its writer ended before it had finished.
    #[error("the index was left unfinished")]
    Unfinished,
    /// It lacked the log's newest games.
    #[error("the index was out of date")]
    Behind,
    /// It counted this many games in this many bytes, and the log no longer has the last of them.
    #[error("the index counted {0} games in {1} bytes, but the log has since been cut short or changed")]
    Ahead(u64, u64),
}

/// Why the index cannot do what it was asked.
#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("the index is damaged")]
    Damaged,
    #[error("the index's table is full")]
    TableFull,
    #[error("the index has reached its maximum size")]
    HeapFull,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<Trouble> for io::Error {
    fn from(trouble: Trouble) -> io::Error {
        if let Trouble::Io(error) = trouble { error } else { io::Error::other(trouble) }
    }
}

#[derive(Clone, Copy)]
struct Shape {
    buckets: usize,
    heap_words: usize,
}

impl Shape {
    fn holding(keys: usize, heap_words: usize) -> Shape {
        Shape { buckets: keys * 100 / (MOST_LOAD * SLOTS) + 1, heap_words }
    }

    #[inline(always)]
    fn most_keys(self) -> usize {
        self.buckets * SLOTS * MOST_LOAD / 100
    }

    #[inline(always)]
    fn heap_start(self) -> usize {
        HEADER_WORDS + self.buckets * BUCKET_WORDS
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct State {
    pub games: u64,
    pub positions: u64,
    /// Positions, lines, and one for each game by which its copies find it.
    keys: usize,
    heap_used: usize,
    /// The offset and head of the last game that is indexed, which tie the index to its log.
    last_frame: (u64, u64),
    /// The latest day that a game had when it was added.
    latest_day: u32,
    /// The latest day that a completion has given to a game. The games' own bounds do not allow for it.
    latest_completed_day: u32,
    pub unfinished: bool,
}

impl State {
    fn read(words: &Words) -> Result<State, Trouble> {
        let [games, positions, keys, heap_used, offset, head, days, flags] = words.read(STATE_PLACE)?;
        let [latest_day, latest_completed_day] = halves(days);
        let (keys, heap_used) = (keys as usize, heap_used as usize);
        Ok(State {
            games,
            positions,
            keys,
            heap_used,
            last_frame: (offset, head),
            latest_day,
            latest_completed_day,
            unfinished: flags & 1 != 0,
        })
    }

    /// How much of the log is indexed.
    pub fn covered(&self) -> u64 {
        frame_end(self.last_frame.0, self.last_frame.1).max(HEADER_BYTES)
    }
}

pub struct Index {
    words: Words,
    shape: Shape,
    /// As it was opened, and as this process has changed it since.
    state: State,
}

impl Index {
    /// Maps the index of `log`, and reads nothing but its header.
    pub fn open(path: &Path, log: &Log, writable: bool) -> Result<Index, Repair> {
        let file = if writable { storage::open_in_place(path) } else { File::open(path) };
        let file = file.map_err(|_| Repair::Missing)?;
        let index = Words::of_file(&file, writable).ok().and_then(Index::of_words).ok_or(Repair::Damaged)?;
        let (offset, head) = index.state.last_frame;
        let in_log = log.frame_at(offset, |frame| Some(frame.head)).ok().flatten();
        if offset == 0 || in_log == Some(head) {
            Ok(index)
        } else {
            Err(Repair::Ahead(index.state.games, index.state.covered()))
        }
    }

    fn of_words(words: Words) -> Option<Index> {
        let [MAGIC, VERSION, buckets, heap_words, _, _, _, _] = words.read(0).ok()? else { return None };
        let within =
            |count: u64| usize::try_from(count).ok().filter(|count| (1..words.len()).contains(count));
        let shape = Shape { buckets: within(buckets)?, heap_words: within(heap_words)? };
        let state = State::read(&words).ok()?;
        let fits = state.heap_used <= shape.heap_words && state.keys <= shape.most_keys();
        (fits && shape.heap_start() + shape.heap_words == words.len()).then_some(Index {
            words,
            shape,
            state,
        })
    }

    /// The state as the writer last published it.
    pub fn state(&self) -> State {
        State::read(&self.words).unwrap_or(self.state)
    }

    fn publish(&mut self) {
        let State { games, positions, keys, heap_used, last_frame: (offset, head), unfinished, .. } =
            self.state;
        let days = pair(self.state.latest_day, self.state.latest_completed_day);
        let words = [games, positions, keys as u64, heap_used as u64, offset, head, days, unfinished.into()];
        self.words.write(STATE_PLACE, words);
    }

    /// Whether it is a file's, and not private.
    pub fn is_saved(&self) -> bool {
        !self.words.is_private()
    }

    /// The size of its file, or of the file that it would be saved as.
    pub fn bytes(&self) -> u64 {
        8 * (self.shape.heap_start()
            + if self.is_saved() { self.shape.heap_words } else { self.heap_to_save() }) as u64
    }

    /// Must come before any change to a file's index.
    pub fn begin_changes(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.state.unfinished, true) {
            return Ok(());
        }
        self.publish();
        self.words.flush()
    }

    pub fn finish_changes(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.state.unfinished) {
            self.words.flush()?;
            self.publish();
        }
        Ok(())
    }

    /// Writes a private index to an empty file.
    pub fn save(&mut self, mut file: &File) -> io::Result<()> {
        let heap_words = self.heap_to_save();
        self.words.write(0, [MAGIC, VERSION, self.shape.buckets as u64, heap_words as u64, 0, 0, 0, 0]);
        self.words.save(self.shape.heap_start() + self.state.heap_used, file)?;
        // The spare room is written too, and not as zeros, which a copy could turn into a hole. Writing to a
        // hole through a mapping kills the program if the disk is full.
        io::copy(&mut io::repeat(0xff).take(8 * (heap_words - self.state.heap_used) as u64), &mut file)?;
        Ok(())
    }

    /// Whether every word is what indexing the log from its start would give.
    pub fn agrees_with(&self, log: &Log) -> io::Result<bool> {
        let mut fresh = Index::empty(self.shape)?;
        let used = STATE_PLACE..self.shape.heap_start() + self.state.heap_used;
        let same = |fresh: &Index, place| fresh.words.load::<1>(place).ok() == self.words.load(place).ok();
        Ok(fresh.catch_up(&log.in_memory()?).is_ok() && used.into_iter().all(|place| same(&fresh, place)))
    }

    /// Gives `read` a game that the index points to. If that finds nothing, the pointer was wrong.
    pub fn read_game<T>(
        &self,
        log: &Log,
        game: u32,
        read: impl FnOnce(Frame) -> Option<T>,
    ) -> Result<T, Trouble> {
        let offset = self.word(game)? & ((1 << OFFSET_BITS) - 1);
        log.frame_at(offset, read)?.ok_or(Trouble::Damaged)
    }
}
