//! The searches under the [`Engine`](super::Engine): to a depth with an evaluator, and to the end.
//!
//! Both are fail-soft, and nearly all their work is in null-window *tests*, which only ask whether a
//! board scores more than `alpha`. A result above `alpha` is a lower bound on the true score, and any
//! other is an upper bound. Both give exactly what plain minimax gives.

mod children;
mod endgame;
mod glance;
mod last_moves;
mod midgame;
mod near_end;

pub(super) use endgame::Endgame;
pub(super) use glance::leaf_score;
pub(super) use midgame::Midgame;
pub(super) use near_end::Cache;

use super::{Board, Square};
use crate::search::{Entry, Key};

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

/// What an entry settles about a test against `alpha`.
#[inline(always)]
fn verdict(entry: Entry, alpha: i32) -> Option<i32> {
    let (lower, upper) = (entry.lower.into(), entry.upper.into());
    if lower > alpha { Some(lower) } else { (upper <= alpha).then_some(upper) }
}

#[inline(always)]
fn best_square(entry: Entry) -> Square {
    Square::from_low_bits(entry.best.into())
}

/// What is `known` of a board, narrowed by a test against `alpha` that gave `score` for `best`.
#[inline(always)]
fn narrowed(known: Option<Entry>, alpha: i32, (score, best): (i32, Square), depth: u32) -> Entry {
    let blank = Entry::new(-INFINITY as i16, INFINITY as i16, best.index() as u16, depth as u8);
    let mut entry = known.unwrap_or(blank);
    if score > alpha {
        (entry.lower, entry.best) = (score as i16, blank.best);
    } else {
        entry.upper = score as i16;
    }
    entry
}
