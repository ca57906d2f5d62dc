//! Narrow lanes under AVX2. Shorts lie as unpacking leaves them, which is the order that packing undoes.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Bytes, Narrow, Paged, Shorts, each, lane_operators};
use crate::simd::avx2::Avx2;

#[derive(Clone, Copy)]
pub(crate) struct U8x64([__m256i; 2]);

#[derive(Clone, Copy)]
pub(crate) struct U16x64([__m256i; 4]);

lane_operators! { U8x64 [0 1]:
    Add::add => _mm256_add_epi8,
    Sub::sub => _mm256_sub_epi8,
    BitXor::bitxor => _mm256_xor_si256,
    BitAnd::bitand => _mm256_and_si256,
}

lane_operators! { U16x64 [0 1 2 3]:
    Add::add => _mm256_add_epi16,
    BitAnd::bitand => _mm256_and_si256,
    BitOr::bitor => _mm256_or_si256,
}

impl Narrow for Avx2 {
    type Bytes = U8x64;
    type Shorts = U16x64;
    type DirectLookUp = Paged<Avx2>;

    #[inline(always)]
    fn direct_look_up(self) -> Option<Paged<Avx2>> {
        None
    }

    #[inline(always)]
    fn bytes(self, byte: u8) -> U8x64 {
        each!(U8x64, [0 1], |_i| _mm256_set1_epi8(byte.cast_signed()))
    }

    #[inline(always)]
    fn shorts(self, short: u16) -> U16x64 {
        each!(U16x64, [0 1 2 3], |_i| _mm256_set1_epi16(short.cast_signed()))
    }

    #[inline(always)]
    fn byte_mask(self, bits: u64) -> U8x64 {
        // Each lane takes the byte that holds its bit, and tests that bit.
        let own_byte: [__m256i; 2] = cast([[0u8; 8], [1; 8], [2; 8], [3; 8], [4; 8], [5; 8], [6; 8], [7; 8]]);
        let own_bit: __m256i = cast([[1u8, 2, 4, 8, 16, 32, 64, 128]; 4]);
        each!(U8x64, [0 1], |i| {
            let bytes = _mm256_shuffle_epi8(_mm256_set1_epi64x(bits.cast_signed()), own_byte[i]);
            _mm256_cmpeq_epi8(_mm256_and_si256(bytes, own_bit), own_bit)
        })
    }
}

impl Bytes for U8x64 {
    type Shorts = U16x64;

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        each!(U8x64, [0 1], |i| _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(*table)), self.0[i]))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        each!(U8x64, [0 1], |i| _mm256_cmpeq_epi8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn pair(self, high: Self) -> U16x64 {
        each!(U16x64, [0 1 2 3], |i| match i % 2 {
            0 => _mm256_unpacklo_epi8(self.0[i / 2], high.0[i / 2]),
            _ => _mm256_unpackhi_epi8(self.0[i / 2], high.0[i / 2]),
        })
    }

    #[inline(always)]
    fn dot(self, weights: &[i8; 64]) -> i32 {
        let ([a, b], [x, y]) = (self.0, cast::<_, [__m256i; 2]>(*weights));
        // SAFETY: a `U8x64` is only made through an `Avx2` token.
        let sums: [i32; 8] = cast(unsafe {
            let fours = _mm256_add_epi16(_mm256_maddubs_epi16(a, x), _mm256_maddubs_epi16(b, y));
            _mm256_madd_epi16(fours, _mm256_set1_epi16(1))
        });
        sums.iter().sum()
    }
}

impl Shorts for U16x64 {
    #[inline(always)]
    fn weigh(self, weights: [i8; 2]) -> Self {
        each!(U16x64, [0 1 2 3], |i| _mm256_maddubs_epi16(self.0[i], _mm256_set1_epi16(cast(weights))))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(U16x64, [0 1 2 3], |i| _mm256_max_epu16(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> u64 {
        let U16x64([a, b, c, d]) = each!(U16x64, [0 1 2 3], |i| _mm256_cmpeq_epi16(self.0[i], other.0[i]));
        // SAFETY: a `U16x64` is only made through an `Avx2` token.
        cast(unsafe {
            [_mm256_movemask_epi8(_mm256_packs_epi16(a, b)), _mm256_movemask_epi8(_mm256_packs_epi16(c, d))]
        })
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 64] {
        let [a, c, b, d, e, g, f, h]: [__m128i; 8] = cast(self.0);
        cast([a, b, c, d, e, f, g, h])
    }
}
