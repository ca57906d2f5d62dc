//! The player that is nothing but weights, and so can be evolved.

mod file;
mod scored_board;
#[cfg(test)]
pub(crate) mod tests;

use rand::seq::IndexedRandom;
pub(crate) use scored_board::{ScoredBoard, WorthTables};

use super::{Point, Position};
use crate::game::{Game, Player, PlayerError, Turn, stream};
use crate::simd::{Tier, dispatch};

const SHAPES: usize = Weights::SHAPES.len();

/// A weight for each two shapes, the same either way round.
pub(crate) type PairWeights = [[i16; SHAPES]; SHAPES];

/// A player that looks one move ahead with weights for line patterns, and breaks ties at random.
///
/// A stone on an empty point would make one of eight [shapes](Self::SHAPES) on each of its four lines. Each two of those
/// lines add a weight to the point's worth: one of `attack` for the player's own stone, and one of `defence` for the
/// opponent's. So a double three can be worth more than two threes. The distance from the edge adds one more weight.
///
/// It is read from a `dawnstone-gomoku-weights` file, and displayed as one. It plays under any rule, on any board.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule, Weights};
/// use dawnstone::learn::evolution::Encoding;
///
/// let decoder = Encoding::Lines {}.decoder_for::<Position>()?;
/// let indifferent: Weights = decoder.decode(&vec![0.0; decoder.genes()])?;
/// assert_eq!(indifferent.best_points(&Position::parse("h8", Rule::Freestyle, 15)?).len(), 224);
/// assert_eq!(indifferent.to_string().parse(), Ok(indifferent));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    pub(crate) attack: PairWeights,
    pub(crate) defence: PairWeights,
    /// By the distance from the nearest edge. The last is for all greater distances too.
    pub(crate) edge: [i16; Weights::EDGE_DISTANCES],
}

/// Why text does not make [`Weights`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(String);

impl Weights {
    /// What a stone can make on one line. An open two or three can grow into an open four, and `two fours` is an open
    /// four, or two fours on one line.
    pub const SHAPES: [&str; 8] =
        ["nothing", "two", "open two", "three", "open three", "four", "two fours", "five"];

    const EDGE_DISTANCES: usize = 6;
    const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;
    /// How many weights there are.
    pub(crate) const LEN: usize = 2 * Weights::PAIRS + Weights::EDGE_DISTANCES;
    /// A point's worth is the sum of 13 weights, which must fit in 16 bits.
    pub(crate) const LARGEST: i16 = 2500;

    /// Each two shapes once, the higher first.
    pub(crate) fn pairs() -> impl Iterator<Item = (usize, usize)> {
        (0..SHAPES).flat_map(|higher| (0..=higher).map(move |lower| (higher, lower)))
    }

    /// From [`LEN`](Self::LEN) weights within ±[`LARGEST`](Self::LARGEST): the [`pairs`](Self::pairs) of attack, those of
    /// defence, and the edge's.
    pub(crate) fn from_whole(weights: &[i16]) -> Weights {
        let table = |weights: &[i16]| {
            let mut table = PairWeights::default();
            for ((higher, lower), &weight) in Weights::pairs().zip(weights) {
                (table[higher][lower], table[lower][higher]) = (weight, weight);
            }
            table
        };
        let edge = std::array::from_fn(|distance| weights[2 * Weights::PAIRS + distance]);
        Weights { attack: table(weights), defence: table(&weights[Weights::PAIRS..]), edge }
    }

    /// The legal points that it likes best.
    pub fn best_points(&self, position: &Position) -> Vec<Point> {
        self.best_among(position, &position.moves())
    }

    fn best_among(&self, position: &Position, points: &[Point]) -> Vec<Point> {
        let tables = WorthTables::new([self, self], position.size());
        let mover = position.turn();
        dispatch!(Tier::active(), |simd| {
            let board = ScoredBoard::new(simd, &tables, position, mover);
            let highest = points.iter().map(|&point| board.worth(mover, point)).max();
            points.iter().copied().filter(|&point| Some(board.worth(mover, point)) == highest).collect()
        })
    }

    /// [`Player::choose`], for weights that are shared.
    pub(crate) fn pick(&self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        let best = self.best_among(turn.record.position(), &turn.moves());
        best.choose(&mut stream(turn.seed, 0)).copied().ok_or(PlayerError::GameOver)
    }
}

impl Player<Position> for Weights {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        self.pick(turn)
    }
}
