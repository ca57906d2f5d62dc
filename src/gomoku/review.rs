//! Finding a game's mistakes.

use super::{Engine, Point, Position};
use crate::game::{Color, Game, Record};
use crate::search::Limits;

/// What the engine makes of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move.
    pub moves: Vec<Reviewed>,
}

/// How one move of a game compares with the best. [`Engine::review`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviewed {
    /// The side that played it.
    pub side: Color,
    /// The move.
    pub played: Point,
    /// The engine's move, or the one played if that is as good.
    pub best: Point,
    /// The best move's score for the side that moved, on the scale of [`Analysis`](super::Analysis).
    pub score: i32,
    /// How much lower the move that was played scores.
    pub loss: i32,
    /// The better line, from the best move on. It is empty if nothing was lost.
    pub line: Vec<Point>,
}

impl Engine {
    /// Compares each move of a game with the best. One that differs takes a second search within `limits`.
    /// `None` if their stop flag is raised.
    ///
    /// ```
    /// use dawnstone::gomoku::{Engine, Rule, parse_record};
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let game = parse_record("h8 g8 i8 a1 j8 a2 k8 a3 l8", Rule::Freestyle, 15)?;
    /// let (mut engine, limits) = (Engine::new(Settings::default())?, Limits::default().with_depth(4));
    /// let review = engine.review(&game, &limits).unwrap();
    /// let worst = review.moves.iter().max_by_key(|reviewed| reviewed.loss).unwrap();
    /// assert_eq!((worst.played, worst.best), ("a3".parse()?, "l8".parse()?));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(&mut self, record: &Record<Position>, limits: &Limits) -> Option<Review> {
        let moves = self.review_each(record, limits).collect();
        (!limits.stop.is_raised()).then_some(Review { moves })
    }

    /// [`review`](Self::review), a move at a time as the iterator is advanced. It ends early at the stop flag.
    pub fn review_each(
        &mut self,
        record: &Record<Position>,
        limits: &Limits,
    ) -> impl Iterator<Item = Reviewed> {
        record.steps().map_while(move |(position, played)| {
            let analysis = self.analyze(&position, limits);
            let best = analysis.best?;
            let mut loss = 0;
            if best != played {
                // The same depth makes the two scores comparable, unless a proof ended the first search early.
                let limits = if analysis.mate.is_some() {
                    limits.clone()
                } else {
                    limits.clone().with_depth(analysis.depth)
                };
                loss = (analysis.score
                    - self.analyze_among(&position, &[played], &limits, 1, &mut |_| {}).score)
                    .max(0);
            }
            let (best, line) = if loss == 0 { (played, Vec::new()) } else { (best, analysis.pv) };
            let (side, score) = (position.turn(), analysis.score);
            (!limits.stop.is_raised()).then_some(Reviewed { side, played, best, score, loss, line })
        })
    }
}
