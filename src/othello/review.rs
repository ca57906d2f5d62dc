//! Judging the moves of a game.
//!
//! The game is searched from its end back to its start. The move that was played is worth what the next position
//! was found to be worth, and only the other moves are searched. So each score follows from the one before it
//! and that move's loss, and what the end of the game shows is known from the beginning.

use super::{Analysis, Engine, Evaluator, Move, Position, Score};
use crate::game::{Color, Game, Record, Symmetry};
use crate::search::Limits;

/// A move that seems better than the one played is searched again, this much deeper.
const CONFIRMING_PLIES: u32 = 2;
/// A guess that is nearer to zero than this counts as a draw, and a guessed loss below it decides nothing.
const DOUBT: Score = Score::from_discs(2);
/// In a level game, some guessed loss is likely to be this large by chance.
const CHANCE_LOSS: Score = Score::from_discs(6);

/// What the engine makes of a game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each move, passes included.
    pub moves: Vec<Reviewed>,
    /// The place among them of the move that decided the game: the last one that threw away a win or a draw.
    /// If the game was lost little by little, it is the loser's worst move.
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
    fn is_a_clear_loss(&self) -> bool {
        self.loss >= DOUBT
    }

    fn changes_the_result(&self) -> bool {
        let result = |score: Score| (score.0 / DOUBT.0).signum();
        self.is_a_clear_loss() && result(self.score) != result(self.score - self.loss)
    }
}

fn turning_point(moves: &[Reviewed]) -> Option<usize> {
    let last = moves.last()?;
    let lead = last.score - last.loss;
    let loser = (lead.0.abs() >= DOUBT.0).then_some(if lead.0 < 0 { last.side } else { !last.side });
    let mistakes =
        (0..moves.len()).filter(|&ply| Some(moves[ply].side) == loser && moves[ply].is_a_clear_loss());
    let decides = |reviewed: &Reviewed| {
        reviewed.changes_the_result() && (loser.is_some() || reviewed.exact || reviewed.loss > CHANCE_LOSS)
    };
    moves.iter().rposition(decides).or(mistakes.max_by_key(|&ply| moves[ply].loss))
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
        let last = self.analyze(record.position(), &limits(record.position()));
        let (mut next, mut moves) = ((last.score, last.exact), Vec::new());
        for (position, played) in record.steps().collect::<Vec<_>>().into_iter().rev() {
            let (own, side, limits) = (-next.0, position.turn(), limits(&position));
            let mut reviewed = Reviewed {
                side,
                played,
                best: played,
                score: own,
                loss: Score(0),
                line: Vec::new(),
                exact: next.1,
            };
            let other = self.best_other(&position, played, own, &limits);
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
        Some(Review { turning_point: turning_point(&moves), moves })
    }

    /// The best move but for `played`, which scores `own`, and its mirror images.
    fn best_other(&mut self, position: &Position, played: Move, own: Score, limits: &Limits) -> Analysis {
        let (board, mut others) = (position.board(), position.moves());
        for symmetry in Symmetry::ALL.into_iter().filter(|&symmetry| board.transform(symmetry) == board) {
            others.retain(|mv| *mv != played.transform(symmetry));
        }
        let first = self.analyze_moves(board, &others, limits, 1, &mut |_| {});
        if first.exact || first.score <= own {
            return first;
        }
        // The best of several guesses is often the one that errs the most, so two searches must agree.
        let mut deeper = limits.clone();
        deeper.depth = deeper.depth.map(|depth| depth.saturating_add(CONFIRMING_PLIES));
        let second = self.analyze_moves(board, first.best.as_slice(), &deeper, 1, &mut |_| {});
        // Even a proof about this move says nothing of the others.
        if second.score < first.score { Analysis { exact: false, ..second } } else { first }
    }
}
