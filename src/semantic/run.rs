//! Running a network, one instant at a time.
//!
//! Every delay is above zero, so nothing that happens in an instant can affect that same instant, and
//! its nodes can be taken in any order.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::fmt;

use super::agenda::{Fade, Volley};
use super::check::LARGEST;
use super::network::{IDLE, Receiver, Sender};
use super::time::{self, Tick};
use super::{Network, NodeId, RunError};

/// How many stimuli are gathered before they are added up.
pub(super) const BATCH: usize = 256;

/// A change in a node.
///
/// ```
/// use dawnstone::semantic::Network;
///
/// let mut network: Network = "[nodes.A]\n[[stimuli]]\nnode = 'A'\nat = 2".parse()?;
/// let mut story = Vec::new();
/// network.advance(10.0, |event| story.push(format!("{} at {:.1}", event.kind, event.time)))?;
/// assert_eq!(story, ["fire at 2.0", "fade at 6.6"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When, in seconds.
    pub time: f64,
    /// To which node.
    pub node: NodeId,
    /// What happened.
    pub kind: EventKind,
    /// The level that it fired at, or that it had come down to.
    pub level: f64,
}

/// What an [`Event`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// Its stimuli passed its firing gate.
    Fire,
    /// It was put out: its stimuli fell below its inhibition gate.
    Inhibit,
    /// Its activation decayed away.
    Fade,
}

/// `fire`, `inhibit` or `fade`.
impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            EventKind::Fire => "fire",
            EventKind::Inhibit => "inhibit",
            EventKind::Fade => "fade",
        })
    }
}

impl Network {
    /// The most events in one [`advance`](Self::advance).
    pub const MAX_EVENTS: u64 = 10_000_000;

    /// Runs for `seconds`, their last instant included, and gives each event to `watch`. With infinity,
    /// runs until nothing more can happen.
    pub fn advance(&mut self, seconds: f64, mut watch: impl FnMut(&Event)) -> Result<(), RunError> {
        let end = end(self.now, seconds)?;
        let mut count = 0;
        while let Some(events) = self.step_to(end)? {
            events.iter().for_each(&mut watch);
            count += events.len() as u64;
            if count > Self::MAX_EVENTS {
                return Err(RunError::TooManyEvents(Self::MAX_EVENTS));
            }
        }
        Ok(())
    }

