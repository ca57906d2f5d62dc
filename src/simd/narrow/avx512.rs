//! Narrow lanes under AVX-512: as under AVX2, in half the registers.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Bytes, LongTable, LookUp, Narrow, Shorts, each, lane_operators};
use crate::simd::avx512::Avx512;

#[derive(Clone, Copy)]
pub(crate) struct U8x64([__m512i; 1]);

#[derive(Clone, Copy)]
pub(crate) struct U16x64([__m512i; 2]);

lane_operators! { U8x64 [0]:
    Add::add => _mm512_add_epi8,
    Sub::sub => _mm512_sub_epi8,
    BitXor::bitxor => _mm512_xor_si512,
    BitAnd::bitand => _mm512_and_si512,
}

lane_operators! { U16x64 [0 1]:
    Add::add => _mm512_add_epi16,
    BitAnd::bitand => _mm512_and_si512,
    BitOr::bitor => _mm512_or_si512,
}

/// Proof that the processor has the tier's instructions and VBMI, whose permute looks up 128 bytes at once. Skylake and
/// Cascade Lake lack it.
#[derive(Clone, Copy)]
pub(crate) struct Vbmi(());

impl LookUp<Avx512> for Vbmi {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        #[inline(never)]
        #[target_feature(
            enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vbmi"
        )]
        fn vbmi<R>(kernel: impl FnOnce() -> R) -> R {
            kernel()
        }
        // SAFETY: a `Vbmi` exists only if the processor has these features.
        unsafe { vbmi(kernel) }
    }

    #[inline(always)]
    fn look_up(self, index: U8x64, table: &LongTable, _: usize) -> U8x64 {
        let [low, high, _]: &[__m512i; 3] = bytemuck::cast_ref(table);
        // SAFETY: a `Vbmi` exists only if the processor has this instruction.
        U8x64([unsafe { _mm512_permutex2var_epi8(*low, index.0[0], *high) }])
    }
}

impl Narrow for Avx512 {
    type Bytes = U8x64;
    type Shorts = U16x64;
    type DirectLookUp = Vbmi;

    #[inline(always)]
    fn direct_look_up(self) -> Option<Vbmi> {
        is_x86_feature_detected!("avx512vbmi").then_some(Vbmi(()))
    }

    #[inline(always)]
    fn bytes(self, byte: u8) -> U8x64 {
        each!(U8x64, [0], |_i| _mm512_set1_epi8(byte.cast_signed()))
    }

    #[inline(always)]
    fn shorts(self, short: u16) -> U16x64 {
        each!(U16x64, [0 1], |_i| _mm512_set1_epi16(short.cast_signed()))
    }

    #[inline(always)]
    fn byte_mask(self, bits: u64) -> U8x64 {
        each!(U8x64, [0], |_i| _mm512_movm_epi8(bits))
    }
}

impl Bytes for U8x64 {
    type Shorts = U16x64;

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        each!(U8x64, [0], |i| _mm512_shuffle_epi8(_mm512_broadcast_i32x4(cast(*table)), self.0[i]))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        each!(U8x64, [0], |i| _mm512_movm_epi8(_mm512_cmpeq_epi8_mask(self.0[i], other.0[i])))
    }

    #[inline(always)]
    fn pair(self, high: Self) -> U16x64 {
        each!(U16x64, [0 1], |i| match i {
            0 => _mm512_unpacklo_epi8(self.0[0], high.0[0]),
            _ => _mm512_unpackhi_epi8(self.0[0], high.0[0]),
        })
    }

    #[inline(always)]
    fn dot(self, weights: &[i8; 64]) -> i32 {
        // SAFETY: a `U8x64` is only made through an `Avx512` token.
        unsafe {
            let twos = _mm512_maddubs_epi16(self.0[0], cast(*weights));
            _mm512_reduce_add_epi32(_mm512_madd_epi16(twos, _mm512_set1_epi16(1)))
        }
    }
}

impl Shorts for U16x64 {
    #[inline(always)]
    fn weigh(self, weights: [i8; 2]) -> Self {
        each!(U16x64, [0 1], |i| _mm512_maddubs_epi16(self.0[i], _mm512_set1_epi16(cast(weights))))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(U16x64, [0 1], |i| _mm512_max_epu16(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> u64 {
        let U16x64([a, b]) =
            each!(U16x64, [0 1], |i| _mm512_movm_epi16(_mm512_cmpeq_epi16_mask(self.0[i], other.0[i])));
        // SAFETY: a `U16x64` is only made through an `Avx512` token.
        unsafe { _mm512_movepi8_mask(_mm512_packs_epi16(a, b)) }
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 64] {
        let [a, c, e, g, b, d, f, h]: [__m128i; 8] = cast(self.0);
        cast([a, b, c, d, e, f, g, h])
    }
}
