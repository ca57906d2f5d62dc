//! Sixty-four boards at once: one lane of some bit-sliced [`Planes`], spread over narrow lanes.
//!
//! One player's weights serve all of them, so a weight is loaded once for 64 boards, and little
//! branches on what a board holds.

use super::Kernel;
use super::candidates::Candidates;
use super::tuples::SumScratch;
use crate::othello::playout::{GROUP, Planes, Sliced, transpose};
use crate::othello::{Bitboard, Board};
use crate::simd::{Lanes, Shorts, Simd, enter};

/// The score that stands for zero in a lane. Lanes have no sign, so 0 is below every real score.
pub(super) const ZERO_SCORE: u16 = 1 << 15;

pub(super) struct Group<'a, S: Simd> {
    pub simd: S,
    planes: &'a Planes<S>,
    /// The squares that each board is to choose among.
    choices: &'a mut Sliced<S>,
    lane: usize,
    /// The squares that are among some board's choices.
    pub open: Bitboard,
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
    pub fn keep_highest(&mut self, scores: &[S::Shorts; 64]) {
        let simd = self.simd;
        let mut best = simd.shorts(0);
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
    /// What each square is worth to the mover, above or below [`ZERO_SCORE`].
    pub scores: [S::Shorts; 64],
    /// The boards, spread out as the kernel at work needs them.
    pub shorts: [S::Shorts; 128],
    pub bytes: [[S::Bytes; 64]; 2],
    pub candidates: Candidates,
    pub sums: SumScratch<S>,
}

impl<S: Simd> Scratch<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self {
            scores: [simd.shorts(0); 64],
            shorts: [simd.shorts(0); 128],
            bytes: [[simd.bytes(0); 64]; 2],
            candidates: Candidates::default(),
            sums: SumScratch::new(simd),
        }
    }
}

/// Leaves each board those of its `choices` that the player of its lane likes best.
#[inline(always)]
pub(super) fn keep_best<'a, S: Simd>(
    simd: S,
    planes: &Planes<S>,
    choices: &mut Sliced<S>,
    players: impl Iterator<Item = &'a Kernel<'a>> + Clone,
    scratch: &mut Scratch<S>,
) {
    // In each lane, a bitboard of the squares that some board has among its choices.
    let mut open = simd.splat(0);
    let mut bit = simd.splat(1);
    for &choosers in &*choices {
        open = open | bit.where_any(choosers);
        bit = bit + bit;
    }
    let mut any_plays_moves = false;
    for (lane, (&open, player)) in open.words().iter().zip(players.clone()).enumerate() {
        if open != 0 {
            any_plays_moves |= player.plays_moves();
            player.keep_best(Group { simd, planes, choices, lane, open: Bitboard(open) }, scratch);
        }
    }
    if any_plays_moves {
        enter!(simd, keep_best_by_board(simd, planes, choices, players, scratch));
    }
}

/// The same for the players that play moves, whose boards must first be turned back into bitboards.
#[inline(always)]
fn keep_best_by_board<'a, S: Simd>(
    simd: S,
    planes: &Planes<S>,
    choices: &mut Sliced<S>,
    players: impl Iterator<Item = &'a Kernel<'a>>,
    scratch: &mut Scratch<S>,
) {
    let [movers, opponents] = planes.rows();
    transpose(simd, choices);
    for (lane, player) in (0..S::Wide::COUNT).zip(players).filter(|(_, player)| player.plays_moves()) {
        let mut boards = [Board::START; GROUP];
        let mut squares = [Bitboard(0); GROUP];
        for game in 0..GROUP {
            boards[game] =
                Board { mover: movers[game].words()[lane], opponent: opponents[game].words()[lane] };
            squares[game] = Bitboard(choices[game].words()[lane]);
        }
        player.keep_best_of(simd, &boards, &mut squares, scratch);
        for (row, squares) in choices.iter_mut().zip(squares) {
            row.words_mut()[lane] = squares.0;
        }
    }
    transpose(simd, choices);
}
