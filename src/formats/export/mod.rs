//! Games to a file or any other writer, in the format that an extension names.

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
    #[error("the extension selects the format: expected {0}")]
    Extension(&'static str),
    /// The format cannot hold a game. Others can still be added.
    #[error(transparent)]
    Unfit(#[from] WriteError),
    /// Writing failed, or would have destroyed another file.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// Games that are being written, to a file or to [any other writer](Self::new).
///
/// When a file is finished, it takes the place of any file of its format at that path. Another kind of file is refused.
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
pub struct Export<G: Game, W = ExportFile> {
    writer: W,
    encoder: Encoder<G>,
    main_lines_only: bool,
}

impl<G: Game, W> fmt::Debug for Export<G, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Export").field("encoder", &self.encoder).finish_non_exhaustive()
    }
}

/// Where an [`Export`] to a path writes: a draft, which [`Export::finish`] puts in its place.
pub struct ExportFile {
    draft: BufWriter<Replacement>,
    output: Output,
    /// WTHOR's files of players and of tournaments.
    name_outputs: Option<[Output; 2]>,
}

impl fmt::Debug for ExportFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExportFile").field(&self.output.path()).finish()
    }
}

impl Write for ExportFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

impl Export<othello::Position> {
    /// Games of Othello: move lists (`.txt`), `.pgn`, `.ggf`, `.sgf`, or WTHOR (`.wtb`) with its two files of names.
    pub fn othello(path: &Path) -> Result<Self, ExportError> {
        let is_wthor = has_extension(path, "wtb");
        Self::to_file(path, if is_wthor { Encoder::wthor(true) } else { Encoder::othello(&extension(path))? })
    }
}

impl Export<gomoku::Position> {
    /// Games of Gomoku: move lists (`.txt`), `.pgn`, `.sgf`, RenLib (`.lib`), `.psq`, RIF (`.xml`, `.rif`), or
    /// step grids (`.csv`, `.grid`).
    pub fn gomoku(path: &Path) -> Result<Self, ExportError> {
        Self::to_file(path, Encoder::gomoku(&extension(path))?)
    }
}

impl<G: Game, W: Write> Export<G, W> {
    /// Games to any `writer`, in the format of `encoder`. End with [`into_writer`](Self::into_writer).
    ///
    /// ```
    /// use dawnstone::formats::{Encoder, Export, Transcript};
    ///
    /// let mut game = Transcript::new("f5d6".parse()?);
    /// game.black = Some("Ann [club]".into());
    /// let mut export = Export::new(Encoder::othello("ggf")?, Vec::new());
    /// export.add(&game)?;
    /// assert_eq!(export.losses().renamed, [("Ann [club]".into(), "Ann (club)".into())]);
    /// assert!(export.into_writer()?.ends_with(b"B[F5]W[D6];)\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(encoder: Encoder<G>, writer: W) -> Self {
        Self { writer, encoder, main_lines_only: false }
    }

    /// Makes a study give only its main line to a format of single games, as a tree with a result does.
    #[must_use]
    pub fn with_main_lines_only(self) -> Self {
        Self { main_lines_only: true, ..self }
    }

    /// Adds a game.
    pub fn add(&mut self, game: &Transcript<G>) -> Result<(), ExportError> {
        Ok(self.writer.write_all(&self.encoder.add(game)?)?)
    }

    /// Adds a tree, and says how many games that makes. In a format of single games, a tree with a result gives its
    /// main line. One without is a study, and gives each of its lines, of which only the first has the players' names.
    pub fn add_tree(&mut self, tree: &Tree<G>) -> Result<u64, ExportError> {
        self.writer.write_all(&self.encoder.add_tree(tree)?)?;
        let mut games = 1;
        if !self.main_lines_only && !self.encoder.holds_trees() && tree.info.outcome.is_none() {
            for line in tree.lines().skip(1) {
                // A line that the format cannot hold stays among the losses.
                if let Ok(bytes) = self.encoder.add_variation(line) {
                    self.writer.write_all(&bytes)?;
                    games += 1;
                }
            }
        }
        Ok(games)
    }

    /// What the format could not hold of the games so far.
    pub fn losses(&self) -> Losses {
        self.encoder.losses()
    }

    /// Writes what follows the last game, which in some formats is everything, and gives the writer back. An export
    /// to a path ends with [`finish`](Export::finish) instead.
    pub fn into_writer(mut self) -> io::Result<W> {
        self.writer.write_all(&self.encoder.end().bytes)?;
        self.writer.flush()?;
        Ok(self.writer)
    }
}

impl<G: Game> Export<G> {
    fn to_file(path: &Path, encoder: Encoder<G>) -> Result<Self, ExportError> {
        let extension = extension(path);
        let kind = format!("a .{extension} file of games");
        let output = Output::new(path, &kind, |file| existing::can_be_replaced(file, &extension))?;
        let name_outputs = (extension == "wtb").then(|| wthor::name_outputs(path)).transpose()?;
        let draft = BufWriter::new(output.begin()?);
        Ok(Self::new(encoder, ExportFile { draft, output, name_outputs }))
    }

    /// Checks that it does not write over `input`.
    pub fn apart_from(mut self, input: &Path) -> io::Result<Self> {
        self.writer.output = self.writer.output.apart_from([input])?;
        Ok(self)
    }

    /// Puts the file in its place.
    pub fn finish(self) -> io::Result<()> {
        let ExportFile { mut draft, output, name_outputs } = self.writer;
        let ending = self.encoder.end();
        draft.write_all(&ending.bytes)?;
        // Every file is written before any is put in place, so that a full disk cannot part games from their names.
        let mut files = vec![draft.into_inner().map_err(io::IntoInnerError::into_error)?];
        for (names, bytes) in name_outputs.iter().flatten().zip(ending.name_files.iter().flatten()) {
            let mut file = names.begin()?;
            if !names.path().exists() {
                file.take_permissions_of(output.path())?;
            }
            file.write_all(bytes)?;
            files.push(file);
        }
        files.into_iter().rev().try_for_each(Replacement::commit)
    }
}
