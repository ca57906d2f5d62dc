//! Training a Gomoku [`Network`] by self-play.
//!
//! Games are played once and kept in a [`Shard`], and a [`Fit`] trains on any number of those. A [`Training`] run does
//! both by turns.

mod adam;
mod batch;
mod checkpoint;
mod dense;
mod descent;
mod factoriser;
mod features;
mod fit;
mod games;
mod lanes;
mod mixing;
mod model;
mod samples;
mod saved_game;
mod self_play;
mod shard;
#[cfg(test)]
mod tests;
mod threats;

use std::fmt;

use descent::{Losses, Trainer, warm_up};
pub use fit::{Epoch, Fit, FitPlan};
use model::Model;
use samples::{REPLAY_GAMES, ReplayBuffer};
pub use shard::{Shard, ShardError};

use crate::game::stream;
use crate::gomoku::{Network, Position, PositionError, Rule};
use crate::search::{SettingsError, Stop};
use crate::simd::Tier;

/// The most pairs of games in a round.
const ROUND_PAIRS: u64 = 2000;
/// The fewest pairs in a round, unless the run is short.
const FIRST_PAIRS: u64 = 100;
/// How many times a sample is drawn from the replay buffer, on average.
const REUSE: u64 = 5;

/// The settings of a training run, or of the self-play that fills [`Shard`]s. The same plan gives the same network on
/// any SIMD tier and any number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The rule to learn.
    pub rule: Rule,
    /// The board size of most games. The rest are played on other sizes, so that the network works on all of them.
    pub size: u8,
    /// The total number of games. A [`Training`] run plays them in pairs.
    pub games: u64,
    /// The nodes of the search for each move.
    pub nodes: u64,
    /// The source of every random choice.
    pub seed: u64,
}

impl Plan {
    /// A plan for `games` games on 15×15, at 1,000 nodes a move.
    pub fn new(rule: Rule, games: u64, seed: u64) -> Plan {
        Plan { rule, size: 15, games, nodes: 1000, seed }
    }
}

/// How a round went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The games so far.
    pub games: u64,
    /// The latest network's share of the points against the best so far.
    pub score: f64,
    /// Half the width of that share's 95% interval.
    pub score_error: f64,
    /// Whether it has become the best.
    pub promoted: bool,
    /// The value loss and the policy loss, in nats: the cross-entropy of the win probability less the targets' own
    /// entropy, and the cross-entropy of the best move. The first round and the last have no fit.
    pub losses: Option<[f64; 2]>,
}

/// A training run.
///
/// Each round the latest network plays a match against the best so far, and takes its place unless it loses. The
/// searches of that match become training samples in a replay buffer. While the match is played, one thread fits the
/// next network to samples from the earlier rounds.
///
/// ```
/// use dawnstone::gomoku::Rule;
/// use dawnstone::learn::train::gomoku::{Plan, Training};
/// use dawnstone::search::Stop;
///
/// let mut training = Training::new(Plan::new(Rule::Renju, 8, 1))?;
/// while let Some(round) = training.round(&Stop::default())? {
///     println!("{} games: the latest network scored {:.2}", round.games, round.score);
/// }
/// assert_eq!(training.best().rule(), Rule::Renju);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Training {
    plan: Plan,
    games: u64,
    /// How the network that it began with was made.
    origin: String,
    models: Vec<Model>,
    best: Network,
    replay: ReplayBuffer,
}

impl fmt::Debug for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Training")
            .field("plan", &self.plan)
            .field("games", &self.games)
            .finish_non_exhaustive()
    }
}

impl Training {
    /// A run that begins with random weights.
    pub fn new(plan: Plan) -> Result<Training, PositionError> {
        Training::begin(plan, model::models(plan.rule, None, plan.seed), String::new())
    }

    /// A run that starts from the weights of `network`, which may have learned another rule.
    pub fn from_network(plan: Plan, network: &Network) -> Result<Training, PositionError> {
        let models = model::models(plan.rule, Some(network), plan.seed);
        Training::begin(plan, models, format!("{}\n", network.origin()))
    }

    fn begin(plan: Plan, models: Vec<Model>, origin: String) -> Result<Training, PositionError> {
        Position::new(plan.rule, plan.size)?;
        let best = network(plan, 0, &origin, &models);
        Ok(Training { plan, games: 0, origin, models, best, replay: ReplayBuffer::default() })
    }

    /// Its plan.
    pub fn plan(&self) -> Plan {
        self.plan
    }

    /// The games so far.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// The last network that did not lose its match.
    pub fn best(&self) -> &Network {
        &self.best
    }

    /// Plays a round on the current thread pool. `None` if the plan is finished, or if `stop` is raised, which leaves
    /// the run as it was.
    pub fn round(&mut self, stop: &Stop) -> Result<Option<Round>, SettingsError> {
        // These count pairs of games.
        let done = self.games / 2;
        let planned = self.plan.games.div_ceil(2);
        // The first rounds are short, since their games are only as good as the network that plays them.
        let length = (done / 4).clamp(FIRST_PAIRS, ROUND_PAIRS).min(planned.div_ceil(10));
        // What is left over joins the last round, whose match decides the most.
        let end = if done + 2 * length > planned { planned } else { done + length };
        let pairs = done..end;
        if pairs.is_empty() {
            return Ok(None);
        }

        let latest = network(self.plan, self.games, &self.origin, &self.models);
        let mut models = self.models.clone();
        let wanted = if pairs.end < planned { 2 * REUSE * (pairs.end - done) } else { 0 };
        let samples = self.replay.sample(wanted, &mut stream(!self.plan.seed, done));
        let [first_rate, last_rate] =
            [pairs.end, 2 * pairs.end - done].map(|at| self.rate_scale(at as f32 / planned as f32));
        let rate_scale = |trained: usize| {
            (first_rate + (last_rate - first_rate) * trained as f32 / samples.len() as f32) * warm_up(trained)
        };
        let mut losses = Losses::default();
        let (_, played) = rayon::join(
            || Trainer::new(&mut models).train(Tier::active(), &samples, &rate_scale, &mut losses, stop),
            || games::play_match([&latest, &self.best], self.plan, pairs.clone(), stop),
        );
        let (games, tally) = played?;
        if stop.is_raised() {
            return Ok(None);
        }

        let score = tally.score();
        let score_error = tally.score_error();
        let promoted = score >= 0.5;
        if promoted {
            self.best = latest;
        }
        self.replay.extend(games, &self.best);
        self.models = models;
        self.games = 2 * pairs.end;
        Ok(Some(Round { games: self.games, score, score_error, promoted, losses: losses.means() }))
    }

    /// The learning rate schedule: the factor on every learning rate at this `progress` through the run, from 0 to 1.
    /// It decays linearly to zero, so that the final weights average over many games.
    fn rate_scale(&self, progress: f32) -> f32 {
        let left = (1.0 - progress).max(0.0);
        if self.origin.is_empty() {
            return left;
        }
        // Fine-tuning warms up and stays lower, since a high rate on few games would undo what was learned before.
        f32::min(0.7 * left, 4.0 * progress) * f32::min(1.0, self.plan.games as f32 / REPLAY_GAMES as f32)
    }
}

/// The network of `models`, after so many `games` of `plan`.
fn network(plan: Plan, games: u64, origin: &str, models: &[Model]) -> Network {
    let Plan { rule, size, games: planned, nodes, seed } = plan;
    let run = format!("{games} games of {planned}, {rule} {size}x{size}, at {nodes} nodes, with seed {seed}");
    model::network(models, rule, format!("{origin}self-play: {run}"))
}
