//! Which rows of the network's table a board selects.
//!
//! The table has a row for each number of each shape, and then rows for counts: a quadrant's empty squares
//! and each side's moves there, both sides' moves, the mover's discs, and the ply.

use super::patterns::{AT_CORNER, AT_SIDE, FIRST_ROW, Patterns, SHAPES, placement};
use crate::game::Symmetry;
use crate::othello::{Bitboard, Board, Square};

/// The possible numbers of empty squares.
pub const PLIES: usize = 65;
/// The rows of a corner's group, of a side's, and of the one for the whole board.
pub const CORNER_ROWS: usize = AT_CORNER + 2;
pub const SIDE_ROWS: usize = AT_SIDE + 1;
pub const WHOLE_ROWS: usize = 3;

/// Where each shape's rows begin, and then where they all end.
const STARTS: [usize; SHAPES.len() + 1] = {
    let (mut starts, mut shape) = ([0; SHAPES.len() + 1], 0);
    while shape < SHAPES.len() {
        starts[shape + 1] = starts[shape] + 3usize.pow(SHAPES[shape].len() as u32);
        shape += 1;
    }
    starts
};
const QUADRANTS: usize = STARTS[SHAPES.len()];
const MOBILITIES: usize = QUADRANTS + 17 * 8 * 8;
const DISCS: usize = MOBILITIES + 32 * 32;
const PLY_ROWS: usize = DISCS + 65;
pub const ROWS: usize = PLY_ROWS + 3 * PLIES;

pub struct Inputs<'a> {
    pub patterns: &'a Patterns,
    pub board: Board,
    /// The mover's legal moves, and the opponent's.
    pub moves: [Bitboard; 2],
}

impl Inputs<'_> {
    #[inline(always)]
    pub fn empties(&self) -> usize {
        self.board.empties().len() as usize
    }

    #[inline(always)]
    fn pattern(&self, pattern: usize) -> usize {
        STARTS[placement(pattern).0] + usize::from(self.patterns.get(pattern))
    }

    #[inline(always)]
    pub fn corner(&self, corner: usize, row: usize) -> usize {
        let count = |squares: Bitboard| (squares & Bitboard::QUADRANTS[corner]).len() as usize;
        match row {
            0 => PLY_ROWS + self.empties(),
            1..=AT_CORNER => self.pattern(corner * AT_CORNER + row - 1),
            _ => {
                QUADRANTS
                    + 64 * count(self.board.empties())
                    + 8 * count(self.moves[0]).min(7)
                    + count(self.moves[1]).min(7)
            }
        }
    }

    #[inline(always)]
    pub fn side(&self, side: usize, row: usize) -> usize {
        match row {
            0 => PLY_ROWS + PLIES + self.empties(),
            _ => self.pattern(4 * AT_CORNER + side * AT_SIDE + row - 1),
        }
    }

    #[inline(always)]
    pub fn whole(&self, row: usize) -> usize {
        match row {
            0 => PLY_ROWS + 2 * PLIES + self.empties(),
            1 => DISCS + self.board.mover().len() as usize,
            _ => {
                MOBILITIES + 32 * self.moves[0].len().min(31) as usize + self.moves[1].len().min(31) as usize
            }
        }
    }
}

impl Inputs<'_> {
    /// Every row: the corners', the sides' and the whole board's.
    #[inline(always)]
    pub fn all(&self) -> [usize; 4 * (CORNER_ROWS + SIDE_ROWS) + WHOLE_ROWS] {
        // Written out, so that each pattern's place in the table is a constant.
        macro_rules! rows {
            ($($group:literal)*) => { [
                $(self.corner($group, 0), self.corner($group, 1), self.corner($group, 2), self.corner($group, 3), self.corner($group, 4),
                  self.corner($group, 5), self.corner($group, 6), self.corner($group, 7), self.corner($group, 8),)*
                $(self.side($group, 0), self.side($group, 1), self.side($group, 2), self.side($group, 3), self.side($group, 4),)*
                self.whole(0), self.whole(1), self.whole(2),
            ] };
        }
        rows!(0 1 2 3)
    }
}

/// Whether a row depends only on the ply, and so serves as its group's bias.
pub fn is_bias(row: usize) -> bool {
    row >= PLY_ROWS
}

/// For each row, the first that must equal it. A shape that is its own mirror image gives a pattern and its
/// mirror image one row between them, so that a board scores the same in all eight orientations.
pub fn twins() -> Vec<u32> {
    let mut twins = Vec::with_capacity(ROWS);
    for (shape, squares) in SHAPES.iter().enumerate() {
        let mirror = Symmetry::ALL[if shape < FIRST_ROW { 4 } else { 1 }];
        let image = |&square: &u8| Square::from_low_bits(square.into()).transform(mirror).index();
        let place = |square| squares.iter().position(|&other| usize::from(other) == image(square));
        let places =
            squares.iter().map(place).collect::<Option<Vec<_>>>().unwrap_or((0..squares.len()).collect());
        // The mirrored numbers, built up a digit at a time.
        let mirrored = places.iter().fold(vec![0], |lower: Vec<u32>, &place| {
            (0..3)
                .flat_map(|digit| lower.iter().map(move |number| number + digit * 3u32.pow(place as u32)))
                .collect()
        });
        twins.extend((0..).zip(mirrored).map(|(number, image)| STARTS[shape] as u32 + image.min(number)));
    }
    twins.extend(QUADRANTS as u32..ROWS as u32);
    twins
}
