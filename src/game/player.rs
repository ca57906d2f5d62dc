//! Anything that picks moves.

use std::time::Duration;

use rand::seq::IndexedRandom;

use super::limits::{Limits, Stop};
use super::{Game, Moves, Outcome, Record, Swap2, stream};

/// Something that picks moves: an evaluator, an engine, or another program.
///
/// ```
/// use dawnstone::game::{Game, Player, PlayerError, Turn};
///
/// struct FirstMove;
///
/// impl<G: Game> Player<G> for FirstMove {
///     fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
///         turn.moves().first().copied().ok_or(PlayerError::GameOver)
///     }
/// }
/// ```
pub trait Player<G: Game>: Send {
    /// Forgets the last game, so that the next does not depend on it.
    fn new_game(&mut self) {}

    /// The move to play at the end of `turn.record`, which should be one of [`Turn::moves`].
    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError>;

    /// Thinks while the opponent is to move, until `turn.stop` is raised or there is no more to find.
    fn ponder(&mut self, _turn: &Turn<G>) {}

    /// Returns the best of [`Turn::moves`] and the outcome that it forces, if a short search can prove one. The default
    /// returns `None`.
    fn prove(&mut self, _turn: &Turn<G>) -> Option<(G::Move, Outcome)> {
        None
    }

    /// Decides what to do in a [`Swap2`] opening with 0, 3 or 5 stones on the board. The default places the stones that
    /// [`choose`](Self::choose) would play, and always takes white.
    fn swap2(&mut self, turn: &Turn<G>) -> Result<Swap2<G::Move>, PlayerError> {
        if !turn.record.moves().is_empty() {
            return self.choose(turn).map(Swap2::TakeWhite);
        }
        let mut record = turn.record.clone();
        for number in 0..3 {
            let mv = self.choose(&Turn {
                record: &record,
                seed: turn.seed.wrapping_add(number),
                among: None,
                ..*turn
            })?;
            record.try_play(mv).map_err(|illegal| PlayerError::Failed(illegal.to_string()))?;
        }
        Ok(Swap2::Lay(record.moves().into()))
    }
}

impl<G: Game, P: Player<G> + ?Sized> Player<G> for Box<P> {
    fn new_game(&mut self) {
        P::new_game(self);
    }

    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        P::choose(self, turn)
    }

    fn ponder(&mut self, turn: &Turn<G>) {
        P::ponder(self, turn);
    }

    fn prove(&mut self, turn: &Turn<G>) -> Option<(G::Move, Outcome)> {
        P::prove(self, turn)
    }

    fn swap2(&mut self, turn: &Turn<G>) -> Result<Swap2<G::Move>, PlayerError> {
        P::swap2(self, turn)
    }
}

/// What a player is told when it is asked for a move.
///
/// ```
/// use dawnstone::game::{Player, RandomPlayer, Record, Turn};
/// use dawnstone::othello::Position;
/// use dawnstone::search::Stop;
///
/// let mut record = Record::new(Position::START);
/// let mv = RandomPlayer.choose(&Turn::new(&record, 1, &Stop::default()))?;
/// record.try_play(mv)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// The time after which a game clock would have no new depth begun.
    pub(crate) usual_time: Option<Duration>,
    /// The moves to choose among, if not all.
    among: Option<&'a [G::Move]>,
    /// How much of the move's time is already gone.
    used: Duration,
}

impl<'a, G: Game> Turn<'a, G> {
    /// A turn with no clock.
    pub fn new(record: &'a Record<G>, seed: u64, stop: &'a Stop) -> Self {
        Self { record, seed, time: None, stop, usual_time: None, among: None, used: Duration::ZERO }
    }

    /// The moves that the player may choose from: the legal moves, except any that its library has ruled out.
    pub fn moves(&self) -> Moves<G::Move> {
        self.among.map_or_else(|| self.record.position().moves(), |among| among.iter().copied().collect())
    }

    /// This turn for another player, which is to choose among `moves` after `used` more of the time has gone.
    pub(crate) fn among<'b>(&'b self, moves: &'b [G::Move], used: Duration) -> Turn<'b, G> {
        Turn { among: Some(moves), used: self.used + used, ..*self }
    }

    /// A player's `own` limits, cut to this turn's time and watching its stop flag too. If neither sets
    /// any limit, one second.
    pub(crate) fn limits(&self, own: &Limits) -> Limits {
        let mut limits = own.clone().with_stop(&own.stop.or(self.stop));
        limits.time = own.time.into_iter().chain(self.time).min();
        limits.usual_time = own.usual_time.or(self.usual_time);
        limits = limits.or_one_second();
        limits.time = limits.time.map(|time| time.saturating_sub(self.used));
        limits
    }

    /// The [`limits`](Self::limits) of a search for a proof, which leave most of the time for the move.
    pub(crate) fn limits_for_proof(&self, own: &Limits) -> Limits {
        let mut limits = self.limits(own);
        limits.time = limits.time.map(|time| time / 3);
        limits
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
    /// The player failed, with this message.
    #[error("{0}")]
    Failed(String),
}

/// Plays any legal move, each as likely as the others.
#[derive(Clone, Copy, Debug, Default)]
pub struct RandomPlayer;

impl<G: Game> Player<G> for RandomPlayer {
    fn choose(&mut self, turn: &Turn<G>) -> Result<G::Move, PlayerError> {
        turn.moves().choose(&mut stream(turn.seed, 0)).copied().ok_or(PlayerError::GameOver)
    }
}
