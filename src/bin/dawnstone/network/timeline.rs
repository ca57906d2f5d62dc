//! A run as a picture: a lane for each node that was active, showing its level.

use std::collections::BTreeMap;

use anyhow::ensure;
use dawnstone::semantic::{Event, EventKind, Network, NodeId};

use super::lanes::{Lanes, Mark, Tone};

const MAX_LANES: usize = 500;
const MAX_ACTIVATIONS: usize = 50_000;
/// How many straight pieces make a decay's curve.
const PIECES: u8 = 12;

pub struct Timeline {
    start: f64,
    activations: BTreeMap<NodeId, Vec<Activation>>,
    count: usize,
}

struct Activation {
    start: f64,
    peak: f64,
    end: Option<Event>,
}

impl Timeline {
    /// Begins at the network's time, with the nodes that are active already.
    pub fn new(network: &Network) -> Timeline {
        let mut timeline = Timeline { start: network.time(), activations: BTreeMap::new(), count: 0 };
        for node in network.nodes().filter(|&node| network.is_active(node)) {
            timeline.begin(node, network.time(), network.level(node));
        }
        timeline
    }

    pub fn add(&mut self, event: &Event) {
        if event.kind == EventKind::Fire {
            self.begin(event.node, event.time, event.level);
        } else if let Some(last) = self.activations.get_mut(&event.node).and_then(|all| all.last_mut()) {
            last.end = Some(*event);
        }
    }

    fn begin(&mut self, node: NodeId, start: f64, peak: f64) {
        self.count += 1;
        if self.count <= MAX_ACTIVATIONS {
            self.activations.entry(node).or_default().push(Activation { start, peak, end: None });
        }
    }

    pub fn svg(&self, network: &Network) -> anyhow::Result<String> {
        ensure!(
            self.count <= MAX_ACTIVATIONS && self.activations.len() <= MAX_LANES,
            "a timeline is limited to {MAX_LANES} active nodes and {MAX_ACTIVATIONS} firings: use an earlier --until"
        );
        let lane = |(&node, activations): (&NodeId, &Vec<Activation>)| {
            let top = activations.iter().map(|each| each.peak.abs()).fold(1.0, f64::max);
            let marks = activations.iter().map(|each| each.mark((network.time(), network.level(node)), top));
            (network.name(node).into(), marks.collect())
        };
        let (span, lanes) = (self.start..network.time(), self.activations.iter().map(lane).collect());
        Lanes { title: "Activations (orange where inhibited)", x_label: "seconds", span, lanes }.svg()
    }
}

impl Activation {
    /// `last` is the run's last time and the node's level then. A level of `top` fills the lane.
    fn mark(&self, last: (f64, f64), top: f64) -> Mark {
        let (end, level) = self.end.map_or(last, |event| (event.time, event.level));
        let left = if self.peak == 0.0 { 1.0 } else { level / self.peak };
        let point =
            |part: f64| (self.start + part * (end - self.start), self.peak.abs() * left.powf(part) / top);
        let is_put_out = self.end.is_some_and(|event| event.kind == EventKind::Inhibit);
        Mark {
            outline: (0..=PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES))).collect(),
            tone: if is_put_out { Tone::Warm } else { Tone::Cool },
        }
    }
}
