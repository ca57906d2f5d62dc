//! State-space search over Python's objects and functions. It runs Python code at every step, so it keeps the
//! interpreter.

use std::hash::{Hash, Hasher};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::engine::Bounds;
use super::errors::invalid;
use super::waiting::Pending;
use crate::statespace::{self, Failure, Limits, Problem, Reason};

/// A hashable object. Comparing two can raise, which a search cannot be told, so that is kept for later.
#[derive(Clone)]
struct State<'a, 'py> {
    object: Bound<'py, PyAny>,
    hash: isize,
    pending: &'a Pending,
}

impl Hash for State<'_, '_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

impl PartialEq for State<'_, '_> {
    fn eq(&self, other: &Self) -> bool {
        self.object.is(&other.object)
            || self.hash == other.hash && self.pending.call(|| self.object.eq(&other.object)) == Some(true)
    }
}

impl Eq for State<'_, '_> {}

struct Functions<'a, 'py> {
    start: State<'a, 'py>,
    transitions: Bound<'py, PyAny>,
    is_goal: Bound<'py, PyAny>,
    estimate: Option<Bound<'py, PyAny>>,
}

impl<'a, 'py> Functions<'a, 'py> {
    /// A built-in function never looks for Ctrl-C, so each call does.
    fn call<T>(&self, call: impl FnOnce() -> PyResult<T>) -> Option<T> {
        self.start.pending.call(|| self.is_goal.py().check_signals().and_then(|()| call()))
    }

    fn step(&self, pair: Bound<'py, PyAny>) -> PyResult<(State<'a, 'py>, f64)> {
        let (object, cost): (Bound<PyAny>, f64) = pair.extract().map_err(|_| {
            PyTypeError::new_err(format!(
                "transitions gave {:.80}: expected a tuple of a state and its cost",
                format!("{pair:?}")
            ))
        })?;
        Ok((State { hash: object.hash()?, object, pending: self.start.pending }, cost))
    }
}

impl<'a, 'py> Problem for Functions<'a, 'py> {
    type State = State<'a, 'py>;
    type Cost = f64;

    fn start(&self) -> Self::State {
        self.start.clone()
    }

    fn transitions(&self, state: &Self::State) -> impl IntoIterator<Item = (Self::State, f64)> {
        let mut pairs = self.call(|| self.transitions.call1((&state.object,))?.try_iter());
        std::iter::from_fn(move || {
            let pairs = pairs.as_mut()?;
            self.call(|| pairs.next().map(|pair| self.step(pair?)).transpose())?
        })
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.call(|| self.is_goal.call1((&state.object,))?.is_truthy()) == Some(true)
    }

    fn estimate(&self, state: &Self::State) -> f64 {
        let estimate = |function: &Bound<PyAny>| self.call(|| function.call1((&state.object,))?.extract());
        self.estimate.as_ref().and_then(estimate).unwrap_or(0.0)
    }
}

/// With no way to a goal, there are no states and the cost is infinite.
#[derive(IntoPyObject)]
pub struct Plan<'py> {
    states: Vec<Bound<'py, PyAny>>,
    cost: f64,
    expanded: u64,
    gave_up: Option<String>,
}

#[pyfunction]
pub fn search<'py>(
    method: &str,
    start: Bound<'py, PyAny>,
    transitions: Bound<'py, PyAny>,
    is_goal: Bound<'py, PyAny>,
    estimate: Option<Bound<'py, PyAny>>,
    bounds: Bounds,
    states: usize,
) -> PyResult<Plan<'py>> {
    let pending = Pending::default();
    let start = State { hash: start.hash()?, object: start, pending: &pending };
    let problem = Functions { start, transitions, is_goal, estimate };
    let watched = pending.clone();
    let mut limits = Limits::default().with_states(states).with_stop(move || watched.is_set());
    limits.nodes = bounds.nodes;
    limits.time = bounds.duration();
    let report = match method {
        "a_star" => statespace::a_star(&problem, &limits),
        "breadth_first" => statespace::breadth_first(&problem, &limits),
        "greedy_best_first" => statespace::greedy_best_first(&problem, &limits),
        "branch_and_bound" => statespace::branch_and_bound(&problem, None, &limits),
        "ida_star" => statespace::ida_star(&problem, &limits),
        _ => return Err(invalid(format!("unknown method {method:?}"))),
    };
    pending.raise()?;
    let (plan, gave_up) = match report.plan {
        Ok(plan) => (Some(plan), None),
        Err(Failure::NoPlan) => (None, None),
        Err(Failure::GaveUp(Reason::BadCost)) => return Err(invalid(Reason::BadCost)),
        Err(Failure::GaveUp(reason)) => (report.best_so_far, Some(reason.to_string())),
    };
    let cost = plan.as_ref().map_or(f64::INFINITY, |plan| plan.cost);
    let states = plan.into_iter().flat_map(|plan| plan.states).map(|state| state.object).collect();
    Ok(Plan { states, cost, expanded: report.expanded, gave_up })
}
