//! Othello: its engine, and the `dawnstone othello` commands, run as a user runs them.

#[cfg(feature = "cli")]
mod analysis;
#[cfg(feature = "cli")]
mod matches;
#[cfg(feature = "cli")]
mod names;
mod players;
mod positions;
#[cfg(feature = "cli")]
mod protocols;
#[cfg(feature = "cli")]
mod public_files;
mod search;
mod stored;
#[cfg(feature = "cli")]
mod training;

use dawnstone::game::Game;
use dawnstone::othello::{Bitboard, Board, Position};
use positions::{MUST_PASS, WIPE_OUT};
