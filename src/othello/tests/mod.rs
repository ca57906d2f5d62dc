//! Every fast path against the plain one, on every tier that the machine has.

mod board;
mod evaluators;
mod lanes;
mod network;
mod notation;
mod plain;
mod search;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Board, Position};
use crate::game::{Game, stream};

/// Black must pass; the game then goes on.
const MUST_PASS: &str = "d3c3b3b2f5a3a1c1";
/// Black takes all thirteen discs.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

/// Every position of a random game.
fn random_game(seed: u64) -> Vec<Position> {
    let mut rng = stream(seed, 0);
    let next = |position: &Position| {
        let mut next = *position;
        next.try_play(*position.moves().choose(&mut rng)?).unwrap();
        Some(next)
    };
    std::iter::successors(Some(Position::START), next).collect()
}

/// A position of a random game with `empties` empty squares, or its last if it ends sooner.
fn random_position(seed: u64, empties: u32) -> Position {
    let game = random_game(seed);
    *game.iter().find(|position| position.board().empties().len() == empties).or(game.last()).unwrap()
}

/// Boards from games, and boards of scattered discs that no game reaches.
fn boards(games: u64) -> Vec<Board> {
    let mut rng = stream(7, 0);
    let mut scattered = |_| {
        let mut dense = || (0..rng.random_range(1..5)).fold(0, |bits, _| bits | rng.random::<u64>());
        let (occupied, opponent) = (dense(), dense());
        Board { mover: occupied & !opponent, opponent: occupied & opponent }
    };
    let played = (0..games).flat_map(random_game).map(|position| position.board());
    played.chain((0..games * 60).map(&mut scattered)).collect()
}
