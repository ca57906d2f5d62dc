//! Discs that can never be flipped.
//!
//! A disc is safe along an axis if its line is full, if it ends the line, or if a stable disc of its
//! own colour is beside it there. Safe along all four, it is stable. The set grows from the corners
//! until it stops. It may miss a stable disc, and never holds one that is not.

use super::Bitboard;
use super::rays::STEPS;
use crate::simd::{Lanes, Simd};

const COLUMN_A: u64 = 0x0101_0101_0101_0101;
const COLUMN_H: u64 = COLUMN_A << 7;
const ROWS_1_AND_8: u64 = 0xff00_0000_0000_00ff;

/// For each axis, the squares that do not end their line.
const BETWEEN: [u64; 4] = [!(COLUMN_A | COLUMN_H), !ROWS_1_AND_8, !Bitboard::EDGES.0, !Bitboard::EDGES.0];
/// For each axis, the squares that a step towards h8 can reach without wrapping; then towards a1.
const ARRIVALS: [[u64; 4]; 2] =
    [[!COLUMN_A, !0, !COLUMN_H, !COLUMN_A], [!COLUMN_H, !0, !COLUMN_A, !COLUMN_H]];

/// For each axis, the squares where a disc is not safe by itself: inside a line with a gap.
#[derive(Clone, Copy)]
pub(super) struct Exposure<S: Simd>(S, S::Quad);

impl<S: Simd> Exposure<S> {
    #[inline(always)]
    pub fn new(simd: S, empty: u64) -> Self {
        let (mut up, mut down) = (simd.quad_splat(empty), simd.quad_splat(empty));
        let (mut open_up, mut open_down) = (simd.quad(ARRIVALS[0]), simd.quad(ARRIVALS[1]));
        let mut step = simd.quad(STEPS);
        // Spread each gap along its lines by 1, 2 and 4 squares.
        for _ in 0..3 {
            up = up | open_up & (up << step);
            down = down | open_down & (down >> step);
            open_up = open_up & (open_up << step);
            open_down = open_down & (open_down >> step);
            step = step + step;
        }
        Self(simd, (up | down) & simd.quad(BETWEEN))
    }

    /// Those of one side's `discs` that are stable.
    #[inline(always)]
    pub fn stable(self, discs: u64) -> u64 {
        self.enough_stable(discs, u32::MAX)
    }

    /// The same, but it may stop once it has found `enough`.
    #[inline(always)]
    pub fn enough_stable(self, discs: u64, enough: u32) -> u64 {
        let mut stable = discs & !self.1.union();
        // Most sets are complete within three steps, so taking those together saves mispredicted branches.
        loop {
            let before = self.grow(discs, self.grow(discs, stable));
            stable = self.grow(discs, before);
            if (stable == before) | (stable.count_ones() >= enough) {
                return stable;
            }
        }
    }

    /// Those of `discs` that are safe along every axis, given some that are `stable`.
    #[inline(always)]
    fn grow(self, discs: u64, stable: u64) -> u64 {
        let Self(simd, exposed) = self;
        let known = simd.quad_splat(stable);
        let step = simd.quad(STEPS);
        discs & !exposed.and_not((known << step) | (known >> step)).union()
    }
}
