//! Plain baselines: a hash of one image, and a table of keys.

use std::time::Instant;

use dawnstone::othello::Position;

use crate::samples::report;

/// A hash of one image.
pub fn plain_key(position: &Position) -> u64 {
    let spread = |word: u64| {
        let product = u128::from(word) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    spread(spread(position.board().mover().0) ^ position.board().opponent().0)
}

/// Open addressing, two thirds full.
pub struct Table(Vec<u64>);

impl Table {
    /// Reports its size, and how long it took to fill.
    pub fn of(name: &str, count: usize, keys: impl Iterator<Item = u64>) -> Table {
        let (mut table, started) = (Table(vec![0; count * 3 / 2]), Instant::now());
        for key in keys {
            let place = table.place(key);
            table.0[place] = key;
        }
        report(&format!("{name}, filling"), &[started.elapsed().as_secs_f64()]);
        report(&format!("{name}, bytes"), &[size_of_val(&table.0[..]) as f64]);
        table
    }

    fn place(&self, key: u64) -> usize {
        let mut place = ((u128::from(key) * self.0.len() as u128) >> 64) as usize;
        while self.0[place] != key && self.0[place] != 0 {
            place = if place + 1 == self.0.len() { 0 } else { place + 1 };
        }
        place
    }

    /// Bits of the stored key, hidden from the compiler, which knows what it equals.
    pub fn get(&self, key: u64) -> usize {
        *std::hint::black_box(&self.0[self.place(key)]) as usize
    }
}
