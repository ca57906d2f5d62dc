//! Move lists: a game a line, as in XOT opening lists. `%` or `#` starts a comment.

use std::fmt::Display;
use std::io::Read;

use super::lines::{content, parse_entries};
use super::{ReadError, Transcript};
use crate::game::{Game, Record};

/// Each line's number and game, as `parse` reads it.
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
    parse_entries(content(file), move |line| {
        parse(line).map(Transcript::new).map_err(|fault| fault.to_string())
    })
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
