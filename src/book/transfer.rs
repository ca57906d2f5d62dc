//! Reading every entry of a book: to count them, or to merge them into another.

use std::path::Path;

use super::back_up::{Listing, read_entry};
use super::entry::{BookLog, Entry, StoredNotes};
use super::store::{Store, open_log};
use super::{Book, Bookable, Error, Fault};
use crate::library::log::{HEADER_BYTES, Log};
use crate::search::Stop;

/// What a book holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Census {
    /// Its positions. The rotations and reflections of a position count as one.
    pub positions: u64,
    /// Those that have a score.
    pub scored: u64,
    /// Those whose score is proved.
    pub exact: u64,
    /// Those that have a comment, a label or a mark.
    pub annotated: u64,
    /// The length of the log.
    pub log_bytes: u64,
}

/// Gives `each` every position of a `listing` with its entry, the earliest in the game first.
fn for_each_listed<G: Bookable>(
    log: &Log<BookLog>,
    listing: &Listing,
    mut each: impl FnMut(G, Entry) -> Result<(), Fault>,
) -> Result<(), Fault> {
    for listed in listing.entries.iter().rev() {
        let (position, entry) = read_entry(log, listed.offset)?;
        each(position, entry)?;
    }
    Ok(())
}

impl<G: Bookable> Store<G> {
    /// Gives `each` every position with its entry, the earliest in the game first.
    pub(super) fn for_each_entry(
        &self,
        each: impl FnMut(G, Entry) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let log = self.log.in_memory()?;
        for_each_listed(&log, &Listing::of::<G>(&log, HEADER_BYTES)?.sound()?, each)
    }
}

impl<G: Bookable> Book<G> {
    /// Counts what the book holds. This reads all of it, and so finds any damage.
    pub fn census(&self) -> Result<Census, Error> {
        self.read(|store| {
            let mut census = Census { log_bytes: store.log.len()?, ..Census::default() };
            store.for_each_entry(|position, entry| {
                let value =
                    store.index.get(position.book_fold().key)?.map(|slot| slot.value).unwrap_or_default();
                let notes = StoredNotes { tree_moves: Vec::new(), ..entry.notes };
                census.positions += 1;
                census.scored += u64::from(value.score.is_some());
                census.exact += u64::from(value.bounds.exact::<G>().is_some());
                census.annotated += u64::from(notes != StoredNotes::default());
                Ok(())
            })?;
            Ok(census)
        })
    }

    /// Adds all that the book at `other` knows, until `stop` is raised. Where both have searched a move, a proof stands,
    /// and then the deeper estimate. Comments are joined. This book's labels and marks stay, and this returns how many
    /// of the other's were left out for that reason.
    ///
    /// If `other` is damaged, its sound entries are added, and then the error names it.
    pub fn merge(&self, other: impl AsRef<Path>, stop: &Stop) -> Result<u64, Error> {
        let other = other.as_ref();
        let list = || {
            let log = open_log(other)?.in_memory()?;
            if log.kind != self.kind() {
                return Err(Fault::OtherKind(log.kind, self.kind()));
            }
            Ok((Listing::of::<G>(&log, HEADER_BYTES)?, log))
        };
        let (listing, log) = list().map_err(|fault| Error::new(other, fault))?;
        let mut clashes = 0;
        self.change(|batch| {
            for_each_listed(&log, &listing, |position: G, known| {
                if !stop.is_raised() {
                    batch.edit(&position, |entry| {
                        clashes += entry.notes.clashes_with(&known.notes);
                        entry.merge(&position, &known);
                    })?;
                }
                Ok(())
            })
        })?;
        listing.sound().map(|_| clashes).map_err(|fault| Error::new(other, fault))
    }
}
