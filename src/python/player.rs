//! Players: named by a spec, made of weights, or written in Python.

use std::any::Any;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

use super::board::Board;
use super::errors::invalid;
use super::fitness::Weights;
use super::waiting::{Pending, inside, interruptibly};
use crate::arena::{Either, Playable, Spec, either, map_either};
use crate::game::{self, PlayerError, Turn};
use crate::{gomoku, othello};

/// What a player is made from.
#[derive(FromPyObject)]
pub enum Source {
    Spec(String),
    Weights(Py<Weights>),
    /// From a board to an action.
    Function(#[pyo3(from_py_with = shared)] Arc<Py<PyAny>>),
}

fn shared(function: &Bound<PyAny>) -> PyResult<Arc<Py<PyAny>>> {
    Ok(Arc::new(function.clone().unbind()))
}

/// The library that a player reads, if it has one.
#[pyfunction]
pub fn library_of(source: Source) -> PyResult<Option<PathBuf>> {
    source.library()
}

impl Source {
    pub fn library(&self) -> PyResult<Option<PathBuf>> {
        let Source::Spec(text) = self else { return Ok(None) };
        Ok(text.parse::<Spec>()?.library().map(PathBuf::from))
    }

    /// A player for games that begin at `starts`. What a function raises is left in `pending`.
    pub(super) fn player<G: Playable>(
        &self,
        starts: &[&G],
        pending: &Pending,
    ) -> PyResult<Box<dyn game::Player<G>>> {
        match self {
            Source::Spec(text) => {
                let spec = text.parse()?;
                for start in starts {
                    start.check_start(&spec)?;
                }
                Ok(G::player(&spec)?)
            }
            Source::Weights(weights) => {
                let player: Box<dyn Any> = match &weights.get().0 {
                    Either::Othello(weights) => {
                        Box::new(Box::new(weights.clone()) as Box<dyn game::Player<othello::Position>>)
                    }
                    Either::Gomoku(weights) => {
                        Box::new(weights.clone() as Box<dyn game::Player<gomoku::Position>>)
                    }
                };
                let other_game =
                    |_| PyTypeError::new_err(format!("these Weights play only {}", weights.get().title()));
                player.downcast().map(|player| *player).map_err(other_game)
            }
            Source::Function(function) => {
                Ok(Box::new(Function { function: function.clone(), pending: pending.clone() }))
            }
        }
    }
}

struct Function {
    function: Arc<Py<PyAny>>,
    pending: Pending,
}

impl<G: Playable> game::Player<G> for Function {
    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        let function = self.function.clone();
        let board = Board::new(turn.record.clone());
        let action = self.pending.ask(move |py| function.call1(py, (board,))?.extract(py));
        let legal =
            |action| self.pending.call(|| turn.record.position().legal_move_of(action).map_err(invalid));
        action.and_then(legal).ok_or_else(|| {
            // This drops the games in progress, which would otherwise count as forfeits.
            turn.stop.raise();
            PlayerError::Failed("it raised an exception".into())
        })
    }
}

type Seat<G> = Box<dyn game::Player<G>>;

#[pyclass(module = "dawnstone._native")]
pub struct Player(Mutex<Either<Seat<othello::Position>, Seat<gomoku::Position>>>);

fn choose<G: Playable>(py: Python, player: &mut Seat<G>, board: &Board, seed: u64) -> PyResult<String> {
    let record = board.record()?;
    interruptibly(py, 1, |stop| match player.choose(&Turn::new(record, seed, stop)) {
        Ok(mv) => Ok(mv.to_string()),
        Err(PlayerError::GameOver) => Err(invalid(PlayerError::GameOver)),
        Err(failure) => Err(PyRuntimeError::new_err(format!("the player gave no move: {failure}"))),
    })
}

#[pymethods]
impl Player {
    /// A player of the game that is on `like`.
    #[new]
    fn new(py: Python, source: Source, like: &Board) -> PyResult<Self> {
        let player =
            interruptibly(py, 1, |_| Ok(map_either!(like.0, _ => source.player(&[], &Pending::default())?)))?;
        Ok(Self(Mutex::new(player)))
    }

    fn new_game(&mut self, py: Python) {
        py.detach(|| either!(inside(&mut self.0), player => player.new_game()));
    }

    fn choose(&mut self, py: Python, board: &Board, seed: u64) -> PyResult<String> {
        either!(inside(&mut self.0), player => choose(py, player, board, seed))
    }
}
