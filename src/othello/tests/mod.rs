//! Every fast path against the plain one, on every tier that the machine has.

mod board;
mod engine;
mod evaluators;
mod lanes;
mod network;
mod notation;
mod plain;
#[path = "../../../tests/othello/positions.rs"]
mod positions;
mod solver;

pub(super) use positions::*;

use super::{Bitboard, Board, Position};
use crate::game::Game;
