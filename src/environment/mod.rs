//! Batches of games for reinforcement learning: moves are numbers, and boards are arrays.
//!
//! In an [`Environment`] the caller moves for both sides. In [`Versus`] a [`Player`](crate::game::Player) answers
//! each move. Both take one [action](Playable::actions) for each game, and fill the arrays of a [`Frame`].
//!
//! ```
//! use dawnstone::environment::Environment;
//! use dawnstone::othello::Position;
//!
//! let mut environment = Environment::new(Position::START, 1024)?;
//! let mut buffers = environment.buffers();
//! environment.step(&[37; 1024], buffers.frame())?; // f5
//!
//! let first_mask = &buffers.masks[..65];
//! let replies: Vec<usize> = (0..65).filter(|&action| first_mask[action]).collect();
//! assert_eq!(replies, [29, 43, 45]); // f4, d6 and f6
//! # Ok::<(), dawnstone::environment::EnvironmentError>(())
//! ```

mod batch;
mod frame;
mod gomoku;
mod othello;
#[cfg(test)]
mod tests;
mod versus;

pub use batch::{Batched, Environment};
pub use frame::{Buffers, Frame};
#[cfg(feature = "python")]
pub(crate) use frame::{reward, write_mask, write_observation};
pub use versus::Versus;
#[cfg(feature = "python")]
pub(crate) use versus::VersusGame;

use crate::arena::{Playable, TextError};
use crate::library::Kind;

/// The most games in an environment. With the largest Gomoku board, that many take 3 GB, arrays included.
pub const MAX_GAMES: usize = 1 << 20;

/// Why an environment refused a call. Its games are left as they were.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EnvironmentError {
    /// The requested number of games is out of range.
    #[error("games is {0}: expected 1 to {MAX_GAMES}")]
    Games(usize),
    /// A slice has the wrong length.
    #[error("{name} has {found} elements: expected {expected}")]
    Length {
        /// Its argument, or its field of a [`Frame`].
        name: &'static str,
        /// Its length.
        found: usize,
        /// The length that it needs.
        expected: usize,
    },
    /// The action for the game with this index is illegal.
    #[error("game {0}: {1}")]
    Action(usize, TextError),
    /// There is no game with this index.
    #[error("there is no game {0}")]
    NoSuchGame(usize),
    /// A position's rule or size (the first field) differs from the environment's (the second).
    #[error("the board is {0}: expected {1}")]
    OtherKind(Kind, Kind),
    /// The game is already over in the given position.
    #[error("the game on that board is over, so there is nothing to play")]
    Over,
    /// The game with this index is over, and was to be copied to an environment that resets such games.
    #[error("game {0} is over: a finished game can be copied only to a batch that has auto_reset turned off")]
    CannotKeep(usize),
    /// The opponent gave no legal move in the game with this index.
    #[error("game {0}: the opponent failed: {1}")]
    Opponent(usize, String),
    /// The stop flag was raised.
    #[error("the step was stopped")]
    Stopped,
}

impl EnvironmentError {
    fn check_length<T>(name: &'static str, items: &[T], expected: usize) -> Result<(), EnvironmentError> {
        let found = items.len();
        if found == expected { Ok(()) } else { Err(EnvironmentError::Length { name, found, expected }) }
    }

    /// Checks that `games` games can be played from `start`.
    fn check_start(start: &impl Playable, games: usize) -> Result<(), EnvironmentError> {
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(EnvironmentError::Games(games));
        }
        if start.outcome().is_some() { Err(EnvironmentError::Over) } else { Ok(()) }
    }

    fn check_kind<G: Playable>(position: &G, start: &G) -> Result<(), EnvironmentError> {
        let (found, expected) = (position.kind(), start.kind());
        if found == expected { Ok(()) } else { Err(EnvironmentError::OtherKind(found, expected)) }
    }
}
