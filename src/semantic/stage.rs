//! Playing one episode of a network in its world.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::check::LARGEST;
use super::time::{self, Tick};
use super::{Episode, Event, EventKind, Network, NodeId, RunError};

/// The most situations in the exam. If there are more, this many are drawn by their chances.
const EXAM_SITUATIONS: usize = 1024;
const MAX_EPISODE_EVENTS: u64 = 1_000_000;

/// When an action is made to fire.
#[derive(Clone, Copy)]
pub(super) enum Prompt {
    Never,
    IfIdle(NodeId),
    Always(NodeId),
}

/// A world, with nodes in place of names.
#[derive(Debug)]
pub(super) struct Stage {
    senses: Vec<(NodeId, f64)>,
    pub actions: Vec<NodeId>,
    laws: Vec<Law>,
    patience: Tick,
    duration: Tick,
}

#[derive(Debug)]
struct Law {
    when: Vec<NodeId>,
    unless: Vec<NodeId>,
    then: NodeId,
    size: f64,
    delay: Tick,
}

impl Stage {
    pub fn new(network: &Network) -> Result<Stage, RunError> {
        let world = network.world.as_ref().ok_or(RunError::NoWorld)?;
        let nodes =
            |names: &[String]| names.iter().map(|name| network.node(name)).collect::<Result<Vec<_>, _>>();
        let mut actions = nodes(&world.actions)?;
        actions.sort_unstable();
        actions.dedup();
        let senses = world.senses.iter().map(|(name, &chance)| Ok((network.node(name)?, chance)));
        let laws = world.rules.iter().map(|rule| {
            let when = nodes(&rule.when)?;
            let unless = nodes(&rule.unless)?;
            let then = network.node(&rule.then)?;
            Ok(Law { when, unless, then, size: rule.size, delay: time::ticks(rule.delay) })
        });
        let senses = senses.collect::<Result<_, _>>()?;
        let laws = laws.collect::<Result<_, _>>()?;
        Ok(Stage {
            senses,
            actions,
            laws,
            patience: time::ticks(world.patience),
            duration: time::ticks(world.duration),
        })
    }

    pub fn draw(&self, rng: &mut Xoshiro256PlusPlus) -> Vec<NodeId> {
        self.senses.iter().filter(|&&(_, chance)| rng.random_bool(chance)).map(|&(sense, _)| sense).collect()
    }

    /// The exam's situations, which are the same for every seed.
    pub fn situations(&self) -> Vec<Vec<NodeId>> {
        let mut all = vec![Vec::new()];
        for &(sense, chance) in self.senses.iter().filter(|&&(_, chance)| chance > 0.0) {
            let without = if chance < 1.0 { all.clone() } else { Vec::new() };
            all.iter_mut().for_each(|situation| situation.push(sense));
            all.extend(without);
            if all.len() > EXAM_SITUATIONS {
                let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
                return (0..EXAM_SITUATIONS).map(|_| self.draw(&mut rng)).collect();
            }
        }
        all
    }

    /// Whether some action is rewarded in this situation.
    pub fn pays(&self, network: &mut Network, senses: &[NodeId]) -> Result<bool, RunError> {
        for &action in &self.actions {
            let (episode, is_rewarded) = self.play(network, senses, Prompt::Always(action), |_| {})?;
            // What the network does by habit may be just what spoils the reward.
            let has_habit = episode.actions.iter().any(|&other| other != action);
            if is_rewarded || (has_habit && self.pays_alone(network, senses, action)?) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `action` is rewarded when no other can fire.
    fn pays_alone(&self, network: &mut Network, senses: &[NodeId], action: NodeId) -> Result<bool, RunError> {
        let others = self.actions.iter().filter(|&&other| other != action).map(|other| other.index());
        let shut =
            |other: usize| (other, std::mem::replace(&mut network.receivers[other].gate_t, f64::INFINITY));
        let gates: Vec<_> = others.map(shut).collect();
        let played = self.play(network, senses, Prompt::Always(action), |_| {});
        gates.into_iter().for_each(|(other, gate)| network.receivers[other].gate_t = gate);
        Ok(played?.1)
    }

    /// Returns the episode, and whether a node with a reward above 0 fired in it.
    pub fn play(
        &self,
        network: &mut Network,
        senses: &[NodeId],
        prompt: Prompt,
        mut watch: impl FnMut(&Event),
    ) -> Result<(Episode, bool), RunError> {
        let mut episode = Episode { senses: senses.into(), ..Episode::default() };
        let mut is_rewarded = false;
        let mut count = 0;
        let mut fired = Vec::new();
        let mut run_to = |end: Tick, network: &mut Network, episode: &mut Episode| {
            while let Some(events) = network.step_to(Some(end))? {
                events.iter().for_each(&mut watch);
                count += events.len() as u64;
                if count > MAX_EPISODE_EVENTS {
                    return Err(RunError::TooManyEvents(MAX_EPISODE_EVENTS));
                }
                fired.clear();
                fired.extend(
                    events.iter().filter(|event| event.kind == EventKind::Fire).map(|event| event.node),
                );
                for node in &fired {
                    let reward = network.senders[node.index()].reward;
                    episode.reward += reward;
                    is_rewarded |= reward > 0.0;
                    if self.actions.binary_search(node).is_ok() {
                        episode.actions.push(*node);
                    }
                }
                self.answer(network, &fired)?;
            }
            Ok(())
        };

        network.reset();
        senses.iter().try_for_each(|&sense| prod(network, sense))?;
        run_to(self.patience, network, &mut episode)?;
        episode.explored = matches!(prompt, Prompt::IfIdle(_)) && episode.actions.is_empty();
        match prompt {
            Prompt::IfIdle(action) if episode.explored => prod(network, action)?,
            Prompt::Always(action) => prod(network, action)?,
            _ => {}
        }
        run_to(self.duration, network, &mut episode)?;
        Ok((episode, is_rewarded))
    }

    /// Applies the rules that the nodes just `fired`, which are in order, have made true.
    fn answer(&self, network: &mut Network, fired: &[NodeId]) -> Result<(), RunError> {
        for law in
            self.laws.iter().filter(|law| law.when.iter().any(|node| fired.binary_search(node).is_ok()))
        {
            let is_active = |&node: &NodeId| network.is_active(node);
            if law.when.iter().all(is_active) && !law.unless.iter().any(is_active) {
                network.schedule(law.then, law.size, network.now + law.delay)?;
            }
        }
        Ok(())
    }
}

/// Gives a node a stimulus of 1, or more if it takes more to fire it.
fn prod(network: &mut Network, node: NodeId) -> Result<(), RunError> {
    let lacking = network.receivers[node.index()].gate_t - network.stimulus(node);
    network.stimulate(node, if lacking < 1.0 { 1.0 } else { LARGEST.min(lacking + 1.0) })
}
