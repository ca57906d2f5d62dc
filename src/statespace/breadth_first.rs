//! Breadth-first search, with breadth measured in cost.

use super::graph::{self, Priority};
use super::limits::Meter;
use super::{Limits, Problem, Report};

/// Finds the cheapest plan by widening evenly from the start. It never asks for an estimate.
///
/// Each layer holds the states of one cost, not of one number of steps, so a long cheap plan is found
/// before a short dear one.
///
/// ```
/// use dawnstone::statespace::{Closures, Limits, breadth_first};
///
/// let walk_or_fly = Closures::new(0, |&town: &u32| [(town + 1, 1), (3, 10)], |&town| town == 3);
/// assert_eq!(breadth_first(&walk_or_fly, &Limits::default()).plan?.states, [0, 1, 2, 3]);
/// # Ok::<(), dawnstone::statespace::Failure>(())
/// ```
pub fn breadth_first<P: Problem>(problem: &P, limits: &Limits) -> Report<P::State, P::Cost> {
    Meter::report(limits, |meter| graph::search(problem, Priority::Cost, meter))
}
