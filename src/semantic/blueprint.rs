//! A network's description, as plain data. Its fields are the keys of the network file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::file::Holding;
use super::{NetworkError, World, check};

/// What a [`Network`](super::Network) is made from. The order of its lists does not matter.
///
/// ```
/// use dawnstone::semantic::{Blueprint, Link, Network, Stimulus};
///
/// let mut blueprint = Blueprint::default().with_nodes(["A", "B"]).with_links([Link::new("A", "B", 0.6)]);
/// blueprint.stimuli.push(Stimulus::new("A", 0.0));
/// let mut events = 0;
/// Network::new(blueprint)?.advance(10.0, |_| events += 1)?;
/// assert_eq!(events, 4, "each fires, and fades");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blueprint {
    /// The nodes, by name.
    pub nodes: BTreeMap<String, Node>,
    /// The links. Two nodes may have several.
    pub links: Vec<Link>,
    /// What happens to the network by itself.
    pub stimuli: Vec<Stimulus>,
    /// How far past its gate a reward takes a node's stimulus, and how far short a punishment.
    pub margin: f64,
    /// What a [`Trainer`](super::Trainer) teaches it in.
    pub world: Option<World>,
}

impl Default for Blueprint {
    fn default() -> Self {
        Self { nodes: BTreeMap::new(), links: Vec::new(), stimuli: Vec::new(), margin: 0.025, world: None }
    }
}

impl Blueprint {
    /// This blueprint, with a default node for each of these names that it lacks.
    #[must_use]
    pub fn with_nodes(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        for name in names {
            self.nodes.entry(name.into()).or_default();
        }
        self
    }

    /// This blueprint, with more links.
    #[must_use]
    pub fn with_links(mut self, links: impl IntoIterator<Item = Link>) -> Self {
        self.links.extend(links);
        self
    }

    /// Has the node `holder` hold another network, whose nodes become `holder/NAME`.
    ///
    /// When `holder` fires it stimulates the inner `input`, and the links that now leave `holder` will
    /// leave the inner `output`. The inner network's margin and world are dropped.
    pub fn nest(
        &mut self,
        holder: &str,
        inner: Blueprint,
        input: &str,
        output: &str,
    ) -> Result<(), NetworkError> {
        let mut additions = Blueprint::default();
        let output = self.adopt(holder, inner, [input, output], &mut additions)?;
        self.absorb(additions, &BTreeMap::from([(holder.into(), output)]));
        Ok(())
    }

    /// Renames what `holder` is to hold and puts it in `additions`. Returns the output's new name.
    pub(super) fn adopt(
        &self,
        holder: &str,
        inner: Blueprint,
        [input, output]: [&str; 2],
        additions: &mut Blueprint,
    ) -> Result<String, NetworkError> {
        check::node(&self.nodes, "holder", holder)?;
        for (key, name) in [("input", input), ("output", output)] {
            if !inner.nodes.contains_key(name) {
                let fault =
                    format!("{key} is {name:?}: expected a node of the network that {holder:?} holds");
                return Err(NetworkError::new(fault).under(key));
            }
        }
        let full = |name: &str| format!("{holder}/{name}");
        for (name, node) in inner.nodes {
            let name = full(&name);
            check::name(&name)?;
            if self.nodes.contains_key(&name) || additions.nodes.insert(name.clone(), node).is_some() {
                return Err(NetworkError::new(format!("the name {name:?} is used twice")));
            }
        }
        let links =
            inner.links.into_iter().map(|link| Link { from: full(&link.from), to: full(&link.to), ..link });
        additions.links.extend(links.chain([Link { fixed: true, ..Link::new(holder, full(input), 1.0) }]));
        additions
            .stimuli
            .extend(inner.stimuli.into_iter().map(|each| Stimulus { node: full(&each.node), ..each }));
        Ok(full(output))
    }

