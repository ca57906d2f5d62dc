//! What an encoder needs of a format, and the formats that hold single games.

use std::path::Path;

use super::Losses;
use crate::formats::{Source, Stated, Transcript, WriteError, read_gomoku, read_othello, rif, wthor};
use crate::game::{Game, Tree};
use crate::{gomoku, othello};

pub(super) trait Format<G: Game>: Send {
    /// What to write for the game now.
    fn add(&mut self, index: usize, game: &Transcript<G>) -> Result<String, WriteError>;

    /// What a reader gets from a file that has only this game.
    fn read_back(&self, game: &Transcript<G>) -> Option<Transcript<G>>;

    /// Whether a file that has only this game would be read under another rule.
    fn loses_rule(&self, _: &Transcript<G>) -> bool {
        false
    }

    /// Whether [`add_tree`](Self::add_tree) writes every line.
    fn holds_trees(&self) -> bool {
        false
    }

    /// What to write for the tree now, and what a reader gets from a file that has only this tree.
    fn add_tree(&mut self, index: usize, tree: &Tree<G>) -> Result<(String, Tree<G>), WriteError> {
        let game = Transcript::from(tree);
        let text = self.add(index, &game)?;
        Ok((text, self.read_back(&game).map_or_else(|| Tree::from(&game.record), |read| Tree::from(&read))))
    }

    /// Adds what the games so far lose by being in one file.
    fn count_shared_losses(&self, _: &mut Losses) {}

    /// The most characters of a player's name, and of an event's.
    fn name_widths(&self) -> [usize; 2] {
        [usize::MAX; 2]
    }

    fn finish(self: Box<Self>) -> Ending {
        Ending::default()
    }
}

/// What is written after the last game.
#[derive(Default)]
pub(in crate::formats) struct Ending {
    pub bytes: Vec<u8>,
    /// WTHOR's files of players and of tournaments.
    pub name_files: Option<[Vec<u8>; 2]>,
}

pub(super) type Write<G> = fn(&Transcript<G>) -> Result<String, WriteError>;
/// Reads the first game of a text with this extension. That was written from the game given.
pub(super) type Read<G> = fn(&str, &str, &Transcript<G>) -> Option<Transcript<G>>;

pub(super) fn first_of_othello(
    extension: &str,
    text: &str,
    _: &Transcript<othello::Position>,
) -> Option<Transcript<othello::Position>> {
    let path = Path::new("game").with_extension(extension);
    Some(read_othello(&path, text.as_bytes()).ok()?.next()?.ok()?.1)
}

pub(super) fn first_of_gomoku(
    extension: &str,
    text: &str,
    written: &Transcript<gomoku::Position>,
) -> Option<Transcript<gomoku::Position>> {
    let path = Path::new("game").with_extension(extension);
    let start = written.record.start();
    let empty = gomoku::Position::new(start.rule(), start.size()).ok()?;
    Some(read_gomoku(&path, text.as_bytes(), empty).ok()?.next()?.ok()?.1)
}

/// A format in which games simply follow each other.
pub(super) struct Sequence<G: Game> {
    pub extension: String,
    pub write: Write<G>,
    pub read: Read<G>,
}

impl<G: Game> Format<G> for Sequence<G> {
    fn add(&mut self, index: usize, game: &Transcript<G>) -> Result<String, WriteError> {
        (self.write)(game).map_err(|error| WriteError::new(index, error.reason))
    }

    fn read_back(&self, game: &Transcript<G>) -> Option<Transcript<G>> {
        (self.read)(&self.extension, &(self.write)(game).ok()?, game)
    }

    fn loses_rule(&self, game: &Transcript<G>) -> bool {
        let rule = Stated::of(game.record.start()).rule_and_size().0;
        let stated_rule = || {
            let path = Path::new("game").with_extension(&self.extension);
            let text = (self.write)(game).ok()?;
            Some(Source::new(&path, text.as_bytes()).ok()?.stated().rule_and_size().0)
        };
        rule != gomoku::Rule::Freestyle && stated_rule() != Some(rule)
    }
}

impl Format<gomoku::Position> for rif::Builder {
    fn add(&mut self, index: usize, game: &Transcript<gomoku::Position>) -> Result<String, WriteError> {
        self.add(index, game).map(|()| String::new())
    }

    fn read_back(&self, game: &Transcript<gomoku::Position>) -> Option<Transcript<gomoku::Position>> {
        let mut alone = rif::Builder::new();
        alone.add(0, game).ok()?;
        first_of_gomoku("xml", &alone.finish(), game)
    }

    fn finish(self: Box<Self>) -> Ending {
        Ending { bytes: rif::Builder::finish(*self).into(), name_files: None }
    }
}

pub(super) struct Wthor {
    pub builder: wthor::Builder,
    /// How many of the games have a date. All of them lose it unless the file has one year.
    pub dated: u64,
    /// Whether its files of names go with it.
    pub has_name_files: bool,
}

impl Format<othello::Position> for Wthor {
    fn add(&mut self, index: usize, game: &Transcript<othello::Position>) -> Result<String, WriteError> {
        self.builder.add(index, game)?;
        self.dated += u64::from(game.date.is_some());
        Ok(String::new())
    }

    fn read_back(&self, game: &Transcript<othello::Position>) -> Option<Transcript<othello::Position>> {
        let mut alone = wthor::Builder::new();
        alone.add(0, game).ok()?;
        let files = alone.finish();
        let names = wthor::Names::read(&files.players[..], &files.events[..]).ok()?;
        let names = if self.has_name_files { names } else { wthor::Names::default() };
        Some(wthor::read(&files.games[..], names).next()?.ok()?.1)
    }

    fn name_widths(&self) -> [usize; 2] {
        wthor::NAME_CHARACTERS
    }

    fn count_shared_losses(&self, losses: &mut Losses) {
        if !self.builder.has_year() {
            losses.dates = self.dated;
        }
    }

    fn finish(self: Box<Self>) -> Ending {
        let files = self.builder.finish();
        Ending { bytes: files.games, name_files: Some([files.players, files.events]) }
    }
}
