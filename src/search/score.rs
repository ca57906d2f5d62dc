//! What code that serves every game needs to know about a game's scores.

use std::fmt::Debug;
use std::ops::{Neg, Sub};

use serde_json::Number;

use super::Limits;
use crate::game::{Game, Symmetry};

/// A game that an [`Engine`](super::Engine) scores: its scale of scores, and how a review judges moves on it.
///
/// Every score is for the side to move.
pub trait Scored: Game + Debug + Eq {
    /// Othello's is a lead in discs. Gomoku's is the log-odds of winning, with proved results at its two ends.
    type Score: Copy
        + Debug
        + Default
        + Ord
        + Neg<Output = Self::Score>
        + Sub<Output = Self::Score>
        + Send
        + Sync;

    /// No result is better than a proved score of at least this.
    const WON: Self::Score;

    /// What a review makes of a loss of each size.
    const THRESHOLDS: Thresholds;

    /// A score or a loss as a number, which is whole where it cannot be anything else.
    fn score_number(score: Self::Score, exact: bool) -> Number;

    /// The [`score_number`](Self::score_number) as a float: in Othello, of discs.
    fn score_f64(score: Self::Score, exact: bool) -> f64 {
        Self::score_number(score, exact).as_f64().unwrap_or_default()
    }

    /// A score for people: `+2.50`, `+200 (73%)` or `win in 5`.
    fn score_text(score: Self::Score, exact: bool) -> String;

    /// The share of games that this score is expected to win, in a game that has no margin of victory.
    fn win_rate(_score: Self::Score) -> Option<f64> {
        None
    }

    /// The plies to the win, negative for the loser, if the score says so.
    fn mate(_score: Self::Score) -> Option<i32> {
        None
    }

    /// The score of a move that leads to a position with this score.
    fn backed_up(score: Self::Score) -> Self::Score {
        -score
    }

    /// The score of the position that a move with this score leads to.
    fn passed_down(score: Self::Score) -> Self::Score {
        -score
    }

    /// How far a side with this score is ahead, on a scale where equal losses matter equally: in hundredths of a
    /// disc, or in hundredths of a percentage point of win rate above 50%.
    fn lead(score: Self::Score) -> i32;

    /// How far a review searches this position when it is given no limit.
    fn review_limits(&self) -> Limits;

    /// The image of `mv` under `symmetry`, if that leaves this position as it is.
    fn equivalent_move(&self, mv: Self::Move, symmetry: Symmetry) -> Option<Self::Move>;

    /// `moves`, with only one of each set that the position's symmetry makes equivalent.
    ///
    /// ```
    /// use dawnstone::game::Game;
    /// use dawnstone::othello::Position;
    /// use dawnstone::search::Scored;
    ///
    /// assert_eq!(Position::START.distinct_moves(&Position::START.moves()).len(), 1);
    /// ```
    fn distinct_moves(&self, moves: &[Self::Move]) -> Vec<Self::Move> {
        distinct_by_symmetry(self, moves)
    }
}

/// The first of each set of `moves` that a symmetry of the whole board makes equivalent.
pub(crate) fn distinct_by_symmetry<G: Scored>(position: &G, moves: &[G::Move]) -> Vec<G::Move> {
    let mut distinct = Vec::new();
    for &mv in moves {
        let mut images =
            Symmetry::ALL.into_iter().filter_map(|symmetry| position.equivalent_move(mv, symmetry));
        if !images.any(|image| distinct.contains(&image)) {
            distinct.push(mv);
        }
    }
    distinct
}

/// The losses that matter to a review, in the units of [`Scored::lead`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Thresholds {
    /// An estimated lead below this counts as a draw, and a loss below it decides nothing. Any other is marked `?!`
    /// at least.
    pub doubt: i32,
    /// In a level game, some estimated loss is likely to be this large by chance.
    pub noise: i32,
    /// The least loss that is marked `?`.
    pub mistake: i32,
    /// The least loss that is marked `??`.
    pub blunder: i32,
}
