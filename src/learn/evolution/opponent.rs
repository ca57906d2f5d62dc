//! Whom fitness games are played against.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use super::{Evolvable, EvolveError};
use crate::arena::Spec;
use crate::game::Player;
use crate::{gomoku, othello};

/// Someone to play fitness games against: weights, or any player that a [`Spec`] names.
///
/// Games against weights, and against Othello's `random`, `greedy` and `swh`, are played by the fast kernels, and any
/// others one by one.
///
/// ```
/// use dawnstone::learn::evolution::Opponent;
///
/// let opponent: Opponent = "situation,depth=2".parse()?;
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone)]
pub struct Opponent<G: Evolvable = othello::Position>(pub(super) Arc<Kind<G>>);

pub(super) enum Kind<G: Evolvable> {
    /// With the plies that they look ahead.
    Weights(G::Weights, u32),
    Twin,
    Other(Box<Copies<G>>),
}

/// A player that each thread needs a copy of.
pub(super) struct Copies<G> {
    pub spec: Spec,
    /// The copies that no thread is using.
    idle: Mutex<Vec<Box<dyn Player<G>>>>,
}

impl<G: Evolvable> Copies<G> {
    pub fn lend<T>(&self, work: impl FnOnce(&mut dyn Player<G>) -> T) -> Result<T, EvolveError> {
        let taken = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut player = taken.map_or_else(|| G::player(&self.spec), Ok)?;
        let result = work(player.as_mut());
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(player);
        }
        Ok(result)
    }
}

impl<G: Evolvable> fmt::Debug for Opponent<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opponent").finish_non_exhaustive()
    }
}

impl<G: Evolvable> Opponent<G> {
    /// `weights` that look `depth` plies ahead, as the players of a [`Trial`](super::Trial::depth) do.
    pub fn at_depth(weights: G::Weights, depth: u32) -> Self {
        Opponent(Arc::new(Kind::Weights(weights, depth)))
    }

    /// Pairs each player with its twin, which is its neighbour in the list: the first plays the second, the third plays
    /// the fourth, and so on. Each game counts for both.
    pub fn twin() -> Self {
        Opponent(Arc::new(Kind::Twin))
    }

    #[cfg(feature = "python")]
    pub(super) fn weights(&self) -> Option<&G::Weights> {
        if let Kind::Weights(weights, _) = &*self.0 { Some(weights) } else { None }
    }
}

impl From<othello::Weights> for Opponent {
    fn from(weights: othello::Weights) -> Self {
        Opponent::at_depth(weights, 1)
    }
}

impl From<gomoku::Weights> for Opponent<gomoku::Position> {
    fn from(weights: gomoku::Weights) -> Self {
        Opponent::at_depth(weights, 1)
    }
}

impl<G: Evolvable> FromStr for Opponent<G> {
    type Err = EvolveError;

    fn from_str(text: &str) -> Result<Self, EvolveError> {
        let spec: Spec = text.parse()?;
        let player = G::player(&spec)?;
        Ok(match G::weights_of(&spec) {
            Some(weights) => Opponent::at_depth(weights, 1),
            None => {
                Opponent(Arc::new(Kind::Other(Box::new(Copies { spec, idle: Mutex::new(vec![player]) }))))
            }
        })
    }
}
