//! Positions and games to and from files, one file a format.
//!
//! Every reader is an iterator that streams its input. A bad entry is an error item that names its
//! line, and the entries after it are still read.
//!
//! [`read_othello`] and [`read_gomoku`] take any format, and [`Export`] writes the one that a file's name asks for.
//! A [`Source`] also tells which game, rule and size a file states, and what reading it left out. It gives
//! either games, or whole [trees](crate::game::Tree) with their variations and comments.
//!
//! ```
//! use dawnstone::formats::{ggf, read_othello};
//!
//! let mut games = read_othello("games.txt".as_ref(), "f5d6c3\nf5f5\nc4e3\n".as_bytes())?;
//! let (line, first) = games.next().unwrap()?;
//! assert!(line == 1 && ggf::write(&first).starts_with("(;GM[Othello]"));
//! assert!(games.next().unwrap().is_err());
//! assert_eq!(games.next().unwrap()?.1.record.to_string(), "c4e3");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotated;
mod any;
mod charset;
mod date;
pub(crate) mod escape;
mod existing;
mod export;
pub mod flat;
mod format;
pub mod ggf;
pub mod grid;
mod left_out;
mod lines;
pub mod move_list;
mod movetext;
pub mod obf;
mod pgn;
pub mod psq;
mod quest;
mod reading;
mod recorder;
mod remark;
pub mod renlib;
pub mod rif;
mod seats;
pub mod sgf;
mod shared;
mod sheets;
mod stated;
mod tags;
mod trees;
mod variations;
pub mod wthor;

use std::borrow::Cow;
use std::io;

pub use any::{Games, Source, read_gomoku, read_othello};
pub(crate) use date::Date;
pub use existing::can_be_extended;
pub use export::{Encoder, Export, ExportError, ExportFile, Losses};
pub use left_out::LeftOut;
pub use reading::{Reading, TreeReading};
pub use stated::Stated;

use crate::game::{Game, Outcome, Record};
use crate::gomoku;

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
    /// The tournament or match.
    pub event: Option<String>,
    /// When it was played, as its file gives that.
    pub date: Option<String>,
    /// Its round in the event.
    pub round: Option<String>,
    /// How it ended: on the board, or by resignation or forfeit.
    pub outcome: Option<Outcome>,
    /// WTHOR's numbers for black, white and the event, where its files of names were missing. They tell apart games
    /// that have the same moves.
    pub wthor_numbers: [Option<u16>; 3],
}

impl<G: Game> Transcript<G> {
    /// A game between unknown players, with the outcome that its moves show.
    pub fn new(record: Record<G>) -> Self {
        Self {
            outcome: record.position().outcome(),
            record,
            black: None,
            white: None,
            event: None,
            date: None,
            round: None,
            wthor_numbers: [None; 3],
        }
    }

    /// Black, white and the event, for a place that holds only text. WTHOR's number stands in for a missing name.
    pub(crate) fn names_or_numbers(&self) -> [Option<Cow<'_, str>>; 3] {
        let names = [&self.black, &self.white, &self.event];
        std::array::from_fn(|field| {
            let number = || self.wthor_numbers[field].map(|number| wthor::stand_in(number).into());
            names[field].as_deref().map(Cow::from).or_else(number)
        })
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
    /// The game with this number, counted from 1 in a file that has no lines, has the fault described.
    #[error("game {0}: {1}")]
    Game(usize, String),
    /// The file as a whole has the fault described. Nothing follows this item.
    #[error("{0}")]
    File(String),
    /// This line, above the first entry, is prose. Callers may take it for a title and go on.
    #[error("line {0}: {1}")]
    Title(usize, String),
    /// The game at the place described states this game, rule or size, which is not the one that is being read.
    #[error("{0}")]
    OtherKind(String, Stated),
}

impl ReadError {
    /// `fault` if the file ended too soon, and otherwise the error itself.
    fn at_end(error: io::Error, fault: String) -> ReadError {
        if error.kind() == io::ErrorKind::UnexpectedEof { ReadError::File(fault) } else { error.into() }
    }

    fn entry(line: usize, fault: impl ToString) -> ReadError {
        ReadError::Entry(line, fault.to_string())
    }
}

/// A game that a format cannot hold.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("game {number}: {reason}")]
pub struct WriteError {
    number: usize,
    reason: String,
}

impl WriteError {
    fn new(index: usize, reason: impl Into<String>) -> WriteError {
        WriteError { number: index + 1, reason: reason.into() }
    }

    /// Why the format cannot hold the game.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}

/// The game's first position, if that is the empty board with black to move, as `format` needs.
fn empty_start<'a>(
    index: usize,
    game: &'a Transcript<gomoku::Position>,
    format: &str,
) -> Result<&'a gomoku::Position, WriteError> {
    let start = game.record.start();
    start
        .is_start()
        .then_some(start)
        .ok_or_else(|| WriteError::new(index, format!("{format} holds only games from the empty board")))
}

/// `round`, unless it stands for "unknown" or "none", as PGN's `?` and `-` do.
fn known_round(round: &str) -> Option<String> {
    round.contains(char::is_alphanumeric).then(|| round.trim().into())
}

/// `date` without the parts that stand for "unknown": `2026.??.??` is `2026`, and `0000-00-00` is no date.
fn known_date(date: &str) -> Option<String> {
    let is_unknown = |part: &str| part.chars().all(|c| c == '0' || c == '?');
    let mut date = date.trim();
    // A date with a time of day is left alone, since that may end in zeros too.
    if date.chars().all(|c| c.is_ascii_digit() || "?.-/".contains(c)) {
        while let Some((head, last)) = date.rsplit_once(['.', '-', '/'])
            && is_unknown(last)
        {
            date = head;
        }
    }
    (!is_unknown(date)).then(|| date.into())
}
