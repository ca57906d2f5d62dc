//! A game of either kind, with its moves as numbers and names.

use std::convert::Infallible;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::PyArray1;
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyString;

use super::errors::invalid;
use crate::arena::{AnyRecord, Either, Playable, either};
use crate::book::{opening_by_name, opening_name, openings};
use crate::environment::{write_mask, write_observation};
use crate::game::{Color, Game, Outcome, Record};
use crate::library::{Kind, Recordable};
use crate::{gomoku, othello};

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Board(pub(super) AnyRecord);

impl Board {
    pub(super) fn new<G: Playable>(record: Record<G>) -> Board {
        Board(G::to_any(record))
    }

    pub(super) fn start_of(kind: Kind) -> PyResult<Board> {
        Ok(match kind {
            Kind::Othello => Board::new(Record::new(othello::Position::START)),
            Kind::Gomoku(rule, size) => Board::new(Record::new(gomoku::Position::new(rule, size)?)),
        })
    }

    /// The game on this board, unless it is of the other kind.
    pub(super) fn record<G: Playable>(&self) -> PyResult<&Record<G>> {
        G::from_any(&self.0).ok_or_else(|| {
            let (found, expected) = match self.0 {
                Either::Othello(_) => ("Othello", "Gomoku"),
                Either::Gomoku(_) => ("Gomoku", "Othello"),
            };
            PyTypeError::new_err(format!("the board is for {found}: expected a board for {expected}"))
        })
    }

    pub(super) fn position<G: Playable>(&self) -> PyResult<&G> {
        Ok(self.record()?.position())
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

fn changed<G: Playable>(
    record: &Record<G>,
    change: impl FnOnce(&mut Record<G>) -> PyResult<()>,
) -> PyResult<Board> {
    let mut record = record.clone();
    change(&mut record)?;
    Ok(Board::new(record))
}

#[pymethods]
impl Board {
    #[staticmethod]
    fn othello(text: &str) -> PyResult<Board> {
        let named = opening_by_name(&othello::Position::START, text);
        Ok(Board::new(named.map_or_else(|| text.parse(), Ok)?))
    }

    #[staticmethod]
    fn gomoku(text: &str, rule: &str, size: u8) -> PyResult<Board> {
        let rule = rule.parse()?;
        let named = opening_by_name(&gomoku::Position::new(rule, size)?, text);
        Ok(Board::new(named.map_or_else(|| gomoku::parse_record(text, rule, size), Ok)?))
    }

    fn opening(&self) -> Option<&'static str> {
        either!(&self.0, record => opening_name(record))
    }

    fn opening_names(&self) -> Vec<&'static str> {
        either!(&self.0, record => openings(record.start()).map(|(name, _)| name).collect())
    }

    /// Gomoku's rule. Othello has none.
    fn rule(&self) -> Option<String> {
        gomoku::Position::from_any(&self.0).map(|record| record.position().rule().to_string())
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
        either!(&self.0, record => Playable::diagram(record))
    }

    fn has_position_of(&self, other: &Board) -> bool {
        either!(&self.0, record => other.position().is_ok_and(|other| record.position().eq(other)))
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
        either!(&self.0, record => record.position().move_of(action).map(|mv| mv.to_string()))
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
            let mv = record.position().move_of(action)?;
            changed(record, |record| Ok(record.try_play(mv)?))
        })
    }

    fn undo(&self) -> PyResult<Board> {
        let nothing = || invalid("there is no move to take back");
        either!(&self.0, record => changed(record, |record| record.undo().map(drop).ok_or_else(nothing)))
    }

    fn observation<'py>(&self, py: Python<'py>, as_white: bool) -> Bound<'py, PyArray1<i8>> {
        let mut observation = vec![0; 2 * self.size().pow(2)];
        either!(&self.0, record => write_observation(record.position(), color(as_white), &mut observation));
        PyArray1::from_slice(py, &observation)
    }

    fn mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        let mut mask = vec![false; self.action_count()];
        either!(&self.0, record => write_mask(record.position(), &mut mask));
        PyArray1::from_slice(py, &mask)
    }

    /// A row of the array that `examine_bitboards` takes: the mover's discs, and its opponent's.
    fn bitboards(&self) -> PyResult<[u64; 2]> {
        let board = self.position::<othello::Position>()?.board();
        Ok([board.mover().0, board.opponent().0])
    }

    fn forbidden(&self) -> PyResult<Vec<String>> {
        Ok(names(&self.position::<gomoku::Position>()?.forbidden_points()))
    }
}

pub fn names(moves: &[impl ToString]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}
