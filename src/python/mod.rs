//! `dawnstone._native`, on which the Python package in `python/` is built.
//!
//! It deals in plain values and exact arrays. The package gives them their names, defaults and documentation,
//! and turns what a user passes into what is expected here. A result with several parts is a dict, whose keys are
//! the fields of the package's class for it.

mod arena;
mod batch;
mod board;
mod book;
mod bulk;
mod data;
mod engine;
mod errors;
mod evolution;
mod fitness;
mod games;
mod library;
mod player;
mod progress;
mod semantic;
mod split;
mod statespace;
mod tree;
mod tree_files;
mod waiting;

#[pyo3::pymodule(name = "_native")]
mod native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{
        arena::{Tally, play_games, record_name, selfplay_into, tell_apart},
        batch::{Batch, Versus},
        board::Board,
        book::{Book, Growth, run_book_jobs},
        bulk::{evaluate_bitboards, examine_bitboards, examine_boards},
        engine::Engine,
        evolution::{Evolution, settings_text},
        fitness::{Trial, Weights},
        games::Games,
        library::{Library, Writer},
        player::{Player, library_of},
        semantic::Network,
        split::SplitSolve,
        statespace::search,
        tree::Tree,
        tree_files::{convert, read_trees, write_trees},
    };
    use crate::simd::Tier;

    #[pymodule_init]
    fn add_constants(module: &Bound<PyModule>) -> PyResult<()> {
        module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
        module.add("SIMD", Tier::from_env()?.to_string())?;
        module.add("MAX_GAMES", crate::environment::MAX_GAMES)?;
        module.add("MAX_THREADS", crate::search::Settings::MAX_THREADS)
    }
}
