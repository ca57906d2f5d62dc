//! The tier that runs anywhere: plain arrays, which the compiler vectorises where it can.

use std::ops::{Add, BitAnd, BitOr, BitXor, Shl, Shr};

use super::{Lanes, Simd};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Portable;

impl Simd for Portable {}

/// WebAssembly has its own, in `simd128`.
#[cfg(not(target_feature = "simd128"))]
impl super::Backend for Portable {
    type Quad = Words<4>;
    type UniformQuad = Words<4>;
    /// Two lanes fill an SSE2 or NEON register.
    type Wide = Words<2>;

    const FEATURES: super::Features = super::Features::Portable;

    #[inline(always)]
    fn quad(self, lanes: [u64; 4]) -> Words<4> {
        Words(lanes)
    }

    #[inline(always)]
    fn uniform_quad(self, lanes: [u64; 4]) -> Words<4> {
        self.quad(lanes)
    }

    #[inline(always)]
    fn load(self, words: &[u64]) -> Words<2> {
        Words([words[0], words[1]])
    }
}

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(crate) struct Words<const N: usize>(pub(super) [u64; N]);

impl<const N: usize> Words<N> {
    #[inline(always)]
    fn zip(mut self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        // Four lanes are written out, since the searches use them in thousands of places, and the compiler would have to
        // unroll a loop at each. Two lanes keep the loop, with which playouts are a quarter faster.
        if const { N == 4 } {
            self.0[0] = combine(self.0[0], other.0[0]);
            self.0[1] = combine(self.0[1], other.0[1]);
            self.0[2] = combine(self.0[2], other.0[2]);
            self.0[3] = combine(self.0[3], other.0[3]);
        } else {
            for lane in 0..N {
                self.0[lane] = combine(self.0[lane], other.0[lane]);
            }
        }
        self
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident => $combine:expr,)*) => {$(
        impl<const N: usize> $operator for Words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, $combine)
            }
        }
    )*};
}

lane_by_lane! {
    BitAnd::bitand => u64::bitand,
    BitOr::bitor => u64::bitor,
    BitXor::bitxor => u64::bitxor,
    Add::add => u64::wrapping_add,
    Shl::shl => u64::shl,
    Shr::shr => u64::shr,
}

fn all_bits_if(condition: bool) -> u64 {
    u64::from(condition).wrapping_neg()
}

impl<const N: usize> Lanes for Words<N> {
    const COUNT: usize = N;

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        self.zip(other, |kept, removed| kept & !removed)
    }

    #[inline(always)]
    fn where_any(self, test: Self) -> Self {
        self.zip(test, |lane, test| lane & all_bits_if(test != 0))
    }

    #[inline(always)]
    fn where_greater(self, left: Self, right: Self) -> Self {
        self & left.zip(right, |left, right| all_bits_if(left.cast_signed() > right.cast_signed()))
    }

    #[inline(always)]
    fn union(self) -> u64 {
        self.0.iter().fold(0, |all, lane| all | lane)
    }

    #[inline(always)]
    fn store(self, words: &mut [u64]) {
        words[..N].copy_from_slice(&self.0);
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        &self.0
    }

    #[inline(always)]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}
