//! The searches under the [`Engine`](super::Engine): to a depth with an evaluator, and to the end.
//!
//! Both are fail-soft, and nearly all their work is in null-window *tests*, which only ask whether a
//! board scores more than `alpha`. A result above `alpha` is a lower bound on the true score, and any
//! other is an upper bound. At full [`Confidence`], both give exactly what plain minimax gives.

mod children;
mod confidence;
mod endgame;
mod glance;
mod known;
mod last_moves;
mod midgame;
mod near_end;
mod node;

pub(super) use confidence::Confidence;
pub(super) use endgame::Endgame;
use known::Known;
pub(super) use midgame::Midgame;
pub(super) use near_end::Cache;
pub(super) use node::{Judge, Node};

use super::Board;
use crate::search::Key;

/// Beyond any score, in discs or in hundredths.
pub(super) const INFINITY: i32 = 30_000;

/// Three Feistel rounds. They permute the 128 bits of a board, so no two boards share a key.
#[inline(always)]
fn key(board: Board) -> Key {
    let scramble = |word: u64| {
        let product = u128::from(word ^ 0x2545_f491_4f6c_dd1d) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    };
    let half = board.mover ^ scramble(board.opponent);
    let check = board.opponent ^ scramble(half);
    Key { place: half ^ scramble(check), check }
}
