//! What every search shares: the [`Engine`] trait with its [`Analysis`] and [`Review`], limits, the stop flag,
//! the transposition table, splitting a node among threads, and the plain searches that the tuned ones are
//! tested against.

mod analysis;
mod budget;
pub(crate) mod counters;
mod engine;
mod instant;
mod jobs;
mod level;
mod pages;
mod parameter;
mod plain;
mod resources;
mod review;
mod score;
mod transposition;
mod ybwc;

pub use crate::game::limits::{Limits, Stop};
pub use analysis::{Analysis, Line};
pub(crate) use analysis::{Report, names};
pub(crate) use budget::{Budget, Halted, Meter};
#[cfg(feature = "counters")]
pub use counters::{Counters, Routine, with_counters, with_critical_path};
pub use engine::Engine;
pub(crate) use engine::legal_among;
pub(crate) use instant::Instant;
pub(crate) use jobs::{map_jobs, run_jobs};
pub use level::{Level, LevelError};
pub(crate) use pages::{Pages, lazy_pages, zeroed_pages};
#[cfg(feature = "tuning")]
pub use parameter::Parameter;
pub(crate) use parameter::parameters;
pub use plain::{Best, alpha_beta, minimax};
pub(crate) use resources::Resources;
#[cfg(feature = "python")]
pub(crate) use resources::STACK_BYTES;
pub use resources::{Settings, SettingsError};
pub(crate) use review::review;
#[cfg(any(feature = "python", feature = "capi"))]
pub(crate) use review::watched_limits;
pub use review::{Review, Reviewed};
pub(crate) use score::distinct_by_symmetry;
pub use score::{Scored, Thresholds};
pub(crate) use transposition::{Entry, Key, TranspositionTable};
pub(crate) use ybwc::split;
