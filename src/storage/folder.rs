//! The folders that the program keeps: libraries, books, and runs of evolution or training.

use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::append::Appender;
use super::lock::LOCK;
use super::paths::{folder_of, resolve, sync_names};
use super::read::head;
use super::replace::{remove, replace, replace_private};
use super::sharing::{TURN, rename, take_turn};

type WriteFile = fn(&Path, &[u8]) -> io::Result<()>;

/// A kind of folder whose files belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FolderKind {
    /// A [library](crate::library) of games.
    Library,
    /// A run of [evolution](crate::learn::evolution::Run).
    Evolution,
    /// A run of a network's [training](crate::learn::train).
    Training,
    /// An evaluated [book](crate::book).
    Book,
}

impl fmt::Display for FolderKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            FolderKind::Library => "a library",
            FolderKind::Evolution => "an evolution run",
            FolderKind::Training => "a training run",
            FolderKind::Book => "a book",
        })
    }
}

impl FolderKind {
    const ALL: [FolderKind; 4] =
        [FolderKind::Library, FolderKind::Evolution, FolderKind::Training, FolderKind::Book];

    /// The name of every file that such a folder can have.
    pub(crate) fn parts(self) -> &'static [&'static str] {
        match self {
            FolderKind::Library => &["games.log", "index", "index.new", "lost.txt", LOCK],
            FolderKind::Evolution => &[
                "settings.toml",
                "checkpoint.bin",
                "inputs.toml",
                "log.csv",
                "tests.csv",
                "best.toml",
                "best.player",
                "weights.svg",
                "curve.svg",
                "points.svg",
                "breeding.toml",
            ],
            FolderKind::Training => &["checkpoint", "othello.network", "gomoku.network", LOCK],
            FolderKind::Book => &["book.log", "index", "index.new", LOCK],
        }
    }

    /// Whether `folder` is of this kind. A file's name is not enough, since users have a `games.log` of their own.
    pub(crate) fn describes(self, folder: &Path) -> bool {
        let (name, magic): (_, &[u8]) = match self {
            FolderKind::Library => ("games.log", b"DAWNGAME"),
            FolderKind::Evolution => ("checkpoint.bin", b"dawnstone-checkpoint"),
            FolderKind::Training => ("checkpoint", b"DAWN"),
            FolderKind::Book => ("book.log", b"DAWNBOOK"),
        };
        let path = folder.join(name);
        path.is_file() && File::open(&path).and_then(head).is_ok_and(|head| head.starts_with(magic))
    }

    /// The kind of folder that `path` is a part of, or would become a part of.
    pub(super) fn owning(path: &Path) -> Option<FolderKind> {
        let name = path.file_name()?;
        let has_part = |kind: &FolderKind| kind.parts().iter().any(|part| name.eq_ignore_ascii_case(part));
        FolderKind::ALL.into_iter().filter(has_part).find(|kind| kind.describes(folder_of(path)))
    }

    /// Makes `folder`, with these first `files`. If that fails, nothing is left of it.
    ///
    /// The folder may exist already, but the error is `AlreadyExists` if it is of any of these kinds, or has a file
    /// that this kind would write. A library or a book takes only an empty folder.
    pub fn create(self, folder: &Path, files: &[(&str, &[u8])]) -> io::Result<()> {
        self.create_by(folder, files, replace)
    }

    /// Like [`create`](Self::create), for files that may hold a secret. Only their owner can read them.
    pub(crate) fn create_private(self, folder: &Path, files: &[(&str, &[u8])]) -> io::Result<()> {
        self.create_by(folder, files, replace_private)
    }

    fn create_by(self, folder: &Path, files: &[(&str, &[u8])], write: WriteFile) -> io::Result<()> {
        let folder = &resolve(folder)?;
        if folder.exists() {
            return self.fill(folder, files, write);
        }
        let vacancy = Vacancy::at(folder);
        match create_whole(folder, files, write) {
            // Another program got there first.
            Err(_) if folder.exists() => self.fill(folder, files, write),
            created => created.inspect_err(|_| vacancy.remove_folders()),
        }
    }

    /// Removes the files of this kind, and then `folder` unless it has others. `claim` keeps other programs out
    /// until the files have gone.
    pub(crate) fn remove(self, folder: &Path, claim: Appender) -> io::Result<()> {
        // The first parts tell what the folder is. They go last, so that a removal that fails can be tried again.
        for name in self.parts().iter().rev() {
            remove(&folder.join(name))?;
        }
        drop(claim);
        _ = fs::remove_dir(folder);
        Ok(())
    }

    fn fill(self, folder: &Path, files: &[(&str, &[u8])], write: WriteFile) -> io::Result<()> {
        if !folder.is_dir() {
            return Err(io::Error::new(ErrorKind::AlreadyExists, "it is a file: expected a folder"));
        }
        // Two programs that begin at once take turns, or the second could write over the first one's files.
        let _turn = take_turn(folder)?;
        if let Some(obstacle) = self.obstacle(folder)? {
            return Err(io::Error::new(ErrorKind::AlreadyExists, obstacle));
        }
        let written = files.iter().try_for_each(|(name, bytes)| write(&folder.join(name), bytes));
        written.inspect_err(|_| files.iter().for_each(|(name, _)| _ = remove(&folder.join(name))))
    }

    fn obstacle(self, folder: &Path) -> io::Result<Option<String>> {
        if let Some(kind) = FolderKind::ALL.into_iter().find(|kind| kind.describes(folder)) {
            let advice = if kind == self { "resume it, or choose another folder" } else { "choose another" };
            return Ok(Some(format!("the folder already holds {kind}: {advice}")));
        }
        let is_turn = |entry: io::Result<fs::DirEntry>| entry.is_ok_and(|entry| entry.file_name() == TURN);
        if matches!(self, FolderKind::Library | FolderKind::Book) && !fs::read_dir(folder)?.all(is_turn) {
            return Ok(Some("the folder is not empty".into()));
        }
        let is_there = |name: &&&str| **name != LOCK && folder.join(name).symlink_metadata().is_ok();
        let taken = self.parts().iter().find(is_there);
        Ok(taken.map(|name| {
            format!("the folder already holds {name}, which {self} would overwrite: choose another folder")
        }))
    }
}

