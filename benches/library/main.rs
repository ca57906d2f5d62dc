//! The record library: lookups, opening, and adding games, at two sizes.

#[path = "../harness.rs"]
mod harness;
mod random_games;

use std::cell::LazyCell;
use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use dawnstone::game::Symmetry;
use dawnstone::gomoku::{self, Rule};
use dawnstone::library::{Found, Library, Matching, Recordable, Writer};
use dawnstone::othello::Position;
use random_games::{advance, fill, game, positions};
use tempfile::TempDir;

/// Enough for 10 million positions of either game.
const GAMES: u64 = 192_000;

/// A number that depends on all of an answer.
fn digest<G: Recordable>(found: Found<G>) -> usize {
    found.replies().iter().map(|reply| reply.wins as usize).sum()
}

/// The libraries take seconds to make, so each is made only if one of its benchmarks runs.
fn filled<G: Recordable>(start: &G, games: u64) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fill(folder.path(), start, games);
    folder
}

fn lookups_of<G: Recordable>(
    criterion: &mut Criterion,
    name: &str,
    start: &G,
    positions: impl FnOnce() -> Vec<G>,
) {
    let folder = LazyCell::new(|| filled(start, GAMES));
    let library = LazyCell::new(|| Library::<G>::open(&*folder).unwrap());
    let positions = LazyCell::new(positions);
    let mut group = criterion.benchmark_group(name);
    let mut at = 0;
    group.throughput(Throughput::Elements(1)).bench_function("lookup", |bench| {
        let (library, positions) = (&*library, &*positions);
        bench.iter(|| advance(positions, &mut at, |position| digest(library.lookup(position).unwrap())))
    });
    let mut records = (0..1000).map(|seed| game(start, seed).record).collect::<Vec<_>>();
    records.iter_mut().for_each(|record| (0..30).for_each(|_| _ = record.undo()));
    let mut records = records.iter().cycle();
    group.bench_function("by order", |bench| {
        let library = &*library;
        bench.iter(|| library.query(records.next().unwrap(), Matching::Order))
    });
    let mut batches = LazyCell::new(|| positions.chunks_exact(1024).cycle());
    group.throughput(Throughput::Elements(1024)).bench_function("batch", |bench| {
        let (library, batches) = (&*library, &mut *batches);
        bench.iter(|| library.lookup_each(batches.next().unwrap()).flatten().map(digest).sum::<usize>())
    });
}

fn lookups(criterion: &mut Criterion) {
    let turn = |position: Position, i: usize| position.transform(Symmetry::ALL[i % 8]);
    lookups_of(criterion, "othello", &Position::START, || positions(&Position::START, GAMES, 1, turn));
    let empty = gomoku::Position::new(Rule::Freestyle, 15).unwrap();
    lookups_of(criterion, "gomoku", &empty, || positions(&empty, GAMES, 11, |position, _| position));
}

fn growth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("growth");
    group.throughput(Throughput::Elements(1));
    for games in [1000, 1_000_000] {
        let folder = LazyCell::new(|| filled(&Position::START, games));
        let (position, mut seeds) = (game(&Position::START, 0).record.steps().nth(30).unwrap().0, games..);
        group.bench_function(BenchmarkId::new("open and answer", games), |bench| {
            let folder = folder.path();
            bench.iter(|| Library::open(folder).unwrap().lookup(black_box(&position)).unwrap().games())
        });
        group.bench_function(BenchmarkId::new("add one game", games), |bench| {
            let folder = folder.path();
            bench.iter(|| {
                let mut writer = Writer::open(folder, &Position::START).unwrap();
                writer
                    .add(&game(&Position::START, seeds.next().unwrap()))
                    .and_then(|_| writer.commit())
                    .unwrap()
            })
        });
    }
}

criterion_group!(name = benches; config = harness::criterion(); targets = lookups, growth);
criterion_main!(benches);
