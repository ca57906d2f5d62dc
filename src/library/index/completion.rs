//! Games with the same moves, and bringing the index up to date when one of them is completed.
//!
//! All such games are listed under one key. The second and later ones also have a key each, so that a completion
//! finds its game without reading the others.

use super::edges::{Company, Keep};
use super::route::{Route, Step};
use super::table::{Slot, Visit};
use super::{Index, Trouble};
use crate::library::fold::mix;
use crate::library::log::Log;

impl Index {
    /// The games under the [key of their moves](crate::library::entry::moves_key), the oldest first.
    pub fn games_with_moves(&self, key: u64) -> Result<Vec<u32>, Trouble> {
        let mut only_edge = None;
        self.for_each_edge(key, |edge| only_edge = Some(edge))?;
        let mut games =
            only_edge.into_iter().flat_map(|edge| self.games_of(edge)).collect::<Result<Vec<_>, _>>()?;
        games.reverse();
        Ok(games)
    }

    pub(super) fn record_moves(&mut self, route: &Route, visit: Visit) -> Result<(), Trouble> {
        match self.record(route.moves_key, visit, Keep::All)? {
            Company::NewKey => Ok(()),
            _ => self.put(self.seat(mix(route.moves_key, route.origin))?, Slot::One(visit)),
        }
    }

    /// Points the game that `route` completes to its new frame, and counts it under its new result. This is false
    /// if that game was lost to damage, and `route` must then be added as a game of its own.
    pub(super) fn complete(
        &mut self,
        log: &Log,
        route: &Route,
        positions: &[Step],
        line: &[Step],
    ) -> Result<bool, Trouble> {
        let game = match self.find(mix(route.moves_key, route.origin))? {
            Some(Slot::One(visit)) => Some(visit.game),
            _ => self.games_with_moves(route.moves_key)?.first().copied(),
        };
        let Some(game) = game else { return Ok(false) };
        let (origin, before) =
            self.read_game(log, game, |frame| Some((frame.origin(), frame.entry.outcome)))?;
        if origin != route.origin {
            return Ok(false);
        }
        self.update_game(game, route)?;
        if before != route.outcome {
            for &step in positions {
                self.recount(step, before, route.outcome)?;
            }
            // A line is stored only down to the first branch that its game has to itself.
            for &step in line {
                if self.recount(step, before, route.outcome)? == 1 {
                    break;
                }
            }
        }
        Ok(true)
    }
}
