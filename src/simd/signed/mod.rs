//! Signed integers in 256 bits, which is what quantised networks compute with.
//!
//! Each type is one register under AVX2 and AVX-512, and two on the portable tier. A layer loads its numbers into
//! these types and keeps them there: the compiler takes a plain array apart into single lanes. Addition and
//! subtraction wrap, unless their name says that they saturate.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, Sub};

/// A tier's signed lanes, and the ways to make them.
pub(crate) trait Signed: Copy {
    type I8x32: I8Lanes<I16x16 = Self::I16x16, I32x8 = Self::I32x8>;
    type I16x16: I16Lanes<I32x8 = Self::I32x8>;
    type I32x8: I32Lanes;

    fn i8x32(self, lanes: &[i8; 32]) -> Self::I8x32;

    fn i16x16(self, lanes: &[i16; 16]) -> Self::I16x16;

    fn i32x8(self, lanes: &[i32; 8]) -> Self::I32x8;

    /// `four`, eight times over.
    fn repeat_i8x4(self, four: [i8; 4]) -> Self::I8x32;

    /// `pair`, eight times over.
    fn repeat_i16x2(self, pair: [i16; 2]) -> Self::I16x16;
}

pub(crate) trait I8Lanes: Copy + Sub<Output = Self> {
    type I16x16;
    type I32x8;

    fn saturating_add(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    /// The dot product of each four lanes with their `weights`. No lane of `self` may be negative.
    fn dot_fours(self, weights: Self) -> Self::I32x8;

    /// The first sixteen lanes, and the last.
    fn widen(self) -> [Self::I16x16; 2];

    fn to_array(self) -> [i8; 32];
}

pub(crate) trait I16Lanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    type I32x8;

    fn saturating_add(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    /// The dot product of each two lanes with their `weights`.
    fn dot_pairs(self, weights: Self) -> Self::I32x8;

    fn to_array(self) -> [i16; 16];
}

pub(crate) trait I32Lanes: Copy + Add<Output = Self> {
    fn sum(self) -> i32;

    fn to_array(self) -> [i32; 8];
}
