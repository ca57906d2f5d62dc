//! `--book`, for the commands that search.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use dawnstone::book::{Book, Bookable, Unsaved, kind_of};
use dawnstone::library::Kind;

use crate::terminal::Terminal;

#[derive(Args)]
pub struct BookFlag {
    /// Reuse the results that this book holds, and save new ones in it. It is created if it does not exist
    #[arg(long, value_name = "FOLDER")]
    book: Option<PathBuf>,
}

impl BookFlag {
    pub fn lazily<G>(&self) -> LazyBook<'_, G> {
        LazyBook { path: self.book.as_deref(), book: OnceLock::new() }
    }

    /// What the book holds, if there is one already.
    pub fn kind(&self) -> Option<Kind> {
        kind_of(self.book.as_ref()?).ok()
    }
}

/// The book of a [`BookFlag`]. It is opened for the first position, so that bad input leaves no empty book behind.
pub struct LazyBook<'a, G> {
    path: Option<&'a Path>,
    book: OnceLock<Book<G>>,
}

impl<G: Bookable> LazyBook<'_, G> {
    /// `None` if no book was asked for.
    pub fn get(&self, position: &G) -> anyhow::Result<Option<&Book<G>>> {
        if let Some(path) = self.path.filter(|_| self.book.get().is_none()) {
            _ = self.book.set(super::open_or_create(path, position)?);
        }
        Ok(self.book.get())
    }
}

/// The answer of a search with a book. If the book could not keep it, that is reported, and the answer still given.
pub fn answer_of<T>(searched: Result<T, Unsaved<T>>, terminal: &Terminal) -> anyhow::Result<T> {
    searched.or_else(|Unsaved { error, answer, .. }| {
        let Some(answer) = answer else { return Err(error.into()) };
        terminal.fail(format_args!("the result is not saved: {error}"));
        Ok(*answer)
    })
}
