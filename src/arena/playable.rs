//! All that a front needs to know about a game, so that the commands, the server and the bindings are written once.

use std::fmt::Display;
use std::io::Read;
use std::path::Path;

use super::{Spec, SpecError};
use crate::book::{Bookable, could_name_an_opening};
use crate::formats::{Encoder, Export, ExportError, Games, Reading, Source, Transcript, TreeReading};
use crate::game::{Color, Player, Record};
use crate::library::Kind;
use crate::othello::Weights;
use crate::search::{Analysis, Engine, Limits};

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
pub trait Playable: Bookable {
    /// The game's engine.
    type Engine: Engine<Game = Self>;

    /// The built-in players besides `engine`.
    const PLAYERS: &[&str];
    /// How many random moves make openings that seldom repeat.
    const RANDOM_MOVES: u32;
    /// Whether a side can pass.
    const PASSES: bool;

    /// The usual start of `kind`, if that is this game on a board that it can have.
    fn start_of(kind: Kind) -> Option<Self> {
        Self::usual_start(kind)
    }

    /// Parses a game that a person has typed or pasted, or the name of an opening. Empty text gives the starting
    /// position.
    fn parse_record(&self, text: &str) -> Result<Record<Self>, TextError>;

    /// Reads a move, legal or not.
    fn parse_move(&self, text: &str) -> Result<Self::Move, TextError>;

    /// The moves to analyse in this position: all legal moves, or those listed in `named`, separated by commas or
    /// spaces. With `distinct`, moves that are mirror images of each other are returned [only
    /// once](crate::search::Scored::distinct_moves).
    fn moves_to_judge(&self, named: Option<&str>, distinct: bool) -> Result<Vec<Self::Move>, TextError> {
        let legal = self.moves();
        let mut moves = if named.is_some() { Vec::new() } else { legal.to_vec() };
        for name in move_names(named.unwrap_or_default()) {
            let mv = self.parse_move(name)?;
            self.clone().try_play(mv).map_err(TextError::new)?;
            if !legal.contains(&mv) {
                return Err(TextError(format!("{mv} is illegal: the point is forbidden")));
            }
            if !moves.contains(&mv) {
                moves.push(mv);
            }
        }
        if named.is_some() && moves.is_empty() {
            return Err(TextError::new("expected at least one move"));
        }
        Ok(if distinct { self.distinct_moves(&moves) } else { moves })
    }

    /// The game as text that [`parse_record`](Self::parse_record) reads.
    fn spell(record: &Record<Self>) -> String;

    /// The text that identifies the game's last position in an analysis report.
    fn spell_position(record: &Record<Self>) -> String {
        Self::spell(record)
    }

    /// The board at the end of the game, for a terminal.
    fn diagram(record: &Record<Self>) -> String;

    /// Where the pieces of `color` are.
    fn pieces(&self, color: Color) -> Vec<Self::Move> {
        let mut pieces = Vec::new();
        self.for_each_piece(|cell, owner| {
            if owner == color {
                pieces.extend(self.move_of(cell as i64));
            }
        });
        pieces
    }

    /// The empty points that are forbidden to the side to move. Only Renju has any.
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

    /// The board's width, which is also its height.
    fn width(&self) -> usize;

    /// The number of cells on the board.
    fn cells(&self) -> usize {
        self.width().pow(2)
    }

    /// Gives `each` the cell and colour of every piece. Cells are counted from 0 at the top left, along the rows.
    fn for_each_piece(&self, each: impl FnMut(usize, Color));

    /// The number of actions, legal or not. An *action* is a move as a number: its cell, or for a pass the number
    /// after the last cell.
    fn actions(&self) -> usize {
        self.cells() + usize::from(Self::PASSES)
    }

    /// The action of a move on this board.
    fn action_of(&self, mv: Self::Move) -> usize;

    /// The move of an action, legal or not.
    fn move_of(&self, action: i64) -> Result<Self::Move, TextError>;

    /// The move of an action, if it is one of the legal [`moves`](crate::game::Game::moves).
    fn legal_move_of(&self, action: i64) -> Result<Self::Move, TextError> {
        let mv = self.move_of(action)?;
        match self.clone().try_play(mv) {
            Err(illegal) => Err(TextError(format!("action {action}: {illegal}"))),
            Ok(()) if self.moves().contains(&mv) => Ok(mv),
            Ok(()) => Err(TextError(format!("action {action}: {mv} is illegal: the point is forbidden"))),
        }
    }

