//! Signed lanes under NEON, in two registers each.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::{bytes_of, cast, pod_read_unaligned};

use super::halves::InHalves;
use super::matrix::product_by_fours;
use super::{I8Lanes, I16Lanes, I32Lanes, MatrixProducts, Signed, Signed512};
use crate::simd::enter;
use crate::simd::narrow::{each, lane_operators};
use crate::simd::neon::{Neon, opaque};

#[derive(Clone, Copy)]
pub(crate) struct I8x32([int8x16_t; 2]);

#[derive(Clone, Copy)]
pub(crate) struct I16x16([int16x8_t; 2]);

#[derive(Clone, Copy)]
pub(crate) struct I32x8([int32x4_t; 2]);

lane_operators! { I8x32 [0 1]: Sub::sub => vsubq_s8, }
lane_operators! { I16x16 [0 1]: Add::add => vaddq_s16, Sub::sub => vsubq_s16, }
lane_operators! { I32x8 [0 1]: Add::add => vaddq_s32, }

impl InHalves for Neon {}

impl Signed for Neon {
    type I8x32 = I8x32;
    type I16x16 = I16x16;
    type I32x8 = I32x8;

    #[inline(always)]
    fn i8x32(self, lanes: &[i8; 32]) -> I8x32 {
        I8x32(cast(*lanes))
    }

    #[inline(always)]
    fn i16x16(self, lanes: &[i16; 16]) -> I16x16 {
        I16x16(cast(*lanes))
    }

    #[inline(always)]
    fn i32x8(self, lanes: &[i32; 8]) -> I32x8 {
        I32x8(cast(*lanes))
    }

    #[inline(always)]
    fn repeat_i8x4(self, four: [i8; 4]) -> I8x32 {
        each!(I8x32, [0 1], |_i| cast(vdupq_n_s32(cast(four))))
    }

    #[inline(always)]
    fn repeat_i16x2(self, pair: [i16; 2]) -> I16x16 {
        each!(I16x16, [0 1], |_i| cast(vdupq_n_s32(cast(pair))))
    }
}

impl MatrixProducts for Neon {
    #[inline(always)]
    fn product_i8<const ROWS: usize, const WIDTH: usize>(
        self,
        inputs: &[[i8; 4]; ROWS],
        matrix: &[[[i8; 32]; WIDTH]; ROWS],
    ) -> [I32x8; WIDTH] {
        if !is_aarch64_feature_detected!("dotprod") {
            return enter!(self, product_by_fours(self, inputs, matrix));
        }
        let mut sums = [self.i32x8(&[0; 8]); WIDTH];
        for row in 0..ROWS {
            let I8x32([four, _]) = self.repeat_i8x4(inputs[row]);
            for part in 0..WIDTH {
                let I8x32(weights) = self.i8x32(&matrix[row][part]);
                let I32x8([low, high]) = sums[part];
                // SAFETY: the processor has dot products.
                sums[part] = I32x8(unsafe { [sdot(low, four, weights[0]), sdot(high, four, weights[1])] });
            }
        }
        sums
    }

    /// NEON multiplies and accumulates lane by lane, so each output has two sums, which are added once at the end.
    #[inline(always)]
    fn add_product_i16<const WIDTH: usize>(
        self,
        mut sums: [Self::I32x16; WIDTH],
        inputs: &[[i16; 2]],
        matrix: &[[[i16; 32]; WIDTH]],
    ) -> [Self::I32x16; WIDTH] {
        let matrix = &matrix[..inputs.len()];
        // SAFETY: the token exists only if the processor has NEON.
        unsafe {
            let mut products = [[[vdupq_n_s32(0); 2]; 4]; WIDTH];
            for row in 0..inputs.len() {
                // A compiler that knows the halves to be equal moves each high half of the weights down, at a cost.
                let pair: int16x8_t = opaque(cast(vdupq_n_s32(pod_read_unaligned(bytes_of(&inputs[row])))));
                for part in 0..WIDTH {
                    let weights: [int16x8_t; 4] = cast(matrix[row][part]);
                    for i in 0..4 {
                        let [low, high] = &mut products[part][i];
                        *low = vmlal_s16(*low, vget_low_s16(pair), vget_low_s16(weights[i]));
                        *high = vmlal_high_s16(*high, pair, weights[i]);
                    }
                }
            }
            for part in 0..WIDTH {
                let outputs = products[part].map(|[low, high]| vpaddq_s32(low, high));
                sums[part] = sums[part] + self.i32x16(&cast(outputs));
            }
        }
        sums
    }
}

