//! Othello in SGF: `GM[2]`.

use std::io::Read;

use super::write::write_game;
use super::{Dialect, Stone, coordinates, replay};
use crate::formats::left_out::Intake;
use crate::formats::{ReadError, Stated, Transcript};
use crate::game::{Color, Record};
use crate::othello::{Bitboard, Board, Move, Position, Square};

/// Each game of Othello or line of a study, with the number of its first line. A move may be `f5` or `fe`.
pub fn read_othello(
    file: impl Read,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    games(file, Intake::default())
}

pub(in crate::formats) fn games(
    file: impl Read,
    intake: Intake,
) -> impl Iterator<Item = Result<(usize, Transcript<Position>), ReadError>> {
    super::read(file, Stated::Othello, intake, |branch| {
        replay(super::start(&Position::START, branch)?, branch.by_color(["B", "W"]))
    })
}

fn square((column, row): (u8, u8)) -> Option<Square> {
    Square::new(usize::from(row) * 8 + usize::from(column)).filter(|_| column < 8)
}

impl Dialect for Position {
    fn root(&self) -> String {
        "GM[2]SZ[8]".into()
    }

    fn set_up_stones(&self) -> Vec<Stone> {
        let squares = (!Bitboard(0)).iter().filter(|_| *self != Position::START);
        squares.filter_map(|square| Some(((square.column(), square.row()), self.disc(square)?))).collect()
    }

    fn with_stones(&self, stones: Vec<Stone>, turn: Color) -> Result<Position, String> {
        if stones.is_empty() {
            return Ok(Position::START);
        }
        let mut discs = [Bitboard(0); 2];
        for (at, color) in stones {
            discs[color as usize].0 |= Bitboard::from(square(at).ok_or("a disc is set up off the board")?).0;
        }
        let board = Board::new(discs[turn as usize], discs[!turn as usize])
            .ok_or("a square is set up with both colours")?;
        Ok(Position::new(board, turn))
    }

    fn point(&self, at: (u8, u8)) -> Option<Move> {
        square(at).map(Move::Place)
    }

    fn place(&self, mv: Move) -> Option<(u8, u8)> {
        if let Move::Place(square) = mv { Some((square.column(), square.row())) } else { None }
    }

    fn play_value(record: &mut Record<Position>, color: Color, value: &str) -> Result<(), String> {
        let mv = match coordinates(value).and_then(square) {
            Some(square) => square.into(),
            None if value.is_empty() || value == "tt" => Move::Pass,
            None => value.parse::<Move>().map_err(|fault| fault.to_string())?,
        };
        record.try_play_as(color, mv).map_err(|fault| fault.to_string())
    }
}

/// One game, on one line without its end.
///
/// ```
/// use dawnstone::formats::{Transcript, sgf};
///
/// assert!(sgf::write_othello(&Transcript::new("f5d6".parse()?)).ends_with(";B[fe];W[df])"));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
pub fn write_othello(game: &Transcript<Position>) -> String {
    write_game(game)
}
