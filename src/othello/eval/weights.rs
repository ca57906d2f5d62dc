//! The players that are nothing but weights, and so can be evolved.

use rand::seq::IteratorRandom;

use super::{LocalPatterns, PieceCounter, Tuples};
use crate::game::{Player, PlayerError, Turn, stream};
use crate::othello::{Bitboard, Board, Move, Position};
use crate::simd::{Simd, Tier, dispatch};

/// A player that looks one move ahead with a set of weights, and breaks ties at random.
///
/// `FromStr` reads a `dawnstone-weights` file or a file in the Othello league's format. `Display` writes a
/// `dawnstone-weights` file.
///
/// ```
/// use dawnstone::othello::{Board, PieceCounter, Weights};
///
/// let swh = Weights::Counter(PieceCounter::swh());
/// assert_eq!(swh.best_squares(Board::START).len(), 4);
/// assert_eq!(swh.to_string().parse(), Ok(swh));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weights {
    /// A window of weights around each square.
    Local(LocalPatterns),
    /// One weight for each square.
    Counter(PieceCounter),
    /// An n-tuple network.
    Tuples(Tuples),
}

/// Why numbers or text do not make [`Weights`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightsError {
    /// There are too many weights, or too few.
    #[error("there are {found} weights: expected {expected}")]
    #[non_exhaustive]
    Count {
        /// How many there are.
        found: usize,
        /// How many there should be.
        expected: usize,
    },
    /// The weight with this number, counted from 1, is infinite or not a number.
    #[error("weight {0} is {1}: expected a finite number")]
    Weight(usize, f64),
    /// Something else is wrong, in the way described.
    #[error("{0}")]
    Malformed(String),
}

impl WeightsError {
    pub(crate) fn check_count<T>(weights: &[T], expected: usize) -> Result<(), WeightsError> {
        let found = weights.len();
        if found == expected { Ok(()) } else { Err(WeightsError::Count { found, expected }) }
    }

    pub(crate) fn check_finite<T: Copy + Into<f64>>(weights: &[T]) -> Result<(), WeightsError> {
        for (&weight, number) in weights.iter().zip(1..) {
            let weight: f64 = weight.into();
            if !weight.is_finite() {
                return Err(WeightsError::Weight(number, weight));
            }
        }
        Ok(())
    }
}

impl Weights {
    /// The legal squares that it likes best.
    pub fn best_squares(&self, board: Board) -> Bitboard {
        dispatch!(Tier::active(), |simd| self.best_squares_on(simd, board))
    }

    #[inline(always)]
    pub(crate) fn best_squares_on<S: Simd>(&self, simd: S, board: Board) -> Bitboard {
        self.best_among(simd, board, board.legal_moves_on(simd))
    }

    #[inline(always)]
    fn best_among<S: Simd>(&self, simd: S, board: Board, squares: Bitboard) -> Bitboard {
        let mut highest = i32::MIN;
        let mut best = Bitboard(0);
        for square in squares {
            let worth = match self {
                Weights::Local(patterns) => patterns.importance_on(simd, board, square),
                Weights::Counter(counter) => counter.sum(board.play_on(simd, square).pass()),
                Weights::Tuples(tuples) => tuples.sum(board.play_on(simd, square).pass()),
            };
            if worth > highest {
                highest = worth;
                best = square.into();
            } else if worth == highest {
                best = best | square.into();
            }
        }
        best
    }

    /// [`Player::choose`], for weights that are shared.
    pub(crate) fn pick(&self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        let position = turn.record.position();
        let mut offered = Bitboard(0);
        for mv in turn.moves() {
            if let Move::Place(square) = mv {
                offered = offered | square.into();
            }
        }
        let best = dispatch!(Tier::active(), |simd| self.best_among(simd, position.board(), offered));
        match best.iter().choose(&mut stream(turn.seed, 0)) {
            Some(square) => Ok(square.into()),
            None if position.must_pass() => Ok(Move::Pass),
            None => Err(PlayerError::GameOver),
        }
    }
}

impl Player<Position> for Weights {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Move, PlayerError> {
        self.pick(turn)
    }
}
