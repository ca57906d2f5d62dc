//! Gomoku in SGF: `GM[4]`.

use std::io::Read;

use super::write::write_game;
use super::{Dialect, Stone, coordinates, replay};
use crate::formats::left_out::Intake;
use crate::formats::{ReadError, Stated, Transcript};
use crate::game::{Color, Game, Record};
use crate::gomoku::{Point, Position};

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
        replay(super::start(&start, branch)?, moves)
    })
}

impl Dialect for Position {
    fn root(&self) -> String {
        format!("GM[4]SZ[{}]", self.size())
    }

    fn set_up_stones(&self) -> Vec<Stone> {
        self.stones().map(|(point, color)| (point.to_top_left(self.size()), color)).collect()
    }

    fn with_stones(&self, stones: Vec<Stone>, turn: Color) -> Result<Position, String> {
        let stones = stones.into_iter().map(|(at, color)| Some((self.point(at)?, color)));
        let stones: Vec<_> = stones.collect::<Option<_>>().ok_or("a stone is set up off the board")?;
        Position::set_up(self.rule(), self.size(), stones, turn).map_err(|fault| fault.to_string())
    }

    fn point(&self, (x, y): (u8, u8)) -> Option<Point> {
        Point::from_top_left(x.into(), y.into(), self.size())
    }

    fn place(&self, point: Point) -> Option<(u8, u8)> {
        (point.column().max(point.row()) < self.size()).then(|| point.to_top_left(self.size()))
    }

    fn play_value(record: &mut Record<Position>, color: Color, value: &str) -> Result<(), String> {
        let turn = record.position().turn();
        let at = coordinates(value).filter(|_| !value.contains(|c: char| c.is_ascii_digit()));
        match at.and_then(|at| record.position().point(at)) {
            _ if color != turn => Err(format!("it is {turn}'s turn")),
            None => Err(format!("{value:.12?} is not a point of the board, and there are no passes")),
            Some(point) => record.try_play(point).map_err(|fault| fault.to_string()),
        }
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
    write_game(game)
}
