//! A fast, embeddable Othello and Gomoku engine.
//!
//! ```
//! use dawnstone::search::{Limits, Settings};
//! use dawnstone::{gomoku, othello};
//!
//! let limits = Limits::default().with_depth(6);
//!
//! let position: othello::Position = "e6f4e3f6g5d6e7f5".parse()?;
//! let analysis = othello::Engine::new(Settings::default())?.analyze(&position, &limits);
//! assert_eq!(analysis.best, Some("c5".parse()?));
//!
//! let position = gomoku::Position::parse("h8g8 i8a1 j8a2 k8", gomoku::Rule::Renju, 15)?;
//! let analysis = gomoku::Engine::new(Settings::default())?.analyze(&position, &limits);
//! assert_eq!(analysis.best, Some("l8".parse()?));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Play, analyse, solve or review a game | [`othello`], [`gomoku`]; their limits and settings in [`search`] |
//! | Write a player, or a game of your own | [`game`] |
//! | Read and write game records | [`formats`] |
//! | Look up how each move has fared | [`library`] |
//! | Keep what the engine finds, and play from it | [`book`] |
//! | Rate players, ours or other programs | [`arena`] |
//! | Evolve a player, or train a network | [`learn`] |
//! | Step thousands of games together, for reinforcement learning | [`environment`] |
//! | Speak to a graphical board or a match runner | [`protocol`] |
//! | Plan in any state space; give a character a mind | [`statespace`], [`semantic`] |
//! | Write a file without putting another at risk | [`storage`] |
//! | Check that a change has left the searches alone | [`benchmark`] |
//! | Choose the vector instructions | [`simd`] |
//!
//! | Feature | Brings |
//! |---|---|
//! | `cli`, the default | The `dawnstone` program. Embed with `default-features = false`, and none of its dependencies is built. |
//! | `server`, which `cli` turns on | The module `server`: the board in the browser, and its JSON API |
//! | `python`, `capi`, `wasm` | The Python, C and WebAssembly bindings |
//! | `counters`, `tuning` | For work on the engine: where a search spends its time, and parameters that can be set as it runs |
//!
//! The searches need optimising to be usable. To have that in a development build, put `opt-level = 3` under
//! `[profile.dev.package.dawnstone]` in your `Cargo.toml`.

#![cfg_attr(
    test,
    allow(
        dead_code,
        unused_imports,
        unfulfilled_lint_expectations,
        reason = "the library's own build checks these"
    )
)]

// The unit tests declare the same modules as private ones.
#[cfg(test)]
include!("unit_tests.rs");

#[cfg(not(test))]
pub mod arena;
#[cfg(not(test))]
pub mod benchmark;
#[cfg(not(test))]
pub mod book;
#[cfg(all(feature = "capi", not(test)))]
mod capi;
#[cfg(not(test))]
pub mod environment;
#[cfg(not(test))]
pub mod formats;
#[cfg(not(test))]
pub mod game;
#[cfg(not(test))]
pub mod gomoku;
#[cfg(not(test))]
pub mod learn;
#[cfg(not(test))]
pub mod library;
#[cfg(not(test))]
pub mod othello;
#[cfg(not(test))]
pub mod protocol;
#[cfg(all(feature = "python", not(test)))]
mod python;
#[cfg(not(test))]
pub mod search;
#[cfg(not(test))]
pub mod semantic;
#[cfg(all(feature = "server", not(test)))]
pub mod server;
#[cfg(not(test))]
pub mod simd;
#[cfg(not(test))]
pub mod statespace;
#[cfg(not(test))]
pub mod storage;
#[cfg(all(feature = "wasm", target_family = "wasm", not(test)))]
mod wasm;

/// The manual's Rust is tested too.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;
    #[doc = include_str!("../book/src/books.md")]
    struct Books;
    #[doc = include_str!("../book/src/environments.md")]
    struct Environments;
    #[doc = include_str!("../book/src/gomoku.md")]
    struct Gomoku;
    #[doc = include_str!("../book/src/guide-embed.md")]
    struct EmbeddingGuide;
    #[doc = include_str!("../book/src/library.md")]
    struct Library;
    #[doc = include_str!("../book/src/networks.md")]
    struct Networks;
    #[doc = include_str!("../book/src/statespace.md")]
    struct StateSpace;
}
