//! A network's links, laid out for running.
//!
//! Nodes are numbered in the order of their names, and links sorted by everything that they have. All
//! sums are made in that order, so the order of declaration cannot change even a rounding.

use std::ops::Range;

use hashbrown::{HashMap, HashSet};

use super::time::{self, Tick};
use super::{Blueprint, Link, NetworkError};

/// The most links that a world may call for, one from each sense to each action.
const MAX_WORLD_LINKS: usize = 1_000_000;

/// A link, among those that leave its node.
#[derive(Clone, Copy)]
pub(super) struct Wire {
    pub delay: Tick,
    pub weight: f64,
    pub to: u32,
    pub fixed: bool,
}

impl Wire {
    fn order(&self) -> (Tick, u32, u64, bool) {
        (self.delay, self.to, self.weight.to_bits(), self.fixed)
    }
}

pub(super) struct Wiring {
    /// Each node's links together, the quickest first.
    pub wires: Vec<Wire>,
    /// Where each node's links begin, and then where the last one's end.
    starts: Vec<u32>,
}

impl Wiring {
    /// The blueprint must have been checked.
    pub fn new(blueprint: &Blueprint) -> Result<Wiring, NetworkError> {
        let blank = blank_links(blueprint)?;
        if blueprint.nodes.len().max(blueprint.links.len() + blank.len()) >= u32::MAX as usize {
            return Err(NetworkError::new("a network is limited to 2³² − 2 nodes, and as many links"));
        }
        let numbers: HashMap<&String, u32> = blueprint.nodes.keys().zip(0..).collect();
        let wire = |link: &Link| {
            let delay = time::ticks(link.delay);
            let to = numbers[&link.to];
            (numbers[&link.from], Wire { delay, weight: link.weight, to, fixed: link.fixed })
        };
        let mut wires: Vec<_> = blueprint.links.iter().chain(&blank).map(wire).collect();
        wires.sort_unstable_by_key(|&(from, wire)| (from, wire.order()));
        let start = |node| wires.partition_point(|&(from, _)| from < node) as u32;
        let starts = (0..=numbers.len() as u32).map(start).collect();
        Ok(Wiring { wires: wires.iter().map(|&(_, wire)| wire).collect(), starts })
    }

    /// Where in `wires` the links that leave `node` are.
    #[inline]
    pub fn leaving(&self, node: u32) -> Range<usize> {
        self.starts[node as usize] as usize..self.starts[node as usize + 1] as usize
    }

    /// Call this when a weight has changed. It matters only among links that differ in nothing else.
    pub fn keep_sorted(&mut self, from: u32, wire: u32) {
        let all = self.leaving(from);
        let wire = wire as usize;
        if !self.wires[wire.saturating_sub(1).max(all.start)..all.end.min(wire + 2)]
            .is_sorted_by_key(Wire::order)
        {
            self.wires[all].sort_unstable_by_key(Wire::order);
        }
    }

    pub fn links(&self, names: &[String]) -> Vec<Link> {
        let leaving = |(from, node): (&String, u32)| {
            let link = |&Wire { delay, weight, to, fixed }| Link {
                from: from.clone(),
                to: names[to as usize].clone(),
                weight,
                delay: time::seconds(delay),
                fixed,
            };
            self.wires[self.leaving(node)].iter().map(link).collect::<Vec<_>>()
        };
        names.iter().zip(0..).flat_map(leaving).collect()
    }
}

/// A link of weight 0 from each of the world's senses to each action that it has no link to.
fn blank_links(blueprint: &Blueprint) -> Result<Vec<Link>, NetworkError> {
    let Some(world) = &blueprint.world else { return Ok(Vec::new()) };
    if world.senses.len().saturating_mul(world.actions.len()) > MAX_WORLD_LINKS {
        let fault = format!(
            "the number of senses times the number of actions is above the limit of {MAX_WORLD_LINKS}"
        );
        return Err(NetworkError::new(fault).under("world"));
    }
    let mut linked: HashSet<_> = blueprint.links.iter().map(|link| (&link.from, &link.to)).collect();
    let pairs = world.senses.keys().flat_map(|sense| world.actions.iter().map(move |action| (sense, action)));
    Ok(pairs
        .filter(|&pair| linked.insert(pair))
        .map(|(sense, action)| Link::new(sense, action, 0.0))
        .collect())
}
