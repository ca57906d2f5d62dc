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

mod board;
mod diagram;
mod engine;
mod finish;
mod fit;
mod fours;
mod lines;
mod notation;
mod pattern;
mod point;
mod position;
mod renju;
mod review;
mod rule;
mod score;
mod search;
mod solver;
mod stones;
mod swap2;
#[cfg(test)]
mod tests;
mod weights;

pub use engine::{Analysis, Engine, EnginePlayer, Line};
pub use fit::Lesson;
pub use notation::{PositionError, parse_record};
pub use point::Point;
pub use position::Position;
pub use review::{Reviewed, review};
pub use rule::Rule;
pub use solver::{Solution, Threats, Verdict};
pub(crate) use swap2::Swap2;
pub use weights::{Weights, WeightsError};
