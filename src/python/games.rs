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
use pyo3::prelude::*;

use super::board::{Board, Hosted, outcome_name};
use super::errors::invalid;
use super::waiting::{inside, interruptibly, receive};
use crate::environment::{Either, Numbered, either, reward};
use crate::formats::{LeftOut, ReadError, Reading, Source, Stated, Transcript};
use crate::game::{Outcome, Record};
use crate::gomoku;

const READ_AHEAD: usize = 256;
/// The most that one call's observations and masks may take.
const MAX_ARRAY_BYTES: usize = 4 << 30;

/// A game's board and outcome, its black player, white player, event, date and round, and WTHOR's numbers.
pub struct Entry(Board, Option<Outcome>, [Option<String>; 5], [Option<u16>; 3]);

impl Entry {
    pub(super) fn into_fields(self) -> Fields {
        let Entry(board, outcome, texts, numbers) = self;
        (board, outcome.map(outcome_name), texts, numbers)
    }

    pub(super) fn new<G: Hosted>(game: Transcript<G>) -> Entry {
        Entry(
            G::board(game.record),
            game.outcome,
            [game.black, game.white, game.event, game.date, game.round],
            game.wthor_numbers,
        )
    }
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
                "these games were being read before a fork: begin again in this process",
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
    fn add<G: Numbered>(
        &mut self,
        number: i64,
        record: &Record<G>,
        outcome: Option<Outcome>,
    ) -> PyResult<()> {
        for (position, mv) in record.steps() {
            position.observe(position.turn(), grow(&mut self.observations, 2 * position.cells())?);
            position.mask(grow(&mut self.masks, position.actions())?);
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

/// The game on `start`, and its rule and size too if it `is_exact`.
pub(super) fn wanted(start: Option<&Board>, is_exact: bool) -> Stated {
    match start.map(|start| &start.0) {
        None => Stated::Nothing,
        Some(Either::Othello(_)) => Stated::Othello,
        Some(Either::Gomoku(record)) if is_exact => Stated::of(record.start()),
        Some(Either::Gomoku(_)) => Stated::Gomoku { rule: None, size: None },
    }
}

/// Sends each game or fault of the file `name`, and returns what was left out.
fn send<G: Hosted>(mut games: Reading<G>, name: &str, sender: &SyncSender<PyResult<Entry>>) -> LeftOut {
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

type Column<'py, T> = Bound<'py, PyArray1<T>>;
type Columns<'py> = (
    Column<'py, i8>,
    Column<'py, bool>,
    Column<'py, i64>,
    Column<'py, f32>,
    Column<'py, i8>,
    Column<'py, i64>,
);
pub(super) type Fields = (Board, Option<&'static str>, [Option<String>; 5], [Option<u16>; 3]);

#[pymethods]
impl Games {
    /// The games of a file. They are of the game on `start`, and of its rule and size too if it `is_exact`. The
    /// rest is as the file states.
    #[staticmethod]
    fn read(path: PathBuf, start: Option<&Board>, is_exact: bool) -> PyResult<Games> {
        let wanted = wanted(start, is_exact);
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

    fn next(&mut self, py: Python) -> PyResult<Option<Fields>> {
        let entry = py.detach(|| receive(self.entries()?))?.transpose()?;
        Ok(entry.map(Entry::into_fields))
    }

    /// The moves of the next `games` games, which are numbered from `first`.
    fn rows<'py>(&mut self, py: Python<'py>, first: i64, games: usize) -> PyResult<Columns<'py>> {
        let Rows { observations, masks, actions, outcomes, turns, games } = interruptibly(py, 1, |stop| {
            let mut rows = Rows::default();
            let entries = self.entries()?.iter().take(games).take_while(|_| !stop.is_raised());
            for (entry, number) in entries.zip(first..) {
                let Entry(board, outcome, ..) = entry?;
                either!(&board.0, record => rows.add(number, record, outcome))?;
            }
            Ok(rows)
        })?;
        Ok((
            PyArray1::from_vec(py, observations),
            PyArray1::from_vec(py, masks),
            PyArray1::from_vec(py, actions),
            PyArray1::from_vec(py, outcomes),
            PyArray1::from_vec(py, turns),
            PyArray1::from_vec(py, games),
        ))
    }
}
