//! The `[state]` of a running network's file. Its times are whole nanoseconds, so nothing is rounded.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::blueprint::is_default;
use super::check::{self, NUMBER};
use super::network::IDLE;
use super::time::{self, Tick};
use super::{Network, NetworkError, NodeId, Stimulus};

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Snapshot {
    now: Tick,
    /// Whether learning is turned off.
    #[serde(skip_serializing_if = "is_default")]
    frozen: bool,
    /// Each node's sum of stimuli.
    #[serde(skip_serializing_if = "is_default")]
    sums: BTreeMap<String, Memory>,
    /// Each active node's level on firing.
    #[serde(skip_serializing_if = "is_default")]
    active: BTreeMap<String, Memory>,
    /// The firings that are still on their way down some link.
    #[serde(skip_serializing_if = "is_default")]
    sent: BTreeMap<String, Vec<Memory>>,
}

/// A size, and when it was that size.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Memory {
    size: f64,
    at: Tick,
}

impl Network {
    /// The state, and the stimuli that are still to come.
    pub(super) fn snapshot(&self) -> (Snapshot, Vec<Stimulus>) {
        let mut snapshot = Snapshot { now: self.now, frozen: !self.is_learning, ..Snapshot::default() };
        for ((name, receiver), sender) in self.names.iter().zip(&self.receivers).zip(&self.senders) {
            if receiver.sum != 0.0 {
                snapshot.sums.insert(name.clone(), Memory { size: receiver.sum, at: receiver.summed_at });
            }
            if receiver.fades_at != IDLE {
                snapshot.active.insert(name.clone(), Memory { size: sender.peak, at: sender.fired_at });
            }
        }
        for Reverse(volley) in self.agenda.volleys.clone().into_sorted_vec().into_iter().rev() {
            let at = volley.due - self.wiring.wires[volley.wire as usize].delay;
            let sent = snapshot.sent.entry(self.name(NodeId(volley.from)).into()).or_default();
            sent.push(Memory { size: f64::from_bits(volley.level_bits), at });
        }
        let inputs = self.agenda.inputs.clone().into_sorted_vec();
        (snapshot, inputs.iter().rev().map(|input| self.describe(&input.0)).collect())
    }

    /// Puts a new network in the saved state. `stimuli` are the times of its blueprint's stimuli.
    pub(super) fn restore(&mut self, snapshot: &Snapshot, stimuli: &[f64]) -> Result<(), NetworkError> {
        self.restore_nodes(snapshot).map_err(|fault| fault.under("state"))?;
        self.is_learning = !snapshot.frozen;
        check::each("stimuli", stimuli.iter().enumerate(), |_, &at| {
            let fault =
                || format!("at is {at}: expected a time from {} on, where the run was saved", self.time());
            self.tick_to_come(at).map(drop).ok_or_else(|| NetworkError::new(fault()).under("at"))
        })?;
        let mut inputs = std::mem::take(&mut self.agenda.inputs).into_vec();
        inputs.iter_mut().for_each(|input| input.0.due = input.0.due.max(self.now));
        self.agenda.inputs = inputs.into();
        Ok(())
    }

    fn restore_nodes(&mut self, snapshot: &Snapshot) -> Result<(), NetworkError> {
        let no_later = |key: &str, tick: Tick, last: Tick| {
            let fault = || {
                NetworkError::new(format!("{key} is {tick}: expected nanoseconds up to {last}")).under(key)
            };
            if tick <= last { Ok(tick) } else { Err(fault()) }
        };
        self.now = no_later("now", snapshot.now, time::LAST)?;
        let fired_at =
            |firing: &Memory| NUMBER.check("size", firing.size).and(no_later("at", firing.at, snapshot.now));
        check::each("sums", &snapshot.sums, |name, sum| {
            let node = self.node(name).map_err(NetworkError::new)?;
            check::SUM.check("size", sum.size)?;
            let receiver = &mut self.receivers[node.index()];
            receiver.sum = sum.size;
            receiver.summed_at = no_later("at", sum.at, snapshot.now)?;
            Ok(())
        })?;
        check::each("active", &snapshot.active, |name, firing| {
            let node = self.node(name).map_err(NetworkError::new)?;
            self.activate(node, firing.size, fired_at(firing)?);
            let has_faded = self.receivers[node.index()].fades_at < self.now;
            if has_faded {
                Err(NetworkError::new(format!("{name:?} would have faded by now")))
            } else {
                Ok(())
            }
        })?;
        check::each("sent", &snapshot.sent, |name, firings| {
            let node = self.node(name).map_err(NetworkError::new)?;
            firings.iter().try_for_each(|firing| fired_at(firing).map(|at| self.send(node, firing.size, at)))
        })
    }
}
