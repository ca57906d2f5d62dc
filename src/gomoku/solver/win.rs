//! Finding a win, shortening it, and playing it out.

use super::proof_numbers::{ProofNumbers, Status};
use super::{Attacks, Horizon, Solver};
use crate::gomoku::parameters::deepening_share;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::{Point, PointSet};
use crate::search::{Budget, Halted};
use crate::simd::Backend;

/// The nodes of the first turn of df-pn with no horizon. Each later one is half as long again.
const FIRST_TURN_NODES: u64 = 256;

/// A proved win.
#[derive(Clone)]
pub struct Win {
    /// The most plies to the five.
    pub plies: i32,
    /// Both sides' moves against a stubborn defence, up to the five.
    pub line: Vec<Point>,
}

impl<S: Backend> Solver<'_, '_, S> {
    /// A win that begins with one of `allowed`, if there is any.
    ///
    /// With no horizon, df-pn follows the likely attacks to any depth, and is slow to try an unlikely one that wins at
    /// once. So it takes turns with iterative deepening.
    pub fn win(&mut self, allowed: &PointSet) -> Result<Option<Win>, Halted> {
        let mut plies = 2;
        let mut nodes = FIRST_TURN_NODES;
        loop {
            if let Some(status) = self.turn(nodes, |solver| solver.solve_root(allowed))? {
                return self.play_out(status);
            }
            let deepening_nodes = nodes / 16 * deepening_share() as u64;
            if let Some(status) =
                self.turn(deepening_nodes, |solver| solver.deepen(allowed, &mut plies, u32::MAX))?
            {
                return self.play_out(status);
            }
            nodes += nodes / 2;
        }
    }

    /// What `search` finds within so many `nodes`, or `None` if it needs more.
    fn turn(
        &mut self,
        nodes: u64,
        search: impl FnOnce(&mut Self) -> Result<Status, Halted>,
    ) -> Result<Option<Status>, Halted> {
        let turn_ends = self.meter.nodes() + nodes;
        let last_node = self.last_node;
        self.last_node = last_node.min(turn_ends);
        let status = search(self);
        self.last_node = last_node;
        let is_only_out_of_turn =
            self.meter.nodes() <= last_node && !self.task.is_ended() && !self.meter.is_spent();
        match status {
            Err(Halted) if is_only_out_of_turn => Ok(None),
            status => status.map(Some),
        }
    }

    /// Such a win in fewer than `plies`.
    pub fn shorter_win(&mut self, allowed: &PointSet, plies: i32) -> Result<Option<Win>, Halted> {
        // A complete search for VCFs cannot tell that there is none within a horizon.
        debug_assert!(self.attacks != Attacks::All);
        self.horizon = Horizon::Five(self.board.position.empties() - (plies - 1));
        let status = self.solve_root(allowed);
        self.horizon = Horizon::None;
        self.play_out(status?)
    }

    /// The win with the fewest plies before its closing VCF, by iterative deepening. If there is none within `max_plies`
    /// but could be one beyond, the search counts as halted.
    pub fn shallowest_win(&mut self, allowed: &PointSet, max_plies: u32) -> Result<Option<Win>, Halted> {
        let status = self.deepen(allowed, &mut 0, max_plies)?;
        self.play_out(status)
    }

    /// Deepens from so many `plies` before the closing VCF, and leaves there the number that it has reached.
    fn deepen(&mut self, allowed: &PointSet, plies: &mut u32, max_plies: u32) -> Result<Status, Halted> {
        while *plies <= max_plies.saturating_add(1) {
            self.horizon = Horizon::ClosingVcf(self.board.position.empties() - *plies as i32);
            let status = self.solve_root(allowed);
            self.horizon = Horizon::None;
            match status? {
                Status::Held { truncated: true } => *plies += 2,
                status => return Ok(status),
            }
        }
        Err(Halted)
    }

    /// Whether the side to move, which must be the defender, loses by a move on `point`.
    pub fn refutes(&mut self, point: Point) -> Result<bool, Halted> {
        if self.board.makes(self.board.turn(), point, Threat::Five) {
            return Ok(false);
        }
        let status = self.search_after(point, |solver| solver.visit(ProofNumbers::NO_THRESHOLD))?;
        Ok(matches!(status, Status::Won { .. }))
    }

    fn play_out(&mut self, status: Status) -> Result<Option<Win>, Halted> {
        let Status::Won { plies, best: Some(first) } = status else { return Ok(None) };
        // The nodes that were allowed are for finding the win.
        let last_node = std::mem::replace(&mut self.last_node, u64::MAX);
        let mut line = Vec::new();
        let mut undos = Vec::new();
        let mut next = Ok(Some(first));
        while let Ok(Some(point)) = next {
            line.push(point);
            if self.board.makes(self.board.turn(), point, Threat::Five) {
                break;
            }
            undos.push(self.board.play(point));
            next = self.next_move();
        }
        for undo in undos.iter().rev() {
            self.board.undo(undo);
        }
        self.last_node = last_node;
        next?;
        self.board.finish(self.attacker, &mut line);
        Ok(Some(Win { plies: plies.into(), line }))
    }

    /// The next move in a won position. `None` where the rest is a VCF.
    fn next_move(&mut self) -> Result<Option<Point>, Halted> {
        let budget = Budget::unlimited();
        let mover = self.board.turn();
        let stored = self.probe_tt(self.board.position.key(), u32::MAX);
        let has_four = |color| self.board.count(color, Threat::Five) > 0;
        if mover == self.attacker
            && !has_four(mover)
            && !has_four(!mover)
            && let Some(vcf) = self.board.shortest_quick_vcf(&mut budget.meter())?
            && !matches!(stored, Some(Status::Won { plies, .. }) if i32::from(plies) < vcf.plies())
        {
            return Ok(None);
        }
        // If the table has lost the proof, it is found again.
        match self.visit(ProofNumbers::NO_THRESHOLD)? {
            Status::Won { best: Some(point), .. } if self.board.position.is_empty(point) => Ok(Some(point)),
            _ => Ok(None),
        }
    }
}
