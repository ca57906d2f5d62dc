//! Principal variation search (PVS), with iterative deepening and aspiration windows.
//!
//! The search prunes freely where scores are evaluations, but never where they are proofs: a node is lost only when
//! each of its moves has been searched, or is known to leave the opponent's VCF standing.

mod consultation;
mod cutoff_check;
mod job;
mod move_picker;
mod moves;
mod node;
mod root;
mod tt_entry;

use smallvec::SmallVec;

use super::Point;
use super::board::Board;
use super::tables::Tables;
use super::team::Task;
use crate::search::Meter;
use crate::simd::Backend;
use cutoff_check::Ancestors;
pub(super) use job::Purpose;
use move_picker::History;

/// The longest line that is searched, not counting a VCF at its end.
const MAX_PLY: usize = 128;
/// The last iteration.
const MAX_DEPTH: u32 = 60;

/// One thread's search.
struct Searcher<'a, S> {
    board: Board<'a, S>,
    meter: Meter<'a>,
    tables: Tables<'a>,
    task: Task<'a>,
    history: History,
    ancestors: Ancestors,
    /// The triangular PV table: for each ply, the principal variation (PV) from the current node there.
    pv: Vec<SmallVec<[Point; 32]>>,
    /// For each ply, the static evaluation of the current node there.
    static_scores: [i32; MAX_PLY],
    /// Natural logarithms times 16, for late move reductions.
    logarithms: [i32; 64],
}

impl<'a, S: Backend> Searcher<'a, S> {
    fn new(board: Board<'a, S>, meter: Meter<'a>, tables: Tables<'a>, task: Task<'a>) -> Self {
        let pv = vec![SmallVec::new(); MAX_PLY + 1];
        let logarithms = std::array::from_fn(|number| (16.0 * (number.max(1) as f64).ln()).round() as i32);
        Self {
            board,
            meter,
            tables,
            task,
            history: History::new(),
            ancestors: Ancestors::default(),
            pv,
            static_scores: [0; _],
            logarithms,
        }
    }
}
