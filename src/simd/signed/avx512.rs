//! Signed lanes of 512 bits, each in one register.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{I8Lanes, I16Lanes, I32Lanes, Signed512};
use crate::simd::avx512::Avx512;
use crate::simd::operators;

#[derive(Clone, Copy)]
pub(crate) struct I8x64(__m512i);

#[derive(Clone, Copy)]
pub(crate) struct I16x32(__m512i);

#[derive(Clone, Copy)]
pub(crate) struct I32x16(__m512i);

operators! { I8x64: Sub::sub => _mm512_sub_epi8, }
operators! { I16x32: Add::add => _mm512_add_epi16, Sub::sub => _mm512_sub_epi16, }
operators! { I32x16: Add::add => _mm512_add_epi32, }

impl Signed512 for Avx512 {
    type I8x64 = I8x64;
    type I16x32 = I16x32;
    type I32x16 = I32x16;

    #[inline(always)]
    fn i8x64(self, lanes: &[i8; 64]) -> I8x64 {
        I8x64(cast(*lanes))
    }

    #[inline(always)]
    fn i16x32(self, lanes: &[i16; 32]) -> I16x32 {
        I16x32(cast(*lanes))
    }

    #[inline(always)]
    fn i32x16(self, lanes: &[i32; 16]) -> I32x16 {
        I32x16(cast(*lanes))
    }

    #[inline(always)]
    fn repeat_pair(self, pair: [i16; 2]) -> I16x32 {
        // SAFETY: the token proves AVX-512.
        I16x32(unsafe { _mm512_set1_epi32(cast(pair)) })
    }
}

impl I8Lanes for I8x64 {
    type Array = [i8; 64];
    type I16 = I16x32;
    type I32 = I32x16;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_adds_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_max_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I16x32 {
        // SAFETY: these lanes are only made through an `Avx512` token.
        I16x32(unsafe { _mm512_maddubs_epi16(self.0, weights.0) })
    }

    #[inline(always)]
    fn dot_fours(self, weights: Self) -> I32x16 {
        self.dot_pairs(weights).dot_pairs(I16x32(cast([1i16; 32])))
    }

    #[inline(always)]
    fn widen(self) -> [I16x32; 2] {
        // SAFETY: these lanes are only made through an `Avx512` token.
        unsafe {
            let low = _mm512_cvtepi8_epi16(_mm512_castsi512_si256(self.0));
            let high = _mm512_cvtepi8_epi16(_mm512_extracti64x4_epi64::<1>(self.0));
            [I16x32(low), I16x32(high)]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [i8; 64] {
        cast(self.0)
    }
}

impl I16Lanes for I16x32 {
    type Array = [i16; 32];
    type I32 = I32x16;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_adds_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_max_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I32x16 {
        // SAFETY: these lanes are only made through an `Avx512` token.
        I32x16(unsafe { _mm512_madd_epi16(self.0, weights.0) })
    }

    #[inline(always)]
    fn to_array(self) -> [i16; 32] {
        cast(self.0)
    }
}

impl I32Lanes for I32x16 {
    type Array = [i32; 16];

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_max_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: these lanes are only made through an `Avx512` token.
        Self(unsafe { _mm512_srav_epi32(self.0, cast([bits; 16])) })
    }

    #[inline(always)]
    fn sum(self) -> i32 {
        // SAFETY: these lanes are only made through an `Avx512` token.
        unsafe { _mm512_reduce_add_epi32(self.0) }
    }

    #[inline(always)]
    fn to_array(self) -> [i32; 16] {
        cast(self.0)
    }
}
