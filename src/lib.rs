//! A fast, embeddable Othello and Gomoku engine.

pub mod arena;
#[cfg(feature = "capi")]
mod capi;
#[cfg_attr(not(feature = "python"), allow(dead_code, unused_imports, unused_macros))]
mod environment;
pub mod formats;
pub mod game;
pub mod gomoku;
pub mod learn;
pub mod library;
pub mod othello;
pub mod protocol;
#[cfg(feature = "python")]
mod python;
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
