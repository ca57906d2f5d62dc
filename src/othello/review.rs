//! Judging the moves of a game.
//!
//! The game is searched from its end back to its start. The move that was played is worth what the next position
//! was found to be worth, and only the other moves are searched. So each score follows from the one before it
//! and that move's loss, and what the end of the game shows is known from the beginning.

use super::{Engine, Evaluator, Move, Position, Score};
use crate::game::{Color, Game, Record};
use crate::search::Limits;

/// What the engine makes of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, passes included.
    pub moves: Vec<Reviewed>,
    /// The place among them of the move that decided the game: the last one that threw away a win or a draw.
    pub turning_point: Option<usize>,
}

/// What the engine makes of one move that was played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reviewed {
    /// The side that played it.
    pub side: Color,
    /// The move.
    pub played: Move,
    /// The best move: the one that was played, if nothing is better.
    pub best: Move,
    /// The best move's score, for that side.
    pub score: Score,
    /// How much worse the played move is. Never negative.
    pub loss: Score,
    /// The better line, from the best move on. It is empty if nothing was lost.
    pub line: Vec<Move>,
    /// Whether the score and the loss are proven.
    pub exact: bool,
}

impl Reviewed {
    /// Whether it changed the likely result. A guess within a disc of zero counts as a draw.
    fn changes_the_result(&self) -> bool {
        let result = |score: Score| (score.0 / 100).signum();
        result(self.score) != result(self.score - self.loss)
    }
}

impl<E: Evaluator> Engine<E> {
    /// Compares each move of a game with the best, searching each position within the `limits` that it is given.
    /// `None` if their stop flag is raised.
    ///
    /// ```
    /// use dawnstone::othello::Engine;
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let mut engine = Engine::new(Settings::default())?;
    /// let review = engine.review(&"e6f4e3f6g5d6e7f5c5".parse()?, |_| Limits::default().with_depth(6)).unwrap();
    /// assert!(review.moves[7].loss.discs() > 40.0, "f5 let black take every disc");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn review(
        &mut self,
        record: &Record<Position>,
        limits: impl Fn(&Position) -> Limits,
    ) -> Option<Review> {
        let last = self.analyze(record.position(), &limits(record.position()));
        let (mut next, mut moves) = ((last.score, last.exact), Vec::new());
        for (position, played) in record.steps().collect::<Vec<_>>().into_iter().rev() {
            let (mut others, limits) = (position.moves(), limits(&position));
            others.retain(|mv| *mv != played);
            let (own, side) = (-next.0, position.turn());
            let mut reviewed = Reviewed {
                side,
                played,
                best: played,
                score: own,
                loss: Score(0),
                line: Vec::new(),
                exact: next.1,
            };
            let other = self.analyze_moves(position.board(), &others, &limits, 1, |_| {});
            if let Some(best) = other.best {
                reviewed.exact &= other.exact || own == Score::MAX;
                if other.score > own {
                    reviewed = Reviewed {
                        best,
                        score: other.score,
                        loss: other.score - own,
                        line: other.pv,
                        ..reviewed
                    };
                }
            }
            if limits.stop.is_raised() {
                return None;
            }
            next = (reviewed.score, reviewed.exact);
            moves.push(reviewed);
        }
        moves.reverse();
        Some(Review { turning_point: moves.iter().rposition(Reviewed::changes_the_result), moves })
    }
}
