//! Arithmetic on short arrays.
//!
//! Sums are taken in a fixed order, with no fused operations, so every tier learns the very same numbers.

/// Changes each of `these` by its lane of `those`.
#[inline(always)]
pub fn update<const N: usize>(these: &mut [f32; N], those: &[f32; N], change: impl Fn(f32, f32) -> f32) {
    for lane in 0..N {
        these[lane] = change(these[lane], those[lane]);
    }
}

#[inline(always)]
pub fn add<const N: usize>(sums: &mut [f32; N], terms: &[f32; N]) {
    update(sums, terms, |sum, term| sum + term);
}

#[inline(always)]
pub fn add_times<const N: usize>(sums: &mut [f32; N], times: f32, terms: &[f32; N]) {
    update(sums, terms, |sum, term| sum + times * term);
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
    terms.as_chunks().0.iter().for_each(|eight| add(&mut sums, eight));
    let [a, b, c, d, e, f, g, h] = sums;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

#[inline(always)]
pub fn dot<const N: usize>(mut these: [f32; N], those: &[f32; N]) -> f32 {
    update(&mut these, those, |this, that| this * that);
    total(&these)
}

/// Keeps each number from 0 to `most`.
#[inline(always)]
pub fn rectify<const N: usize>(numbers: &mut [f32; N], most: f32) {
    for number in numbers {
        let positive = if *number > 0.0 { *number } else { 0.0 };
        *number = if positive < most { positive } else { most };
    }
}

/// Zeroes the slopes of the `outputs` that [`rectify`] has held back.
#[inline(always)]
pub fn mask<const N: usize>(slopes: &mut [f32; N], outputs: &[f32; N], most: f32) {
    update(slopes, outputs, |slope, output| if (output > 0.0) & (output < most) { slope } else { 0.0 });
}
