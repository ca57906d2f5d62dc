//! A fast, embeddable Othello and Gomoku engine.

pub mod arena;
pub mod formats;
pub mod game;
pub mod gomoku;
pub mod learn;
pub mod library;
pub mod othello;
pub mod protocol;
pub mod search;
pub mod semantic;
pub mod simd;
pub mod statespace;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../book/src/library.md")]
struct LibraryChapter;
