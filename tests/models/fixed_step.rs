//! A network run the plain way: every node is decayed at every step.
//!
//! Every delay and stimulus time must be a whole number of steps.

use std::collections::HashMap;

use dawnstone::semantic::{Activation, Blueprint, EventKind, Node};

pub struct FixedStep {
    nodes: Vec<Node>,
    sums: Vec<f64>,
    /// Each node's level; 0 when it is not active.
    levels: Vec<f64>,
    /// What one step leaves of each sum and each level.
    sums_kept: Vec<f64>,
    levels_kept: Vec<f64>,
    /// Each node's links: where to, the weight, and the delay in steps.
    links: Vec<Vec<(usize, f64, usize)>>,
    /// The stimuli of this step and the coming ones, in a ring.
    arrivals: Vec<Vec<(usize, f64)>>,
    step: usize,
}

impl FixedStep {
    /// Nodes are numbered in the order of their names.
    pub fn new(blueprint: &Blueprint, seconds: f64) -> FixedStep {
        let numbers: HashMap<&String, usize> = blueprint.nodes.keys().zip(0..).collect();
        let nodes: Vec<Node> = blueprint.nodes.values().cloned().collect();
        let steps = |time: f64| (time / seconds).round() as usize;
        let times =
            blueprint.links.iter().map(|link| link.delay).chain(blueprint.stimuli.iter().map(|each| each.at));
        let mut arrivals = vec![Vec::new(); times.map(steps).max().unwrap_or(0) + 1];
        for stimulus in &blueprint.stimuli {
            arrivals[steps(stimulus.at)].push((numbers[&stimulus.node], stimulus.size));
        }
        let mut links = vec![Vec::new(); nodes.len()];
        for link in &blueprint.links {
            links[numbers[&link.from]].push((numbers[&link.to], link.weight, steps(link.delay)));
        }
        FixedStep {
            sums: vec![0.0; nodes.len()],
            levels: vec![0.0; nodes.len()],
            sums_kept: nodes.iter().map(|node| (-node.stimulus_decay * seconds).exp()).collect(),
            levels_kept: nodes.iter().map(|node| (-node.activation_decay * seconds).exp()).collect(),
            nodes,
            links,
            arrivals,
            step: 0,
        }
    }

    /// Adds a stimulus to the next step.
    pub fn stimulate(&mut self, node: usize, size: f64) {
        let slot = self.step % self.arrivals.len();
        self.arrivals[slot].push((node, size));
    }

    /// Runs one step, and gives `watch` each node that fires or is put out.
    pub fn step(&mut self, mut watch: impl FnMut(usize, EventKind)) {
        // Fading is left until a node is stimulated, so that these two loops are as quick as they can be.
        self.sums.iter_mut().zip(&self.sums_kept).for_each(|(sum, kept)| *sum *= kept);
        self.levels.iter_mut().zip(&self.levels_kept).for_each(|(level, kept)| *level *= kept);

        let slots = self.arrivals.len();
        let mut arrived = std::mem::take(&mut self.arrivals[self.step % slots]);
        arrived.iter().for_each(|&(node, size)| self.sums[node] += size);
        arrived.sort_unstable_by_key(|&(node, _)| node);
        arrived.dedup_by_key(|&mut (node, _)| node);
        for (number, _) in arrived.drain(..) {
            let (node, sum) = (&self.nodes[number], self.sums[number]);
            let is_active = self.levels[number].abs() > node.fade_level;
            if is_active && sum < node.gate_n {
                self.levels[number] = 0.0;
                watch(number, EventKind::Inhibit);
            } else if !is_active && sum > node.gate_t {
                let level = match node.active {
                    Activation::Linear => sum.clamp(-1e12, 1e12),
                    Activation::Sigmoid => 1.0 / (1.0 + (-sum).exp()),
                    _ => 1.0,
                };
                self.levels[number] = level;
                for &(to, weight, delay) in &self.links[number] {
                    self.arrivals[(self.step + delay) % slots].push((to, level * weight));
                }
                watch(number, EventKind::Fire);
            }
        }
        self.arrivals[self.step % slots] = arrived;
        self.step += 1;
    }
}
