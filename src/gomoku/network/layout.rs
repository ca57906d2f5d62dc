//! The NNUE's shape and quantisation, which its trainer shares.
//!
//! ```text
//! a point's features   ReLU(the sum of its four line patterns' embeddings), for each colour
//! its mixed features   ReLU(on each line, the features of its six neighbours, times that line pattern's gates
//!                           + its own features, weighted), added in pairs
//! pooled inputs        the features' sum over the board, and their squared sums over each 6×6 area;
//!                      the sum and the maximum of a dense layer of the mixed features, over each colour's forcing moves
//! value head           two dense layers of 32, then a weighted sum for the value, and one for its uncertainty
//! policy logit         the move's features and mixed features, times weights from the first dense layer,
//!                      + the gated neighbours, + a bias for its offset from each of the last two moves
//! ```
//!
//! Squaring lets the value head tell threats that lie close together from scattered ones. Mixing tells a move that works
//! with other good points from one that stands alone. It is too dear for every point at every node, so the value head
//! mixes only the points where a stone makes an open three or a four.

use crate::game::Color;
use crate::gomoku::point::{INDICES, STRIDE};
use crate::gomoku::{Point, Position};

/// The features of a point for one colour. Both colours' fill one cache line.
pub(crate) const FEATURES: usize = 32;
/// A line pattern's embedding: its features, then gates for the features of the same colour and of the other.
pub(crate) const EMBEDDING_SIZE: usize = 3 * FEATURES;
/// The integer that stands for 1.0 in a feature.
pub(crate) const FEATURE_UNIT: i32 = 64;
/// The integer that stands for 1.0 in a gate.
pub(crate) const GATE_UNIT: i32 = 32;
/// The integer that stands for 1.0 in a mixed feature.
pub(crate) const MIXED_UNIT: i32 = FEATURE_UNIT * GATE_UNIT;
/// The integer that stands for 1.0 in the dense layers.
pub(crate) const UNIT: i32 = 1 << 10;
/// Every feature of a line with no stones. It is negative, so ReLU zeroes a point with no stone in reach.
pub(crate) const EMPTY_LINE_FEATURE: i8 = -2;

/// The width of a block of points. An area is four blocks, and overlaps its neighbours by half.
pub(crate) const BLOCK: usize = 3;
pub(crate) const MAX_BLOCKS: usize = blocks_across(Position::MAX_SIZE).pow(2);
/// How many neighbours to either side a gate sees.
pub(crate) const GATE_REACH: usize = 3;

/// The outputs of the threat layer, which is the dense layer of a forcing move's mixed features.
pub(crate) const THREAT_UNITS: usize = 16;

// The pooled inputs of one colour begin at these offsets. The side to move has its own first.
pub(crate) const SUM_INPUTS: usize = 0;
/// One for each pair of features.
pub(crate) const SQUARE_INPUTS: usize = SUM_INPUTS + FEATURES;
pub(crate) const THREAT_SUM_INPUTS: usize = SQUARE_INPUTS + FEATURES / 2;
pub(crate) const THREAT_MAX_INPUTS: usize = THREAT_SUM_INPUTS + THREAT_UNITS;
pub(crate) const COLOR_INPUTS: usize = THREAT_MAX_INPUTS + THREAT_UNITS;
pub(crate) const INPUTS: usize = 2 * COLOR_INPUTS;
/// The features' sums are divided by this, and the squares by its square.
pub(crate) const INPUT_DIVISOR: i32 = UNIT / FEATURE_UNIT;
pub(crate) const THREAT_SUM_DIVISOR: i32 = 8;
pub(crate) const THREAT_MAX_DIVISOR: i32 = 4;
/// The width of a dense layer.
pub(crate) const HIDDEN: usize = 32;

