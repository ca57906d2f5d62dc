//! A game of either kind, with its moves as numbers and names.

use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::errors::invalid;
use crate::arena::{Spec, SpecError};
use crate::environment::{AnyRecord, Either, Examined, Numbered, either};
use crate::game::{Color, Game, Outcome, Player, Record};
use crate::library::Recordable;
use crate::{gomoku, othello};

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Board(pub(super) AnyRecord);

/// What code that serves both games needs to know about one.
pub(super) trait Hosted: Examined {
    fn board(record: Record<Self>) -> Board;

    /// The game on `board`, unless that is of the other game.
    fn record(board: &Board) -> PyResult<&Record<Self>>;

    /// The player that `spec` names, if it can be given games that begin at `starts`.
    fn player(spec: &Spec, starts: &[&Self]) -> Result<Box<dyn Player<Self>>, SpecError>;

    fn weighted(weights: &othello::Weights) -> Option<Box<dyn Player<Self>>>;
}

impl Hosted for othello::Position {
    fn board(record: Record<Self>) -> Board {
        Board(Either::Othello(record))
    }

    fn record(board: &Board) -> PyResult<&Record<Self>> {
        let Either::Othello(record) = &board.0 else {
            return Err(PyTypeError::new_err("the board is Gomoku's: expected Othello's"));
        };
        Ok(record)
    }

    fn player(spec: &Spec, starts: &[&Self]) -> Result<Box<dyn Player<Self>>, SpecError> {
        starts.iter().try_for_each(|start| spec.check_othello_start(start))?;
        spec.othello()
    }

    fn weighted(weights: &othello::Weights) -> Option<Box<dyn Player<Self>>> {
        Some(Box::new(weights.clone()))
    }
}

impl Hosted for gomoku::Position {
    fn board(record: Record<Self>) -> Board {
        Board(Either::Gomoku(Box::new(record)))
    }

    fn record(board: &Board) -> PyResult<&Record<Self>> {
        let Either::Gomoku(record) = &board.0 else {
            return Err(PyTypeError::new_err("the board is Othello's: expected Gomoku's"));
        };
        Ok(record)
    }

    fn player(spec: &Spec, starts: &[&Self]) -> Result<Box<dyn Player<Self>>, SpecError> {
        starts.iter().try_for_each(|start| spec.check_gomoku_start(start))?;
        spec.gomoku()
    }

    fn weighted(_: &othello::Weights) -> Option<Box<dyn Player<Self>>> {
        None
    }
}

impl<'py> IntoPyObject<'py> for Outcome {
    type Target = PyString;
    type Output = Bound<'py, PyString>;
    type Error = Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Infallible> {
        let name = match self {
            Outcome::Win(Color::Black) => intern!(py, "black"),
            Outcome::Win(Color::White) => intern!(py, "white"),
            Outcome::Draw => intern!(py, "draw"),
        };
        Ok(name.clone())
    }
}

impl FromPyObject<'_, '_> for Outcome {
    type Error = PyErr;

    fn extract(name: Borrowed<PyAny>) -> PyResult<Outcome> {
        match name.extract::<&str>()? {
            "black" => Ok(Outcome::Win(Color::Black)),
            "white" => Ok(Outcome::Win(Color::White)),
            "draw" => Ok(Outcome::Draw),
            other => Err(invalid(format!("outcome is {other:?}: expected black, white or draw"))),
        }
    }
}

pub fn color(is_white: bool) -> Color {
    if is_white { Color::White } else { Color::Black }
}

fn changed<G: Hosted>(
    record: &Record<G>,
    change: impl FnOnce(&mut Record<G>) -> PyResult<()>,
) -> PyResult<Board> {
    let mut record = record.clone();
    change(&mut record).map(|()| G::board(record))
}

#[pymethods]
impl Board {
    #[staticmethod]
    fn othello(text: &str) -> PyResult<Board> {
        Ok(Board(Either::Othello(text.parse()?)))
    }

