//! A writer's work on the log and the index, which is the same for both games.

use std::io;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::copies::{Likeness, SameMoves};
use super::entry::{Entry, GameLog, VERSION, moves_key};
use super::folder::{self, LOG, Lock};
use super::index::{Index, Trouble};
use super::log::{FRAME_HEAD_BYTES, Format, Frame, Log, Piece, frame_head};
use super::{Addition, Fault, Kind, Size};
use crate::storage::Appender;

/// Games are written out when this much has gathered.
const BUFFER_BYTES: usize = 1 << 18;
/// This many games with the same moves are kept in memory, and not read again for each that joins them.
const MANY_GAMES: usize = 4;

pub struct Store {
    log: Log,
    file: Appender,
    /// Where the log's last whole frame ends.
    end: u64,
    /// Frames that are not written yet.
    buffer: Vec<u8>,
    unsaved: bool,
    may_be_version_1: bool,
    /// Absent after a failure that may have left it half changed.
    index: Option<Index>,
    /// The offsets of the frames that the index does not have yet, by the key of their moves.
    unindexed: HashMap<u64, SmallVec<[u64; 2]>>,
    /// The games of each sequence of moves that has [`MANY_GAMES`].
    crowds: HashMap<u64, SameMoves>,
    lock: Lock,
}

impl Store {
    pub fn open(path: &Path, kind: Kind, wait: bool) -> Result<Store, Fault> {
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
        let end = log.len()?;
        let index = Some(index);
        Ok(Store {
            log,
            file,
            end,
            buffer: Vec::new(),
            unsaved: false,
            may_be_version_1: true,
            index,
            unindexed: HashMap::new(),
            crowds: HashMap::new(),
            lock,
        })
    }

    pub fn kind(&self) -> Kind {
        self.log.kind
    }

    /// Adds the entry in `bytes`, unless it is a copy of a game that is not among those `apart`. Also returns the
    /// origin of the stored game.
    pub fn insert(&mut self, bytes: &[u8], apart: &HashSet<u64>) -> Result<(Addition, u64), Fault> {
        if self.buffer.len() >= BUFFER_BYTES {
            self.write_out()?;
        }
        let keyed = Entry::parse(bytes).and_then(|entry| Some((entry, moves_key(entry.line()?.whole().key))));
        let (entry, key) = keyed.ok_or(Fault::Refused("its first position cannot be stored"))?;
        let likeness = match self.crowds.get(&key) {
            Some(crowd) => crowd.compare(&entry, apart),
            None => {
                let games = self.games_with_moves(key)?;
                let likeness = games.compare(&entry, apart);
                if games.len() >= MANY_GAMES {
                    self.crowds.insert(key, games);
                }
                likeness
            }
        };
        match likeness {
            Likeness::New => Ok((Addition::New, self.push(key, bytes)?)),
            Likeness::Copy(origin) => Ok((Addition::Duplicate, origin)),
            Likeness::Completion(origin, completed) => {
                self.push(key, &completed)?;
                Ok((Addition::Completed, origin))
            }
        }
    }

    /// Puts an entry in a frame at the end of the buffer, and returns the offset that the frame will have.
    fn push(&mut self, key: u64, bytes: &[u8]) -> io::Result<u64> {
        let entry = Entry::parse(bytes).ok_or(io::ErrorKind::InvalidData)?;
        if entry.needs_version_2() && self.may_be_version_1 {
            if self.log.is_version_1()? {
                self.file.rewrite_header(&GameLog::header(self.log.kind, VERSION))?;
            }
            self.may_be_version_1 = false;
        }
        let offset = self.end + self.buffer.len() as u64;
        self.buffer.reserve(FRAME_HEAD_BYTES + bytes.len());
        self.buffer.extend(frame_head(bytes));
        self.buffer.extend(bytes);
        self.unindexed.entry(key).or_default().push(offset);
        if let Some(crowd) = self.crowds.get_mut(&key) {
            crowd.put(offset, &entry);
        }
        Ok(offset)
    }

    /// If the index proves to be damaged, it is made again.
    fn games_with_moves(&mut self, key: u64) -> io::Result<SameMoves> {
        match self.read_games_with_moves(key) {
            Err(Trouble::Damaged) => {
                self.index = None;
                self.commit()?;
                Ok(self.read_games_with_moves(key)?)
            }
            games => Ok(games?),
        }
    }

    fn read_games_with_moves(&self, key: u64) -> Result<SameMoves, Trouble> {
        let index = self.index.as_ref().ok_or(Trouble::Damaged)?;
        let mut games = SameMoves::default();
        let mut put = |frame: Frame| {
            games.put(frame.offset, &frame.entry);
            Some(())
        };
        for game in index.games_with_moves(key)? {
            index.read_game(&self.log, game, &mut put)?;
        }
        for &offset in self.unindexed.get(&key).into_iter().flatten() {
            match offset.checked_sub(self.end) {
                Some(place) => Frame::checked(offset, &self.buffer[place as usize..]).and_then(&mut put),
                None => self.log.frame_at(offset, &mut put)?,
            };
        }
        Ok(games)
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

    pub fn save(&mut self) -> io::Result<()> {
        self.write_out()?;
        if self.unsaved {
            self.file.sync()?;
            self.unsaved = false;
        }
        Ok(())
    }

    pub fn commit(&mut self) -> io::Result<Size> {
        self.save()?;
        let index = match self.index.take() {
            Some(index) if self.unindexed.is_empty() => index,
            Some(index) => self.lock.update(index, &self.log)?,
            None => self.lock.rebuild(&self.log)?,
        };
        self.unindexed = HashMap::new();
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
