//! Each game's engine. Results are tuples, in the order of the fields of the package's classes.

use std::time::Duration;

use pyo3::exceptions::PyTimeoutError;
use pyo3::prelude::*;

use super::board::{Board, Hosted, names};
use super::errors::invalid;
use super::waiting::interruptibly;
use crate::gomoku::{self, Threats, Verdict};
use crate::othello::{self, Goal, Network};
use crate::search::{Limits, Settings, Stop};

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

/// Move, score, exact, mate and pv.
type Line = (String, f64, bool, Option<i32>, Vec<String>);
/// Best, score, exact, mate, pv, lines, depth, nodes and seconds.
type Analysis = (Option<String>, f64, bool, Option<i32>, Vec<String>, Vec<Line>, u32, u64, f64);
/// Best, score, lines, nodes and seconds.
type Solution = (Option<String>, i32, Vec<Line>, u64, f64);

fn settings(threads: usize, hash_megabytes: usize) -> Settings {
    Settings::default().with_threads(threads).with_hash_megabytes(hash_megabytes)
}

fn othello_lines(lines: &[othello::Line]) -> Vec<Line> {
    lines
        .iter()
        .map(|line| (line.mv.to_string(), line.score.discs(), line.exact, None, names(&line.pv)))
        .collect()
}

#[pyclass(module = "dawnstone._native")]
pub struct OthelloEngine(othello::Engine);

#[pymethods]
impl OthelloEngine {
    #[new]
    fn new(py: Python, threads: usize, hash_megabytes: usize, weights: Option<&[u8]>) -> PyResult<Self> {
        py.detach(|| {
            let network = weights.map(Network::from_bytes).transpose().map_err(invalid)?.unwrap_or_default();
            Ok(Self(othello::Engine::with_evaluator(network, settings(threads, hash_megabytes))?))
        })
    }

    fn clear(&mut self, py: Python) {
        py.detach(|| self.0.clear());
    }

    fn analyze(&mut self, py: Python, board: &Board, bounds: Bounds, lines: usize) -> PyResult<Analysis> {
        let position = othello::Position::record(board)?.position();
        let othello::Analysis { best, score, exact, pv, lines, depth, nodes, elapsed, .. } =
            interruptibly(py, 1, |stop| {
                Ok(self.0.analyze_with(position, &bounds.limits(stop), lines, |_| {}))
            })?;
        let (best, lines) = (best.map(|mv| mv.to_string()), othello_lines(&lines));
        Ok((best, score.discs(), exact, None, names(&pv), lines, depth, nodes, elapsed.as_secs_f64()))
    }

    fn solve(
        &mut self,
        py: Python,
        board: &Board,
        bounds: Bounds,
        wld: bool,
        all_moves: bool,
    ) -> PyResult<Solution> {
        let position = othello::Position::record(board)?.position();
        let goal = Goal::default().with_outcome_only(wld).with_all_moves(all_moves);
        let othello::Solution { best, score, lines, nodes, elapsed } = interruptibly(py, 1, |stop| {
            let solved = self.0.solve(position, goal, &bounds.limits(stop));
            solved.map_err(|unsolved| PyTimeoutError::new_err(unsolved.to_string()))
        })?;
        Ok((best.map(|mv| mv.to_string()), score, othello_lines(&lines), nodes, elapsed.as_secs_f64()))
    }
}

#[pyclass(module = "dawnstone._native")]
pub struct GomokuEngine {
    engine: gomoku::Engine,
    /// The one that was given, if any.
    network: Option<gomoku::Network>,
}

impl GomokuEngine {
    fn position<'a>(&self, board: &'a Board) -> PyResult<&'a gomoku::Position> {
        let position = gomoku::Position::record(board)?.position();
        self.network.iter().try_for_each(|network| network.check_rule(position.rule())).map_err(invalid)?;
        Ok(position)
    }
}

#[pymethods]
impl GomokuEngine {
    #[new]
    fn new(py: Python, threads: usize, hash_megabytes: usize, weights: Option<&[u8]>) -> PyResult<Self> {
        py.detach(|| {
            let network = weights.map(gomoku::Network::from_bytes).transpose().map_err(invalid)?;
            let engine = gomoku::Engine::new(settings(threads, hash_megabytes))?;
            Ok(Self { engine: network.iter().cloned().fold(engine, gomoku::Engine::with_network), network })
        })
    }

    fn clear(&mut self, py: Python) {
        py.detach(|| self.engine.clear());
    }

    fn analyze(&mut self, py: Python, board: &Board, bounds: Bounds, lines: usize) -> PyResult<Analysis> {
        let position = self.position(board)?;
        let gomoku::Analysis { best, score, exact, mate, pv, lines, depth, nodes, elapsed, .. } =
            interruptibly(py, 1, |stop| {
                Ok(self.engine.analyze_with(position, &bounds.limits(stop), lines, |_| {}))
            })?;
        let line = |gomoku::Line { mv, score, mate, pv, .. }| {
            (mv.to_string(), score.into(), mate.is_some(), mate, names(&pv))
        };
        let (best, lines) = (best.map(|point| point.to_string()), lines.into_iter().map(line).collect());
        Ok((best, score.into(), exact, mate, names(&pv), lines, depth, nodes, elapsed.as_secs_f64()))
    }

    /// Result, line, nodes and seconds.
    fn solve(
        &mut self,
        py: Python,
        board: &Board,
        bounds: Bounds,
        vcf: bool,
        any_move: bool,
    ) -> PyResult<(&'static str, Vec<String>, u64, f64)> {
        let position = self.position(board)?;
        let threats = match (vcf, any_move) {
            (true, true) => return Err(invalid("vcf and any_move are both set: expected at most one")),
            (true, _) => Threats::Fours,
            (_, true) => Threats::AnyMove,
            _ => Threats::ThreesAndFours,
        };
        let solution =
            interruptibly(py, 1, |stop| Ok(self.engine.solve(position, threats, &bounds.limits(stop))))?;
        let (result, line) = match solution.verdict {
            Verdict::Win(line) => ("win", names(&line)),
            Verdict::None => ("none", Vec::new()),
            Verdict::Unknown => ("unknown", Vec::new()),
        };
        Ok((result, line, solution.nodes, solution.elapsed.as_secs_f64()))
    }
}