    /// The action of the move with this name, legal or not.
    fn parse_action(&self, name: &str) -> Result<usize, TextError> {
        let mv = self.parse_move(name)?;
        let action = self.action_of(mv);
        let is_on_board = self.move_of(action as i64) == Ok(mv);
        if is_on_board { Ok(action) } else { Err(TextError(format!("{mv} is off the board"))) }
    }

    /// The legal actions, lowest first.
    fn legal_actions(&self) -> Vec<usize> {
        let mut actions: Vec<_> = self.moves().into_iter().map(|mv| self.action_of(mv)).collect();
        actions.sort_unstable();
        actions
    }

    /// Solves the position. For Othello this finds the final score; for Gomoku it looks for a win by threats (VCT),
    /// which scores 1. With `quick`, Othello is solved only for win, draw or loss, and Gomoku only for a VCF.
    ///
    /// The result has no `lines`, and its depth is the length of its `pv`. If a limit comes first, it is not exact
    /// and has no best move.
    fn prove(&self, engine: &mut Self::Engine, quick: bool, limits: &Limits) -> Analysis<Self>;

    /// A random move for an opening, which `seed` decides.
    fn opening_move(record: &Record<Self>, seed: u64) -> Option<Self::Move>;

    /// A random opening from this start after which neither side is clearly better, which `seed` decides. It takes
    /// some tenths of a second.
    fn balanced_opening(&self, engine: &mut Self::Engine, seed: u64) -> Record<Self>;

    /// The games of a file.
    fn read<'a>(&self, source: Source<'a>) -> Reading<'a, Self>;

    /// The trees of a file.
    fn read_trees<'a>(&self, source: Source<'a>) -> TreeReading<'a, Self>;

    /// The positions of a list, each as a game.
    fn read_list(&self, file: Box<dyn Read>) -> Games<'static, Self>;

    /// The function that writes a game as one line, if the format with this lower-case extension has one.
    fn line_writer(extension: &str) -> Option<fn(&Transcript<Self>) -> String>;

    /// An encoder for the format with this extension.
    fn encoder(extension: &str) -> Result<Encoder<Self>, ExportError>;

    /// A file of games, in the format that its extension names.
    fn export(path: &Path) -> Result<Export<Self>, ExportError>;

    /// The player that `spec` names.
    fn player(spec: &Spec) -> Result<Box<dyn Player<Self>>, SpecError>;

    /// Checks that the player of `spec` can play a game that starts from this position.
    fn check_start(&self, spec: &Spec) -> Result<(), SpecError>;

    /// Makes a player from evolved Othello `weights`. Returns `None` for Gomoku.
    fn evolved(_weights: Weights) -> Option<Box<dyn Player<Self>>> {
        None
    }

    /// `record`, in the type that holds either game.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    fn to_any(record: Record<Self>) -> super::AnyRecord;

    /// The game in `record`, unless it is of the other kind.
    #[cfg(feature = "python")]
    #[doc(hidden)]
    fn from_any(record: &super::AnyRecord) -> Option<&Record<Self>>;
}

/// The names in a list of moves, which may run together, as in `h8i9`.
fn move_names(list: &str) -> impl Iterator<Item = &str> {
    let words = list.split([',', ';', ' ']).filter(|word| !word.is_empty());
    words.flat_map(|word| {
        let names =
            word.as_bytes().chunk_by(|last, next| !(last.is_ascii_digit() && next.is_ascii_alphabetic()));
        // Each cut is between two ASCII characters.
        names.filter_map(|name| str::from_utf8(name).ok())
    })
}

/// Why a text or an action is not a game or a move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct TextError(String);

impl TextError {
    pub(super) fn new(fault: impl Display) -> TextError {
        TextError(fault.to_string())
    }

    /// The `fault` of a `text` that is no game from `start`, and so may have been meant for an opening's name.
    pub(super) fn no_game(start: &impl Bookable, text: &str, fault: impl Display) -> TextError {
        match could_name_an_opening(text) {
            true => {
                TextError(format!("{fault} (and no opening of {} is named {:?})", start.kind(), text.trim()))
            }
            false => TextError::new(fault),
        }
    }

    pub(super) fn no_such_action(action: i64, actions: usize) -> TextError {
        TextError(format!("action {action} is out of range: expected 0 to {}", actions - 1))
    }
}
