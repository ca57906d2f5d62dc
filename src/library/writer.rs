//! Adding games to a library.

use std::fmt;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::entry::encode;
use super::games::Recordable;
use super::store::Store;
use super::{Error, Fault, Kind, Size};
use crate::formats::Transcript;

/// What became of a game that was given to a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Addition {
    /// It was added.
    New,
    /// It was a copy of a stored game, and gave that one a result, a name or a fuller date.
    Completed,
    /// It was a copy of a stored game, and said nothing new.
    Duplicate,
}

/// The progress of [merging](Writer::merge) one library's games into another. Begin each with `Merge::default()`.
#[derive(Debug, Default)]
pub struct Merge {
    /// The stored games that stand for those merged so far.
    matched: HashSet<u64>,
}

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

    /// Adds a game, and says whether it was new. [`insert`](Self::insert) says more.
    pub fn add(&mut self, game: &Transcript<G>) -> Result<bool, Error> {
        Ok(self.insert(game)? == Addition::New)
    }

    /// Adds a game, unless it is a copy of a stored one.
    ///
    /// A copy has the same moves, in any orientation, and differs in nothing that both record: the players, event,
    /// round, date and result. `2005` agrees with `2005-03-01`. What only the copy records is added to the stored game.
    ///
    /// If the game is over, the judge's result is kept, and otherwise the transcript's.
    pub fn insert(&mut self, game: &Transcript<G>) -> Result<Addition, Error> {
        Ok(self.insert_apart(game, &HashSet::new())?.0)
    }

    /// Like [`insert`](Self::insert), for a game of another library. Games that were two there stay two here, even
    /// if one could pass for a copy of the other.
    pub fn merge(&mut self, game: &Transcript<G>, merge: &mut Merge) -> Result<Addition, Error> {
        let (addition, stored) = self.insert_apart(game, &merge.matched)?;
        merge.matched.insert(stored);
        Ok(addition)
    }

    fn insert_apart(&mut self, game: &Transcript<G>, apart: &HashSet<u64>) -> Result<(Addition, u64), Error> {
        let inserted = match (self.store.kind(), game.record.start().kind()) {
            (held, given) if held != given => Err(Fault::OtherKind(held, given)),
            _ => encode(game).and_then(|bytes| self.store.insert(&bytes, apart)),
        };
        inserted.map_err(|fault| Error::new(&self.path, fault))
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
