//! Depth-first branch and bound.

use hashbrown::HashMap;

use super::descent::Descent;
use super::limits::Meter;
use super::{Cost, Limits, Plan, Problem, Reason, Report};

/// Goes depth first, and drops whatever cannot be cheaper than the best plan so far.
///
/// With an opening `bound`, only plans that cost no more are looked for, and "no plan" means none so
/// cheap. An endless space needs one. If the search gives up, [`Report::best_so_far`] has what it found.
///
/// It also drops a state that it has reached as cheaply before. Once [`Limits::states`] are remembered
/// it goes on without remembering more.
///
/// ```
/// use dawnstone::statespace::{Failure, Limits, branch_and_bound, bridge::Bridge};
///
/// let bridge = Bridge::new(&[10, 5, 2, 1], 2)?;
/// assert_eq!(branch_and_bound(&bridge, Some(19), &Limits::default()).plan?.cost, 17);
/// assert_eq!(branch_and_bound(&bridge, Some(16), &Limits::default()).plan, Err(Failure::NoPlan));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn branch_and_bound<P: Problem>(
    problem: &P,
    bound: Option<P::Cost>,
    limits: &Limits,
) -> Report<P::State, P::Cost> {
    let mut best: Option<Plan<P::State, P::Cost>> = None;
    let report = Meter::report(limits, |meter| {
        if bound.is_some_and(|bound| bound.partial_cmp(&Cost::ZERO).is_none()) {
            return Err(Reason::BadCost);
        }
        let mut descent = Descent::new(problem);
        let mut cheapest = HashMap::new();
        descent.begin();
        while let Some(branch) = descent.next_branch() {
            let could_win = |promise| match &best {
                Some(best) => promise < best.cost,
                None => promise <= bound.unwrap_or(Cost::INFINITE),
            };
            // The best plan may have got cheaper while this branch waited.
            if !could_win(branch.promise) {
                continue;
            }
            if problem.is_goal(&branch.state) {
                best = Some(descent.plan(branch));
                continue;
            }
            let has_room = meter.make_room(cheapest.len()).is_ok();
            match cheapest.get_mut(&branch.state) {
                Some(known) if *known <= branch.cost => continue,
                Some(known) => *known = branch.cost,
                None if has_room => _ = cheapest.insert(branch.state.clone(), branch.cost),
                None => {}
            }
            descent.expand(branch, meter, could_win)?;
        }
        Ok(best.take())
    });
    Report { best_so_far: best, ..report }
}
