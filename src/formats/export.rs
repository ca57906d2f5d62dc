//! Games to a file of any format, which its extension names.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Transcript, WriteError, ggf, grid, move_list, psq, rif, sgf, wthor};
use crate::game::Game;
use crate::storage::{self, Output, Replacement};
use crate::{gomoku, othello};

/// Why an [`Export`] failed, or left out a game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The extension is none of these.
    #[error("the extension names the format: expected {0}")]
    Extension(&'static str),
    /// The format cannot hold a game. Others can still be added.
    #[error(transparent)]
    Unfit(#[from] WriteError),
    /// Writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

trait Format<G: Game>: Send {
    /// What to write for the game now.
    fn add(&mut self, index: usize, game: &Transcript<G>) -> Result<String, WriteError>;

    /// What to write at the end of the file at this path.
    fn finish(self: Box<Self>, _: &Path) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }
}

/// A format in which games simply follow each other.
struct Each<G: Game>(fn(&Transcript<G>) -> Result<String, WriteError>);

impl<G: Game> Format<G> for Each<G> {
    fn add(&mut self, index: usize, game: &Transcript<G>) -> Result<String, WriteError> {
        self.0(game).map_err(|error| WriteError::new(index, error.reason))
    }
}

impl Format<gomoku::Position> for rif::Builder {
    fn add(&mut self, index: usize, game: &Transcript<gomoku::Position>) -> Result<String, WriteError> {
        self.add(index, game).map(|()| String::new())
    }

    fn finish(self: Box<Self>, _: &Path) -> io::Result<Vec<u8>> {
        Ok(rif::Builder::finish(*self).into())
    }
}

impl Format<othello::Position> for wthor::Builder {
    fn add(&mut self, index: usize, game: &Transcript<othello::Position>) -> Result<String, WriteError> {
        self.add(index, game).map(|()| String::new())
    }

    /// Names that lie in the folder already belong to other games, so these then get files of their own.
    fn finish(self: Box<Self>, path: &Path) -> io::Result<Vec<u8>> {
        let (files, places) = (wthor::Builder::finish(*self), wthor::name_files(path));
        let taken = places.iter().flatten().any(|path| path.exists());
        for (path, names) in places[usize::from(!taken)].iter().zip([files.players, files.events]) {
            storage::replace(path, &names)?;
        }
        Ok(files.games)
    }
}

/// A file of games that is being written. It takes the place of any other at its path when it is finished.
///
/// ```
/// use dawnstone::formats::{Export, Transcript};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.sgf");
/// let mut export = Export::othello(&path)?;
/// export.add(&Transcript::new("f5d6".parse()?))?;
/// export.finish()?;
/// assert!(std::fs::read_to_string(path)?.contains("B[fe]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Export<G: Game> {
    path: PathBuf,
    file: BufWriter<Replacement>,
    format: Box<dyn Format<G>>,
    offered: usize,
}

impl<G: Game> fmt::Debug for Export<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("path", &self.path).finish_non_exhaustive()
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Export<othello::Position> {
    /// Games of Othello: move lists (`.txt`), `.ggf`, `.sgf`, or WTHOR (`.wtb`) with its two files of names.
    pub fn othello(path: &Path) -> Result<Self, ExportError> {
        match extension(path).as_str() {
            "txt" => Self::new(path, Each(|game| Ok(move_list::write(game) + "\n"))),
            "ggf" => Self::new(path, Each(|game| Ok(ggf::write(game) + "\n"))),
            "sgf" => Self::new(path, Each(|game| Ok(sgf::write_othello(game) + "\n"))),
            "wtb" => Self::new(path, wthor::Builder::new()),
            _ => Err(ExportError::Extension(".txt, .ggf, .sgf or .wtb")),
        }
    }
}

impl Export<gomoku::Position> {
    /// Games of Gomoku: move lists (`.txt`), `.sgf`, `.psq`, RIF (`.xml`), or step grids (`.csv`, `.grid`).
    pub fn gomoku(path: &Path) -> Result<Self, ExportError> {
        match extension(path).as_str() {
            "txt" => Self::new(path, Each(|game| Ok(move_list::write(game) + "\n"))),
            "sgf" => Self::new(path, Each(|game| Ok(sgf::write_gomoku(game) + "\n"))),
            "psq" => Self::new(path, Each(psq::write)),
            "csv" => Self::new(path, Each(|game| Ok(grid::write(game, true)? + "\n"))),
            "grid" => Self::new(path, Each(|game| Ok(grid::write(game, false)? + "\n"))),
            "xml" => Self::new(path, rif::Builder::new()),
            _ => Err(ExportError::Extension(".txt, .sgf, .psq, .xml, .csv or .grid")),
        }
    }
}

impl<G: Game> Export<G> {
    fn new(path: &Path, format: impl Format<G> + 'static) -> Result<Self, ExportError> {
        let file = BufWriter::new(Output::new(path, "a file of games", |_| true)?.begin()?);
        Ok(Self { path: path.into(), file, format: Box::new(format), offered: 0 })
    }

    /// Adds a game.
    pub fn add(&mut self, game: &Transcript<G>) -> Result<(), ExportError> {
        self.offered += 1;
        Ok(self.file.write_all(self.format.add(self.offered - 1, game)?.as_bytes())?)
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> io::Result<()> {
        self.file.write_all(&self.format.finish(&self.path)?)?;
        self.file.into_inner().map_err(io::IntoInnerError::into_error)?.commit()
    }
}
