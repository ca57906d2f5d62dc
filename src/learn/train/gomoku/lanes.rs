//! Arithmetic on short arrays.
//!
//! Sums are taken in a fixed order, with no fused operations, so training gives identical weights on every tier.

use crate::game::Color;

/// Changes each of `these` by its lane of `those`.
#[inline(always)]
pub fn update<const N: usize>(these: &mut [f32; N], those: &[f32; N], change: impl Fn(f32, f32) -> f32) {
    // Without this barrier the compiler vectorises the caller's loop instead, by gathers that are many times slower.
    std::hint::black_box(());
    for lane in 0..N {
        these[lane] = change(these[lane], those[lane]);
    }
}

#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    update(sums, terms, |sum, term| sum + term);
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], scale: f32, terms: &[f32; N]) {
    update(sums, terms, |sum, term| sum + scale * term);
}

#[inline(always)]
pub fn add_products<const N: usize>(sums: &mut [f32; N], these: &[f32; N], those: &[f32; N]) {
    for lane in 0..N {
        sums[lane] += these[lane] * those[lane];
    }
}

/// `N` must be a multiple of 8.
#[inline(always)]
pub fn total<const N: usize>(terms: &[f32; N]) -> f32 {
    let mut sums = [0.0; 8];
    for eight in terms.as_chunks().0 {
        add(&mut sums, eight);
    }
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
pub fn dot<const N: usize>(mut these: [f32; N], those: &[f32; N]) -> f32 {
    update(&mut these, those, |this, that| this * that);
    total(&these)
}

/// Clamps each number to the range from 0 to `max`.
#[inline(always)]
pub fn clipped_relu<const N: usize>(numbers: &mut [f32; N], max: f32) {
    for number in numbers {
        let positive = if *number > 0.0 { *number } else { 0.0 };
        *number = if positive < max { positive } else { max };
    }
}

/// Zeroes the gradients of the `outputs` that [`clipped_relu`] has clamped.
#[inline(always)]
pub fn clipped_relu_backward<const N: usize>(gradients: &mut [f32; N], outputs: &[f32; N], max: f32) {
    update(
        gradients,
        outputs,
        |gradient, output| if (output > 0.0) & (output < max) { gradient } else { 0.0 },
    );
}

/// Integers as numbers, where `unit` stands for 1.0.
#[inline(always)]
pub fn dequantised<T: Copy + Into<f32>, const N: usize>(integers: &[T; N], unit: i32) -> [f32; N] {
    let mut numbers = [0.0; N];
    for lane in 0..N {
        numbers[lane] = integers[lane].into() * (1.0 / unit as f32);
    }
    numbers
}

/// Turns the halves of `color` and of the other side into black's and white's, and back again.
#[inline(always)]
pub fn black_first<const N: usize>(color: Color, numbers: &[f32; N]) -> [f32; N] {
    let mut turned = [0.0; N];
    let first = color as usize * N / 2;
    turned[..N / 2].copy_from_slice(&numbers[first..][..N / 2]);
    turned[N / 2..].copy_from_slice(&numbers[N / 2 - first..][..N / 2]);
    turned
}
