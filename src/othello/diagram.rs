//! A position drawn in text.

use std::fmt;

use super::notation::letter;
use super::{Bitboard, Position};
use crate::game::{Color, Game, Outcome};

impl Position {
    /// The board with its coordinates, `+` on the legal moves, and a line on the state of the game.
    ///
    /// ```
    /// let diagram = dawnstone::othello::Position::START.diagram().to_string();
    /// assert!(diagram.contains("4  . . + O X . . ."));
    /// ```
    pub fn diagram(&self) -> impl fmt::Display + use<> {
        Diagram(*self)
    }
}

struct Diagram(Position);

impl fmt::Display for Diagram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Diagram(position) = self;
        let legal = position.board().legal_moves();
        write!(f, "   a b c d e f g h")?;
        for square in !Bitboard(0) {
            if square.column() == 0 {
                write!(f, "\n{} ", square.row() + 1)?;
            }
            let vacant = if legal.contains(square) { '+' } else { '.' };
            write!(f, " {}", position.disc(square).map_or(vacant, letter))?;
        }
        let count = |color| position.discs(color).len();
        write!(f, "\nblack (X) {}, white (O) {}: ", count(Color::Black), count(Color::White))?;
        match position.outcome() {
            Some(Outcome::Win(color)) => write!(f, "{color} wins by {}", position.final_score(color)),
            Some(Outcome::Draw) => write!(f, "a draw"),
            None if legal.is_empty() => write!(f, "{} must pass", position.turn()),
            None => write!(f, "{} to move", position.turn()),
        }
    }
}

/// If `text` is a board under the letters a to h, its 64 squares and then its side to move.
pub(super) fn without_labels(text: &str) -> Option<String> {
    let squeezed = text.replace(char::is_whitespace, "").to_ascii_lowercase();
    let (_, body) = squeezed.split_once("abcdefgh")?;
    let body =
        body.replace("abcdefgh", "").replace(|c: char| matches!(c, '1'..='8' | '|'), "").replace('+', "-");
    let (cells, state) = body.split_at_checked(64)?;
    let moving =
        |side: &&str| ["tomove", "mustpass"].iter().any(|verb| state.contains(&format!("{side}{verb}")));
    Some(format!("{cells} {}", ["black", "white"].into_iter().find(moving).unwrap_or(state)))
}
