//! Gomoku and Renju: the board and its rules, a VCF and VCT solver, and an engine.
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
mod balance;
mod board;
pub(crate) mod context;
mod defend;
mod diagram;
mod engine;
mod finish;
mod lines;
pub(crate) mod network;
mod notation;
pub(crate) mod opening;
mod parameters;
mod pattern;
mod player;
mod playout;
mod point;
mod position;
mod renju;
mod review;
mod rule;
pub(crate) mod score;
mod search;
mod solve;
mod solver;
pub(crate) mod soosorv;
mod stones;
mod swap2;
mod tables;
mod team;
#[cfg(test)]
mod tests;
mod vcf;
mod weights;

pub use analysis::{Analysis, Line};
pub use balance::Balance;
pub(crate) use balance::Levelling;
pub use defend::Defence;
pub use engine::Engine;
pub use network::{Network, NetworkError};
pub use notation::{PositionError, parse_record};
#[cfg(feature = "tuning")]
pub(crate) use parameters::PARAMETERS;
pub use player::EnginePlayer;
pub use playout::{Playouts, playouts};
pub use point::Point;
pub use position::Position;
pub use review::{Review, Reviewed};
pub use rule::Rule;
pub use score::win_rate;
pub use solve::{Solution, Threats, Verdict};
pub(crate) use solver::Subtree;
#[cfg(test)]
pub(crate) use weights::tests::{plain_choice, random_weights};
pub(crate) use weights::{PairWeights, ScoredBoard, WorthTables};
pub use weights::{Weights, WeightsError};