/// `sums` plus the dot product of each four bytes. Rust's intrinsic for this instruction is not stable.
///
/// # Safety
/// The processor has the `dotprod` feature.
#[inline(always)]
unsafe fn sdot(mut sums: int32x4_t, left: int8x16_t, right: int8x16_t) -> int32x4_t {
    // SAFETY: the caller has found the instruction, which touches only these registers. It is not marked `pure`, so the
    // compiler cannot move it above the caller's test.
    unsafe {
        asm!(
            ".arch_extension dotprod",
            "sdot {sums:v}.4s, {left:v}.16b, {right:v}.16b",
            sums = inout(vreg) sums,
            left = in(vreg) left,
            right = in(vreg) right,
            options(nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl I8Lanes for I8x32 {
    type Array = [i8; 32];
    type I16 = I16x16;
    type I32 = I32x8;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        each!(I8x32, [0 1], |i| vqaddq_s8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(I8x32, [0 1], |i| vmaxq_s8(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I16x16 {
        each!(I16x16, [0 1], |i| {
            let low = vmull_s8(vget_low_s8(self.0[i]), vget_low_s8(weights.0[i]));
            vpaddq_s16(low, vmull_high_s8(self.0[i], weights.0[i]))
        })
    }

    #[inline(always)]
    fn dot_fours(self, weights: Self) -> I32x8 {
        // Two products of 127 and −128 just fit in 16 bits.
        let I16x16(pairs) = self.dot_pairs(weights);
        each!(I32x8, [0 1], |i| vpaddlq_s16(pairs[i]))
    }

    #[inline(always)]
    fn widen(self) -> [I16x16; 2] {
        let [first, second] = self.0;
        // SAFETY: these lanes are only made through a `Neon` token.
        unsafe {
            [
                I16x16([vmovl_s8(vget_low_s8(first)), vmovl_high_s8(first)]),
                I16x16([vmovl_s8(vget_low_s8(second)), vmovl_high_s8(second)]),
            ]
        }
    }

    #[inline(always)]
    fn to_array(self) -> [i8; 32] {
        cast(self.0)
    }
}

impl I16Lanes for I16x16 {
    type Array = [i16; 16];
    type I32 = I32x8;

    #[inline(always)]
    fn saturating_add(self, other: Self) -> Self {
        each!(I16x16, [0 1], |i| vqaddq_s16(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(I16x16, [0 1], |i| vmaxq_s16(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn dot_pairs(self, weights: Self) -> I32x8 {
        each!(I32x8, [0 1], |i| {
            let low = vmull_s16(vget_low_s16(self.0[i]), vget_low_s16(weights.0[i]));
            vpaddq_s32(low, vmull_high_s16(self.0[i], weights.0[i]))
        })
    }

    #[inline(always)]
    fn to_array(self) -> [i16; 16] {
        cast(self.0)
    }
}

impl I32Lanes for I32x8 {
    type Array = [i32; 8];

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        each!(I32x8, [0 1], |i| vmaxq_s32(self.0[i], other.0[i]))
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        each!(I32x8, [0 1], |i| vshlq_s32(self.0[i], vdupq_n_s32(-bits.cast_signed())))
    }

    #[inline(always)]
    fn sum(self) -> i32 {
        // SAFETY: these lanes are only made through a `Neon` token.
        unsafe { vaddvq_s32(vaddq_s32(self.0[0], self.0[1])) }
    }

    #[inline(always)]
    fn to_array(self) -> [i32; 8] {
        cast(self.0)
    }
}
