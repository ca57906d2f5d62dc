//! Checking a whole library.

use std::path::Path;

use super::folder::{self, INDEX, LOST, Lock};
use super::index::{Index, Repair};
use super::listing::decode;
use super::log::{HEADER_BYTES, Log, Piece};
use super::reader::mend;
use super::{Damage, Error, Fault, Kind, Size};
use crate::{gomoku, othello};

/// What [`verify`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verified {
    /// What the library holds, apart from the damage.
    pub size: Size,
    /// The stretches of the log that cannot be read. A sound library has none.
    pub damage: Vec<Damage>,
    /// Whether the log has been found much shorter than it once was. That is noted in the library's `lost.txt`, and
    /// holds until that file is deleted.
    pub cut_short: bool,
    /// The bytes of a last game that was never finished. The next writer drops them.
    pub torn_bytes: u64,
    /// What was wrong with the index, which has been made again.
    pub repair: Option<Repair>,
}

/// Checks and replays every game of a library, and compares every word of its index with a fresh one.
///
/// ```
/// assert!(dawnstone::library::verify("starter-othello")?.damage.is_empty());
/// # Ok::<(), dawnstone::library::Error>(())
/// ```
pub fn verify(path: impl AsRef<Path>) -> Result<Verified, Error> {
    check(path.as_ref()).map_err(|fault| Error::new(path.as_ref(), fault))
}

fn check(path: &Path) -> Result<Verified, Fault> {
    let log = folder::open_log(path)?;
    let lock = Lock::take(path, false);
    let log = log.in_memory()?;
    let (damage, torn_bytes) = check_log(&log)?;
    let cut_short =
        path.join(LOST).exists() || !matches!(lock, Err(Fault::Busy)) && folder::loss(path, &log)?.is_some();
    // A starter library has no index on the disk, and one that is being written cannot be compared.
    let (index, repair) = match Index::open(&path.join(INDEX), &log, false) {
        _ if matches!(lock, Err(Fault::Busy)) || !path.exists() => (Some(Index::build(&log, None)?), None),
        Ok(index) => match folder::lag(&index, &log)? {
            None if index.agrees_with(&log)? => (Some(index), None),
            repair => (None, repair.or(Some(Repair::Damaged))),
        },
        Err(repair) => (None, Some(repair)),
    };
    let index = index.map_or_else(|| mend(lock, &log, Lock::rebuild), Ok)?;
    Ok(Verified { size: Size::of(&index), damage, cut_short, torn_bytes, repair })
}

fn check_log(log: &Log) -> Result<(Vec<Damage>, u64), Fault> {
    let mut damage = Vec::from_iter(log.header_damaged.then_some(Damage { offset: 0, bytes: HEADER_BYTES }));
    let mut scanner = log.scan(HEADER_BYTES)?;
    while let Some(piece) = scanner.next()? {
        damage.extend(match (piece, log.kind) {
            (Piece::Sound(frame), Kind::Othello) => decode::<othello::Position>(&frame).err(),
            (Piece::Sound(frame), Kind::Gomoku(..)) => decode::<gomoku::Position>(&frame).err(),
            (Piece::Damaged(stretch), _) => Some(stretch),
            (Piece::Torn(tail), _) => return Ok((damage, tail.bytes)),
        });
    }
    Ok((damage, 0))
}
