//! The GTP commands by which GoGui learns the rules of a game other than Go.
//!
//! GoGui draws row 1 at the bottom, so its board is a mirror image of the usual one, with the same names for the
//! same squares.

use crate::game::{Color, Game, Outcome};
use crate::othello::{Move, Position, Square};

type Answer = fn(&Position) -> String;

/// Each command, with its answer.
pub(super) const RULES: [(&str, Answer); 6] = [
    ("gogui-rules_game_id", |_| "Othello".into()),
    ("gogui-rules_board_size", |_| "8".into()),
    ("gogui-rules_side_to_move", |position| position.turn().to_string()),
    ("gogui-rules_board", board),
    ("gogui-rules_legal_moves", legal_moves),
    ("gogui-rules_final_result", final_result),
];

/// Row 8 first.
fn board(position: &Position) -> String {
    let cell = |index| match Square::new(index).and_then(|square| position.disc(square)) {
        Some(Color::Black) => "X",
        Some(Color::White) => "O",
        None => ".",
    };
    let row = |row: usize| (8 * row..8 * row + 8).map(cell).collect::<Vec<_>>().join(" ");
    (0..8).rev().map(row).collect::<Vec<_>>().join("\n")
}

/// GoGui looks for squares in capitals and for `pass` in small letters. No move at all ends the game.
fn legal_moves(position: &Position) -> String {
    let spell = |mv: Move| if mv == Move::Pass { "pass".into() } else { mv.to_string().to_uppercase() };
    position.moves().into_iter().map(spell).collect::<Vec<_>>().join(" ")
}

/// A sentence for the person at the board.
fn final_result(position: &Position) -> String {
    let verdict = match position.outcome() {
        Some(Outcome::Win(Color::Black)) => format!("Black wins by {}", position.final_score(Color::Black)),
        Some(Outcome::Win(Color::White)) => format!("White wins by {}", position.final_score(Color::White)),
        Some(Outcome::Draw) => "The game is drawn".into(),
        None => "The game is not over".into(),
    };
    let [black, white] = [Color::Black, Color::White].map(|color| position.discs(color).len());
    format!("{verdict}. The discs are {black} black and {white} white.")
}
