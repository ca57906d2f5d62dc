//! AVX2, with BMI1, BMI2, LZCNT and POPCNT.

use std::arch::x86_64::*;

use super::{Backend, Features, Lanes, Simd, operators};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }
}

impl Simd for Avx2 {}

impl Backend for Avx2 {
    type Quad = U64x4;
    type UniformQuad = U64x4;
    type Wide = U64x4;

    const FEATURES: Features = Features::Avx2;

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> U64x4 {
        U64x4(bytemuck::cast(lanes))
    }

    #[inline(always)]
    fn uniform_quad(self, lanes: [u64; 4]) -> U64x4 {
        self.quad(lanes)
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> U64x4 {
        U64x4(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..4])))
    }

    #[inline(always)]
    fn at_least(self, bytes: &[u8; 64], least: u8) -> u64 {
        let [low, high]: [__m256i; 2] = bytemuck::cast(*bytes);
        // SAFETY: the token exists only if the processor has AVX2.
        unsafe {
            let below = _mm256_set1_epi8(least.cast_signed() - 1);
            let low = _mm256_movemask_epi8(_mm256_cmpgt_epi8(low, below)).cast_unsigned();
            let high = _mm256_movemask_epi8(_mm256_cmpgt_epi8(high, below)).cast_unsigned();
            u64::from(low) | u64::from(high) << 32
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct U64x4(pub(super) __m256i);

operators! { U64x4:
    BitAnd::bitand => _mm256_and_si256,
    BitOr::bitor => _mm256_or_si256,
    BitXor::bitxor => _mm256_xor_si256,
    Add::add => _mm256_add_epi64,
    Shl::shl => _mm256_sllv_epi64,
    Shr::shr => _mm256_srlv_epi64,
}

impl Lanes for U64x4 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: a `U64x4` is only made through an `Avx2` token.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        // SAFETY: a `U64x4` is only made through an `Avx2` token.
        self.and_not(Self(unsafe { _mm256_cmpeq_epi64(test.0, _mm256_setzero_si256()) }))
    }

    #[inline(always)]
    fn where_greater(self, left: Self, right: Self) -> Self {
        // SAFETY: a `U64x4` is only made through an `Avx2` token.
        self & Self(unsafe { _mm256_cmpgt_epi64(left.0, right.0) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `U64x4` is only made through an `Avx2` token.
        unsafe {
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))).cast_unsigned()
        }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..4].copy_from_slice(&bytemuck::cast::<_, [u64; 4]>(self.0));
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_ref::<_, [u64; 4]>(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_mut::<_, [u64; 4]>(&mut self.0)
    }
}
