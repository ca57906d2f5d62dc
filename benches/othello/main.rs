//! Othello's hot paths. `DAWNSTONE_SIMD` picks the tier.

mod baseline;
#[path = "../harness.rs"]
mod harness;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dawnstone::game::Game;
use dawnstone::othello::*;
use dawnstone::search::{Limits, Settings, Stop, alpha_beta};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

/// The positions of twenty random games.
fn positions() -> Vec<Position> {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut next = |position: &Position| {
        let mut next = *position;
        next.try_play(*position.moves().choose(&mut rng)?).ok().map(|()| next)
    };
    (0..20)
        .flat_map(|_| std::iter::successors(Some(Position::START), &mut next).collect::<Vec<_>>())
        .collect()
}

fn with_empties(empties: u32) -> Vec<Position> {
    positions().into_iter().filter(|position| position.board().empties().len() == empties).take(8).collect()
}

/// Times `work` on each of `inputs`.
fn each<T: Copy, R>(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    inputs: &[T],
    mut work: impl FnMut(T) -> R,
) {
    criterion.benchmark_group(group).throughput(Throughput::Elements(inputs.len() as u64)).bench_function(
        name,
        |bencher| {
            bencher.iter(|| inputs.iter().for_each(|&input| _ = black_box(work(black_box(input)))));
        },
    );
}

fn board(criterion: &mut Criterion) {
    let boards: Vec<Board> = positions().iter().map(Position::board).collect();
    let moves: Vec<_> = boards
        .iter()
        .flat_map(|&board| board.legal_moves().iter().map(move |square| (board, square)))
        .collect();
    each(criterion, "moves", "baseline", &boards, |board| {
        baseline::moves(board.mover().0, board.opponent().0)
    });
    each(criterion, "moves", "dawnstone", &boards, Board::legal_moves);
    each(criterion, "flips", "baseline", &moves, |(board, square)| {
        baseline::flips(board.mover().0, board.opponent().0, Bitboard::from(square).0)
    });
    each(criterion, "flips", "dawnstone", &moves, |(board, square)| board.flips(square));
    each(criterion, "stability", "dawnstone", &boards, Board::stable_discs);

    let table = Table::default();
    each(criterion, "evaluators", "greedy", &boards, |board| board.evaluate(&Greedy));
    each(criterion, "evaluators", "table", &boards, |board| board.evaluate(&table));
    each(criterion, "evaluators", "situation", &boards, |board| board.evaluate(&Situation));
    let network = Network::default();
    each(criterion, "evaluators", "network", &boards, |board| board.evaluate(&network));
}

/// Times `search` on each of `positions`, and gives its throughput in the nodes that it returns.
fn each_search(
    criterion: &mut Criterion,
    group: &str,
    name: &str,
    positions: &[Position],
    mut search: impl FnMut(&Position) -> u64,
) {
    let mut search_all = || positions.iter().map(&mut search).sum();
    let mut group = criterion.benchmark_group(group);
    group.throughput(Throughput::Elements(search_all()));
    group.bench_function(name, |bencher| bencher.iter(&mut search_all));
}

fn search(criterion: &mut Criterion) {
    let mut engine = Engine::new(Settings::default().with_hash_megabytes(1)).unwrap();
    let middles = with_empties(36);
    each_search(criterion, "search", "alpha-beta", &middles, |position| {
        alpha_beta(position, 6, &|leaf: &Position| leaf.board().evaluate(&Situation).hundredths()).nodes
    });
    for (name, depth) in [("engine", 6), ("engine, depth 12", 12)] {
        each_search(criterion, "search", name, &middles, |position| {
            engine.clear();
            engine.analyze(position, &Limits::default().with_depth(depth)).nodes
        });
    }
    for empties in [16, 20] {
        each_search(criterion, "solver", &format!("{empties} empties"), &with_empties(empties), |position| {
            engine.clear();
            engine.solve(position, Goal::default(), &Limits::default()).unwrap().nodes
        });
    }
}

fn games(criterion: &mut Criterion) {
    const GAMES: u64 = 1 << 14;
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    each(criterion, "perft", "depth 9", &[Board::START], |board| perft(board, 9, &Stop::default()));
    let mut group = criterion.benchmark_group("playouts");
    group.throughput(Throughput::Elements(GAMES));
    group.bench_function("baseline", |bencher| bencher.iter(|| baseline::playouts(GAMES)));
    group.bench_function("dawnstone", |bencher| bencher.iter(|| playouts(Board::START, GAMES, 1)));
}

criterion_group!(name = benches; config = harness::criterion(); targets = board, search, games);
criterion_main!(benches);