    #[staticmethod]
    fn gomoku(text: &str, rule: &str, size: u8) -> PyResult<Board> {
        Ok(Hosted::board(gomoku::parse_record(text, rule.parse()?, size)?))
    }

    /// Gomoku's rule. Othello has none.
    fn rule(&self) -> Option<String> {
        gomoku::Position::record(self).ok().map(|record| record.position().rule().to_string())
    }

    fn kind(&self) -> String {
        either!(&self.0, record => record.position().kind().to_string())
    }

    fn size(&self) -> usize {
        either!(&self.0, record => record.position().width())
    }

    fn action_count(&self) -> usize {
        either!(&self.0, record => record.position().actions())
    }

    fn game_text(&self) -> String {
        either!(&self.0, record => record.to_string())
    }

    fn position_text(&self) -> String {
        either!(&self.0, record => record.position().to_string())
    }

    fn diagram(&self) -> String {
        match &self.0 {
            Either::Othello(record) => record.position().diagram().to_string(),
            Either::Gomoku(record) => record.position().diagram(record.moves().last().copied()).to_string(),
        }
    }

    fn has_position_of(&self, other: &Board) -> bool {
        either!(&self.0, record => Hosted::record(other).is_ok_and(|other| record.position() == other.position()))
    }

    fn position_hash(&self) -> u64 {
        either!(&self.0, record => BuildHasherDefault::<DefaultHasher>::new().hash_one(record.position()))
    }

    fn white_to_move(&self) -> bool {
        either!(&self.0, record => record.position().turn() == Color::White)
    }

    fn outcome(&self) -> Option<Outcome> {
        either!(&self.0, record => record.position().outcome())
    }

    fn legal_actions(&self) -> Vec<usize> {
        either!(&self.0, record => record.position().legal_actions())
    }

    fn history(&self) -> Vec<usize> {
        either!(&self.0, record => record.moves().iter().map(|&mv| record.position().action_of(mv)).collect())
    }

    fn name(&self, action: i64) -> PyResult<String> {
        either!(&self.0, record => record.position().try_move_of(action).map(|mv| mv.to_string()))
            .map_err(invalid)
    }

    fn action(&self, name: &str) -> PyResult<usize> {
        either!(&self.0, record => record.position().parse_action(name)).map_err(invalid)
    }

    fn check_legal(&self, action: i64) -> PyResult<()> {
        either!(&self.0, record => record.position().legal_move_of(action).map(drop)).map_err(invalid)
    }

    fn play(&self, action: i64) -> PyResult<Board> {
        either!(&self.0, record => {
            let mv = record.position().try_move_of(action).map_err(invalid)?;
            changed(record, |record| Ok(record.try_play(mv)?))
        })
    }

    fn undo(&self) -> PyResult<Board> {
        let nothing = || invalid("there is no move to take back");
        either!(&self.0, record => changed(record, |record| record.undo().map(drop).ok_or_else(nothing)))
    }

    fn observation<'py>(&self, py: Python<'py>, as_white: bool) -> Bound<'py, PyArray1<i8>> {
        let mut observation = vec![0; 2 * self.size().pow(2)];
        either!(&self.0, record => record.position().observe(color(as_white), &mut observation));
        PyArray1::from_slice(py, &observation)
    }

    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let mut mask = vec![false; self.action_count()];
        either!(&self.0, record => record.position().mask(&mut mask));
        PyArray1::from_slice(py, &mask)
    }

    /// A row of the array that `examine_bitboards` takes: the mover's discs, and its opponent's.
    fn bitboards(&self) -> PyResult<[u64; 2]> {
        let board = othello::Position::record(self)?.position().board();
        Ok([board.mover().0, board.opponent().0])
    }

    fn forbidden(&self) -> PyResult<Vec<String>> {
        Ok(names(&gomoku::Position::record(self)?.position().forbidden_points()))
    }
}

pub fn names(moves: &[impl ToString]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
