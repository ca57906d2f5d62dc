//! Trees to and from files. Each call also gives the warnings on what was left out or lost.

use std::fs::File;
use std::path::{Path, PathBuf};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use super::errors::invalid;
use super::games::{Wanted, stated};
use super::tree::Tree;
use super::waiting::interruptibly;
use crate::arena::{Either, either};
use crate::formats::{Export, ExportError, ReadError, Source, Stated, TreeReading};
use crate::game::{self, Game};
use crate::search::Stop;
use crate::{gomoku, othello};

/// The most faults, and the most changed names, that get a warning each.
const MOST_LISTED: usize = 20;

type Warnings = Vec<String>;

#[derive(IntoPyObject)]
pub struct Read {
    trees: Vec<Tree>,
    warnings: Warnings,
}

#[derive(IntoPyObject)]
pub struct Written {
    games: u64,
    warnings: Warnings,
}

/// Calls `each` with every tree of the file. A fault is a warning, unless there is no tree at all.
fn read(
    path: &Path,
    wanted: Stated,
    stop: &Stop,
    mut each: impl FnMut(Tree) -> PyResult<()>,
) -> PyResult<Warnings> {
    let mut source = Source::new(path, File::open(path)?)?;
    match wanted.or(source.stated()) {
        Stated::Nothing | Stated::Othello => {
            drain(source.othello_trees(), path, stop, |tree| each(Tree(Either::Othello(tree))))
        }
        kind => {
            let (rule, size) = kind.rule_and_size();
            let trees = source.gomoku_trees(gomoku::Position::new(rule, size)?);
            drain(trees, path, stop, |tree| each(Tree(Either::Gomoku(tree))))
        }
    }
}

fn drain<G: Game>(
    mut trees: TreeReading<G>,
    path: &Path,
    stop: &Stop,
    mut each: impl FnMut(game::Tree<G>) -> PyResult<()>,
) -> PyResult<Warnings> {
    let name = path.display();
    let mut faults = Faults::default();
    let mut has_trees = false;
    for entry in trees.by_ref().take_while(|_| !stop.is_raised()) {
        match entry {
            Ok((_, tree)) => {
                has_trees = true;
                each(tree)?;
            }
            Err(ReadError::Io(fault)) => return Err(PyOSError::new_err(format!("{name}: {fault}"))),
            Err(fault) => faults.add(format!("{name}: {fault}")),
        }
    }
    let mut warnings = faults.into_warnings(has_trees, || format!("{name} holds no position or game"))?;
    let left_out = trees.left_out();
    warnings.extend((!left_out.is_empty()).then(|| format!("{name}: left out {left_out}")));
    Ok(warnings)
}

#[derive(Default)]
struct Faults {
    first: Vec<String>,
    count: usize,
}

impl Faults {
    fn add(&mut self, fault: String) {
        self.count += 1;
        if self.count <= MOST_LISTED {
            self.first.push(fault);
        }
    }

    /// If nothing has succeeded, the first fault is an error, and with no fault what is `missing`.
    fn into_warnings(mut self, has_succeeded: bool, missing: impl FnOnce() -> String) -> PyResult<Warnings> {
        if !has_succeeded {
            return Err(invalid(self.first.into_iter().next().unwrap_or_else(missing)));
        }
        if self.count > MOST_LISTED {
            self.first.push(format!("{} games are left out in all", self.count));
        }
        Ok(self.first)
    }
}

/// A file that is opened for its first tree, whose game it then holds.
struct Target<'a> {
    path: &'a Path,
    input: Option<&'a Path>,
    export: Option<Either<Export<othello::Position>, Export<gomoku::Position>>>,
    games: u64,
    faults: Faults,
}

impl<'a> Target<'a> {
    fn new(path: &'a Path, input: Option<&'a Path>) -> Self {
        Target { path, input, export: None, games: 0, faults: Faults::default() }
    }

    fn add(&mut self, tree: &Tree) -> PyResult<()> {
        let name = self.path.display();
        match self.write(tree) {
            Ok(Some(games)) => self.games += games,
            Ok(None) => {
                return Err(invalid(
                    "the trees mix Othello and Gomoku: write each game to a file of its own",
                ));
            }
            Err(ExportError::Unfit(fault)) => self.faults.add(format!("{name}: {fault}, so it is left out")),
            Err(ExportError::Io(fault)) => {
                return Err(std::io::Error::new(fault.kind(), format!("{name}: {fault}")).into());
            }
            Err(fault) => return Err(invalid(format!("{name}: {fault}"))),
        }
        Ok(())
    }

    /// The number of games that the tree makes, unless it is of the other game.
    fn write(&mut self, tree: &Tree) -> Result<Option<u64>, ExportError> {
        let export = match (self.export.take(), &tree.0) {
            (Some(export), _) => export,
            (None, Either::Othello(_)) => Either::Othello(self.guard(Export::othello(self.path)?)?),
            (None, Either::Gomoku(_)) => Either::Gomoku(self.guard(Export::gomoku(self.path)?)?),
        };
        match (self.export.insert(export), &tree.0) {
            (Either::Othello(export), Either::Othello(tree)) => export.add_tree(tree).map(Some),
            (Either::Gomoku(export), Either::Gomoku(tree)) => export.add_tree(tree).map(Some),
            _ => Ok(None),
        }
    }

    fn guard<G: Game>(&self, export: Export<G>) -> std::io::Result<Export<G>> {
        match self.input {
            Some(input) => export.apart_from(input),
            None => Ok(export),
        }
    }

    /// Puts the file in its place, unless the work was stopped.
    fn finish(self, stop: &Stop) -> PyResult<Written> {
        let mut warnings =
            self.faults.into_warnings(self.games > 0, || "there are no trees to write".into())?;
        if let Some(export) = self.export.filter(|_| !stop.is_raised()) {
            let losses = either!(&export, export => export.losses()).describe(MOST_LISTED);
            either!(export, export => export.finish())?;
            warnings.extend(losses.iter().map(|loss| format!("{}: {loss}", self.path.display())));
        }
        Ok(Written { games: self.games, warnings })
    }
}

#[pyfunction]
pub fn read_trees(py: Python, path: PathBuf, wanted: Option<Wanted>) -> PyResult<Read> {
    interruptibly(py, 1, |stop| {
        let mut trees = Vec::new();
        let warnings = read(&path, stated(wanted), stop, |tree| {
            trees.push(tree);
            Ok(())
        })?;
        Ok(Read { trees, warnings })
    })
}

#[pyfunction]
pub fn write_trees(py: Python, path: PathBuf, trees: Vec<PyRef<Tree>>) -> PyResult<Written> {
    let trees: Vec<&Tree> = trees.iter().map(|tree| &**tree).collect();
    interruptibly(py, 1, |stop| {
        let mut target = Target::new(&path, None);
        trees.iter().take_while(|_| !stop.is_raised()).try_for_each(|tree| target.add(tree))?;
        target.finish(stop)
    })
}

#[pyfunction]
pub fn convert(py: Python, source: PathBuf, target: PathBuf, wanted: Option<Wanted>) -> PyResult<Written> {
    interruptibly(py, 1, |stop| {
        let mut target = Target::new(&target, Some(&source));
        let unread = read(&source, stated(wanted), stop, |tree| target.add(&tree))?;
        let written = target.finish(stop)?;
        Ok(Written { games: written.games, warnings: [unread, written.warnings].concat() })
    })
}
