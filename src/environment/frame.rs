//! The arrays that a step fills, and writing sets of cells into them 64 at a time.
//!
//! A game's part of an array is seldom a whole number of blocks. Its last block is written whole all the
//! same, and the next game writes over what was too much.

use super::EnvironmentError;
use crate::arena::Playable;
use crate::game::{Color, Outcome};
use crate::simd::{Bytes, Narrow, Shorts};

/// The output arrays of an environment. Each holds the data of game 0, then game 1, and so on. They may borrow the
/// memory of your own tensors, or come from [`Buffers`].
#[derive(Debug)]
pub struct Frame<'a> {
    /// Two numbers for each cell. The first is 1 if the observing side has a piece there, and the second is 1 if the
    /// other side has.
    pub observations: &'a mut [i8],
    /// The action mask: for each action, whether it is legal. A game that is over has no legal action.
    pub masks: &'a mut [bool],
    /// For the side that the caller moved for: 1 if this step ended the game as a win, −1 as a loss, and else 0.
    pub rewards: &'a mut [f32],
    /// Whether the game has ended.
    pub terminated: &'a mut [bool],
    /// The observing side, which the caller moves for next: 0 for black and 1 for white.
    pub turns: &'a mut [i8],
}

/// Arrays of the lengths that an environment needs for a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Buffers {
    /// See [`Frame::observations`].
    pub observations: Vec<i8>,
    /// See [`Frame::masks`].
    pub masks: Vec<bool>,
    /// See [`Frame::rewards`].
    pub rewards: Vec<f32>,
    /// See [`Frame::terminated`].
    pub terminated: Vec<bool>,
    /// See [`Frame::turns`].
    pub turns: Vec<i8>,
}

impl Buffers {
    pub(super) fn new(start: &impl Playable, games: usize) -> Buffers {
        Buffers {
            observations: vec![0; games * 2 * start.cells()],
            masks: vec![false; games * start.actions()],
            rewards: vec![0.0; games],
            terminated: vec![false; games],
            turns: vec![0; games],
        }
    }

    /// Lends the arrays, to be filled.
    pub fn frame(&mut self) -> Frame<'_> {
        let Buffers { observations, masks, rewards, terminated, turns } = self;
        Frame { observations, masks, rewards, terminated, turns }
    }
}

impl Frame<'_> {
    pub(super) fn check(&self, start: &impl Playable, games: usize) -> Result<(), EnvironmentError> {
        EnvironmentError::check_length("observations", self.observations, games * 2 * start.cells())?;
        EnvironmentError::check_length("masks", self.masks, games * start.actions())?;
        EnvironmentError::check_length("rewards", self.rewards, games)?;
        EnvironmentError::check_length("terminated", self.terminated, games)?;
        EnvironmentError::check_length("turns", self.turns, games)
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

/// Fills one game's part of [`Frame::observations`].
pub(crate) fn write_observation(position: &impl Playable, side: Color, observation: &mut [i8]) {
    observation.fill(0);
    position.for_each_piece(|cell, color| observation[2 * cell + usize::from(color != side)] = 1);
}

/// Fills one game's part of [`Frame::masks`].
pub(crate) fn write_mask(position: &impl Playable, mask: &mut [bool]) {
    mask.fill(false);
    for mv in position.moves() {
        mask[position.action_of(mv)] = true;
    }
}

/// Each byte's bits, lowest first.
static FLAGS: [[bool; 8]; 256] = {
    let mut flags = [[false; 8]; 256];
    let mut i = 0;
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
