//! The record library.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod convert;
mod copies;
mod damage;
mod exports;
mod filters;
mod learning;
mod matching;
#[cfg(feature = "cli")]
mod outputs;
mod store;

use std::path::Path;

use dawnstone::formats::Transcript;
use dawnstone::game::{Color, Game, Outcome, Record};
use dawnstone::gomoku::{self, Rule};
use dawnstone::library::{Library, Matching, Recordable, Writer};
use dawnstone::othello;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use tempfile::TempDir;

const START: othello::Position = othello::Position::START;

fn empty(size: u8) -> gomoku::Position {
    gomoku::Position::new(Rule::Freestyle, size).unwrap()
}

/// A random game of at most `plies`, named by its seed. One that is cut short gets any result, or none.
fn random_game<G: Game>(from: &Record<G>, plies: usize, seed: u64) -> Transcript<G> {
    let (mut record, mut rng) = (from.clone(), Rng::seed_from_u64(seed));
    while let Some(&mv) = record.position().moves().choose(&mut rng).filter(|_| record.moves().len() < plies)
    {
        record.try_play(mv).unwrap();
    }
    let mut game = Transcript::new(record);
    let declared = [Outcome::Win(Color::Black), Outcome::Win(Color::White), Outcome::Draw]
        .get(rng.random_range(0..4))
        .copied();
    (game.black, game.outcome) = (Some(seed.to_string()), game.outcome.or(declared));
    game
}

fn othello_games(seeds: std::ops::Range<u64>) -> Vec<Transcript<othello::Position>> {
    seeds.map(|seed| random_game(&Record::new(START), 200, seed)).collect()
}

fn add<G: Recordable>(path: &Path, games: &[Transcript<G>]) {
    let mut writer = Writer::open(path, games[0].record.start()).unwrap();
    games.iter().for_each(|game| assert!(writer.add(game).unwrap()));
    writer.commit().unwrap();
}

fn library_of<G: Recordable>(games: &[Transcript<G>]) -> (TempDir, Library<G>) {
    let folder = tempfile::tempdir().unwrap();
    add(folder.path(), games);
    let library = Library::open(&folder).unwrap();
    (folder, library)
}

/// Whether the library has `game`'s line, and its move in each of its positions.
fn knows<G: Recordable>(library: &Library<G>, game: &Transcript<G>) -> bool {
    library.query(&game.record, Matching::Order).unwrap().games() > 0
        && game.record.steps().all(|(position, mv)| library.lookup(&position).unwrap().reply(mv).is_some())
}
