//! The `dawnstone othello` commands, run as a user runs them.
#![cfg(feature = "cli")]

mod analysis;
mod matches;
mod names;
#[path = "../program/mod.rs"]
mod program;
mod protocols;
mod public_files;
mod stored;
mod training;

/// Black must pass; the game then goes on.
const MUST_PASS: &str = "d3c3b3b2f5a3a1c1";
/// Black takes all thirteen discs.
const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";
