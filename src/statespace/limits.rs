//! When a search must give up.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Cost, Failure, Plan, Reason, Report};

/// The most steps between two looks at the clock. Slow problems get fewer.
const LONGEST_STRIDE: u32 = 4096;
const SLOW_STRIDE: Duration = Duration::from_millis(1);

/// When a search must give up: at whichever limit comes first. The default limits only memory.
///
/// ```
/// use std::time::Duration;
/// use dawnstone::statespace::Limits;
///
/// let limits = Limits::default().with_nodes(1_000_000).with_time(Duration::from_millis(5));
/// assert_eq!(limits.states, Limits::DEFAULT_STATES);
/// ```
#[derive(Clone)]
#[non_exhaustive]
pub struct Limits {
    /// The most states to expand.
    pub nodes: Option<u64>,
    /// The most time to take.
    pub time: Option<Duration>,
    /// The most states to hold in memory. Each takes its own size and about 50 bytes. A search holds no
    /// more than 2³² − 1, whatever this says.
    pub states: usize,
    stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl Limits {
    /// The default for [`states`](Self::states).
    pub const DEFAULT_STATES: usize = 20_000_000;

    /// These limits, expanding at most `nodes` states.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..self }
    }

    /// These limits, giving up after `time`.
    #[must_use]
    pub fn with_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    /// These limits, holding at most `states` in memory.
    #[must_use]
    pub fn with_states(self, states: usize) -> Self {
        Self { states, ..self }
    }

    /// These limits, giving up once `stop` says so. It is asked at least every few milliseconds.
    #[must_use]
    pub fn with_stop(self, stop: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { stop: Some(Arc::new(stop)), ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { nodes: None, time: None, states: Self::DEFAULT_STATES, stop: None }
    }
}

impl fmt::Debug for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { nodes, time, states, .. } = self;
        write!(f, "Limits {{ nodes: {nodes:?}, time: {time:?}, states: {states}, .. }}")
    }
}

/// A method's answer: a plan, proof that there is none, or the reason why it gave up.
pub(super) type Answer<S, C> = Result<Option<Plan<S, C>>, Reason>;

/// Keeps one search within its limits, and its sums within their type.
pub(super) struct Meter<'a> {
    limits: &'a Limits,
    most_nodes: u64,
    most_states: usize,
    expanded: u64,
    /// Whether a way was dropped only because its cost could not be held.
    overflowed: bool,
    started: Instant,
    last_look: Instant,
    stride: u32,
    until_look: u32,
}

impl<'a> Meter<'a> {
    /// Runs `search` on a new meter.
    pub fn report<S, C>(limits: &'a Limits, search: impl FnOnce(&mut Self) -> Answer<S, C>) -> Report<S, C> {
        let started = Instant::now();
        let mut meter = Meter {
            limits,
            most_nodes: limits.nodes.unwrap_or(u64::MAX),
            most_states: limits.states.min(u32::MAX as usize),
            expanded: 0,
            overflowed: false,
            started,
            last_look: started,
            stride: 1,
            until_look: 1,
        };
        let plan = match search(&mut meter) {
            Ok(None) if meter.overflowed => Err(Failure::GaveUp(Reason::Overflow)),
            Ok(plan) => plan.ok_or(Failure::NoPlan),
            Err(reason) => Err(Failure::GaveUp(reason)),
        };
        Report { plan, best_so_far: None, expanded: meter.expanded }
    }

    /// Counts a state that is about to be expanded.
    #[inline]
    pub fn expand(&mut self) -> Result<(), Reason> {
        if self.expanded == self.most_nodes {
            return Err(Reason::Nodes);
        }
        self.expanded += 1;
        self.tick()
    }

    /// Counts a step. A state may have any number of them, so they too must watch the clock.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Reason> {
        self.until_look -= 1;
        if self.until_look == 0 { self.look() } else { Ok(()) }
    }

    /// Checks that there is room for one more state than those `held`.
    #[inline]
    pub fn make_room(&self, held: usize) -> Result<(), Reason> {
        if held < self.most_states { Ok(()) } else { Err(Reason::Memory) }
    }

    /// `cost + more`, or `None` if that is infinite.
    #[inline]
    pub fn add<C: Cost>(&mut self, cost: C, more: C) -> Result<Option<C>, Reason> {
        let sum = if more >= C::ZERO { cost.plus(more) } else { return Err(Reason::BadCost) };
        if sum < C::INFINITE {
            return Ok(Some(sum));
        }
        self.overflowed |= more < C::INFINITE;
        Ok(None)
    }

    #[cold]
    fn look(&mut self) -> Result<(), Reason> {
        let now = Instant::now();
        self.stride =
            if now - self.last_look > SLOW_STRIDE { 1 } else { LONGEST_STRIDE.min(2 * self.stride) };
        self.last_look = now;
        self.until_look = self.stride;
        if self.limits.stop.as_ref().is_some_and(|stop| stop()) {
            return Err(Reason::Stopped);
        }
        if self.limits.time.is_some_and(|time| now - self.started >= time) {
            Err(Reason::Time)
        } else {
            Ok(())
        }
    }
}
