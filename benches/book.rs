//! Books of up to 10 million positions of random Othello games: importing them, opening them, and lookups.

#[path = "library/random_games.rs"]
#[expect(dead_code, reason = "no library is filled here")]
mod random_games;
#[path = "library/reads.rs"]
mod reads;
mod samples;

use std::collections::HashSet;
use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use dawnstone::book::{Book, edax};
use dawnstone::game::{Game, Symmetry};
use dawnstone::library::canonical_key;
use dawnstone::othello::{Move, Position};
use dawnstone::search::Stop;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use reads::{LOOKUPS, chain, compare, memory_chain};
use samples::report;

const SIZES: [usize; 4] = [1000, 100_000, 1_000_000, 10_000_000];
/// The largest book takes over a minute, and is imported once.
const IMPORTS: [usize; 4] = [1, 5, 3, 1];
const OPENINGS: usize = 1001;

/// The first positions of random games, each once. So each follows from an earlier one.
fn distinct_positions(count: usize) -> Vec<Position> {
    let mut seen = HashSet::new();
    let games = (0..).map(|seed| random_games::game(&Position::START, seed).record);
    let positions = games.flat_map(|record| record.steps().map(|(position, _)| position).collect::<Vec<_>>());
    positions.filter(|position| seen.insert(canonical_key(position))).take(count).collect()
}

/// A file of Edax's in which each position has a leaf with a random score.
fn edax_file(positions: &[Position]) -> Vec<u8> {
    let mut rng = Rng::seed_from_u64(0);
    let mut file = [edax::MAGIC, &[4, 4], &[0; 28], &(positions.len() as u32).to_le_bytes()].concat();
    for position in positions {
        let square = match position.moves()[0] {
            Move::Place(square) => square.index() as u8,
            Move::Pass => 64,
        };
        let (level, score) = (10, rng.random_range(-10..=10i8));
        file.extend(position.board().mover().0.to_le_bytes());
        file.extend(position.board().opponent().0.to_le_bytes());
        file.extend([0; 23]);
        file.extend([level, score as u8, square]);
    }
    file
}

fn seconds_to_import(path: &Path, file: &[u8]) -> Result<f64, Box<dyn Error>> {
    if path.exists() {
        std::fs::remove_dir_all(path)?;
    }
    let started = Instant::now();
    edax::Reader::new(file)?.import(&Book::open_or_create(path, &Position::START)?, &Stop::default())?;
    Ok(started.elapsed().as_secs_f64())
}

fn seconds_to_open_and_answer(path: &Path, position: &Position) -> Result<f64, Box<dyn Error>> {
    let started = Instant::now();
    black_box(Book::open(path)?.lookup(position)?);
    Ok(started.elapsed().as_secs_f64())
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let paths = SIZES.map(|size| folder.path().join(size.to_string()));
    let [smallest, .., largest] = &paths;
    let mut positions = distinct_positions(SIZES[SIZES.len() - 1]);

    for ((size, path), imports) in SIZES.into_iter().zip(&paths).zip(IMPORTS) {
        let file = edax_file(&positions[..size]);
        let times: Vec<f64> =
            (0..imports).map(|_| seconds_to_import(path, &file)).collect::<Result<_, _>>()?;
        report(&format!("import {size}"), &times);
    }

    let (mut small, mut large) = (Vec::new(), Vec::new());
    for position in positions[..SIZES[0]].iter().cycle().take(OPENINGS) {
        small.push(seconds_to_open_and_answer(smallest, position)?);
        large.push(seconds_to_open_and_answer(largest, position)?);
    }
    report("open smallest", &small);
    report("open largest", &large);

    positions.shuffle(&mut Rng::seed_from_u64(0));
    for (position, symmetry) in positions.iter_mut().zip(Symmetry::ALL.into_iter().cycle()) {
        *position = position.transform(symmetry);
    }
    let book = Book::<Position>::open(largest)?;
    let (memory, mut place) = (memory_chain(), 0);
    compare(vec![
        ("memory read", Box::new(|| place = black_box((0..LOOKUPS).fold(place, |at, _| memory[at])))),
        chain("Book::value", &positions, |position| {
            let score = book.value(position).unwrap().and_then(|found| found.score);
            score.map_or(0, |score| score.hundredths().unsigned_abs() as usize / 100)
        }),
    ]);
    Ok(())
}
