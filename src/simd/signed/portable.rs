//! Signed lanes as the `wide` crate has them: in two registers of SSE2, NEON or WebAssembly.

use bytemuck::cast;
use wide::{i8x16, i8x32, i16x16, i32x8};

use super::halves::InHalves;
use super::{I8Lanes, I16Lanes, I32Lanes, MatrixProducts, Signed};
use crate::simd::portable::Portable;
#[cfg(target_feature = "simd128")]
use crate::simd::simd128::settle;

impl InHalves for Portable {}

impl MatrixProducts for Portable {}

impl Signed for Portable {
    type I8x32 = i8x32;
    type I16x16 = i16x16;
    type I32x8 = i32x8;

    #[inline]
    fn i8x32(self, lanes: &[i8; 32]) -> i8x32 {
        cast(*lanes)
    }

    #[inline]
    fn i16x16(self, lanes: &[i16; 16]) -> i16x16 {
        cast(*lanes)
    }

    #[inline]
    fn i32x8(self, lanes: &[i32; 8]) -> i32x8 {
        cast(*lanes)
    }

    #[inline]
    fn repeat_i8x4(self, four: [i8; 4]) -> i8x32 {
        cast(i32x8::splat(cast(four)))
    }

    #[inline]
    fn repeat_i16x2(self, pair: [i16; 2]) -> i16x16 {
        cast(i32x8::splat(cast(pair)))
    }
}

impl I8Lanes for i8x32 {
    type Array = [i8; 32];
    type I16 = i16x16;
    type I32 = i32x8;

    #[inline]
    fn saturating_add(self, other: Self) -> Self {
        settle(i8x32::saturating_add(self, other))
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        i8x32::max(self, other)
    }

    #[inline]
    fn dot_pairs(self, weights: Self) -> i16x16 {
        let [even, odd] = even_and_odd(self);
        let [even_weights, odd_weights] = even_and_odd(weights);
        settle(even * even_weights + odd * odd_weights)
    }

    #[inline]
    fn dot_fours(self, weights: Self) -> i32x8 {
        let [even, odd] = even_and_odd(self);
        let [even_weights, odd_weights] = even_and_odd(weights);
        even.dot(even_weights) + odd.dot(odd_weights)
    }

    #[inline]
    fn widen(self) -> [i16x16; 2] {
        let [low, high]: [i8x16; 2] = cast(self);
        [low.into(), high.into()]
    }

    #[inline]
    fn to_array(self) -> [i8; 32] {
        cast(self)
    }
}

/// Every other lane widened, and then the rest. There is no multiplication of bytes to use.
#[inline]
fn even_and_odd(bytes: i8x32) -> [i16x16; 2] {
    let pairs: i16x16 = cast(bytes);
    [(pairs << 8_u32) >> 8_u32, pairs >> 8_u32]
}

/// Only WebAssembly's hosts need to be told when to work a value out.
#[cfg(not(target_feature = "simd128"))]
#[inline]
fn settle<T>(lanes: T) -> T {
    lanes
}

impl I16Lanes for i16x16 {
    type Array = [i16; 16];
    type I32 = i32x8;

    #[inline]
    fn saturating_add(self, other: Self) -> Self {
        i16x16::saturating_add(self, other)
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        i16x16::max(self, other)
    }

    #[inline]
    fn dot_pairs(self, weights: Self) -> i32x8 {
        self.dot(weights)
    }

    #[inline]
    fn to_array(self) -> [i16; 16] {
        cast(self)
    }
}

impl I32Lanes for i32x8 {
    type Array = [i32; 8];

    #[inline]
    fn max(self, other: Self) -> Self {
        i32x8::max(self, other)
    }

    #[inline]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }

    #[inline]
    fn sum(self) -> i32 {
        self.reduce_add()
    }

    #[inline]
    fn to_array(self) -> [i32; 8] {
        cast(self)
    }
}
