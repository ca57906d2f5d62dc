//! Othello: the board, its evaluators, the search and the exact solver.
//!
//! ```
//! use dawnstone::othello::{Engine, Position};
//! use dawnstone::search::{Limits, Settings};
//!
//! let position: Position = "f5d6c3d3c4".parse()?;
//! let analysis = Engine::new(Settings::default())?.analyze(&position, &Limits::default().with_depth(8));
//! println!("{:?} scores {}", analysis.best, analysis.score);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod bitboard;
mod board;
mod clock;
mod diagram;
mod engine;
mod eval;
mod level;
pub(crate) mod network;
mod notation;
pub(crate) mod ordering;
mod parameters;
mod perft;
mod player;
pub(crate) mod playout;
mod position;
mod rays;
mod review;
mod score;
mod search;
mod square;
mod stability;
#[cfg(test)]
mod tests;

pub use batch::{Batch, BatchError};
pub use bitboard::{Bitboard, Squares};
pub use board::Board;
pub(crate) use clock::Clock;
pub(crate) use engine::Subtree;
pub use engine::{
    Analysis, Engine, Estimate, Goal, Line, Progress, Solution, SolveJob, SplitSolve, Unsolved,
};
pub use eval::{Centre, Guided, LocalPatterns, PieceCounter, Tuple, Tuples, Weights, WeightsError};
pub use eval::{Evaluator, Greedy, Situation, SquareWeights, Table, TableError, Term};
pub(crate) use eval::{TupleShape, cells};
pub use network::{Network, NetworkError};
pub use notation::ParseError;
pub(crate) use notation::cell_count;
#[cfg(feature = "tuning")]
pub(crate) use parameters::PARAMETERS;
pub use perft::perft;
pub use player::{EnginePlayer, OnePlyPlayer};
pub use playout::{Playouts, playouts};
pub use position::Position;
pub use review::{Review, Reviewed};
pub use score::Score;
pub(crate) use search::{CostMeter, Effort, MoveCost, NEAR_END_EMPTIES};
pub use square::{Move, Square};
