//! The formats that hold whole trees. A game is written as a tree of one line.

use std::path::Path;

use super::Losses;
use super::format::{Ending, Format, Read as ReadGame};
use crate::formats::{Source, Transcript, TreeReading, WriteError, pgn, renlib, sgf};
use crate::game::{Game, Tree};
use crate::{gomoku, othello};

type Write<G> = fn(&Tree<G>) -> Result<String, String>;
/// Reads the first tree of a file, which has the rule and size of the position given.
type Read<G> = fn(Source, &G) -> Result<Tree<G>, String>;

fn first<G: Game>(mut trees: TreeReading<G>) -> Result<Tree<G>, String> {
    Ok(trees.next().ok_or("there is no tree")?.map_err(|fault| fault.to_string())?.1)
}

pub(super) fn first_othello_tree(
    source: Source,
    _: &othello::Position,
) -> Result<Tree<othello::Position>, String> {
    first(source.othello_trees())
}

pub(super) fn first_gomoku_tree(
    source: Source,
    start: &gomoku::Position,
) -> Result<Tree<gomoku::Position>, String> {
    let empty = gomoku::Position::new(start.rule(), start.size()).map_err(|fault| fault.to_string())?;
    first(source.gomoku_trees(empty))
}

/// What `read` makes of the `bytes` of a tree. A file that could not be opened again is not written.
fn read_back<G: Game>(
    extension: &str,
    bytes: &[u8],
    written: &Tree<G>,
    read: Read<G>,
) -> Result<Tree<G>, String> {
    let source = Source::new(&Path::new("tree").with_extension(extension), bytes)
        .map_err(|fault| fault.to_string())?;
    read(source, written.start())
        .map_err(|fault| format!("it would not be readable as a .{extension} file: {fault}"))
}

/// A format in which trees simply follow each other.
pub(super) struct TreeSequence<G: Game> {
    extension: &'static str,
    write: Write<G>,
    read: Read<G>,
    /// It is several times faster for a plain game.
    read_game: ReadGame<G>,
}

impl<G: Game> TreeSequence<G> {
    pub fn sgf(read: Read<G>, read_game: ReadGame<G>) -> Self
    where
        G: sgf::Dialect,
    {
        TreeSequence { extension: "sgf", write: |tree| Ok(sgf::write_tree(tree)), read, read_game }
    }

    pub fn pgn(read: Read<G>, read_game: ReadGame<G>) -> Self
    where
        G: pgn::Dialect,
    {
        TreeSequence { extension: "pgn", write: pgn::write, read, read_game }
    }

    fn write_and_read(&self, tree: &Tree<G>) -> Result<(String, Tree<G>), String> {
        let text = (self.write)(tree)? + "\n";
        let read = read_back(self.extension, text.as_bytes(), tree, self.read)?;
        Ok((text, read))
    }
}

impl<G: Game> Format<G> for TreeSequence<G> {
    fn add(&mut self, index: usize, game: &Transcript<G>) -> Result<String, WriteError> {
        Ok((self.write)(&game.into()).map_err(|reason| WriteError::new(index, reason))? + "\n")
    }

    fn read_back(&self, game: &Transcript<G>) -> Option<Transcript<G>> {
        (self.read_game)(self.extension, &(self.write)(&game.into()).ok()?, game)
    }

    fn holds_trees(&self) -> bool {
        true
    }

    fn add_tree(&mut self, index: usize, tree: &Tree<G>) -> Result<(String, Tree<G>), WriteError> {
        self.write_and_read(tree).map_err(|reason| WriteError::new(index, reason))
    }
}

/// RenLib, whose file is one tree.
#[derive(Default)]
pub(super) struct Library(renlib::Builder);

impl Format<gomoku::Position> for Library {
    fn add(&mut self, index: usize, game: &Transcript<gomoku::Position>) -> Result<String, WriteError> {
        self.0.add(&game.into()).map_err(|reason| WriteError::new(index, reason))?;
        Ok(String::new())
    }

    fn loses_rule(&self, game: &Transcript<gomoku::Position>) -> bool {
        game.record.start().rule() != gomoku::Rule::Freestyle
    }

    /// It has only the moves.
    fn read_back(&self, game: &Transcript<gomoku::Position>) -> Option<Transcript<gomoku::Position>> {
        Some(Transcript::new(game.record.clone()))
    }

    fn holds_trees(&self) -> bool {
        true
    }

    fn add_tree(
        &mut self,
        index: usize,
        tree: &Tree<gomoku::Position>,
    ) -> Result<(String, Tree<gomoku::Position>), WriteError> {
        let mut add = || {
            let mut alone = renlib::Builder::default();
            alone.add(tree)?;
            let read = read_back("lib", &alone.finish(), tree, first_gomoku_tree)?;
            self.0.add(tree)?;
            Ok((String::new(), read))
        };
        add().map_err(|reason: String| WriteError::new(index, reason))
    }

    fn count_shared_losses(&self, losses: &mut Losses) {
        losses.merged += self.0.merged;
        losses.labels += self.0.hidden_labels;
    }

    fn finish(self: Box<Self>) -> Ending {
        Ending { bytes: self.0.finish(), name_files: None }
    }
}
