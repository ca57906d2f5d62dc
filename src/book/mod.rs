//! An evaluated book, which keeps what the engine finds: saved analysis, an opening book, and unfinished solves.
//!
//! A book is a folder. Its log holds an *entry* for each position, once for all eight orientations, with the results
//! of the searches that were made there. Its memory-mapped index holds each position's score, backed up by negamax
//! through the positions that follow it. The index can always be made again from the log.
//!
//! ```
//! use dawnstone::book::Book;
//! use dawnstone::othello::{Engine, Position};
//! use dawnstone::search::{Limits, Settings};
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("book");
//! let book = Book::open_or_create(&path, &Position::START)?;
//! let mut engine = Engine::new(Settings::default())?;
//! let limits = Limits::default().with_depth(6);
//! let first = book.analyze(&mut engine, &"f5d6".parse()?, &limits)?;
//!
//! // The same position, turned half way round, needs no search.
//! let second = book.analyze(&mut engine, &"c4e3".parse()?, &limits)?;
//! assert_eq!((second.score, second.nodes), (first.score, 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod back_up;
mod batch;
pub mod edax;
mod entry;
mod error;
mod finding;
mod found;
mod games;
mod growth;
mod handle;
mod index;
mod negamax;
mod openings;
mod player;
mod solving;
mod starter;
mod store;
#[cfg(test)]
mod tests;
mod transfer;
mod trees;

pub use error::{Error, Fault, Unsaved};
pub use found::{BookMove, Found, Valuation};
pub use games::Bookable;
pub use growth::{Growth, Job, JobResult, Plan};
pub use handle::{Book, kind_of};
pub use openings::{could_name_an_opening, opening_by_name, opening_name, openings};
pub use player::{BookPlayer, Margin, MarginError};
pub use transfer::Census;
