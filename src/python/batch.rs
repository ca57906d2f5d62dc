//! The environments, which write into arrays that the caller has made.

use std::sync::Mutex;

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use rand::SeedableRng;

use super::board::{Board, Hosted, color};
use super::errors::invalid;
use super::player::Source;
use super::waiting::{Pending, inside, interruptibly};
use crate::environment::{self, Boards, Either, Environment, Frame, GomokuBoards, Refusal, Table, either};
use crate::game::{Color, Outcome, Record, Rng};
use crate::search::Stop;
use crate::simd::Tier;
use crate::{gomoku, othello};

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;

/// The arrays of a [`Frame`], from the package's `Step`. They are taken by position, which is quicker at each step
/// than by name.
#[derive(FromPyObject)]
struct Arrays<'py>(Array<'py, i8>, Array<'py, bool>, Array<'py, f32>, Array<'py, bool>, Array<'py, i8>);

fn lend<'py, T: Element>(name: &str, array: &Array<'py, T>) -> PyResult<PyReadwriteArrayDyn<'py, T>> {
    array
        .try_readwrite()
        .map_err(|_| invalid(format!("{name} is read-only, or shares its memory with another array")))
}

impl Arrays<'_> {
    fn fill(&self, fill: impl FnOnce(&mut Frame) -> PyResult<()>) -> PyResult<()> {
        fill(&mut Frame {
            observations: lend("observations", &self.0)?.as_slice_mut()?,
            masks: lend("masks", &self.1)?.as_slice_mut()?,
            rewards: lend("rewards", &self.2)?.as_slice_mut()?,
            terminated: lend("terminated", &self.3)?.as_slice_mut()?,
            turns: lend("turns", &self.4)?.as_slice_mut()?,
        })
    }
}

#[pyclass(module = "dawnstone._native")]
pub struct Batch(Either<Environment<othello::Batch>, Environment<GomokuBoards>>);

fn set<B: Boards<Game: Hosted>>(batch: &mut Environment<B>, game: usize, board: &Board) -> PyResult<()> {
    Ok(batch.set(game, B::Game::record(board)?.position())?)
}

#[pymethods]
impl Batch {
    #[new]
    fn new(start: &Board, games: usize, random_moves: u32, auto_reset: bool) -> PyResult<Self> {
        let tier = Tier::active();
        Ok(Self(match &start.0 {
            Either::Othello(start) => {
                Either::Othello(Environment::new(tier, *start.position(), games, random_moves, auto_reset)?)
            }
            Either::Gomoku(start) => Either::Gomoku(Environment::new(
                tier,
                start.position().clone(),
                games,
                random_moves,
                auto_reset,
            )?),
        }))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn get(&self, game: usize) -> PyResult<Board> {
        either!(&self.0, batch => Ok(Hosted::board(Record::new(batch.get(game)?))))
    }

    fn set(&mut self, game: usize, board: &Board) -> PyResult<()> {
        either!(&mut self.0, batch => set(batch, game, board))
    }

    fn reset(&mut self, py: Python, seed: Option<u64>, chosen: Vec<u8>, out: Arrays) -> PyResult<()> {
        let chosen = flags(&chosen);
        out.fill(|frame| Ok(py.detach(|| either!(&mut self.0, batch => batch.reset(seed, &chosen, frame)))?))
    }

    fn step(&mut self, py: Python, actions: PyReadonlyArray1<i64>, out: Arrays) -> PyResult<()> {
        let actions = actions.as_slice()?;
        out.fill(|frame| Ok(py.detach(|| either!(&mut self.0, batch => batch.step(actions, frame)))?))
    }

    fn pick(&mut self, actions: Array<i64>) -> PyResult<()> {
        either!(&mut self.0, batch => Ok(batch.pick(lend("actions", &actions)?.as_slice_mut()?)?))
    }
}

/// NumPy lets a `bool` be any byte, and Rust does not.
fn flags(bytes: &[u8]) -> Vec<bool> {
    bytes.iter().map(|&byte| byte != 0).collect()
}

type Games = Either<environment::Versus<othello::Position>, Box<environment::Versus<gomoku::Position>>>;

#[pyclass(module = "dawnstone._native")]
pub struct Versus {
    games: Mutex<Games>,
    pending: Pending,
    /// An opponent in Python meets Ctrl-C by itself, and is called on the caller's thread.
    calls_python: bool,
}

#[pymethods]
impl Versus {
    #[new]
    fn new(
        py: Python,
        start: &Board,
        games: usize,
        opponent: Source,
        as_white: Option<bool>,
        random_moves: u32,
        forfeits: bool,
    ) -> PyResult<Self> {
        let (pending, side) = (Pending::default(), as_white.map(color));
        let games = interruptibly(py, 1, |_| {
            Ok(match &start.0 {
                Either::Othello(start) => {
                    let opponent = opponent.player(&[start.start()], &pending)?;
                    Either::Othello(environment::Versus::new(
                        start,
                        games,
                        opponent,
                        side,
                        random_moves,
                        forfeits,
                    )?)
                }
                Either::Gomoku(start) => {
                    let opponent = opponent.player(&[start.start()], &pending)?;
                    Either::Gomoku(
                        environment::Versus::new(start, games, opponent, side, random_moves, forfeits)?
                            .into(),
                    )
                }
            })
        })?;
        Ok(Self { games: Mutex::new(games), pending, calls_python: matches!(opponent, Source::Function(_)) })
    }

