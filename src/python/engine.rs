//! An engine of either game. An analysis and its lines are dicts, with the keys of the commands' JSON.

use std::time::Duration;

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;
use pythonize::pythonize;

use super::board::{Board, names};
use super::book::Book;
use super::errors::invalid;
use super::split::{PlainJob, job_of};
use super::waiting::interruptibly;
use crate::arena::{Either, Playable, either, map_either};
use crate::game::Game;
use crate::gomoku::{self, Threats, Verdict};
use crate::othello::{self, Goal};
use crate::search::{self, Engine as _, Limits, Settings, Stop};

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

struct Searcher<G: Playable> {
    engine: G::Engine,
    /// The one that was given, if any.
    network: Option<<G::Engine as search::Engine>::Network>,
}

impl<G: Playable> Searcher<G> {
    fn new(settings: Settings, weights: Option<&[u8]>) -> PyResult<Self> {
        let network = weights.map(G::Engine::read_network).transpose().map_err(invalid)?;
        Ok(Self { engine: G::Engine::build(settings, network.clone())?, network })
    }

    /// The position on `board`, if this engine can search it.
    fn position<'a>(&self, board: &'a Board) -> PyResult<&'a G> {
        let position = board.position()?;
        if let Some(network) = &self.network {
            G::Engine::check_network(network, position).map_err(invalid)?;
        }
        Ok(position)
    }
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
    ) -> PyResult<Bound<'py, PyAny>> {
        either!(&mut self.0, searcher => {
            let position = searcher.position(board)?;
            let analysis = interruptibly(py, 1, |stop| {
                let engine = &mut searcher.engine;
                let limits = bounds.limits(stop);
                Ok(match book {
                    Some(book) => book.of()?.analyze_among(engine, position, &position.moves(), &limits, lines, &mut |_| {})?,
                    None => engine.analyze_with(position, &limits, lines, |_| {}),
                })
            })?;
            Ok(pythonize(py, &analysis)?)
        })
    }

    fn solve_othello<'py>(
        &mut self,
        py: Python<'py>,
        board: &Board,
        bounds: Bounds,
        wld: bool,
        all_moves: bool,
        book: Option<&Book>,
    ) -> PyResult<OthelloSolution<'py>> {
        let Either::Othello(searcher) = &mut self.0 else { return Err(invalid("the engine is Gomoku's")) };
        let position = searcher.position(board)?;
        let goal = Goal::default().with_outcome_only(wld).with_all_moves(all_moves);
        let solution = interruptibly(py, 1, |stop| {
            let limits = bounds.limits(stop);
            let solved = match book {
                Some(book) => book.of::<othello::Position>()?.solve(
                    &mut searcher.engine,
                    position,
                    goal,
                    &limits,
                    |_| {},
                )?,
                None => searcher.engine.solve(position, goal, &limits),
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
        let Either::Othello(searcher) = &mut self.0 else { return Err(invalid("the engine is Gomoku's")) };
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
        let Either::Gomoku(searcher) = &mut self.0 else { return Err(invalid("the engine is Othello's")) };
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
