//! The weighted piece counter: one weight for each square.

use super::{Evaluator, Table, WeightsError};
use crate::game::whole_numbers;
use crate::othello::{Bitboard, Board, Score, Square};
use crate::simd::Simd;

/// No move flips more than 24 discs, so a move's gain fits in 16 bits.
const LARGEST: i16 = 500;

/// Adds up a weight for each of the mover's discs, less the opponent's.
///
/// ```
/// use dawnstone::othello::PieceCounter;
///
/// assert_eq!(PieceCounter::swh().weight("a1".parse()?), 100);
/// assert_eq!(PieceCounter::new(&[0.25; 64])?.weight("a1".parse()?), 500);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PieceCounter {
    weights: [i16; 64],
    /// What brings any sum within ±64 discs.
    divisor: i32,
}

impl PieceCounter {
    /// A counter from 64 weights, from a1 along the rows.
    ///
    /// Unless the weights are whole numbers within ±500, they are scaled to that range and rounded.
    pub fn new(weights: &[f64]) -> Result<PieceCounter, WeightsError> {
        WeightsError::check_count(weights, 64)?;
        WeightsError::check_finite(weights)?;
        let weights = whole_numbers(weights, LARGEST);
        Ok(PieceCounter::by_square(|i| weights[i]))
    }

    /// The weights must be within ±500.
    pub(crate) fn by_square(weight: impl Fn(usize) -> i16) -> PieceCounter {
        let weights = std::array::from_fn(weight);
        let reach: i32 = weights.iter().map(|&weight| i32::from(weight).abs()).sum();
        PieceCounter { weights, divisor: 1 + reach / Score::MAX.0 }
    }

    /// The same weight everywhere: with 1 it plays greedily, and with 0 at random.
    pub(crate) fn level(weight: i8) -> PieceCounter {
        PieceCounter::by_square(|_| weight.into())
    }

    /// The weights of [`Table::swh`], in hundredths.
    pub fn swh() -> PieceCounter {
        let table = Table::swh();
        PieceCounter::by_square(|i| Board { mover: 1 << i, opponent: 0 }.evaluate(&table).0 as i16)
    }

    /// The weight of `square`.
    pub fn weight(&self, square: Square) -> i16 {
        self.weights[square.index()]
    }

    #[inline(always)]
    pub(crate) fn weights(&self) -> &[i16; 64] {
        &self.weights
    }

    #[inline(always)]
    pub(super) fn sum(&self, board: Board) -> i32 {
        let sum = |discs: Bitboard| discs.iter().map(|square| i32::from(self.weight(square))).sum::<i32>();
        sum(board.mover()) - sum(board.opponent())
    }
}

impl Evaluator for PieceCounter {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, _: S, board: Board) -> Score {
        Score(self.sum(board) / self.divisor)
    }
}
