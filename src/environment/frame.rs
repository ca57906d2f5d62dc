//! The arrays that a step fills, and writing sets of cells into them 64 at a time.
//!
//! A game's part of an array is seldom a whole number of blocks. Its last block is written whole all the
//! same, and the next game writes over what was too much.

use super::{Numbered, Refusal};
use crate::game::{Color, Outcome};
use crate::simd::{Bytes, Narrow, Shorts};

/// What an environment shows of its games, one after another.
pub(crate) struct Frame<'a> {
    /// As [`Numbered::observe`] fills it.
    pub observations: &'a mut [i8],
    /// As [`Numbered::mask`] fills it.
    pub masks: &'a mut [bool],
    /// The [`reward`] of the side that the caller moved for, in the games that this step ended.
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [bool],
    /// The side that observes: 0 for black and 1 for white.
    pub turns: &'a mut [i8],
}

impl Frame<'_> {
    pub(super) fn check(&self, start: &impl Numbered, games: usize) -> Result<(), Refusal> {
        Refusal::check_length("observations", self.observations, games * 2 * start.cells())?;
        Refusal::check_length("masks", self.masks, games * start.actions())?;
        Refusal::check_length("rewards", self.rewards, games)?;
        Refusal::check_length("terminated", self.terminated, games)?;
        Refusal::check_length("turns", self.turns, games)
    }
}

/// 1 if `side` won, −1 if it lost, and 0 for a draw.
pub(crate) fn reward(outcome: Outcome, side: Color) -> f32 {
    match outcome {
        Outcome::Win(winner) if winner == side => 1.0,
        Outcome::Win(_) => -1.0,
        Outcome::Draw => 0.0,
    }
}

/// Each byte's bits, lowest first.
static FLAGS: [[bool; 8]; 256] = {
    let (mut flags, mut i) = ([[false; 8]; 256], 0);
    while i < 256 * 8 {
        flags[i / 8][i % 8] = (i / 8) >> (i % 8) & 1 != 0;
        i += 1;
    }
    flags
};

/// Writes 64 cells of an observation at the front of `observations`, or as many as fit.
#[inline(always)]
pub(super) fn write_cells(simd: impl Narrow, mover: u64, opponent: u64, observations: &mut [i8]) {
    let Some(block) = observations.first_chunk_mut::<128>() else {
        return write_last(observations, move |i| ([mover, opponent][i % 2] >> (i / 2) & 1) as i8);
    };
    let pairs = simd.byte_mask(mover).pair(simd.byte_mask(opponent)) & simd.shorts(0x0101);
    let mut pairs = pairs.to_array();
    pairs.iter_mut().for_each(|pair| *pair = pair.to_le());
    *block = bytemuck::cast(pairs);
}

/// Writes 64 flags at the front of `masks`, or as many as fit.
#[inline(always)]
pub(super) fn write_flags(bits: &u64, masks: &mut [bool]) {
    let Some(block) = masks.first_chunk_mut::<64>() else {
        return write_last(masks, |i| bits >> i & 1 != 0);
    };
    // Bytes are cheaper to load one by one than to shift out of a register.
    for (row, flags) in block.as_chunks_mut().0.iter_mut().enumerate() {
        let byte = bytemuck::bytes_of(bits)[if cfg!(target_endian = "little") { row } else { 7 - row }];
        *flags = FLAGS[usize::from(byte)];
    }
}

/// The end of an array, which is less than a block.
#[cold]
#[inline(never)]
fn write_last<T>(array: &mut [T], element: impl Fn(usize) -> T) {
    array.iter_mut().enumerate().for_each(|(i, slot)| *slot = element(i));
}
