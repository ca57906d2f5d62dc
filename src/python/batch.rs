//! The environments, which write into arrays that the caller has made.

use std::any::Any;
use std::sync::Mutex;

use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadonlyArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;
use rand::SeedableRng;

use super::board::{Board, color};
use super::errors::invalid;
use super::player::Source;
use super::waiting::{Pending, inside, interruptibly};
use crate::arena::{Either, Playable, either, map_either};
use crate::environment::{self, Batched, Environment, EnvironmentError, Frame, VersusGame};
use crate::game::{Color, Outcome, Record, Rng};
use crate::search::Stop;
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
    fn fill(&self, fill: impl FnOnce(Frame) -> PyResult<()>) -> PyResult<()> {
        fill(Frame {
            observations: lend("observations", &self.0)?.as_slice_mut()?,
            masks: lend("masks", &self.1)?.as_slice_mut()?,
            rewards: lend("rewards", &self.2)?.as_slice_mut()?,
            terminated: lend("terminated", &self.3)?.as_slice_mut()?,
            turns: lend("turns", &self.4)?.as_slice_mut()?,
        })
    }
}

#[pyclass(module = "dawnstone._native")]
pub struct Batch(Either<Environment<othello::Position>, Environment<gomoku::Position>>);

impl Batch {
    /// This batch, unless it is of the other game.
    fn of<G: Batched>(&self) -> PyResult<&Environment<G>> {
        let batch = either!(&self.0, batch => (batch as &dyn Any).downcast_ref());
        batch.ok_or_else(|| invalid("cannot copy games between an Othello batch and a Gomoku batch"))
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(start: &Board, games: usize, random_moves: u32, auto_reset: bool) -> PyResult<Self> {
        Ok(Self(map_either!(&start.0, start => {
            let environment = Environment::new(Clone::clone(start.position()), games)?;
            environment.with_random_moves(random_moves).with_auto_reset(auto_reset)
        })))
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    fn get(&self, game: usize) -> PyResult<Board> {
        either!(&self.0, batch => Ok(Board::new(Record::new(batch.get(game)?))))
    }

    fn set(&mut self, game: usize, board: &Board) -> PyResult<()> {
        either!(&mut self.0, batch => Ok(batch.set(game, board.position()?)?))
    }

    fn gather(&mut self, py: Python, source: &Self, indices: PyReadonlyArray1<usize>) -> PyResult<()> {
        let indices = indices.as_slice()?;
        py.detach(|| either!(&mut self.0, batch => Ok(batch.gather(source.of()?, indices)?)))
    }

    fn scatter(&self, py: Python, target: &mut Self, indices: PyReadonlyArray1<usize>) -> PyResult<()> {
        let indices = indices.as_slice()?;
        py.detach(|| either!(&mut target.0, target => Ok(self.of()?.scatter(target, indices)?)))
    }

    fn reset(&mut self, py: Python, seed: Option<u64>, chosen: Vec<u8>, out: Arrays) -> PyResult<()> {
        out.fill(|frame| {
            Ok(py.detach(|| {
                either!(&mut self.0, batch => {
                    batch.reset(seed, is_in(&chosen));
                    batch.observe(frame)
                })
            })?)
        })
    }

    fn step(&mut self, py: Python, actions: PyReadonlyArray1<i64>, out: Arrays) -> PyResult<()> {
        let actions = actions.as_slice()?;
        out.fill(|frame| Ok(py.detach(|| either!(&mut self.0, batch => batch.step(actions, frame)))?))
    }

    fn random_actions(&mut self, actions: Array<i64>) -> PyResult<()> {
        either!(&mut self.0, batch => Ok(batch.random_actions(lend("actions", &actions)?.as_slice_mut()?)?))
    }
}

/// Whether a game is chosen. The mask is of bytes, since NumPy lets a `bool` be any byte and Rust does not.
fn is_in(mask: &[u8]) -> impl Fn(usize) -> bool {
    |game| mask.get(game).is_some_and(|&byte| byte != 0)
}

type Games = Either<Box<environment::Versus<othello::Position>>, Box<environment::Versus<gomoku::Position>>>;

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
        let pending = Pending::default();
        let games = interruptibly(py, 1, |_| {
            Ok(map_either!(&start.0, start => {
                let opponent = opponent.player(&[start.start()], &pending)?;
                let versus = environment::Versus::new(Record::clone(start), games, opponent)?;
                Box::new(versus.with_side(as_white.map(color)).with_random_moves(random_moves).with_forfeits(forfeits))
            }))
        })?;
        Ok(Self { games: Mutex::new(games), pending, calls_python: matches!(opponent, Source::Function(_)) })
    }

    fn get(&mut self, game: usize) -> PyResult<Board> {
        either!(inside(&mut self.games), games => Ok(Board::new(games.record(game)?.clone())))
    }

    fn save(&mut self, py: Python) -> PyResult<Vec<Saved>> {
        either!(inside(&mut self.games), versus => versus.games.iter().map(|game| save(py, game)).collect())
    }

    fn restore(&mut self, saved: Vec<Saved>) -> PyResult<()> {
        either!(inside(&mut self.games), versus => {
            let games = saved.iter().map(load).collect::<PyResult<_>>()?;
            Ok(versus.restore(games)?)
        })
    }

    fn reset(&mut self, py: Python, seed: Option<u64>, chosen: Vec<u8>, out: Arrays) -> PyResult<()> {
        self.change(
            py,
            out,
            |games, stop, frame| either!(games, games => games.reset(seed, is_in(&chosen), stop, frame)),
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
        change: impl FnOnce(&mut Games, &Stop, Frame) -> Result<(), EnvironmentError> + Send,
    ) -> PyResult<()> {
        let games = inside(&mut self.games);
        let done = out.fill(|frame| {
            let work = |stop: &Stop| Ok(change(games, stop, frame)?);
            if self.calls_python { py.detach(|| work(&Stop::default())) } else { interruptibly(py, 1, work) }
        });
        self.pending.raise().and(done)
    }
}

/// A [`VersusGame`], for a pickle or a child process.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Saved {
    board: Py<Board>,
    as_white: bool,
    stream: [u8; 32],
    outcome: Option<Outcome>,
}

fn save<G: Playable>(py: Python, game: &VersusGame<G>) -> PyResult<Saved> {
    Ok(Saved {
        board: Py::new(py, Board::new(game.record.clone()))?,
        as_white: game.side == Color::White,
        stream: game.stream.state(),
        outcome: game.outcome,
    })
}

fn load<G: Playable>(saved: &Saved) -> PyResult<VersusGame<G>> {
    Ok(VersusGame {
        record: saved.board.get().record()?.clone(),
        side: color(saved.as_white),
        stream: Rng::from_seed(saved.stream),
        outcome: saved.outcome,
    })
}
