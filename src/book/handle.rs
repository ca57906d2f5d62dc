//! An open book, which threads and programs share.

use std::fmt;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use super::batch::Batch;
use super::games::Bookable;
use super::store::{self, Store};
use super::{Error, Fault, starter};
use crate::library::Kind;
use crate::storage::Lock;

/// The game, rule and size of the book at `path`.
pub fn kind_of(path: impl AsRef<Path>) -> Result<Kind, Error> {
    let path = path.as_ref();
    store::open_log(path).map(|log| log.kind).map_err(|fault| Error::new(path, fault))
}

/// An evaluated book of one game, rule and size. The [module](super) has an example.
///
/// Any number of threads and programs may use one at a time. Each change takes the book's lock, waiting if another
/// writer has it, and is safe on the disk when its call returns. No search is made while the lock is held.
pub struct Book<G> {
    path: PathBuf,
    is_built_in: bool,
    store: RwLock<Store<G>>,
    on_wait: Option<Box<dyn Fn() + Send + Sync>>,
}

impl<G> fmt::Debug for Book<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Book").field("path", &self.path).finish_non_exhaustive()
    }
}

impl<G: Bookable> Book<G> {
    /// Opens the book at `path`, without reading its entries. If nothing is there, `starter-othello` names the built-in
    /// book, which searches read but do not add to.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let store = Store::open(path).map_err(|fault| Error::new(path, fault))?.into();
        Ok(Book { path: path.into(), is_built_in: starter::log(path).is_some(), store, on_wait: None })
    }

    /// Opens the book at `path`, or makes one there for the game, rule and size of `start`.
    pub fn open_or_create(path: impl AsRef<Path>, start: &G) -> Result<Self, Error> {
        let path = path.as_ref();
        store::create(path, start.kind()).map_err(|fault| Error::new(path, fault))?;
        match kind_of(path)? {
            kind if kind == start.kind() => Self::open(path),
            kind => Err(Error::new(path, Fault::OtherKind(kind, start.kind()))),
        }
    }

    /// This book, calling `on_wait` whenever a change has to wait for another writer.
    #[must_use]
    pub fn with_wait_notice(self, on_wait: impl Fn() + Send + Sync + 'static) -> Self {
        Book { on_wait: Some(Box::new(on_wait)), ..self }
    }

    /// Its game, rule and size.
    pub fn kind(&self) -> Kind {
        self.store().log.kind
    }

    /// How many positions it holds. The rotations and reflections of a position count as one.
    pub fn positions(&self) -> u64 {
        self.store().index.published().positions
    }

    /// Whether it is the one that comes with the library, and cannot be changed.
    pub fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// Picks up whatever other writers have added. Every method except [`value`](Self::value) and
    /// [`positions`](Self::positions) does this first.
    pub fn refresh(&self) -> Result<(), Error> {
        let is_stale = self.store().is_stale().map_err(|error| self.error(error))?;
        if is_stale { self.replace_store(Store::open(&self.path)) } else { Ok(()) }
    }

    /// Refreshes the book, and then runs `question` on it.
    pub(super) fn read<T>(&self, question: impl FnMut(&Store<G>) -> Result<T, Fault>) -> Result<T, Error> {
        self.refresh()?;
        self.ask(question)
    }

    /// Runs `question`. If it finds the index damaged, the index is rebuilt and `question` runs again.
    #[inline]
    pub(super) fn ask<T>(&self, mut question: impl FnMut(&Store<G>) -> Result<T, Fault>) -> Result<T, Error> {
        let mut answer = question(&self.store());
        if let Err(Fault::DamagedIndex) = answer {
            self.replace_store(Store::mend(&self.path))?;
            answer = question(&self.store());
        }
        answer.map_err(|fault| self.error(fault))
    }

    /// Lets `work` change the book. What it has changed is kept even if it then fails, unless the log is damaged.
    pub(super) fn change<T>(&self, work: impl FnOnce(&mut Batch<G>) -> Result<T, Fault>) -> Result<T, Error> {
        if self.is_built_in {
            return Err(self.error(Fault::Refused(
                "the built-in book cannot be changed: merge it into one of your own",
            )));
        }
        let lock = match Lock::take(&self.path, false) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.on_wait.iter().for_each(|on_wait| on_wait());
                Lock::take(&self.path, true)
            }
            lock => lock,
        };
        let mut batch = lock.map_err(Fault::Io).and_then(Batch::begin).map_err(|fault| self.error(fault))?;
        let outcome = work(&mut batch);
        if let Err(damage @ Fault::Damaged(_)) = outcome {
            return Err(self.error(batch.roll_back().err().unwrap_or(damage)));
        }
        let outcome = outcome.map_err(|fault| self.error(fault));
        let committed = self.replace_store(batch.commit());
        outcome.and_then(|outcome| committed.map(|()| outcome))
    }

    /// Saves a search's result, like [`change`](Self::change). For the read-only built-in book it does nothing.
    pub(super) fn keep(&self, work: impl FnOnce(&mut Batch<G>) -> Result<(), Fault>) -> Result<(), Error> {
        if self.is_built_in { Ok(()) } else { self.change(work) }
    }

    #[inline]
    fn store(&self) -> RwLockReadGuard<'_, Store<G>> {
        self.store.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn replace_store(&self, store: Result<Store<G>, Fault>) -> Result<(), Error> {
        let store = store.map_err(|fault| self.error(fault))?;
        *self.store.write().unwrap_or_else(PoisonError::into_inner) = store;
        Ok(())
    }

    #[cold]
    pub(super) fn error(&self, fault: impl Into<Fault>) -> Error {
        Error::new(&self.path, fault)
    }
}
