//! Where a search spends its nodes and its time.
//!
//! A search calls [`enter_node`] at the top of each node, and [`count`] as things happen there. Without the `counters`
//! feature, both compile to nothing.

#[cfg(feature = "counters")]
mod recorder;

#[cfg(feature = "counters")]
pub use recorder::{Counters, with_counters, with_critical_path};

/// The searches that are counted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Routine {
    /// A game's principal variation search, by remaining depth.
    Pvs,
    /// Othello's shallow search with no transposition table, by remaining depth.
    Shallow,
    /// Othello's search to the end, by empty squares.
    Endgame,
    /// Gomoku's search for a victory by continuous fours, by ply.
    Vcf,
}

/// Something that happens at a node.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "counters"), expect(dead_code, reason = "only the recorder reads the fields"))]
pub(crate) enum Event {
    /// The node has looked itself up in a transposition table.
    TtProbe { hit: bool },
    /// A move has failed high.
    Cutoff { first_move: bool },
}

/// While this lives, events and time are charged to its node, but for those of the nodes below.
#[must_use]
pub(crate) struct NodeScope {
    #[cfg(feature = "counters")]
    _scope: recorder::Scope,
}

/// Counts a node of `routine` at `level`, which is its depth, its empty squares or its ply.
#[inline(always)]
#[cfg_attr(not(feature = "counters"), expect(unused_variables))]
pub(crate) fn enter_node(routine: Routine, level: u32) -> NodeScope {
    NodeScope {
        #[cfg(feature = "counters")]
        _scope: recorder::Scope::enter(routine, level),
    }
}

/// Counts an event at the node that was entered last.
#[inline(always)]
#[cfg_attr(not(feature = "counters"), expect(unused_variables))]
pub(crate) fn count(event: Event) {
    #[cfg(feature = "counters")]
    recorder::count(event);
}

/// Counts the nodes of a finished search that no two threads could have shared.
#[inline(always)]
#[cfg_attr(not(feature = "counters"), expect(unused_variables))]
pub(crate) fn count_critical_path(nodes: u64) {
    #[cfg(feature = "counters")]
    recorder::CRITICAL_PATH.fetch_add(nodes, std::sync::atomic::Ordering::Relaxed);
}
