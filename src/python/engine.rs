//! An engine of either game. An analysis, its lines and the moves of a review are dicts, with the keys of the commands' JSON.

use std::time::Duration;

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pythonize::pythonize;

use super::board::{Board, names};
use super::book::Book;
use super::errors::invalid;
use super::progress::watched;
use super::split::{PlainJob, job_of};
use super::waiting::interruptibly;
use crate::arena::{Either, Playable, either, map_either};
use crate::gomoku::{self, Threats, Verdict};
use crate::othello::{self, Goal, Progress};
use crate::search::{self, Analysis, Engine as _, Limits, Settings, Stop, watched_limits};

/// The package's `Limits`.
#[derive(Clone, Copy, FromPyObject)]
pub struct Bounds {
    depth: Option<u32>,
    pub nodes: Option<u64>,
    time: Option<f64>,
}

impl Bounds {
    /// A time too long to count is no limit.
    pub fn duration(self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.time?).ok()
    }

    pub fn limits(self, stop: &Stop) -> Limits {
        Limits { depth: self.depth, nodes: self.nodes, time: self.duration(), ..Limits::default() }
            .with_stop(stop)
    }
}

/// The network that the caller has given in place of the built-in one, if any.
pub struct GivenNetwork<G: Playable>(Option<<G::Engine as search::Engine>::Network>);

impl<G: Playable> GivenNetwork<G> {
    pub fn read(weights: Option<&[u8]>) -> PyResult<Self> {
        let network = weights.map(G::Engine::read_network).transpose();
        let hint = "expected the path of a network that `dawnstone GAME train` has made";
        Ok(Self(network.map_err(|fault| invalid(format!("weights: {fault}: {hint}")))?))
    }

    /// Checks that it was trained for the rule of `position`.
    pub fn check(&self, position: &G) -> Result<(), <G::Engine as search::Engine>::NetworkError> {
        self.0.iter().try_for_each(|network| G::Engine::check_network(network, position))
    }

    pub fn engine(&self, settings: Settings) -> PyResult<G::Engine> {
        Ok(G::Engine::build(settings, self.0.clone())?)
    }
}

struct Searcher<G: Playable> {
    engine: G::Engine,
    network: GivenNetwork<G>,
}

impl<G: Playable> Searcher<G> {
    fn new(settings: Settings, weights: Option<&[u8]>) -> PyResult<Self> {
        let network = GivenNetwork::read(weights)?;
        Ok(Self { engine: network.engine(settings)?, network })
    }

    /// The position on `board`, if this engine can search it.
    fn position<'a>(&self, board: &'a Board) -> PyResult<&'a G> {
        let position = board.position()?;
        self.network.check(position).map_err(invalid)?;
        Ok(position)
    }

    fn analyze<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        lines: usize,
        book: Option<&Book>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let position = self.position(board)?;
        let engine = &mut self.engine;
        let analysis = watched(py, progress, |stop, watcher| {
            let mut limits = bounds.limits(stop);
            // An infinite time sets no limit, and must not get the default.
            if bounds.time.is_none() {
                limits = limits.or_one_second();
            }
            let moves = position.moves();
            let report = &mut |so_far: &Analysis<G>| watcher.tell(so_far);
            Ok(match book {
                Some(book) => book.of()?.analyze_among(engine, position, &moves, &limits, lines, report)?,
                None => engine.analyze_among(position, &moves, &limits, lines, report),
            })
        })?;
        Ok(pythonize(py, &analysis)?)
    }

    fn review<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        book: Option<&Book>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        self.position(board)?;
        let record = board.record::<G>()?;
        let engine = &mut self.engine;
        let review = watched(py, progress, |stop, watcher| {
            let limits = watched_limits(record, bounds.limits(stop), |done, all| watcher.tell(&[done, all]));
            let review = match book {
                Some(book) => book.of()?.review(engine, record, limits)?,
                None => engine.review_by(record, limits),
            };
            review.ok_or_else(|| PyTimeoutError::new_err("the review was stopped"))
        })?;
        Ok(pythonize(py, &review)?)
    }
}

/// The fields of the package's `othello.Progress`.
fn solve_progress(Progress { lower, upper, estimate, nodes, elapsed }: Progress) -> serde_json::Value {
    serde_json::json!({
        "lower": lower,
        "upper": upper,
        "best": estimate.map(|estimate| estimate.best.to_string()),
        "estimate": estimate.map(|estimate| estimate.score.discs()),
        "confidence": estimate.map_or(0, |estimate| estimate.confidence),
        "nodes": nodes,
        "seconds": elapsed.as_secs_f64(),
    })
}

