//! Which rows of the network's table a board selects.
//!
//! The table has a row for each number of each shape. Then come rows for who can move where along a side, and
//! rows for counts: a quadrant's empty squares and each side's moves there, both sides' moves, the mover's
//! discs, and the ply.

use std::sync::LazyLock;

use super::patterns::{AT_CORNER, AT_SIDE, FIRST_ROW, Patterns, SHAPES, placement};
use crate::game::Symmetry;
use crate::othello::{Bitboard, Board, Square};

/// The possible numbers of empty squares.
pub const PLIES: usize = 65;
/// The rows of a corner's group, of a side's, and of the one for the whole board.
const CORNER_ROWS: usize = AT_CORNER + 2;
const SIDE_ROWS: usize = AT_SIDE + 1 + ACCESS_LINES;
const WHOLE_ROWS: usize = 3;

/// Where each shape's rows begin, and then where they all end.
const STARTS: [usize; SHAPES.len() + 1] = {
    let (mut starts, mut shape) = ([0; SHAPES.len() + 1], 0);
    while shape < SHAPES.len() {
        starts[shape + 1] = starts[shape] + 3usize.pow(SHAPES[shape].len() as u32);
        shape += 1;
    }
    starts
};
/// Who can move where is read on this many lines from each side, as a number of eight digits.
const ACCESS_LINES: usize = 2;
const LINE_NUMBERS: usize = 3usize.pow(8);
const ACCESS: usize = STARTS[SHAPES.len()];
const QUADRANTS: usize = ACCESS + ACCESS_LINES * LINE_NUMBERS;
const MOBILITIES: usize = QUADRANTS + 17 * 8 * 8;
const DISCS: usize = MOBILITIES + 32 * 32;
const PLY_ROWS: usize = DISCS + 65;
pub const ROWS: usize = PLY_ROWS + 3 * PLIES;

/// Each byte's bits, read as digits in base 3.
static TERNARY: [u16; 256] = {
    let (mut ternary, mut byte) = ([0; 256], 1);
    while byte < 256 {
        ternary[byte] = 3 * ternary[byte / 2] + (byte % 2) as u16;
        byte += 1;
    }
    ternary
};

/// The number in base 3 that has a 1 for each of `squares` on this line from this side.
#[inline(always)]
fn digits(squares: Bitboard, side: usize, line: usize) -> usize {
    let lines = squares.transform(Symmetry::ALL[side / 2 * 4]).0.to_le_bytes();
    usize::from(TERNARY[usize::from(lines[[line, 7 - line][side % 2]])])
}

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
            1..=AT_SIDE => self.pattern(4 * AT_CORNER + side * AT_SIDE + row - 1),
            _ => self.access(side, row - AT_SIDE - 1),
        }
    }

    /// A square's digit is 2 if only the mover can play there, 0 if only the opponent can, and otherwise 1.
    #[inline(always)]
    fn access(&self, side: usize, line: usize) -> usize {
        let (mover, opponent) = (digits(self.moves[0], side, line), digits(self.moves[1], side, line));
        ACCESS + line * LINE_NUMBERS + mover + LINE_NUMBERS / 2 - opponent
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

    /// What `find` gives for each row.
    #[inline(always)]
    pub fn select<T>(&self, find: impl Fn(usize) -> T) -> Selection<T> {
        // Written out, so that each pattern's place in the table is a constant.
        macro_rules! groups {
            ($kind:ident, $rows:tt) => { [groups!($kind, 0, $rows), groups!($kind, 1, $rows), groups!($kind, 2, $rows), groups!($kind, 3, $rows)] };
            ($kind:ident, $group:literal, [$($row:literal)*]) => { [$(find(self.$kind($group, $row))),*] };
        }
        Selection {
            corners: groups!(corner, [0 1 2 3 4 5 6 7 8 9 10]),
            sides: groups!(side, [0 1 2 3 4 5 6]),
            whole: [[find(self.whole(0)), find(self.whole(1)), find(self.whole(2))]],
        }
    }
}

/// The rows of each group, for the three kinds of group.
pub struct Selection<T> {
    pub corners: [[T; CORNER_ROWS]; 4],
    pub sides: [[T; SIDE_ROWS]; 4],
    pub whole: [[T; WHOLE_ROWS]; 1],
}

/// Whether a row depends only on the ply, and so serves as its group's bias.
pub fn is_bias(row: usize) -> bool {
    row >= PLY_ROWS
}

/// For each row, the first that must equal it. A shape that is its own mirror image gives a pattern and its
/// mirror image one row between them, so that a board scores the same in all eight orientations.
pub static TWINS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut twins = Vec::with_capacity(ROWS);
    let shapes = (0..SHAPES.len()).chain([FIRST_ROW; ACCESS_LINES]);
    for (shape, squares) in shapes.map(|shape| (shape, SHAPES[shape])) {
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
        let start = twins.len() as u32;
        twins.extend((0..).zip(mirrored).map(|(number, image)| start + image.min(number)));
    }
    twins.extend(QUADRANTS as u32..ROWS as u32);
    twins
});