    fn get(&mut self, game: usize) -> PyResult<Board> {
        either!(inside(&mut self.games), games => Ok(Hosted::board(games.record(game)?.clone())))
    }

    fn tables(&mut self, py: Python) -> PyResult<Vec<Saved>> {
        either!(inside(&mut self.games), games => games.tables().iter().map(|table| save(py, table)).collect())
    }

    fn restore(&mut self, tables: Vec<Saved>) -> PyResult<()> {
        either!(inside(&mut self.games), games => Ok(games.restore(tables.iter().map(load).collect::<PyResult<_>>()?)?))
    }

    fn reset(&mut self, py: Python, seed: Option<u64>, chosen: Vec<u8>, out: Arrays) -> PyResult<()> {
        let chosen = flags(&chosen);
        self.change(
            py,
            out,
            |games, stop, frame| either!(games, games => games.reset(seed, &chosen, stop, frame)),
        )
    }

    fn step(&mut self, py: Python, actions: PyReadonlyArray1<i64>, out: Arrays) -> PyResult<()> {
        let actions = actions.as_slice()?;
        self.change(py, out, |games, stop, frame| either!(games, games => games.step(actions, stop, frame)))
    }
}

impl Versus {
    fn change(
        &mut self,
        py: Python,
        out: Arrays,
        change: impl FnOnce(&mut Games, &Stop, &mut Frame) -> Result<(), Refusal> + Send,
    ) -> PyResult<()> {
        let games = inside(&mut self.games);
        let done = out.fill(|frame| {
            let work = |stop: &Stop| Ok(change(games, stop, frame)?);
            if self.calls_python { py.detach(|| work(&Stop::default())) } else { interruptibly(py, 1, work) }
        });
        self.pending.raise().and(done)
    }
}

/// A [`Table`], for a pickle or a child process.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Saved {
    board: Py<Board>,
    as_white: bool,
    stream: [u8; 32],
    outcome: Option<Outcome>,
}

fn save<G: Hosted>(py: Python, table: &Table<G>) -> PyResult<Saved> {
    Ok(Saved {
        board: Py::new(py, G::board(table.record.clone()))?,
        as_white: table.side == Color::White,
        stream: table.stream.state(),
        outcome: table.outcome,
    })
}

fn load<G: Hosted>(saved: &Saved) -> PyResult<Table<G>> {
    Ok(Table {
        record: G::record(saved.board.get())?.clone(),
        side: color(saved.as_white),
        stream: Rng::from_seed(saved.stream),
        outcome: saved.outcome,
    })
}
