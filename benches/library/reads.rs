//! Chains of lookups, timed in turn beside a chain of reads from memory.

use std::hint::black_box;
use std::time::Instant;

use dawnstone::othello::Position;
use rand::{RngExt, SeedableRng};

use crate::random_games::advance;
use crate::samples::report;

const ROUNDS: usize = 9;
pub const LOOKUPS: usize = 500_000;

/// Makes `LOOKUPS` lookups.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() + 'a>);

pub fn chain<'a>(
    name: &'static str,
    positions: &'a [Position],
    mut lookup: impl FnMut(&Position) -> usize + 'a,
) -> Contender<'a> {
    let mut at = 0;
    (name, Box::new(move || (0..LOOKUPS).for_each(|_| advance(positions, black_box(&mut at), &mut lookup))))
}

/// 512 MiB of places, each naming the next, in one random cycle.
pub fn memory_chain() -> Vec<usize> {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    let mut next: Vec<usize> = (0..1 << 26).collect();
    (1..next.len()).rev().for_each(|i| next.swap(i, rng.random_range(0..i)));
    next
}

/// Reports each one's time for a lookup, in every round.
pub fn compare(mut contenders: Vec<Contender>) {
    let mut times = vec![Vec::new(); contenders.len()];
    for _ in 0..=ROUNDS {
        for ((_, run), times) in contenders.iter_mut().zip(&mut times) {
            let started = Instant::now();
            run();
            times.push(started.elapsed().as_secs_f64() / LOOKUPS as f64);
        }
    }
    for ((name, _), times) in contenders.iter().zip(times) {
        // The first round only warms them.
        report(name, &times[1..]);
    }
}
