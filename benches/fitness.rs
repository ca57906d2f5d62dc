//! Fitness games and strategic points, on one thread. `DAWNSTONE_SIMD` picks the tier.

#[path = "fitness/array_board.rs"]
mod array_board;
#[path = "othello/baseline.rs"]
#[expect(dead_code, reason = "only its moves and flips are needed here")]
mod baseline;
mod harness;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dawnstone::gomoku;
use dawnstone::learn::evolution::{Evolution, PointSet, Settings, Trial};
use dawnstone::othello::{Bitboard, Board, Weights};
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const GAMES: u32 = 1024;

/// A loop over the part of the window that is on the board.
fn plain_importance(window: &[i8; 25], square: usize, mover: u64, opponent: u64) -> i32 {
    let (row, column, mut sum) = (square / 8, square % 8, 0);
    for seen_row in row.saturating_sub(2)..(row + 3).min(8) {
        for seen_column in column.saturating_sub(2)..(column + 3).min(8) {
            let seen = 8 * seen_row + seen_column;
            let cell = (mover >> seen & 1) as i32 - (opponent >> seen & 1) as i32;
            sum += cell * i32::from(window[5 * (seen_row + 2 - row) + seen_column + 2 - column]);
        }
    }
    sum
}

fn plain_game(players: &[Vec<[i8; 25]>], rng: &mut Xoshiro256PlusPlus) -> u64 {
    let (mut mover, mut opponent) = (Board::START.mover().0, Board::START.opponent().0);
    let mut passes = 0;
    for windows in players.iter().cycle() {
        let legal = Bitboard(baseline::moves(mover, opponent)).iter().map(|square| square.index());
        let square = if rng.random_ratio(1, 10) {
            legal.choose(rng)
        } else {
            legal.max_by_key(|&square| plain_importance(&windows[square], square, mover, opponent))
        };
        passes = if square.is_some() { 0 } else { passes + 1 };
        if passes == 2 {
            break;
        }
        let disc = square.map_or(0, |square| 1 << square);
        let flips = baseline::flips(mover, opponent, disc);
        (mover, opponent) = (opponent ^ flips, mover | flips | disc);
    }
    mover
}

/// The first generation of a run with these settings.
fn players(settings: &str) -> Vec<Weights> {
    Evolution::new(settings.parse::<Settings>().unwrap()).unwrap().players().to_vec()
}

fn games(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let mut group = criterion.benchmark_group("fitness");
    group.throughput(Throughput::Elements(GAMES.into()));

    let locals = players("");
    let windows = |player: &Weights| match player {
        Weights::Local(patterns) => (!Bitboard(0)).iter().map(|square| patterns.window(square)).collect(),
        _ => Vec::new(),
    };
    let (plain, mut rng) = ([windows(&locals[0]), windows(&locals[1])], Xoshiro256PlusPlus::seed_from_u64(1));
    group.bench_function("baseline", |bencher| {
        bencher.iter(|| (0..GAMES).for_each(|_| _ = black_box(plain_game(&plain, &mut rng))));
    });
    let trial = Trial::new(vec![locals[1].clone().into()], GAMES);
    group.bench_function("local", |bencher| bencher.iter(|| trial.play(&locals[..1], 1)));

    let trial = Trial::new(vec!["swh".parse().unwrap()], GAMES);
    for (name, encoding) in [
        ("local v swh", "local = {}"),
        ("counter v swh", "counter = {}"),
        ("pairs v swh", "tuples = { symmetric = true, shapes = ['a1 b1', 'a1 b2'] }"),
        ("blocks v swh", "tuples = { symmetric = true, shapes = ['a1 b1 a2 b2'] }"),
    ] {
        let players = players(&format!("encoding.{encoding}"));
        group.bench_function(name, |bencher| bencher.iter(|| trial.play(&players[..1], 1)));
    }
}

/// Each n-tuple network against another of its kind.
fn networks(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("networks");
    group.throughput(Throughput::Elements(GAMES.into()));
    for (name, shapes) in [
        ("fours and squares", "'a1 b1 c1 d1', 'a1 b2 c3 d4', 'a1 b1 a2 b2'"),
        ("fives", "'a1 b1 c1 d1 e1', 'a1 b2 c3 d4 e5'"),
        ("sixes", "'a1 b1 c1 a2 b2 c2'"),
    ] {
        let players = players(&format!("encoding.tuples = {{ symmetric = true, shapes = [{shapes}] }}"));
        let trial = Trial::new(vec![players[1].clone().into()], GAMES);
        group.bench_function(name, |bencher| bencher.iter(|| trial.play(&players[..1], 1)));
    }
}

/// `evolved-generalist` against itself, from the centre stone, with one move in ten random.
fn gomoku_games(criterion: &mut Criterion) {
    let text = include_str!("../assets/evolved-gomoku.toml");
    let mut group = criterion.benchmark_group("gomoku-fitness");
    group.throughput(Throughput::Elements(GAMES.into()));
    let players = [(); 2].map(|()| array_board::Player::new(text));
    let shapes = array_board::shape_table();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    group.bench_function("baseline", |bencher| {
        bencher.iter(|| (0..GAMES).map(|_| array_board::game(&players, &shapes, &mut rng)).sum::<usize>());
    });
    let weights: gomoku::Weights = text.parse().unwrap();
    let start = gomoku::Position::parse("h8", gomoku::Rule::Freestyle, 15).unwrap();
    let trial = Trial::starting_at(start, vec![weights.clone().into()], GAMES);
    group.bench_function("lines", |bencher| bencher.iter(|| trial.play(std::slice::from_ref(&weights), 1)));
}

fn generations(criterion: &mut Criterion) {
    let (points, locals) = (PointSet::standard().unwrap(), players(""));
    criterion
        .benchmark_group("points")
        .throughput(Throughput::Elements(30))
        .bench_function("30 players", |bencher| bencher.iter(|| points.mark(&locals)));
    let (mut evolution, fitness) = (Evolution::new(Settings::default()).unwrap(), [1.0; 30]);
    criterion
        .benchmark_group("breeding")
        .throughput(Throughput::Elements(30))
        .bench_function("30 children", |bencher| bencher.iter(|| evolution.advance(&fitness)));
}

criterion_group!(name = benches; config = harness::criterion(); targets = games, networks, gomoku_games, generations);
criterion_main!(benches);
