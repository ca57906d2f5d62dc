//! A fast, embeddable Othello and Gomoku engine.

pub mod game;
pub mod search;
pub mod simd;
