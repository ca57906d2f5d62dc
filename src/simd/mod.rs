//! The processor's vector instructions, found once and proved by a token.
//!
//! A kernel is written once, generic over [`Simd`], and marked `#[inline(always)]`. It is compiled
//! for each tier by being inlined into that tier's `#[target_feature]` wrapper. A token can only be
//! made on a processor that has its tier, which is what makes the lane operations safe to call.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod entrance;
mod narrow;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod signed;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(test)]
mod tests;
mod tier;

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr};

pub(crate) use entrance::{Features, dispatch, enter, entrance, inline_in};
pub(crate) use narrow::{Bank, Bytes, LongTable, LookUp, Narrow, Paged, Shorts, Slots};
pub(crate) use signed::{I8Lanes, I16Lanes, I32Lanes, MatrixProducts, Signed, Signed512};
pub(crate) use tier::Token;
pub use tier::{Tier, TierError};

/// Proof that the running code may use one tier of vector instructions.
///
/// A search hands one to its evaluator, which passes it on to calls such as
/// [`Board::legal_moves_on`](crate::othello::Board::legal_moves_on). It takes no space.
#[expect(private_bounds, reason = "the lane operations are not public API")]
pub trait Simd: Backend {}

/// The most lanes that any tier's [`Backend::Wide`] has. Buffers are padded to a multiple of it.
pub(crate) const MAX_LANES: usize = 8;

/// What a tier provides: its lane types and their operations.
pub(crate) trait Backend:
    Narrow + Signed + Signed512 + MatrixProducts + Copy + Send + Sync + 'static
{
    /// Four lanes, for the four axes of one board.
    type Quad: Lanes;
    /// Four lanes that nearly always shift by the same count, which is all that some tiers' registers can do.
    type UniformQuad: Lanes;
    /// The widest register, for many boards at once.
    type Wide: Lanes;

    /// The instructions that a value of this type proves the processor to have.
    #[cfg_attr(
        not(any(target_arch = "x86_64", target_arch = "aarch64")),
        expect(dead_code, reason = "there is one tier")
    )]
    const FEATURES: Features;

    fn quad(self, lanes: [u64; 4]) -> Self::Quad;

    fn uniform_quad(self, lanes: [u64; 4]) -> Self::UniformQuad;

    /// The first [`Lanes::COUNT`] words of `words`.
    fn load(self, words: &[u64]) -> Self::Wide;

    #[inline(always)]
    fn quad_splat(self, word: u64) -> Self::Quad {
        self.quad([word; 4])
    }

    #[inline(always)]
    fn splat(self, word: u64) -> Self::Wide {
        self.load(&[word; MAX_LANES])
    }

    /// Sets the bits that lie up to seven `step`s below a set one. A tier may set any other below the highest.
    #[inline(always)]
    fn fill_down(self, bits: Self::Quad, step: Self::Quad) -> Self::Quad {
        let bits = bits | bits >> step;
        let bits = bits | bits >> (step + step);
        bits | bits >> (step + step + step + step)
    }

    /// One bit for each byte that is `least` or more. The bytes must be below 128, and `least` from 1 to 127.
    #[inline(always)]
    fn at_least(self, bytes: &[u8; 64], least: u8) -> u64 {
        const EACH_BYTE: u64 = u64::MAX / 0xff;
        bytes.as_chunks().0.iter().rev().fold(0, |bits, &eight| {
            // The sum sets a byte's top bit, and the product brings the eight top bits together.
            let tops = (u64::from_le_bytes(eight) + u64::from(128 - least) * EACH_BYTE) & (128 * EACH_BYTE);
            bits << 8 | tops.wrapping_mul(0x0002_0408_1020_4081) >> 56
        })
    }
}

/// A register of `u64` lanes. Addition wraps, and each lane shifts by its own count, below 64.
pub(crate) trait Lanes:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Add<Output = Self>
    + Shl<Output = Self>
    + Shr<Output = Self>
{
    const COUNT: usize;

    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;

    /// `self` in the lanes where `test` is not zero, and zero elsewhere.
    fn where_any(self, test: Self) -> Self;

    /// `self` in the lanes where `left > right` as signed numbers, and zero elsewhere.
    fn where_greater(self, left: Self, right: Self) -> Self;

    /// The bits that are set in any lane.
    fn union(self) -> u64;

    /// Writes the lanes to the first [`COUNT`](Self::COUNT) words of `words`.
    fn store(self, words: &mut [u64]);

    /// The lanes, for a register that lies in memory.
    fn words(&self) -> &[u64];

    fn words_mut(&mut self) -> &mut [u64];
}

/// Starts loading `value` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every 64-bit ARM processor has this instruction, and a prefetch has no visible effect.
    unsafe {
        let address = std::ptr::from_ref(value);
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(readonly, nostack, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = value;
}

/// Implements binary operators on a register type, each as one intrinsic.
#[cfg(target_arch = "x86_64")]
macro_rules! operators {
    ($register:ident: $($operator:ident::$method:ident => $intrinsic:ident,)*) => {$(
        impl std::ops::$operator for $register {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: a register is only made through the token of a tier that has it.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    )*};
}

#[cfg(target_arch = "x86_64")]
use operators;
