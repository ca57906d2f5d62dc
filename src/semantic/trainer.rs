//! Teaching a network in its world, episode by episode, and testing what it has learned.

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::stage::{Prompt, Stage};
use super::{Event, Network, NodeId, RunError};

/// A network in its [`World`](super::World).
///
/// An episode resets the network and fires some senses. If no action follows, one is tried at random.
/// The world's rules answer, and the network's own reward nodes do the learning.
///
/// ```
/// use dawnstone::semantic::Trainer;
///
/// let rat = r#"
///     nodes = { light = {}, press = {}, sniff = {}, pellet = { reward = 1 } }
///     [world]
///     senses = { light = 0.5 }
///     actions = ["press", "sniff"]
///     rules = [{ when = ["light", "press"], then = "pellet" }]
/// "#;
/// let mut trainer = Trainer::new(rat.parse()?, 1)?;
/// assert_eq!(trainer.score()?.success, 0.0);
/// for _ in 0..50 {
///     trainer.episode(|_| {})?;
/// }
/// assert_eq!(trainer.score()?.success, 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Trainer {
    network: Network,
    stage: Stage,
    rng: Xoshiro256PlusPlus,
    /// Each situation, and whether some action is rewarded in it.
    situations: Vec<(Vec<NodeId>, bool)>,
    /// The last score, and how many lessons the network had had.
    last_score: Option<(Score, u64)>,
}

/// What happened in one of a [`Trainer`]'s episodes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Episode {
    /// The senses that were fired.
    pub senses: Vec<NodeId>,
    /// The actions that fired, in order.
    pub actions: Vec<NodeId>,
    /// Whether an action had to be tried at random.
    pub explored: bool,
    /// The sum of the rewards and punishments.
    pub reward: f64,
}

/// How a [`Trainer`]'s network does by itself, with no learning and no random actions.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// Of the situations in which some action is rewarded, the share in which it earns a reward. 0 if
    /// there are none.
    pub success: f64,
    /// Of the other situations, the share in which it acts all the same.
    pub needless: f64,
}

impl Trainer {
    /// Puts a network in its world, and finds out by trial in which situations a reward can be had.
    pub fn new(mut network: Network, seed: u64) -> Result<Trainer, RunError> {
        let stage = Stage::new(&network)?;
        let mut situations = Vec::new();
        network.set_learning(false);
        for senses in stage.situations() {
            let pays = stage.pays(&mut network, &senses)?;
            situations.push((senses, pays));
        }
        network.set_learning(true);
        Ok(Trainer {
            network,
            stage,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            situations,
            last_score: None,
        })
    }

    /// Whether there is any situation in which an action is rewarded. If not, `success` stays 0.
    pub fn can_succeed(&self) -> bool {
        self.situations.iter().any(|&(_, pays)| pays)
    }

    /// Plays an episode and learns from it. `watch` is given each event.
    pub fn episode(&mut self, watch: impl FnMut(&Event)) -> Result<Episode, RunError> {
        let senses = self.stage.draw(&mut self.rng);
        let prompt =
            self.stage.actions.choose(&mut self.rng).map_or(Prompt::Never, |&action| Prompt::IfIdle(action));
        self.network.set_learning(true);
        Ok(self.stage.play(&mut self.network, &senses, prompt, watch)?.0)
    }

    /// Tests the network in every situation that the senses can make, or in 1,024 of them.
    pub fn score(&mut self) -> Result<Score, RunError> {
        if let Some((score, _)) = self.last_score.filter(|&(_, lessons)| lessons == self.network.lessons) {
            return Ok(score);
        }
        self.network.set_learning(false);
        let mut earned = 0;
        let mut needless = 0;
        let mut paying = 0;
        for (senses, pays) in &self.situations {
            let (episode, is_rewarded) = self.stage.play(&mut self.network, senses, Prompt::Never, |_| {})?;
            paying += usize::from(*pays);
            earned += usize::from(*pays && is_rewarded);
            needless += usize::from(!pays && !is_rewarded && !episode.actions.is_empty());
        }
        self.network.set_learning(true);
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let score = Score {
            success: share(earned, paying),
            needless: share(needless, self.situations.len() - paying),
        };
        self.last_score = Some((score, self.network.lessons));
        Ok(score)
    }

    /// The network, as the last episode or test left it.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The network with what it has learned, back at time 0.
    pub fn into_network(mut self) -> Network {
        self.network.reset();
        self.network.set_learning(true);
        self.network
    }
}
