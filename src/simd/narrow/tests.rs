use std::array::from_fn;

use rand::RngExt;

use super::*;
use crate::game::{Rng, stream};
use crate::simd::{Backend, Tier, dispatch};

/// Lanes that hold `values`, built up from their binary digits.
fn load<S: Narrow>(simd: S, values: [u8; 64]) -> S::Bytes {
    (0..8).rev().fold(simd.bytes(0), |sum, digit| {
        let bits = values.iter().rev().fold(0, |bits, value| bits << 1 | u64::from(value >> digit & 1));
        sum + sum - simd.byte_mask(bits)
    })
}

fn check<S: Backend>(simd: S, rng: &mut Rng) {
    let [a, b]: [[u8; 64]; 2] = from_fn(|_| from_fn(|_| rng.random()));
    let small: [u8; 64] = from_fn(|_| [0, 1, 2, 63][rng.random_range(0..4)]);
    let (table, weights): ([u8; 16], [i8; 64]) = (from_fn(|_| rng.random()), from_fn(|_| rng.random()));
    let (x, y, z) = (load(simd, a), load(simd, b), load(simd, small));
    let bytes = |lanes: S::Bytes| lanes.pair(simd.bytes(0)).to_array().map(|short| short as u8);
    assert_eq!(bytes(x + y), from_fn(|i| a[i].wrapping_add(b[i])));
    assert_eq!(bytes(x ^ y), from_fn(|i| a[i] ^ b[i]));
    assert_eq!(bytes(x.look_up(&table)), a.map(|n| if n < 128 { table[usize::from(n % 16)] } else { 0 }));
    assert_eq!(bytes(x & z.equals(simd.bytes(2))), from_fn(|i| if small[i] == 2 { a[i] } else { 0 }));
    for length in [3, 27, 81, 96] {
        let (entries, indices): ([u8; 96], _) = (from_fn(|_| rng.random()), a.map(|n| n % length));
        let (long, index) = (LongTable::new(entries), load(simd, indices));
        let expected = indices.map(|n| entries[usize::from(n)]);
        assert_eq!(bytes(Paged(simd).look_up(index, &long, length.into())), expected);
        if let Some(direct) = simd.direct_look_up() {
            assert_eq!(bytes(direct.enter(|| direct.look_up(index, &long, length.into()))), expected);
        }
    }
    assert_eq!(z.dot(&weights), (0..64).map(|i| i32::from(small[i]) * i32::from(weights[i])).sum::<i32>());

    let (xy, yx) = (x.pair(y), y.pair(x));
    let ab: [u16; 64] = from_fn(|i| u16::from_le_bytes([a[i], b[i]]));
    assert_eq!((xy + yx).to_array(), ab.map(|n| n.wrapping_add(n.swap_bytes())));
    assert_eq!((xy & yx | simd.shorts(0x180)).to_array(), ab.map(|n| n & n.swap_bytes() | 0x180));
    assert_eq!(xy.max(yx).to_array(), ab.map(|n| n.max(n.swap_bytes())));
    let weighed = small.map(|n| (i16::from(n) * i16::from(weights[0]) + 127 * i16::from(weights[1])) as u16);
    assert_eq!(z.pair(simd.bytes(127)).weigh([weights[0], weights[1]]).to_array(), weighed);
    let bits = rng.random();
    assert_eq!(simd.short_mask(bits).equal(simd.shorts(u16::MAX)), bits);
}

#[test]
fn narrow_lanes_act_like_single_numbers_on_every_tier() {
    let mut rng = stream(1, 0);
    for tier in Tier::available().flat_map(|tier| [tier; 100]) {
        dispatch!(tier, |simd| check(simd, &mut rng));
    }
}
