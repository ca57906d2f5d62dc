//! Adding games to a library.

use std::collections::HashSet;
use std::fmt;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use super::entry::{Entry, encode};
use super::folder::{self, LOG, Lock};
use super::games::Recordable;
use super::index::{Index, Trouble};
use super::log::{FRAME_HEAD_BYTES, Log, Piece, frame_head};
use super::{Error, Fault, Kind, Size};
use crate::formats::Transcript;
use crate::storage::Appender;

/// Games are written out when this much has gathered.
const BUFFER_BYTES: usize = 1 << 18;

/// A library, open for adding games. Only one program has it at a time.
///
/// A game is safe once [`save`](Self::save) or [`commit`](Self::commit) has returned, whatever happens to the
/// program or the machine. Dropping a writer commits too, but cannot report a failure.
///
/// ```
/// use dawnstone::formats::Transcript;
/// use dawnstone::library::Writer;
/// use dawnstone::othello::Position;
///
/// # let path = tempfile::tempdir()?;
/// let mut writer = Writer::open(&path, &Position::START)?;
/// assert!(writer.add(&Transcript::new("f5d6".parse()?))?);
/// assert!(!writer.add(&Transcript::new("e6f4".parse()?))?, "its mirror image is a duplicate");
/// assert_eq!(writer.commit()?.positions, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Writer<G> {
    path: PathBuf,
    store: Store,
    game: PhantomData<fn(G)>,
}

impl<G> fmt::Debug for Writer<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<G: Recordable> Writer<G> {
    /// Opens the library at `path`, or makes one there for the game, rule and size of `start`. If another
    /// writer has it, this waits.
    pub fn open(path: impl AsRef<Path>, start: &G) -> Result<Self, Error> {
        Self::new(path.as_ref(), start.kind(), true)
    }

    /// Like [`open`](Self::open), but gives [`Fault::Busy`] in place of waiting.
    pub fn try_open(path: impl AsRef<Path>, start: &G) -> Result<Self, Error> {
        Self::new(path.as_ref(), start.kind(), false)
    }

    fn new(path: &Path, kind: Kind, wait: bool) -> Result<Self, Error> {
        let store = Store::open(path, kind, wait).map_err(|fault| Error::new(path, fault))?;
        Ok(Self { path: path.into(), store, game: PhantomData })
    }

    /// Adds a game, and says whether it was new. A duplicate has the moves of a game that is already there,
    /// in any orientation, and the same players and event.
    ///
    /// If the game is over, the judge's result is kept, and otherwise the transcript's.
    pub fn add(&mut self, game: &Transcript<G>) -> Result<bool, Error> {
        let added = match (self.store.log.kind, game.record.start().kind()) {
            (held, given) if held != given => Err(Fault::OtherKind(held, given)),
            _ => self.store.add(&|bytes| encode(game, bytes)),
        };
        added.map_err(|fault| Error::new(&self.path, fault))
    }

    /// Makes the games safe on the disk. Readers do not see them yet.
    pub fn save(&mut self) -> Result<(), Error> {
        self.store.save().map_err(|error| Error::new(&self.path, error))
    }

    /// Makes the games safe on the disk, and shows them to readers.
    pub fn commit(&mut self) -> Result<Size, Error> {
        self.store.commit().map_err(|error| Error::new(&self.path, error))
    }
}

struct Store {
    log: Log,
    file: Appender,
    /// Where the log's last whole frame ends.
    end: u64,
    /// Frames that are not written yet.
    buffer: Vec<u8>,
    unsaved: bool,
    /// Absent after a failure that may have left it half changed.
    index: Option<Index>,
    /// The identities of the games that the index does not have yet.
    unindexed: HashSet<u64>,
    lock: Lock,
}

impl Store {
    fn open(path: &Path, kind: Kind, wait: bool) -> Result<Store, Fault> {
        let open_log = || match folder::open_log(path)? {
            log if log.kind == kind => Ok(log),
            log => Err(Fault::OtherKind(log.kind, kind)),
        };
        let lock = loop {
            folder::create(path, kind)?;
            open_log()?;
            match Lock::take(path, wait) {
                // The writer that this one waited for has failed, and removed the library that it had made.
                Err(Fault::Missing) if !path.join(LOG).exists() => {}
                lock => break lock?,
            }
        };
        let log = open_log()?;
        let mut file = Appender::open(&path.join(LOG))?;
        let index = lock.index(&log)?;
        if let Some(Piece::Torn(tail)) = log.scan(index.state().covered())?.next()? {
            file.cut(tail.offset)?;
        }
        let (end, index) = (log.len()?, Some(index));
        Ok(Store {
            log,
            file,
            end,
            buffer: Vec::new(),
            unsaved: false,
            index,
            unindexed: HashSet::new(),
            lock,
        })
    }

    fn add(&mut self, encode: &dyn Fn(&mut Vec<u8>) -> Result<(), Fault>) -> Result<bool, Fault> {
        if self.buffer.len() >= BUFFER_BYTES {
            self.write_out()?;
        }
        let mut bytes = Vec::with_capacity(256);
        encode(&mut bytes)?;
        let identity = Entry::parse(&bytes).and_then(|entry| Some(entry.identity(entry.line()?.whole().key)));
        let identity = identity.ok_or(Fault::Refused("its first position cannot be stored"))?;
        let is_new = !self.is_indexed(identity)? && self.unindexed.insert(identity);
        if is_new {
            self.buffer.reserve(FRAME_HEAD_BYTES + bytes.len());
            self.buffer.extend(frame_head(&bytes));
            self.buffer.extend(bytes);
        }
        Ok(is_new)
    }

    fn is_indexed(&mut self, identity: u64) -> io::Result<bool> {
        match self.index.as_ref().map(|index| index.find(identity)) {
            Some(Ok(slot)) => Ok(slot.is_some()),
            Some(Err(Trouble::Io(error))) => Err(error),
            _ => {
                self.index = None;
                self.commit()?;
                self.is_indexed(identity)
            }
        }
    }

    /// After a failure the buffer is kept, and whatever part of it was written is dropped on the next try.
    fn write_out(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        if self.log.len()? > self.end {
            self.file.cut(self.end)?;
        }
        self.file.append(&self.buffer)?;
        self.end += self.buffer.len() as u64;
        self.buffer.clear();
        self.unsaved = true;
        Ok(())
    }

    fn save(&mut self) -> io::Result<()> {
        self.write_out()?;
        if self.unsaved {
            self.file.sync()?;
            self.unsaved = false;
        }
        Ok(())
    }

    fn commit(&mut self) -> io::Result<Size> {
        self.save()?;
        let index = match self.index.take() {
            Some(index) if self.unindexed.is_empty() => index,
            Some(index) => self.lock.update(index, &self.log)?,
            None => self.lock.rebuild(&self.log)?,
        };
        self.unindexed = HashSet::new();
        Ok(Size::of(self.index.insert(index)))
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        // If this fails, whoever opens the library next makes the index again.
        if self.index.is_some() {
            _ = self.commit();
        }
        _ = self.save();
        _ = self.index.as_mut().map(Index::finish_changes);
    }
}
