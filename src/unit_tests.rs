//! The root of the unit tests, in place of `lib.rs`.
//!
//! Under that root nearly the whole library would be compiled a second time, since whatever a public generic function
//! calls is kept. Here the modules are private, so only what the tests reach is compiled.

#![allow(
    dead_code,
    unused_imports,
    unfulfilled_lint_expectations,
    reason = "the library's own build checks these"
)]

mod arena;
mod environment;
mod formats;
mod game;
mod gomoku;
mod learn;
mod library;
mod othello;
mod protocol;
mod search;
mod simd;
mod storage;
