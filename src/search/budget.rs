//! Keeping a running search within its limits.
//!
//! The threads of a search share one [`Budget`]. Each task counts nodes on a [`Meter`] of its own,
//! and looks at the budget and the clock only now and then.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::Limits;
use super::ybwc::Cutoff;

/// The most nodes between two looks at the clock.
const LONGEST_STRIDE: u64 = 1024;
/// The stride is shortened when it takes longer than this, as it does under a slow evaluator.
const SLOW_STRIDE: Duration = Duration::from_micros(500);
const HEARTBEAT_MILLISECONDS: u64 = 100;

/// The search was cut short, so the score of the node in hand means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Halted;

pub(crate) struct Budget<'a> {
    limits: &'a Limits,
    started: Instant,
    nodes: AtomicU64,
    heartbeat: Option<&'a (dyn Fn(&Budget) + Sync)>,
    beats: AtomicU64,
}

impl<'a> Budget<'a> {
    /// Starts the clock.
    pub fn new(limits: &'a Limits) -> Self {
        let (nodes, beats) = (AtomicU64::new(0), AtomicU64::new(0));
        Self { limits, started: Instant::now(), nodes, heartbeat: None, beats }
    }

    /// Has one of the searching threads call `heartbeat` ten times a second.
    pub fn with_heartbeat(self, heartbeat: &'a (dyn Fn(&Budget) + Sync)) -> Self {
        Self { heartbeat: Some(heartbeat), ..self }
    }

    /// The nodes so far. Exact once every meter is dropped.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub fn is_past_its_usual_time(&self) -> bool {
        self.limits.usual_time.is_some_and(|time| self.elapsed() >= time)
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter { budget: self, cutoff: None, unreported: 0, stride: 1, last_look: self.elapsed() }
    }

    fn beat(&self, now: Duration) {
        let due = now.as_millis() as u64 / HEARTBEAT_MILLISECONDS;
        if let Some(heartbeat) = self.heartbeat
            && self.beats.load(Relaxed) < due
            && self.beats.fetch_max(due, Relaxed) < due
        {
            heartbeat(self);
        }
    }
}

/// One task's node count, and its way of learning that it should give up.
pub(crate) struct Meter<'a> {
    budget: &'a Budget<'a>,
    /// Raised when another thread has made this task's work pointless.
    pub(super) cutoff: Option<&'a Cutoff<'a>>,
    unreported: u64,
    stride: u64,
    last_look: Duration,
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
        if self.unreported < self.stride { Ok(()) } else { self.look() }
    }

    /// A meter for a task that also ends at `cutoff`.
    pub(super) fn under<'b>(&self, cutoff: &'b Cutoff<'b>) -> Meter<'b>
    where
        'a: 'b,
    {
        let budget = self.budget;
        Meter {
            budget,
            cutoff: Some(cutoff),
            unreported: 0,
            stride: self.stride,
            last_look: budget.elapsed(),
        }
    }

    #[cold]
    fn look(&mut self) -> Result<(), Halted> {
        let (limits, now) = (self.budget.limits, self.budget.elapsed());
        let fresh = std::mem::take(&mut self.unreported);
        let nodes = self.budget.nodes.fetch_add(fresh, Relaxed) + fresh;
        let nodes_left = limits.nodes.map_or(u64::MAX, |most| most.saturating_sub(nodes));
        let slow = now.saturating_sub(std::mem::replace(&mut self.last_look, now)) > SLOW_STRIDE;
        let stride = if slow { self.stride / 4 } else { self.stride * 2 };
        // A stride never steps over the node limit, so the clock cannot change where that one strikes.
        self.stride = stride.clamp(1, LONGEST_STRIDE).min(nodes_left);
        self.budget.beat(now);

        let halted = nodes_left == 0
            || limits.time.is_some_and(|time| now >= time)
            || limits.stop.is_raised()
            || self.cutoff.is_some_and(Cutoff::is_raised);
        if halted { Err(Halted) } else { Ok(()) }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.budget.nodes.fetch_add(self.unreported, Relaxed);
    }
}
