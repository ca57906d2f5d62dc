//! Gomoku in SGF: `GM[4]`.

use std::io::Read;

use super::{Branch, USUAL_SIZE, coordinates, letters, replay};
use crate::formats::left_out::Intake;
use crate::formats::stated::board_size;
use crate::formats::{ReadError, Stated, Transcript};
use crate::game::{Color, Game, Record};
use crate::gomoku::{Point, Position, Rule};

/// Each game of Gomoku or line of a study, with the number of its first line. One that names another size or rule
/// than `start`'s is an error.
pub fn read_gomoku(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    games(file, start, Intake::default())
}

pub(in crate::formats) fn games(
    file: impl Read,
    start: Position,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    super::read(file, Stated::of(&start), intake, move |branch| {
        let mut moves: Vec<_> = branch.by_color(["B", "W"]).collect();
        // Renju's players agree on a draw by passing. `tt` is a pass where it is no point.
        let is_pass = |value: &str| value.is_empty() || value == "tt" && start.size() < 20;
        while moves.last().is_some_and(|(_, value)| is_pass(value)) {
            moves.pop();
        }
        replay(set_up(branch, start.rule(), start.size())?, moves, play)
    })
}

fn set_up(tree: &Branch, rule: Rule, size: u8) -> Result<Position, String> {
    let given = tree.get("SZ").map_or(Ok(USUAL_SIZE), board_size)?;
    if given != size {
        return Err(format!("the board's size is {given}: expected {size}"));
    }
    let stone =
        |((x, y), color): ((u8, u8), Color)| Some((Point::from_top_left(x.into(), y.into(), size)?, color));
    let stones: Vec<_> = tree
        .set_up()?
        .into_iter()
        .map(stone)
        .collect::<Option<_>>()
        .ok_or("a stone is set up off the board")?;
    Position::set_up(rule, size, stones, tree.first_turn()).map_err(|fault| fault.to_string())
}

fn play(record: &mut Record<Position>, color: Color, value: &str) -> Result<(), String> {
    let (turn, size) = (record.position().turn(), record.position().size());
    let at = coordinates(value).filter(|_| !value.contains(|c: char| c.is_ascii_digit()));
    match at.and_then(|(x, y)| Point::from_top_left(x.into(), y.into(), size)) {
        _ if color != turn => Err(format!("it is {turn}'s turn")),
        None => Err(format!("{value:.12?} is not a point of the board, and there are no passes")),
        Some(point) => record.try_play(point).map_err(|fault| fault.to_string()),
    }
}

/// One game, on one line without its end.
///
/// ```
/// use dawnstone::formats::{Transcript, sgf};
/// use dawnstone::gomoku::{Rule, parse_record};
///
/// let game = Transcript::new(parse_record("h8i9", Rule::Renju, 15)?);
/// assert!(sgf::write_gomoku(&game).ends_with("GM[4]SZ[15]RU[renju];B[hh];W[ig])"));
/// # Ok::<(), dawnstone::gomoku::PositionError>(())
/// ```
pub fn write_gomoku(game: &Transcript<Position>) -> String {
    let (start, size) = (game.record.start(), game.record.start().size());
    let stones: Vec<_> = start.stones().map(|(point, color)| (point.to_top_left(size), color)).collect();
    super::write(game, &format!("GM[4]SZ[{size}]RU[{}]", start.rule()), &stones, |point| {
        letters(point.to_top_left(size))
    })
}
