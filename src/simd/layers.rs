//! The portable tier's layers of a network, in 128-bit registers.
//!
//! Each is a function of its own, which reads and writes whole registers in memory. Inlined, their arrays are
//! taken apart into single bytes.

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use wide::{i8x16, i16x8, i16x16, i32x4};

#[inline(never)]
pub fn rectified_sum<const GROUPS: usize, const ROWS: usize>(
    groups: [[&[i8; 32]; ROWS]; GROUPS],
) -> [i8; 32] {
    let mut totals = [i8x16::ZERO; 2];
    for rows in &groups {
        let [mut low, mut high] = [i8x16::ZERO; 2];
        for row in rows {
            let halves: [i8x16; 2] = cast(**row);
            (low, high) = (low.saturating_add(halves[0]), high.saturating_add(halves[1]));
        }
        totals =
            [totals[0].saturating_add(low.max(i8x16::ZERO)), totals[1].saturating_add(high.max(i8x16::ZERO))];
    }
    cast(totals)
}

#[inline(never)]
pub fn weighted_sum<const N: usize>(inputs: &[[i8; 32]; N], weights: &[[i8; 32]; N]) -> i32 {
    let mut totals = i32x4::ZERO;
    for at in 0..2 * N {
        totals += products(widened(inputs.as_flattened(), at), widened(weights.as_flattened(), at));
    }
    totals.to_array().iter().sum()
}

#[inline(never)]
pub fn weighted_sums<const N: usize>(inputs: &[[i8; 4]; N], weights: &[[[i8; 4]; 16]; N]) -> [i32; 16] {
    let mut totals = [i32x4::ZERO; 4];
    for (&four, weights) in inputs.iter().zip(weights) {
        let four = halves(cast(i32x4::splat(cast(four))));
        for (at, total) in totals.iter_mut().enumerate() {
            *total += products(four, widened(weights.as_flattened(), at));
        }
    }
    cast(totals)
}

#[inline(never)]
pub fn exchange_bytes(sums: &mut [[i16; 16]; 2], old: &[i8; 32], new: &[i8; 32]) {
    let (old, new): ([i8x16; 2], [i8x16; 2]) = (cast(*old), cast(*new));
    for (half, sums) in sums.iter_mut().enumerate() {
        *sums = cast(i16x16::new(*sums) + i16x16::from(new[half] - old[half]));
    }
}

/// The sixteen bytes with this number.
#[inline(always)]
fn widened(bytes: &[i8], at: usize) -> [i16x8; 2] {
    halves(pod_read_unaligned(cast_slice(&bytes[16 * at..][..16])))
}

/// The low byte of each lane, and the high.
#[inline(always)]
fn halves(bytes: i16x8) -> [i16x8; 2] {
    [(bytes << 8_u32) >> 8_u32, bytes >> 8_u32]
}

/// The sum of the products of each four bytes.
#[inline(always)]
fn products(these: [i16x8; 2], those: [i16x8; 2]) -> i32x4 {
    these[0].dot(those[0]) + these[1].dot(those[1])
}
