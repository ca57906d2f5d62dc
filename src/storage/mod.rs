//! The only code that writes files, so that every write keeps the same promises.
//!
//! - A file is replaced whole or not at all. A symbolic link is followed, and the file keeps its permissions.
//! - An [`Output`], which is a path that a user has named, never destroys a file of another kind, an input, or a
//!   part of a library, book or run.
//! - A library, book or run appears with all its first files, or leaves nothing behind.
//!
//! ```
//! use dawnstone::storage::Output;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("graph");
//! Output::svg(&path)?.write(b"<svg/>")?;
//! std::fs::write(&path, "My notes")?;
//! assert!(Output::svg(&path).is_err());
//! # Ok::<(), std::io::Error>(())
//! ```

mod append;
#[cfg(any(windows, test))]
mod draft;
pub(crate) mod envelope;
mod folder;
mod lock;
mod output;
mod paths;
mod read;
mod replace;
mod sharing;

pub use append::Appender;
pub(crate) use folder::Vacancy;
pub use folder::{FolderKind, make_folder};
pub use lock::Lock;
pub use output::{Existing, Output};
pub(crate) use paths::{has_extension, resolve};
pub(crate) use read::{HEAD_BYTES, decode, head, read_text};
pub use read::{LineReader, read_bytes};
pub(crate) use replace::{Replacement, open_in_place, remove};
pub use replace::{replace, replace_private};
