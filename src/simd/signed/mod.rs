//! Signed integers in 256 and 512 bits, which is what quantised networks compute with.
//!
//! Each type takes as many registers as a tier needs for it. A layer loads its numbers into these types and keeps them
//! there: the compiler takes a plain array apart into single lanes. Addition and subtraction wrap, unless their name
//! says that they saturate.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod halves;
mod matrix;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, Sub};

pub(crate) use matrix::MatrixProducts;

/// A tier's signed lanes of 256 bits, and the ways to make them.
pub(crate) trait Signed: Copy {
    type I8x32: I8Lanes<Array = [i8; 32], I16 = Self::I16x16, I32 = Self::I32x8>;
    type I16x16: I16Lanes<Array = [i16; 16], I32 = Self::I32x8>;
    type I32x8: I32Lanes<Array = [i32; 8]>;

    fn i8x32(self, lanes: &[i8; 32]) -> Self::I8x32;

    fn i16x16(self, lanes: &[i16; 16]) -> Self::I16x16;

    fn i32x8(self, lanes: &[i32; 8]) -> Self::I32x8;

    /// `four`, eight times over.
    fn repeat_i8x4(self, four: [i8; 4]) -> Self::I8x32;

    /// `pair`, eight times over.
    fn repeat_i16x2(self, pair: [i16; 2]) -> Self::I16x16;
}

/// The same, of 512 bits.
pub(crate) trait Signed512: Copy {
    type I8x64: I8Lanes<Array = [i8; 64], I16 = Self::I16x32, I32 = Self::I32x16>;
    type I16x32: I16Lanes<Array = [i16; 32], I32 = Self::I32x16>;
    type I32x16: I32Lanes<Array = [i32; 16]>;

    fn i8x64(self, lanes: &[i8; 64]) -> Self::I8x64;

    fn i16x32(self, lanes: &[i16; 32]) -> Self::I16x32;

    fn i32x16(self, lanes: &[i32; 16]) -> Self::I32x16;

    /// `pair`, sixteen times over.
    fn repeat_pair(self, pair: [i16; 2]) -> Self::I16x32;
}

pub(crate) trait I8Lanes: Copy + Sub<Output = Self> {
    type Array;
    type I16;
    type I32;

    fn saturating_add(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    /// The dot product of each two lanes with their `weights`. No lane of `self` may be negative.
    fn dot_pairs(self, weights: Self) -> Self::I16;

    /// The same, of each four.
    fn dot_fours(self, weights: Self) -> Self::I32;

    /// The first half of the lanes, and the second.
    fn widen(self) -> [Self::I16; 2];

    fn to_array(self) -> Self::Array;
}

pub(crate) trait I16Lanes: Copy + Add<Output = Self> + Sub<Output = Self> {
    type Array;
    type I32;

    fn saturating_add(self, other: Self) -> Self;

    fn max(self, other: Self) -> Self;

    /// The dot product of each two lanes with their `weights`.
    fn dot_pairs(self, weights: Self) -> Self::I32;

    fn to_array(self) -> Self::Array;
}

pub(crate) trait I32Lanes: Copy + Add<Output = Self> {
    type Array;

    fn max(self, other: Self) -> Self;

    /// An arithmetic shift, by fewer than 32 bits.
    fn shift_right(self, bits: u32) -> Self;

    fn sum(self) -> i32;

    fn to_array(self) -> Self::Array;
}
