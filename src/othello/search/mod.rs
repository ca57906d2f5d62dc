//! The searches under the [`Engine`](super::Engine): [`Midgame`] to a depth, and [`Endgame`] to the end of the game.
//!
//! Nearly all their work is in *null-window* searches, whose window is `(alpha, alpha + 1)`: they only ask
//! whether a board scores more than `alpha`. Both are *fail-soft*. A result above `alpha` (a fail high) is a
//! lower bound on the true score, and any other (a fail low) is an upper bound. At full [`Confidence`], both
//! give exactly what plain minimax gives.

mod cost_meter;
mod endgame;
mod endgame_ordering;
mod last_moves;
mod midgame;
mod move_picker;
mod near_end;
mod node;
mod probcut;
mod shallow;
mod tt_entry;

pub(crate) use cost_meter::{CostMeter, MoveCost};
pub(super) use endgame::Endgame;
pub(crate) use endgame_ordering::Effort;
pub(super) use midgame::Midgame;
pub(crate) use near_end::NEAR_END_EMPTIES;
pub(super) use near_end::NearEndCache;
pub(super) use node::Node;
pub(super) use probcut::Confidence;
pub(super) use shallow::ShallowSearch;
pub(super) use tt_entry::{TtEntry, is_guess, key};

/// Beyond any score, in discs or in hundredths.
pub(super) const INFINITY: i32 = 30_000;
