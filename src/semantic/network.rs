//! A network's state: making it, stimulating it and reading it.

use std::any::Any;
use std::cmp::Reverse;
use std::fmt;

use super::agenda::{Agenda, Input};
use super::learning::Tie;
use super::model::Code;
use super::time::{self, Tick};
use super::wiring::Wiring;
use super::{Activation, Blueprint, Event, Model, NetworkError, Node, RunError, Stimulus, World, check};

/// A running network. See [the module](super) for an example.
///
/// Stimulating, advancing and reading it allocate nothing, unless the firings or the stimuli on their way
/// come to more than twice its nodes and 256; then their queue grows, and stays grown.
pub struct Network {
    pub(super) names: Vec<String>,
    pub(super) receivers: Vec<Receiver>,
    pub(super) senders: Vec<Sender>,
    pub(super) wiring: Wiring,
    pub(super) script: Vec<Input>,
    pub(super) margin: f64,
    pub(super) world: Option<World>,
    pub(super) now: Tick,
    pub(super) agenda: Agenda,
    pub(super) is_learning: bool,
    pub(super) lessons: u64,
    /// The files of the networks that it holds, which saving it must not replace.
    pub(super) held_files: Vec<std::path::PathBuf>,
    // Lists for one instant, kept for their memory.
    pub(super) arrivals: Vec<(u32, f64)>,
    pub(super) touched: Vec<u32>,
    pub(super) events: Vec<Event>,
    pub(super) ties: Vec<Tie>,
}

/// A node of one [`Network`]. Nodes are ordered by name.
///
/// ```
/// let network: dawnstone::semantic::Network = "[nodes.B]\n[nodes.A]".parse()?;
/// assert_eq!(network.node("B")?.index(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId(pub(super) u32);

impl NodeId {
    /// Its place among [`Network::nodes`].
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All of a node that a stimulus needs, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Receiver {
    /// Its stimuli, as they stood at `summed_at`. They share one decay, so one sum can stand for them.
    pub sum: f64,
    pub summed_at: Tick,
    pub decay: f64,
    pub gate_t: f64,
    pub gate_n: f64,
    /// [`IDLE`] unless it is active.
    pub fades_at: Tick,
    pub is_touched: bool,
}

pub(super) const IDLE: Tick = 0;

/// The rest of a node, which only its firing needs.
#[repr(align(64))]
pub(super) struct Sender {
    /// Its level at `fired_at`.
    pub peak: f64,
    pub fired_at: Tick,
    pub decay: f64,
    pub fade_level: f64,
    pub reward: f64,
    pub active: Activation,
    pub code: Option<Box<Code>>,
}

impl Network {
    /// The most firings and stimuli that may be on their way.
    pub const MAX_PENDING: usize = 20_000_000;

    /// The network at time 0, or the first fault in its blueprint.
    pub fn new(blueprint: Blueprint) -> Result<Network, NetworkError> {
        check::blueprint(&blueprint)?;
        let wiring = Wiring::new(&blueprint)?;
        let Blueprint { nodes, stimuli, margin, world, .. } = blueprint;
        let learns = nodes.values().any(|node| node.reward != 0.0);
        let mut network = Network {
            receivers: nodes.values().map(Receiver::new).collect(),
            senders: nodes.values().map(Sender::new).collect(),
            script: Vec::new(),
            margin,
            world,
            now: 0,
            agenda: Agenda::new(nodes.len()),
            is_learning: true,
            lessons: 0,
            held_files: Vec::new(),
            arrivals: Vec::with_capacity(super::run::BATCH),
            touched: Vec::with_capacity(nodes.len()),
            events: Vec::with_capacity(2 * nodes.len()),
            ties: Vec::with_capacity(if learns { wiring.wires.len() } else { 0 }),
            wiring,
            names: nodes.into_keys().collect(),
        };
        for Stimulus { node, at, size } in stimuli {
            let node = network.node(&node).map_err(NetworkError::new)?.0;
            network.script.push(Input { due: time::ticks(at), node, size_bits: size.to_bits() });
        }
        network.script.sort_unstable();
        network.reset();
        Ok(network)
    }

    /// The network's description, with what it has learned. Nested networks are spelled out in it.
    pub fn blueprint(&self) -> Blueprint {
        let node = |(receiver, sender): (&Receiver, &Sender)| Node {
            gate_t: receiver.gate_t,
            gate_n: receiver.gate_n,
            stimulus_decay: receiver.decay,
            activation_decay: sender.decay,
            fade_level: sender.fade_level,
            active: sender.active,
            reward: sender.reward,
            holds: None,
        };
        Blueprint {
            nodes: self
                .names
                .iter()
                .cloned()
                .zip(self.receivers.iter().zip(&self.senders).map(node))
                .collect(),
            links: self.wiring.links(&self.names),
            stimuli: self.script.iter().map(|input| self.describe(input)).collect(),
            margin: self.margin,
            world: self.world.clone(),
        }
    }

    pub(super) fn describe(&self, input: &Input) -> Stimulus {
        let node = self.name(NodeId(input.node)).into();
        Stimulus { node, at: time::seconds(input.due), size: f64::from_bits(input.size_bits) }
    }

    /// Goes back to time 0, with every node at rest and the blueprint's stimuli to come. What was learned
    /// is kept.
    pub fn reset(&mut self) {
        self.now = 0;
        for node in &mut self.receivers {
            node.sum = 0.0;
            node.summed_at = 0;
            node.fades_at = IDLE;
        }
        self.agenda.clear();
        self.agenda.inputs.extend(self.script.iter().copied().map(Reverse));
    }

