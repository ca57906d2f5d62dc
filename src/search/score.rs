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

    /// A proved score of at least this is the best possible result.
    const WON: Self::Score;

    /// The losses at which a review marks a move.
    const THRESHOLDS: Thresholds;

    /// A score or a loss as a JSON number: an integer where the value is always whole, and otherwise a float.
    fn score_number(score: Self::Score, exact: bool) -> Number;

    /// The [`score_number`](Self::score_number) as a float: in Othello, of discs.
    fn score_f64(score: Self::Score, exact: bool) -> f64 {
        Self::score_number(score, exact).as_f64().unwrap_or_default()
    }

    /// A score for people: `+2.50`, `+200 (73%)` or `win in 5`.
    fn score_text(score: Self::Score, exact: bool) -> String;

    /// The expected win rate for this score. Only games with no margin of victory (Gomoku) have one.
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

    /// The move that `symmetry` maps `mv` to, if the position itself is unchanged by `symmetry`.
    fn equivalent_move(&self, mv: Self::Move, symmetry: Symmetry) -> Option<Self::Move>;

    /// Removes symmetric duplicates from `moves`: of moves that are mirror images in this position, one is kept.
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
    /// The least loss that is marked `?!`. A smaller loss does not count as throwing away a result, and a smaller
    /// estimated lead counts as a draw.
    pub doubt: i32,
    /// The noise of the evaluation: even in a balanced game, some move is likely to show an estimated loss this large.
    pub noise: i32,
    /// The least loss that is marked `?`.
    pub mistake: i32,
    /// The least loss that is marked `??`.
    pub blunder: i32,
}
