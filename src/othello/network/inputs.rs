//! The network's input features, and which of them are active on a board.
//!
//! There is a feature for each index of each shape. Then come features for who can move where along a side, and
//! features for counts: a quadrant's empty squares and each side's moves there, both sides' moves, the mover's
//! discs, and the ply.

use std::sync::LazyLock;

use super::patterns::{AT_CORNER, AT_SIDE, FIRST_ROW, Patterns, SHAPES, placement};
use crate::game::Symmetry;
use crate::othello::{Bitboard, Board, Square};

/// The possible numbers of empty squares.
pub const PLIES: usize = 65;
/// How many features are active in a corner's group, in a side's, and in the one for the whole board.
const CORNER_FEATURES: usize = AT_CORNER + 2;
const SIDE_FEATURES: usize = AT_SIDE + 1 + ACCESS_LINES;
const WHOLE_FEATURES: usize = 3;

/// Where each shape's features begin, and then where they all end.
const STARTS: [usize; SHAPES.len() + 1] = {
    let mut starts = [0; SHAPES.len() + 1];
    let mut shape = 0;
    while shape < SHAPES.len() {
        starts[shape + 1] = starts[shape] + 3usize.pow(SHAPES[shape].len() as u32);
        shape += 1;
    }
    starts
};
/// Who can move where is read on this many lines from each side, as an index of eight digits.
const ACCESS_LINES: usize = 2;
const LINE_INDICES: usize = 3usize.pow(8);
const ACCESS: usize = STARTS[SHAPES.len()];
const QUADRANTS: usize = ACCESS + ACCESS_LINES * LINE_INDICES;
const MOBILITIES: usize = QUADRANTS + 17 * 8 * 8;
const DISCS: usize = MOBILITIES + 32 * 32;
const BIASES: usize = DISCS + 65;
pub const FEATURES: usize = BIASES + 3 * PLIES;

/// Each byte's bits, read as digits in base 3.
static TERNARY: [u16; 256] = {
    let mut ternary = [0; 256];
    let mut byte = 1;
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
    pub fn corner(&self, corner: usize, slot: usize) -> usize {
        let count = |squares: Bitboard| (squares & Bitboard::QUADRANTS[corner]).len() as usize;
        match slot {
            0 => BIASES + self.empties(),
            1..=AT_CORNER => self.pattern(corner * AT_CORNER + slot - 1),
            _ => {
                QUADRANTS
                    + 64 * count(self.board.empties())
                    + 8 * count(self.moves[0]).min(7)
                    + count(self.moves[1]).min(7)
            }
        }
    }

    #[inline(always)]
    pub fn side(&self, side: usize, slot: usize) -> usize {
        match slot {
            0 => BIASES + PLIES + self.empties(),
            1..=AT_SIDE => self.pattern(4 * AT_CORNER + side * AT_SIDE + slot - 1),
            _ => self.access(side, slot - AT_SIDE - 1),
        }
    }

    /// A square's digit is 2 if only the mover can play there, 0 if only the opponent can, and otherwise 1.
    #[inline(always)]
    fn access(&self, side: usize, line: usize) -> usize {
        let mover = digits(self.moves[0], side, line);
        let opponent = digits(self.moves[1], side, line);
        ACCESS + line * LINE_INDICES + mover + LINE_INDICES / 2 - opponent
    }

    #[inline(always)]
    pub fn whole(&self, slot: usize) -> usize {
        match slot {
            0 => BIASES + 2 * PLIES + self.empties(),
            1 => DISCS + self.board.mover().len() as usize,
            _ => {
                MOBILITIES + 32 * self.moves[0].len().min(31) as usize + self.moves[1].len().min(31) as usize
            }
        }
    }

    /// What `find` gives for each active feature.
    #[inline(always)]
    pub fn active_features<T>(&self, find: impl Fn(usize) -> T) -> ActiveFeatures<T> {
        // Written out, so that the start of each pattern's features is a constant.
        macro_rules! groups {
            ($kind:ident, $slots:tt) => { [groups!($kind, 0, $slots), groups!($kind, 1, $slots), groups!($kind, 2, $slots), groups!($kind, 3, $slots)] };
            ($kind:ident, $group:literal, [$($slot:literal)*]) => { [$(find(self.$kind($group, $slot))),*] };
        }
        ActiveFeatures {
            corners: groups!(corner, [0 1 2 3 4 5 6 7 8 9 10]),
            sides: groups!(side, [0 1 2 3 4 5 6]),
            whole: [[find(self.whole(0)), find(self.whole(1)), find(self.whole(2))]],
        }
    }
}

/// The active features of each group, for the three kinds of group.
pub struct ActiveFeatures<T> {
    pub corners: [[T; CORNER_FEATURES]; 4],
    pub sides: [[T; SIDE_FEATURES]; 4],
    pub whole: [[T; WHOLE_FEATURES]; 1],
}

/// Whether a feature depends only on the ply, and so serves as its group's bias.
pub fn is_bias(feature: usize) -> bool {
    feature >= BIASES
}

/// For each feature, the first that shares its embedding. A shape that is its own mirror image ties the weights of
/// a pattern to those of its mirror image, so that a board scores the same in all eight orientations.
pub static TWINS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let mut twins = Vec::with_capacity(FEATURES);
    for shape in (0..SHAPES.len()).chain([FIRST_ROW; ACCESS_LINES]) {
        let start = twins.len() as u32;
        for (index, mirrored) in (0..).zip(mirrored_indices(shape)) {
            twins.push(start + mirrored.min(index));
        }
    }
    twins.extend(QUADRANTS as u32..FEATURES as u32);
    twins
});

/// For each index of `shape`, the index of its mirror image. If the shape is not symmetric, that is the same index.
fn mirrored_indices(shape: usize) -> Vec<u32> {
    let squares = SHAPES[shape];
    let mirror = Symmetry::ALL[if shape < FIRST_ROW { 4 } else { 1 }];
    let mirrored_place = |&square: &u8| {
        let image = Square::from_low_bits(square.into()).transform(mirror).index();
        squares.iter().position(|&other| usize::from(other) == image)
    };
    let places: Option<Vec<usize>> = squares.iter().map(mirrored_place).collect();

    // The list triples with each digit, from the lowest up.
    let mut indices = vec![0];
    for place in places.unwrap_or((0..squares.len()).collect()) {
        let lower = indices.len();
        for digit in 1..3 {
            for i in 0..lower {
                indices.push(indices[i] + digit * 3u32.pow(place as u32));
            }
        }
    }
    indices
}
