//! Games to the bytes of any format.
//!
//! Each new kind of game is read back as soon as it is written. So what is reported as lost is what a reader
//! really misses, and no format needs a list of its own limits.

use std::collections::HashSet;
use std::fmt;

use super::format::{Ending, Format, Sequence, Write, Wthor, first_of_gomoku, first_of_othello};
use super::names::DistinctNames;
use super::trees::{Library, TreeSequence, first_gomoku_tree, first_othello_tree};
use super::{ExportError, Losses};
use crate::formats::{Stated, Transcript, WriteError, ggf, grid, move_list, psq, rif, wthor};
use crate::game::{Color, Game, Outcome, Record, Tree};
use crate::{gomoku, othello};

const MOST_OUTLINES: usize = 10_000;

/// The format that an [`Export`](super::Export::new) writes, with a count of what that cannot hold.
///
/// Two different players never get one name: a name that would read as another is given a number.
pub struct Encoder<G: Game> {
    format: Box<dyn Format<G>>,
    offered: usize,
    players: DistinctNames,
    events: DistinctNames,
    losses: Losses,
    /// Games like these have been read back with nothing lost, so others need not be.
    kept_whole: HashSet<Outline>,
}

/// All of a game that decides what a format loses of it. Each player's name is tried once, on its own.
#[derive(PartialEq, Eq, Hash)]
struct Outline {
    has_players: [bool; 2],
    /// The event, the round and the date.
    texts: [Option<String>; 3],
    /// The result, and that on the board.
    outcomes: [Option<Outcome>; 2],
    turn: Color,
    kind: Stated,
}

impl Outline {
    fn of<G: Game>(game: &Transcript<G>) -> Outline {
        let end = game.record.position();
        Outline {
            has_players: [game.black.is_some(), game.white.is_some()],
            texts: [game.event.clone(), game.round.clone(), game.date.clone()],
            outcomes: [game.outcome, end.outcome()],
            turn: end.turn(),
            kind: Stated::of(end),
        }
    }
}

impl<G: Game> fmt::Debug for Encoder<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder").field("offered", &self.offered).finish_non_exhaustive()
    }
}

impl Encoder<othello::Position> {
    /// Games of Othello, in the format with this extension: `txt`, `pgn`, `ggf`, `sgf`, or `wtb` without its files of
    /// names.
    pub fn othello(extension: &str) -> Result<Self, ExportError> {
        let extension = extension.to_lowercase();
        let write: Write<_> = match extension.as_str() {
            "txt" => |game| Ok(move_list::write(game) + "\n"),
            "ggf" => |game| Ok(ggf::write(game) + "\n"),
            "sgf" => return Ok(Self::new(TreeSequence::sgf(first_othello_tree, first_of_othello))),
            "pgn" => return Ok(Self::new(TreeSequence::pgn(first_othello_tree, first_of_othello))),
            "wtb" => return Ok(Self::wthor(false)),
            _ => return Err(ExportError::Extension(".txt, .pgn, .ggf, .sgf or .wtb")),
        };
        Ok(Self::new(Sequence { extension, write, read: first_of_othello }))
    }

    pub(in crate::formats) fn wthor(has_name_files: bool) -> Self {
        Self::new(Wthor { builder: wthor::Builder::new(), dated: 0, has_name_files })
    }
}

impl Encoder<gomoku::Position> {
    /// Games of Gomoku, in the format with this extension: `txt`, `pgn`, `sgf`, `lib`, `psq`, `rif` or `xml`, `csv` or
    /// `grid`.
    pub fn gomoku(extension: &str) -> Result<Self, ExportError> {
        let extension = extension.to_lowercase();
        let write: Write<_> = match extension.as_str() {
            "txt" => |game| Ok(move_list::write(game) + "\n"),
            "sgf" => return Ok(Self::new(TreeSequence::sgf(first_gomoku_tree, first_of_gomoku))),
            "pgn" => return Ok(Self::new(TreeSequence::pgn(first_gomoku_tree, first_of_gomoku))),
            "lib" => return Ok(Self::new(Library::default())),
            "psq" => psq::write,
            "csv" => |game| Ok(grid::write(game, true)? + "\n"),
            "grid" => |game| Ok(grid::write(game, false)? + "\n"),
            "rif" | "xml" => return Ok(Self::new(rif::Builder::new())),
            _ => {
                return Err(ExportError::Extension(
                    ".txt, .pgn, .sgf, .lib, .psq, .xml, .rif, .csv or .grid",
                ));
            }
        };
        Ok(Self::new(Sequence { extension, write, read: first_of_gomoku }))
    }
}

