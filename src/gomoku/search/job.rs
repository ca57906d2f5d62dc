//! One search from start to end: iterative deepening, by a [`Team`] of threads.
//!
//! All threads search the same iteration. The first to finish it publishes its result, and that starts the next. Between
//! iterations, one of them [consults the solver](super::consultation).

use std::sync::{Mutex, PoisonError};

use super::consultation::Consultation;
use super::root::Root;
use super::{MAX_DEPTH, Searcher};
use crate::game::Game;
use crate::gomoku::board::Board;
use crate::gomoku::score::{self, WON};
use crate::gomoku::solve::ends_in_a_win;
use crate::gomoku::team::Team;
use crate::gomoku::{Analysis, Engine, Line, Point, Position};
use crate::search::{Budget, Limits};
use crate::simd::{Backend, dispatch};

/// Once the result is proved, this many more iterations look for a shorter win or a longer defence.
const ITERATIONS_AFTER_PROOF: u32 = 4;

/// What a search is for, which decides what it does about a win.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It gives the solver a head start, and shortens a win while the limits allow.
    Analysis,
    /// It shortens a win briefly, to save the clock.
    Play,
    /// It gives the solver more nodes, and ends as soon as it has a whole line.
    Proof,
}

pub type Report<'a> = &'a mut (dyn FnMut(&Analysis) + Send);

pub struct Job<'a, 'r> {
    pub position: &'a Position,
    pub purpose: Purpose,
    pub limits: &'a Limits,
    pub budget: &'a Budget<'a>,
    pub team: Team,
    /// It is poisoned if the caller's report has panicked, and then every thread gives up.
    pub progress: Mutex<Progress<'r>>,
    pub consultation: Mutex<Consultation>,
}

/// What the threads have found so far.
pub struct Progress<'r> {
    pub root: Root,
    /// The last iteration that was finished.
    depth: u32,
    /// Whether that iteration must be repeated, since the solver has refuted one of its best moves.
    pub is_refuted: bool,
    proved_iterations: u32,
    /// Whether more iterations can add nothing.
    is_settled: bool,
    report: Report<'r>,
}

impl Engine {
    /// Searches for the best `lines` of `moves`, of which there must be at least one, all legal.
    #[expect(clippy::too_many_arguments, reason = "each caller gives each of them")]
    pub(in crate::gomoku) fn search(
        &self,
        position: &Position,
        moves: &[Point],
        lines: usize,
        purpose: Purpose,
        limits: &Limits,
        budget: &Budget,
        report: Report,
    ) -> Analysis {
        let network = self.network(position.rule());
        let tables = self.tables();
        dispatch!(self.resources.tier, |simd| {
            let mut board = Board::new(simd, position, network);
            let root = Root::new(&mut board, moves, lines);
            let progress = Progress {
                root,
                depth: 0,
                is_refuted: false,
                proved_iterations: 0,
                is_settled: false,
                report,
            };
            let (team, progress) = (Team::new(&self.resources), Mutex::new(progress));
            let job =
                Job { position, purpose, limits, budget, team, progress, consultation: Mutex::default() };
            // Setting up a board takes as long as a few dozen nodes, so one thread borrows this one.
            let spare = Mutex::new(Some(board));
            let take_board = || spare.lock().ok().and_then(|mut spare| spare.take());
            job.team.run(&self.resources, &|| {
                let board = take_board().unwrap_or_else(|| Board::new(simd, position, network));
                let mut searcher = Searcher::new(board, budget.meter(), tables, job.team.task());
                job.work(&mut searcher);
                *spare.lock().unwrap_or_else(PoisonError::into_inner) = Some(searcher.board);
            });
            let mut board = take_board().unwrap_or_else(|| Board::new(simd, position, network));
            job.describe(&mut board, &job.progress.lock().unwrap_or_else(PoisonError::into_inner))
        })
    }
}

impl Job<'_, '_> {
    /// One thread's part. `None` if it ends by a limit.
    fn work<'a, S: Backend>(&'a self, searcher: &mut Searcher<'a, S>) -> Option<()> {
        let last_depth = self.limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        loop {
            let progress = self.progress.lock().ok()?;
            let depth = progress.depth + u32::from(!progress.is_refuted);
            if progress.is_settled || depth > last_depth {
                break;
            }
            let mut root = progress.root.clone();
            let first_move = root.best()[0].point;
            searcher.task = self.team.task();
            drop(progress);

            let result = searcher.iterate(&mut root, depth);
            let mut progress = self.progress.lock().ok()?;
            if searcher.task.is_ended() {
                continue;
            }
            root.order_by_proofs();
            if result.is_err() {
                // A thread that has changed its mind has got further than one that has not.
                if progress.root.best()[0].point == first_move {
                    progress.root = root;
                }
                return None;
            }
            self.team.end_tasks();
            (progress.root, progress.depth, progress.is_refuted) = (root, depth, false);
            self.publish(&mut searcher.board, &mut progress);
            drop(progress);
            self.consult_solver(searcher);
        }
        self.shorten_win(searcher)
    }

    /// Reports what has been found, and decides whether that settles the search.
    pub(super) fn publish<S: Backend>(&self, board: &mut Board<S>, progress: &mut Progress) {
        let analysis = self.describe(board, progress);
        (progress.report)(&analysis);
        // The longest mate distance, if every line is proved.
        let longest = analysis.lines.iter().try_fold(0, |longest, line| Some(line.mate?.abs().max(longest)));
        let Some(longest) = longest else { return };
        progress.proved_iterations += 1;
        progress.is_settled = match self.purpose {
            Purpose::Proof => analysis.score <= -WON || ends_in_a_win(self.position, &analysis.pv),
            Purpose::Analysis | Purpose::Play => {
                progress.proved_iterations > ITERATIONS_AFTER_PROOF || longest <= 3
            }
        };
    }

    fn describe<S: Backend>(&self, board: &mut Board<S>, progress: &Progress) -> Analysis {
        let mut lines = Vec::new();
        for best in progress.root.best() {
            let mate = score::mate(best.score);
            let mut pv = [&[best.point], &best.continuation[..]].concat();
            if let Some(plies) = mate {
                let winner = if plies > 0 { self.position.turn() } else { !self.position.turn() };
                board.finish(winner, &mut pv);
            }
            lines.push(Line { mv: best.point, score: best.score, exact: mate.is_some(), mate, pv });
        }
        Analysis::new(lines, progress.depth, 0, self.budget)
    }
}
