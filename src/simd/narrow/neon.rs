//! Narrow lanes under NEON, in their natural order.

use std::arch::aarch64::*;

use bytemuck::{cast, cast_ref};

use super::{Bytes, LongTable, LookUp, Narrow, Shorts, each, lane_operators};
use crate::simd::enter;
use crate::simd::neon::{ByteMask, Neon, OWN_BIT, opaque};

/// In each lane of two registers, the bit that stands for it among sixteen.
const OWN_BIT_OF_16: [u16; 16] = {
    let mut bits = [0; 16];
    let mut lane = 0;
    while lane < 16 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

#[derive(Clone, Copy)]
pub(crate) struct U8x64([uint8x16_t; 4]);

#[derive(Clone, Copy)]
pub(crate) struct U16x64([uint16x8_t; 8]);

lane_operators! { U8x64 [0 1 2 3]:
    Add::add => vaddq_u8,
    Sub::sub => vsubq_u8,
    BitXor::bitxor => veorq_u8,
    BitAnd::bitand => vandq_u8,
}

lane_operators! { U16x64 [0 1 2 3 4 5 6 7]:
    Add::add => vaddq_u16,
    BitAnd::bitand => vandq_u16,
    BitOr::bitor => vorrq_u16,
}

/// One instruction looks up a table of up to four registers, and a second fills in the lanes that lie beyond them.
impl LookUp<Neon> for Neon {
    #[inline(always)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        enter!(self, kernel())
    }

    #[inline(always)]
    fn look_up(self, U8x64(index): U8x64, table: &LongTable, length: usize) -> U8x64 {
        let &[a, b, c, d, e, f, ..] = cast_ref::<_, [uint8x16_t; 12]>(table);
        each!(U8x64, [0 1 2 3], |i| match length {
            ..=16 => vqtbl1q_u8(a, index[i]),
            17..=32 => vqtbl2q_u8(uint8x16x2_t(a, b), index[i]),
            _ => {
                let early = vqtbl4q_u8(uint8x16x4_t(a, b, c, d), index[i]);
                vqtbx2q_u8(early, uint8x16x2_t(e, f), vsubq_u8(index[i], vdupq_n_u8(64)))
            }
        })
    }
}

impl Narrow for Neon {
    type Bytes = U8x64;
    type Shorts = U16x64;
    type DirectLookUp = Neon;

    #[inline(always)]
    fn direct_look_up(self) -> Option<Neon> {
        Some(self)
    }

    #[inline(always)]
    fn bytes(self, byte: u8) -> U8x64 {
        each!(U8x64, [0 1 2 3], |_i| vdupq_n_u8(byte))
    }

    #[inline(always)]
    fn shorts(self, short: u16) -> U16x64 {
        each!(U16x64, [0 1 2 3 4 5 6 7], |_i| vdupq_n_u16(short))
    }

    #[inline(always)]
    fn byte_mask(self, bits: u64) -> U8x64 {
        // Each lane takes the byte that holds its bit, and tests that bit.
        let own_byte: [uint8x16_t; 4] =
            cast([[0u8; 8], [1; 8], [2; 8], [3; 8], [4; 8], [5; 8], [6; 8], [7; 8]]);
        each!(U8x64, [0 1 2 3], |i| opaque(vtstq_u8(vqtbl1q_u8(cast(vdupq_n_u64(bits)), own_byte[i]), cast(OWN_BIT))))
    }

    #[inline(always)]
    fn short_mask(self, bits: u64) -> U16x64 {
        // Sixteen of the bits serve two registers.
        let own_bit: [uint16x8_t; 2] = cast(OWN_BIT_OF_16);
        let sixteens: [u16; 4] = cast(bits);
        each!(U16x64, [0 1 2 3 4 5 6 7], |i| opaque(vtstq_u16(vdupq_n_u16(sixteens[i / 2]), own_bit[i % 2])))
    }
}

impl Bytes for U8x64 {
    type Shorts = U16x64;

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        each!(U8x64, [0 1 2 3], |i| vqtbl1q_u8(cast(*table), vandq_u8(self.0[i], vdupq_n_u8(0x8f))))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        each!(U8x64, [0 1 2 3], |i| vceqq_u8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn pair(self, high: Self) -> U16x64 {
        each!(U16x64, [0 1 2 3 4 5 6 7], |i| cast(match i % 2 {
            0 => vzip1q_u8(self.0[i / 2], high.0[i / 2]),
            _ => vzip2q_u8(self.0[i / 2], high.0[i / 2]),
        }))
    }

    #[inline(always)]
    fn dot(self, weights: &[i8; 64]) -> i32 {
        let lanes: [int8x16_t; 4] = cast(self.0);
        let weights: [int8x16_t; 4] = cast(*weights);
        // SAFETY: a `U8x64` is only made through a `Neon` token.
        unsafe {
            // Four products of 63 and −128 fit in 16 bits.
            let (mut low, mut high) = (vdupq_n_s16(0), vdupq_n_s16(0));
            for i in 0..4 {
                low = vmlal_s8(low, vget_low_s8(lanes[i]), vget_low_s8(weights[i]));
                high = vmlal_high_s8(high, lanes[i], weights[i]);
            }
            vaddvq_s32(vpadalq_s16(vpaddlq_s16(low), high))
        }
    }
}

impl Shorts for U16x64 {
    #[inline(always)]
    fn weigh(self, weights: [i8; 2]) -> Self {
        // A whole lane times the first weight is too much by the high byte times 256 times that.
        let [low, high] = weights.map(|weight| i16::from(weight).cast_unsigned());
        let rest = high.wrapping_sub(low << 8);
        each!(U16x64, [0 1 2 3 4 5 6 7], |i| {
            vmlaq_n_u16(vmulq_n_u16(self.0[i], low), vshrq_n_u16::<8>(self.0[i]), rest)
        })
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(U16x64, [0 1 2 3 4 5 6 7], |i| vmaxq_u16(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn equal(self, other: Self) -> u64 {
        let U16x64(same) = each!(U16x64, [0 1 2 3 4 5 6 7], |i| vceqq_u16(self.0[i], other.0[i]));
        each!(ByteMask, [0 1 2 3], |i| vuzp1q_u8(cast(same[2 * i]), cast(same[2 * i + 1]))).bits()
    }

    #[inline(always)]
    fn to_array(self) -> [u16; 64] {
        cast(self.0)
    }
}
