//! Books, and the jobs that grow them.

use std::fs::File;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use pythonize::pythonize;

use super::board::Board;
use super::engine::{Bounds, GivenNetwork};
use super::errors::invalid;
use super::library::Library;
use super::tree::Tree;
use super::waiting::interruptibly;
use crate::arena::{Either, Playable, either, map_either};
use crate::book::edax::{self, ImportError};
use crate::book::{self, Job, JobResult, Plan, opening_name};
use crate::game::Record;
use crate::library::Kind;
use crate::search::{Engine, Settings, Stop, map_jobs};
use crate::{gomoku, othello};

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Book(Either<book::Book<othello::Position>, book::Book<gomoku::Position>>);

impl Book {
    /// This book, unless it is of the other game.
    pub fn of<G: Playable>(&self) -> PyResult<&book::Book<G>> {
        let book = either!(&self.0, book => (book as &dyn std::any::Any).downcast_ref());
        book.ok_or_else(|| {
            invalid(format!(
                "the book holds {}, so it cannot be used for this game",
                either!(&self.0, book => book.kind())
            ))
        })
    }
}

fn query<'py, G: Playable>(
    py: Python<'py>,
    book: &book::Book<G>,
    board: &Board,
) -> PyResult<Bound<'py, PyAny>> {
    let record = board.record::<G>()?;
    let found = py.detach(|| book.lookup(record.position()))?;
    Ok(pythonize(py, &found.report(&G::spell(record), opening_name(record)))?)
}

fn annotate<G: Playable>(
    book: &book::Book<G>,
    board: &Board,
    comment: Option<String>,
    labels: &[(String, String)],
) -> PyResult<()> {
    let position = board.position::<G>()?;
    let mut points = Vec::new();
    for (point, text) in labels {
        points.push((position.move_of(position.parse_action(point)? as i64)?, text));
    }
    Ok(book.annotate(position, |notes| {
        if let Some(comment) = comment {
            notes.comment = comment;
        }
        for (point, text) in points {
            notes.set_label(point, text);
        }
    })?)
}

fn add_results<G: Playable>(book: &book::Book<G>, results: &[Vec<u8>]) -> PyResult<()> {
    let results: Option<Vec<_>> = results.iter().map(|bytes| JobResult::from_bytes(bytes)).collect();
    Ok(book
        .add_results(results.ok_or_else(|| invalid("a worker's result is damaged or from another release: install the same version of dawnstone on every worker"))?)?)
}

#[pymethods]
impl Book {
    /// With a `start`, the book is made if it is missing.
    #[new]
    fn new(py: Python, path: PathBuf, start: Option<&Board>) -> PyResult<Self> {
        py.detach(|| {
            Ok(Self(match start {
                Some(start) => {
                    map_either!(&start.0, start => book::Book::open_or_create(path, start.position())?)
                }
                None if book::kind_of(&path)? == Kind::Othello => Either::Othello(book::Book::open(path)?),
                None => Either::Gomoku(book::Book::open(path)?),
            }))
        })
    }

    fn start(&self) -> PyResult<Board> {
        Board::start_of(either!(&self.0, book => book.kind()))
    }

    fn position_count(&self, py: Python) -> PyResult<u64> {
        Ok(py.detach(|| either!(&self.0, book => book.refresh().map(|()| book.positions())))?)
    }

    fn query<'py>(&self, py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyAny>> {
        either!(&self.0, book => query(py, book, board))
    }

    fn annotate(
        &self,
        py: Python,
        board: &Board,
        comment: Option<String>,
        labels: Vec<(String, String)>,
    ) -> PyResult<()> {
        py.detach(|| either!(&self.0, book => annotate(book, board, comment, &labels)))
    }

    fn merge(&self, py: Python, other: PathBuf) -> PyResult<u64> {
        interruptibly(py, 1, |stop| Ok(either!(&self.0, book => book.merge(other, stop))?))
    }

    fn add_trees(&self, py: Python, trees: Vec<PyRef<Tree>>) -> PyResult<u64> {
        let mut othello_trees = Vec::new();
        let mut gomoku_trees = Vec::new();
        for tree in trees {
            match &tree.0 {
                Either::Othello(tree) => othello_trees.push(tree.clone()),
                Either::Gomoku(tree) => gomoku_trees.push(tree.clone()),
            }
        }
        interruptibly(py, 1, |stop| {
            let mut clashes = 0;
            if !othello_trees.is_empty() {
                clashes += self.of()?.add_trees(&othello_trees, stop)?;
            }
            if !gomoku_trees.is_empty() {
                clashes += self.of()?.add_trees(&gomoku_trees, stop)?;
            }
            Ok(clashes)
        })
    }

    fn trees(&self, py: Python) -> PyResult<Vec<Tree>> {
        Ok(py.detach(|| match &self.0 {
            Either::Othello(book) => book
                .trees()
                .map(|trees| trees.into_iter().map(|(tree, _)| Tree(Either::Othello(tree))).collect()),
            Either::Gomoku(book) => book
                .trees()
                .map(|trees| trees.into_iter().map(|(tree, _)| Tree(Either::Gomoku(tree))).collect()),
        })?)
    }

    fn import_edax(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let book = self.of()?;
        let file = File::open(&path)?;
        interruptibly(py, 1, |stop| match edax::Reader::new(file).and_then(|file| file.import(book, stop)) {
            Err(ImportError::Book(error)) => Err(error.into()),
            imported => imported.map_err(|fault| invalid(format!("{}: {fault}", path.display()))),
        })
    }

    fn export_edax(&self, py: Python, path: PathBuf) -> PyResult<u64> {
        let book = self.of()?;
        py.detach(|| {
            let output = edax::output(&path)?;
            let (bytes, positions) = edax::export(book)?;
            output.write(&bytes)?;
            Ok(positions)
        })
    }

    fn add_results(&self, py: Python, results: Vec<Vec<u8>>) -> PyResult<()> {
        py.detach(|| either!(&self.0, book => add_results(book, &results)))
    }
}

