//! NEON, which every 64-bit ARM processor has. Its dot products are used where the processor has those too.

use std::arch::aarch64::*;
use std::arch::asm;

use bytemuck::{Pod, cast};

use super::narrow::{each, lane_operators};
use super::{Backend, Features, Lanes, Simd};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Self> {
        // Lanes of one width are read as lanes of another, low byte first.
        cfg!(all(target_feature = "neon", target_endian = "little")).then_some(Self(()))
    }
}

impl Simd for Neon {}

impl Backend for Neon {
    type Quad = U64x4;
    type UniformQuad = U64x4;
    /// Two registers, since one instruction loads or stores both.
    type Wide = U64x4;

    const FEATURES: Features = Features::Neon;

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> U64x4 {
        U64x4(cast(lanes))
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
        let bytes: [uint8x16_t; 4] = cast(*bytes);
        each!(ByteMask, [0 1 2 3], |i| vcgeq_u8(bytes[i], vdupq_n_u8(least))).bits()
    }
}

/// `register`, with its origin hidden from the compiler, which would otherwise "simplify" some instructions into longer
/// sequences.
#[inline(always)]
pub(super) fn opaque<T: Pod>(register: T) -> T {
    let mut bytes: uint8x16_t = cast(register);
    // SAFETY: there is no instruction, only a comment.
    unsafe { asm!("/* {:v} */", inout(vreg) bytes, options(pure, nomem, nostack, preserves_flags)) };
    cast(bytes)
}

/// In each lane, the bit that stands for it among eight.
pub(super) const OWN_BIT: [[u8; 8]; 2] = [[1, 2, 4, 8, 16, 32, 64, 128]; 2];

/// Sixty-four bytes that are each 0 or 255.
pub(super) struct ByteMask(pub [uint8x16_t; 4]);

impl ByteMask {
    /// One bit for each byte. Each keeps its own bit, and three rounds of pairwise sums bring eight together.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        let ByteMask([a, b, c, d]) = each!(ByteMask, [0 1 2 3], |i| vandq_u8(self.0[i], cast(OWN_BIT)));
        // SAFETY: a `ByteMask` is only made through a `Neon` token.
        unsafe {
            let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
            vgetq_lane_u64::<0>(cast(vpaddq_u8(fours, fours)))
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct U64x4([uint64x2_t; 2]);

lane_operators! { U64x4 [0 1]:
    BitAnd::bitand => vandq_u64,
    BitOr::bitor => vorrq_u64,
    BitXor::bitxor => veorq_u64,
    Add::add => vaddq_u64,
}

impl std::ops::Shl for U64x4 {
    type Output = Self;

    #[inline(always)]
    fn shl(self, counts: Self) -> Self {
        each!(U64x4, [0 1], |i| vshlq_u64(self.0[i], cast(counts.0[i])))
    }
}

impl std::ops::Shr for U64x4 {
    type Output = Self;

    /// NEON shifts right by shifting left by a negative count.
    #[inline(always)]
    fn shr(self, counts: Self) -> Self {
        each!(U64x4, [0 1], |i| vshlq_u64(self.0[i], vnegq_s64(cast(counts.0[i]))))
    }
}

impl Lanes for U64x4 {
    const COUNT: usize = 4;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        each!(U64x4, [0 1], |i| vbicq_u64(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        self & each!(U64x4, [0 1], |i| vtstq_u64(test.0[i], test.0[i]))
    }

    #[inline(always)]
    fn where_greater(self, left: Self, right: Self) -> Self {
        self & each!(U64x4, [0 1], |i| vcgtq_s64(cast(left.0[i]), cast(right.0[i])))
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: a `U64x4` is only made through a `Neon` token.
        unsafe {
            let pair = vorrq_u64(self.0[0], self.0[1]);
            vgetq_lane_u64::<0>(vorrq_u64(pair, vextq_u64::<1>(pair, pair)))
        }
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..4].copy_from_slice(self.words());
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
