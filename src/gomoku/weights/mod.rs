//! A player that is defined entirely by its weights, and so can be evolved.

mod file;
mod scored_board;
#[cfg(test)]
pub(crate) mod tests;

use rand::RngExt;
pub(crate) use scored_board::{ScoredBoard, WorthTables};

use super::{Point, Position};
use crate::game::{Game, Player, PlayerError, Turn, stream};
use crate::simd::{Tier, dispatch};

const SHAPES: usize = Weights::SHAPES.len();

/// A weight for each two shapes, the same either way round.
pub(crate) type PairWeights = [[i16; SHAPES]; SHAPES];

/// A player that looks one move ahead with weights for line patterns.
///
/// A stone on an empty point would make one of eight [shapes](Self::SHAPES) on each of its four lines, and a table has a
/// weight for each two of those lines. So a double three can be worth more than two threes.
///
/// 1. A point's *worth* is its weights in `attack` for the player's own stone, in `defence` for the opponent's, and one for
///    its distance from the edge. The six allowed points that are worth most make a shortlist, with ties broken at random.
/// 2. If the first of them makes a five or blocks one, it is played. Otherwise each is tried. The *value* of the board that
///    it leaves is the sum, over all the empty points, of their weights in `mine` for the player's stone and in `theirs` for
///    the opponent's. The player takes the point whose worth and value add up to most.
///
/// It is read from a `dawnstone-gomoku-weights` file, and displayed as one. It plays under any rule, on any board.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule, Weights};
/// use dawnstone::learn::evolution::Encoding;
///
/// let decoder = Encoding::Lines {}.decoder_for::<Position>()?;
/// let indifferent: Weights = decoder.decode(&vec![0.0; decoder.genes()])?;
/// let position = Position::parse("h8", Rule::Freestyle, 15)?;
/// assert_ne!(indifferent.best_point(&position, 1), indifferent.best_point(&position, 2));
/// assert_eq!(indifferent.to_string().parse(), Ok(indifferent));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights {
    /// In the order of [`TABLES`](Self::TABLES).
    pub(crate) tables: [PairWeights; Weights::TABLES.len()],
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

    /// The names of the tables of pairs.
    pub(crate) const TABLES: [&str; 4] = ["attack", "defence", "mine", "theirs"];
    /// The points that are tried.
    const SHORTLIST: usize = 6;
    const EDGE_DISTANCES: usize = 6;
    const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;
    /// How many weights there are.
    pub(crate) const LEN: usize = Weights::TABLES.len() * Weights::PAIRS + Weights::EDGE_DISTANCES;
    /// A point's worth is the sum of 13 weights, which must fit in 16 bits.
    pub(crate) const LARGEST: i16 = 2500;

    /// Each two shapes once, the higher first.
    pub(crate) fn pairs() -> impl Iterator<Item = (usize, usize)> {
        (0..SHAPES).flat_map(|higher| (0..=higher).map(move |lower| (higher, lower)))
    }

    /// From [`LEN`](Self::LEN) weights within ±[`LARGEST`](Self::LARGEST): the [`pairs`](Self::pairs) of each table in turn,
    /// and then the edge's.
    pub(crate) fn from_whole(weights: &[i16]) -> Weights {
        let table = |number: usize| {
            let mut table = PairWeights::default();
            for ((higher, lower), &weight) in Weights::pairs().zip(&weights[number * Weights::PAIRS..]) {
                (table[higher][lower], table[lower][higher]) = (weight, weight);
            }
            table
        };
        let edge = std::array::from_fn(|distance| weights[Weights::LEN - Weights::EDGE_DISTANCES + distance]);
        Weights { tables: std::array::from_fn(table), edge }
    }

    /// The move that these weights choose, with ties broken by `seed`. `None` if there is no legal move.
    pub fn best_point(&self, position: &Position, seed: u64) -> Option<Point> {
        self.best_among(position, &position.moves(), seed)
    }

    fn best_among(&self, position: &Position, points: &[Point], seed: u64) -> Option<Point> {
        let tables = WorthTables::new([self, self], position.size());
        let mover = position.turn();
        let luck = stream(seed, 0).random();
        dispatch!(Tier::active(), |simd| {
            ScoredBoard::new(simd, &tables, position, mover)
                .best_point(mover, luck, |point| points.contains(&point))
        })
    }

    /// [`Player::choose`], for weights that are shared.
    pub(crate) fn pick(&self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        self.best_among(turn.record.position(), &turn.moves(), turn.seed).ok_or(PlayerError::GameOver)
    }
}

impl Player<Position> for Weights {
    fn choose(&mut self, turn: &Turn<Position>) -> Result<Point, PlayerError> {
        self.pick(turn)
    }
}
