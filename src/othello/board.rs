//! The discs, as the side to move sees them.

use super::stability::Exposure;
use super::{Bitboard, Square, rays};
use crate::game::Symmetry;
use crate::simd::{Simd, Tier, dispatch, inline_in};

/// Two bitboards: the discs of the side to move, and its opponent's.
///
/// A board has no colours; a [`Position`](super::Position) adds them. The methods that end in `_on` take the SIMD token
/// that a search passes to its evaluator, and are inlined as a few vector instructions. The others look up the active
/// SIMD tier on each call.
///
/// ```
/// use dawnstone::othello::Board;
///
/// assert_eq!(Board::START.legal_moves().len(), 4);
/// let next = Board::START.try_play("f5".parse()?).unwrap();
/// assert_eq!((next.mover().len(), next.opponent().len()), (1, 4));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(crate) mover: u64,
    pub(crate) opponent: u64,
}

impl Board {
    /// The start, for black: d5 and e4 against d4 and e5.
    pub const START: Board = Board { mover: 1 << 35 | 1 << 28, opponent: 1 << 27 | 1 << 36 };

    /// A board with these discs, unless a square has two.
    #[inline]
    pub const fn new(mover: Bitboard, opponent: Bitboard) -> Option<Board> {
        if mover.0 & opponent.0 == 0 { Some(Board { mover: mover.0, opponent: opponent.0 }) } else { None }
    }

    /// The discs of the side to move.
    #[inline(always)]
    pub const fn mover(self) -> Bitboard {
        Bitboard(self.mover)
    }

    /// The other side's discs.
    #[inline(always)]
    pub const fn opponent(self) -> Bitboard {
        Bitboard(self.opponent)
    }

    /// The squares with no disc.
    #[inline(always)]
    pub const fn empties(self) -> Bitboard {
        Bitboard(!(self.mover | self.opponent))
    }

    /// The squares next to an empty corner, where a disc may give that corner away.
    #[inline(always)]
    pub(super) fn risky_squares(self) -> Bitboard {
        (self.empties() & Bitboard::CORNERS).grown() & !Bitboard::CORNERS
    }

    /// The quadrants that have an odd number of empty squares, where the mover may hope to play last.
    #[inline(always)]
    pub(super) const fn odd_quadrants(self) -> Bitboard {
        // Fold each quadrant into its first square, then spread that bit over the quadrant again.
        let mut parity = self.empties().0;
        parity ^= parity >> 16;
        parity ^= parity >> 8;
        parity ^= parity >> 2;
        parity ^= parity >> 1;
        Bitboard((parity & 0x11_0000_0011) * Bitboard::QUADRANTS[0].0)
    }

    /// The same discs, with the other side to move.
    #[inline(always)]
    #[must_use]
    pub const fn pass(self) -> Board {
        Board { mover: self.opponent, opponent: self.mover }
    }

    /// The squares where the mover may play.
    #[inline]
    pub fn legal_moves(self) -> Bitboard {
        dispatch!(Tier::active(), |simd| self.legal_moves_on(simd))
    }

    /// [`legal_moves`](Self::legal_moves), inside a search.
    #[inline(always)]
    pub fn legal_moves_on<S: Simd>(self, simd: S) -> Bitboard {
        Bitboard(inline_in!(simd, rays::legal_moves(simd, self.mover, self.opponent)))
    }

    /// The discs that a move on `square` would flip: none if it is illegal.
    #[inline]
    pub fn flips(self, square: Square) -> Bitboard {
        dispatch!(Tier::active(), |simd| self.flips_on(simd, square))
    }

    /// [`flips`](Self::flips), inside a search.
    #[inline(always)]
    pub fn flips_on<S: Simd>(self, simd: S, square: Square) -> Bitboard {
        let flips = inline_in!(simd, rays::flips(simd, self.mover, self.opponent, square));
        Bitboard(if self.empties().contains(square) { flips } else { 0 })
    }

    /// The mover's discs that can never be flipped. A few such discs may be missed.
    #[inline]
    pub fn stable_discs(self) -> Bitboard {
        dispatch!(Tier::active(), |simd| self.stable_discs_on(simd))
    }

    /// [`stable_discs`](Self::stable_discs), inside a search.
    #[inline(always)]
    pub fn stable_discs_on<S: Simd>(self, simd: S) -> Bitboard {
        Bitboard(inline_in!(simd, Exposure::new(simd, self.empties().0).stable(self.mover)))
    }

    /// The board after a move on `square`, with the other side to move; `None` if it is illegal.
    #[inline]
    #[must_use]
    pub fn try_play(self, square: Square) -> Option<Board> {
        let flips = self.flips(square);
        (!flips.is_empty()).then(|| self.with_flips(square, flips.0))
    }

    /// The board after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn play_on<S: Simd>(self, simd: S, square: Square) -> Board {
        self.with_flips(square, rays::flips(simd, self.mover, self.opponent, square))
    }

    #[inline(always)]
    pub(super) const fn with_flips(self, square: Square, flips: u64) -> Board {
        Board { mover: self.opponent ^ flips, opponent: self.mover ^ flips ^ square.bit() }
    }

    /// Whether neither side can move.
    #[inline]
    pub fn is_over(self) -> bool {
        self.legal_moves().is_empty() && self.pass().legal_moves().is_empty()
    }

    /// The mover's discs less the opponent's.
    #[inline(always)]
    pub const fn disc_difference(self) -> i32 {
        self.mover.count_ones() as i32 - self.opponent.count_ones() as i32
    }

    /// The mover's score if the game ended here: the disc difference, with the empty squares going
    /// to the winner.
    #[inline(always)]
    pub const fn final_score(self) -> i32 {
        let difference = self.disc_difference();
        difference + difference.signum() * self.empties().len() as i32
    }

    /// The board rotated or reflected by `symmetry`.
    #[inline]
    #[must_use]
    pub const fn transform(self, symmetry: Symmetry) -> Board {
        Board { mover: self.mover().transform(symmetry).0, opponent: self.opponent().transform(symmetry).0 }
    }
}
