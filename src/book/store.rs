//! The files of a book: making them, opening them, and keeping the index up to date with the log.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::marker::PhantomData;
use std::path::Path;

use super::back_up::{Listing, build_index, read_entry, update_index};
use super::entry::{BookLog, Entry, VERSION};
use super::finding::NetworkId;
use super::games::Bookable;
use super::index::Index;
use super::negamax::{Evaluation, evaluate};
use super::{Fault, starter};
use crate::library::log::{Format, Log};
use crate::library::{self, Kind};
use crate::storage::{self, FolderKind, Lock};

pub const LOG: &str = "book.log";
const INDEX: &str = "index";
/// Updating one position's predecessors costs about as much as indexing this many positions from scratch.
const UPDATE_COST: u64 = 16;

pub fn open_log(folder: &Path) -> Result<Log<BookLog>, Fault> {
    match File::open(folder.join(LOG)) {
        Ok(file) => Ok(Log::of_file(file)?),
        Err(_) if folder.is_file() => Err(Fault::Foreign("a book is a folder, and this is a file")),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        Err(_) if FolderKind::Library.describes(folder) => Err(Fault::Foreign("it is a library of games")),
        Err(_) if folder.is_dir() && folder.read_dir()?.next().is_some() => {
            Err(Fault::Foreign("the folder has no book.log"))
        }
        Err(_) => Ok(Log::of_bytes(starter::log(folder).ok_or(Fault::Missing)?)?),
    }
}

/// Makes an empty book, if there is nothing at the path but an empty folder. It appears whole or not at all.
pub fn create(folder: &Path, kind: Kind) -> Result<(), Fault> {
    if starter::log(folder).is_some() || folder.join(LOG).exists() {
        return Ok(());
    }
    if library::starter::log(folder).is_some() && !folder.exists() {
        return Err(Fault::Foreign("it is a built-in library of games"));
    }
    match FolderKind::Book.create(folder, &[(LOG, &BookLog::header(kind, VERSION))]) {
        // Opening the log tells whether another writer got there first, or something else is in the way.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => Ok(created?),
    }
}

/// A book's log, and an index of it.
pub struct Store<G> {
    pub log: Log<BookLog>,
    pub index: Index,
    game: PhantomData<fn() -> G>,
}

impl<G: Bookable> Store<G> {
    /// Opens a book for reading. An index that is missing or stale is made again: on the disk if possible, and
    /// otherwise in memory.
    pub fn open(folder: &Path) -> Result<Self, Fault> {
        let log = Self::checked_log(folder)?;
        if starter::log(folder).is_some() {
            return Ok(Self::new(starter::index::<G>(&log)?, log));
        }
        let index = match open_index(folder, &log, false)? {
            Some(index) if !index.state.is_unfinished && index.state.covered() == log.len()? => {
                return Ok(Self::new(index, log));
            }
            index => index,
        };
        match (Lock::take(folder, false), index) {
            // The writer will bring it up to date.
            (Err(error), Some(index)) if error.kind() == ErrorKind::WouldBlock => Ok(Self::new(index, log)),
            (lock, _) => Self::on_disk_or_in_memory(
                log,
                lock.map_err(Fault::Io).and_then(|lock| Self::open_locked(&lock)),
            ),
        }
    }

    /// Opens a book whose index has proved to be damaged.
    pub fn mend(folder: &Path) -> Result<Self, Fault> {
        let rebuilt = |lock: Lock| Self::rebuilt(&lock, Self::checked_log(folder)?);
        let on_disk = Lock::take(folder, false).map_err(Fault::Io).and_then(rebuilt);
        Self::on_disk_or_in_memory(Self::checked_log(folder)?, on_disk)
    }

    fn on_disk_or_in_memory(log: Log<BookLog>, on_disk: Result<Self, Fault>) -> Result<Self, Fault> {
        match on_disk {
            Err(Fault::Io(_)) => Ok(Self::new(build_index::<G>(&log)?, log)),
            on_disk => on_disk,
        }
    }

