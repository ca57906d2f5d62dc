//! A library of recorded games, which says in constant time how each move has fared in a position.
//!
//! A library is a folder. Its games lie in an append-only log, and a memory-mapped index, which can always
//! be made again from the log, holds each position once for all eight orientations.
//!
//! ```
//! use dawnstone::formats::Transcript;
//! use dawnstone::library::{Library, Writer};
//! use dawnstone::othello::Position;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("games");
//! let mut writer = Writer::open(&path, &Position::START)?;
//! writer.add(&Transcript::new("e6f4e3f6g5d6e7f5c5".parse()?))?;
//! writer.commit()?;
//!
//! // The same opening, turned half way round.
//! let found = Library::open(&path)?.lookup(&"d3c5".parse::<Position>()?)?;
//! assert_eq!(found.choice(), Some("d6".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod behind;
mod copies;
mod entry;
mod error;
mod filter;
pub(crate) mod fold;
mod folder;
mod found;
pub(crate) mod games;
mod index;
mod listing;
pub(crate) mod log;
mod player;
mod players;
mod reader;
mod report;
pub(crate) mod starter;
mod store;
#[cfg(test)]
mod tests;
mod verify;
mod writer;

pub use error::{Damage, Error, Fault};
pub use filter::{Filter, name_matches};
pub use folder::NewLibrary;
pub use found::{Found, Reply};
pub(crate) use games::Rules;
pub use games::{Kind, Recordable, canonical_key, images};
pub use index::Repair;
pub(crate) use index::{Trouble, Words};
pub use player::LibraryPlayer;
pub use players::Standing;
pub use reader::{Library, Matching, MatchingError, Size};
pub use report::{Report, ReportedGame, ReportedMove};
pub use verify::{Verified, verify};
pub use writer::{Addition, Merge, Writer};
