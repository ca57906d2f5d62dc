//! Move lists: a game a line, as in XOT opening lists, or over the numbered lines of a score sheet.
//! `%` or `#` starts a comment, and PGN's tags may stand above a game.

use std::fmt::Display;
use std::io::Read;

use super::lines::parse_entries;
use super::{ReadError, Transcript, movetext, sheets, tags};
use crate::game::{Game, Record};

/// Each game and its first line's number, as `parse` reads it.
///
/// ```
/// use dawnstone::formats::move_list;
/// use dawnstone::othello::Position;
///
/// let file = "f5d6c3\r\n\r\nF5 F6 # diagonal\r\n".as_bytes();
/// let games: Vec<_> = move_list::read::<Position, _>(file, str::parse).collect::<Result<_, _>>()?;
/// assert_eq!((games[1].0, games[1].1.record.to_string()), (3, "f5f6".into()));
/// # Ok::<(), dawnstone::formats::ReadError>(())
/// ```
pub fn read<G: Game, E: Display>(
    file: impl Read,
    parse: impl Fn(&str) -> Result<Record<G>, E>,
) -> impl Iterator<Item = Result<(usize, Transcript<G>), ReadError>> {
    parse_entries(sheets::read(file), move |sheet| {
        let mut game = Transcript::new(parse(sheet.moves()?).map_err(|fault| fault.to_string())?);
        game.outcome = game.outcome.or(sheet.score.flatten());
        Ok(sheet.tags.describe(game))
    })
}

/// Moves without what comes along when they are copied from a page: invisible characters, the full-width letters of
/// Japanese and Chinese text, lines of tags, comments in braces, a score sheet's numbers, and a last score. [`read`]
/// does this too, but takes the names from the tags, and an unfinished game's result from the score.
///
/// ```
/// assert_eq!(dawnstone::formats::move_list::tidy("Ｆ５\u{200b}d6 33-31"), "F5d6");
/// ```
pub fn tidy(moves: &str) -> String {
    let (mut lines, mut in_comment) = (Vec::new(), false);
    for line in movetext::visible(moves).lines().filter(|line| tags::parse(line).is_none()) {
        let (kept, open) = movetext::unbraced(line, in_comment);
        lines.push(kept);
        in_comment = open;
    }
    // A brace that is never closed stays, to be refused.
    let text = movetext::narrow(&(lines.join("\n") + if in_comment { "{" } else { "" }));
    let is_sheet = movetext::begins_with_turn(&text);
    let moves = movetext::split_score(&text, is_sheet).0;
    let lines = moves.lines().map(|line| if is_sheet { movetext::unnumbered(line) } else { line.into() });
    lines.collect::<Vec<_>>().join("\n")
}

/// One line, without its end: the moves, and a comment with the players and the outcome.
pub fn write<G: Game>(game: &Transcript<G>) -> String
where
    Record<G>: Display,
{
    let name = |name: &Option<String>| name.as_deref().unwrap_or("?").replace(char::is_control, " ");
    let outcome = game.outcome.map_or("unfinished".into(), |outcome| outcome.to_string());
    // Commas and tabs would let a name start a cell of its own in a spreadsheet.
    let comment =
        format!("{} v {}: {outcome}", name(&game.black), name(&game.white)).replace([',', ';'], " ");
    format!("{} # {comment}", game.record)
}
