//! The evaluated book.

mod analysis;
#[cfg(feature = "cli")]
mod commands;
mod damage;
mod files;
mod growth;
mod negamax;
mod solving;

use std::fmt::Debug;

use dawnstone::book::{Book, Bookable, Growth, Plan};
use dawnstone::game::{Game, Record};
use dawnstone::gomoku::{self, Rule};
use dawnstone::othello;
use dawnstone::search::{Engine, Limits, Settings};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Rng;
use tempfile::TempDir;

const START: othello::Position = othello::Position::START;

fn renju(moves: &str) -> gomoku::Position {
    gomoku::Position::parse(moves, Rule::Renju, 15).unwrap()
}

fn engine<E: Engine>() -> E {
    E::build(Settings::default().with_hash_megabytes(2), None).unwrap()
}

fn depth(plies: u32) -> Limits {
    Limits::default().with_depth(plies)
}

fn new_book<G: Bookable>(start: &G) -> (TempDir, Book<G>) {
    let folder = tempfile::tempdir().unwrap();
    let book = Book::open_or_create(&folder, start).unwrap();
    (folder, book)
}

fn after<G: Game>(position: &G, mv: G::Move) -> G {
    let mut next = position.clone();
    next.try_play(mv).unwrap();
    next
}

fn random_game(plies: usize, seed: u64) -> Record<othello::Position> {
    let mut rng = Rng::seed_from_u64(seed);
    let mut record = Record::new(START);
    while let Some(&mv) = record.position().moves().choose(&mut rng).filter(|_| record.moves().len() < plies)
    {
        record.try_play(mv).unwrap();
    }
    record
}

fn grow<E: Engine<Game: Bookable>>(book: &Book<E::Game>, plan: Plan<E::Game>) -> usize {
    let mut engine = engine::<E>();
    let limits = plan.limits.clone();
    let mut growth = Growth::new(plan);
    let mut searches = 0;
    while let Some(jobs) = growth.next_jobs(book).unwrap() {
        searches += jobs.len();
        book.add_results(jobs.iter().filter_map(|job| job.run(&mut engine, &limits))).unwrap();
    }
    searches
}

/// Every position that links lead to from `start`, in some orientation.
fn positions<G: Bookable>(book: &Book<G>, start: &G) -> Vec<G> {
    let mut seen = std::collections::HashSet::new();
    let mut positions = vec![start.clone()];
    let mut index = 0;
    while let Some(position) = positions.get(index).cloned() {
        let links = book.lookup(&position).unwrap().moves.into_iter().filter(|book_move| book_move.is_link);
        let next = links.map(|link| after(&position, link.mv));
        positions.extend(next.filter(|next| seen.insert(dawnstone::library::canonical_key(next))));
        index += 1;
    }
    positions
}

/// All that the book says of those positions.
fn contents<G: Bookable>(book: &Book<G>, start: &G) -> impl PartialEq + Debug + use<G> {
    let found = |position: &G| (book.lookup(position).unwrap(), book.value(position).unwrap());
    positions(book, start).iter().map(found).collect::<Vec<_>>()
}