    /// Runs the next instant, if it comes no later than the time `until`, and returns its events: any
    /// fades and then the rest, each in the order of their names. There may be none.
    ///
    /// If there is no such instant, it moves the clock on to `until`, unless that is infinity.
    ///
    /// ```
    /// let mut network: dawnstone::semantic::Network = "[nodes.A]".parse()?;
    /// network.stimulate_at(network.node("A")?, 1.0, 2.5)?;
    /// assert_eq!(network.step(3.0)?.map(|events| events.len()), Some(1));
    /// assert_eq!(network.time(), 2.5);
    /// assert_eq!(network.step(3.0)?, None);
    /// assert_eq!(network.time(), 3.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step(&mut self, until: f64) -> Result<Option<&[Event]>, RunError> {
        self.step_to(end(0, until)?)
    }

    pub(super) fn step_to(&mut self, end: Option<Tick>) -> Result<Option<&[Event]>, RunError> {
        let due = self.agenda.next_due();
        if due > end.unwrap_or(time::LAST) {
            self.now = self.now.max(end.unwrap_or(0));
            return Ok(None);
        }
        if self.agenda.pending() > Self::MAX_PENDING {
            return Err(RunError::TooManyPending(Self::MAX_PENDING));
        }
        self.now = due;
        self.events.clear();
        self.fade();
        self.deliver();
        let reward = self.test_gates();
        if reward != 0.0 && self.is_learning {
            self.learn(reward);
        }
        Ok(Some(&self.events))
    }

    fn fade(&mut self) {
        while let Some(first) = self.agenda.fades.peek_mut()
            && first.0.due == self.now
        {
            let node = NodeId(PeekMut::pop(first).0.node);
            if self.receivers[node.index()].fades_at == self.now {
                let Sender { peak, fade_level, .. } = self.senders[node.index()];
                let level = peak.clamp(-fade_level, fade_level);
                self.events.push(Event { time: time::seconds(self.now), node, kind: EventKind::Fade, level });
                self.receivers[node.index()].fades_at = IDLE;
            }
        }
    }

    /// Adds up every stimulus of this instant.
    fn deliver(&mut self) {
        let Network { agenda, receivers, touched, arrivals, wiring, now, .. } = self;
        let mut post = |node: u32, size: f64| {
            if arrivals.len() == BATCH {
                receive(arrivals, receivers, touched, *now);
            }
            arrivals.push((node, size));
        };
        while let Some(first) = agenda.inputs.peek_mut()
            && first.0.due == *now
        {
            let input = PeekMut::pop(first).0;
            post(input.node, f64::from_bits(input.size_bits));
        }
        while let Some(mut first) = agenda.volleys.peek_mut()
            && first.0.due == *now
        {
            let Volley { wire, from, level_bits, .. } = first.0;
            let wires = &wiring.wires[wire as usize..wiring.leaving(from).end];
            let delay = wires[0].delay;
            let mut count = 0;
            for wire in wires.iter().take_while(|wire| wire.delay == delay) {
                post(wire.to, f64::from_bits(level_bits) * wire.weight);
                count += 1;
            }
            match wires.get(count) {
                Some(next) => (first.0.due, first.0.wire) = (*now - delay + next.delay, wire + count as u32),
                None => _ = PeekMut::pop(first),
            }
        }
        receive(arrivals, receivers, touched, *now);
    }

    /// Fires or puts out each node that was stimulated past a gate. Returns the sum of their rewards.
    fn test_gates(&mut self) -> f64 {
        let mut crossed = std::mem::take(&mut self.touched);
        crossed.retain(|&node| {
            let Receiver { sum, gate_t, gate_n, fades_at, is_touched, .. } =
                &mut self.receivers[node as usize];
            *is_touched = false;
            if *fades_at == IDLE { sum > gate_t } else { sum < gate_n }
        });
        // A wire is a third of a cache line or more, so every other one reaches them all.
        let wires =
            crossed.iter().flat_map(|&node| self.wiring.wires[self.wiring.leaving(node)].iter().step_by(2));
        let senders = crossed.iter().map(|&node| self.senders[node as usize].fired_at);
        fetch(senders.chain(wires.map(|wire| wire.delay)));
        crossed.sort_unstable();
        let time = self.time();
        let mut reward = 0.0;
        for node in crossed.drain(..).map(NodeId) {
            if self.is_active(node) {
                self.events.push(Event { time, node, kind: EventKind::Inhibit, level: self.level(node) });
                self.receivers[node.index()].fades_at = IDLE;
            } else if let Some(level) = self.senders[node.index()].respond(self.receivers[node.index()].sum) {
                self.events.push(Event { time, node, kind: EventKind::Fire, level });
                self.activate(node, level, self.now);
                self.send(node, level, self.now);
                reward += self.senders[node.index()].reward;
            }
        }
        self.touched = crossed;
        reward
    }

    pub(super) fn activate(&mut self, node: NodeId, level: f64, fired_at: Tick) {
        let sender = &mut self.senders[node.index()];
        sender.peak = level;
        sender.fired_at = fired_at;
        let due = fired_at.saturating_add(sender.lifetime());
        let is_coming = |fade: Fade| self.receivers[fade.node as usize].fades_at == fade.due;
        self.agenda.add_fade(Fade { due, node: node.0 }, is_coming);
        self.receivers[node.index()].fades_at = due;
    }

    /// Sends a firing down those links whose end it has not reached by now.
    pub(super) fn send(&mut self, node: NodeId, level: f64, fired_at: Tick) {
        let due = |wire: usize| fired_at + self.wiring.wires[wire].delay;
        if let Some(wire) = self.wiring.leaving(node.0).find(|&wire| due(wire) > self.now) {
            let volley =
                Volley { due: due(wire), wire: wire as u32, from: node.0, level_bits: level.to_bits() };
            self.agenda.volleys.push(Reverse(volley));
        }
    }
}

/// Adds a batch of stimuli to their nodes' sums.
fn receive(arrivals: &mut Vec<(u32, f64)>, receivers: &mut [Receiver], touched: &mut Vec<u32>, now: Tick) {
    fetch(arrivals.iter().map(|&(node, _)| receivers[node as usize].summed_at));
    for (node, size) in arrivals.drain(..) {
        let receiver = &mut receivers[node as usize];
        if !std::mem::replace(&mut receiver.is_touched, true) {
            receiver.sum = time::decayed(receiver.sum, receiver.decay, now - receiver.summed_at);
            receiver.summed_at = now;
            touched.push(node);
        }
        receiver.sum += size;
    }
}

/// Reads these values for the sake of the cache. A large network spends its time waiting for memory, and
/// reads that have nothing between them all wait at once.
#[inline]
fn fetch(values: impl Iterator<Item = Tick>) {
    std::hint::black_box(values.fold(0, std::ops::BitXor::bitxor));
}

/// The tick that is `seconds` after `start`, or `None` for no end.
fn end(start: Tick, seconds: f64) -> Result<Option<Tick>, RunError> {
    match seconds {
        f64::INFINITY => Ok(None),
        0.0.. => Ok(Some(start.saturating_add(time::ticks(seconds)).min(time::LAST))),
        _ => Err(RunError::Time(seconds)),
    }
}

impl Sender {
    /// The level to fire at, unless the node's code declines.
    fn respond(&mut self, sum: f64) -> Option<f64> {
        let level = match self.code.as_deref_mut() {
            None => self.active.level(sum),
            Some(code) => {
                let answer = code.model.as_mut().map_or(Some(sum), |model| model.respond(sum))?;
                code.activation
                    .as_ref()
                    .map_or_else(|| self.active.level(answer), |function| function(answer))
            }
        };
        (!level.is_nan()).then(|| level.clamp(-LARGEST, LARGEST))
    }

    /// How long it stays active: at least a tick, and with no decay, for ever.
    fn lifetime(&self) -> Tick {
        let ratio = self.peak.abs() / self.fade_level;
        if ratio > 1.0 { time::ticks(ratio.ln() / self.decay.abs()).max(1) } else { 1 }
    }
}
