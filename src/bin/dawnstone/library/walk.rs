//! The files that `library import` reads, and those that it skips.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use dawnstone::formats::{Source, wthor};
use dawnstone::library::Kind;
use walkdir::WalkDir;

use crate::terminal::counted;

/// How many of the skipped files are named.
const NAMED: usize = 3;

/// Each file that is named, and each file of games under a folder that is named, in order of name.
pub struct Walk<'a> {
    named: std::slice::Iter<'a, PathBuf>,
    folder: Option<Folder<'a>>,
    skipped: u64,
    examples: Vec<String>,
}

struct Folder<'a> {
    root: &'a Path,
    entries: walkdir::IntoIter,
    has_games: bool,
}

impl<'a> Walk<'a> {
    pub fn new(named: &'a [PathBuf]) -> Self {
        Walk { named: named.iter(), folder: None, skipped: 0, examples: Vec::new() }
    }

    /// How many files of the folders were passed over. A hidden folder counts as one.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    pub fn describe_skipped(&self) -> Option<String> {
        let more = if self.skipped > NAMED as u64 { ", …" } else { "" };
        let (files, examples) = (counted(self.skipped, "file"), self.examples.join(", "));
        (self.skipped > 0)
            .then(|| format!("skipped: {files}, hidden or not named as games ({examples}{more})"))
    }

    fn next_in_folder(&mut self) -> Option<anyhow::Result<PathBuf>> {
        let folder = self.folder.as_mut()?;
        while let Some(entry) = folder.entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => return Some(Err(anyhow!("{error}"))),
            };
            let is_hidden = entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
            match (entry.file_type().is_dir(), is_hidden) {
                (true, true) => folder.entries.skip_current_dir(),
                (true, false) => continue,
                (false, false) if wthor::is_name_file(entry.path()) => continue,
                (false, false) if entry.file_type().is_file() && Source::is_likely(entry.path()) => {
                    folder.has_games = true;
                    return Some(Ok(entry.into_path()));
                }
                (false, _) => {}
            }
            self.skipped += 1;
            if self.examples.len() < NAMED {
                self.examples.push(entry.path().display().to_string());
            }
        }
        let Folder { root, .. } = self.folder.take().filter(|folder| !folder.has_games)?;
        let hint = if Kind::of(root).is_ok() { "; it is a library, so use `library merge`" } else { "" };
        Some(Err(anyhow!("{} holds no file of games{hint}", root.display())))
    }
}

impl Iterator for Walk<'_> {
    type Item = anyhow::Result<PathBuf>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some(found) = self.next_in_folder() {
                return Some(found);
            }
            let path = self.named.next()?;
            if path.is_dir() {
                let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
                self.folder = Some(Folder { root: path, entries, has_games: false });
            } else if !(wthor::is_name_file(path) && path.exists()) {
                return Some(Ok(path.clone()));
            }
        }
    }
}
