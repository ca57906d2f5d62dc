//! Gomoku and Renju: the board and its judge, a threat solver, and an engine.
//!
//! ```
//! use dawnstone::gomoku::{Engine, Position, Rule};
//! use dawnstone::search::{Limits, Settings};
//!
//! let position = Position::parse("h8 i9 j8", Rule::Freestyle, 15)?;
//! let mut engine = Engine::new(Settings::default())?;
//! let analysis = engine.analyze(&position, &Limits::default().with_nodes(20_000));
//! println!("{} scores {}", analysis.best.unwrap(), analysis.score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod board;
pub(crate) mod context;
mod diagram;
mod engine;
mod finish;
mod lines;
pub(crate) mod network;
mod notation;
pub(crate) mod opening;
mod pattern;
mod player;
mod point;
mod position;
mod renju;
mod review;
mod rule;
pub(crate) mod score;
mod search;
mod solver;
pub(crate) mod soosorv;
mod stones;
mod swap2;
#[cfg(test)]
mod tests;
mod vcf;

pub use analysis::{Analysis, Line};
pub use engine::Engine;
pub use network::{Network, NetworkError};
pub use notation::{PositionError, parse_record};
pub use player::EnginePlayer;
pub use point::Point;
pub use position::Position;
pub use review::{Review, Reviewed};
pub use rule::Rule;
pub use score::win_rate;
#[cfg(feature = "tuning")]
pub(crate) use search::PARAMETERS;
pub use solver::{Solution, Threats, Verdict};
pub(crate) use swap2::Swap2;
