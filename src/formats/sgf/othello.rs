//! Othello in SGF: `GM[2]`.

use std::io::Read;

use super::{Branch, coordinates, letters, replay};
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
        replay(start(branch)?, branch.by_color(["B", "W"]), play)
    })
}

fn square((column, row): (u8, u8)) -> Option<Square> {
    Square::new(usize::from(row) * 8 + usize::from(column)).filter(|_| column < 8)
}

fn start(tree: &Branch) -> Result<Position, String> {
    let (stones, turn, mut discs) = (tree.set_up()?, tree.first_turn(), [Bitboard(0); 2]);
    if stones.is_empty() {
        return Ok(Position::START);
    }
    for (at, color) in stones {
        discs[color as usize].0 |= Bitboard::from(square(at).ok_or("a disc is set up off the board")?).0;
    }
    let board = Board::new(discs[turn as usize], discs[!turn as usize])
        .ok_or("a square is set up with both colours")?;
    Ok(Position::new(board, turn))
}

fn play(record: &mut Record<Position>, color: Color, value: &str) -> Result<(), String> {
    let mv = match coordinates(value).and_then(square) {
        Some(square) => square.into(),
        None if value.is_empty() || value == "tt" => Move::Pass,
        None => value.parse::<Move>().map_err(|fault| fault.to_string())?,
    };
    record.try_play_as(color, mv).map_err(|fault| fault.to_string())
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
    let (start, at) = (game.record.start(), |square: Square| (square.column(), square.row()));
    let discs = (!Bitboard(0)).iter().filter_map(|square| Some((at(square), start.disc(square)?)));
    let stones: Vec<_> = discs.filter(|_| *start != Position::START).collect();
    super::write(game, "GM[2]SZ[8]", &stones, |mv| {
        if let Move::Place(square) = mv { letters(at(square)) } else { String::new() }
    })
}
