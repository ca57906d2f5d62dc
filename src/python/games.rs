//! The games of a library or a file, one at a time or as arrays for training.
//!
//! A reader borrows its source, which a Python object cannot. So it runs on a thread of its own, a little ahead,
//! and ends when no one listens any more.

use std::fs::File;
use std::path::PathBuf;
use std::process;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, OnceLock};

use numpy::PyArray1;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::board::Board;
use super::errors::invalid;
use super::waiting::{inside, interruptibly, receive};
use crate::arena::{Either, Playable, either};
use crate::environment::{reward, write_mask, write_observation};
use crate::formats::{LeftOut, ReadError, Reading, Source, Stated, Transcript};
use crate::game::{Game, Outcome, Record};
use crate::gomoku;

const READ_AHEAD: usize = 256;
/// The most that one call's observations and masks may take.
const MAX_ARRAY_BYTES: usize = 4 << 30;

/// A game that has been read.
#[derive(IntoPyObject)]
pub struct Entry {
    board: Board,
    details: Details,
}

impl Entry {
    pub(super) fn new<G: Playable>(game: Transcript<G>) -> Entry {
        let Transcript { record, black, white, event, date, round, outcome, wthor_numbers } = game;
        let details = Details { outcome, black, white, event, date, round, wthor_numbers };
        Entry { board: Board::new(record), details }
    }
}

/// What is known about a game apart from its moves.
#[derive(IntoPyObject)]
struct Details {
    outcome: Option<Outcome>,
    black: Option<String>,
    white: Option<String>,
    event: Option<String>,
    date: Option<String>,
    round: Option<String>,
    wthor_numbers: [Option<u16>; 3],
}

/// The transcript of `record`, with what the package's `Game` knows about it.
pub(super) fn transcript<G: Game>(record: &Record<G>, game: &Bound<PyAny>) -> PyResult<Transcript<G>> {
    let py = game.py();
    Ok(Transcript {
        record: record.clone(),
        outcome: game.getattr(intern!(py, "outcome"))?.extract()?,
        black: game.getattr(intern!(py, "black"))?.extract()?,
        white: game.getattr(intern!(py, "white"))?.extract()?,
        event: game.getattr(intern!(py, "event"))?.extract()?,
        date: game.getattr(intern!(py, "date"))?.extract()?,
        round: game.getattr(intern!(py, "round"))?.extract()?,
        wthor_numbers: game.getattr(intern!(py, "wthor_numbers"))?.extract()?,
    })
}

#[pyclass(module = "dawnstone._native")]
pub struct Games {
    entries: Mutex<Receiver<PyResult<Entry>>>,
    process: u32,
    /// What a file's games left out, once the last has been read.
    left_out: Arc<OnceLock<LeftOut>>,
}

impl Games {
    /// The games that `read` sends. Its own error comes after them.
    pub fn spawn(
        read: impl FnOnce(&SyncSender<PyResult<Entry>>) -> PyResult<()> + Send + 'static,
    ) -> PyResult<Games> {
        let (sender, receiver) = mpsc::sync_channel(READ_AHEAD);
        std::thread::Builder::new()
            .spawn(move || read(&sender).unwrap_or_else(|error| _ = sender.send(Err(error))))?;
        Ok(Games { entries: Mutex::new(receiver), process: process::id(), left_out: Arc::default() })
    }

    /// A child of `fork` has no reader, and would wait for ever.
    fn entries(&mut self) -> PyResult<&mut Receiver<PyResult<Entry>>> {
        if self.process != process::id() {
            return Err(PyRuntimeError::new_err(
                "this reader was opened before the process forked: open the games again in this process",
            ));
        }
        Ok(inside(&mut self.entries))
    }
}

/// One row for each move of some games.
#[derive(Default)]
struct Rows {
    observations: Vec<i8>,
    masks: Vec<bool>,
    actions: Vec<i64>,
    outcomes: Vec<f32>,
    turns: Vec<i8>,
    games: Vec<i64>,
}

impl Rows {
    fn add<G: Playable>(
        &mut self,
        number: i64,
        record: &Record<G>,
        outcome: Option<Outcome>,
    ) -> PyResult<()> {
        for (position, mv) in record.steps() {
            write_observation(
                &position,
                position.turn(),
                grow(&mut self.observations, 2 * position.cells())?,
            );
            write_mask(&position, grow(&mut self.masks, position.actions())?);
            self.actions.push(position.action_of(mv) as i64);
            self.outcomes.push(outcome.map_or(f32::NAN, |outcome| reward(outcome, position.turn())));
            self.turns.push(position.turn() as i8);
            self.games.push(number);
        }
        if self.observations.len() + self.masks.len() > MAX_ARRAY_BYTES {
            return Err(invalid("the arrays would pass the limit of 4 GiB: take fewer games at a time"));
        }
        Ok(())
    }
}

