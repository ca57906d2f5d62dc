//! What can go wrong in making a network, and in running it.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// Why a blueprint or a file makes no network.
///
/// ```
/// use dawnstone::semantic::Network;
///
/// let error = "[nodes.A]\ngate_t = nan".parse::<Network>().unwrap_err();
/// assert_eq!(error.to_string(), "line 2: gate_t is NaN: expected a number from -1e12 to 1e12");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct NetworkError {
    file: Option<PathBuf>,
    line: Option<usize>,
    /// The way to the faulty value, as in `links.3.weight`.
    pub(super) keys: Vec<String>,
    fault: String,
}

impl NetworkError {
    /// The line of the fault, from 1, if the network came from text.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn new(fault: impl ToString) -> Self {
        Self { file: None, line: None, keys: Vec::new(), fault: fault.to_string() }
    }

    /// This fault, as seen from the table or list that holds it under `key`.
    pub(super) fn under(mut self, key: impl ToString) -> Self {
        self.keys.insert(0, key.to_string());
        self
    }

    /// Says where the fault is, unless it has been placed in a nested file.
    pub(super) fn at_line(self, line: Option<usize>) -> Self {
        if self.file.is_some() { self } else { Self { line, ..self } }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { file: self.file.or_else(|| Some(path.into())), ..self }
    }
}

impl Display for NetworkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        match self.line {
            Some(line) => write!(f, "line {line}: ")?,
            None if !self.keys.is_empty() => write!(f, "{}: ", self.keys.join("."))?,
            None => {}
        }
        f.write_str(&self.fault)
    }
}

/// Why a running network refused a call. It is still whole, and can go on.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// No node has this name.
    #[error("there is no node {0:?}")]
    UnknownName(String),
    /// The [`NodeId`](super::NodeId) is from another network.
    #[error("the node is not in this network")]
    UnknownNode,
    /// A stimulus has this size.
    #[error("the size is {0}: expected a number from -1e12 to 1e12")]
    Size(f64),
    /// This time is in the past, or is too far off, or is NaN.
    #[error("the time is {0}: expected seconds, from the current time up to 4e9")]
    Time(f64),
    /// One call or episode went past this many events.
    #[error("stopped at the limit of {0} events: does the network excite itself for ever?")]
    TooManyEvents(u64),
    /// More than this many firings or stimuli are still on their way.
    #[error("stopped at the limit of {0} pending firings and stimuli")]
    TooManyPending(usize),
    /// A [`Trainer`](super::Trainer) was given a network with no world.
    #[error("there is nothing to learn from: the network has no [world]")]
    NoWorld,
}