/// A job's position, and its moves as actions.
type PlainJob = (Board, Vec<usize>);

#[pyclass(module = "dawnstone._native")]
pub struct Growth(Either<book::Growth<othello::Position>, book::Growth<gomoku::Position>>);

/// What makes the engines of a build, each of one thread and the usual table.
fn engine_maker<G: Playable>(
    start: &G,
    weights: Option<&[u8]>,
) -> PyResult<impl Fn() -> PyResult<G::Engine> + Sync + use<G>> {
    let network = GivenNetwork::read(weights)?;
    network.check(start).map_err(invalid)?;
    Ok(move || network.engine(Settings::default()))
}

/// How large, how deep and for which side a book is to grow.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Shape {
    positions: u64,
    ply_cost: Option<f64>,
    is_for_white: Option<bool>,
}

fn growth<G: Playable>(
    start: &G,
    lines: &[PyRef<Board>],
    Shape { positions, ply_cost, is_for_white }: Shape,
    bounds: Bounds,
    weights: Option<&[u8]>,
    refresh: bool,
) -> PyResult<book::Growth<G>> {
    let mut plan = Plan::new(start, positions, bounds.limits(&Stop::default()));
    plan.lines = lines.iter().map(|line| line.record().cloned()).collect::<PyResult<_>>()?;
    if let Some(cost) = ply_cost {
        plan.ply_cost = cost.to_string().parse().map_err(invalid)?;
    }
    plan.color = is_for_white.map(super::board::color);
    let make_engine = engine_maker(start, weights)?;
    if refresh {
        plan.refresh = Some(make_engine()?.network_checksum(start));
    }
    Ok(book::Growth::new(plan))
}

fn next_jobs<G: Playable>(growth: &mut book::Growth<G>, book: &Book) -> PyResult<Vec<PlainJob>> {
    let plain = |Job { position, moves }: Job<G>| {
        let actions = moves.iter().map(|&mv| position.action_of(mv)).collect();
        (Board::new(Record::new(position)), actions)
    };
    Ok(growth.next_jobs(book.of()?)?.into_iter().flatten().map(plain).collect())
}

#[pymethods]
impl Growth {
    #[new]
    fn new(
        start: &Board,
        lines: Vec<PyRef<Board>>,
        shape: Shape,
        bounds: Bounds,
        weights: Option<&[u8]>,
        refresh: bool,
    ) -> PyResult<Self> {
        Ok(Self(
            map_either!(&start.0, start => growth(start.position(), &lines, shape, bounds, weights, refresh)?),
        ))
    }

    fn follow_games(&self, py: Python, book: &Book, library: &Library) -> PyResult<()> {
        py.detach(|| match (&self.0, &*library.0) {
            (Either::Othello(growth), Either::Othello(library)) => {
                Ok(growth.follow_games(book.of()?, library)?)
            }
            (Either::Gomoku(growth), Either::Gomoku(library)) => {
                Ok(growth.follow_games(book.of()?, library)?)
            }
            _ => Err(invalid("the library and the book are for different games")),
        })
    }

    /// There are none once the build is finished.
    fn next_jobs(&mut self, py: Python, book: &Book) -> PyResult<Vec<PlainJob>> {
        py.detach(|| either!(&mut self.0, growth => next_jobs(growth, book)))
    }
}

fn run_jobs<G: Playable>(
    py: Python,
    start: &G,
    plain_jobs: &[(PyRef<Board>, Vec<i64>)],
    bounds: Bounds,
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Vec<Vec<u8>>> {
    let mut jobs = Vec::new();
    for (board, actions) in plain_jobs {
        let position = board.position::<G>()?;
        let moves = actions.iter().map(|&action| position.move_of(action)).collect::<Result<_, _>>()?;
        jobs.push(Job::new(position.clone(), moves));
    }
    let make_engine = engine_maker(start, weights)?;
    let idle = Mutex::new(Vec::new());
    let engines = || idle.lock().unwrap_or_else(PoisonError::into_inner);
    interruptibly(py, threads, |stop| {
        let results = map_jobs(&jobs, |job| {
            let spare = engines().pop();
            let mut engine = spare.map_or_else(&make_engine, Ok)?;
            let result = job.run(&mut engine, &bounds.limits(stop));
            engines().push(engine);
            Ok(result.map(|result| result.to_bytes()).unwrap_or_default())
        });
        results.into_iter().collect()
    })
}

/// The results of some of a build's jobs, as bytes for [`Book::add_results`].
#[pyfunction]
pub fn run_book_jobs<'py>(
    py: Python<'py>,
    jobs: Vec<(PyRef<Board>, Vec<i64>)>,
    bounds: Bounds,
    weights: Option<&[u8]>,
    threads: usize,
) -> PyResult<Vec<Bound<'py, PyBytes>>> {
    let Some((first, _)) = jobs.first() else { return Ok(Vec::new()) };
    let results =
        either!(&first.0, first => run_jobs(py, first.position(), &jobs, bounds, weights, threads))?;
    Ok(results.iter().map(|bytes| PyBytes::new(py, bytes)).collect())
}
