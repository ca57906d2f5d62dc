//! Backing scores up into the index: all of them, or only those that new entries bear on.
//!
//! Every move raises a position's [stage](super::games::BookRules::stage). So if the positions are taken from the
//! highest stage down, each is evaluated once, after all that follow it, however many transpositions lead there.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Fault;
use super::entry::{BookLog, Entry};
use super::games::Bookable;
use super::index::{Index, Slot};
use super::negamax::{Value, evaluate};
use crate::library::log::{HEADER_BYTES, Log, Piece};

/// Where a position's entry is.
#[derive(Clone, Copy)]
pub struct Listed {
    pub stage: u32,
    pub key: u64,
    pub offset: u64,
}

/// The entries of a part of the log.
#[derive(Default)]
pub struct Listing {
    /// The latest for each position, from the highest stage down.
    pub entries: Vec<Listed>,
    /// The offset and head of the last frame.
    last_frame: Option<(u64, u64)>,
    /// Where the first damage is.
    pub damage: Option<u64>,
}

impl Listing {
    /// Lists the sound entries from `offset` on.
    pub fn of<G: Bookable>(log: &Log<BookLog>, offset: u64) -> Result<Listing, Fault> {
        let mut listing = Listing { damage: log.header_damaged.then_some(0), ..Listing::default() };
        let mut scanner = log.scan(offset)?;
        while let Some(piece) = scanner.next()? {
            match piece {
                Piece::Sound(frame) => {
                    let Some((position, _)) = Entry::decode::<G>(log.kind, frame.entry) else {
                        listing.damage.get_or_insert(frame.offset);
                        continue;
                    };
                    let key = position.book_fold().key;
                    listing.entries.push(Listed { stage: position.stage(), key, offset: frame.offset });
                    listing.last_frame = Some((frame.offset, frame.head));
                }
                Piece::Damaged(damage) => _ = listing.damage.get_or_insert(damage.offset),
                Piece::Torn(_) => {}
            }
        }
        listing.entries.sort_unstable_by_key(|listed| (listed.key, Reverse(listed.offset)));
        listing.entries.dedup_by_key(|listed| listed.key);
        listing.entries.sort_unstable_by_key(|listed| (Reverse(listed.stage), listed.offset));
        Ok(listing)
    }

    /// This listing, unless the log is damaged.
    pub fn sound(self) -> Result<Listing, Fault> {
        self.damage.map_or(Ok(self), |offset| Err(Fault::Damaged(offset)))
    }
}

/// The entry at `offset`, and its position.
pub fn read_entry<G: Bookable>(log: &Log<BookLog>, offset: u64) -> Result<(G, Entry), Fault> {
    log.frame_at(offset, |frame| Entry::decode(log.kind, frame.entry))?.ok_or(Fault::Damaged(offset))
}

/// The position whose entry is at `offset`, and its value by those that `index` holds.
fn back_up<G: Bookable>(log: &Log<BookLog>, index: &Index, offset: u64) -> Result<(G, Value), Fault> {
    let (position, entry) = read_entry::<G>(log, offset)?;
    let value = evaluate(&position, &entry, entry.network(), |keys| index.values(keys))?.value;
    Ok((position, value))
}

/// An index of the whole log, in private memory.
pub fn build_index<G: Bookable>(log: &Log<BookLog>) -> Result<Index, Fault> {
    let log = log.in_memory()?;
    let listing = Listing::of::<G>(&log, HEADER_BYTES)?.sound()?;
    let mut index = Index::empty(listing.entries.len())?;
    for Listed { key, offset, .. } in listing.entries {
        index.prefetch(key);
        let (_, value) = back_up::<G>(&log, &index, offset)?;
        index.put(key, Slot { offset, value })?;
    }
    index.state.last_frame = listing.last_frame.unwrap_or_default();
    index.publish();
    Ok(index)
}

/// Adds the `new` entries to `index`, which must have room, and backs up every value that changes.
pub fn update_index<G: Bookable>(log: &Log<BookLog>, index: &mut Index, new: &Listing) -> Result<(), Fault> {
    index.begin_changes()?;
    let mut stale = BTreeSet::new();
    for &Listed { stage, key, offset } in &new.entries {
        let value = index.get(key)?.map(|slot| slot.value).unwrap_or_default();
        index.put(key, Slot { offset, value })?;
        stale.insert((stage, key));
    }
    while let Some((_, key)) = stale.pop_last() {
        let slot = index.get(key)?.ok_or(Fault::DamagedIndex)?;
        let (position, value) = back_up::<G>(log, index, slot.offset)?;
        if value == slot.value {
            continue;
        }
        index.put(key, Slot { value, ..slot })?;
        for before in position.predecessors() {
            let key = before.book_fold().key;
            if index.get(key)?.is_some() && before.stage() < position.stage() {
                stale.insert((before.stage(), key));
            }
        }
    }
    index.state.last_frame = new.last_frame.unwrap_or(index.state.last_frame);
    Ok(index.finish_changes()?)
}
