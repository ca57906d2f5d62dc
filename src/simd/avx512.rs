//! AVX-512 F, BW, CD, DQ and VL, on top of the AVX2 tier.
//!
//! One board still takes four lanes, but gains 32 registers and three-input logic, into which the
//! compiler folds pairs of bitwise operations. Batches take eight lanes.

use std::arch::x86_64::*;

use super::avx2::{Avx2, U64x4};
use super::{Backend, Features, Lanes, Simd, operators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx512(Avx2);

impl Avx512 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512cd")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Simd for Avx512 {}

impl Backend for Avx512 {
    type Quad = U64x4;
    type UniformQuad = U64x4;
    type Wide = U64x8;

    const FEATURES: Features = Features::Avx512;

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> U64x4 {
        self.0.quad(lanes)
    }

    #[inline(always)]
    fn uniform_quad(self, lanes: [u64; 4]) -> U64x4 {
        self.quad(lanes)
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> U64x8 {
        U64x8(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..8])))
    }

    #[inline(always)]
    fn fill_down(self, bits: U64x4, _: U64x4) -> U64x4 {
        // SAFETY: the token proves AVX-512 CD and VL. A shift by 64, for a lane with no bits, gives zero.
        U64x4(unsafe { _mm256_srlv_epi64(_mm256_set1_epi64x(-1), _mm256_lzcnt_epi64(bits.0)) })
    }

    #[inline(always)]
    fn at_least(self, bytes: &[u8; 64], least: u8) -> u64 {
        self.0.at_least(bytes, least)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct U64x8(__m512i);

operators! { U64x8:
    BitAnd::bitand => _mm512_and_si512,
    BitOr::bitor => _mm512_or_si512,
    BitXor::bitxor => _mm512_xor_si512,
    Add::add => _mm512_add_epi64,
    Shl::shl => _mm512_sllv_epi64,
    Shr::shr => _mm512_srlv_epi64,
}

impl Lanes for U64x8 {
    const COUNT: usize = 8;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: a `U64x8` is only made through an `Avx512` token.
        Self(unsafe { _mm512_andnot_si512(other.0, self.0) })
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        // SAFETY: a `U64x8` is only made through an `Avx512` token.
        Self(unsafe { _mm512_maskz_mov_epi64(_mm512_test_epi64_mask(test.0, test.0), self.0) })
    }

    #[inline(always)]
    fn where_greater(self, left: Self, right: Self) -> Self {
        // SAFETY: a `U64x8` is only made through an `Avx512` token.
        Self(unsafe { _mm512_maskz_mov_epi64(_mm512_cmpgt_epi64_mask(left.0, right.0), self.0) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `U64x8` is only made through an `Avx512` token.
        unsafe { _mm512_reduce_or_epi64(self.0) }.cast_unsigned()
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..8].copy_from_slice(&bytemuck::cast::<_, [u64; 8]>(self.0));
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_ref::<_, [u64; 8]>(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_mut::<_, [u64; 8]>(&mut self.0)
    }
}
