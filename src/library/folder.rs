//! The files of a library: making them, locking them, and replacing the index.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::entry::{FIRST_VERSION, GameLog};
use super::index::{Index, Repair, State, Trouble};
use super::log::{self, Format, Log, Piece};
use super::{Fault, Kind, starter};
use crate::storage::{self, FolderKind, Vacancy};

pub const LOG: &str = "games.log";
pub const INDEX: &str = "index";
/// Says that the log was found to have lost games, once the index that showed it has gone.
pub const LOST: &str = "lost.txt";
/// A log that is short by no more than this has only lost the end of its last game or two.
const TORN_BYTES: u64 = 256;

pub fn open_log(folder: &Path) -> Result<Log, Fault> {
    match File::open(folder.join(LOG)) {
        Ok(file) => Ok(Log::of_file(file)?),
        Err(_) if folder.is_file() => Err(Fault::Foreign("a library is a folder, and this is a file")),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        Err(_) if folder.is_dir() => Err(Fault::Foreign("the folder has no games.log")),
        Err(_) => Ok(Log::of_bytes(starter::log(folder).ok_or(Fault::Missing)?)?),
    }
}

/// Makes an empty library, if there is nothing at the path but an empty folder. It appears whole or not at all.
pub fn create(folder: &Path, kind: Kind) -> Result<(), Fault> {
    if starter::log(folder).is_some() && !folder.exists() {
        return Err(Fault::Refused(
            "a built-in starter library cannot be changed: merge it into a library of your own",
        ));
    }
    if folder.join(LOG).exists() {
        return Ok(());
    }
    match FolderKind::Library.create(folder, &[(LOG, &GameLog::header(kind, FIRST_VERSION))]) {
        // Opening the log tells whether another writer got there first, or something else is in the way.
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => Ok(created?),
    }
}

/// A place where a library is about to be made. A job that fails can then leave it as it was found.
///
/// ```
/// use dawnstone::library::{NewLibrary, Writer};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games");
/// let new = NewLibrary::at(&path).expect("no library is there yet");
/// drop(Writer::open(&path, &dawnstone::othello::Position::START)?);
/// new.remove_if_empty();
/// assert!(!path.exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct NewLibrary {
    path: PathBuf,
    vacancy: Vacancy,
}

impl NewLibrary {
    /// `None` if a library is at `path` already.
    pub fn at(path: impl AsRef<Path>) -> Option<NewLibrary> {
        let path = path.as_ref();
        (!path.join(LOG).exists()).then(|| NewLibrary { path: path.into(), vacancy: Vacancy::at(path) })
    }

    /// Removes the library that has been made there, unless it has a game or a writer.
    pub fn remove_if_empty(self) {
        let is_empty = || self.path.join(LOG).metadata().is_ok_and(|log| log.len() == log::HEADER_BYTES);
        // A full disk may have no room even for the lock's file, and then nobody holds it.
        if is_empty()
            && let lock = Lock::take(&self.path, false)
            && !matches!(lock, Err(Fault::Busy))
            && is_empty()
        {
            self.vacancy.restore(FolderKind::Library, lock);
        }
    }
}

/// What must be done to an index whose header is sound, if no writer is at work on it.
pub fn lag(index: &Index, log: &Log) -> io::Result<Option<Repair>> {
    let state = index.state();
    if state.unfinished {
        return Ok(Some(Repair::Unfinished));
    }
    let mut tail = log.scan(state.covered())?;
    while let Some(piece) = tail.next()? {
        if let Piece::Sound(_) = piece {
            return Ok(Some(Repair::Behind));
        }
    }
    Ok(None)
}

/// What the index shows, if the log is much shorter than it once was.
pub fn loss(folder: &Path, log: &Log) -> io::Result<Option<Repair>> {
    let length = log.len()?;
    let is_loss = |repair: &Repair| matches!(repair, Repair::Ahead(_, bytes) if *bytes > length + TORN_BYTES);
    Ok(Index::open(&folder.join(INDEX), log, false).err().filter(is_loss))
}

/// The right to change a library.
pub struct Lock(storage::Lock);

impl Lock {
    pub fn take(folder: &Path, wait: bool) -> Result<Lock, Fault> {
        storage::Lock::take(folder, wait).map(Lock).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::Busy,
            ErrorKind::NotFound => Fault::Missing,
            _ => error.into(),
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.folder().join(name)
    }

    /// The index on the disk, brought up to date.
    pub fn index(&self, log: &Log) -> io::Result<Index> {
        match Index::open(&self.path(INDEX), log, true) {
            Ok(index) => match lag(&index, log)? {
                None => Ok(index),
                Some(Repair::Behind) => self.update(index, log),
                Some(_) => self.rebuild(log),
            },
            Err(_) => self.rebuild(log),
        }
    }

    /// Adds the log's new games to `index`, or to a larger one that takes its place.
    pub fn update(&self, mut index: Index, log: &Log) -> io::Result<Index> {
        if index.has_room_for(log)? {
            index.begin_changes()?;
            match index.catch_up(log) {
                Ok(()) => return Ok(index),
                Err(Trouble::Io(error)) => return Err(error),
                Err(Trouble::Damaged | Trouble::TableFull | Trouble::HeapFull) => {}
            }
        }
        let outgrown = index.state();
        drop(index);
        self.replace_index(log, Some(outgrown))
    }

    /// Replaces an index that cannot be trusted. It goes first, so that no reader takes it for a live one.
    pub fn rebuild(&self, log: &Log) -> io::Result<Index> {
        if let Some(loss) = loss(self.0.folder(), log)? {
            storage::replace(&self.path(LOST), format!("{loss}\n").as_bytes())?;
        }
        self.0.remove(INDEX)?;
        self.replace_index(log, None)
    }

    /// The index tells what the log holds, so it gets the log's permissions.
    fn replace_index(&self, log: &Log, outgrown: Option<State>) -> io::Result<Index> {
        self.0.replace(INDEX, LOG, |file| Index::build(log, outgrown)?.save(file))?;
        Index::open(&self.path(INDEX), log, true).map_err(io::Error::other)
    }
}
