//! Gomoku's board, judge, solver and search. With `DAWNSTONE_DATA` set, also the public file of fours.

mod harness;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use dawnstone::game::{Game, Record};
use dawnstone::gomoku::{Engine, Point, Position, Rule, Threats, Verdict};
use dawnstone::search::{Limits, Settings};
use rand::SeedableRng;
use rand::seq::IndexedRandom;

const SIZE: usize = 15;

fn engine() -> Engine {
    Engine::new(Settings::default()).unwrap()
}

/// Quick games of the engine against itself, each from four random stones near the centre.
fn games(rule: Rule, count: usize) -> Vec<Record<Position>> {
    let (mut engine, mut rng) = (engine(), rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1));
    let mut game = || {
        let mut record = Record::new(Position::new(rule, SIZE as u8).unwrap());
        for _ in 0..4 {
            let mut moves = record.position().moves();
            moves.retain(|mv| mv.column().abs_diff(7) <= 4 && mv.row().abs_diff(7) <= 4);
            record.try_play(*moves.choose(&mut rng).unwrap()).unwrap();
        }
        while let Some(best) = engine.analyze(record.position(), &Limits::default().with_nodes(500)).best {
            record.try_play(best).unwrap();
        }
        record
    };
    (0..count).map(|_| game()).collect()
}

/// The position `plies` before the end of each game that is long enough.
fn before_the_end(games: &[Record<Position>], plies: usize) -> Vec<Position> {
    let position =
        |game: &Record<Position>| Some(game.steps().nth(game.moves().len().checked_sub(plies)?)?.0);
    games.iter().filter_map(position).collect()
}

/// The plain board: 0 is empty, and 1 and 2 are the colours.
struct Array([[u8; SIZE]; SIZE]);

impl Array {
    const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

    /// How many stones of `color` follow a point in one direction.
    fn run(&self, (x, y): (usize, usize), (dx, dy): (isize, isize), color: u8) -> usize {
        let stone =
            |steps| self.0.get(y.wrapping_add_signed(dy * steps))?.get(x.wrapping_add_signed(dx * steps));
        (1..5).take_while(|&steps| stone(steps) == Some(&color)).count()
    }

    fn five_through(&self, at: (usize, usize), color: u8) -> bool {
        Self::DIRECTIONS
            .iter()
            .any(|&(dx, dy)| self.run(at, (dx, dy), color) + self.run(at, (-dx, -dy), color) >= 4)
    }

    fn five_anywhere(&self, color: u8) -> bool {
        let starts_five =
            |x, y| Self::DIRECTIONS.iter().any(|&direction| self.run((x, y), direction, color) == 4);
        (0..SIZE).any(|y| (0..SIZE).any(|x| self.0[y][x] == color && starts_five(x, y)))
    }

    /// Plays each game, checking for a win after every move, and takes it back. Counts the wins.
    fn replay(&mut self, games: &[&[Point]], wins: impl Fn(&Array, (usize, usize), u8) -> bool) -> usize {
        let mut won = 0;
        for game in games {
            for (ply, point) in game.iter().enumerate() {
                let (x, y, color) =
                    (usize::from(point.column()), usize::from(point.row()), 1 + ply as u8 % 2);
                self.0[y][x] = color;
                won += usize::from(wins(self, (x, y), color));
            }
            game.iter()
                .rev()
                .for_each(|point| self.0[usize::from(point.row())][usize::from(point.column())] = 0);
        }
        won
    }
}

/// As [`Array::replay`].
fn replay(position: &mut Position, games: &[&[Point]]) -> usize {
    let mut won = 0;
    for game in games {
        for &point in *game {
            position.play_unchecked(point);
            won += usize::from(matches!(position.outcome(), Some(dawnstone::game::Outcome::Win(_))));
        }
        game.iter().rev().for_each(|&point| position.undo_unchecked(point));
    }
    won
}

fn board(criterion: &mut Criterion) {
    let records = games(Rule::Freestyle, 1000);
    let games: Vec<_> = records.iter().map(Record::moves).collect();
    let (mut position, mut array) = (records[0].start().clone(), Array([[0; SIZE]; SIZE]));
    let anywhere = |array: &Array, _, color| array.five_anywhere(color);
    assert_eq!(replay(&mut position, &games), array.replay(&games, Array::five_through));
    assert_eq!(replay(&mut position, &games), array.replay(&games, anywhere));

    let mut group = criterion.benchmark_group("gomoku/make, check and undo");
    group.throughput(Throughput::Elements(games.iter().map(|game| game.len() as u64).sum()));
    group.bench_function("bit lanes", |bencher| bencher.iter(|| replay(black_box(&mut position), &games)));
    group.bench_function("array, from the move", |bencher| {
        bencher.iter(|| black_box(&mut array).replay(&games, Array::five_through))
    });
    group.bench_function("array, whole board", |bencher| {
        bencher.iter(|| black_box(&mut array).replay(&games, anywhere))
    });
}

fn judge(criterion: &mut Criterion) {
    let positions = before_the_end(&games(Rule::Renju, 100), 4);
    let mut group = criterion.benchmark_group("gomoku/judge");
    group.throughput(Throughput::Elements(positions.len() as u64));
    group.bench_function("all forbidden points", |bencher| {
        bencher.iter(|| positions.iter().map(|position| position.forbidden_points().len()).sum::<usize>())
    });
}

/// The positions of `gomoku/fours.jsonl`, if `DAWNSTONE_DATA` names the folder of public files.
fn public_fours() -> Option<Vec<Position>> {
    let path = std::path::Path::new(&std::env::var_os("DAWNSTONE_DATA")?).join("gomoku/fours.jsonl");
    let position = |line| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        Position::parse(case["position"].as_str().unwrap(), Rule::Freestyle, SIZE as u8).unwrap()
    };
    Some(std::fs::read_to_string(path).unwrap().lines().map(position).collect())
}

fn solver(criterion: &mut Criterion) {
    let (own, mut engine) = (before_the_end(&games(Rule::Freestyle, 100), 11), engine());
    let limits = Limits::default().with_nodes(1_000_000);
    let mut group = criterion.benchmark_group("gomoku/solve");
    let public = public_fours().map(|positions| ("fours.jsonl", Threats::Fours, positions));
    let own = [("fours", Threats::Fours, own.clone()), ("threes and fours", Threats::ThreesAndFours, own)];
    for (name, threats, positions) in own.into_iter().chain(public) {
        group.throughput(Throughput::Elements(positions.len() as u64));
        group.bench_function(name, |bencher| {
            bencher.iter_custom(|rounds| {
                let round = |_| {
                    engine.clear();
                    let started = std::time::Instant::now();
                    let verdicts =
                        positions.iter().map(|position| engine.solve(position, threats, &limits).verdict);
                    black_box(verdicts.filter(|verdict| *verdict == Verdict::None).count());
                    started.elapsed()
                };
                (0..rounds).map(round).sum()
            })
        });
    }
}

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("gomoku/search");
    for rule in [Rule::Freestyle, Rule::Renju] {
        let (positions, mut engine) = (before_the_end(&games(rule, 20), 20), engine());
        let mut search_all = || {
            engine.clear();
            let limits = Limits::default().with_nodes(100_000);
            positions.iter().map(|position| engine.analyze(position, &limits).nodes).sum()
        };
        group.throughput(Throughput::Elements(search_all()));
        group.bench_function(rule.to_string(), |bencher| bencher.iter(&mut search_all));
    }
}

criterion_group!(name = benches; config = harness::criterion(); targets = board, judge, solver, search);
criterion_main!(benches);
