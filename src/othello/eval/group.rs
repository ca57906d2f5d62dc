//! Sixty-four boards at once: one lane of some bit-sliced [`Planes`], spread over narrow lanes.
//!
//! One player's [`Weights`] serve all of them, so a weight is loaded once for 64 boards, and little
//! branches on what a board holds.

use super::Weights;
use super::tuples::{Kernel, Tuples};
use super::tuples_in_lanes::Candidate;
use crate::othello::Bitboard;
use crate::othello::playout::{GROUP, Planes, Sliced};
use crate::simd::{Lanes, Shorts, Simd, enter};

/// The score that stands for zero in a lane. Lanes have no sign, so 0 is below every real score.
pub(super) const LEVEL: u16 = 1 << 15;

pub(super) struct Group<'a, S: Simd> {
    pub simd: S,
    planes: &'a Planes<S>,
    /// The squares that each board is to choose among.
    choices: &'a mut Sliced<S>,
    lane: usize,
    /// The squares that are among some board's choices.
    pub open: Bitboard,
}

/// A square on each board: 0 for the opponent's disc, 1 for none and 2 for the mover's.
#[inline(always)]
pub(super) fn cells<S: Simd>(simd: S, [mover, opponent]: [u64; 2]) -> S::Bytes {
    simd.bytes(1) - simd.byte_mask(mover) + simd.byte_mask(opponent)
}

impl<S: Simd> Group<'_, S> {
    /// The boards on which the mover holds `square`, and those on which the opponent does.
    #[inline(always)]
    pub fn discs(&self, square: usize) -> [u64; 2] {
        self.planes.discs(square, self.lane)
    }

    /// The boards that have `square` among their choices.
    #[inline(always)]
    pub fn choosers(&mut self, square: usize) -> &mut u64 {
        &mut self.choices[square].words_mut()[self.lane % S::Wide::COUNT]
    }

    /// Leaves each board those of its choices that have its highest score.
    #[inline(always)]
    fn keep_highest(&mut self, scores: &[S::Shorts; 64]) {
        let (simd, mut best) = (self.simd, self.simd.shorts(0));
        for square in self.open {
            best = best.max(scores[square.index()] & simd.short_mask(*self.choosers(square.index())));
        }
        for square in self.open {
            *self.choosers(square.index()) &= scores[square.index()].equal(best);
        }
    }
}

/// The kernels' working space, which would take too long to clear at each move.
pub(super) struct Scratch<S: Simd> {
    /// What each square is worth to the mover, above or below [`LEVEL`].
    pub scores: [S::Shorts; 64],
    /// The boards, spread out as the kernel at work needs them.
    pub shorts: [S::Shorts; 128],
    pub bytes: [[S::Bytes; 64]; 2],
    pub candidates: [Candidate; 64 * GROUP],
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (scores, shorts, bytes) = ([simd.shorts(0); 64], [simd.shorts(0); 128], [[simd.bytes(0); 64]; 2]);
        Self { scores, shorts, bytes, candidates: [Candidate::NONE; 64 * GROUP] }
    }
}

/// Leaves each board those of its `choices` that the player of its lane likes best.
#[inline(always)]
pub(super) fn keep_best<'a, S: Simd>(
    simd: S,
    planes: &Planes<S>,
    choices: &mut Sliced<S>,
    players: impl Iterator<Item = &'a Weights>,
    scratch: &mut Scratch<S>,
) {
    let (mut open, mut bit) = (simd.splat(0), simd.splat(1));
    for &choosers in &*choices {
        (open, bit) = (open | bit.where_any(choosers), bit + bit);
    }
    for (lane, (&open, player)) in open.words().iter().zip(players).enumerate() {
        if open != 0 {
            keep_best_in(Group { simd, planes, choices, lane, open: Bitboard(open) }, player, scratch);
        }
    }
}

fn keep_best_in<S: Simd>(mut group: Group<S>, player: &Weights, scratch: &mut Scratch<S>) {
    match player {
        Weights::Local(patterns) => enter!(group.simd, {
            patterns.score(&group, scratch);
            group.keep_highest(&scratch.scores);
        }),
        Weights::Counter(counter) => enter!(group.simd, {
            counter.score(&group, scratch);
            group.keep_highest(&scratch.scores);
        }),
        Weights::Tuples(Tuples { kernel: Kernel::Pairs(pairs), .. }) => enter!(group.simd, {
            pairs.score(&group, scratch);
            group.keep_highest(&scratch.scores);
        }),
        Weights::Tuples(tuples) => enter!(group.simd, tuples.keep_best(&mut group, scratch)),
    }
}
