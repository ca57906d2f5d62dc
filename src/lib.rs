//! A fast, embeddable Othello and Gomoku engine.

pub mod arena;
pub mod formats;
pub mod game;
pub mod gomoku;
pub mod learn;
pub mod othello;
pub mod protocol;
pub mod search;
pub mod simd;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