#[derive(IntoPyObject)]
struct OthelloSolution<'py> {
    best: Option<String>,
    score: i32,
    lines: Bound<'py, PyAny>,
    nodes: u64,
    seconds: f64,
}

#[derive(IntoPyObject)]
struct GomokuSolution {
    result: &'static str,
    line: Vec<String>,
    nodes: u64,
    seconds: f64,
}

#[pyclass(module = "dawnstone._native")]
pub struct Engine(Either<Searcher<othello::Position>, Searcher<gomoku::Position>>);

#[pymethods]
impl Engine {
    /// An engine for the game that is on `like`.
    #[new]
    fn new(
        py: Python,
        like: &Board,
        threads: usize,
        hash_megabytes: usize,
        weights: Option<&[u8]>,
    ) -> PyResult<Self> {
        let settings = Settings::default().with_threads(threads).with_hash_megabytes(hash_megabytes);
        py.detach(|| Ok(Self(map_either!(like.0, _ => Searcher::new(settings, weights)?))))
    }

    fn clear(&mut self, py: Python) {
        py.detach(|| either!(&mut self.0, searcher => searcher.engine.clear()));
    }

    fn analyze<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        lines: usize,
        book: Option<&Book>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        either!(&mut self.0, searcher => searcher.analyze(py, board, bounds, lines, book, progress))
    }

    fn review<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        book: Option<&Book>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        either!(&mut self.0, searcher => searcher.review(py, board, bounds, book, progress))
    }

    fn solve_othello<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        goal: (bool, bool),
        book: Option<&Book>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<OthelloSolution<'py>> {
        let Either::Othello(searcher) = &mut self.0 else {
            return Err(invalid("this engine plays Gomoku: expected an othello.Engine"));
        };
        let position = searcher.position(board)?;
        let (wld, all_moves) = goal;
        let goal = Goal::default().with_outcome_only(wld).with_all_moves(all_moves);
        let solution = watched(py, progress, |stop, watcher| {
            let limits = bounds.limits(stop);
            let report = |so_far| watcher.tell(&solve_progress(so_far));
            let solved = match book {
                Some(book) => book.of::<othello::Position>()?.solve(
                    &mut searcher.engine,
                    position,
                    goal,
                    &limits,
                    report,
                )?,
                None => searcher.engine.solve_with(position, goal, &limits, report),
            };
            solved.map_err(|unsolved| PyTimeoutError::new_err(unsolved.to_string()))
        })?;
        Ok(OthelloSolution {
            best: solution.best.map(|mv| mv.to_string()),
            score: solution.score,
            lines: pythonize(py, &solution.lines)?,
            nodes: solution.nodes,
            seconds: solution.elapsed.as_secs_f64(),
        })
    }

    /// The bound that one job of a `SplitSolve` finds, and its nodes.
    fn run_solve_job(&mut self, py: Python, job: PlainJob) -> PyResult<(i32, u64)> {
        let Either::Othello(searcher) = &mut self.0 else {
            return Err(invalid("this engine plays Gomoku: expected an othello.Engine"));
        };
        let job = job_of(job)?;
        interruptibly(py, 1, |stop| {
            let found = searcher.engine.run_solve_job(job, &Limits::default().with_stop(stop));
            found.ok_or_else(|| PyTimeoutError::new_err("the job was stopped"))
        })
    }

    fn solve_gomoku(
        &mut self,
        py: Python,
        board: &Board,
        bounds: Bounds,
        vcf: bool,
        any_move: bool,
        book: Option<&Book>,
    ) -> PyResult<GomokuSolution> {
        let Either::Gomoku(searcher) = &mut self.0 else {
            return Err(invalid("this engine plays Othello: expected a gomoku.Engine"));
        };
        let position = searcher.position(board)?;
        let threats = match (vcf, any_move) {
            (true, true) => return Err(invalid("vcf and any_move are both set: expected at most one")),
            (true, _) => Threats::Fours,
            (_, true) => Threats::AnyMove,
            _ => Threats::Vct,
        };
        let solution = interruptibly(py, 1, |stop| {
            let limits = bounds.limits(stop);
            Ok(match book {
                Some(book) => {
                    book.of::<gomoku::Position>()?.solve(&mut searcher.engine, position, threats, &limits)?
                }
                None => searcher.engine.solve(position, threats, &limits),
            })
        })?;
        let (result, line) = match solution.verdict {
            Verdict::Win(line) => ("win", names(&line)),
            Verdict::None => ("none", Vec::new()),
            Verdict::Unknown => ("unknown", Vec::new()),
        };
        Ok(GomokuSolution { result, line, nodes: solution.nodes, seconds: solution.elapsed.as_secs_f64() })
    }
}
