//! Gomoku, tested through its public interface against plain versions of the judge and the solver.

mod commands;
mod engine;
mod exhaustive;
mod judge;
mod network;
mod notation;
mod plain;
mod public_files;
mod solver;
mod tactics;
mod training;

use dawnstone::game::Game;
use dawnstone::gomoku::{Engine, Point, Position, Rule};
use dawnstone::search::Settings;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

fn rng(seed: u64) -> Rng {
    Rng::seed_from_u64(seed)
}

fn engine() -> Engine {
    Engine::new(Settings::default().with_hash_megabytes(2)).unwrap()
}

fn position(text: &str, rule: Rule) -> Position {
    Position::parse(text, rule, 15).unwrap()
}

fn point(text: &str) -> Point {
    text.parse().unwrap()
}

fn after(position: &Position, moves: &[Point]) -> Position {
    let mut position = position.clone();
    moves.iter().for_each(|&mv| position.try_play(mv).unwrap());
    position
}

/// An unfinished game of up to `plies` random moves, huddled in a square of seven somewhere on the board.
fn scuffle(rule: Rule, size: u8, plies: usize, rng: &mut Rng) -> Position {
    let mut position = Position::new(rule, size).unwrap();
    let center = *position.moves().choose(rng).unwrap();
    for _ in 0..plies {
        let mut moves = position.moves();
        moves.retain(|mv| mv.column().abs_diff(center.column()) <= 3 && mv.row().abs_diff(center.row()) <= 3);
        let next = moves.choose(rng).map(|&mv| after(&position, &[mv]));
        position = next.filter(|next| next.outcome().is_none()).unwrap_or(position);
    }
    position
}