// The weights and biases of all dense layers are one matrix, with rows of `HIDDEN` numbers. A layer has a row for
// each of its inputs. The constants below say at which row each part begins.
pub(crate) const FIRST_LAYER: usize = 0;
pub(crate) const SECOND_LAYER: usize = FIRST_LAYER + INPUTS;
/// From the first layer to the weights of a move's own features, the other colour's, and its mixed features.
pub(crate) const POLICY_LAYERS: [usize; 3] =
    [SECOND_LAYER + HIDDEN, SECOND_LAYER + 2 * HIDDEN, SECOND_LAYER + 3 * HIDDEN];
/// Each row has the weights of two mixed features.
pub(crate) const THREAT_LAYER: usize = POLICY_LAYERS[2] + HIDDEN;
/// Half of the row is used.
pub(crate) const THREAT_BIAS: usize = THREAT_LAYER + FEATURES / 2;
/// What mixing takes of a point's own features: those of the colour that plays there, and the other's.
pub(crate) const MIX_WEIGHTS: usize = THREAT_BIAS + 1;
pub(crate) const MIX_BIAS: usize = MIX_WEIGHTS + 2;
/// One for each value of [`Situation::threats`].
pub(crate) const FIRST_BIASES: usize = MIX_BIAS + 1;
pub(crate) const SECOND_BIAS: usize = FIRST_BIASES + 6;
/// For each policy layer: one without a VCF threat, and one with it.
pub(crate) const POLICY_BIASES: [usize; 3] = [SECOND_BIAS + 1, SECOND_BIAS + 3, SECOND_BIAS + 5];
pub(crate) const VALUE_WEIGHTS: usize = POLICY_BIASES[2] + 2;
pub(crate) const UNCERTAINTY_WEIGHTS: usize = VALUE_WEIGHTS + 1;
/// For the last move and the one before, by [`offset_bucket`].
pub(crate) const RECENT_MOVE_BIASES: usize = UNCERTAINTY_WEIGHTS + 1;
pub(crate) const DENSE_ROWS: usize = RECENT_MOVE_BIASES + 2;

/// The uncertainty, in log-odds, to which the weighted sum is added.
pub(crate) const USUAL_UNCERTAINTY: f32 = 0.75;
/// The policy head's weights for mixed features lie within this of zero, so that their dot product cannot overflow.
pub(crate) const MAX_MIXED_WEIGHT: i32 = 4;

/// The points lie in rows of this length, with room between them for the neighbours that are off the board. It is odd,
/// so that a column is spread over the cache.
const ROW: usize = Position::MAX_SIZE as usize + GATE_REACH;
/// What a step in each direction adds to a [`place`].
pub(crate) const PLACE_STEPS: [isize; 4] = [1, ROW as isize, ROW as isize + 1, 1 - ROW as isize];
/// No neighbour is further than this from a point's place.
pub(crate) const MARGIN: usize = GATE_REACH * (ROW + 1);
pub(crate) const PLACES: usize = place(Point::from_index(INDICES - 1)) + MARGIN + 1;

/// Where `point` lies in an array of features.
#[inline(always)]
pub(crate) const fn place(point: Point) -> usize {
    MARGIN + point.row() as usize * ROW + point.column() as usize
}

/// What the network is told besides the stones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Situation {
    pub mover: Color,
    /// Two if the mover faces a four-three and four if it faces an open three, plus one if it has a four-three.
    pub threats: u8,
}

/// The blocks along one side of a board. They lie evenly about its middle, so the outermost may be narrower.
pub(crate) const fn blocks_across(size: u8) -> usize {
    let fewest = (size as usize).div_ceil(BLOCK);
    fewest + (fewest + size as usize) % 2
}

/// The number of the block that `point` is in.
#[inline(always)]
pub(crate) const fn block(point: Point, size: u8) -> usize {
    let across = blocks_across(size);
    let overhang = (across * BLOCK - size as usize) / 2;
    (point.row() as usize + overhang) / BLOCK * across + (point.column() as usize + overhang) / BLOCK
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
