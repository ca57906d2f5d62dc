//! What can go wrong with a book.

use std::io;
use std::path::{Path, PathBuf};

use super::entry::VERSION;
use crate::game::TreeError;
use crate::library::log::Unreadable;
use crate::library::{Kind, Trouble};

/// A [`Fault`], and the book that has it.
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

/// What is wrong with a book, or with what was asked of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Nothing is at the path.
    #[error("there is no such book")]
    Missing,
    /// Something else is at the path, as described.
    #[error("this is not a book: {0}")]
    Foreign(&'static str),
    /// A later release wrote the book, in this version of the format.
    #[error("its format is version {0}, and this release reads up to version {VERSION}")]
    Newer(u16),
    /// The book holds the first kind of game, and was given the second.
    #[error("it holds {0}, not {1}")]
    OtherKind(Kind, Kind),
    /// The book holds this kind of game, and was opened as the other game.
    #[error("it holds {0}, so it cannot be used for another game")]
    OtherGame(Kind),
    /// The log is damaged from this byte on. [`Book::merge`](super::Book::merge) can still copy the sound entries.
    #[error(
        "book.log is damaged at byte {0}: restore it from a backup, or use `book merge` to copy the undamaged entries into a new book"
    )]
    Damaged(u64),
    /// The log has lost entries from its end. The index counted this many positions.
    #[error(
        "book.log has been cut short since it held {0} positions: restore it from a backup, or delete the file named `index` to use what is left"
    )]
    CutShort(u64),
    /// The index was damaged, even after it was made again.
    #[error("the index is damaged")]
    DamagedIndex,
    /// The change cannot be made, for the reason given.
    #[error("{0}")]
    Refused(&'static str),
    /// The entry of this position would pass the limit described, so it stays as it was.
    #[error("the position {0} would have {1}")]
    TooLong(String, &'static str),
    /// The book's lines do not fit in a tree.
    #[error(transparent)]
    Tree(#[from] TreeError),
}

impl From<Unreadable> for Fault {
    fn from(unreadable: Unreadable) -> Fault {
        match unreadable {
            Unreadable::Io(error) => error.into(),
            Unreadable::Foreign => Fault::Foreign("book.log is cut short, or is some other file"),
            Unreadable::Newer(version) => Fault::Newer(version),
        }
    }
}

impl From<Trouble> for Fault {
    fn from(trouble: Trouble) -> Fault {
        if let Trouble::Io(error) = trouble { error.into() } else { Fault::DamagedIndex }
    }
}

/// The book failed during a search. If only the saving failed, as it does on a full disk, the answer is still here.
#[derive(Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Unsaved<T> {
    /// What is wrong with the book.
    pub error: Error,
    /// What the search found, if it came so far.
    pub answer: Option<Box<T>>,
}

impl<T> Unsaved<T> {
    /// `answer`, as an error unless it was `saved`.
    pub(super) fn unless(saved: Result<(), Error>, answer: T) -> Result<T, Unsaved<T>> {
        match saved {
            Ok(()) => Ok(answer),
            Err(error) => Err(Unsaved { error, answer: Some(answer.into()) }),
        }
    }
}

impl<T> From<Error> for Unsaved<T> {
    fn from(error: Error) -> Self {
        Unsaved { error, answer: None }
    }
}
