//! All that a front needs to know about a game, so that the commands, the server and the bindings are written once.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use super::{Spec, SpecError};
use crate::formats::{Encoder, Export, ExportError, Games, Reading, Source, Transcript, TreeReading};
use crate::game::{Color, Player, Record};
use crate::library::{Kind, Recordable};
use crate::othello::Weights;
use crate::search::{Engine, Scored};

/// One of the two games, with its notation, files, players and engine:
/// [`othello::Position`](crate::othello::Position) or [`gomoku::Position`](crate::gomoku::Position).
///
/// A method that reads text or files takes the rule and size from `self`, which should be the start of a game.
///
/// ```
/// use dawnstone::arena::Playable;
/// use dawnstone::{gomoku, othello};
///
/// fn plies<G: Playable>(start: G, text: &str) -> usize {
///     start.parse_record(text).map_or(0, |record| record.moves().len())
/// }
///
/// assert_eq!(plies(othello::Position::START, "f5d6"), 2);
/// assert_eq!(plies(gomoku::Position::new(gomoku::Rule::Renju, 15)?, "h8 i9 j8"), 3);
/// # Ok::<(), gomoku::PositionError>(())
/// ```
pub trait Playable: Recordable + Scored {
    /// The game's engine.
    type Engine: Engine<Game = Self>;

    /// `othello` or `gomoku`.
    const NAME: &str;
    /// The built-in players besides `engine`.
    const PLAYERS: &[&str];
    /// How many random moves make openings that seldom repeat.
    const RANDOM_MOVES: u32;

    /// The usual start of `kind`, if that is this game on a board that it can have.
    fn start_of(kind: Kind) -> Option<Self> {
        Self::usual_start(kind)
    }

    /// Reads a game that a person has typed or pasted. No text is the start.
    fn parse_record(&self, text: &str) -> Result<Record<Self>, TextError>;

    /// Reads a move, legal or not.
    fn parse_move(&self, text: &str) -> Result<Self::Move, TextError>;

    /// The game as text that [`parse_record`](Self::parse_record) reads.
    fn spell(record: &Record<Self>) -> String;

    /// The text by which an analysis names the game's last position.
    fn spell_position(record: &Record<Self>) -> String {
        Self::spell(record)
    }

    /// The board at the end of the game, for a terminal.
    fn diagram(record: &Record<Self>) -> String;

    /// Where the pieces of `color` are.
    fn pieces(&self, color: Color) -> Vec<Self::Move>;

    /// The empty points that the side to move must keep off.
    fn forbidden(&self) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The stones that have won the game.
    fn five(&self) -> Vec<Self::Move> {
        Vec::new()
    }

    /// The move that is made for a person without asking: a forced pass.
    fn automatic_move(&self) -> Option<Self::Move> {
        None
    }

    /// A random move for an opening, which `seed` decides.
    fn opening_move(record: &Record<Self>, seed: u64) -> Option<Self::Move>;

    /// The games of a file.
    fn read<'a>(&self, source: Source<'a>) -> Reading<'a, Self>;

    /// The trees of a file.
    fn read_trees<'a>(&self, source: Source<'a>) -> TreeReading<'a, Self>;

    /// The positions of a list, each as a game.
    fn read_list(&self, file: Box<dyn Read>) -> Games<'static, Self>;

    /// How to write a game as a line of a file with this extension, which is in lower case.
    fn line_writer(extension: &str) -> Option<fn(&Transcript<Self>) -> String>;

    /// An encoder for the format with this extension.
    fn encoder(extension: &str) -> Result<Encoder<Self>, ExportError>;

    /// A file of games, in the format that its extension names.
    fn export(path: &Path) -> Result<Export<Self>, ExportError>;

    /// The player that `spec` names.
    fn player(spec: &Spec) -> Result<Box<dyn Player<Self>>, SpecError>;

    /// Checks that the player of `spec` can be told a game that begins here.
    fn check_start(&self, spec: &Spec) -> Result<(), SpecError>;

    /// The player that evolution's `weights` make, if they are for this game.
    fn evolved(_weights: Weights) -> Option<Box<dyn Player<Self>>> {
        None
    }
}

/// Why a text is not a game or a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TextError(String);

impl TextError {
    pub(super) fn new(fault: impl Display) -> TextError {
        TextError(fault.to_string())
    }
}
