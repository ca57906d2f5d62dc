//! State-space search and semantic networks: the library, the commands and the examples.
#![allow(dead_code, reason = "the example has a main")]

mod bridge;
#[cfg(feature = "cli")]
mod commands;
mod fixed_step;
mod learning;
mod network;
mod network_file;
mod search;
#[path = "../../examples/sliding_tiles.rs"]
mod sliding_tiles;

use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// One generator for each case of a property test.
fn cases(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).map(Rng::seed_from_u64)
}
