//! Games to a file of any format, which its extension names.

mod encoder;
mod format;
mod losses;
mod names;
mod trees;

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub use encoder::Encoder;
pub use losses::Losses;

use super::{Transcript, WriteError, existing, wthor};
use crate::game::{Game, Tree};
use crate::storage::{Output, Replacement, has_extension};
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
    /// Writing failed, or would have destroyed another file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A file of games that is being written. When it is finished, it takes the place of any file of its format at that
/// path. Another kind of file is refused.
///
/// ```
/// use dawnstone::formats::{Export, Transcript};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.sgf");
/// let mut export = Export::othello(&path)?;
/// export.add(&Transcript::new("f5d6".parse()?))?;
/// assert_eq!(export.losses(), Default::default());
/// export.finish()?;
/// assert!(std::fs::read_to_string(path)?.contains("B[fe]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Export<G: Game> {
    output: Output,
    /// WTHOR's files of players and of tournaments.
    name_outputs: Option<[Output; 2]>,
    file: BufWriter<Replacement>,
    encoder: Encoder<G>,
}

impl<G: Game> fmt::Debug for Export<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("path", &self.output.path()).finish_non_exhaustive()
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Export<othello::Position> {
    /// Games of Othello: move lists (`.txt`), `.pgn`, `.ggf`, `.sgf`, or WTHOR (`.wtb`) with its two files of names.
    pub fn othello(path: &Path) -> Result<Self, ExportError> {
        let is_wthor = has_extension(path, "wtb");
        Self::new(path, if is_wthor { Encoder::wthor(true) } else { Encoder::othello(&extension(path))? })
    }
}

impl Export<gomoku::Position> {
    /// Games of Gomoku: move lists (`.txt`), `.pgn`, `.sgf`, RenLib (`.lib`), `.psq`, RIF (`.xml`, `.rif`), or
    /// step grids (`.csv`, `.grid`).
    pub fn gomoku(path: &Path) -> Result<Self, ExportError> {
        Self::new(path, Encoder::gomoku(&extension(path))?)
    }
}

impl<G: Game> Export<G> {
    fn new(path: &Path, encoder: Encoder<G>) -> Result<Self, ExportError> {
        let extension = extension(path);
        let kind = format!("a .{extension} file of games");
        let output = Output::new(path, &kind, |file| existing::can_be_replaced(file, &extension))?;
        let name_outputs = (extension == "wtb").then(|| wthor::name_outputs(path)).transpose()?;
        Ok(Self { file: BufWriter::new(output.begin()?), output, name_outputs, encoder })
    }

    /// Adds a game.
    pub fn add(&mut self, game: &Transcript<G>) -> Result<(), ExportError> {
        Ok(self.file.write_all(&self.encoder.add(game)?)?)
    }

    /// Adds a tree, and says how many games that makes. In a format of single games, a tree with a result gives its
    /// main line. One without is a study, and gives each of its lines, of which only the first has the players' names.
    pub fn add_tree(&mut self, tree: &Tree<G>) -> Result<u64, ExportError> {
        self.file.write_all(&self.encoder.add_tree(tree)?)?;
        let mut games = 1;
        if !self.encoder.holds_trees() && tree.info.outcome.is_none() {
            for line in tree.lines().skip(1) {
                // A line that the format cannot hold stays among the losses.
                if let Ok(bytes) = self.encoder.add_variation(line) {
                    self.file.write_all(&bytes)?;
                    games += 1;
                }
            }
        }
        Ok(games)
    }

    /// Checks that it does not write over `input`.
    pub fn apart_from(self, input: &Path) -> io::Result<Self> {
        Ok(Self { output: self.output.apart_from([input])?, ..self })
    }

    /// What the format could not hold of the games so far.
    pub fn losses(&self) -> Losses {
        self.encoder.losses()
    }

    /// Puts the file in its place.
    pub fn finish(mut self) -> io::Result<()> {
        let ending = self.encoder.end();
        self.file.write_all(&ending.bytes)?;
        // Every file is written before any is put in place, so that a full disk cannot part games from their names.
        let mut files = vec![self.file.into_inner().map_err(io::IntoInnerError::into_error)?];
        for (output, bytes) in self.name_outputs.iter().flatten().zip(ending.name_files.iter().flatten()) {
            let mut file = output.begin()?;
            if !output.path().exists() {
                file.take_permissions_of(self.output.path())?;
            }
            file.write_all(bytes)?;
            files.push(file);
        }
        files.into_iter().rev().try_for_each(Replacement::commit)
    }
}
