//! Libraries of random games, and chains of lookups in them.

use std::path::Path;

use dawnstone::formats::Transcript;
use dawnstone::game::{Game, Record};
use dawnstone::library::{Recordable, Size, Writer};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

/// A random game of at most 64 moves.
pub fn game<G: Game>(start: &G, seed: u64) -> Transcript<G> {
    let (mut record, mut rng) = (Record::new(start.clone()), Rng::seed_from_u64(seed));
    while let Some(&mv) = record.position().moves().choose(&mut rng).filter(|_| record.moves().len() < 64) {
        record.try_play(mv).unwrap();
    }
    Transcript::new(record)
}

/// Makes a library of the games with seeds below `games`.
pub fn fill<G: Recordable>(path: &Path, start: &G, games: u64) -> Size {
    let mut writer = Writer::open(path, start).unwrap();
    for seed in 0..games {
        writer.add(&game(start, seed)).unwrap();
    }
    writer.commit().unwrap()
}

/// One in `step` of those games' positions, as `turn` turns each, in random order.
pub fn positions<G: Game>(start: &G, games: u64, step: usize, turn: impl Fn(G, usize) -> G) -> Vec<G> {
    let all = (0..games).flat_map(|seed| game(start, seed).record.steps().collect::<Vec<_>>());
    let mut positions: Vec<G> =
        all.step_by(step).enumerate().map(|(i, (position, _))| turn(position, i)).collect();
    positions.shuffle(&mut Rng::seed_from_u64(0));
    positions
}

/// Looks up the position `at`, and moves on by one or two as the answer says. So the next lookup cannot begin
/// until this one has ended, while the positions themselves are read in order.
#[inline(always)]
pub fn advance<G>(positions: &[G], at: &mut usize, lookup: impl FnOnce(&G) -> usize) {
    *at += 1 + lookup(&positions[*at]) % 2;
    if *at >= positions.len() {
        *at = 0;
    }
}
