//! What every search shares: limits, the stop flag, the hash table, sharing a node among threads,
//! and the plain searches that the tuned ones are tested against.

mod budget;
mod level;
mod plain;
mod resources;
mod transposition;
mod ybwc;

pub use crate::game::limits::{Limits, Stop};
pub(crate) use budget::{Budget, Halted, Meter};
pub use level::{Level, LevelError};
pub use plain::{Best, alpha_beta, minimax};
pub(crate) use resources::Resources;
#[cfg(feature = "python")]
pub(crate) use resources::STACK_BYTES;
pub use resources::{Settings, SettingsError};
pub(crate) use transposition::{Entry, Key, TranspositionTable};
pub(crate) use ybwc::share_moves;
