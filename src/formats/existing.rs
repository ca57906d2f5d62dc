//! Whether the file at an output's path is one of games, which more games may replace or join.

use std::fs::File;
use std::path::Path;

use super::format::Format;
use super::{Reading, Source, Stated, grid, renlib};
use crate::game::Game;
use crate::gomoku::{Position, Rule};
use crate::storage::Existing;

/// Extensions that no other kind of file has.
const TELLING_EXTENSIONS: [&str; 5] = ["ggf", "sgf", "psq", "rif", "grid"];
/// A file's first game may be a bad one, or stand below a title.
const ENTRIES_TRIED: usize = 12;

/// The file, if it is in the format that is written under this extension.
fn open(file: &Existing, extension: &str) -> Option<Source<'static>> {
    let path = Path::new("games").with_extension(extension);
    let source = File::open(file.path()).and_then(|opened| Source::new(&path, opened)).ok()?;
    (source.format == Format::of(&path, b"", "")).then_some(source)
}

/// The moves of the first game that has any.
fn first_length<G: Game>(games: Reading<G>) -> Option<usize> {
    games.take(ENTRIES_TRIED).flatten().map(|(_, game)| game.record.moves().len()).find(|&moves| moves > 0)
}

fn othello_length(file: &Existing, extension: &str) -> Option<usize> {
    first_length(open(file, extension)?.othello())
}

fn has_gomoku(file: &Existing, extension: &str, rule: Rule, size: u8) -> bool {
    let games = open(file, extension).zip(Position::new(rule, size).ok());
    games.and_then(|(source, start)| first_length(source.gomoku(start))).is_some()
}

/// Whether `file` holds games of any kind, in the format of this extension.
pub(super) fn can_be_replaced(file: &Existing, extension: &str) -> bool {
    if TELLING_EXTENSIONS.contains(&extension) && file.is_text_named(extension) {
        return true;
    }
    if extension == "lib" {
        return file.head().starts_with(renlib::MAGIC);
    }
    let Some(mut source) = open(file, extension) else { return false };
    // Any game of Gomoku can be played to its end under the standard rule, on the largest board.
    let widest = Stated::Gomoku { rule: Some(Rule::Standard), size: Some(Position::MAX_SIZE) };
    let (rule, size) = source.stated().or(widest).rule_and_size();
    othello_length(file, extension).is_some() || has_gomoku(file, extension, rule, size)
}

/// Whether games of this `kind` can be added to the end of `file`, in the format of this extension. It must be
/// UTF-8, and hold such games in that format or nothing but comments.
pub fn can_be_extended(file: &Existing, extension: &str, kind: Stated) -> bool {
    /// A list of this many legal moves of Othello is not one of Gomoku.
    const TELLING_MOVES: usize = 6;
    let is_utf_16 = file.head().contains(&0);
    let Some(source) = open(file, extension).filter(|_| !is_utf_16) else { return false };
    let is_list = source.format == Format::List;
    if is_list && grid::is_grid(&file.text().unwrap_or_default(), Position::MAX_SIZE) {
        return false;
    }
    if is_list && source.othello().next().is_none() {
        return true;
    }
    let (rule, size) = kind.rule_and_size();
    match othello_length(file, extension) {
        length if kind == Stated::Othello => length.is_some(),
        Some(TELLING_MOVES..) => false,
        _ => has_gomoku(file, extension, rule, size),
    }
}
