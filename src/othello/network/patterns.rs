//! The patterns that the network reads, and their numbers, which are kept up to date from move to move.
//!
//! A pattern is a list of squares. Read as digits in base 3, with 0 for the opponent, 1 for empty and 2 for
//! the mover, its squares give a number. Each corner has nine patterns, and each side has four:
//!
//! ```text
//! block    wing, and its mirror   edge, and its mirror   diagonal   three cuts       four rows
//! x x x    x x x x x              x x x x x x x x        x          . . . . 5 6 7    1 1 1 1 1 1 1 1
//! x x x    x x x x                                         x        . . . 5 6 7      2 2 2 2 2 2 2 2
//! x x x                                                      …      . . 5 6 7        …
//! ```

use crate::game::Symmetry;
use crate::othello::eval::IncrementalState;
use crate::othello::{Bitboard, Board, Square};
use crate::simd::Simd;

/// The squares of each shape, at a1 or along the top.
pub const SHAPES: [&[u8]; 11] = [
    &[0, 1, 2, 8, 9, 10, 16, 17, 18],
    &[0, 1, 2, 3, 4, 8, 9, 10, 11],
    &line::<8>(0, 1),
    &line::<8>(0, 9),
    &line::<5>(4, 7),
    &line::<6>(5, 7),
    &line::<7>(6, 7),
    &line::<8>(0, 1),
    &line::<8>(8, 1),
    &line::<8>(16, 1),
    &line::<8>(24, 1),
];
/// The shapes from this one on belong to the sides.
pub const FIRST_ROW: usize = 7;
pub const AT_CORNER: usize = 9;
pub const AT_SIDE: usize = 4;
pub const PATTERNS: usize = 4 * (AT_CORNER + AT_SIDE);
const REGISTERS: usize = PATTERNS.div_ceil(16);

const fn line<const N: usize>(first: u8, step: u8) -> [u8; N] {
    let (mut squares, mut i) = ([0; N], 0);
    while i < N {
        squares[i] = first + step * i as u8;
        i += 1;
    }
    squares
}

/// A pattern's shape, and the symmetry that puts it in its place. The corners' patterns come first.
#[inline(always)]
pub const fn placement(pattern: usize) -> (usize, Symmetry) {
    if pattern < 4 * AT_CORNER {
        let (corner, number) = (pattern / AT_CORNER, pattern % AT_CORNER);
        let mirrored = matches!(number, 2 | 4);
        ([0, 1, 1, 2, 2, 3, 4, 5, 6][number], Symmetry::ALL[if mirrored { corner + 4 } else { corner }])
    } else {
        let (side, row) = ((pattern - 4 * AT_CORNER) / AT_SIDE, pattern % AT_SIDE);
        (FIRST_ROW + row, Symmetry::ALL[[0, 2, 4, 5][side]])
    }
}

/// Every pattern's number, sixteen to a register. The arithmetic wraps, and its results do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Patterns([[i16; 16]; REGISTERS]);

/// For each square, its digit's worth in each pattern.
static DIGITS: [Patterns; 64] = {
    let (mut digits, mut pattern) = ([Patterns([[0; 16]; REGISTERS]); 64], 0);
    while pattern < PATTERNS {
        let ((shape, symmetry), mut digit) = (placement(pattern), 0);
        while digit < SHAPES[shape].len() {
            let square = Square::from_low_bits(SHAPES[shape][digit] as u32).transform(symmetry);
            digits[square.index()].0[pattern / 16][pattern % 16] = 3i16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    digits
};

/// The numbers of a board that is full of the mover's discs. Taking a number from these exchanges the sides.
const GREATEST: Patterns = {
    let (mut greatest, mut pattern) = ([[0; 16]; REGISTERS], 0);
    while pattern < PATTERNS {
        greatest[pattern / 16][pattern % 16] = 3i16.pow(SHAPES[placement(pattern).0].len() as u32) - 1;
        pattern += 1;
    }
    Patterns(greatest)
};

impl Patterns {
    const ZERO: Patterns = Patterns([[0; 16]; REGISTERS]);

    #[inline(always)]
    pub fn of<S: Simd>(simd: S, board: Board) -> Patterns {
        let mover = Patterns::sum(simd, board.mover());
        Patterns::sum(simd, board.empties()).plus(simd, &mover).plus(simd, &mover)
    }

    #[inline(always)]
    pub fn get(&self, pattern: usize) -> u16 {
        self.0[pattern / 16][pattern % 16].cast_unsigned()
    }

    #[inline(always)]
    fn sum<S: Simd>(simd: S, squares: Bitboard) -> Patterns {
        let mut sum = Patterns::ZERO;
        for square in squares {
            sum = sum.plus(simd, &DIGITS[square.index()]);
        }
        sum
    }

    #[inline(always)]
    fn plus<S: Simd>(self, simd: S, other: &Patterns) -> Patterns {
        self.exchanged(simd, &Patterns::ZERO, other)
    }

    #[inline(always)]
    fn exchanged<S: Simd>(mut self, simd: S, old: &Patterns, new: &Patterns) -> Patterns {
        for register in 0..REGISTERS {
            simd.exchange(&mut self.0[register], &old.0[register], &new.0[register]);
        }
        self
    }
}

impl IncrementalState for Patterns {
    #[inline(always)]
    fn from_scratch<S: Simd>(simd: S, board: Board) -> Patterns {
        Patterns::of(simd, board)
    }

    /// The new disc's digit rises by 1 and each flipped disc's by 2. Then the sides change places.
    #[inline(always)]
    fn after_move<S: Simd>(&self, simd: S, square: Square, flips: Bitboard) -> Patterns {
        let flipped = Patterns::sum(simd, flips);
        self.plus(simd, &DIGITS[square.index()]).plus(simd, &flipped).plus(simd, &flipped).after_pass(simd)
    }

    #[inline(always)]
    fn after_pass<S: Simd>(&self, simd: S) -> Patterns {
        GREATEST.exchanged(simd, self, &Patterns::ZERO)
    }
}
