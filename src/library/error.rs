//! What can go wrong with a library.

use std::io;
use std::path::{Path, PathBuf};

use super::Kind;
use super::entry::VERSION;
use super::log::Unreadable;

/// A [`Fault`], and the library that has it.
///
/// ```
/// use dawnstone::library::{Fault, Kind};
///
/// let error = Kind::of("no/such/library").unwrap_err();
/// assert!(matches!(error.fault(), Fault::Missing));
/// assert_eq!(error.to_string(), "no/such/library: there is no such library");
/// ```
#[derive(Debug, thiserror::Error)]
#[error("{}: {}", .0.0.display(), .0.1)]
pub struct Error(Box<(PathBuf, Fault)>);

impl Error {
    pub(super) fn new(path: &Path, fault: impl Into<Fault>) -> Error {
        Error(Box::new((path.into(), fault.into())))
    }

    /// What is wrong.
    pub fn fault(&self) -> &Fault {
        &self.0.1
    }
}

/// What is wrong with a library, or with what was asked of it.
///
/// ```
/// use dawnstone::library::{Fault, Library};
/// use dawnstone::othello::Position;
///
/// let error = Library::<Position>::open("no/such/folder").unwrap_err();
/// assert!(matches!(error.fault(), Fault::Missing));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Nothing is at the path.
    #[error("there is no such library")]
    Missing,
    /// Something else is at the path, as described.
    #[error("this is not a library: {0}")]
    Foreign(&'static str),
    /// A later release wrote the library, in this version of the format.
    #[error("its format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u16),
    /// The library holds the first kind of game, and was given the second.
    #[error("it holds {0}, not {1}")]
    OtherKind(Kind, Kind),
    /// The library holds this kind of game, and was opened as the other game.
    #[error("it holds {0}, so it cannot be used for another game")]
    OtherGame(Kind),
    /// Another writer has the library.
    #[error("another program is writing to it")]
    Busy,
    /// What was given has no moves. The library is unchanged.
    #[error("this is a position with no moves, not a game")]
    NoMoves,
    /// A game cannot be kept, for the reason given. The library is unchanged.
    #[error("{0}")]
    Refused(&'static str),
    /// A name could mean several players, as described.
    #[error("{0}")]
    Ambiguous(String),
    /// A part of the log cannot be read. The games around it can.
    #[error(transparent)]
    Damaged(#[from] Damage),
}

impl From<Unreadable> for Fault {
    fn from(unreadable: Unreadable) -> Fault {
        match unreadable {
            Unreadable::Io(error) => error.into(),
            Unreadable::Foreign => Fault::Foreign("games.log is cut short, or is some other file"),
            Unreadable::Newer(version) => Fault::Newer(version),
        }
    }
}

/// A stretch of the log that holds no sound game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{bytes} bytes of games.log are damaged, from byte {offset}")]
#[non_exhaustive]
pub struct Damage {
    /// Where it begins in `games.log`.
    pub offset: u64,
    /// Its length.
    pub bytes: u64,
}
