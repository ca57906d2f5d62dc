//! Fitting a network to shards of games, which are read a few at a time, so that any amount fits in the same memory.

use std::fmt;
use std::sync::Arc;

use rand::seq::SliceRandom;

use super::descent::{Losses, Trainer, warm_up};
use super::model::{self, Model};
use super::samples::{Sample, game_samples};
use super::shard::Shard;
use crate::game::stream;
use crate::gomoku::{Network, Rule};
use crate::search::{Stop, map_jobs};
use crate::simd::Tier;

/// The shards whose samples are shuffled together.
const WINDOW_SHARDS: usize = 32;
/// One game in so many is kept out of training, to validate with.
const HOLD_OUT_EVERY: usize = 100;
/// The most samples in the validation set.
const VALIDATION_SAMPLES: usize = 100_000;

/// The settings of a [`Fit`]. The same plan and shards give the same network on any SIMD tier and any number of
/// threads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitPlan {
    /// The rule of the games.
    pub rule: Rule,
    /// How many shards there are.
    pub shards: usize,
    /// The number of epochs: passes over all the shards.
    pub epochs: u32,
    /// A multiplier for the initial learning rates, which then decay linearly to zero.
    pub rate: f32,
    /// The source of every random choice.
    pub seed: u64,
}

impl FitPlan {
    /// A plan of two epochs, at the usual rate.
    pub fn new(rule: Rule, shards: usize, seed: u64) -> FitPlan {
        FitPlan { rule, shards, epochs: 2, rate: 1.0, seed }
    }
}

/// How one pass over the shards went. Each pair of losses is as in a [`Round`](super::Round).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Epoch {
    /// Its number, from 1.
    pub number: u32,
    /// The positions that it trained on.
    pub positions: u64,
    /// Their mean losses, if there were any.
    pub losses: Option<[f64; 2]>,
    /// The losses on the validation set at the end of the epoch, if there is a validation set.
    pub validation_losses: Option<[f64; 2]>,
}

/// A network that is being fitted to games of self-play.
///
/// ```
/// use dawnstone::gomoku::{Network, Rule};
/// use dawnstone::learn::train::gomoku::{Fit, FitPlan, Plan, Shard};
/// use dawnstone::search::Stop;
///
/// let (network, stop) = (Network::built_in(Rule::Standard), Stop::default());
/// let shard = Shard::play(Plan::new(Rule::Standard, 4, 1), &network, 0, &stop)?.unwrap();
/// let mut fit = Fit::new(FitPlan::new(Rule::Standard, 1, 1), Some(&network));
/// while let Some(epoch) = fit.epoch(|_| Some(shard.clone()), &stop) {
///     println!("epoch {}: {:?}", epoch.number, epoch.losses);
/// }
/// assert!(fit.network().origin().contains("4 games"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Fit {
    plan: FitPlan,
    epochs: u32,
    /// How the network that it began with was made.
    origin: String,
    models: Vec<Model>,
    validation: Vec<Sample>,
    /// The games of the last epoch, and the sum of their nodes a move.
    games: u64,
    nodes: u128,
}

impl Fit {
    /// A fit that starts from the weights of `network`, which may have learned another rule, or else from random ones.
    pub fn new(plan: FitPlan, network: Option<&Network>) -> Fit {
        let origin = network.map_or(String::new(), |network| format!("{}\n", network.origin()));
        let models = model::models(plan.rule, network, plan.seed);
        Fit { plan, epochs: 0, origin, models, validation: Vec::new(), games: 0, nodes: 0 }
    }

    /// Trains for one epoch, visiting the shards in a random order. `read` returns the shard with a given index, or
    /// `None` to skip it. A shard of another rule is skipped too. Returns `None` if all epochs are done, or if `stop`
    /// is raised, which leaves the fit unchanged.
    pub fn epoch(&mut self, mut read: impl FnMut(usize) -> Option<Shard>, stop: &Stop) -> Option<Epoch> {
        self.train_epoch(&mut read, stop)
    }

    fn train_epoch(&mut self, read: &mut dyn FnMut(usize) -> Option<Shard>, stop: &Stop) -> Option<Epoch> {
        let FitPlan { rule, shards, epochs, rate, seed } = self.plan;
        if self.epochs >= epochs {
            return None;
        }
        let mut rng = stream(seed, self.epochs.into());
        let mut order: Vec<usize> = (0..shards).collect();
        order.shuffle(&mut rng);
        let mut models = self.models.clone();
        let mut trainer = Trainer::new(&mut models);
        let mut losses = Losses::default();
        let (mut games, mut nodes) = (0, 0);
        let mut validation = Vec::new();
        let windows = shards.div_ceil(WINDOW_SHARDS);
        for window in 0..windows {
            let mut samples = Vec::new();
            for &index in &order[window * shards / windows..(window + 1) * shards / windows] {
                let Some(shard) = read(index).filter(|shard| shard.rule() == rule) else { continue };
                games += shard.games();
                nodes += u128::from(shard.games()) * u128::from(shard.nodes());
                add_samples(shard, &mut samples, &mut validation);
            }
            let mut shuffled: Vec<_> = samples.iter().collect();
            shuffled.shuffle(&mut rng);
            let (earlier, is_first_epoch) = (losses.samples as usize, self.epochs == 0);
            let rate_scale = |done: usize| {
                let of_epoch = (window as f32 + done as f32 / samples.len() as f32) / windows as f32;
                let left = 1.0 - (self.epochs as f32 + of_epoch) / epochs as f32;
                rate * left * if is_first_epoch { warm_up(earlier + done) } else { 1.0 }
            };
            if !trainer.train(Tier::active(), &shuffled, &rate_scale, &mut losses, stop) {
                return None;
            }
        }

        if self.epochs == 0 {
            self.validation = validation;
        }
        (self.models, self.games, self.nodes) = (models, games, nodes);
        self.epochs += 1;
        let validation_losses = Trainer::measure(&self.models, Tier::active(), &self.validation).means();
        Some(Epoch {
            number: self.epochs,
            positions: losses.samples,
            losses: losses.means(),
            validation_losses,
        })
    }

    /// The network after the epochs so far.
    pub fn network(&self) -> Network {
        let FitPlan { rule, epochs, rate, seed, .. } = self.plan;
        let games =
            format!("{} games of {rule} at {} nodes", self.games, self.nodes / u128::from(self.games.max(1)));
        let run = format!("{games}, epoch {} of {epochs} at rate {rate}, with seed {seed}", self.epochs);
        model::network(&self.models, rule, format!("{}fit to self-play: {run}", self.origin))
    }
}

/// Adds the samples of a shard's games to those for training, or to the validation set while that has room.
fn add_samples(shard: Shard, training: &mut Vec<Sample>, validation: &mut Vec<Sample>) {
    let network = Network::built_in(shard.rule());
    let games: Vec<_> = shard.games.into_iter().map(Arc::new).collect();
    for (number, samples) in (1..).zip(map_jobs(&games, |game| game_samples(game, &network))) {
        if number % HOLD_OUT_EVERY != 0 {
            training.extend(samples);
        } else if validation.len() < VALIDATION_SAMPLES {
            validation.extend(samples);
        }
    }
}

impl fmt::Debug for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fit").field("plan", &self.plan).field("epochs", &self.epochs).finish_non_exhaustive()
    }
}
