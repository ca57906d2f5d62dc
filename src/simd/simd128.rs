//! The portable tier under WebAssembly's SIMD128.
//!
//! A module cannot ask what its host supports, so it has one tier, and this is not another. The portable tier's narrow
//! and signed lanes are SIMD128 already. Here are the operations that its plain arrays would leave to scalar code, which
//! a host then has too few registers for.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::portable::{Portable, Words};
use super::{Backend, Features, Lanes};

impl Backend for Portable {
    /// In registers, a shift by different counts takes two shifts and a shuffle, and the solver loses a third of its speed.
    type Quad = Words<4>;
    type UniformQuad = U64s<2>;
    type Wide = U64s<1>;

    const FEATURES: Features = Features::Portable;

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> Words<4> {
        Words(lanes)
    }

    #[inline(always)]
    fn uniform_quad(self, [a, b, c, d]: [u64; 4]) -> U64s<2> {
        U64s([u64x2(a, b), u64x2(c, d)])
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> U64s<1> {
        U64s([u64x2(words[0], words[1])])
    }

    #[inline(always)]
    fn fill_down(self, Words([a, b, c, d]): Words<4>, _: Words<4>) -> Words<4> {
        // The lowest bit spares an empty lane a shift by 64.
        let fill = |bits: u64| bits | (u64::MAX >> 1) >> (bits | 1).leading_zeros();
        Words([fill(a), fill(b), fill(c), fill(d)])
    }

    #[inline(always)]
    fn at_least(self, bytes: &[u8; 64], least: u8) -> u64 {
        let below = u8x16_splat(least - 1);
        let sixteens: [v128; 4] = cast(*bytes);
        let bits = |i: usize| u64::from(i8x16_bitmask(i8x16_gt(sixteens[i], below))) << (16 * i);
        bits(0) | bits(1) | bits(2) | bits(3)
    }
}

/// Has the host work out `lanes` here, by storing them.
///
/// The compiler in Node 20 keeps loads and stores in order, and puts all else as late as it can. For a long sum it would
/// first load every term, and spill nearly all of them.
#[inline(always)]
pub(super) fn settle<T: bytemuck::Pod>(lanes: T) -> T {
    let mut sink = i32x4_splat(0);
    for register in cast::<T, [v128; 2]>(lanes) {
        // SAFETY: the pointer is to a local variable of this type.
        unsafe { (&raw mut sink).write_volatile(register) };
    }
    lanes
}

/// `N` registers of two lanes each.
#[derive(Clone, Copy)]
pub(crate) struct U64s<const N: usize>([v128; N]);

impl<const N: usize> U64s<N> {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(v128, v128) -> v128) -> Self {
        self.0[0] = combine(self.0[0], other.0[0]);
        if const { N == 2 } {
            self.0[1] = combine(self.0[1], other.0[1]);
        }
        self
    }
}

/// SIMD128 shifts both lanes by one count. The counts are nearly always constants, and then this does not branch.
#[inline(always)]
fn shift_each(lanes: v128, counts: v128, shift: impl Fn(v128, u32) -> v128) -> v128 {
    let first = u64x2_extract_lane::<0>(counts) as u32;
    let second = u64x2_extract_lane::<1>(counts) as u32;
    if first == second {
        shift(lanes, first)
    } else {
        u64x2_shuffle::<0, 3>(shift(lanes, first), shift(lanes, second))
    }
}

#[inline(always)]
fn shift_left(lanes: v128, counts: v128) -> v128 {
    shift_each(lanes, counts, |lanes, count| u64x2_shl(lanes, count))
}

#[inline(always)]
fn shift_right(lanes: v128, counts: v128) -> v128 {
    shift_each(lanes, counts, |lanes, count| u64x2_shr(lanes, count))
}

macro_rules! register_by_register {
    ($($operator:ident::$method:ident => $combine:ident,)*) => {$(
        impl<const N: usize> std::ops::$operator for U64s<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, |left, right| $combine(left, right))
            }
        }
    )*};
}

register_by_register! {
    BitAnd::bitand => v128_and,
    BitOr::bitor => v128_or,
    BitXor::bitxor => v128_xor,
    Add::add => u64x2_add,
    Shl::shl => shift_left,
    Shr::shr => shift_right,
}

impl<const N: usize> Lanes for U64s<N> {
    const COUNT: usize = 2 * N;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.zip(other, |kept, removed| v128_andnot(kept, removed))
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        self.zip(test, |lanes, test| v128_andnot(lanes, u64x2_eq(test, u64x2_splat(0))))
    }

    #[inline(always)]
    fn where_greater(self, left: Self, right: Self) -> Self {
        self & left.zip(right, |left, right| i64x2_gt(left, right))
    }

    #[inline(always)]
    fn union(self) -> u64 {
        let pair = v128_or(self.0[0], self.0[N - 1]);
        u64x2_extract_lane::<0>(pair) | u64x2_extract_lane::<1>(pair)
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..Self::COUNT].copy_from_slice(self.words());
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(&self.0)
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}