    /// Opens a book for writing, and brings its index up to date.
    pub fn open_locked(lock: &Lock) -> Result<Self, Fault> {
        let log = Self::checked_log(lock.folder())?;
        let Some(mut index) =
            open_index(lock.folder(), &log, true)?.filter(|index| !index.state.is_unfinished)
        else {
            return Self::rebuilt(lock, log);
        };
        let new = Listing::of::<G>(&log, index.state.covered())?.sound()?;
        let count = new.entries.len();
        if count == 0 {
            return Ok(Self::new(index, log));
        }
        if index.has_room_for(count) && (count as u64 - 1) * UPDATE_COST <= index.state.positions {
            match update_index::<G>(&log, &mut index, &new) {
                Err(Fault::DamagedIndex) => {}
                updated => return updated.map(|()| Self::new(index, log)),
            }
        }
        drop(index);
        Self::rebuilt(lock, log)
    }

    /// Rebuilds the index, unless the log is damaged. The index reveals the log's contents, so it gets the same
    /// permissions.
    pub fn rebuilt(lock: &Lock, log: Log<BookLog>) -> Result<Self, Fault> {
        let mut index = build_index::<G>(&log)?;
        lock.replace(INDEX, LOG, |file| index.save(file))?;
        Ok(Self::new(open_index(lock.folder(), &log, true)?.ok_or(Fault::DamagedIndex)?, log))
    }

    fn new(index: Index, log: Log<BookLog>) -> Self {
        Store { log, index, game: PhantomData }
    }

    fn checked_log(folder: &Path) -> Result<Log<BookLog>, Fault> {
        let log = open_log(folder)?;
        G::usual_start(log.kind).ok_or(Fault::OtherGame(log.kind))?;
        if log.header_damaged { Err(Fault::Damaged(0)) } else { Ok(log) }
    }

    /// Whether the log has entries that are not in this index.
    pub fn is_stale(&self) -> io::Result<bool> {
        Ok(self.log.len()? != self.index.published().covered())
    }

    pub fn check_kind(&self, position: &G) -> Result<(), Fault> {
        if position.kind() == self.log.kind {
            Ok(())
        } else {
            Err(Fault::OtherKind(self.log.kind, position.kind()))
        }
    }

    pub fn entry(&self, position: &G) -> Result<Option<Entry>, Fault> {
        self.check_kind(position)?;
        let Some(slot) = self.index.get(position.book_fold().key)? else { return Ok(None) };
        Ok(Some(read_entry::<G>(&self.log, slot.offset)?.1))
    }

    /// Evaluates `position` from its `entry` and its successors' values, preferring estimates made by `network`.
    pub fn evaluate(&self, position: &G, entry: &Entry, network: NetworkId) -> Result<Evaluation<G>, Fault> {
        evaluate(position, entry, network, |keys| self.index.values(keys))
    }

    /// The evaluation of `position` that the index was built from. A position that is not in the book is evaluated from
    /// its successors alone.
    pub fn evaluation(&self, position: &G) -> Result<Evaluation<G>, Fault> {
        let entry = self.entry(position)?.unwrap_or_default();
        self.evaluate(position, &entry, entry.network())
    }
}

/// The index on the disk, if it is one of this log.
fn open_index(folder: &Path, log: &Log<BookLog>, writable: bool) -> Result<Option<Index>, Fault> {
    let path = folder.join(INDEX);
    let file = if writable { storage::open_in_place(&path) } else { File::open(&path) };
    let Some(index) = file.ok().and_then(|file| Index::of_file(&file, writable)) else { return Ok(None) };
    let (offset, head) = index.state.last_frame;
    // Losing a part of the last entry is like being killed while it is written. Losing more is for the user to know.
    if log.len()? < offset {
        return Err(Fault::CutShort(index.state.positions));
    }
    match log.frame_at(offset, |frame| Some(frame.head))? {
        in_log if offset == 0 || in_log == Some(head) => Ok(Some(index)),
        _ => Ok(None),
    }
}
