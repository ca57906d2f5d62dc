//! Lines of play, for matching by order.
//!
//! The lines form a tree, whose nodes lie in the table beside the positions. The tree is stored only as deep
//! as games share it: a branch that one game has to itself is read from that game in the log.

use std::iter::Skip;

use super::edges::{Company, Edge, Keep};
use super::route::{Line, Step};
use super::table::Visit;
use super::{Index, Trouble};
use crate::library::log::Log;

impl Index {
    pub(super) fn record_line(&mut self, log: &Log, steps: &[Step], visit: Visit) -> Result<(), Trouble> {
        // The game that had this branch to itself goes down beside the new one, until they part.
        let mut companion: Option<(Skip<_>, Visit)> = None;
        for (ply, &(key, code)) in steps.iter().enumerate() {
            if let Some((rest, other)) = &mut companion {
                let (_, code) = rest.next().ok_or(Trouble::Damaged)?;
                self.record(key, Visit { code, ..*other }, Keep::First)?;
            }
            match self.record(key, Visit { code, ..visit }, Keep::First)? {
                Company::NewKey | Company::NewMove => break,
                Company::One(game) if companion.is_none() => {
                    let (line, outcome) = self.line_of(log, game)?;
                    companion = Some((line.into_steps().skip(ply + 1), Visit { code, outcome, game }));
                }
                Company::One(_) | Company::Several => {}
            }
        }
        Ok(())
    }

    fn line_of(&self, log: &Log, game: u32) -> Result<(Line, usize), Trouble> {
        self.read_game(log, game, |frame| Some((frame.entry.line()?, frame.entry.outcome)))
    }

    /// Gives `each` the edges out of the end of the line with these `steps`.
    pub fn for_each_edge_after(
        &self,
        log: &Log,
        steps: &[Step],
        mut each: impl FnMut(Edge),
    ) -> Result<(), Trouble> {
        // The stored nodes are the first few.
        let (mut stored, mut beyond) = (0, steps.len());
        while stored < beyond {
            let middle = stored.midpoint(beyond);
            if self.find(steps[middle].0)?.is_some() {
                stored = middle + 1;
            } else {
                beyond = middle;
            }
        }
        let Some(&(key, code)) = steps[..stored].last() else { return Ok(()) };
        if stored == steps.len() {
            return self.for_each_edge(key, each);
        }
        let mut branch = None;
        self.for_each_edge(key, |edge| branch = branch.or((edge.code == code).then_some(edge.games)))?;
        if let Some(game) = branch
            && let (other, outcome) = self.line_of(log, game)?
            && let Some((key, code)) = other.into_steps().nth(steps.len() - 1)
            && key == steps[steps.len() - 1].0
        {
            each(Edge::of(Visit { code, outcome, game }, 0));
        }
        Ok(())
    }
}
