//! Reading a library.

use std::fmt;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::OnceLock;

use smallvec::SmallVec;

use super::fold::Fold;
use super::folder::{self, INDEX, Lock};
use super::games::Recordable;
use super::index::{Index, Line, Repair, Slot, Trouble};
use super::listing::{Games, decode};
use super::log::{Frame, Log};
use super::{Damage, Error, Fault, Filter, Found, Kind};
use crate::formats::Transcript;
use crate::game::Record;

/// How many positions of a batch are fetched from memory together.
const BURST: usize = 64;

/// When a recorded game matches the present one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Matching {
    /// It has the same stones and side to move, by any route.
    #[default]
    Position,
    /// It has the same moves in the same order.
    Order,
}

/// Text that names no [`Matching`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected position or order")]
#[non_exhaustive]
pub struct MatchingError;

impl FromStr for Matching {
    type Err = MatchingError;

    fn from_str(text: &str) -> Result<Matching, Self::Err> {
        match text.trim().to_ascii_lowercase().as_str() {
            "position" => Ok(Matching::Position),
            "order" => Ok(Matching::Order),
            _ => Err(MatchingError),
        }
    }
}

/// How much a library holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Size {
    /// Its games.
    pub games: u64,
    /// Their distinct positions, the first and last included. The eight images of one count once.
    pub positions: u64,
    /// The length of the log.
    pub log_bytes: u64,
    /// The length of the index.
    pub index_bytes: u64,
}

impl Size {
    pub(super) fn of(index: &Index) -> Size {
        let state = index.state();
        Size {
            games: state.games,
            positions: state.positions,
            log_bytes: state.covered(),
            index_bytes: index.bytes(),
        }
    }
}

impl Kind {
    /// What the library at `path` holds.
    pub fn of(path: impl AsRef<Path>) -> Result<Kind, Error> {
        let path = path.as_ref();
        folder::open_log(path).map(|log| log.kind).map_err(|fault| Error::new(path, fault))
    }
}

/// A library, open for reading. Any number of threads and programs may read one while another writes.
///
/// An index that is missing, stale or damaged is made again when that is noticed: on the disk if possible,
/// and otherwise in memory.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule, parse_record};
/// use dawnstone::library::{Library, Matching};
///
/// let library: Library<Position> = Library::open("starter-gomoku")?;
/// let record = parse_record("h8", Rule::Freestyle, 15)?;
/// for reply in library.query(&record, Matching::Order)?.ranked() {
///     println!("{} won {} of {}", reply.mv, reply.wins, reply.games);
/// }
/// assert_eq!(library.games_behind(&record, Matching::Order, 3)?.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Library<G> {
    path: PathBuf,
    pub(super) log: Log,
    index: Index,
    /// Takes over if a lookup finds damage in the index.
    successor: OnceLock<Index>,
    repair: Option<Repair>,
    /// The log's length when it was opened.
    log_bytes: u64,
    game: PhantomData<fn() -> G>,
}

impl<G> fmt::Debug for Library<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Library").field("path", &self.path).finish_non_exhaustive()
    }
}

/// An index of all that a writer has acknowledged, and what had to be mended to get it.
fn current_index(path: &Path, log: &Log) -> io::Result<(Index, Option<Repair>)> {
    let (found, repair) = match Index::open(&path.join(INDEX), log, false) {
        Ok(index) => match folder::lag(&index, log)? {
            None => return Ok((index, None)),
            Some(repair) => (Some(index), repair),
        },
        Err(repair) => (None, repair),
    };
    match (Lock::take(path, false), found) {
        (Err(Fault::Busy), Some(index)) => Ok((index, None)),
        (lock, _) => {
            let is_news = !matches!(lock, Err(Fault::Busy)) && path.exists();
            Ok((mend(lock, log, Lock::index)?, is_news.then_some(repair)))
        }
    }
}

/// The index that `remedy` leaves on the disk or, if the disk cannot be written, one in memory.
pub(super) fn mend(
    lock: Result<Lock, Fault>,
    log: &Log,
    remedy: fn(&Lock, &Log) -> io::Result<Index>,
) -> io::Result<Index> {
    let on_disk = |lock: Lock| {
        let mut index = remedy(&lock, log).ok()?;
        index.finish_changes().ok().map(|()| index)
    };
    lock.ok().and_then(on_disk).map_or_else(|| Index::build(log, None), Ok)
}

