//! Reading and writing libraries.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;

use super::board::{Board, Hosted, parse_outcome};
use super::errors::invalid;
use super::games::{Entry, Games};
use crate::environment::{Either, either};
use crate::formats::Transcript;
use crate::game::{Outcome, Record};
use crate::library::{self, Kind, Reply};
use crate::{gomoku, othello};

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Library(Arc<Either<library::Library<othello::Position>, library::Library<gomoku::Position>>>);

/// The games that reached a position, each reply with its games, wins, draws and losses, and the choice.
type Found = (u64, Vec<(String, u32, u32, u32, u32)>, Option<String>);

fn query<G: Hosted>(library: &library::Library<G>, board: &Board, matching: &str) -> PyResult<Found> {
    let matching = matching.parse().map_err(|fault| invalid(format!("match is {matching:?}: {fault}")))?;
    let found = library.query(G::record(board)?, matching)?;
    let reply =
        |Reply::<G::Move> { mv, games, wins, draws, losses }| (mv.to_string(), games, wins, draws, losses);
    Ok((
        found.games(),
        found.ranked().into_iter().map(reply).collect(),
        found.choice().map(|mv| mv.to_string()),
    ))
}

#[pymethods]
impl Library {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        py.detach(|| {
            Ok(Self(Arc::new(match Kind::of(&path)? {
                Kind::Othello => Either::Othello(library::Library::open(&path)?),
                Kind::Gomoku(..) => Either::Gomoku(library::Library::open(&path)?),
            })))
        })
    }

    fn start(&self) -> PyResult<Board> {
        Ok(match either!(&*self.0, library => library.kind()) {
            Kind::Othello => Hosted::board(Record::new(othello::Position::START)),
            Kind::Gomoku(rule, size) => Hosted::board(Record::new(gomoku::Position::new(rule, size)?)),
        })
    }

    /// Its games and its positions.
    fn size(&self) -> (u64, u64) {
        let size = either!(&*self.0, library => library.size());
        (size.games, size.positions)
    }

    fn query(&self, py: Python, board: &Board, matching: &str) -> PyResult<Found> {
        py.detach(|| either!(&*self.0, library => query(library, board, matching)))
    }

    fn games(&self) -> PyResult<Games> {
        let library = self.0.clone();
        Games::spawn(move |sender| {
            either!(&*library, library => {
                library.games()?.try_for_each(|game| sender.send(game.map(Entry::new).map_err(PyErr::from)).ok())
            });
            Ok(())
        })
    }
}

/// Empty once it is closed.
#[pyclass(module = "dawnstone._native")]
pub struct Writer(Option<Either<library::Writer<othello::Position>, library::Writer<gomoku::Position>>>);

fn add<G: Hosted>(
    writer: &mut library::Writer<G>,
    board: &Board,
    outcome: Option<Outcome>,
    [black, white, event, date]: [Option<String>; 4],
) -> PyResult<bool> {
    Ok(writer.add(&Transcript { record: G::record(board)?.clone(), black, white, event, date, outcome })?)
}

#[pymethods]
impl Writer {
    #[new]
    fn new(py: Python, path: PathBuf, start: &Board) -> PyResult<Self> {
        py.detach(|| {
            Ok(Self(Some(match &start.0 {
                Either::Othello(start) => Either::Othello(library::Writer::try_open(path, start.position())?),
                Either::Gomoku(start) => Either::Gomoku(library::Writer::try_open(path, start.position())?),
            })))
        })
    }

    fn add(&mut self, board: &Board, outcome: Option<&str>, texts: [Option<String>; 4]) -> PyResult<bool> {
        let (writer, outcome) = (self.0.as_mut(), outcome.map(parse_outcome).transpose()?);
        either!(writer.ok_or_else(|| invalid("the writer is closed"))?, writer => add(writer, board, outcome, texts))
    }

    /// Makes the games safe on the disk.
    fn save(&mut self, py: Python) -> PyResult<()> {
        Ok(py.detach(|| self.0.iter_mut().try_for_each(|writer| either!(writer, writer => writer.save())))?)
    }

    /// Shows the games to readers, and lets go of the library.
    fn close(&mut self, py: Python) -> PyResult<()> {
        let commit = |mut writer| either!(&mut writer, writer => library::Writer::commit(writer).map(drop));
        Ok(py.detach(|| self.0.take().map_or(Ok(()), commit))?)
    }
}
