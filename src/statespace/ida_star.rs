//! Iterative-deepening A*.

use super::descent::Descent;
use super::limits::Meter;
use super::{Cost, Limits, Problem, Report};

/// Finds the cheapest plan by depth-first searches under a rising bound, remembering only one path.
///
/// It suits a huge space with a good estimate and few different costs, such as sliding tiles. Where many
/// ways lead to each state, as on a map, it tries them all, and [`a_star`](super::a_star) is far quicker.
///
/// ```
/// use dawnstone::statespace::{Limits, bridge::Bridge, ida_star};
///
/// assert_eq!(ida_star(&Bridge::new(&[1, 3, 6, 8, 12], 2)?, &Limits::default()).plan?.cost, 29);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn ida_star<P: Problem>(problem: &P, limits: &Limits) -> Report<P::State, P::Cost> {
    Meter::report(limits, |meter| {
        let mut descent = Descent::new(problem);
        let mut bound = P::Cost::ZERO;
        while bound < Cost::INFINITE {
            let mut least_refused = P::Cost::INFINITE;
            descent.begin();
            while let Some(branch) = descent.next_branch() {
                if problem.is_goal(&branch.state) {
                    return Ok(Some(descent.plan(branch)));
                }
                descent.expand(branch, meter, |promise| {
                    if bound < promise && promise < least_refused {
                        least_refused = promise;
                    }
                    promise <= bound
                })?;
            }
            bound = least_refused;
        }
        Ok(None)
    })
}