impl<G: Recordable> Library<G> {
    /// Opens the library at `path`, without reading its games. If nothing is there, `starter-othello` and
    /// `starter-gomoku` name the built-in libraries.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let open = || {
            let log = folder::open_log(path)?;
            G::usual_start(log.kind).ok_or(Fault::OtherGame(log.kind))?;
            let log_bytes = log.len()?;
            let (index, repair) = current_index(path, &log)?;
            let path = path.into();
            let successor = OnceLock::new();
            Ok::<_, Fault>(Library { path, log, index, successor, repair, log_bytes, game: PhantomData })
        };
        open().map_err(|fault| Error::new(path, fault))
    }

    /// Makes sure that the games which were committed since it was opened are seen. They may be seen sooner.
    pub fn refresh(&mut self) -> Result<(), Error> {
        let length = self.log.len().map_err(|error| self.error(error))?;
        let index = self.index();
        let known = if index.is_saved() { index.state().covered() } else { self.log_bytes };
        if length != known {
            *self = Self::open(&self.path)?;
        }
        Ok(())
    }

    /// Its game, rule and size.
    pub fn kind(&self) -> Kind {
        self.log.kind
    }

    /// How much it holds.
    pub fn size(&self) -> Size {
        Size::of(self.index())
    }

    /// Why its index had to be made again, if it had.
    pub fn repair(&self) -> Option<Repair> {
        self.successor.get().map(|_| Repair::Damaged).or(self.repair)
    }

    /// What has been played in `position`, by any route. For most positions this reads one cache line.
    #[inline]
    pub fn lookup(&self, position: &G) -> Result<Found<G>, Error> {
        let fold = position.fold();
        self.index().prefetch(fold.key);
        self.lookup_folded(position, fold)
    }

    /// The [`lookup`](Self::lookup) of each position. It is faster than one at a time, since the
    /// reads from memory overlap.
    pub fn lookup_each(&self, positions: &[G]) -> impl Iterator<Item = Result<Found<G>, Error>> {
        positions.chunks(BURST).flat_map(|positions| {
            let (index, folds): (_, SmallVec<[Fold; BURST]>) =
                (self.index(), positions.iter().map(G::fold).collect());
            folds.iter().for_each(|fold| index.prefetch(fold.key));
            let mut slots = [None; BURST];
            slots.iter_mut().zip(&folds).for_each(|(slot, fold)| *slot = index.find(fold.key).ok().flatten());
            index.fetch_edges(slots.iter().filter_map(|&slot| Some((slot?.head()?, None))));
            positions.iter().zip(folds).zip(slots).map(|((position, fold), slot)| {
                // Most positions belong to one game, and then the slot is the whole answer.
                let only = slot.and_then(Slot::only_edge).filter(|_| position.kind() == self.kind());
                let Some(edge) = only else { return self.lookup_folded(position, fold) };
                let mut found = Found::new(fold);
                found.add(edge, position.turn(), position.playable());
                Ok(found)
            })
        })
    }

    #[inline(always)]
    fn lookup_folded(&self, position: &G, fold: Fold) -> Result<Found<G>, Error> {
        let mover = position.turn();
        let playable = position.playable();
        self.ask(
            position,
            #[inline(always)]
            |index| {
                let mut found = Found::new(fold);
                index.for_each_edge(
                    fold.key,
                    #[inline(always)]
                    |edge| found.add(edge, mover, &playable),
                )?;
                Ok(found)
            },
        )
    }

    /// What has been played at the end of `record`, in the games that match it.
    pub fn query(&self, record: &Record<G>, matching: Matching) -> Result<Found<G>, Error> {
        let position = record.position();
        if matching == Matching::Position {
            return self.lookup(position);
        }
        let line = line_of(record, usize::MAX);
        let playable = position.playable();
        let whole = line.whole();
        let steps: Vec<_> = line.into_steps().collect();
        self.ask(position, |index| {
            let mut found = Found::new(whole);
            index
                .for_each_edge_after(&self.log, &steps, |edge| found.add(edge, position.turn(), &playable))?;
            Ok(found)
        })
    }

    /// Every game, in the order in which they were added. Damage is an error item, and the games after it
    /// are still read.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<Transcript<G>, Error>>, Error> {
        self.list(decode)
    }

    /// The [`games`](Self::games) that pass `filter`.
    pub fn games_among(
        &self,
        filter: &Filter,
    ) -> Result<impl Iterator<Item = Result<Transcript<G>, Error>>, Error> {
        let passes = filter.test();
        let games = self.list(move |frame| passes(&frame.entry).then(|| decode::<G>(frame)).transpose())?;
        Ok(games.filter_map(Result::transpose))
    }

    /// What `decode` makes of every game.
    pub(super) fn list<T>(
        &self,
        decode: impl Fn(&Frame) -> Result<T, Damage>,
    ) -> Result<impl Iterator<Item = Result<T, Error>>, Error> {
        let games = Games::new(&self.log, decode).map_err(|error| self.error(error))?;
        Ok(games.map(|game| game.map_err(|fault| self.error(fault))))
    }

    #[inline(always)]
    fn index(&self) -> &Index {
        self.successor.get().unwrap_or(&self.index)
    }

    /// Puts a question about `position` to the index and, if that proves to be damaged, to a new one.
    #[inline(always)]
    pub(super) fn ask<T>(
        &self,
        position: &G,
        question: impl Fn(&Index) -> Result<T, Trouble>,
    ) -> Result<T, Error> {
        if position.kind() != self.kind() {
            return Err(self.error(Fault::OtherKind(self.kind(), position.kind())));
        }
        question(self.index()).or_else(|trouble| self.ask_again(trouble, &question))
    }

    #[cold]
    fn ask_again<T>(
        &self,
        trouble: Trouble,
        question: &dyn Fn(&Index) -> Result<T, Trouble>,
    ) -> Result<T, Error> {
        let answer = || {
            if matches!(trouble, Trouble::Damaged) && self.successor.get().is_none() {
                _ = self.successor.set(mend(Lock::take(&self.path, false), &self.log, Lock::rebuild)?);
            }
            Ok::<_, io::Error>(question(self.index())?)
        };
        answer().map_err(|error| self.error(error))
    }

    #[cold]
    pub(super) fn error(&self, fault: impl Into<Fault>) -> Error {
        Error::new(&self.path, fault)
    }
}

/// The line of the first `plies` moves.
pub(super) fn line_of<G: Recordable>(record: &Record<G>, plies: usize) -> Line {
    Line::new(record.start(), record.moves().iter().take(plies).map(|&mv| G::code(mv)))
}
