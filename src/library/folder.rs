//! The files of a library: making them, locking them, and replacing the index.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use super::index::{Index, Repair, State, Trouble};
use super::log::{self, Log, Piece};
use super::{Fault, Kind, starter};

pub const LOG: &str = "games.log";
pub const INDEX: &str = "index";
/// Only the holder of the lock writes this, so a file that is left behind is soon replaced.
const NEW_INDEX: &str = "index.new";
const LOCK: &str = "lock";
/// Says that the log was found to have lost games, once the index that showed it has gone.
pub const LOST: &str = "lost.txt";
/// A log that is short by no more than this has only lost the end of its last game or two.
const TORN_BYTES: u64 = 256;

pub fn open_log(folder: &Path) -> Result<Log, Fault> {
    match File::open(folder.join(LOG)) {
        Ok(file) => Log::of_file(file),
        Err(_) if folder.is_file() => Err(Fault::Foreign("a library is a folder, and this is a file")),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error.into()),
        Err(_) if folder.is_dir() => Err(Fault::Foreign("the folder has no games.log")),
        Err(_) => Log::of_bytes(starter::log(folder).ok_or(Fault::Missing)?),
    }
}

/// Makes an empty library, if there is nothing at the path but an empty folder. It appears whole or not at all.
pub fn create(folder: &Path, kind: Kind) -> Result<(), Fault> {
    let write_log = |folder: &Path| {
        let mut file = AtomicWriteFile::open(folder.join(LOG))?;
        file.write_all(&log::header(kind))?;
        file.commit()
    };
    if starter::log(folder).is_some() && !folder.exists() {
        return Err(Fault::Refused("a starter book cannot be changed: merge it into a library of your own"));
    }
    if folder.exists() {
        let is_empty = fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
        return Ok(if is_empty { write_log(folder) } else { Ok(()) }?);
    }
    let whole = std::path::absolute(folder)?;
    let parent = whole.parent().unwrap_or(&whole);
    fs::create_dir_all(parent)?;
    let draft = tempfile::Builder::new().prefix(".library").tempdir_in(parent)?;
    write_log(draft.path())?;
    match fs::rename(draft.path(), folder) {
        // Another writer got there first.
        Err(_) if folder.exists() => Ok(()),
        renamed => Ok(renamed.and_then(|()| sync_names(parent))?),
    }
}

/// Waits until a folder's list of names is on the disk, where the system has a way to ask.
fn sync_names(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// What must be done to an index whose header is sound, if no writer is at work on it.
pub fn lag(index: &Index, log: &Log) -> io::Result<Option<Repair>> {
    let state = index.state();
    if state.unfinished {
        return Ok(Some(Repair::Unfinished));
    }
    let mut tail = log.scan(state.covered())?;
    while let Some(piece) = tail.next()? {
        if let Piece::Game(_) = piece {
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

/// The right to change a library. The system takes it back from a program that dies.
pub struct Lock {
    folder: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(folder: &Path, wait: bool) -> Result<Lock, Fault> {
        // One who may only read can still find out whether a writer is at work.
        let path = folder.join(LOCK);
        let file = File::options().append(true).create(true).open(&path);
        let file = file.or_else(|error| File::open(&path).map_err(|_| error))?;
        match if wait { file.lock().map_err(TryLockError::Error) } else { file.try_lock() } {
            Ok(()) => Ok(Lock { folder: folder.into(), _file: file }),
            Err(TryLockError::WouldBlock) => Err(Fault::Busy),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// The index on the disk, brought up to date.
    pub fn index(&self, log: &Log) -> io::Result<Index> {
        match Index::open(&self.folder.join(INDEX), log, true) {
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
        if let Some(loss) = loss(&self.folder, log)? {
            fs::write(self.folder.join(LOST), format!("{loss}\n"))?;
        }
        match fs::remove_file(self.folder.join(INDEX)) {
            Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
            _ => self.replace_index(log, None),
        }
    }

    fn replace_index(&self, log: &Log, outgrown: Option<State>) -> io::Result<Index> {
        let (draft, path) = (self.folder.join(NEW_INDEX), self.folder.join(INDEX));
        let file = File::create(&draft)?;
        Index::build(log, outgrown)
            .and_then(|mut index| index.save(&file))
            .and_then(|()| fs::rename(&draft, &path))
            .inspect_err(|_| _ = fs::remove_file(&draft))?;
        Index::open(&path, log, true).map_err(io::Error::other)
    }
}
