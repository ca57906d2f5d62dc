//! What an analysis finds.

use std::time::Duration;

use crate::othello::{Board, Move, Score};
use crate::search::Budget;

/// The engine's view of a position. Scores are for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best move: a pass when that is forced, and `None` when the game is over.
    pub best: Option<Move>,
    /// The best move's score.
    pub score: Score,
    /// The plies searched; for a search to the end, the empty squares.
    pub depth: u32,
    /// How sure the search had to be before it skipped a line, in percent. At 100 it skipped none.
    pub confidence: u8,
    /// Whether the score is proven to be the result of best play.
    pub exact: bool,
    /// The expected line of play, from the best move on.
    pub pv: Vec<Move>,
    /// The best few moves, best first.
    pub lines: Vec<Line>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// One move, with its score and what is expected to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The move.
    pub mv: Move,
    /// Its score, for the side that plays it.
    pub score: Score,
    /// Whether the score is proven to be the result of best play after the move.
    pub exact: bool,
    /// The expected line of play, starting with the move.
    pub pv: Vec<Move>,
}

impl Analysis {
    pub(super) fn finished(board: Board) -> Analysis {
        let (score, elapsed) = (Score::from_discs(board.final_score()), Duration::ZERO);
        Analysis {
            best: None,
            score,
            depth: 0,
            confidence: 100,
            exact: true,
            pv: Vec::new(),
            lines: Vec::new(),
            nodes: 0,
            elapsed,
        }
    }

    /// `lines` must not be empty.
    pub(super) fn new(lines: Vec<Line>, depth: u32, confidence: u8, budget: &Budget) -> Analysis {
        let Line { mv, score, exact, pv } = lines[0].clone();
        Analysis {
            best: Some(mv),
            score,
            depth,
            confidence,
            exact,
            pv,
            lines,
            nodes: budget.nodes(),
            elapsed: budget.elapsed(),
        }
    }
}
