//! Signed lanes under AVX2. The AVX-512 tier uses the same registers for 256 bits.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::halves::InHalves;
use super::{I8Lanes, I16Lanes, I32Lanes, MatrixProducts, Signed};
use crate::simd::avx2::Avx2;
use crate::simd::avx512::Avx512;
use crate::simd::operators;

#[derive(Clone, Copy)]
pub(crate) struct I8x32(__m256i);

#[derive(Clone, Copy)]
pub(crate) struct I16x16(__m256i);

#[derive(Clone, Copy)]
pub(crate) struct I32x8(__m256i);

operators! { I8x32: Sub::sub => _mm256_sub_epi8, }
operators! { I16x16: Add::add => _mm256_add_epi16, Sub::sub => _mm256_sub_epi16, }
operators! { I32x8: Add::add => _mm256_add_epi32, }

/// The tokens that prove AVX2.
trait HasAvx2: Copy {}

impl InHalves for Avx2 {}

impl MatrixProducts for Avx2 {}

impl MatrixProducts for Avx512 {}

impl HasAvx2 for Avx2 {}

impl HasAvx2 for Avx512 {}

impl<S: HasAvx2> Signed for S {
    type I8x32 = I8x32;
    type I16x16 = I16x16;
    type I32x8 = I32x8;

    #[inline(always)]
    fn i8x32(self, lanes: &[i8; 32]) -> I8x32 {
        I8x32(cast(*lanes))
    }

    #[inline(always)]
    fn i16x16(self, lanes: &[i16; 16]) -> I16x16 {
        I16x16(cast(*lanes))
    }

    #[inline(always)]
    fn i32x8(self, lanes: &[i32; 8]) -> I32x8 {
        I32x8(cast(*lanes))
    }

    #[inline(always)]
    fn repeat_i8x4(self, four: [i8; 4]) -> I8x32 {
        I8x32(cast([four; 8]))
    }

    #[inline(always)]
    fn repeat_i16x2(self, pair: [i16; 2]) -> I16x16 {
        I16x16(cast([cast::<_, i32>(pair); 8]))
    }
}

impl I8Lanes for I8x32 {
    type Array = [i8; 32];
    type I16 = I16x16;
    type I32 = I32x8;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_adds_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_max_epi8(self.0, other.0) })
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I16x16 {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        // Two products of 127 and −128 just fit in 16 bits.
        I16x16(unsafe { _mm256_maddubs_epi16(self.0, weights.0) })
    }

    #[inline(always)]
    fn dot_fours(self, weights: Self) -> I32x8 {
        self.dot_pairs(weights).dot_pairs(I16x16(cast([1i16; 16])))
    }

    #[inline(always)]
    fn widen(self) -> [I16x16; 2] {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        unsafe {
            let low = _mm256_cvtepi8_epi16(_mm256_castsi256_si128(self.0));
            let high = _mm256_cvtepi8_epi16(_mm256_extracti128_si256::<1>(self.0));
            [I16x16(low), I16x16(high)]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [i8; 32] {
        cast(self.0)
    }
}

impl I16Lanes for I16x16 {
    type Array = [i16; 16];
    type I32 = I32x8;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_adds_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_max_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I32x8 {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        I32x8(unsafe { _mm256_madd_epi16(self.0, weights.0) })
    }

    #[inline(always)]
    fn to_array(self) -> [i16; 16] {
        cast(self.0)
    }
}

impl I32Lanes for I32x8 {
    type Array = [i32; 8];

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_max_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        Self(unsafe { _mm256_srav_epi32(self.0, cast([bits; 8])) })
    }

    #[inline(always)]
    fn sum(self) -> i32 {
        // SAFETY: these lanes are only made through a token that proves AVX2.
        unsafe {
            let four = _mm_add_epi32(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
            _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_srli_epi64::<32>(two)))
        }
    }

    #[inline(always)]
    fn to_array(self) -> [i32; 8] {
        cast(self.0)
    }
}
