use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::simd::{Tier, dispatch};

fn check_i8_lanes<S: Signed>(simd: S, a: [i8; 32], b: [i8; 32]) {
    let (x, y) = (simd.i8x32(&a), simd.i8x32(&b));
    assert_eq!((x - y).to_array(), from_fn(|i| a[i].wrapping_sub(b[i])));
    assert_eq!(x.saturating_add(y).to_array(), from_fn(|i| a[i].saturating_add(b[i])));
    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));
    assert_eq!(x.widen().map(I16Lanes::to_array).as_flattened(), a.map(i16::from));
    assert_eq!(simd.repeat_i8x4([a[0], a[1], a[2], a[3]]).to_array(), from_fn(|i| a[i % 4]));

    let inputs = a.map(|lane| lane & i8::MAX);
    let product = |i: usize| i32::from(inputs[i]) * i32::from(b[i]);
    let expected: [i32; 8] = from_fn(|i| (4 * i..4 * i + 4).map(product).sum());
    assert_eq!(simd.i8x32(&inputs).dot_fours(y).to_array(), expected);
}

fn check_i16_lanes<S: Signed>(simd: S, a: [i16; 16], b: [i16; 16]) {
    let (x, y) = (simd.i16x16(&a), simd.i16x16(&b));
    assert_eq!((x + y).to_array(), from_fn(|i| a[i].wrapping_add(b[i])));
    assert_eq!((x - y).to_array(), from_fn(|i| a[i].wrapping_sub(b[i])));
    assert_eq!(x.saturating_add(y).to_array(), from_fn(|i| a[i].saturating_add(b[i])));
    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));
    assert_eq!(simd.repeat_i16x2([a[0], a[1]]).to_array(), from_fn(|i| a[i % 2]));

    let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
    assert_eq!(x.dot_pairs(y).to_array(), from_fn(|i| product(2 * i).wrapping_add(product(2 * i + 1))));
}

fn check_i32_lanes<S: Signed>(simd: S, a: [i32; 8], b: [i32; 8]) {
    assert_eq!((simd.i32x8(&a) + simd.i32x8(&b)).to_array(), from_fn(|i| a[i].wrapping_add(b[i])));
    assert_eq!(simd.i32x8(&a).sum(), a.into_iter().fold(0, i32::wrapping_add));
}

#[test]
fn signed_lanes_act_like_single_numbers_on_every_tier() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    for tier in Tier::available() {
        dispatch!(tier, |simd| {
            check_i8_lanes(simd, [i8::MAX; 32], [i8::MIN; 32]);
            for _ in 0..200 {
                check_i8_lanes(simd, rng.random(), rng.random());
                check_i16_lanes(simd, rng.random(), rng.random());
                check_i32_lanes(simd, rng.random(), rng.random());
            }
        });
    }
}
