//! The patterns that the network reads, and their indices, which are updated incrementally from move to move.
//!
//! A pattern is a list of squares. Read as digits in base 3, with 0 for the opponent, 1 for empty and 2 for
//! the mover, its squares give an index. Each corner has nine patterns, and each side has four:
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
use crate::simd::{I16Lanes, Simd};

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
    let mut squares = [0; N];
    let mut i = 0;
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

/// Every pattern's index, sixteen to a register. The arithmetic wraps, and its results do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub struct Patterns([[i16; 16]; REGISTERS]);

/// For each square, its digit's worth in each pattern.
static DIGITS: [Patterns; 64] = {
    let mut digits = [Patterns::ZERO; 64];
    let mut pattern = 0;
    while pattern < PATTERNS {
        let (shape, symmetry) = placement(pattern);
        let mut digit = 0;
        while digit < SHAPES[shape].len() {
            let square = Square::from_low_bits(SHAPES[shape][digit] as u32).transform(symmetry);
            digits[square.index()].0[pattern / 16][pattern % 16] = 3i16.pow(digit as u32);
            digit += 1;
        }
        pattern += 1;
    }
    digits
};

/// The indices of a board that is full of the mover's discs. Subtracting an index from these swaps the sides.
const GREATEST: Patterns = {
    let mut greatest = [[0; 16]; REGISTERS];
    let mut pattern = 0;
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
    fn plus<S: Simd>(mut self, simd: S, other: &Patterns) -> Patterns {
        for (indices, other) in self.0.iter_mut().zip(&other.0) {
            *indices = (simd.i16x16(indices) + simd.i16x16(other)).to_array();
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
        let mut passed = GREATEST;
        for (greatest, indices) in passed.0.iter_mut().zip(&self.0) {
            *greatest = (simd.i16x16(greatest) - simd.i16x16(indices)).to_array();
        }
        passed
    }
}
