//! Principal variation search (PVS), with iterative deepening and aspiration windows.
//!
//! The search prunes freely where scores are evaluations, but never where they are proofs: a node is lost only when
//! each of its moves has been searched, or is known to leave the opponent's VCF standing.

mod move_picker;
mod moves;
mod node;
mod parameters;
mod root;
mod tt_entry;

use std::sync::atomic::AtomicBool;

use smallvec::SmallVec;

use super::Point;
use super::board::Board;
use crate::search::{Meter, TranspositionTable};
use crate::simd::Backend;
use move_picker::History;
#[cfg(feature = "tuning")]
pub(crate) use parameters::PARAMETERS;
pub(super) use root::Root;

/// The longest line that is searched, not counting a VCF at its end.
const MAX_PLY: usize = 128;
/// The last iteration.
pub(super) const MAX_DEPTH: u32 = 60;

/// One thread's search.
pub(super) struct Searcher<'a, S> {
    pub board: Board<'a, S>,
    pub meter: Meter<'a>,
    table: &'a TranspositionTable,
    /// Stops the Lazy SMP helper threads when the main thread has finished.
    finished: &'a AtomicBool,
    history: History,
    /// The triangular PV table: for each ply, the principal variation (PV) from the current node there.
    pv: Vec<SmallVec<[Point; 32]>>,
    /// Natural logarithms times 16, for late move reductions.
    logarithms: [i32; 64],
}

impl<'a, S: Backend> Searcher<'a, S> {
    pub fn new(
        board: Board<'a, S>,
        meter: Meter<'a>,
        table: &'a TranspositionTable,
        finished: &'a AtomicBool,
    ) -> Self {
        let pv = vec![SmallVec::new(); MAX_PLY + 1];
        let logarithms = std::array::from_fn(|number| (16.0 * (number.max(1) as f64).ln()).round() as i32);
        Self { board, meter, table, finished, history: History::new(), pv, logarithms }
    }
}
