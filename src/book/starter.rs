//! The built-in book, `starter-othello`.
//!
//! Backing its scores up by negamax would take a fifth of a second at every start, and its whole index would add over a
//! megabyte to the package. So the backed-up values are stored beside the log, and opening only hashes the positions.

use std::path::Path;

use super::Fault;
use super::entry::{BookLog, Entry};
use super::games::Bookable;
use super::index::{Index, Slot};
use crate::library::log::{HEADER_BYTES, Log};

static LOG: &[u8] = include_bytes!("../../assets/starter-othello.book");
/// For each frame of the log, in order, the last two words of its position's slot. The test below makes this file.
static VALUES: &[u8] = include_bytes!("../../assets/starter-othello.values");

/// The built-in log, if `path` is its name and no file has that name.
pub fn log(path: &Path) -> Option<&'static [u8]> {
    (path == "starter-othello" && !path.exists()).then_some(LOG)
}

/// The index of the built-in `log`.
pub fn index<G: Bookable>(log: &Log<BookLog>) -> Result<Index, Fault> {
    let words = VALUES.as_chunks::<8>().0;
    let mut values = words.as_chunks::<2>().0.iter();
    let mut index = Index::empty(values.len())?;
    log.scan(HEADER_BYTES)?.for_each_frame(|frame| {
        let position =
            Entry::decode_position::<G>(log.kind, frame.entry).ok_or(Fault::Damaged(frame.offset))?;
        let [packed, network] = values.next().ok_or(Fault::DamagedIndex)?.map(u64::from_le_bytes);
        let key = position.book_fold().key;
        index.state.last_frame = (frame.offset, frame.head);
        index.put(key, Slot::of_words([key, frame.offset, packed, network]))
    })?;
    index.publish();
    Ok(index)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::book::back_up::build_index;
    use crate::book::games::BookRules;
    use crate::othello::Position;

    #[test]
    #[cfg_attr(target_family = "wasm", ignore = "an index needs a memory mapping")]
    fn the_stored_values_are_those_that_negamax_gives() {
        let log = Log::<BookLog>::of_bytes(LOG).unwrap();
        let backed_up = build_index::<Position>(&log).unwrap();
        let mut slots = Vec::new();
        let scanned = log.scan(HEADER_BYTES).unwrap().for_each_frame(|frame| {
            let key = Entry::decode_position::<Position>(log.kind, frame.entry).unwrap().book_fold().key;
            backed_up.get(key).map(|slot| slots.push((key, slot.unwrap())))
        });
        scanned.unwrap();

        let mut expected = Vec::new();
        for &(key, slot) in &slots {
            let [_, _, packed, network] = slot.to_words(key);
            expected.extend([packed, network].map(u64::to_le_bytes).as_flattened());
        }
        if VALUES != expected {
            let path = std::env::temp_dir().join("starter-othello.values");
            std::fs::write(&path, expected).unwrap();
            panic!("the book or its negamax has changed: copy {} to assets/", path.display());
        }

        let opened = index::<Position>(&log).unwrap();
        assert_eq!(opened.published().covered(), LOG.len() as u64);
        assert!(slots.iter().all(|&(key, slot)| opened.get(key).unwrap() == Some(slot)));
    }
}
