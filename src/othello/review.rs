//! Othello's scores as a review sees them.

use serde_json::Number;

use super::{Engine, Evaluator, Move, Position, Score};
use crate::game::{Record, Symmetry};
use crate::search::{self, Level, Limits, Scored, Thresholds};

/// With no limit, a review searches as deep as this level.
const LEVEL: Level = Level::new(8).unwrap();
/// With no limit, a review solves from this many empty squares, where its level's estimates err the most.
const SOLVED_EMPTIES: u32 = 22;

/// The engine's move-by-move review of a game of Othello.
pub type Review = search::Review<Position>;

/// How one move of a game compares with the engine's best move.
pub type Reviewed = search::Reviewed<Position>;

impl Scored for Position {
    type Score = Score;

    const WON: Score = Score::MAX;
    const THRESHOLDS: Thresholds = Thresholds { doubt: 200, noise: 600, mistake: 400, blunder: 1000 };

    fn score_number(score: Score, exact: bool) -> Number {
        match Number::from_f64(score.discs()) {
            Some(discs) if !exact => discs,
            _ => (score.hundredths() / 100).into(),
        }
    }

    fn score_text(score: Score, exact: bool) -> String {
        format!("{score:.*}", if exact { 0 } else { 2 })
    }

    fn lead(score: Score) -> i32 {
        score.hundredths()
    }

    fn review_limits(&self) -> Limits {
        let empties = self.board().empties().len();
        Limits::default().with_depth(if empties <= SOLVED_EMPTIES { empties } else { self.depth_at(LEVEL) })
    }

    fn equivalent_move(&self, mv: Move, symmetry: Symmetry) -> Option<Move> {
        (self.transform(symmetry) == *self).then(|| mv.transform(symmetry))
    }
}

impl<E: Evaluator> Engine<E> {
    /// Compares each move of a game with the best, searching each position within `limits`.
    /// `None` if their stop flag is raised.
    ///
    /// ```
    /// use dawnstone::othello::Engine;
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let mut engine = Engine::new(Settings::default())?;
    /// let review = engine.review(&"e6f4e3f6g5d6e7f5c5".parse()?, &Limits::default().with_depth(6)).unwrap();
    /// assert!(review.moves[7].loss.discs() > 40.0, "f5 let black take every disc");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, record: &Record<Position>, limits: &Limits) -> Option<Review> {
        self.review_by(record, |_| limits.clone())
    }

    /// [`review`](Self::review), with other `limits` for each position: to solve the last ones, say.
    pub fn review_by(
        &mut self,
        record: &Record<Position>,
        limits: impl Fn(&Position) -> Limits,
    ) -> Option<Review> {
        search::review(record, &limits, &mut |position, moves, limits| {
            self.analyze_moves(position.board(), moves, limits, 1, &mut |_| {})
        })
    }
}
