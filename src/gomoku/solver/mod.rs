//! The threat solver, which proves a victory by continuous threats (VCT).
//!
//! Each of the attacker's [`moves`] makes a four or threatens a VCF. The defender plays every move that could hold: those
//! that spoil the threatened VCF, and all of its own fours. The search is depth-first proof-number search ([`dfpn`]),
//! and a win is then [shortened](win). The network only orders the work: it never ends a line or prunes a move.

mod dfpn;
mod moves;
mod proof_numbers;
mod subtree;
mod tt_entry;
mod win;

use super::Point;
use super::board::Board;
use super::point::INDICES;
use super::tables::Tables;
use super::team::Task;
use crate::game::Color;
use crate::search::{Halted, Meter};
use crate::simd::Backend;
pub(super) use moves::Attacks;
pub(crate) use subtree::Subtree;
pub(super) use subtree::VCT;
pub(super) use win::Win;

/// One thread's search for a win by one side.
pub(super) struct Solver<'s, 'a, S> {
    board: &'s mut Board<'a, S>,
    meter: &'s mut Meter<'a>,
    tables: Tables<'a>,
    task: Task<'a>,
    attacker: Color,
    attacks: Attacks,
    horizon: Horizon,
    /// The meter's count at which the solver is halted.
    last_node: u64,
    /// The countermove heuristic: for each defence, the move that last won after it.
    countermoves: [Option<Point>; INDICES],
}

/// How far the search goes. It is given as a number of empty points, which is the same from any root.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Horizon {
    None,
    /// The five must leave at least so many.
    Five(i32),
    /// The closing VCF must begin with at least so many.
    ClosingVcf(i32),
}

impl<'s, 'a, S: Backend> Solver<'s, 'a, S> {
    /// A solver for the side to move on `board`.
    pub fn new(
        board: &'s mut Board<'a, S>,
        meter: &'s mut Meter<'a>,
        tables: Tables<'a>,
        task: Task<'a>,
        attacks: Attacks,
    ) -> Self {
        let attacker = board.turn();
        let (horizon, last_node, countermoves) = (Horizon::None, u64::MAX, [None; INDICES]);
        Solver { board, meter, tables, task, attacker, attacks, horizon, last_node, countermoves }
    }

    /// This solver, attacking for the side that is not to move.
    pub fn for_opponent(self) -> Self {
        Solver { attacker: !self.board.turn(), ..self }
    }

    /// Halts the solver after so many more nodes. The transposition table keeps its work for a later call.
    pub fn allow(&mut self, nodes: u64) {
        self.last_node = self.meter.nodes().saturating_add(nodes);
    }

    /// What `search` finds after a move on `point`.
    #[inline(always)]
    fn search_after<T>(
        &mut self,
        point: Point,
        search: impl FnOnce(&mut Self) -> Result<T, Halted>,
    ) -> Result<T, Halted> {
        self.meter.visit()?;
        if self.meter.nodes() > self.last_node || self.task.is_ended() {
            return Err(Halted);
        }
        self.tables.cache.prefetch_estimate(self.board.position.key_after(point));
        let undo = self.board.play(point);
        let found = search(self);
        self.board.undo(&undo);
        found
    }

    /// The most plies that a win from this position may take.
    #[inline(always)]
    fn max_plies(&self) -> u32 {
        match self.horizon {
            Horizon::Five(empties) => (self.board.position.empties() - empties).max(0) as u32,
            Horizon::None | Horizon::ClosingVcf(_) => u32::MAX,
        }
    }

    /// Whether the attacker, who is to move, has time for a move before its VCF.
    #[inline(always)]
    fn may_threaten(&self) -> bool {
        match self.horizon {
            Horizon::None => true,
            Horizon::Five(_) => self.max_plies() >= 5,
            Horizon::ClosingVcf(empties) => self.board.position.empties() > empties,
        }
    }
}
