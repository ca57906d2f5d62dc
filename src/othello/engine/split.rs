//! One solve as a series of independent jobs, for workers that share no memory.
//!
//! The top few plies of the tree are kept in one place, with an estimate and bounds for each position at their foot. A job is a
//! null-window search of one of those. To prove a score takes two tests: that the root beats the odd number below it, and
//! that it does not beat the one above. Each needs only the best move where that is expected to fail high, and every move
//! elsewhere, and all those jobs can run at once. As on one machine, selective passes come first, and correct the estimates.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::{Engine, root_moves, selective_passes};
use crate::game::{Color, Game};
use crate::othello::search::Confidence;
use crate::othello::{Board, Evaluator, Move, Position};
use crate::search::{Budget, Limits};

/// The plies that are kept: at least, and at most.
const LEAST_PLIES: u32 = 2;
const MOST_PLIES: u32 = 4;
/// A job with more empty squares is long enough to be a loss if its worker dies.
const JOB_EMPTIES: u32 = 30;
/// The first estimates look about this far ahead of the root.
const ESTIMATE_PLIES: u32 = 10;

/// A null-window search that decides whether a board scores more than `alpha`. [`Engine::run_solve_job`] runs it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct SolveJob {
    /// The board.
    pub board: Board,
    /// An odd number of discs.
    pub alpha: i32,
    /// How sure the search must be before it prunes, in percent. At 100 its answer is a proof.
    pub confidence: u8,
}

impl SolveJob {
    /// The job with these parts.
    pub fn new(board: Board, alpha: i32, confidence: u8) -> SolveJob {
        SolveJob { board, alpha: alpha.clamp(-63, 63) | 1, confidence }
    }
}

impl<E: Evaluator> Engine<E> {
    /// Runs the job, and returns a bound on the board's score in discs and the number of nodes searched. The bound is a
    /// lower bound if it is above alpha, and otherwise an upper bound. Returns `None` if a limit is reached first.
    ///
    /// It is quicker on an engine that has run the board's earlier jobs.
    pub fn run_solve_job(&mut self, job: SolveJob, limits: &Limits) -> Option<(i32, u64)> {
        self.resources.table.begin_search();
        let budget = Budget::new(limits);
        let SolveJob { board, alpha, confidence } = SolveJob::new(job.board, job.alpha, job.confidence);
        let confidence = Confidence::within(confidence);
        for lower in selective_passes(board.empties().len()).filter(|&lower| lower < confidence) {
            self.solver().null_window(&budget, board, alpha, lower).ok()?;
        }
        let bound = self.solver().null_window(&budget, board, alpha, confidence).ok()?;
        Some((bound, budget.nodes()))
    }
}

/// What is known of a board at the foot of the kept plies.
#[derive(Clone, Copy, Debug)]
struct Leaf {
    /// In hundredths.
    estimate: i32,
    /// In discs, at the confidence of the current pass.
    lower: i32,
    upper: i32,
}

/// A solve that hands out [jobs](SolveJob) until it has a result. They may be run anywhere, in any order, and more
/// than once: the score is always the exact one.
///
/// ```
/// use dawnstone::othello::{Engine, Position, SplitSolve};
/// use dawnstone::search::{Limits, Settings};
///
/// let position: Position = "e6f4e3f6g5d6e7f5".parse()?;
/// let mut engine = Engine::new(Settings::default())?;
/// let mut solve = SplitSolve::new(&mut engine, &position, false, 1);
/// while let Some(&job) = solve.jobs().first() {
///     let (bound, _nodes) = engine.run_solve_job(job, &Limits::default()).unwrap();
///     solve.record(job, bound);
/// }
/// assert_eq!(solve.result(), Some((Some("c5".parse()?), 64)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SplitSolve {
    root: Board,
    /// No score is told apart beyond this, to either side.
    window: i32,
    /// The moves of each board above the leaves, and where they lead.
    moves: HashMap<Board, Vec<(Move, Board)>>,
    leaves: HashMap<Board, Leaf>,
    /// The passes that are not finished, the current one last.
    passes: Vec<Confidence>,
}

impl SplitSolve {
    /// Starts solving `position`, with enough jobs to keep this number of `workers` busy. With `outcome_only` it proves
    /// only a win, draw or loss. `engine` makes the first estimates, which can take a few seconds.
    pub fn new<E: Evaluator>(
        engine: &mut Engine<E>,
        position: &Position,
        outcome_only: bool,
        workers: usize,
    ) -> Self {
        let root = position.board();
        let empties = root.empties().len();
        let mut passes: Vec<_> = selective_passes(empties).chain([Confidence::FULL]).collect();
        passes.reverse();
        let window = if outcome_only { 2 } else { 64 };
        let mut solve = SplitSolve { root, window, moves: HashMap::new(), leaves: HashMap::new(), passes };
        // Each further ply makes about three times as many jobs.
        let plies =
            (LEAST_PLIES + workers.max(1).ilog(3)).max(empties.saturating_sub(JOB_EMPTIES)).min(MOST_PLIES);
        solve.expand(engine, root, plies, &Limits::default().with_depth(ESTIMATE_PLIES - plies));
        solve.end_finished_passes();
        solve
    }

