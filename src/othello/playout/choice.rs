//! Choosing one legal square at random in every game at once.
//!
//! Numbers are bit-sliced like the boards, one plane for each binary digit, so arithmetic is written
//! as the circuits that would do it. A game counts its moves, scales a random fraction by that count
//! to get a rank, and finds the move of that rank: first its row, then its column.

use rand::Rng as _;

use super::planes::Sliced;
use crate::game::Rng;
use crate::simd::{Lanes, MAX_LANES, Simd};

/// The binary digits of the random fraction. A game of `n` moves favours some by `n` parts in 2²⁰.
pub(crate) const RANDOM_BITS: usize = 20;

/// A number below 64 in each game, lowest digit first. Digits that are known to be zero cost nothing:
/// the compiler folds them away.
#[derive(Clone, Copy)]
struct Number<L>([L; 6]);

impl<L: Lanes> Number<L> {
    #[inline(always)]
    fn digit(digit: L, zero: L) -> Self {
        Self([digit, zero, zero, zero, zero, zero])
    }

    /// The sum, and the carry out of it.
    #[inline(always)]
    fn plus(mut self, other: Self, zero: L) -> (Self, L) {
        let mut carry = zero;
        for (digit, other) in self.0.iter_mut().zip(other.0) {
            let odd = *digit ^ other;
            (*digit, carry) = (odd ^ carry, *digit & other | odd & carry);
        }
        (self, carry)
    }

    /// The difference modulo 64, and the games where it went below zero.
    #[inline(always)]
    fn minus(mut self, other: Self, zero: L) -> (Self, L) {
        let mut borrow = zero;
        for (digit, other) in self.0.iter_mut().zip(other.0) {
            let odd = *digit ^ other;
            (*digit, borrow) = (odd ^ borrow, other & odd | borrow.and_not(odd));
        }
        (self, borrow)
    }

    /// The number in `games`, and zero in the rest.
    #[inline(always)]
    fn only_in(mut self, games: L) -> Self {
        for digit in &mut self.0 {
            *digit = *digit & games;
        }
        self
    }

    #[inline(always)]
    fn sum(mut terms: [Self; 8], zero: L) -> Self {
        for distance in [4, 2, 1] {
            for i in 0..distance {
                terms[i] = terms[i].plus(terms[i + distance], zero).0;
            }
        }
        terms[0]
    }
}

/// Leaves each game one of its `squares`, if it has any. Says whether any game has.
#[inline(always)]
pub(super) fn choose<S: Simd>(simd: S, squares: &mut Sliced<S>, streams: &mut [Rng]) -> bool {
    let zero = simd.splat(0);
    let nothing = Number::digit(zero, zero);
    let (rows, _) = squares.as_chunks_mut::<8>();

    // Drawn even if no game moves, so that a game's draws do not depend on the games beside it.
    let mut random = [[0; MAX_LANES]; RANDOM_BITS];
    for (lane, stream) in streams.iter_mut().enumerate() {
        let mut local = stream.clone();
        for words in &mut random {
            words[lane % MAX_LANES] = local.next_u64();
        }
        *stream = local;
    }

    let mut counts = [nothing; 8];
    for (count, row) in counts.iter_mut().zip(&*rows) {
        let mut terms = [nothing; 8];
        for (term, &square) in terms.iter_mut().zip(row) {
            *term = Number::digit(square, zero);
        }
        *count = Number::sum(terms, zero);
    }
    let total = Number::sum(counts, zero);
    if total.0.iter().fold(0, |any, digit| any | digit.union()) == 0 {
        return false;
    }

    // Long multiplication, dropping each digit that falls behind the point.
    let mut rank = nothing;
    for words in &random {
        let (Number([_, b, c, d, e, f]), carry) = rank.plus(total.only_in(simd.load(words)), zero);
        rank = Number([b, c, d, e, f, carry]);
    }

    // The chosen row is the one whose count takes the rank below zero.
    let mut in_row = [zero; 8];
    let mut chosen_row = [zero; 8];
    let mut rank_in_row = nothing;
    for (i, row) in rows.iter().enumerate() {
        let before = rank;
        (rank, in_row[i]) = rank.minus(counts[i], zero);
        // A rank within a row is below 8.
        for digit in 0..3 {
            rank_in_row.0[digit] = rank_in_row.0[digit] | before.0[digit] & in_row[i];
        }
        for (chosen, &square) in chosen_row.iter_mut().zip(row) {
            *chosen = *chosen | square & in_row[i];
        }
    }

    for (column, square) in chosen_row.into_iter().enumerate() {
        let in_column;
        (rank_in_row, in_column) = rank_in_row.minus(Number::digit(square, zero), zero);
        for (row, games) in rows.iter_mut().zip(in_row) {
            row[column] = games & in_column;
        }
    }
    true
}
