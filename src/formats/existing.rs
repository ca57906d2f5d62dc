//! Whether the file at an output's path is one of games, which more games may replace or join.

use std::fs::File;
use std::path::Path;

use super::format::Format;
use super::{ReadError, Reading, Source, Stated, grid, renlib};
use crate::game::Game;
use crate::gomoku::{Position, Rule};
use crate::storage::Existing;

/// Extensions that no other kind of file has.
const TELLING_EXTENSIONS: [&str; 5] = ["ggf", "sgf", "psq", "rif", "grid"];
const ENTRIES_TRIED: usize = 50;
/// A line with this many legal moves of a game is no accident.
const TELLING_MOVES: usize = 5;

/// The file, if it is in the format that is written under this extension.
fn open(file: &Existing, extension: &str) -> Option<Source<'static>> {
    let path = Path::new("games").with_extension(extension);
    let source = File::open(file.path()).and_then(|opened| Source::new(&path, opened)).ok()?;
    (source.format == Format::of(&path, b"", "")).then_some(source)
}

/// The moves of the longest of the first games. `None` if there is a fault among them, or a title above games that
/// are too short to be sure of.
fn longest<G: Game>(games: Reading<G>) -> Option<usize> {
    let mut longest = None;
    let mut has_title = false;
    for entry in games.take(ENTRIES_TRIED) {
        match entry {
            Ok((_, game)) => longest = longest.max(Some(game.record.moves().len())),
            Err(ReadError::Title(..)) => has_title = true,
            Err(_) => return None,
        }
    }
    longest.filter(|&moves| !has_title || moves >= TELLING_MOVES)
}

fn longest_of_othello(file: &Existing, extension: &str) -> Option<usize> {
    longest(open(file, extension)?.othello())
}

fn longest_of_gomoku(file: &Existing, extension: &str, rule: Rule, size: u8) -> Option<usize> {
    longest(open(file, extension)?.gomoku(Position::new(rule, size).ok()?))
}

/// Whether `file` holds games of any kind and nothing else, in the format of this extension.
pub(super) fn can_be_replaced(file: &Existing, extension: &str) -> bool {
    if extension == "lib" {
        return file.head().starts_with(renlib::MAGIC);
    }
    let Some(mut source) = open(file, extension) else { return false };
    // An SGF file that cannot be read is kept, whatever game it names.
    let is_unreadable =
        source.format == Format::Sgf && File::open(file.path()).ok().and_then(super::sgf::stated).is_none();
    let stated = if is_unreadable { Stated::Nothing } else { source.stated() };
    let names_another_game = stated == Stated::Nothing
        && file.text().is_some_and(|text| text.contains("(;") && text.contains("GM["));
    if TELLING_EXTENSIONS.contains(&extension) && file.is_text_named(extension) && !names_another_game {
        return true;
    }
    // Almost any notes pass for a few points of Gomoku, and a game of chess for many.
    let is_vague = stated == Stated::Nothing;
    let [least_of_othello, least_of_gomoku] = if is_vague { [2, TELLING_MOVES] } else { [0, 0] };
    // Any game of Gomoku can be played to its end under the standard rule, on the largest board.
    let widest = Stated::Gomoku { rule: Some(Rule::Standard), size: Some(Position::MAX_SIZE) };
    let (rule, size) = stated.or(widest).rule_and_size();
    longest_of_othello(file, extension) >= Some(least_of_othello)
        || (!is_vague || source.is_list())
            && longest_of_gomoku(file, extension, rule, size) >= Some(least_of_gomoku)
}

/// Whether games of this `kind` can be added to the end of `file`, in the format of this extension. It must be
/// UTF-8, and hold such games in that format or nothing but comments.
pub fn can_be_extended(file: &Existing, extension: &str, kind: Stated) -> bool {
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
    match longest_of_othello(file, extension) {
        length if kind == Stated::Othello => length.is_some(),
        Some(TELLING_MOVES..) => false,
        _ => longest_of_gomoku(file, extension, rule, size).is_some(),
    }
}