/// Makes a plain folder, whose files stand each for itself, unless it is there.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    if folder.is_file() {
        return Err(io::Error::new(ErrorKind::AlreadyExists, "it is a file: expected a folder"));
    }
    fs::create_dir_all(folder)
}

/// Writes a hidden draft and renames it, so that even a program that is killed leaves no half of a folder.
fn create_whole(folder: &Path, files: &[(&str, &[u8])], write: WriteFile) -> io::Result<()> {
    let parent = folder_of(folder);
    fs::create_dir_all(parent)?;
    let draft = tempfile::Builder::new().prefix(".dawnstone").tempdir_in(parent)?;
    for (name, bytes) in files {
        write(&draft.path().join(name), bytes)?;
    }
    rename(draft.path(), folder)?;
    sync_names(parent)
}

/// The place of a folder that is about to be made, noted so that the making can be undone.
#[derive(Debug)]
pub(crate) struct Vacancy {
    folder: PathBuf,
    /// The folder and those above it that did not exist, the innermost first.
    missing: Vec<PathBuf>,
}

impl Vacancy {
    pub fn at(folder: &Path) -> Vacancy {
        let missing = folder.ancestors().take_while(|above| !above.exists()).map(PathBuf::from).collect();
        Vacancy { folder: folder.into(), missing }
    }

    /// Removes the files of this `kind`, and the folders that were made for them. `claim` keeps other programs
    /// out until the files have gone.
    pub fn restore<Claim>(&self, kind: FolderKind, claim: Claim) {
        for name in kind.parts() {
            _ = remove(&self.folder.join(name));
        }
        // On Windows, a file that has been removed may stay in its folder until it is closed.
        drop(claim);
        self.remove_folders();
    }

    /// A folder that has gained some other file stays.
    fn remove_folders(&self) {
        for folder in &self.missing {
            _ = fs::remove_dir(folder);
        }
    }
}
