//! Best-first search: the state that looks best is expanded next.

use super::graph::{self, Priority};
use super::limits::Meter;
use super::{Limits, Problem, Report};

/// A*: expands the state with the least cost so far plus estimate.
///
/// The plan is the cheapest if the estimate is never too high. An estimate that is up to *w* times too
/// high finds, usually much sooner, a plan at most *w* times too dear.
///
/// ```
/// use dawnstone::statespace::{Limits, a_star, bridge::Bridge};
///
/// assert_eq!(a_star(&Bridge::new(&[10, 5, 2, 1], 2)?, &Limits::default()).plan?.cost, 17);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn a_star<P: Problem>(problem: &P, limits: &Limits) -> Report<P::State, P::Cost> {
    Meter::report(limits, |meter| graph::search(problem, Priority::CostAndEstimate, meter))
}

/// Expands the state with the least estimate, whatever it cost to get there. It is quick to find a plan,
/// which need not be the cheapest.
///
/// ```
/// use dawnstone::statespace::{Closures, Limits, greedy_best_first};
///
/// let walk_or_fly = Closures::new(0, |&town: &u32| [(town + 1, 1), (3, 10)], |&town| town == 3);
/// let hurried = greedy_best_first(&walk_or_fly.with_estimate(|town| town.abs_diff(3)), &Limits::default());
/// assert_eq!(hurried.plan?.cost, 10);
/// # Ok::<(), dawnstone::statespace::Failure>(())
/// ```
pub fn greedy_best_first<P: Problem>(problem: &P, limits: &Limits) -> Report<P::State, P::Cost> {
    Meter::report(limits, |meter| graph::search(problem, Priority::Estimate, meter))
}
