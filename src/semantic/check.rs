//! What a blueprint's names and numbers may be. A fault carries the keys that lead to it, from which a
//! file's line is found.

use std::collections::BTreeMap;
use std::fmt::Display;

use hashbrown::HashSet;

use super::time::MAX_SECONDS;
use super::{Blueprint, Link, NetworkError, Node, Rule, World};

/// The largest weight, gate, size or level. Products and sums of these stay far from infinity.
pub(super) const LARGEST: f64 = 1e12;
const MAX_NAME_BYTES: usize = 1024;

type Checked = Result<(), NetworkError>;
type Nodes = BTreeMap<String, Node>;

/// The numbers from one to another, and how to ask for them.
pub(super) struct Range(f64, f64, &'static str);

pub(super) const NUMBER: Range = Range(-LARGEST, LARGEST, "a number from -1e12 to 1e12");
pub(super) const SUM: Range = Range(-1e100, 1e100, "a number from -1e100 to 1e100");
pub(super) const TIME: Range = Range(0.0, MAX_SECONDS, "seconds from 0 to 4e9");
const DELAY: Range = Range(1e-9, MAX_SECONDS, "seconds above 0, from 1e-9 to 4e9");
const NOT_NEGATIVE: Range = Range(0.0, LARGEST, "a number from 0 to 1e12");
const POSITIVE: Range = Range(f64::MIN_POSITIVE, LARGEST, "a number above 0, up to 1e12");
const REWARD: Range = Range(-1.0, 1.0, "a number from -1 to 1");
const CHANCE: Range = Range(0.0, 1.0, "a probability from 0 to 1");

impl Range {
    pub fn contains(&self, number: f64) -> bool {
        (self.0..=self.1).contains(&number)
    }

    pub fn check(&self, key: &str, number: f64) -> Checked {
        let fault = || NetworkError::new(format!("{key} is {number:?}: expected {}", self.2)).under(key);
        if self.contains(number) { Ok(()) } else { Err(fault()) }
    }
}

pub(super) fn blueprint(blueprint: &Blueprint) -> Checked {
    let Blueprint { nodes, links, stimuli, margin, world } = blueprint;
    POSITIVE.check("margin", *margin)?;
    each("nodes", nodes, |key, node| name(key).and_then(|()| settings(node)))?;
    // There may be millions of links, and this is quicker to ask than the tree.
    let names: HashSet<&String> = nodes.keys().collect();
    each("links", links.iter().enumerate(), |_, Link { from, to, weight, delay, .. }| {
        if !(names.contains(from) && names.contains(to)) {
            return node(nodes, "from", from).and(node(nodes, "to", to));
        }
        NUMBER.check("weight", *weight)?;
        DELAY.check("delay", *delay)
    })?;
    each("stimuli", stimuli.iter().enumerate(), |_, stimulus| {
        node(nodes, "node", &stimulus.node)?;
        TIME.check("at", stimulus.at)?;
        NUMBER.check("size", stimulus.size)
    })?;
    world.iter().try_for_each(|world| self::world(nodes, world).map_err(|fault| fault.under("world")))
}

/// Checks each entry of the table or list under `key`.
pub(super) fn each<K: Display + Copy, V>(
    key: &str,
    entries: impl IntoIterator<Item = (K, V)>,
    mut check: impl FnMut(K, V) -> Checked,
) -> Checked {
    let mut entries = entries.into_iter();
    entries.try_for_each(|(place, entry)| check(place, entry).map_err(|fault| fault.under(place).under(key)))
}

/// A name must be fit to stand on one line of output, and in XML.
pub(super) fn name(name: &str) -> Checked {
    let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if name.is_empty() || name.len() > MAX_NAME_BYTES || name.contains(is_unprintable) {
        let start: String = name.chars().take(40).collect();
        let expected = format!("1 to {MAX_NAME_BYTES} bytes, with no control character");
        return Err(NetworkError::new(format!("a node is named {start:?}: expected {expected}")));
    }
    Ok(())
}

/// Checks that the value under `key` is a node's name.
pub(super) fn node(nodes: &Nodes, key: &str, name: &str) -> Checked {
    known(nodes, name).map_err(|fault| fault.under(key))
}

pub(super) fn known(nodes: &Nodes, name: &str) -> Checked {
    if nodes.contains_key(name) {
        return Ok(());
    }
    let hint = match nodes.keys().find(|other| other.eq_ignore_ascii_case(name.trim())) {
        Some(other) => format!("did you mean {other:?}?"),
        None => "expected a name from [nodes]".into(),
    };
    Err(NetworkError::new(format!("there is no node {name:?}: {hint}")))
}

fn settings(node: &Node) -> Checked {
    NUMBER.check("gate_t", node.gate_t)?;
    NUMBER.check("gate_n", node.gate_n)?;
    NOT_NEGATIVE.check("stimulus_decay", node.stimulus_decay)?;
    NOT_NEGATIVE.check("activation_decay", node.activation_decay)?;
    POSITIVE.check("fade_level", node.fade_level)?;
    REWARD.check("reward", node.reward)
}

fn world(nodes: &Nodes, world: &World) -> Checked {
    let some = |key: &str, names: &[String]| match names {
        [] => Err(NetworkError::new(format!("{key} is empty: expected at least one node")).under(key)),
        _ => each(key, names.iter().enumerate(), |_, name| known(nodes, name)),
    };
    each("senses", &world.senses, |name, chance| {
        known(nodes, name).and_then(|()| CHANCE.check(name, *chance))
    })?;
    some("actions", &world.actions)?;
    each("actions", world.actions.iter().enumerate(), |_, name| match world.senses.contains_key(name) {
        true => {
            Err(NetworkError::new(format!("{name:?} is also a sense: an action needs a node of its own")))
        }
        false => Ok(()),
    })?;
    DELAY.check("duration", world.duration)?;
    Range(0.0, world.duration, "seconds from 0 to the duration").check("patience", world.patience)?;
    each("rules", world.rules.iter().enumerate(), |_, Rule { when, unless, then, size, delay }| {
        some("when", when)?;
        each("unless", unless.iter().enumerate(), |_, name| known(nodes, name))?;
        node(nodes, "then", then)?;
        NUMBER.check("size", *size)?;
        DELAY.check("delay", *delay)
    })
}
