//! Random games, played to the end with one game in each *bit* of a register.
//!
//! The boards are turned on their side ("bit-sliced"): a *plane* is a register for one square, and
//! its bit `g` belongs to game `g`. One AND or OR then serves 256 games under AVX2, a neighbour is
//! another register in place of a shift, and no work is spent on squares where nothing can flip.
//!
//! ```text
//!              a1 b1 c1 …              game 0 1 2 …
//!     game 0    1  0  0          a1         1 0 1
//!     game 1    0  0  1    =>    b1         0 0 1
//!     game 2    1  1  0          c1         0 1 0
//! ```

mod choice;
mod planes;

use std::ops::Add;

use rayon::prelude::*;

use super::Board;
use crate::game::{Rng, stream};
use crate::simd::{Lanes, MAX_LANES, Simd, Tier, dispatch};
#[cfg(test)]
pub(crate) use choice::RANDOM_BITS;
pub(crate) use planes::{Planes, Sliced, deal, slice, transpose};

/// The games that fill the bits of one lane. They share a random stream, each taking its own bit of
/// every word, so the games do not depend on how many lanes a tier has.
pub(crate) const GROUP: usize = 64;
/// The games that a thread takes at a time.
const BLOCK: usize = GROUP * MAX_LANES;

/// How some random games ended, for the side that was to move at their start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playouts {
    /// The games that it won.
    pub wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that it lost.
    pub losses: u64,
    /// The sum of its final scores.
    pub discs: i64,
}

impl Add for Playouts {
    type Output = Playouts;

    fn add(self, other: Playouts) -> Playouts {
        Playouts {
            wins: self.wins.wrapping_add(other.wins),
            draws: self.draws.wrapping_add(other.draws),
            losses: self.losses.wrapping_add(other.losses),
            discs: self.discs.wrapping_add(other.discs),
        }
    }
}

/// Plays `games` random games from `board`, on the current rayon thread pool.
///
/// Every legal move is as likely as the others, to within one part in 30,000. The result depends on
/// `seed`, and not on the tier or the threads.
///
/// ```
/// use dawnstone::othello::{Board, playouts};
///
/// let played = playouts(Board::START, 100_000, 1);
/// assert_eq!(played.wins + played.draws + played.losses, 100_000);
/// assert!(played.losses > played.wins); // random play favours white
/// ```
pub fn playouts(board: Board, games: u64, seed: u64) -> Playouts {
    let tier = Tier::active();
    let play_block = |block: u64| {
        let count = (games - block * BLOCK as u64).min(BLOCK as u64) as usize;
        let (mut movers, mut opponents) = ([board.mover; BLOCK], [board.opponent; BLOCK]);
        let (movers, opponents) = (&mut movers[..count], &mut opponents[..count]);
        dispatch!(tier, |simd| {
            finish(simd, movers, opponents, seed, block * MAX_LANES as u64);
            tally(movers, opponents)
        })
    };
    (0..games.div_ceil(BLOCK as u64)).into_par_iter().map(play_block).reduce(Playouts::default, Add::add)
}

#[inline(always)]
fn tally(movers: &[u64], opponents: &[u64]) -> Playouts {
    let mut played = Playouts::default();
    for (&mover, &opponent) in movers.iter().zip(opponents) {
        let score = Board { mover, opponent }.final_score();
        played.wins += u64::from(score > 0);
        played.draws += u64::from(score == 0);
        played.losses += u64::from(score < 0);
        played.discs += i64::from(score);
    }
    played
}

/// Replaces each board by the end of a random game from it, seen by the same side.
#[inline(always)]
pub(super) fn finish<S: Simd>(
    simd: S,
    movers: &mut [u64],
    opponents: &mut [u64],
    seed: u64,
    first_group: u64,
) {
    let lanes = S::Wide::COUNT;
    let registers = movers.chunks_mut(GROUP * lanes).zip(opponents.chunks_mut(GROUP * lanes));
    for ((movers, opponents), group) in registers.zip((first_group..).step_by(lanes)) {
        let mut streams: [Rng; MAX_LANES] = std::array::from_fn(|lane| stream(seed, group + lane as u64));
        let mut planes = Planes::new(simd, movers, opponents);
        planes.play_to_end(&mut streams[..lanes]);
        planes.write(movers, opponents);
    }
}
