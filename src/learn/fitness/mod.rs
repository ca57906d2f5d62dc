//! Evolution's fitness kernels: Othello's [`Weights`] choosing moves on hundreds of boards at once.
//!
//! A [`Duel`] plays games, and a [`Quiz`] marks the choices on set boards. Both hold their boards bit-sliced, as the
//! random playouts do, and ask a player's [`Kernel`] for its best squares on each group of 64.

mod compass;
mod counter;
mod duel;
mod group;
mod local;
mod pairs;
mod quiz;
#[cfg(test)]
mod tests;
mod tuples;

pub(super) use duel::{Duel, play_duels};
use group::{Group, Scratch};
use local::Windows;
use pairs::Pairs;
pub(super) use quiz::Quiz;
use tuples::TupleSums;

use crate::othello::{PieceCounter, Weights};
use crate::simd::{Simd, enter};

/// A player, with its weights laid out for the fastest way to use them on a group of boards.
pub(super) struct Kernel<'a>(Method<'a>);

enum Method<'a> {
    Local(Windows<'a>),
    Counter(&'a PieceCounter),
    /// An n-tuple network whose tuples are all pairs of touching squares.
    Pairs(Box<Pairs>),
    /// Any other n-tuple network.
    Tuples(TupleSums<'a>),
}

impl<'a> Kernel<'a> {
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

    /// Leaves each board of `group` those of its choices that this player likes best.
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
            Method::Tuples(tuples) => enter!(group.simd, tuples.keep_best(&mut group, scratch)),
        }
    }
}
