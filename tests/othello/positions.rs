//! Positions to test on. The library's own tests share this file.

use rand::seq::IndexedRandom;
use rand::{Rng as _, RngExt, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::{Bitboard, Board, Game, Position};

/// Black must pass; the game then goes on.
pub const MUST_PASS: &str = "d3c3b3b2f5a3a1c1";
/// Black takes all thirteen discs.
pub const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(SplitMix64::seed_from_u64(seed).next_u64())
}

/// Every position of a random game.
pub fn random_game(seed: u64) -> Vec<Position> {
    let mut rng = rng(seed);
    let next = |position: &Position| {
        let mut next = *position;
        next.try_play(*position.moves().choose(&mut rng)?).unwrap();
        Some(next)
    };
    std::iter::successors(Some(Position::START), next).collect()
}

/// A position of a random game with `empties` empty squares, or its last if it ends sooner.
pub fn random_position(seed: u64, empties: u32) -> Position {
    let game = random_game(seed);
    *game.iter().find(|position| position.board().empties().len() == empties).or(game.last()).unwrap()
}

/// Boards from games, and boards of scattered discs that no game reaches.
pub fn boards(games: u64) -> Vec<Board> {
    let mut rng = rng(7);
    let mut scattered = |_| {
        let mut dense = || (0..rng.random_range(1..5)).fold(0, |bits, _| bits | rng.random::<u64>());
        let (occupied, opponent) = (dense(), dense());
        Board::new(Bitboard(occupied & !opponent), Bitboard(occupied & opponent)).unwrap()
    };
    let played = (0..games).flat_map(random_game).map(|position| position.board());
    played.chain((0..games * 60).map(&mut scattered)).collect()
}
