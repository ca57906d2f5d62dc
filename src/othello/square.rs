//! Squares and moves.

use std::fmt;
use std::str::FromStr;

use super::ParseError;
use crate::game::Symmetry;

/// One of the 64 squares, numbered from a1 at the top left along the rows to h8.
///
/// ```
/// use dawnstone::othello::Square;
///
/// let square: Square = "F5".parse()?;
/// assert_eq!((square.column(), square.row(), square.index()), (5, 4, 37));
/// assert_eq!(square.to_string(), "f5");
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this number, if it is below 64.
    #[inline]
    pub const fn new(index: usize) -> Option<Square> {
        if index < 64 { Some(Square(index as u8)) } else { None }
    }

    /// The square that the low six bits of `bits` number.
    #[inline(always)]
    pub(crate) const fn from_low_bits(bits: u32) -> Square {
        Square(bits as u8 % 64)
    }

    /// Its number, from 0 to 63.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The remainder changes nothing, and spares every table look-up its bounds check.
        self.0 as usize % 64
    }

    /// Its column: 0 for a, up to 7 for h.
    #[inline(always)]
    pub const fn column(self) -> u8 {
        self.0 % 8
    }

    /// Its row: 0 for row 1 at the top, up to 7.
    #[inline(always)]
    pub const fn row(self) -> u8 {
        self.0 / 8 % 8
    }

    /// Where `symmetry` takes it.
    pub const fn transform(self, symmetry: Symmetry) -> Square {
        let (column, row) = symmetry.apply((self.column(), self.row()), 8);
        Square(row * 8 + column)
    }

    #[inline(always)]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.column()), self.row() + 1))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        match *text.trim().to_ascii_lowercase().as_bytes() {
            [column @ b'a'..=b'h', row @ b'1'..=b'8'] => Ok(Square((row - b'1') * 8 + column - b'a')),
            _ => Err(ParseError::not_a_move(text)),
        }
    }
}

/// One side's turn: a disc placed, or a pass.
///
/// ```
/// use dawnstone::othello::Move;
///
/// assert_eq!("PA".parse(), Ok(Move::Pass));
/// assert_eq!("D3".parse::<Move>().map(|mv| mv.to_string()), Ok("d3".into()));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// A disc on this square.
    Place(Square),
    /// Legal only for a side that has no square, in a game that is not over.
    Pass,
}

impl Move {
    /// Where `symmetry` takes it.
    pub const fn transform(self, symmetry: Symmetry) -> Move {
        match self {
            Move::Place(square) => Move::Place(square.transform(symmetry)),
            Move::Pass => Move::Pass,
        }
    }
}

impl From<Square> for Move {
    #[inline]
    fn from(square: Square) -> Move {
        Move::Place(square)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Move::Place(square) => square.fmt(f),
            Move::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Move, ParseError> {
        let is_pass = ["pass", "pa", "ps"].iter().any(|word| text.trim().eq_ignore_ascii_case(word));
        if is_pass { Ok(Move::Pass) } else { text.parse().map(Move::Place) }
    }
}
