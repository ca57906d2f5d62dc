//! Keeping a running search within its limits.
//!
//! The threads of a search share one [`Budget`]. Each task counts nodes on a [`Meter`] of its own,
//! and polls the limits and the clock only now and then.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::ybwc::SplitPoint;
use super::{Instant, Limits, counters};

/// The most nodes between two polls.
const MAX_POLL_INTERVAL: u64 = 1024;
/// Polls come more often when they are further apart than this, as they are under a slow evaluator.
const SLOW_POLL: Duration = Duration::from_micros(500);
const HEARTBEAT_MILLISECONDS: u64 = 100;
/// The search runs at least this long between two heartbeats, so that a slow callback cannot stall it.
const QUIET_MILLISECONDS: u64 = 50;

/// The search was cut short, so the score of the current node means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halted;

/// Every thread writes this, so it has a cache line to itself, apart from the limits that every thread reads.
#[repr(align(128))]
struct NodeCount(AtomicU64);

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    started: Instant,
    nodes: NodeCount,
    heartbeat: Option<&'a (dyn Fn(&Budget) + Sync)>,
    /// The number of the last heartbeat interval that needs no call, or `u64::MAX` during a call.
    beats: AtomicU64,
}

impl<'a> Budget<'a> {
    /// Starts the clock.
    pub fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            started: Instant::now(),
            nodes: NodeCount(AtomicU64::new(0)),
            heartbeat: None,
            beats: AtomicU64::new(0),
        }
    }

    /// For a quick search, which has a limit of its own.
    pub fn unlimited() -> Self {
        static NO_LIMITS: LazyLock<Limits> = LazyLock::new(Limits::default);
        Self::new(&NO_LIMITS)
    }

    /// Has one of the searching threads call `heartbeat` up to ten times a second, one call at a time.
    pub fn with_heartbeat(self, heartbeat: &'a (dyn Fn(&Budget) + Sync)) -> Self {
        Self { heartbeat: Some(heartbeat), ..self }
    }

    /// The nodes so far. Exact once every meter is dropped.
    pub fn nodes(&self) -> u64 {
        self.nodes.0.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether a limit on time or nodes has been reached, or the stop flag is raised.
    pub fn is_spent(&self) -> bool {
        self.limits.nodes.is_some_and(|most| self.nodes() >= most)
            || self.limits.time.is_some_and(|time| self.elapsed() >= time)
            || self.limits.stop.is_raised()
    }

    /// Whether one of so many equal `parts` of the time or the nodes has gone.
    pub fn has_spent_one_of(&self, parts: u32) -> bool {
        self.limits.nodes.is_some_and(|most| self.nodes() >= most / u64::from(parts))
            || self.limits.time.is_some_and(|time| self.elapsed() >= time / parts)
    }

    /// Whether the soft time limit has passed, after which no new iteration starts.
    pub fn is_past_its_usual_time(&self) -> bool {
        self.limits.usual_time.is_some_and(|time| self.elapsed() >= time)
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter {
            budget: self,
            split_point: None,
            unreported: 0,
            reported_path: 0,
            poll_interval: 1,
            last_poll: self.elapsed(),
        }
    }

    fn beat(&self, now: Duration) {
        let due = now.as_millis() as u64 / HEARTBEAT_MILLISECONDS;
        if let Some(heartbeat) = self.heartbeat
            && let last = self.beats.load(Relaxed)
            && last < due
            && self.beats.compare_exchange(last, u64::MAX, Relaxed, Relaxed).is_ok()
        {
            heartbeat(self);
            let quiet_until = self.elapsed().as_millis() as u64 + QUIET_MILLISECONDS;
            self.beats.store(quiet_until / HEARTBEAT_MILLISECONDS, Relaxed);
        }
    }
}

/// One task's node count, and its way of learning that it should give up.
pub(crate) struct Meter<'a> {
    budget: &'a Budget<'a>,
    /// The nearest split point above this task. A cutoff there makes the task's work pointless.
    pub(super) split_point: Option<&'a SplitPoint<'a>>,
    /// The nodes that are not in the budget's count yet.
    unreported: u64,
    /// The [critical path](Self::critical_path), but for those nodes.
    reported_path: u64,
    /// The nodes from one poll to the next.
    poll_interval: u64,
    last_poll: Duration,
}

impl<'a> Meter<'a> {
    #[inline(always)]
    pub fn count(&mut self, nodes: u64) {
        self.unreported += nodes;
    }

    /// Counts one node, and says whether the search may go on.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<(), Halted> {
        self.count(1);
        if self.unreported < self.poll_interval { Ok(()) } else { self.poll() }
    }

    /// Whether the search [has reached a limit](Budget::is_spent).
    pub fn is_spent(&self) -> bool {
        self.budget.is_spent()
    }

    /// The nodes so far of the whole search. On one thread this is exact, whenever the meter was last polled.
    pub fn search_nodes(&self) -> u64 {
        self.budget.nodes() + self.unreported
    }

    /// The nodes so far of a task that has no split point.
    #[inline(always)]
    pub fn nodes(&self) -> u64 {
        self.critical_path()
    }

    /// The nodes of this task that had to be searched one after another: its own, and those of the longest move at each
    /// split point. No number of threads could finish it sooner.
    pub(super) fn critical_path(&self) -> u64 {
        self.reported_path + self.unreported
    }

    pub(super) fn lengthen_critical_path(&mut self, nodes: u64) {
        self.reported_path += nodes;
    }

    /// A meter for a task that also ends at a cutoff at `split_point`.
    pub(super) fn below<'b>(&self, split_point: &'b SplitPoint<'b>) -> Meter<'b>
    where
        'a: 'b,
    {
        let budget = self.budget;
        Meter {
            budget,
            split_point: Some(split_point),
            unreported: 0,
            reported_path: 0,
            poll_interval: self.poll_interval,
            last_poll: budget.elapsed(),
        }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Halted> {
        let limits = self.budget.limits;
        let now = self.budget.elapsed();
        let fresh = std::mem::take(&mut self.unreported);
        self.reported_path += fresh;
        let nodes = self.budget.nodes.0.fetch_add(fresh, Relaxed) + fresh;
        let nodes_left = limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(nodes));

        let is_slow = now.saturating_sub(self.last_poll) > SLOW_POLL;
        self.last_poll = now;
        let interval = if is_slow { self.poll_interval / 4 } else { self.poll_interval * 2 };
        // An interval never steps over the node limit, so a search stops at the same node whatever the clock says.
        self.poll_interval = interval.clamp(1, MAX_POLL_INTERVAL).min(nodes_left);
        self.budget.beat(now);

        let halted = nodes_left == 0
            || limits.time.is_some_and(|time| now >= time)
            || limits.stop.is_raised()
            || self.split_point.is_some_and(SplitPoint::is_cut_off);
        if halted { Err(Halted) } else { Ok(()) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.nodes.0.fetch_add(self.unreported, Relaxed);
        if self.split_point.is_none() {
            counters::count_critical_path(self.critical_path());
        }
    }
}
