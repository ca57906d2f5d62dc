//! The network's shape and units, which its trainer shares.
//!
//! ```text
//! a point's features   max(0, the sum of its four lines' rows), for each colour
//! inputs               the features' sum over the board, and their squared sums over each 6×6 area
//! value                two layers of 32, then a weighted sum
//! a move's promise     its features, by weights that the first layer sets,
//!                      + on each line, the features of its six neighbours, by that line's gates
//!                      + a number for where it lies from each of the last two moves
//! ```
//!
//! The squares tell threats that lie close together from scattered ones. The gates tell a move that adds to other
//! good points from one that stands alone.

use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::point::{INDICES, STRIDE};

/// The features of a point for one colour. Both colours' fill one register.
pub(crate) const FEATURES: usize = 16;
/// What a line has: a row of features, then gates for the features of the side to move and of the other.
pub(crate) const LINE_NUMBERS: usize = 3 * FEATURES;
/// The integers that stand for 1.0: in features, in gates, and in everything else.
pub(crate) const FEATURE_UNIT: i32 = 64;
pub(crate) const GATE_UNIT: i32 = 32;
pub(crate) const UNIT: i32 = 1 << 10;
/// Every feature of a line with no stones. It is below zero, so that a point out of their sight has none.
pub(crate) const BARE_FEATURE: i8 = -2;

/// The width of a block of points. An area is four blocks, and overlaps its neighbours by half.
pub(crate) const BLOCK: usize = 3;
/// How many neighbours to either side a gate sees.
pub(crate) const GATE_REACH: isize = 3;

/// For each colour, a sum for each feature and a sum of squares for each two.
pub(crate) const INPUTS: usize = 2 * (FEATURES + FEATURES / 2);
/// The sums are divided by this, and the squares by its square.
pub(crate) const INPUT_DIVISOR: i32 = UNIT / FEATURE_UNIT;
pub(crate) const HIDDEN: usize = 32;

/// The rest of the network is its *head*: rows of [`HIDDEN`] numbers. A layer has a row for each of its inputs.
pub(crate) const FIRST_LAYER: usize = 0;
pub(crate) const SECOND_LAYER: usize = FIRST_LAYER + INPUTS;
/// From the first layer to the weights of a move's own features.
pub(crate) const POLICY_LAYER: usize = SECOND_LAYER + HIDDEN;
/// One for each value of [`Situation::threats`].
pub(crate) const FIRST_BIASES: usize = POLICY_LAYER + HIDDEN;
pub(crate) const SECOND_BIAS: usize = FIRST_BIASES + 6;
/// At ease, then under threat.
pub(crate) const POLICY_BIASES: usize = SECOND_BIAS + 1;
pub(crate) const VALUE: usize = POLICY_BIASES + 2;
/// For the last move and the one before, by [`nearness`].
pub(crate) const NEARBY: usize = VALUE + 1;
pub(crate) const HEAD_ROWS: usize = NEARBY + 2;

/// What the network is told besides the stones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation {
    pub mover: Color,
    /// Two if the mover faces a four-three and four if it faces an open three, plus one if it has a four-three.
    pub threats: u8,
}

/// The blocks along one side of a board.
pub(crate) const fn blocks_across(size: u8) -> usize {
    (size as usize).div_ceil(BLOCK)
}

/// The number of the block that `point` is in.
#[inline(always)]
pub(crate) const fn block(point: Point, size: u8) -> usize {
    point.row() as usize / BLOCK * blocks_across(size) + point.column() as usize / BLOCK
}

/// A number for where `point` lies from an earlier move, the same under every symmetry. It is 0 if that is over
/// five points away or unknown.
#[inline(always)]
pub(crate) fn nearness(earlier: Option<Point>, point: Point) -> usize {
    const FURTHEST: isize = 5;
    static BY_OFFSET: [u8; 2 * INDICES] = {
        let (mut numbers, mut place, width) = ([0; 2 * INDICES], 0, 2 * FURTHEST + 1);
        while place < width * width {
            let (across, up) = (place % width - FURTHEST, place / width - FURTHEST);
            let (far, near) = if across.abs() > up.abs() { (across, up) } else { (up, across) };
            let number = far.abs() * (far.abs() + 1) / 2 + near.abs();
            numbers[(INDICES as isize + up * STRIDE as isize + across) as usize] = number as u8;
            place += 1;
        }
        numbers
    };
    // No point is near the last index, which lies far above the board.
    usize::from(BY_OFFSET[INDICES + point.index() - earlier.map_or(INDICES - 1, Point::index)]) % HIDDEN
}
