//! Signed lanes of 512 bits, as two halves of 256.

use std::ops::{Add, Sub};

use bytemuck::{cast, cast_ref};

use super::{I8Lanes, I16Lanes, I32Lanes, Signed, Signed512};

/// The tokens of the tiers that have no register of 512 bits.
pub(crate) trait InHalves: Signed {}

#[derive(Clone, Copy)]
pub(crate) struct Halves<T>(T, T);

impl<S: InHalves> Signed512 for S {
    type I8x64 = Halves<S::I8x32>;
    type I16x32 = Halves<S::I16x16>;
    type I32x16 = Halves<S::I32x8>;

    #[inline(always)]
    fn i8x64(self, lanes: &[i8; 64]) -> Self::I8x64 {
        let [low, high]: &[[i8; 32]; 2] = cast_ref(lanes);
        Halves(self.i8x32(low), self.i8x32(high))
    }

    #[inline(always)]
    fn i16x32(self, lanes: &[i16; 32]) -> Self::I16x32 {
        let [low, high]: &[[i16; 16]; 2] = cast_ref(lanes);
        Halves(self.i16x16(low), self.i16x16(high))
    }

    #[inline(always)]
    fn i32x16(self, lanes: &[i32; 16]) -> Self::I32x16 {
        let [low, high]: &[[i32; 8]; 2] = cast_ref(lanes);
        Halves(self.i32x8(low), self.i32x8(high))
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> Self::I16x32 {
        let half = self.repeat_i16x2(pair);
        Halves(half, half)
    }
}

impl<T: Add<Output = T>> Add for Halves<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Halves(self.0 + other.0, self.1 + other.1)
    }
}

impl<T: Sub<Output = T>> Sub for Halves<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Halves(self.0 - other.0, self.1 - other.1)
    }
}

impl<T: I8Lanes<Array = [i8; 32]>> I8Lanes for Halves<T> {
    type Array = [i8; 64];
    type I16 = Halves<T::I16>;
    type I32 = Halves<T::I32>;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        Halves(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Halves(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> Self::I16 {
        Halves(self.0.dot_pairs(weights.0), self.1.dot_pairs(weights.1))
    }

    #[inline(always)]
    fn dot_fours(self, weights: Self) -> Self::I32 {
        Halves(self.0.dot_fours(weights.0), self.1.dot_fours(weights.1))
    }

    #[inline(always)]
    fn widen(self) -> [Self::I16; 2] {
        let [first, second] = self.0.widen();
        let [third, fourth] = self.1.widen();
        [Halves(first, second), Halves(third, fourth)]
    }

    #[inline(always)]
    fn to_array(self) -> [i8; 64] {
        cast([self.0.to_array(), self.1.to_array()])
    }
}

impl<T: I16Lanes<Array = [i16; 16]>> I16Lanes for Halves<T> {
    type Array = [i16; 32];
    type I32 = Halves<T::I32>;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        Halves(self.0.saturating_add(other.0), self.1.saturating_add(other.1))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Halves(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> Self::I32 {
        Halves(self.0.dot_pairs(weights.0), self.1.dot_pairs(weights.1))
    }

    #[inline(always)]
    fn to_array(self) -> [i16; 32] {
        cast([self.0.to_array(), self.1.to_array()])
    }
}

impl<T: I32Lanes<Array = [i32; 8]>> I32Lanes for Halves<T> {
    type Array = [i32; 16];

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Halves(self.0.max(other.0), self.1.max(other.1))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        Halves(self.0.shift_right(bits), self.1.shift_right(bits))
    }

    #[inline(always)]
    fn sum(self) -> i32 {
        (self.0 + self.1).sum()
    }

    #[inline(always)]
    fn to_array(self) -> [i32; 16] {
        cast([self.0.to_array(), self.1.to_array()])
    }
}