/// `more` new elements at the end of `array`.
fn grow<T: Clone + Default>(array: &mut Vec<T>, more: usize) -> PyResult<&mut [T]> {
    let old = array.len();
    array.try_reserve(more).map_err(|fault| PyMemoryError::new_err(fault.to_string()))?;
    array.resize(old + more, T::default());
    Ok(&mut array[old..])
}

/// The games that a caller wants from a file.
#[derive(FromPyObject)]
pub enum Wanted {
    /// `othello`, or `gomoku` under the rule and size that the file states.
    Name(String),
    /// Those of this board's game, rule and size.
    Like(Py<Board>),
}

pub(super) fn stated(wanted: Option<Wanted>) -> Stated {
    match wanted {
        None => Stated::Nothing,
        Some(Wanted::Name(name)) if name == "othello" => Stated::Othello,
        Some(Wanted::Name(_)) => Stated::Gomoku { rule: None, size: None },
        Some(Wanted::Like(board)) => match &board.get().0 {
            Either::Othello(_) => Stated::Othello,
            Either::Gomoku(record) => Stated::of(record.start()),
        },
    }
}

/// Sends each game or fault of the file `name`, and returns what was left out.
fn send<G: Playable>(mut games: Reading<G>, name: &str, sender: &SyncSender<PyResult<Entry>>) -> LeftOut {
    let mut title = None;
    for game in games.by_ref() {
        let entry = match game {
            Ok((_, game)) => Ok(Entry::new(game)),
            Err(prose @ ReadError::Title(..)) => {
                title = Some(prose);
                continue;
            }
            Err(ReadError::Io(fault)) => Err(PyOSError::new_err(format!("{name}: {fault}"))),
            Err(fault) => Err(invalid(format!("{name}: {fault}"))),
        };
        title = None;
        if sender.send(entry).is_err() {
            break;
        }
    }
    // Prose is a title only if something follows it.
    if let Some(prose) = title {
        _ = sender.send(Err(invalid(format!("{name}: {prose}"))));
    }
    games.left_out()
}

#[pymethods]
impl Games {
    /// The games of a file.
    #[staticmethod]
    fn read(path: PathBuf, wanted: Option<Wanted>) -> PyResult<Games> {
        let wanted = stated(wanted);
        let left_out = Arc::new(OnceLock::new());
        let noted = left_out.clone();
        let games = Games::spawn(move |sender| {
            let name = path.display().to_string();
            let mut source = Source::new(&path, File::open(&path)?)?;
            _ = noted.set(match wanted.or(source.stated()) {
                Stated::Nothing | Stated::Othello => send(source.othello(), &name, sender),
                kind => {
                    let (rule, size) = kind.rule_and_size();
                    send(source.gomoku(gomoku::Position::new(rule, size)?), &name, sender)
                }
            });
            Ok(())
        })?;
        Ok(Games { left_out, ..games })
    }

    /// What the file's games left out, in words. It is known after the last of them.
    fn left_out(&self) -> String {
        self.left_out.get().map(LeftOut::to_string).unwrap_or_default()
    }

    fn next(&mut self, py: Python) -> PyResult<Option<Entry>> {
        py.detach(|| receive(self.entries()?))?.transpose()
    }

    /// The moves of the next `games` games, which are numbered from `first`.
    fn rows<'py>(&mut self, py: Python<'py>, first: i64, games: usize) -> PyResult<Bound<'py, PyDict>> {
        let rows = interruptibly(py, 1, |stop| {
            let mut rows = Rows::default();
            let entries = self.entries()?.iter().take(games).take_while(|_| !stop.is_raised());
            for (entry, number) in entries.zip(first..) {
                let Entry { board, details } = entry?;
                either!(&board.0, record => rows.add(number, record, details.outcome))?;
            }
            Ok(rows)
        })?;
        let arrays = PyDict::new(py);
        arrays.set_item("observations", PyArray1::from_vec(py, rows.observations))?;
        arrays.set_item("masks", PyArray1::from_vec(py, rows.masks))?;
        arrays.set_item("actions", PyArray1::from_vec(py, rows.actions))?;
        arrays.set_item("outcomes", PyArray1::from_vec(py, rows.outcomes))?;
        arrays.set_item("turns", PyArray1::from_vec(py, rows.turns))?;
        arrays.set_item("games", PyArray1::from_vec(py, rows.games))?;
        Ok(arrays)
    }
}
