use rand::{RngExt, SeedableRng};

use super::*;

/// Checks every lane operation against the same operation on single words.
fn check_lanes<L: Lanes>(load: impl Fn(&[u64]) -> L) {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..200 {
        let mut words = || -> [u64; MAX_LANES] {
            std::array::from_fn(|_| {
                [0, 1 << 63, u64::MAX, rng.random(), rng.random()][rng.random_range(0..5)]
            })
        };
        let (a, b, c) = (words(), words(), words());
        let counts = c.map(|word| word % 64);
        let check = |actual: L, expected: &dyn Fn(usize) -> u64| {
            let mut stored = vec![0; L::COUNT];
            actual.store(&mut stored);
            assert_eq!(stored, (0..L::COUNT).map(expected).collect::<Vec<_>>());
        };
        let (x, y, z) = (load(&a), load(&b), load(&c));
        check(x & y, &|i| a[i] & b[i]);
        check(x | y, &|i| a[i] | b[i]);
        check(x ^ y, &|i| a[i] ^ b[i]);
        check(x + y, &|i| a[i].wrapping_add(b[i]));
        check(x << load(&counts), &|i| a[i] << counts[i]);
        check(x >> load(&counts), &|i| a[i] >> counts[i]);
        check(x.and_not(y), &|i| a[i] & !b[i]);
        check(x.where_any(y), &|i| if b[i] != 0 { a[i] } else { 0 });
        check(x.where_greater(y, z), &|i| if b[i] as i64 > c[i] as i64 { a[i] } else { 0 });
        assert_eq!((x & y).union(), (0..L::COUNT).fold(0, |all, i| all | a[i] & b[i]));
    }
}

#[test]
fn lanes_act_like_single_words_on_every_tier() {
    for tier in Tier::available() {
        dispatch!(tier, |simd| {
            check_lanes(|words| simd.load(words));
            check_lanes(|words| simd.quad([words[0], words[1], words[2], words[3]]));
            check_lanes(|words| simd.uniform_quad([words[0], words[1], words[2], words[3]]));
        });
        println!("checked {tier}");
    }
}

#[test]
fn bytes_are_compared_alike_on_every_tier() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
    for tier in Tier::available().flat_map(|tier| [tier; 200]) {
        let (bytes, least) = ([(); 64].map(|()| rng.random_range(0..128)), rng.random_range(1..128));
        let expected = bytes.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte >= least));
        assert_eq!(dispatch!(tier, |simd| simd.at_least(&bytes, least)), expected);
    }
}

#[test]
fn a_tier_is_found_by_its_name() {
    for tier in Tier::available() {
        assert_eq!(tier.to_string().to_uppercase().parse(), Ok(tier));
    }
    assert_eq!("sse9".parse::<Tier>(), Err(TierError::Unknown("sse9".into())));
}
