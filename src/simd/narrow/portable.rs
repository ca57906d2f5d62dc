//! Narrow lanes in 128-bit registers: SSE2, NEON or WebAssembly's, as the `wide` crate finds them.
//! Left to itself, the compiler does not vectorise arrays this long.

use std::array::from_fn;
use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

use bytemuck::cast;
use wide::{u8x16, u16x8};

use super::{Bytes, LongTable, LookUp, Narrow, Shorts};
use crate::simd::portable::Portable;

#[derive(Clone, Copy)]
pub(crate) struct U8x64([u8x16; 4]);

#[derive(Clone, Copy)]
pub(crate) struct U16x64([u16x8; 8]);

macro_rules! array_operators {
    ($lanes:ident: $($operator:ident::$method:ident),*) => {$(
        impl $operator for $lanes {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    )*};
}

array_operators!(U8x64: Add::add, Sub::sub, BitXor::bitxor, BitAnd::bitand);
array_operators!(U16x64: Add::add, BitAnd::bitand, BitOr::bitor);

/// Each byte's bits, as eight bytes of 0 or 255.
static SPREAD: [[u8; 8]; 256] = {
    let (mut spread, mut i) = ([[0; 8]; 256], 0);
    while i < 256 * 8 {
        spread[i / 8][i % 8] = 255 * ((i / 8) >> (i % 8) & 1) as u8;
        i += 1;
    }
    spread
};

/// Looks up one lane at a time, since SSE2 has no shuffle.
#[derive(Clone, Copy)]
pub(crate) struct LaneByLane;

impl LookUp<Portable> for LaneByLane {
    #[inline(never)]
    fn enter<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline]
    fn look_up(self, index: U8x64, table: &LongTable, _: usize) -> U8x64 {
        let entries = bytemuck::bytes_of(table);
        U8x64(cast(cast::<_, [u8; 64]>(index.0).map(|lane| entries[usize::from(lane) % 128])))
    }
}

impl Narrow for Portable {
    type Bytes = U8x64;
    type Shorts = U16x64;
    type DirectLookUp = LaneByLane;

    #[inline]
    fn direct_look_up(self) -> Option<LaneByLane> {
        cfg!(not(any(target_feature = "ssse3", target_feature = "neon", target_feature = "simd128")))
            .then_some(LaneByLane)
    }

    #[inline]
    fn bytes(self, byte: u8) -> U8x64 {
        U8x64([u8x16::splat(byte); 4])
    }

    #[inline]
    fn shorts(self, short: u16) -> U16x64 {
        U16x64([u16x8::splat(short); 8])
    }

    #[inline]
    fn byte_mask(self, bits: u64) -> U8x64 {
        U8x64(cast(bits.to_le_bytes().map(|byte| SPREAD[usize::from(byte)])))
    }
}

impl Bytes for U8x64 {
    type Shorts = U16x64;

    #[inline]
    fn look_up(self, table: &[u8; 16]) -> Self {
        Self(from_fn(|i| u8x16::new(*table).shuffle_zeroing(self.0[i] & u8x16::splat(0x8f))))
    }

    #[inline]
    fn equals(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i].simd_eq(other.0[i])))
    }

    #[inline]
    fn pair(self, high: Self) -> U16x64 {
        let [first, second] = if cfg!(target_endian = "little") { [self, high] } else { [high, self] };
        U16x64(from_fn(|i| match i % 2 {
            0 => cast(u8x16::unpack_low(first.0[i / 2], second.0[i / 2])),
            _ => cast(u8x16::unpack_high(first.0[i / 2], second.0[i / 2])),
        }))
    }

    #[inline]
    fn dot(self, weights: &[i8; 64]) -> i32 {
        let lanes: [u8; 64] = cast(self.0);
        lanes.iter().zip(weights).map(|(&lane, &weight)| i32::from(lane) * i32::from(weight)).sum()
    }
}

impl Shorts for U16x64 {
    #[inline]
    fn weigh(self, weights: [i8; 2]) -> Self {
        // A whole lane times the first weight is too much by the high byte times 256 times that.
        let [low, high] = weights.map(i16::from);
        let [whole, rest] =
            [low, high.wrapping_sub(low << 8)].map(|factor| u16x8::splat(factor.cast_unsigned()));
        Self(from_fn(|i| self.0[i] * whole + (self.0[i] >> 8) * rest))
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        Self(from_fn(|i| self.0[i].max(other.0[i])))
    }

    #[inline]
    fn equal(self, other: Self) -> u64 {
        u64::from_le_bytes(from_fn(|i| self.0[i].simd_eq(other.0[i]).to_bitmask() as u8))
    }

    #[inline]
    fn to_array(self) -> [u16; 64] {
        cast(self.0)
    }
}
