//! Training each game's network by self-play.

pub mod gomoku;
pub mod ordering;
pub mod othello;

use crate::storage::envelope::Unopened;

/// Why a training checkpoint cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The data is truncated or corrupted, or is not a checkpoint.
    #[error("this is not a training checkpoint for this game, or it is damaged")]
    Damaged,
    /// A later release wrote the checkpoint, in this version of the format.
    #[error("the checkpoint's format is version {0}, which is newer than this release reads")]
    Newer(u32),
}

impl CheckpointError {
    fn of(unopened: Unopened) -> Self {
        match unopened {
            Unopened::Newer(version) => Self::Newer(version),
            Unopened::Foreign | Unopened::Damaged => Self::Damaged,
        }
    }
}
