use std::array::from_fn;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::simd::{Tier, dispatch};

fn check_i8_lanes<L, const N: usize>(load: impl Fn(&[i8; N]) -> L, a: [i8; N], b: [i8; N])
where
    L: I8Lanes<Array = [i8; N], I16: I16Lanes<Array: AsRef<[i16]>>, I32: I32Lanes<Array: AsRef<[i32]>>>,
{
    let (x, y) = (load(&a), load(&b));
    assert_eq!((x - y).to_array(), from_fn(|i| a[i].wrapping_sub(b[i])));
    assert_eq!(x.saturating_add(y).to_array(), from_fn(|i| a[i].saturating_add(b[i])));
    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));
    assert_eq!(x.widen().map(|half| half.to_array().as_ref().to_vec()).concat(), a.map(i16::from));

    let inputs = a.map(|lane| lane & i8::MAX);
    let products: [i16; N] = from_fn(|i| i16::from(inputs[i]) * i16::from(b[i]));
    let pairs: Vec<i16> = products.chunks(2).map(|pair| pair.iter().sum()).collect();
    assert_eq!(load(&inputs).dot_pairs(y).to_array().as_ref(), pairs);
    let fours: Vec<i32> = pairs.chunks(2).map(|pair| i32::from(pair[0]) + i32::from(pair[1])).collect();
    assert_eq!(load(&inputs).dot_fours(y).to_array().as_ref(), fours);
}

fn check_i16_lanes<L, const N: usize>(load: impl Fn(&[i16; N]) -> L, a: [i16; N], b: [i16; N])
where
    L: I16Lanes<Array = [i16; N], I32: I32Lanes<Array: AsRef<[i32]>>>,
{
    let (x, y) = (load(&a), load(&b));
    assert_eq!((x + y).to_array(), from_fn(|i| a[i].wrapping_add(b[i])));
    assert_eq!((x - y).to_array(), from_fn(|i| a[i].wrapping_sub(b[i])));
    assert_eq!(x.saturating_add(y).to_array(), from_fn(|i| a[i].saturating_add(b[i])));
    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));

    let product = |i: usize| i32::from(a[i]) * i32::from(b[i]);
    let pairs: Vec<_> = (0..N / 2).map(|i| product(2 * i).wrapping_add(product(2 * i + 1))).collect();
    assert_eq!(x.dot_pairs(y).to_array().as_ref(), pairs);
}

fn check_i32_lanes<L: I32Lanes<Array = [i32; N]>, const N: usize>(
    load: impl Fn(&[i32; N]) -> L,
    a: [i32; N],
    b: [i32; N],
) {
    let (x, y) = (load(&a), load(&b));
    assert_eq!((x + y).to_array(), from_fn(|i| a[i].wrapping_add(b[i])));
    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));
    assert_eq!(x.shift_right(11).to_array(), a.map(|lane| lane >> 11));
    assert_eq!(x.sum(), a.into_iter().fold(0, i32::wrapping_add));
}

fn check_products<S: MatrixProducts>(simd: S, rng: &mut Xoshiro256PlusPlus) {
    let inputs: [[i8; 4]; 8] =
        from_fn(|_| from_fn(|_| [127, rng.random_range(0..=127)][rng.random_range(0..2)]));
    let matrix: [[[i8; 4]; 16]; 8] =
        from_fn(|_| from_fn(|_| [[-128; 4], rng.random()][rng.random_range(0..2)]));
    let expected: [i32; 16] = from_fn(|output| {
        (0..32).map(|i| i32::from(inputs[i / 4][i % 4]) * i32::from(matrix[i / 4][output][i % 4])).sum()
    });
    let found = simd.product_i8::<8, 2>(&inputs, &bytemuck::cast(matrix));
    assert_eq!(found.map(I32Lanes::to_array).as_flattened(), expected);

    let inputs: [[i16; 2]; 5] = rng.random();
    let matrix: [[[i16; 2]; 32]; 5] = rng.random();
    let start: [[i32; 16]; 2] = rng.random();
    let expected: [i32; 32] = from_fn(|output| {
        let product = |i: usize| i32::from(inputs[i / 2][i % 2]) * i32::from(matrix[i / 2][output][i % 2]);
        (0..10).map(product).fold(start.as_flattened()[output], i32::wrapping_add)
    });
    let found =
        simd.add_product_i16(start.map(|sums| simd.i32x16(&sums)), &inputs, bytemuck::cast_slice(&matrix));
    assert_eq!(found.map(I32Lanes::to_array).as_flattened(), expected);
}

fn check<S: MatrixProducts>(simd: S, rng: &mut Xoshiro256PlusPlus) {
    check_i8_lanes(|lanes| simd.i8x32(lanes), [i8::MAX; 32], [i8::MIN; 32]);
    check_i8_lanes(|lanes| simd.i8x64(lanes), [i8::MAX; 64], [i8::MIN; 64]);
    assert_eq!(simd.repeat_i8x4([1, -2, 3, -4]).to_array(), from_fn(|i| [1, -2, 3, -4][i % 4]));
    assert_eq!(simd.repeat_i16x2([-300, 7]).to_array(), from_fn(|i| [-300, 7][i % 2]));
    assert_eq!(simd.repeat_pair([-300, 7]).to_array(), from_fn(|i| [-300, 7][i % 2]));
    for _ in 0..200 {
        check_products(simd, rng);
        check_i8_lanes(|lanes| simd.i8x32(lanes), rng.random(), rng.random());
        check_i8_lanes(|lanes| simd.i8x64(lanes), rng.random(), rng.random());
        check_i16_lanes(|lanes| simd.i16x16(lanes), rng.random(), rng.random());
        check_i16_lanes(|lanes| simd.i16x32(lanes), rng.random(), rng.random());
        check_i32_lanes(|lanes| simd.i32x8(lanes), rng.random(), rng.random());
        check_i32_lanes(|lanes| simd.i32x16(lanes), rng.random(), rng.random());
    }
}

#[test]
fn signed_lanes_act_like_single_numbers_on_every_tier() {
    for tier in Tier::available() {
        dispatch!(tier, |simd| check(simd, &mut Xoshiro256PlusPlus::seed_from_u64(2)));
    }
}
