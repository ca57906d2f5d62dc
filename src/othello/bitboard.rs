//! Sets of squares, one bit each.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::Square;
use crate::game::Symmetry;

/// A set of squares: bit `n` stands for square number `n`.
///
/// ```
/// use dawnstone::othello::Bitboard;
///
/// let names: Vec<String> = Bitboard::CORNERS.iter().map(|square| square.to_string()).collect();
/// assert_eq!(names, ["a1", "h1", "a8", "h8"]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// The four corners.
    pub const CORNERS: Bitboard = Bitboard(0x8100_0000_0000_0081);
    /// The 28 squares of the rim, corners included.
    pub const EDGES: Bitboard = Bitboard(0xff81_8181_8181_81ff);
    /// The 4×4 quarters around a1, h1, a8 and h8.
    pub const QUADRANTS: [Bitboard; 4] = [
        Bitboard(0x0f0f_0f0f),
        Bitboard(0xf0f0_f0f0),
        Bitboard(0x0f0f_0f0f << 32),
        Bitboard(0xf0f0_f0f0 << 32),
    ];

    /// How many squares it holds.
    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether it holds none.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds `square`.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// Its squares, from a1 on.
    #[inline(always)]
    pub fn iter(self) -> Squares {
        Squares(self.0)
    }

    /// Its squares, and every square that touches one.
    #[inline(always)]
    pub const fn grown(self) -> Bitboard {
        let wide = self.0 | self.beside();
        Bitboard(wide | wide << 8 | wide >> 8)
    }

    /// The squares that touch one of its squares. Unlike in [`grown`](Self::grown), none counts for itself.
    #[inline(always)]
    pub(super) const fn neighbours(self) -> Bitboard {
        let beside = self.beside();
        Bitboard(beside | (self.0 | beside) << 8 | (self.0 | beside) >> 8)
    }

    #[inline(always)]
    const fn beside(self) -> u64 {
        const COLUMN_A: u64 = 0x0101_0101_0101_0101;
        (self.0 << 1) & !COLUMN_A | (self.0 & !COLUMN_A) >> 1
    }

    /// Where `symmetry` takes it.
    #[inline]
    pub const fn transform(self, symmetry: Symmetry) -> Bitboard {
        let mut bits = self.0;
        if symmetry.transpose {
            // Swap the off-diagonal 4×4 blocks, then the 2×2 blocks inside each block, then squares.
            bits = swap_bits(bits, 0x0000_0000_f0f0_f0f0, 28);
            bits = swap_bits(bits, 0x0000_cccc_0000_cccc, 14);
            bits = swap_bits(bits, 0x00aa_00aa_00aa_00aa, 7);
        }
        if symmetry.mirror_columns {
            bits = bits.reverse_bits().swap_bytes();
        }
        if symmetry.mirror_rows {
            bits = bits.swap_bytes();
        }
        Bitboard(bits)
    }
}

/// Exchanges the bits under `mask` with those `distance` places above them.
const fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differing = (bits ^ bits >> distance) & mask;
    bits ^ differing ^ differing << distance
}

macro_rules! set_operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl $operator for Bitboard {
            type Output = Bitboard;

            #[inline(always)]
            fn $method(self, other: Bitboard) -> Bitboard {
                Bitboard(self.0.$method(other.0))
            }
        }
    )*};
}
set_operators!(BitAnd::bitand, BitOr::bitor, BitXor::bitxor);

impl Not for Bitboard {
    type Output = Bitboard;

    #[inline(always)]
    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

impl From<Square> for Bitboard {
    #[inline(always)]
    fn from(square: Square) -> Bitboard {
        Bitboard(square.bit())
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Bitboard {
        Bitboard(squares.into_iter().fold(0, |bits, square| bits | square.bit()))
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        self.iter()
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// The squares of a [`Bitboard`], from a1 on.
#[derive(Clone, Debug)]
pub struct Squares(u64);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let lowest = std::num::NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(Square::from_low_bits(lowest))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.0.count_ones() as usize;
        (len, Some(len))
    }
}

impl ExactSizeIterator for Squares {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_squares_neighbours_are_a_kings_move_away() {
        let all = Bitboard(u64::MAX);
        for from in all {
            let steps = |to: &Square| from.column().abs_diff(to.column()).max(from.row().abs_diff(to.row()));
            let near: Bitboard = all.iter().filter(|to| steps(to) == 1).collect();
            assert_eq!(Bitboard::from(from).neighbours(), near);
            assert_eq!(Bitboard::from(from).grown(), near | from.into());
        }
    }
}
