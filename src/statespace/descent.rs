//! The depth-first walk that branch and bound and IDA* share.
//!
//! It keeps its own stack, so a path of any length is safe, and never enters a state that is already on
//! the path, so cycles end.

use std::hash::{BuildHasher, Hash};

use hashbrown::DefaultHashBuilder;

use super::limits::Meter;
use super::{Cost, Plan, Problem, Reason};

/// A step that has not been taken yet.
pub(super) struct Branch<S, C> {
    pub state: S,
    pub cost: C,
    /// The cost plus the estimate.
    pub promise: C,
    /// How many states come before it on its path.
    depth: u32,
}

pub(super) struct Descent<'a, P: Problem> {
    problem: &'a P,
    path: Path<P::State>,
    branches: Vec<Branch<P::State, P::Cost>>,
}

impl<'a, P: Problem> Descent<'a, P> {
    pub fn new(problem: &'a P) -> Self {
        Self { problem, path: Path::new(), branches: Vec::new() }
    }

    /// Makes the start the next branch.
    pub fn begin(&mut self) {
        self.branches.push(Branch {
            state: self.problem.start(),
            cost: Cost::ZERO,
            promise: Cost::ZERO,
            depth: 0,
        });
    }

    /// Backs up to the next branch.
    #[inline(always)]
    pub fn next_branch(&mut self) -> Option<Branch<P::State, P::Cost>> {
        let branch = self.branches.pop()?;
        self.path.truncate(branch.depth as usize);
        Some(branch)
    }

    /// Takes the branch that was just given. The steps from it whose promise passes `admit` are the next
    /// branches, the most promising first.
    #[inline(always)]
    pub fn expand(
        &mut self,
        branch: Branch<P::State, P::Cost>,
        meter: &mut Meter,
        mut admit: impl FnMut(P::Cost) -> bool,
    ) -> Result<(), Reason> {
        let Some((state, before)) = self.path.push(branch.state) else { return Ok(()) };
        meter.expand()?;
        let first = self.branches.len();
        let depth = branch.depth + 1;
        for (state, step) in self.problem.transitions(state) {
            meter.tick()?;
            let Some(cost) = meter.add(branch.cost, step)? else { continue };
            if before != Some(&state)
                && let Some(promise) = meter.add(cost, self.problem.estimate(&state))?
                && admit(promise)
            {
                meter.make_room(self.branches.len() + depth as usize)?;
                self.branches.push(Branch { state, cost, promise, depth });
            }
        }
        self.branches[first..].sort_by_key(|branch| branch.promise.rank());
        self.branches[first..].reverse();
        Ok(())
    }

    /// The plan that ends with the branch that was just given.
    pub fn plan(&self, goal: Branch<P::State, P::Cost>) -> Plan<P::State, P::Cost> {
        let states = self.path.steps.iter().map(|step| step.state.clone()).chain([goal.state]);
        Plan { states: states.collect(), cost: goal.cost }
    }
}

/// A stack of states that is also a hash set. States with the same slot are chained, newest first, so
/// a pop only has to put back the link that its push replaced.
struct Path<S> {
    steps: Vec<Step<S>>,
    /// For each slot, where its newest state is in `steps`.
    newest: Vec<u32>,
    hasher: DefaultHashBuilder,
}

struct Step<S> {
    state: S,
    hash: u32,
    older: u32,
}

/// The end of a chain.
const NOWHERE: u32 = u32::MAX;

impl<S: Eq + Hash> Path<S> {
    fn new() -> Self {
        Self { steps: Vec::new(), newest: vec![NOWHERE; 1024], hasher: DefaultHashBuilder::default() }
    }

    /// Adds `state`, unless it is here already. Returns it and the state before it.
    #[inline(always)]
    fn push(&mut self, state: S) -> Option<(&S, Option<&S>)> {
        let hash = self.hasher.hash_one(&state) as u32;
        let mut link = *self.slot(hash);
        while let Some(step) = self.steps.get(link as usize) {
            if step.hash == hash && step.state == state {
                return None;
            }
            link = step.older;
        }
        self.link(state, hash);
        if self.steps.len() > self.newest.len() / 2 {
            self.grow();
        }
        let (last, rest) = self.steps.split_last()?;
        Some((&last.state, rest.last().map(|step| &step.state)))
    }

    #[inline(always)]
    fn truncate(&mut self, length: usize) {
        while self.steps.len() > length
            && let Some(step) = self.steps.pop()
        {
            *self.slot(step.hash) = step.older;
        }
    }

    #[inline(always)]
    fn link(&mut self, state: S, hash: u32) {
        let index = self.steps.len() as u32;
        let older = std::mem::replace(self.slot(hash), index);
        self.steps.push(Step { state, hash, older });
    }

    #[inline(always)]
    fn slot(&mut self, hash: u32) -> &mut u32 {
        let mask = self.newest.len() - 1;
        &mut self.newest[hash as usize & mask]
    }

    #[cold]
    fn grow(&mut self) {
        self.newest = vec![NOWHERE; 2 * self.newest.len()];
        std::mem::take(&mut self.steps).into_iter().for_each(|step| self.link(step.state, step.hash));
    }
}
