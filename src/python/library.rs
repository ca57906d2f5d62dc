//! Reading and writing libraries.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pythonize::pythonize;

use super::board::{Board, color};
use super::errors::invalid;
use super::games::{Entry, Games, transcript};
use crate::arena::{Either, Playable, either, map_either};
use crate::library::{self, Addition, Filter, Kind, Merge};
use crate::{gomoku, othello};

#[pyclass(frozen, module = "dawnstone._native")]
pub struct Library(
    pub(super) Arc<Either<library::Library<othello::Position>, library::Library<gomoku::Position>>>,
);

#[derive(IntoPyObject)]
struct Found {
    games: u64,
    replies: Vec<Reply>,
    choice: Option<String>,
}

#[derive(IntoPyObject)]
struct Reply {
    #[pyo3(item("move"))]
    mv: String,
    games: u32,
    wins: u32,
    draws: u32,
    losses: u32,
}

/// A player, whether they had white, an event, and the first and the last year.
type Among = (Option<String>, Option<bool>, Option<String>, Option<u32>, Option<u32>);

fn query<G: Playable>(
    library: &library::Library<G>,
    board: &Board,
    matching: &str,
    among: Among,
) -> PyResult<Found> {
    let matching = matching.parse().map_err(|fault| invalid(format!("match is {matching:?}: {fault}")))?;
    let (name, is_white, event, from, to) = among;
    let player = name
        .map(|name| library.whole_name(&name).map(|whole| whole.unwrap_or(name)))
        .transpose()?
        .map(|name| (name, is_white.map(color)));
    let found = library.query_among(board.record()?, matching, &Filter { player, event, from, to })?;
    let mut replies = Vec::new();
    for library::Reply { mv, games, wins, draws, losses } in found.ranked() {
        replies.push(Reply { mv: mv.to_string(), games, wins, draws, losses });
    }
    Ok(Found { games: found.games(), replies, choice: found.choice().map(|mv| mv.to_string()) })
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
        Board::start_of(either!(&*self.0, library => library.kind()))
    }

    fn game_count(&self) -> u64 {
        either!(&*self.0, library => library.size().games)
    }

    fn position_count(&self) -> u64 {
        either!(&*self.0, library => library.size().positions)
    }

    fn query(&self, py: Python, board: &Board, matching: &str, among: Among) -> PyResult<Found> {
        py.detach(|| either!(&*self.0, library => query(library, board, matching, among)))
    }

    fn players<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize(py, &py.detach(|| either!(&*self.0, library => library.players()))?)?)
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

#[pyclass(module = "dawnstone._native")]
pub struct Writer {
    /// Empty once it is closed.
    open: Option<Either<library::Writer<othello::Position>, library::Writer<gomoku::Position>>>,
    /// Present if the games are another library's.
    merge: Option<Merge>,
}

#[pymethods]
impl Writer {
    #[new]
    fn new(py: Python, path: PathBuf, start: &Board, is_merging: bool) -> PyResult<Self> {
        py.detach(|| {
            let open = map_either!(&start.0, start => library::Writer::try_open(path, start.position())?);
            Ok(Self { open: Some(open), merge: is_merging.then(Merge::default) })
        })
    }

    fn add(&mut self, board: &Board, game: &Bound<PyAny>) -> PyResult<bool> {
        let open = self.open.as_mut().ok_or_else(|| invalid("the writer is closed"))?;
        let addition = either!(open, writer => {
            let game = transcript(board.record()?, game)?;
            match &mut self.merge {
                Some(merge) => writer.merge(&game, merge)?,
                None => writer.insert(&game)?,
            }
        });
        Ok(addition == Addition::New)
    }

    /// Makes the games safe on the disk.
    fn save(&mut self, py: Python) -> PyResult<()> {
        Ok(py.detach(|| {
            self.open.iter_mut().try_for_each(|writer| either!(writer, writer => writer.save()))
        })?)
    }

    /// Shows the games to readers, and lets go of the library.
    fn close(&mut self, py: Python) -> PyResult<()> {
        let commit = |mut writer| either!(&mut writer, writer => library::Writer::commit(writer).map(drop));
        Ok(py.detach(|| self.open.take().map_or(Ok(()), commit))?)
    }
}
