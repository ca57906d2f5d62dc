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
    let pairs = simd.byte_mask(mover).pair(simd.byte_mask(opponent)) & simd.shorts(0x0101);
    let mut pairs = pairs.to_array();
    pairs.iter_mut().for_each(|pair| *pair = pair.to_le());
    write_block::<i8, 128>(&bytemuck::cast(pairs), observations);
}

/// Writes 64 flags at the front of `masks`, or as many as fit.
#[inline(always)]
pub(super) fn write_flags(bits: u64, masks: &mut [bool]) {
    let flags = |byte: u8| FLAGS[usize::from(byte)];
    match masks.as_chunks_mut().0.first_chunk_mut::<8>() {
        Some(rows) => rows.iter_mut().zip(bits.to_le_bytes()).for_each(|(row, byte)| *row = flags(byte)),
        None => masks.iter_mut().enumerate().for_each(|(bit, flag)| *flag = bits >> bit & 1 != 0),
    }
}

#[inline(always)]
fn write_block<T: Copy, const N: usize>(block: &[T; N], array: &mut [T]) {
    match array.first_chunk_mut() {
        Some(front) => *front = *block,
        None => array.copy_from_slice(&block[..array.len()]),
    }
}
