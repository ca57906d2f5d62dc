//! The NNUE's shape and quantisation, which its trainer shares.
//!
//! ```text
//! a point's features   ReLU(the sum of its four line patterns' embeddings), for each colour
//! pooled inputs        the features' sum over the board, and their squared sums over each 6×6 area
//! value head           two dense layers of 32, then a weighted sum
//! policy logit         the move's features, times weights that are computed from the first dense layer,
//!                      + on each line, the features of its six neighbours, times that line pattern's gates
//!                      + a bias for its offset from each of the last two moves
//! ```
//!
//! Squaring lets the value head tell threats that lie close together from scattered ones. The gates let the policy
//! head tell a move that works with other good points from one that stands alone.

use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::point::{INDICES, STRIDE};

/// The features of a point for one colour. Both colours' fill one register.
pub(crate) const FEATURES: usize = 16;
/// A line pattern's embedding: its features, then gates for the features of the side to move and of the opponent.
pub(crate) const EMBEDDING_SIZE: usize = 3 * FEATURES;
/// The integer that stands for 1.0 in a feature.
pub(crate) const FEATURE_UNIT: i32 = 64;
/// The integer that stands for 1.0 in a gate.
pub(crate) const GATE_UNIT: i32 = 32;
/// The integer that stands for 1.0 in the dense layers.
pub(crate) const UNIT: i32 = 1 << 10;
/// Every feature of a line with no stones. It is negative, so ReLU zeroes a point with no stone in reach.
pub(crate) const EMPTY_LINE_FEATURE: i8 = -2;

/// The width of a block of points. An area is four blocks, and overlaps its neighbours by half.
pub(crate) const BLOCK: usize = 3;
/// How many neighbours to either side a gate sees.
pub(crate) const GATE_REACH: isize = 3;

/// The pooled inputs: for each colour, a sum for each feature and a sum of squares for each pair of features.
pub(crate) const INPUTS: usize = 2 * (FEATURES + FEATURES / 2);
/// The sums are divided by this, and the squares by its square.
pub(crate) const INPUT_DIVISOR: i32 = UNIT / FEATURE_UNIT;
/// The width of a dense layer.
pub(crate) const HIDDEN: usize = 32;

// The weights and biases of all dense layers are one matrix, with rows of `HIDDEN` numbers. A layer has a row for
// each of its inputs. The constants below say at which row each part begins.
pub(crate) const FIRST_LAYER: usize = 0;
pub(crate) const SECOND_LAYER: usize = FIRST_LAYER + INPUTS;
/// From the first layer to the weights of a move's own features.
pub(crate) const POLICY_LAYER: usize = SECOND_LAYER + HIDDEN;
/// One for each value of [`Situation::threats`].
pub(crate) const FIRST_BIASES: usize = POLICY_LAYER + HIDDEN;
pub(crate) const SECOND_BIAS: usize = FIRST_BIASES + 6;
/// One without a VCF threat, and one with it.
pub(crate) const POLICY_BIASES: usize = SECOND_BIAS + 1;
pub(crate) const VALUE_WEIGHTS: usize = POLICY_BIASES + 2;
/// For the last move and the one before, by [`offset_bucket`].
pub(crate) const RECENT_MOVE_BIASES: usize = VALUE_WEIGHTS + 1;
pub(crate) const DENSE_ROWS: usize = RECENT_MOVE_BIASES + 2;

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

/// The bucket of `point`'s offset from an earlier move, which is the same under every symmetry. It is 0 if that move
/// is unknown, or over five points away.
#[inline(always)]
pub(crate) fn offset_bucket(earlier: Option<Point>, point: Point) -> usize {
    const FURTHEST: isize = 5;
    static BY_OFFSET: [u8; 2 * INDICES] = {
        let width = 2 * FURTHEST + 1;
        let mut buckets = [0; 2 * INDICES];
        let mut place = 0;
        while place < width * width {
            let (across, up) = (place % width - FURTHEST, place / width - FURTHEST);
            let (far, near) = if across.abs() > up.abs() { (across, up) } else { (up, across) };
            let bucket = far.abs() * (far.abs() + 1) / 2 + near.abs();
            buckets[(INDICES as isize + up * STRIDE as isize + across) as usize] = bucket as u8;
            place += 1;
        }
        buckets
    };
    // No point is near the last index, which lies far above the board.
    usize::from(BY_OFFSET[INDICES + point.index() - earlier.map_or(INDICES - 1, Point::index)]) % HIDDEN
}