impl<G: Game> Encoder<G> {
    fn new(format: impl Format<G> + 'static) -> Self {
        Self {
            format: Box::new(format),
            offered: 0,
            players: DistinctNames::default(),
            events: DistinctNames::default(),
            losses: Losses::default(),
            kept_whole: HashSet::new(),
        }
    }

    /// The bytes to write for this game. Some formats keep them all for [`end`](Self::end). After an error,
    /// other games can still be added.
    pub(in crate::formats) fn add(&mut self, game: &Transcript<G>) -> Result<Vec<u8>, WriteError> {
        self.offered += 1;
        let game = self.with_distinct_names(game);
        let text = self.format.add(self.offered - 1, &game)?;
        let outline = Outline::of(&game);
        if self.kept_whole.contains(&outline) {
            return Ok(text.into());
        }
        let before = self.losses.clone();
        let read = self.format.read_back(&game);
        self.count(&game, &read.unwrap_or_else(|| Transcript::new(game.record.clone())));
        if self.losses == before && self.kept_whole.len() < MOST_OUTLINES {
            self.kept_whole.insert(outline);
        }
        Ok(text.into())
    }

    /// The bytes to write for this tree. A format of single games gets its main line.
    pub(super) fn add_tree(&mut self, tree: &Tree<G>) -> Result<Vec<u8>, WriteError> {
        self.offered += 1;
        let game = self.with_distinct_names(&Transcript::from(tree));
        let mut named = tree.clone();
        let info = &mut named.info;
        [info.black, info.white, info.event] = [game.black, game.white, game.event];
        let (text, read) = self.format.add_tree(self.offered - 1, &named)?;
        self.count(&Transcript::from(&named), &Transcript::from(&read));
        self.losses.count_notes(tree, &read);
        Ok(text.into())
    }

    pub(super) fn holds_trees(&self) -> bool {
        self.format.holds_trees()
    }

    /// Adds, as a game of its own, a line that [`add_tree`](Self::add_tree) has counted as lost.
    pub(super) fn add_variation(&mut self, line: Record<G>) -> Result<Vec<u8>, WriteError> {
        let bytes = self.add(&Transcript::new(line));
        self.offered -= 1;
        self.losses.variations -= u64::from(bytes.is_ok());
        bytes
    }

    fn count(&mut self, written: &Transcript<G>, read: &Transcript<G>) {
        self.losses.count(written, read);
        self.losses.rules += u64::from(self.format.loses_rule(written));
    }

    fn with_distinct_names(&mut self, game: &Transcript<G>) -> Transcript<G> {
        let [black, white, event] = game.names_or_numbers();
        let [player_width, event_width] = self.format.name_widths();
        let read_back = |black: Option<&str>, event: Option<&str>| {
            self.format.read_back(&Transcript {
                black: black.map(String::from),
                event: event.map(String::from),
                ..game.clone()
            })
        };
        let mut spell_player =
            |name: &str| self.players.spell(name, player_width, |name| read_back(Some(name), None)?.black);
        let (black, white) = (black.as_deref().map(&mut spell_player), white.as_deref().map(spell_player));
        let event = event
            .map(|name| self.events.spell(&name, event_width, |name| read_back(None, Some(name))?.event));
        Transcript { black, white, event, wthor_numbers: [None; 3], ..game.clone() }
    }

    /// What has been lost of the games so far.
    pub(super) fn losses(&self) -> Losses {
        let mut losses =
            Losses { renamed: [&self.players.changed[..], &self.events.changed].concat(), ..self.losses };
        self.format.count_shared_losses(&mut losses);
        losses
    }

    /// The bytes to write after the last game.
    pub(in crate::formats) fn end(self) -> Ending {
        self.format.finish()
    }
}
