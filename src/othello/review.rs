//! Judging the moves of a game.

use super::{Engine, Evaluator, Move, Position, Score};
use crate::game::Game;
use crate::search::Limits;

/// What the engine makes of one move that was played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The best move: the one that was played, if nothing is better.
    pub best: Move,
    /// The best move's score, for the side that was to move.
    pub score: Score,
    /// How much worse the played move is. Never negative.
    pub loss: Score,
    /// Whether the score and the loss are proven.
    pub exact: bool,
}

impl<E: Evaluator> Engine<E> {
    /// Compares `played` with the best move in `position`. `None` if it is illegal, or if the stop flag
    /// was raised.
    ///
    /// The limits bound the search for the best move; `played` is then searched just as deep, so that
    /// the two scores can be compared.
    ///
    /// ```
    /// use dawnstone::game::Record;
    /// use dawnstone::othello::{Engine, Position};
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let game: Record<Position> = "f5d6c3d3c4".parse()?;
    /// let (mut engine, limits) = (Engine::new(Settings::default())?, Limits::default().with_depth(6));
    /// for (position, played) in game.steps() {
    ///     let verdict = engine.review(&position, played, &limits).unwrap();
    ///     println!("{played} loses {}; {} is best", verdict.loss, verdict.best);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, position: &Position, played: Move, limits: &Limits) -> Option<Verdict> {
        position.clone().try_play(played).ok()?;
        let top = self.analyze(position, limits);
        let as_deep = Limits::default().with_depth(top.depth).with_stop(&limits.stop);
        let own = match top.best {
            Some(best) if best != played => {
                self.analyze_moves(position.board(), &[played], &as_deep, 1, |_| {})
            }
            _ => top.clone(),
        };
        let loss = (top.score - own.score).max(Score(0));
        let best = if loss == Score(0) { played } else { top.best? };
        (!limits.stop.is_raised()).then_some(Verdict {
            best,
            score: top.score,
            loss,
            exact: top.exact && own.exact,
        })
    }
}