    /// The node with this name.
    pub fn node(&self, name: &str) -> Result<NodeId, RunError> {
        let index = self.names.binary_search_by(|other| other.as_str().cmp(name));
        index.map(|index| NodeId(index as u32)).map_err(|_| RunError::UnknownName(name.into()))
    }

    /// Every node, in the order of their names.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.names.len() as u32).map(NodeId)
    }

    /// A node's name; empty if it is not in this network.
    pub fn name(&self, node: NodeId) -> &str {
        self.names.get(node.index()).map_or("", String::as_str)
    }

    /// The seconds that the network has run.
    pub fn time(&self) -> f64 {
        time::seconds(self.now)
    }

    /// Whether a node has fired, and has neither faded nor been put out.
    pub fn is_active(&self, node: NodeId) -> bool {
        self.receivers.get(node.index()).is_some_and(|node| node.fades_at != IDLE)
    }

    /// A node's activation now: 0 unless it is active.
    pub fn level(&self, node: NodeId) -> f64 {
        let sender = self.senders.get(node.index()).filter(|_| self.is_active(node));
        sender.map_or(0.0, |sender| time::decayed(sender.peak, sender.decay, self.now - sender.fired_at))
    }

    /// The sum of a node's stimuli now.
    pub fn stimulus(&self, node: NodeId) -> f64 {
        let receiver = self.receivers.get(node.index());
        receiver.map_or(0.0, |node| time::decayed(node.sum, node.decay, self.now - node.summed_at))
    }

    /// Gives a node a stimulus now. It takes effect, with all the others of this instant, at the next
    /// [`advance`](Self::advance), even one of no length.
    pub fn stimulate(&mut self, node: NodeId, size: f64) -> Result<(), RunError> {
        self.schedule(node, size, self.now)
    }

    /// Gives a node a stimulus when [`time`](Self::time) reaches `at`.
    pub fn stimulate_at(&mut self, node: NodeId, size: f64, at: f64) -> Result<(), RunError> {
        self.schedule(node, size, self.tick_to_come(at).ok_or(RunError::Time(at))?)
    }

    pub(super) fn tick_to_come(&self, at: f64) -> Option<Tick> {
        // After some weeks, seconds are coarser than ticks, and may round to just before now.
        let is_to_come = time::ticks(at) >= self.now || at >= self.time();
        (check::TIME.contains(at) && is_to_come).then(|| time::ticks(at).max(self.now))
    }

    pub(super) fn schedule(&mut self, node: NodeId, size: f64, due: Tick) -> Result<(), RunError> {
        self.receivers.get(node.index()).ok_or(RunError::UnknownNode)?;
        if !check::NUMBER.contains(size) {
            return Err(RunError::Size(size));
        }
        if self.agenda.pending() >= Self::MAX_PENDING {
            return Err(RunError::TooManyPending(Self::MAX_PENDING));
        }
        self.agenda.inputs.push(Reverse(Input { due, node: node.0, size_bits: size.to_bits() }));
        Ok(())
    }

    /// Sets whether reward nodes change the links, as they do at first. This is saved with the network.
    pub fn set_learning(&mut self, is_learning: bool) {
        self.is_learning = is_learning;
    }

    /// How many times rewards have changed the links into a node, since the network was made or loaded.
    pub fn lessons(&self) -> u64 {
        self.lessons
    }

    /// Replaces a node's activation function, which turns its summed stimuli into its level. A level is
    /// kept within ±10¹², and at NaN the node does not fire.
    pub fn set_activation(
        &mut self,
        node: NodeId,
        function: impl Fn(f64) -> f64 + Send + 'static,
    ) -> Result<(), RunError> {
        self.code(node).map(|code| code.activation = Some(Box::new(function)))
    }

    /// Puts a [`Model`] in a node, in place of any that it had.
    pub fn hold(&mut self, node: NodeId, model: impl Model) -> Result<(), RunError> {
        self.code(node).map(|code| code.model = Some(Box::new(model)))
    }

    /// The model in a node, if it is an `M`.
    pub fn model_mut<M: Model>(&mut self, node: NodeId) -> Option<&mut M> {
        let model: &mut dyn Any = self.senders.get_mut(node.index())?.code.as_mut()?.model.as_deref_mut()?;
        model.downcast_mut()
    }

    fn code(&mut self, node: NodeId) -> Result<&mut Code, RunError> {
        Ok(self.senders.get_mut(node.index()).ok_or(RunError::UnknownNode)?.code.get_or_insert_default())
    }
}

impl fmt::Debug for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Network of {} nodes and {} links at {} s",
            self.names.len(),
            self.wiring.wires.len(),
            self.time()
        )
    }
}

impl Receiver {
    fn new(node: &Node) -> Self {
        let Node { gate_t, gate_n, stimulus_decay: decay, .. } = *node;
        Self { sum: 0.0, summed_at: 0, decay, gate_t, gate_n, fades_at: IDLE, is_touched: false }
    }
}

impl Sender {
    fn new(node: &Node) -> Self {
        let Node { activation_decay: decay, fade_level, reward, active, .. } = *node;
        Self { peak: 0.0, fired_at: 0, decay, fade_level, reward, active, code: None }
    }
}
