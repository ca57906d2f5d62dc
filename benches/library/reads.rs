//! Chains of lookups, timed in turn beside a chain of reads from memory.

use std::hint::black_box;
use std::time::Instant;

use dawnstone::othello::Position;
use rand::{RngExt, SeedableRng};

use crate::random_games::advance;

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

/// Prints each one's median time, and the median, least and greatest of its ratios to the first.
pub fn compare(mut contenders: Vec<Contender>) {
    let mut time = |(_, run): &mut Contender| {
        let started = Instant::now();
        run();
        started.elapsed().as_secs_f64() * 1e9 / LOOKUPS as f64
    };
    let mut rounds: Vec<Vec<f64>> =
        (0..=ROUNDS).map(|_| contenders.iter_mut().map(&mut time).collect()).collect();
    // The first round warms them.
    rounds.remove(0);
    for (number, (name, _)) in contenders.iter().enumerate() {
        let sorted = |figure: &dyn Fn(&Vec<f64>) -> f64| {
            let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
            figures.sort_by(f64::total_cmp);
            figures
        };
        let (times, ratios) = (sorted(&|round| round[number]), sorted(&|round| round[number] / round[0]));
        let (time, ratio, least, most) =
            (times[ROUNDS / 2], ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1]);
        println!("{name:22} {time:7.0} ns  {ratio:6.2} reads ({least:.2} to {most:.2})");
    }
}
