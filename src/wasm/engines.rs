//! What lasts from one request to the next: an engine for each game, and the flag that stops its search.

use std::cell::RefCell;

use super::Fallible;
use crate::arena::Playable;
use crate::search::{Engine, Settings, Stop};
use crate::{gomoku, othello};

/// Both games' tables and networks must fit in the 4 GB that a module can address.
const MAX_HASH_MEGABYTES: usize = 1024;

#[derive(Default)]
pub(super) struct Engines {
    settings: Settings,
    othello: Option<othello::Engine>,
    gomoku: Option<gomoku::Engine>,
}

thread_local! {
    static ENGINES: RefCell<Engines> = RefCell::default();
    static STOP: RefCell<Stop> = RefCell::default();
}

/// A game that has a place among the [`Engines`].
pub(super) trait Hosted: Playable {
    fn slot(engines: &mut Engines) -> &mut Option<Self::Engine>;
}

impl Hosted for othello::Position {
    fn slot(engines: &mut Engines) -> &mut Option<othello::Engine> {
        &mut engines.othello
    }
}

impl Hosted for gomoku::Position {
    fn slot(engines: &mut Engines) -> &mut Option<gomoku::Engine> {
        &mut engines.gomoku
    }
}

fn with_engines<T>(work: impl FnOnce(&mut Engines) -> Fallible<T>) -> Fallible<T> {
    ENGINES.with(|engines| {
        work(&mut *engines.try_borrow_mut().map_err(
            |_| "the engine is searching: a callback cannot start another search on it or reset it",
        )?)
    })
}

/// Sets the size of the transposition table that each game's engine will have.
pub(super) fn configure(hash_megabytes: usize) -> Fallible<()> {
    if !(1..=MAX_HASH_MEGABYTES).contains(&hash_megabytes) {
        return Err(format!("hash is {hash_megabytes}: expected 1 to {MAX_HASH_MEGABYTES} MB").into());
    }
    with_engines(|engines| {
        *engines = Engines {
            settings: Settings::default().with_hash_megabytes(hash_megabytes),
            ..Engines::default()
        };
        Ok(())
    })
}

pub(super) fn clear() -> Fallible<()> {
    with_engines(|engines| {
        engines.othello.iter_mut().for_each(Engine::clear);
        engines.gomoku.iter_mut().for_each(Engine::clear);
        Ok(())
    })
}

/// Runs `search` on the game's engine, which is made at its first use, with a flag that [`stop`] raises.
pub(super) fn search<G: Hosted, T>(search: impl FnOnce(&mut G::Engine, &Stop) -> T) -> Fallible<T> {
    with_engines(|engines| {
        let settings = engines.settings;
        let engine = match G::slot(engines) {
            Some(engine) => engine,
            empty => empty.insert(G::Engine::build(settings, None)?),
        };
        let stop = Stop::default();
        STOP.set(stop.clone());
        Ok(search(engine, &stop))
    })
}

pub(super) fn stop() {
    STOP.with_borrow(Stop::raise);
}
