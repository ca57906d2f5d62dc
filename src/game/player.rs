//! Anything that picks moves.

use std::time::Duration;

use rand::seq::IndexedRandom;

use super::{Game, Record, stream};
use crate::search::{Limits, Stop};

/// Something that picks moves: an evaluator, an engine, or another program.
///
/// ```
/// use dawnstone::game::{Game, Player, PlayerError, Turn};
///
/// struct FirstMove;
///
/// impl<G: Game> Player<G> for FirstMove {
///     fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
///         turn.record.position().moves().first().copied().ok_or(PlayerError::GameOver)
///     }
/// }
/// ```
pub trait Player<G: Game>: Send {
    /// Forgets the last game, so that the next does not depend on it.
    fn new_game(&mut self) {}

    /// The move to play at the end of `turn.record`.
    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError>;
}

/// What a player is told when it is asked for a move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Turn<'a, G: Game> {
    /// The game so far.
    pub record: &'a Record<G>,
    /// The source of every random choice in this move.
    pub seed: u64,
    /// The most time that a game clock allows for this move.
    pub time: Option<Duration>,
    /// Raised when the move is wanted at once.
    pub stop: &'a Stop,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn with no clock.
    pub fn new(record: &'a Record<G>, seed: u64, stop: &'a Stop) -> Self {
        Self { record, seed, time: None, stop }
    }

    /// A player's `own` limits, cut to this turn's time and watching its stop flag. If neither sets
    /// any limit, one second.
    pub(crate) fn limits(&self, own: &Limits) -> Limits {
        let mut limits = own.clone().with_stop(self.stop);
        limits.time = own.time.into_iter().chain(self.time).min();
        if limits.is_bounded() { limits } else { limits.with_time(Duration::from_secs(1)) }
    }
}

/// Why a player gave no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlayerError {
    /// There is no move to play.
    #[error("the game is over")]
    GameOver,
    /// The player gave the game up.
    #[error("resigned")]
    Resigned,
    /// The player broke down, in the way described.
    #[error("{0}")]
    Failed(String),
}

/// Plays any legal move, each as likely as the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct RandomPlayer;

impl<G: Game> Player<G> for RandomPlayer {
    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        let moves = turn.record.position().moves();
        moves.choose(&mut stream(turn.seed, 0)).copied().ok_or(PlayerError::GameOver)
    }
}
