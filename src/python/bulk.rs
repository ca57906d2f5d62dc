//! One question about many positions, a position to a thread.
//!
//! Each is searched from an empty table whose size depends on that position alone, so its answer does not
//! depend on the others, or on how they are shared out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use rayon::prelude::*;

use super::board::Board;
use super::engine::{Bounds, GivenNetwork};
use super::errors::invalid;
use super::waiting::interruptibly;
use crate::arena::Playable;
use crate::game::Color;
use crate::gomoku;
use crate::othello::{self, Bitboard, Network};
use crate::search::{Analysis, Engine, Limits, Settings};

/// For a short search, emptying the larger table would take longer than the search.
const TABLE_MEGABYTES: [usize; 2] = [1, 16];

/// The question whose answer has a score for every move.
const ALL_MOVES: &str = "search all moves";

/// What is kept of one position's analysis.
#[derive(Default)]
struct Row {
    score: f64,
    best: Option<usize>,
    exact: bool,
    nodes: u64,
    /// A score for each action, or NaN for an illegal one. It is empty unless all moves were asked for.
    moves: Vec<f64>,
}

impl Row {
    fn new<G: Playable>(position: &G, analysis: &Analysis<G>, all_moves: bool) -> Row {
        let mut moves = Vec::new();
        if all_moves {
            moves.resize(position.actions(), f64::NAN);
            for line in &analysis.lines {
                moves[position.action_of(line.mv)] = G::score_f64(line.score, line.exact);
            }
        }
        let best = analysis.best.map(|mv| position.action_of(mv));
        Row { score: analysis.score_f64(), best, exact: analysis.exact, nodes: analysis.nodes, moves }
    }
}

#[derive(IntoPyObject)]
pub struct Scores<'py> {
    scores: Bound<'py, PyArray1<f64>>,
    best: Bound<'py, PyArray1<i64>>,
    exact: Bound<'py, PyArray1<bool>>,
    nodes: Bound<'py, PyArray1<u64>>,
    /// One row's after another's.
    moves: Bound<'py, PyArray1<f64>>,
}

impl<'py> Scores<'py> {
    fn new(py: Python<'py>, rows: &[Row]) -> Self {
        Scores {
            scores: PyArray1::from_iter(py, rows.iter().map(|row| row.score)),
            best: PyArray1::from_iter(py, rows.iter().map(|row| row.best.map_or(-1, |action| action as i64))),
            exact: PyArray1::from_iter(py, rows.iter().map(|row| row.exact)),
            nodes: PyArray1::from_iter(py, rows.iter().map(|row| row.nodes)),
            moves: PyArray1::from_iter(py, rows.iter().flat_map(|row| &row.moves).copied()),
        }
    }
}

fn is_short(position: &impl Playable, limits: &Limits) -> bool {
    let mut empties = position.cells();
    position.for_each_piece(|_, _| empties -= 1);
    empties <= 16
        || limits.depth.is_some_and(|depth| depth <= 8)
        || limits.nodes.is_some_and(|nodes| nodes <= 100_000)
}

/// An analysis with a line for every legal move.
fn search_all_moves<G: Playable>(position: &G, engine: &mut G::Engine, limits: &Limits) -> Analysis<G> {
    let analysis = engine.analyze_with(position, limits, position.actions(), |_| {});
    if analysis.depth > 0 || analysis.best.is_none() {
        return analysis;
    }
    // The nodes ran out in the first iteration, so some moves have only the position's own score.
    let first_ply = Limits::default().with_depth(1).with_stop(&limits.stop);
    let finished = engine.analyze_with(position, &first_ply, position.actions(), |_| {});
    Analysis { nodes: analysis.nodes + finished.nodes, ..finished }
}

fn examine<'py, G: Playable>(
    py: Python<'py>,
    positions: &[&G],
    question: &str,
    bounds: Bounds,
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Scores<'py>> {
    let ask: fn(&G, &mut G::Engine, &Limits) -> Analysis<G> = match question {
        "search" => |position, engine, limits| engine.analyze(position, limits),
        ALL_MOVES => search_all_moves,
        "solve" => |position, engine, limits| position.prove(engine, false, limits),
        "solve quickly" => |position, engine, limits| position.prove(engine, true, limits),
        _ => return Err(invalid(format!("unknown question {question:?}"))),
    };
    let rows: Vec<_> = interruptibly(py, threads, |stop| {
        let network = GivenNetwork::read(weights)?;
        for (index, &position) in positions.iter().enumerate() {
            network.check(position).map_err(|fault| invalid(format!("position {index}: {fault}")))?;
        }
        let limits = bounds.limits(stop);
        let next = AtomicUsize::new(0);
        let share = |_: rayon::BroadcastContext| {
            let mut engines = [None, None];
            let mut rows = Vec::new();
            while let index = next.fetch_add(1, Relaxed)
                && let Some(&position) = positions.get(index)
                && !stop.is_raised()
            {
                let size = usize::from(!is_short(position, &limits));
                let settings = Settings::default().with_hash_megabytes(TABLE_MEGABYTES[size]);
                let engine = match &mut engines[size] {
                    Some(engine) => engine,
                    empty => empty.insert(network.engine(settings)?),
                };
                engine.clear();
                let analysis = ask(position, engine, &limits);
                rows.push((index, Row::new(position, &analysis, question == ALL_MOVES)));
            }
            Ok(rows)
        };
        let shares = rayon::broadcast(share).into_iter().collect::<PyResult<Vec<_>>>()?;
        let mut rows: Vec<_> = shares.into_iter().flatten().collect();
        rows.sort_unstable_by_key(|&(index, _)| index);
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    })?;
    Ok(Scores::new(py, &rows))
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
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Scores<'py>> {
    let positions = othello_positions(&bitboards)?;
    examine(bitboards.py(), &positions.iter().collect::<Vec<_>>(), question, bounds, weights, threads)
}

#[pyfunction]
pub fn examine_boards<'py>(
    py: Python<'py>,
    boards: Vec<Bound<'py, Board>>,
    question: &str,
    bounds: Bounds,
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Scores<'py>> {
    let positions = boards.iter().map(|board| board.get().position::<gomoku::Position>());
    examine(py, &positions.collect::<PyResult<Vec<_>>>()?, question, bounds, weights, threads)
}

/// The network's own score of each board, with no search.
#[pyfunction]
pub fn evaluate_bitboards<'py>(
    bitboards: PyReadonlyArray1<'py, u64>,
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Scores<'py>> {
    let positions = othello_positions(&bitboards)?;
    let rows: Vec<_> = interruptibly(bitboards.py(), threads, |stop| {
        let given = weights.map(Network::from_bytes).transpose().map_err(invalid)?;
        let network = given.as_ref().unwrap_or_else(|| Network::built_in());
        let evaluate = |position: &othello::Position| {
            let board = position.board();
            let exact = board.is_over();
            let score = if exact { board.final_score().into() } else { board.evaluate(network).discs() };
            Row { score, exact, ..Row::default() }
        };
        let unless_stopped = |position| if stop.is_raised() { Row::default() } else { evaluate(position) };
        Ok(positions.par_iter().map(unless_stopped).collect())
    })?;
    Ok(Scores::new(bitboards.py(), &rows))
}
