//! State-space search: the cheapest way from a state to a goal.
//!
//! A [`Problem`] is a state, its transitions and an evaluation, given as a trait or as [`Closures`].
//!
//! | Method | Plan | Needs an estimate | Remembers |
//! |---|---|---|---|
//! | [`breadth_first`] | cheapest | no | every state |
//! | [`a_star`] | cheapest | yes | every state |
//! | [`greedy_best_first`] | any | yes | every state |
//! | [`branch_and_bound`] | cheapest, and the best so far if it gives up | it helps | what there is room for |
//! | [`ida_star`] | cheapest | yes | one path |
//!
//! ```
//! use dawnstone::statespace::{Closures, Limits, breadth_first};
//!
//! // From 1 to 100, where adding one costs 1 and doubling costs 2.
//! let problem = Closures::new(1, |&n: &u32| [(n + 1, 1), (n * 2, 2)], |&n| n == 100);
//! let plan = breadth_first(&problem, &Limits::default()).plan?;
//! assert_eq!((plan.states, plan.cost), (vec![1, 2, 3, 6, 12, 24, 25, 50, 100], 13));
//! # Ok::<(), dawnstone::statespace::Failure>(())
//! ```

mod best_first;
mod branch_and_bound;
mod breadth_first;
pub mod bridge;
mod cost;
mod descent;
mod frontier;
mod graph;
mod ida_star;
mod limits;
mod problem;
mod report;

pub use best_first::{a_star, greedy_best_first};
pub use branch_and_bound::branch_and_bound;
pub use breadth_first::breadth_first;
pub use cost::Cost;
pub use ida_star::ida_star;
pub use limits::Limits;
pub use problem::{Closures, Problem};
pub use report::{Failure, Plan, Reason, Report};
