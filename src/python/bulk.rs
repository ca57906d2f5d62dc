//! One question about many positions, a position to a thread.
//!
//! Each is searched from an empty table whose size depends on that position alone, so its answer does not
//! depend on the others, or on how they are shared out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::board::{Board, Hosted};
use super::engine::Bounds;
use super::errors::invalid;
use super::waiting::interruptibly;
use crate::environment::{Examined, Finding, Question};
use crate::game::Color;
use crate::gomoku;
use crate::othello::{self, Bitboard, Network};
use crate::search::{Limits, Settings};

/// For a short search, emptying the larger table would take longer than the search.
const TABLE_MEGABYTES: [usize; 2] = [1, 16];

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// Scores, best actions, whether each is exact, and nodes.
type Columns<'py> = (Column<'py, f64>, Column<'py, i64>, Column<'py, bool>, Column<'py, u64>);

fn columns<'py>(py: Python<'py>, findings: &[Finding]) -> Columns<'py> {
    (
        PyArray1::from_iter(py, findings.iter().map(|found| found.score)),
        PyArray1::from_iter(py, findings.iter().map(|found| found.best.map_or(-1, |action| action as i64))),
        PyArray1::from_iter(py, findings.iter().map(|found| found.exact)),
        PyArray1::from_iter(py, findings.iter().map(|found| found.nodes)),
    )
}

fn is_short(position: &impl Examined, limits: &Limits) -> bool {
    let mut empties = position.cells();
    position.for_each_piece(|_, _| empties -= 1);
    empties <= 16
        || limits.depth.is_some_and(|depth| depth <= 8)
        || limits.nodes.is_some_and(|nodes| nodes <= 100_000)
}

fn examine<'py, G: Examined>(
    py: Python<'py>,
    positions: &[&G],
    question: &str,
    bounds: Bounds,
    threads: usize,
) -> PyResult<Columns<'py>> {
    let question = match question {
        "search" => Question::Search,
        "solve" => Question::Solve,
        "solve quickly" => Question::SolveQuickly,
        _ => return Err(invalid(format!("unknown question {question:?}"))),
    };
    let findings: Vec<_> = interruptibly(py, threads, |stop| {
        let (limits, next) = (bounds.limits(stop), AtomicUsize::new(0));
        let share = |_: rayon::BroadcastContext| {
            let (mut engines, mut findings) = ([None, None], Vec::new());
            while let index = next.fetch_add(1, Relaxed)
                && let Some(&position) = positions.get(index).filter(|_| !stop.is_raised())
            {
                let size = usize::from(!is_short(position, &limits));
                let settings = Settings::default().with_hash_megabytes(TABLE_MEGABYTES[size]);
                let mut engine = engines[size].take().map_or_else(|| G::engine(settings), Ok)?;
                G::clear(&mut engine);
                findings.push((index, position.examine(&mut engine, question, &limits)));
                engines[size] = Some(engine);
            }
            Ok(findings)
        };
        let mut findings = rayon::broadcast(share).into_iter().collect::<PyResult<Vec<_>>>()?.concat();
        findings.sort_unstable_by_key(|&(index, _)| index);
        Ok(findings.into_iter().map(|(_, finding)| finding).collect())
    })?;
    Ok(columns(py, &findings))
}

/// From each mover's discs and then its opponent's.
fn othello_positions(bitboards: &PyReadonlyArray1<u64>) -> PyResult<Vec<othello::Position>> {
    let position = |(index, &[mover, opponent]): (usize, &[u64; 2])| {
        let board = othello::Board::new(Bitboard(mover), Bitboard(opponent));
        let board = board.ok_or_else(|| invalid(format!("position {index}: a square has two discs")))?;
        Ok(othello::Position::new(board, Color::Black))
    };
    bitboards.as_slice()?.as_chunks().0.iter().enumerate().map(position).collect()
}

#[pyfunction]
pub fn examine_bitboards<'py>(
    bitboards: PyReadonlyArray1<'py, u64>,
    question: &str,
    bounds: Bounds,
    threads: usize,
) -> PyResult<Columns<'py>> {
    let positions = othello_positions(&bitboards)?;
    examine(bitboards.py(), &positions.iter().collect::<Vec<_>>(), question, bounds, threads)
}

#[pyfunction]
pub fn examine_boards<'py>(
    py: Python<'py>,
    boards: Vec<Bound<'py, Board>>,
    question: &str,
    bounds: Bounds,
    threads: usize,
) -> PyResult<Columns<'py>> {
    let positions = boards.iter().map(|board| Ok(gomoku::Position::record(board.get())?.position()));
    examine(py, &positions.collect::<PyResult<Vec<_>>>()?, question, bounds, threads)
}

/// The network's own score of each board, with no search.
#[pyfunction]
pub fn evaluate_bitboards<'py>(
    bitboards: PyReadonlyArray1<'py, u64>,
    threads: usize,
) -> PyResult<Columns<'py>> {
    let (positions, network) = (othello_positions(&bitboards)?, Network::built_in());
    let findings: Vec<_> = interruptibly(bitboards.py(), threads, |stop| {
        let evaluate = |position: &othello::Position| {
            let (board, exact) = (position.board(), position.board().is_over());
            let score = if exact { board.final_score().into() } else { board.evaluate(network).discs() };
            Finding { score, exact, ..Finding::default() }
        };
        let unless_stopped =
            |position| if stop.is_raised() { Finding::default() } else { evaluate(position) };
        Ok(positions.par_iter().map(unless_stopped).collect())
    })?;
    Ok(columns(bitboards.py(), &findings))
}
