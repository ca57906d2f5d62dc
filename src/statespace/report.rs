//! What a search answers.

/// What a search found, and how much work it took.
///
/// ```
/// use dawnstone::statespace::{Closures, Failure, Limits, Reason, breadth_first};
///
/// let evens = Closures::new(0, |&n: &u32| [((n + 2) % 100, 1)], |&n| n == 7);
/// let report = breadth_first(&evens, &Limits::default());
/// assert_eq!((report.plan, report.expanded), (Err(Failure::NoPlan), 50));
///
/// let report = breadth_first(&evens, &Limits::default().with_nodes(10));
/// assert_eq!(report.plan, Err(Failure::GaveUp(Reason::Nodes)));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Report<S, C> {
    /// The plan, or why there is none.
    pub plan: Result<Plan<S, C>, Failure>,
    /// When [`branch_and_bound`](super::branch_and_bound()) gives up, the cheapest plan that it had found.
    pub best_so_far: Option<Plan<S, C>>,
    /// How many times a state's transitions were asked for.
    pub expanded: u64,
}

/// A way from the start to a goal. See [the module](super) for an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan<S, C> {
    /// The start, and then the state after each step.
    pub states: Vec<S>,
    /// The sum of the steps' costs.
    pub cost: C,
}

/// Why a [`Report`] has no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Failure {
    /// Every way was tried, and none leads to a goal.
    #[error("there is no plan")]
    NoPlan,
    /// There may be a plan, but the search ended first.
    #[error("gave up: {0}")]
    GaveUp(Reason),
}

/// Why a search gave up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// [`Limits::nodes`](super::Limits::nodes).
    #[error("the limit of nodes was reached")]
    Nodes,
    /// [`Limits::time`](super::Limits::time).
    #[error("the time ran out")]
    Time,
    /// [`Limits::states`](super::Limits::states).
    #[error("the limit of states in memory was reached")]
    Memory,
    /// [`Limits::with_stop`](super::Limits::with_stop).
    #[error("the search was stopped")]
    Stopped,
    /// A step or an estimate was below zero, or NaN.
    #[error("a cost is below zero or is not a number")]
    BadCost,
    /// Whatever plan there may be costs more than its type can hold.
    #[error("the costs are too large for their type")]
    Overflow,
}