    /// Moves the holders' links to their `outputs`, and then takes in the `additions`.
    pub(super) fn absorb(&mut self, additions: Blueprint, outputs: &BTreeMap<String, String>) {
        for link in &mut self.links {
            if let Some(output) = outputs.get(&link.from) {
                link.from.clone_from(output);
            }
        }
        self.nodes.extend(additions.nodes);
        self.links.extend(additions.links);
        self.stimuli.extend(additions.stimuli);
    }
}

/// A node's settings.
///
/// ```
/// let mut slow = dawnstone::semantic::Node::default();
/// slow.activation_decay = 0.1;
/// assert_eq!((slow.gate_t, slow.gate_n), (0.5, -0.5));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a node's table, such as [nodes.A]")]
#[non_exhaustive]
pub struct Node {
    /// The firing gate, GateT: it fires when its summed stimuli exceed this.
    pub gate_t: f64,
    /// The inhibition gate, GateN: it is put out when they fall below this.
    pub gate_n: f64,
    /// The stimulus memory, FMemory: a stimulus of size s is s·exp(−decay·age) after `age` seconds.
    pub stimulus_decay: f64,
    /// The activation memory, BMemory: its level decays in the same way.
    pub activation_decay: f64,
    /// It fades, and can fire again, when its level has decayed to this.
    pub fade_level: f64,
    /// Its level on firing.
    pub active: Activation,
    /// From −1 to 1. If not 0, the network learns whenever this node fires.
    #[serde(skip_serializing_if = "is_default")]
    pub reward: f64,
    #[serde(skip_serializing)]
    pub(super) holds: Option<Box<Holding>>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            gate_t: 0.5,
            gate_n: -0.5,
            stimulus_decay: 1.0,
            activation_decay: 1.0,
            fade_level: 0.01,
            active: Activation::Step,
            reward: 0.0,
            holds: None,
        }
    }
}

/// A node's level on firing, from its summed stimuli. [`Network::set_activation`](super::Network::set_activation)
/// takes any other function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Activation {
    /// 1.
    Step,
    /// The sum itself.
    Linear,
    /// 1 / (1 + exp(−sum)).
    Sigmoid,
}

impl Activation {
    pub(super) fn level(self, sum: f64) -> f64 {
        match self {
            Activation::Step => 1.0,
            Activation::Linear => sum,
            Activation::Sigmoid => 1.0 / (1.0 + (-sum).exp()),
        }
    }
}

/// A way for one node's firing to stimulate another.
///
/// ```
/// let inhibition = dawnstone::semantic::Link::new("fear", "hunger", -2.0).with_delay(0.25);
/// assert!(!inhibition.fixed);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link's table, after [[links]]")]
#[non_exhaustive]
pub struct Link {
    /// The node that fires.
    pub from: String,
    /// The node that is stimulated.
    pub to: String,
    /// What the level is multiplied by. Below 0 it inhibits.
    #[serde(default = "one")]
    pub weight: f64,
    /// The seconds that a stimulus takes to arrive; above 0.
    #[serde(default = "usual_delay")]
    pub delay: f64,
    /// Whether learning leaves the weight alone.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: bool,
}

impl Link {
    /// A link with a delay of 0.01 s.
    pub fn new(from: impl Into<String>, to: impl Into<String>, weight: f64) -> Self {
        Self { from: from.into(), to: to.into(), weight, delay: usual_delay(), fixed: false }
    }

    /// This link, with another delay.
    #[must_use]
    pub fn with_delay(self, delay: f64) -> Self {
        Self { delay, ..self }
    }
}

/// A stimulus from outside, at a set time. See [`Blueprint`] for an example.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a stimulus's table, after [[stimuli]]")]
#[non_exhaustive]
pub struct Stimulus {
    /// The node that gets it.
    pub node: String,
    /// When, in seconds.
    #[serde(default)]
    pub at: f64,
    /// Below 0 it inhibits.
    #[serde(default = "one")]
    pub size: f64,
}

impl Stimulus {
    /// A stimulus of size 1.
    pub fn new(node: impl Into<String>, at: f64) -> Self {
        Self { node: node.into(), at, size: 1.0 }
    }
}

pub(super) fn one() -> f64 {
    1.0
}

pub(super) fn usual_delay() -> f64 {
    0.01
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
