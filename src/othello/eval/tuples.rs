//! N-tuple networks: a table of weights for each of some short lists of squares.

use std::sync::Arc;

use super::{Evaluator, WeightsError};
use crate::game::whole_numbers;
use crate::othello::{Board, Score, Square};
use crate::simd::Simd;

const MAX_LENGTH: usize = 8;
/// With 16-bit weights, a board's sum then fits in 32 bits.
const MAX_TUPLES: usize = 1000;

/// One n-tuple of a network: a table of weights, and the lists of squares (its *copies*) that share the table.
///
/// ```
/// use dawnstone::othello::Tuple;
///
/// let corner_and_x_square = Tuple { copies: vec![vec!["a1".parse()?, "b2".parse()?]], weights: vec![0.0; 9] };
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tuple {
    /// From 1 to 64 lists of squares, all of one length, from 1 to 8.
    pub copies: Vec<Vec<Square>>,
    /// One weight for each way to fill a copy's squares. The index is a number in base 3 whose most significant digit
    /// is the first square: 0 for the opponent's disc, 1 for an empty square and 2 for the player's disc.
    pub weights: Vec<f64>,
}

/// Where a table is laid.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct TupleShape {
    pub length: usize,
    /// Those of each copy in turn.
    pub squares: Vec<Square>,
    /// Its table's place among the network's weights.
    table: std::ops::Range<usize>,
}

/// An n-tuple network. The player takes the move after which the board's sum is highest.
///
/// ```
/// use dawnstone::othello::{Bitboard, Board, Tuple, Tuples};
///
/// let copies = Bitboard::CORNERS.iter().map(|corner| vec![corner]).collect();
/// let corners = Tuples::new(vec![Tuple { copies, weights: vec![-9.0, 1.0, 9.0] }])?;
/// assert_eq!(corners.sum(Board::START), 4);
/// # Ok::<(), dawnstone::othello::WeightsError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tuples {
    shapes: Arc<[TupleShape]>,
    weights: Vec<i16>,
    /// What brings a sum within ±64 discs, on all but the rarest boards.
    divisor: i32,
}

impl Tuples {
    /// A network of up to 1,000 tuples.
    ///
    /// Unless the weights are whole numbers within ±32,767, they are scaled to that range and rounded.
    pub fn new(tuples: Vec<Tuple>) -> Result<Tuples, WeightsError> {
        if !(1..=MAX_TUPLES).contains(&tuples.len()) {
            let fault = format!("there are {} tuples: expected 1 to {MAX_TUPLES}", tuples.len());
            return Err(WeightsError::Malformed(fault));
        }
        let mut shapes = Vec::new();
        let mut weights: Vec<f64> = Vec::new();
        for (tuple, number) in tuples.iter().zip(1..) {
            let length = tuple
                .length()
                .map_err(|fault| WeightsError::Malformed(format!("tuple {number}: {fault}")))?;
            let table = weights.len()..weights.len() + tuple.weights.len();
            shapes.push(TupleShape { length, squares: tuple.copies.concat(), table });
            weights.extend(&tuple.weights);
        }
        WeightsError::check_finite(&weights)?;
        Ok(Tuples::from_parts(shapes.into(), whole_numbers(&weights, i16::MAX)))
    }

    /// The same squares with other weights, of which there must be as many.
    pub(crate) fn with_weights(&self, weights: Vec<i16>) -> Tuples {
        Tuples::from_parts(self.shapes.clone(), weights)
    }

    fn from_parts(shapes: Arc<[TupleShape]>, weights: Vec<i16>) -> Tuples {
        let reach = |shape: &TupleShape| {
            let largest = weights[shape.table.clone()].iter().map(|&weight| i32::from(weight).abs()).max();
            largest.unwrap_or(0) * (shape.squares.len() / shape.length) as i32
        };
        let divisor = 1 + shapes.iter().map(reach).sum::<i32>() / (2 * Score::MAX.0);
        Tuples { shapes, weights, divisor }
    }

    #[inline(always)]
    pub(crate) fn shapes(&self) -> &[TupleShape] {
        &self.shapes
    }

    /// The weights of one of its shapes.
    pub(crate) fn table(&self, shape: &TupleShape) -> &[i16] {
        &self.weights[shape.table.clone()]
    }

    /// Its tuples, with their weights as they were rounded.
    pub fn tuples(&self) -> impl Iterator<Item = Tuple> {
        self.shapes.iter().map(|shape| Tuple {
            copies: shape.squares.chunks(shape.length).map(<[_]>::to_vec).collect(),
            weights: self.table(shape).iter().map(|&weight| weight.into()).collect(),
        })
    }

    /// Converts a network that always scores the board for black into one that plays white by minimising that score.
    /// Some older published players are meant to be used this way.
    #[must_use]
    pub fn negated(&self) -> Tuples {
        // Swapping the colours turns each digit `d` into `2 − d`, which reverses a table.
        let table = |shape: &TupleShape| self.table(shape).iter().rev().map(|weight| -weight);
        self.with_weights(self.shapes.iter().flat_map(table).collect())
    }

    /// A [`sum`](Self::sum) on the scale of scores.
    #[inline(always)]
    pub(crate) fn score_of(&self, sum: i32) -> Score {
        Score(sum / self.divisor)
    }

    /// The sum of every copy's weight, for a player whose discs are the mover's.
    #[inline(always)]
    pub fn sum(&self, board: Board) -> i32 {
        let digit = |square: &Square| {
            1 + (board.mover >> square.index() & 1) as usize - (board.opponent >> square.index() & 1) as usize
        };
        let mut sum = 0;
        for shape in self.shapes.iter() {
            for copy in shape.squares.chunks_exact(shape.length) {
                let index = copy.iter().fold(0, |index, square| 3 * index + digit(square));
                sum += i32::from(self.weights[shape.table.start + index]);
            }
        }
        sum
    }
}

impl Tuple {
    pub(crate) const MAX_COPIES: usize = 64;

    /// The length of its copies, if they agree with each other and with its table.
    pub(super) fn length(&self) -> Result<usize, String> {
        let copies = self.copies.len();
        let length = self.copies.first().map_or(0, Vec::len);
        if !(1..=Self::MAX_COPIES).contains(&copies) {
            Err(format!(
                "it has {copies} copies (placements on the board): expected 1 to {}",
                Self::MAX_COPIES
            ))
        } else if !(1..=MAX_LENGTH).contains(&length) {
            Err(format!("it has {length} squares: expected 1 to {MAX_LENGTH}"))
        } else if let Some(other) = self.copies.iter().find(|copy| copy.len() != length) {
            Err(format!("a copy has {} squares: expected {length}, like the first", other.len()))
        } else {
            let count = WeightsError::check_count(&self.weights, 3usize.pow(length as u32));
            count.map(|()| length).map_err(|fault| fault.to_string())
        }
    }
}

impl Evaluator for Tuples {
    const ONE_SIDED: bool = true;

    #[inline(always)]
    fn evaluate<S: Simd>(&self, _: S, board: Board) -> Score {
        // A network rates a board for the side that has just moved.
        -self.score_of(self.sum(board.pass()))
    }
}
