//! Gomoku in SGF: `GM[4]`, though real files also say 1 or 5.

use std::io::Read;

use super::{MainLine, coordinates, letters};
use crate::formats::{ReadError, Transcript};
use crate::game::{Color, Game, Record};
use crate::gomoku::{Point, Position, Rule};

/// The size of a game that gives none.
const USUAL_SIZE: u8 = 15;
/// Renju's opening rules, which files give in place of the rule itself.
const RENJU_NAMES: [&str; 7] = ["renju", "rif", "soosyrv", "yamaguchi", "taraguchi", "sakata", "tarannikov"];

/// Each game of Gomoku, with the number of its first line. One that names another size or rule than
/// `start`'s is an error.
pub fn read_gomoku(
    file: impl Read,
    start: Position,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    super::read(file, move |tree| set_up(tree, start.rule(), start.size()), play)
}

/// The rule that `RU` names, in words or by the Gomocup protocol's number.
fn named_rule(name: &str) -> Option<Rule> {
    match name.to_lowercase().as_str() {
        "0" => Some(Rule::Freestyle),
        "1" => Some(Rule::Standard),
        "4" => Some(Rule::Renju),
        name if RENJU_NAMES.iter().any(|renju| name.starts_with(renju)) => Some(Rule::Renju),
        name => name.parse().ok(),
    }
}

fn set_up(tree: &MainLine, rule: Rule, size: u8) -> Result<Position, String> {
    if let Some(other) = tree.get("GM").filter(|game| !["4", "1", "5"].contains(game)) {
        return Err(format!("the game is GM[{other:.12}]: expected Gomoku, GM[4]"));
    }
    tree.check_size(size)?;
    if tree.get("SZ").is_none() && size != USUAL_SIZE {
        return Err(format!("with no SZ the board's size is {USUAL_SIZE}: expected {size}"));
    }
    if let Some(other) = tree.get("RU").and_then(named_rule).filter(|&named| named != rule) {
        return Err(format!("the rule is {other}: expected {rule}"));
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
