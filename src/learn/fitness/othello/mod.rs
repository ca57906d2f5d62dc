//! Othello's [`Weights`] choosing moves on hundreds of boards at once.
//!
//! A [`Duel`](super::Duel) plays games, and a [`Quiz`] marks the choices on set boards. Both hold their boards
//! bit-sliced, as the random playouts do, and ask a player's [`Kernel`] for its best squares on each group of 64.

mod candidates;
mod compass;
mod counter;
mod duel;
mod group;
mod local;
mod minimax;
mod pairs;
mod quiz;
mod terms;
#[cfg(test)]
mod tests;
mod tuples;
mod wipe_out;

pub(in crate::learn) use duel::play_duels;
use group::{Group, Scratch};
use local::Windows;
pub(in crate::learn) use minimax::Minimax;
use pairs::Pairs;
pub(in crate::learn) use quiz::Quiz;
pub(in crate::learn) use tuples::TupleSums;
pub(in crate::learn) use wipe_out::wipe_outs;

use crate::othello::{Bitboard, Board, PieceCounter, Weights};
use crate::simd::{Simd, enter};

/// A player, with its weights laid out for the fastest way to use them on a group of boards.
pub struct Kernel<'a>(Method<'a>);

enum Method<'a> {
    Local(Windows<'a>),
    Counter(&'a PieceCounter),
    /// An n-tuple network whose tuples are all pairs of touching squares.
    Pairs(Box<Pairs>),
    /// Any other n-tuple network.
    Tuples(TupleSums<'a>),
    Minimax(Minimax<'a>),
}

impl<'a> Kernel<'a> {
    /// A player that looks one move ahead.
    pub fn new(weights: &'a Weights) -> Kernel<'a> {
        Kernel(match weights {
            Weights::Local(patterns) => Method::Local(Windows::new(patterns)),
            Weights::Counter(counter) => Method::Counter(counter),
            Weights::Tuples(tuples) => match Pairs::new(tuples) {
                Some(pairs) => Method::Pairs(pairs),
                None => Method::Tuples(TupleSums::new(tuples)),
            },
        })
    }

    /// A player that looks `depth` plies ahead, if its weights can.
    pub fn at_depth(weights: &'a Weights, depth: u32) -> Kernel<'a> {
        Minimax::new(weights, depth)
            .map_or_else(|| Kernel::new(weights), |search| Kernel(Method::Minimax(search)))
    }

    /// Whether it plays each move to score it. It then takes its boards [one to a word](Self::keep_best_of).
    fn plays_moves(&self) -> bool {
        matches!(self.0, Method::Tuples(_) | Method::Minimax(_))
    }

    /// Leaves each board of `group` those of its choices that this player likes best, unless it plays moves.
    fn keep_best<S: Simd>(&self, mut group: Group<S>, scratch: &mut Scratch<S>) {
        match &self.0 {
            Method::Local(windows) => enter!(group.simd, {
                windows.score(&group, scratch);
                group.keep_highest(&scratch.scores);
            }),
            Method::Counter(weights) => enter!(group.simd, {
                counter::score(weights, &group, scratch);
                group.keep_highest(&scratch.scores);
            }),
            Method::Pairs(pairs) => enter!(group.simd, {
                pairs.score(&group, scratch);
                group.keep_highest(&scratch.scores);
            }),
            Method::Tuples(_) | Method::Minimax(_) => {}
        }
    }

    /// The same, for a player that plays moves.
    fn keep_best_of<S: Simd>(
        &self,
        simd: S,
        boards: &[Board; 64],
        choices: &mut [Bitboard; 64],
        scratch: &mut Scratch<S>,
    ) {
        let Scratch { candidates, sums, .. } = scratch;
        enter!(simd, {
            candidates.list(simd, boards, choices);
            match &self.0 {
                Method::Tuples(tuples) => tuples.score(simd, candidates, sums),
                Method::Minimax(search) => search.score(simd, candidates, sums),
                Method::Local(_) | Method::Counter(_) | Method::Pairs(_) => {}
            }
            candidates.keep_highest(simd, choices);
        });
    }
}
