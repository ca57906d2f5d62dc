//! A* and IDA* beside the `pathfinding` crate, on the same tiles with the same closures; and the bridge.

mod harness;
#[allow(dead_code)]
#[path = "../examples/sliding_tiles.rs"]
mod sliding_tiles;

use std::hint::black_box;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use dawnstone::statespace::bridge::{Bridge, Pruning};
use dawnstone::statespace::{Limits, Problem, a_star, ida_star};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use sliding_tiles::Tiles;

/// `count` boards, each `steps` random steps from solved.
fn shuffled(side: usize, steps: usize, count: usize) -> Vec<Tiles> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let shuffle = |_| {
        let (mut tiles, mut gap, mut last): (Vec<u32>, usize, usize) =
            ((0..(side * side) as u32).collect(), 0, 0);
        for _ in 0..steps {
            let is_beside =
                |cell: usize| (cell / side).abs_diff(gap / side) + (cell % side).abs_diff(gap % side) == 1;
            let beside: Vec<usize> =
                (0..tiles.len()).filter(|&cell| is_beside(cell) && cell != last).collect();
            (last, gap) = (gap, *beside.choose(&mut rng).unwrap());
            tiles.swap(last, gap);
        }
        Tiles::new(&tiles).unwrap()
    };
    (0..count).map(shuffle).collect()
}

type Solver = fn(&Tiles) -> u32;

/// Each method, ours and theirs.
const METHODS: [(&str, Solver, Solver); 2] = [
    (
        "a_star",
        |tiles| a_star(tiles, &Limits::default()).plan.unwrap().cost,
        |tiles| {
            let (steps, estimate) = (|&board: &_| tiles.slides(board), |board: &_| tiles.estimate(board));
            pathfinding::prelude::astar(&tiles.start(), steps, estimate, |board| tiles.is_goal(board))
                .unwrap()
                .1
        },
    ),
    (
        "ida_star",
        |tiles| ida_star(tiles, &Limits::default()).plan.unwrap().cost,
        |tiles| {
            let (steps, estimate) = (|&board: &_| tiles.slides(board), |board: &_| tiles.estimate(board));
            pathfinding::prelude::idastar(&tiles.start(), steps, estimate, |board| tiles.is_goal(board))
                .unwrap()
                .1
        },
    ),
];

fn tiles(criterion: &mut Criterion) {
    for (size, puzzles) in [("3x3", shuffled(3, 200, 200)), ("4x4", shuffled(4, 50, 20))] {
        let costs = |solve: Solver| puzzles.iter().map(solve).collect::<Vec<_>>();
        for (method, ours, theirs) in METHODS {
            assert_eq!(costs(ours), costs(theirs));
            let mut group = criterion.benchmark_group(format!("{method}/{size}"));
            group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(puzzles.len() as u64));
            group.bench_function("pathfinding", |bencher| bencher.iter(|| costs(theirs)));
            group.bench_function("dawnstone", |bencher| bencher.iter(|| costs(ours)));
        }
    }
}

fn bridge(criterion: &mut Criterion) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let times: Vec<u64> = (0..Bridge::MAX_PEOPLE).map(|_| rng.random_range(1..=100)).collect();
    let cases = [
        (Pruning::None, 16),
        (Pruning::Torch, 16),
        (Pruning::Order, 16),
        (Pruning::Order, 30),
        (Pruning::Order, 128),
    ];
    let mut group = criterion.benchmark_group("bridge");
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1));
    for (pruning, people) in cases {
        let bridge = Bridge::new(&times[..people], 2).unwrap().with_pruning(pruning);
        group.bench_function(format!("{pruning:?}/{people}"), |bencher| {
            bencher.iter(|| a_star(black_box(&bridge), &Limits::default()).plan.unwrap());
        });
    }
}

criterion_group!(name = benches; config = harness::criterion(); targets = tiles, bridge);
criterion_main!(benches);
