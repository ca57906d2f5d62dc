//! Iterative-deepening alpha-beta.
//!
//! The search guesses freely about evaluations, but never about proofs: a node is lost only when
//! every one of its moves has been searched or is known to leave a win by fours standing.

mod moves;
mod node;
mod order;
mod parameters;
mod root;
mod tt;

use std::sync::atomic::AtomicBool;

use smallvec::SmallVec;

use super::Point;
use super::board::Board;
use crate::search::{Meter, TranspositionTable};
use crate::simd::Backend;
use order::History;
pub(super) use root::Root;

/// The longest line that is searched, leaving aside a win by fours at its end.
const MAX_PLY: usize = 128;
/// The last iteration.
pub(super) const MAX_DEPTH: u32 = 60;

/// One thread's search.
pub(super) struct Searcher<'a, S> {
    pub board: Board<'a, S>,
    pub meter: Meter<'a>,
    table: &'a TranspositionTable,
    /// Raised for the other threads when the first has finished.
    finished: &'a AtomicBool,
    history: History,
    /// For each ply, the best line from the node in hand.
    lines: Vec<SmallVec<[Point; 32]>>,
    /// Natural logarithms, times 16.
    logarithms: [i32; 64],
}

impl<'a, S: Backend> Searcher<'a, S> {
    pub fn new(
        board: Board<'a, S>,
        meter: Meter<'a>,
        table: &'a TranspositionTable,
        finished: &'a AtomicBool,
    ) -> Self {
        let lines = vec![SmallVec::new(); MAX_PLY + 1];
        let logarithms = std::array::from_fn(|number| (16.0 * (number.max(1) as f64).ln()).round() as i32);
        Self { board, meter, table, finished, history: History::new(), lines, logarithms }
    }
}
