//! Training an Othello [`Network`] from scratch, by self-play.
//!
//! Each round the network plays itself. Every position is labelled by a shallow search with TD(λ), and near the end by
//! the exact solver, and the network is fitted to those labels by stochastic gradient descent. So the solver's results
//! propagate back to the opening, a few plies a round. No sample is used twice.

mod calibration;
mod checkpoint;
mod descent;
mod games;
mod least_squares;
mod model;
mod sigmas;
mod vector;

use std::fmt;
use std::io;

use games::FAMILY;
use model::Model;
use rand::seq::SliceRandom;

use crate::game::stream;
use crate::othello::Network;
use crate::search::Stop;

/// The most games in a round.
const ROUND_GAMES: u64 = 40_000;
/// One family of games in this many is held out, as the validation set.
const VALIDATION_INTERVAL: u64 = 20;
/// The error is reported for 1 to 10 empty squares, 11 to 20, and so on.
const PHASES: usize = 6;

/// The settings of a training run. The same plan gives the same network on any SIMD tier and any number of threads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// How many games to play in all.
    pub games: u64,
    /// The depth of the search that plays the games and labels their positions. Positions with up to `depth + 8` empty
    /// squares are solved exactly.
    pub depth: u8,
    /// The source of every random choice.
    pub seed: u64,
}

impl Plan {
    /// The deepest search that a plan can ask for.
    pub const MAX_DEPTH: u8 = 12;

    /// A plan for `games` games at depth 2.
    pub fn new(games: u64, seed: u64) -> Plan {
        Plan { games, depth: 2, seed }
    }
}

/// How a round went.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The games so far.
    pub games: u64,
    /// The mean error in discs on this round's validation set, for 1 to 10 empty squares, 11 to 20, and so on.
    pub errors: [f64; PHASES],
}

/// A training run.
///
/// ```
/// use dawnstone::learn::train::othello::{Plan, Training};
/// use dawnstone::search::Stop;
///
/// let mut training = Training::new(Plan::new(200, 1));
/// while let Some(round) = training.round(&Stop::default())? {
///     println!("{} games: {:.1?}", round.games, round.errors);
/// }
/// assert!(training.network()?.origin().contains("200 games"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Training {
    progress: Progress,
    model: Model,
}

impl fmt::Debug for Training {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Training")
            .field("plan", &self.plan())
            .field("games", &self.games())
            .finish_non_exhaustive()
    }
}

struct Progress {
    plan: Plan,
    games: u64,
    /// How the network that it began with was made.
    origin: String,
}

impl Training {
    /// A run that begins with random weights.
    pub fn new(plan: Plan) -> Training {
        Training {
            progress: Progress { plan, games: 0, origin: String::new() },
            model: Model::random(plan.seed),
        }
    }

    /// A run that starts from the weights of `network`.
    pub fn from_network(plan: Plan, network: &Network) -> Training {
        Training {
            progress: Progress { plan, games: 0, origin: format!("{}\n", network.origin()) },
            model: Model::of(network),
        }
    }

    /// Its plan.
    pub fn plan(&self) -> Plan {
        self.progress.plan
    }

    /// The games so far.
    pub fn games(&self) -> u64 {
        self.progress.games
    }

    /// Plays a round on the current thread pool, and learns from it. `None` if the plan is finished, or if `stop` is
    /// raised, which leaves the run as it was.
    pub fn round(&mut self, stop: &Stop) -> io::Result<Option<Round>> {
        let Progress { plan, games: done, .. } = self.progress;
        // The first rounds are short, since their games are only as good as the network that plays them.
        let length = (done / 8).clamp(ROUND_GAMES / 20, ROUND_GAMES);
        let numbers = done..plan.games.min(done.saturating_add(length));
        let families = numbers.start.div_ceil(FAMILY)..numbers.end.div_ceil(FAMILY);
        let games = games::play(&self.network()?, plan, families.clone(), stop)?;
        if numbers.is_empty() || stop.is_raised() {
            return Ok(None);
        }
        let mut training_set = Vec::new();
        let mut validation_set = Vec::new();
        for (number, samples) in families.zip(games) {
            if number % VALIDATION_INTERVAL == 0 {
                validation_set.extend(samples);
            } else {
                training_set.extend(samples);
            }
        }
        training_set.shuffle(&mut stream(!plan.seed, done));
        // The learning rate decays linearly to zero, so that the final weights average over many games.
        let rate_scale = 1.0 - numbers.start.midpoint(numbers.end) as f32 / plan.games as f32;
        self.model.learn(&training_set, rate_scale);
        self.progress.games = numbers.end;

        let network = self.network()?;
        let mut sums = [(0.0, 0.0); PHASES];
        for sample in validation_set {
            let (sum, count) = &mut sums[(sample.board.empties().len() as usize - 1) / 10];
            *sum += (sample.board.evaluate(&network) - sample.label).discs().abs();
            *count += 1.0;
        }
        Ok(Some(Round { games: numbers.end, errors: sums.map(|(sum, count)| sum / f64::max(count, 1.0)) }))
    }

    /// The network as it stands. A search with it is full-width, since its ProbCut sigmas have not been measured.
    pub fn network(&self) -> io::Result<Network> {
        self.network_of(&self.model)
    }

    fn network_of(&self, model: &Model) -> io::Result<Network> {
        let Progress { plan: Plan { games: planned, depth, seed }, games, origin } = &self.progress;
        let mut network = model.network()?;
        network.origin =
            format!("{origin}self-play: {games} games of {planned}, at depth {depth}, with seed {seed}");
        Ok(network)
    }

    /// The network as it stands, calibrated against the solver and with its ProbCut sigmas measured, so that a search
    /// can be selective. This takes a small part of the time that the run did. `None` if `stop` is raised.
    pub fn finished_network(&self, stop: &Stop) -> io::Result<Option<Network>> {
        let mut network =
            self.network_of(&calibration::calibrated(&self.model, self.progress.plan, stop)?)?;
        let sigmas = sigmas::measure(&network, self.progress.games, self.progress.plan.seed, stop)?;
        network.sigmas = sigmas.into();
        Ok((!stop.is_raised()).then_some(network))
    }
}
