//! What a reward does to the links.
//!
//! Each active node is judged by its *drive*: the stimulus that it gets from the active nodes that fired
//! no later than it did. A reward says that this should have been enough to fire it, and a punishment
//! that it should not. The weights take the smallest step that puts the drive just on the right side of
//! the gate. So three senses that share a reward get a third of the gate each, and it takes all three to
//! fire the node again.

use super::check::LARGEST;
use super::{Network, NodeId, time};

/// A link between two active nodes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tie {
    to: u32,
    wire: u32,
    from: u32,
}

impl Network {
    pub(super) fn learn(&mut self, reward: f64) {
        let mut ties = std::mem::take(&mut self.ties);
        self.find_ties(&mut ties);
        ties.chunk_by(|a, b| a.to == b.to).for_each(|ties| self.teach(ties, reward.clamp(-1.0, 1.0)));
        ties.drain(..).for_each(|tie| self.wiring.keep_sorted(tie.from, tie.wire));
        self.ties = ties;
    }

    /// Links into a reward node are left out: a network must not learn to reward itself.
    fn find_ties(&mut self, ties: &mut Vec<Tie>) {
        // Each active node has a fade to come, so the idle ones need not be looked at.
        for node in self.agenda.fades.iter().map(|fade| fade.0.node) {
            if self.is_active(NodeId(node))
                && !std::mem::replace(&mut self.receivers[node as usize].is_touched, true)
            {
                self.touched.push(node);
            }
        }
        while let Some(from) = self.touched.pop() {
            self.receivers[from as usize].is_touched = false;
            for wire in self.wiring.leaving(from) {
                let to = self.wiring.wires[wire].to;
                let (source, target) = (&self.senders[from as usize], &self.senders[to as usize]);
                let could_cause = to != from && source.fired_at <= target.fired_at;
                if self.is_active(NodeId(to)) && could_cause && target.reward == 0.0 {
                    ties.push(Tie { to, wire: wire as u32, from });
                }
            }
        }
        ties.sort_unstable();
    }

    /// Changes the links into one node.
    fn teach(&mut self, ties: &[Tie], reward: f64) {
        let target = &self.receivers[ties[0].to as usize];
        let wires = &mut self.wiring.wires;
        let arrival = |tie: &Tie, delay| self.senders[tie.from as usize].fired_at + delay;
        let last = ties.iter().map(|tie| arrival(tie, wires[tie.wire as usize].delay)).max().unwrap_or(0);
        // What a link of weight 1 would have left in the node when the last stimulus came.
        let share = |tie: &Tie, delay| {
            time::decayed(self.senders[tie.from as usize].peak, target.decay, last - arrival(tie, delay))
        };
        let mut drive = 0.0;
        let mut leverage = 0.0;
        for (tie, wire) in ties.iter().map(|tie| (tie, wires[tie.wire as usize])) {
            let share = share(tie, wire.delay);
            drive += share * wire.weight;
            leverage += if wire.fixed { 0.0 } else { share * share };
        }
        let shortfall = target.gate_t + self.margin.copysign(reward) - drive;
        let step = reward.abs() * shortfall / leverage;
        // Rounding leaves a shortfall of almost nothing after a lesson that is already learned.
        if shortfall * reward.signum() > self.margin * 1e-9 && step.is_finite() {
            for tie in ties {
                let wire = &mut wires[tie.wire as usize];
                if !wire.fixed {
                    wire.weight = (wire.weight + step * share(tie, wire.delay)).clamp(-LARGEST, LARGEST);
                }
            }
            self.lessons += 1;
        }
    }
}
