//! Exact solving: what can be asked for, what is answered, and the iterations that lead there.

use std::time::Duration;

use super::progress::{Progress, RootStatus, Unsolved};
use super::solver::{Detail, Solver};
use super::{Engine, Line, RootMove, root_moves, selective_passes};
use crate::game::Game;
use crate::othello::eval::Incremental;
use crate::othello::search::Confidence;
use crate::othello::{Evaluator, Move, Position};
use crate::search::{Budget, Halted, Limits};

/// The midgame search that orders the root's moves and gives MTD(f) its guess stops this far short of the end.
const PRESEARCH_REDUCTION: u32 = 11;
/// It also stops at a quarter of 2^empties nodes, a few hundredths of the usual solve, or at 2^this.
const PRESEARCH_MAX_NODE_BITS: u32 = 28;
/// In a solve that may be resumed, it begins no new depth once this part of the limits has gone.
const PRESEARCH_PARTS: u32 = 8;

/// What to prove. The default is the exact score of the best move.
///
/// ```
/// use dawnstone::othello::Goal;
///
/// let which_moves_win = Goal::default().with_outcome_only(true).with_all_moves(true);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Goal {
    /// Prove only a win, draw or loss, which is quicker. Scores are then 1, 0 and −1.
    pub outcome_only: bool,
    /// Score every move.
    pub all_moves: bool,
}

impl Goal {
    /// Sets whether to prove only a win, draw or loss, rather than the exact score.
    #[must_use]
    pub fn with_outcome_only(self, outcome_only: bool) -> Goal {
        Goal { outcome_only, ..self }
    }

    /// Sets whether to score every move, rather than only the best.
    #[must_use]
    pub fn with_all_moves(self, all_moves: bool) -> Goal {
        Goal { all_moves, ..self }
    }
}

/// What orders the root's moves for a solve.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    /// A midgame search.
    Afresh,
    /// What an earlier part of the solve has found, if that is enough.
    Subtrees,
}

/// A solved position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// A move that attains the score: a pass when that is forced, and `None` when the game is over.
    pub best: Option<Move>,
    /// The result of best play for the side to move, in discs; its sign if only the outcome was asked.
    pub score: i32,
    /// The best move's line, or every move's, best first. For the outcome only, a line is one move.
    pub lines: Vec<Line>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl<E: Evaluator> Engine<E> {
    /// Proves the result of best play, unless the node limit, the time or the stop flag ends it first.
    /// A limit on depth is ignored.
    ///
    /// Twenty empty squares take a fraction of a second, and each one more about doubles that.
    ///
    /// ```
    /// use dawnstone::othello::{Engine, Goal, Position};
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let position: Position = "e6f4e3f6g5d6e7f5".parse()?; // c5 would wipe white out
    /// let mut engine = Engine::new(Settings::default())?;
    /// assert_eq!(engine.solve(&position, Goal::default(), &Limits::default())?.score, 64);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn solve(&mut self, position: &Position, goal: Goal, limits: &Limits) -> Result<Solution, Unsolved> {
        self.solve_with(position, goal, limits, |_| {})
    }

    /// [`solve`](Self::solve), calling `report` up to ten times a second from a searching thread.
    pub fn solve_with(
        &mut self,
        position: &Position,
        goal: Goal,
        limits: &Limits,
        report: impl Fn(Progress) + Sync,
    ) -> Result<Solution, Unsolved> {
        self.begin_solve();
        self.solve_from(Start::Afresh, position, goal, limits, &report)
    }

    /// Solves on from the [subtrees](Self::subtree) that the transposition table holds.
    pub(crate) fn continue_solve(
        &self,
        position: &Position,
        goal: Goal,
        limits: &Limits,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Solution, Unsolved> {
        self.solve_from(Start::Subtrees, position, goal, limits, report)
    }

    fn solve_from(
        &self,
        start: Start,
        position: &Position,
        goal: Goal,
        limits: &Limits,
        report: &(dyn Fn(Progress) + Sync),
    ) -> Result<Solution, Unsolved> {
        let status = RootStatus::new(goal.outcome_only);
        let heartbeat = |budget: &Budget| report(status.progress(budget));
        let budget = Budget::new(limits).with_heartbeat(&heartbeat);
        let board = position.board();
        let mut moves = root_moves(board, &position.moves());

        let Ok(lines) = self.solve_moves(&budget, &status, &mut moves, board.empties().len(), goal, start)
        else {
            return Err(Unsolved(status.progress(&budget)));
        };
        let score = match lines.first() {
            Some(line) => line.score.0 / 100,
            None if goal.outcome_only => board.final_score().signum(),
            None => board.final_score(),
        };
        let best = lines.first().map(|line| line.mv);
        Ok(Solution { best, score, lines, nodes: budget.nodes(), elapsed: budget.elapsed() })
    }

    fn solve_moves(
        &self,
        budget: &Budget,
        status: &RootStatus,
        moves: &mut [RootMove],
        empties: u32,
        goal: Goal,
        start: Start,
    ) -> Result<Vec<Line>, Halted> {
        let multi_pv = if goal.all_moves { moves.len().max(1) } else { 1 };
        let are_exact = |lines: &[Line]| lines.iter().all(|line| line.exact);
        let guess = |lines: &[Line], confidence| {
            if let Some(line) = lines.first() {
                status.guess(line.mv, line.score, confidence);
            }
        };

        // Step 1. A midgame search orders the moves and guesses the score. It may also prove a wipe-out.
        let mut lines = self.search_first_ply(budget, moves, multi_pv);
        guess(&lines, 0);
        let is_ordered = start == Start::Subtrees && self.order_by_subtrees(moves);
        let last_depth = if is_ordered { 1 } else { empties.saturating_sub(PRESEARCH_REDUCTION) };
        for depth in 2..=last_depth {
            let max_nodes = 1 << (empties - 2).min(PRESEARCH_MAX_NODE_BITS);
            // This search is lost when a part of a solve ends, so it must leave time for the rest.
            let has_had_its_share = start == Start::Subtrees && budget.has_spent_one_of(PRESEARCH_PARTS);
            if budget.nodes() >= max_nodes || has_had_its_share || are_exact(&lines) {
                break;
            }
            lines = self.search_depth(budget, moves, depth, multi_pv)?;
            guess(&lines, 0);
        }
        if !goal.outcome_only && are_exact(&lines) {
            return Ok(lines);
        }

        // Step 2. Selective searches to the end improve the guess, and leave TT moves and proofs for the exact one.
        let detail = if goal.outcome_only { Detail::Outcome } else { Detail::Pv };
        for confidence in selective_passes(empties) {
            let lines =
                self.solver().search(budget, &RootStatus::default(), moves, confidence, multi_pv, detail)?;
            guess(&lines, confidence.percent());
        }

        // Step 3. The exact search. Only this one bounds the root's score.
        self.solver().search(budget, status, moves, Confidence::FULL, multi_pv, detail)
    }

    pub(super) fn solver(&self) -> Solver<'_> {
        let network = self.evaluator.incremental().solver_network();
        Solver { network, resources: &self.resources, caches: &self.caches }
    }
}
