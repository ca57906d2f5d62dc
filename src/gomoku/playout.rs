//! Random games, played to the end.

use rand::seq::IndexedRandom;

use super::Position;
use crate::game::{Game, Outcome, stream};

/// How some random games ended, for the side that was to move at their start. [`playouts`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playouts {
    /// The games that it won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that it lost.
    pub losses: u64,
}

/// Plays `games` random games from `position`. Every legal move is as likely as the others, so under Renju black keeps
/// off the forbidden points. The result depends only on `seed`.
///
/// ```
/// use dawnstone::gomoku::{Position, Rule, playouts};
///
/// let open_four = Position::parse("black:b3,c3,d3,e3 white:a1 turn:black", Rule::Freestyle, 7)?;
/// let played = playouts(&open_four, 200, 1);
/// assert_eq!(played.wins + played.draws + played.losses, 200);
/// assert!(played.wins > 2 * played.losses);
/// # Ok::<(), dawnstone::gomoku::PositionError>(())
/// ```
pub fn playouts(position: &Position, games: u64, seed: u64) -> Playouts {
    let mut played = Playouts::default();
    for game in 0..games {
        let mut rng = stream(seed, game);
        let mut end = position.clone();
        while end.moves().choose(&mut rng).is_some_and(|&point| end.try_play(point).is_ok()) {}
        match end.outcome() {
            Some(Outcome::Win(winner)) if winner == position.turn() => played.wins += 1,
            Some(Outcome::Win(_)) => played.losses += 1,
            _ => played.draws += 1,
        }
    }
    played
}
