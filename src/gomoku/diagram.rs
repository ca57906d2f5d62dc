//! A position drawn in text.

use std::fmt;

use super::{Point, Position, Rule};
use crate::game::{Color, Game, Outcome};

impl Position {
    /// The board with its coordinates and a line on the state of the game. `last` is put in brackets,
    /// and `!` marks the points that the side to move is forbidden.
    ///
    /// ```
    /// use dawnstone::gomoku::{Position, Rule};
    ///
    /// let diagram = Position::parse("c3 d3", Rule::Freestyle, 5)?.diagram("d3".parse().ok()).to_string();
    /// assert!(diagram.contains(" 3  . . X[O]."));
    /// # Ok::<(), dawnstone::gomoku::PositionError>(())
    /// ```
    pub fn diagram(&self, last: Option<Point>) -> impl fmt::Display {
        Diagram { position: self, last }
    }
}

struct Diagram<'a> {
    position: &'a Position,
    last: Option<Point>,
}

impl fmt::Display for Diagram<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagram { position, last } = *self;
        let restricted =
            position.rule() == Rule::Renju && position.turn() == Color::Black && position.outcome().is_none();
        for row in (0..position.size()).rev() {
            write!(f, "{:2} ", row + 1)?;
            let mut closing = false;
            for point in (0..position.size()).filter_map(|column| Point::new(column, row)) {
                let before = if last == Some(point) {
                    '['
                } else if closing {
                    ']'
                } else {
                    ' '
                };
                closing = last == Some(point);
                let symbol = match position.stone(point) {
                    Some(Color::Black) => 'X',
                    Some(Color::White) => 'O',
                    None if restricted && position.is_forbidden(point) => '!',
                    None => '.',
                };
                write!(f, "{before}{symbol}")?;
            }
            writeln!(f, "{}", if closing { "]" } else { "" })?;
        }
        write!(f, "   ")?;
        (0..position.size()).try_for_each(|column| write!(f, " {}", char::from(b'a' + column)))?;
        write!(f, "\n{}, black (X) and white (O): ", position.rule())?;
        match position.outcome() {
            Some(Outcome::Win(color)) if !position.has_five(color) => {
                write!(f, "{color} wins, as black played a forbidden point")
            }
            Some(Outcome::Win(color)) => write!(f, "{color} wins"),
            Some(Outcome::Draw) => write!(f, "a draw"),
            None if restricted && !position.forbidden_points().is_empty() => {
                write!(f, "black to move, and ! is forbidden")
            }
            None => write!(f, "{} to move", position.turn()),
        }
    }
}