    fn expand<E: Evaluator>(&mut self, engine: &mut Engine<E>, board: Board, plies: u32, limits: &Limits) {
        let position = Position::new(board, Color::Black);
        if self.moves.contains_key(&board) || self.leaves.contains_key(&board) {
            return;
        }
        if plies == 0 || board.is_over() {
            let estimate = engine.analyze(&position, limits).score.hundredths();
            self.leaves.insert(board, Leaf { estimate, lower: -64, upper: 64 });
            return;
        }
        let moves: Vec<_> =
            root_moves(board, &position.moves()).iter().map(|next| (next.mv, next.board)).collect();
        for &(_, next) in &moves {
            self.expand(engine, next, plies - 1, limits);
        }
        self.moves.insert(board, moves);
    }

    /// What the leaves make of `board`, by negamax.
    fn backed_up(&self, board: Board) -> Leaf {
        let Some(moves) = self.moves.get(&board) else {
            let score = board.final_score();
            return if board.is_over() {
                Leaf { estimate: 100 * score, lower: score, upper: score }
            } else {
                self.leaves[&board]
            };
        };
        let mut best = Leaf { estimate: -6400, lower: -64, upper: -64 };
        for &(_, next) in moves {
            let Leaf { estimate, lower, upper } = self.backed_up(next);
            best = Leaf {
                estimate: best.estimate.max(-estimate),
                lower: best.lower.max(-upper),
                upper: best.upper.max(-lower),
            };
        }
        best
    }

    /// The root's bounds in the current pass, within the window.
    fn root_bounds(&self) -> (i32, i32) {
        let Leaf { lower, upper, .. } = self.backed_up(self.root);
        (lower.clamp(-self.window, self.window), upper.clamp(-self.window, self.window))
    }

    /// The jobs that are needed now, with any that are running. There are none once the position is solved.
    pub fn jobs(&self) -> Vec<SolveJob> {
        let Some(&confidence) = self.passes.last() else { return Vec::new() };
        let (lower, upper) = self.root_bounds();
        let guess = ((self.backed_up(self.root).estimate + 100).div_euclid(200) * 2).clamp(lower, upper);
        let mut jobs = Vec::new();
        for alpha in [guess - 1, guess + 1].into_iter().filter(|alpha| (lower..upper).contains(alpha)) {
            self.add_jobs(SolveJob { board: self.root, alpha, confidence: confidence.percent() }, &mut jobs);
        }
        jobs
    }

    /// Adds the jobs that the answer to `question` needs. The bounds of its board must leave that open.
    fn add_jobs(&self, question: SolveJob, jobs: &mut Vec<SolveJob>) {
        let SolveJob { board, alpha, .. } = question;
        let Some(moves) = self.moves.get(&board) else {
            jobs.extend((!jobs.contains(&question)).then_some(question));
            return;
        };
        let mut open: Vec<_> = moves.iter().map(|&(_, next)| (next, self.backed_up(next))).collect();
        open.retain(|(_, known)| -known.lower > alpha);
        open.sort_by_key(|(_, known)| Reverse(-known.estimate));
        if open.first().is_some_and(|(_, best)| -best.estimate > 100 * alpha) {
            open.truncate(1);
        }
        for (next, _) in open {
            self.add_jobs(SolveJob { board: next, alpha: -alpha, ..question }, jobs);
        }
    }

    /// Records the `bound` that a job has found. It is safe to record a job that is no longer needed.
    pub fn record(&mut self, job: SolveJob, bound: i32) {
        let is_current = self.passes.last().is_some_and(|pass| pass.percent() == job.confidence);
        let Some(leaf) = self.leaves.get_mut(&job.board).filter(|_| is_current) else { return };
        // Two selective searches can contradict each other, and then the earlier stands.
        let nearest = bound.clamp(leaf.lower, leaf.upper);
        if bound > job.alpha {
            leaf.lower = nearest;
        } else {
            leaf.upper = nearest;
        }
        leaf.estimate = leaf.estimate.clamp(100 * leaf.lower, 100 * leaf.upper);
        self.end_finished_passes();
    }

    fn end_finished_passes(&mut self) {
        while let (lower, upper) = self.root_bounds()
            && lower == upper
            && self.passes.pop().is_some()
            && !self.passes.is_empty()
        {
            for leaf in self.leaves.values_mut() {
                *leaf = Leaf { lower: -64, upper: 64, ..*leaf };
            }
        }
    }

    /// The best move and the score, as in a [`Solution`](super::Solution), once the position is solved.
    pub fn result(&self) -> Option<(Option<Move>, i32)> {
        let (score, _) = self.root_bounds();
        let moves = self.moves.get(&self.root).into_iter().flatten();
        let best = moves.min_by_key(|&&(_, next)| self.backed_up(next).upper).map(|&(mv, _)| mv);
        self.passes.is_empty().then_some((best, if self.window < 64 { score.signum() } else { score }))
    }
}
