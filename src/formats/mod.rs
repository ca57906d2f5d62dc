//! Positions and games to and from files, one file a format.
//!
//! Every reader is an iterator that streams its input. A bad entry is an error item that names its
//! line, and the entries after it are still read.

pub mod ggf;
mod lines;
pub mod move_list;
pub mod obf;

use std::io;

pub(crate) use lines::Lines;

use crate::game::{Game, Outcome, Record};

/// A game with what is known about it.
///
/// ```
/// use dawnstone::formats::{Transcript, ggf};
///
/// let mut game = Transcript::new("f5d6".parse()?);
/// game.black = Some("engine".into());
/// assert!(ggf::write(&game).contains("PB[engine]"));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transcript<G: Game> {
    /// The moves.
    pub record: Record<G>,
    /// Who played black.
    pub black: Option<String>,
    /// Who played white.
    pub white: Option<String>,
    /// How it ended: on the board, or by resignation or forfeit.
    pub outcome: Option<Outcome>,
}

impl<G: Game> Transcript<G> {
    /// A game between unknown players, with the outcome that its moves show.
    pub fn new(record: Record<G>) -> Self {
        Self { outcome: record.position().outcome(), record, black: None, white: None }
    }
}

/// Why an entry of a file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// Reading failed. Nothing follows this item.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The entry on this line, counted from 1, has the fault described.
    #[error("line {0}: {1}")]
    Entry(usize, String),
    /// The first line with text, this one, is prose. Callers may take it for a title and go on.
    #[error("line {0}: {1}")]
    Title(usize, String),
}

impl ReadError {
    fn entry(line: usize, fault: impl ToString) -> ReadError {
        ReadError::Entry(line, fault.to_string())
    }
}
