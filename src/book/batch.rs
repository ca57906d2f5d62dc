//! A writer's changes to a book, which are saved and backed up together.

use hashbrown::HashMap;

use super::Fault;
use super::back_up::read_entry;
use super::entry::Entry;
use super::games::Bookable;
use super::store::{LOG, Store, open_log};
use crate::library::log::{Piece, frame_head};
use crate::storage::{Appender, Lock};

/// Entries are written out when this much has gathered.
const BUFFER_BYTES: usize = 1 << 18;

pub struct Batch<G> {
    store: Store<G>,
    file: Appender,
    /// Where the log ended before this batch.
    start: u64,
    /// Where the log's last whole frame ends.
    end: u64,
    /// Frames that are not written yet.
    buffer: Vec<u8>,
    /// The offset of the latest entry of each position that has changed.
    changed: HashMap<u64, u64>,
    lock: Lock,
}

impl<G: Bookable> Batch<G> {
    pub fn begin(lock: Lock) -> Result<Self, Fault> {
        let store = Store::open_locked(&lock)?;
        let mut file = Appender::open(&lock.folder().join(LOG))?;
        if let Some(Piece::Torn(tail)) = store.log.scan(store.index.state.covered())?.next()? {
            file.cut(tail.offset)?;
        }
        let end = store.log.len()?;
        Ok(Batch { store, file, start: end, end, buffer: Vec::new(), changed: HashMap::new(), lock })
    }

    /// Adds `position` if it is missing, and lets `edit` change its entry. This is true if the book has changed.
    pub fn edit(&mut self, position: &G, edit: impl FnOnce(&mut Entry)) -> Result<bool, Fault> {
        self.store.check_kind(position)?;
        let key = position.book_fold().key;
        let before = self.latest_entry(key)?;
        let mut entry = before.clone().unwrap_or_else(|| Entry::bare(position));
        edit(&mut entry);
        if before.as_ref() == Some(&entry) {
            return Ok(false);
        }
        let bytes =
            entry.encode(self.store.log.kind).map_err(|limit| Fault::TooLong(position.to_string(), limit))?;
        self.changed.insert(key, self.end + self.buffer.len() as u64);
        self.buffer.extend(frame_head(&bytes));
        self.buffer.extend(bytes);
        if self.buffer.len() >= BUFFER_BYTES {
            self.write_out()?;
        }
        Ok(true)
    }

    fn latest_entry(&mut self, key: u64) -> Result<Option<Entry>, Fault> {
        let offset = match self.changed.get(&key) {
            Some(&offset) => offset,
            None => match self.store.index.get(key) {
                Ok(Some(slot)) => slot.offset,
                Ok(None) => return Ok(None),
                Err(_) => {
                    self.save()?;
                    self.store = Store::rebuilt(&self.lock, open_log(self.lock.folder())?)?;
                    let Some(slot) = self.store.index.get(key)? else { return Ok(None) };
                    slot.offset
                }
            },
        };
        if offset >= self.end {
            self.write_out()?;
        }
        Ok(Some(read_entry::<G>(&self.store.log, offset)?.1))
    }

    fn write_out(&mut self) -> Result<(), Fault> {
        self.file.append(&self.buffer)?;
        self.end += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    fn save(&mut self) -> Result<(), Fault> {
        self.write_out()?;
        Ok(self.file.sync()?)
    }

    /// Makes the changes safe on the disk, and then backs them up. Gives the book as it then is. If that finds
    /// the log damaged, the changes are taken back.
    pub fn commit(mut self) -> Result<Store<G>, Fault> {
        if self.changed.is_empty() {
            return Ok(self.store);
        }
        self.save()?;
        drop(self.store);
        let store = Store::open_locked(&self.lock);
        if let Err(Fault::Damaged(_)) = store {
            self.file.cut(self.start)?;
        }
        store
    }

    /// Takes back every change, so that a log that has proved to be damaged stays as it was.
    pub fn roll_back(mut self) -> Result<(), Fault> {
        Ok(self.file.cut(self.start)?)
    }
}
