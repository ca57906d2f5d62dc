//! Training the network that orders the moves of Othello's solver.
//!
//! The solver searches every move of many cut nodes, and notes whether it fails high and in how many nodes. The network
//! is then fitted to put the cheapest cutoff first. Costs depend on the ordering that they are measured with, so a short
//! first round, which orders by mobility alone, makes the network that the second measures with.

mod model;
mod samples;
#[cfg(test)]
mod tests;

use std::io;
use std::ops::Range;

use model::Model;
use rand::seq::SliceRandom;
use samples::Sample;

use crate::game::stream;
use crate::othello::ordering::OrderingNetwork;
use crate::search::{Limits, Stop, run_jobs};

/// What an ordering network's file begins with.
pub const MAGIC: &[u8] = OrderingNetwork::MAGIC;
/// The most games that can be asked for. Each keeps about 4 KB of samples in memory.
pub const MAX_GAMES: u64 = 2_000_000;
/// The first round has one game in this many.
const FIRST_ROUND_SHARE: u64 = 16;
const GAMES_PER_JOB: u64 = 32;
/// One sample in this many is held out, as the validation set.
const VALIDATION_SHARE: usize = 10;
const EPOCHS: usize = 3;

/// What [`train`] makes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trained {
    /// The contents of the network's file. The solver's own is `assets/othello-ordering.network`.
    pub bytes: Vec<u8>,
    /// The nodes that it was fitted to.
    pub samples: usize,
    /// The work that its ordering takes on held-out nodes, as a multiple of their cheapest cutoffs': with up to 10 empty
    /// squares, and with more. Each is NaN if there were too few games to hold such a node out.
    pub costs: [f64; 2],
    /// The same for ordering by mobility alone.
    pub untrained_costs: [f64; 2],
}

/// Trains a network on the endgames of this many games, on the current thread pool. `report` is told of each few games as
/// they are done. The result is the same on any number of threads, and is `None` if `stop` is raised.
///
/// ```no_run
/// use dawnstone::learn::train::ordering::train;
/// use dawnstone::search::Stop;
///
/// let trained = train(80_000, 1, &Stop::default(), &|_| {})?.unwrap();
/// std::fs::write("ordering.network", trained.bytes)?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn train(
    games: u64,
    seed: u64,
    stop: &Stop,
    report: &(dyn Fn(u64) + Sync),
) -> io::Result<Option<Trained>> {
    if games > MAX_GAMES {
        let cause = format!("{games} games: expected at most {MAX_GAMES}");
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    let untrained = fit(Vec::new(), seed, stop);
    let first_games = games / FIRST_ROUND_SHARE;
    let first = fit(collect(&untrained, 0..first_games, seed, stop, report)?, seed, stop);

    let mut samples = collect(&first, first_games..games, seed, stop, report)?;
    let held_out = samples.split_off(samples.len() - samples.len() / VALIDATION_SHARE);
    let count = samples.len();
    let network = fit(samples, seed, stop);
    Ok((!stop.is_raised()).then(|| Trained {
        bytes: network.to_bytes(),
        samples: count,
        costs: costs(&held_out, &network),
        untrained_costs: costs(&held_out, &untrained),
    }))
}

fn collect(
    ordering: &OrderingNetwork,
    games: Range<u64>,
    seed: u64,
    stop: &Stop,
    report: &(dyn Fn(u64) + Sync),
) -> io::Result<Vec<Sample>> {
    let limits = Limits::default().with_stop(stop);
    let jobs = run_jobs((games.end - games.start).div_ceil(GAMES_PER_JOB) as usize, |job| {
        if stop.is_raised() {
            return Ok(Vec::new());
        }
        let first = games.start + job as u64 * GAMES_PER_JOB;
        let end = games.end.min(first + GAMES_PER_JOB);
        let samples = samples::collect(ordering, seed, first..end, &limits);
        report(end - first);
        samples
    });
    let mut samples = Vec::new();
    for job in jobs {
        samples.append(&mut job?);
    }
    Ok(samples)
}

/// A new network, fitted to `samples` with a learning rate that decays to zero.
fn fit(mut samples: Vec<Sample>, seed: u64, stop: &Stop) -> OrderingNetwork {
    let mut nodes = [0.0; 64];
    let mut counts = [0.0; 64];
    for sample in &samples {
        nodes[sample.empties as usize] += f64::from(sample.cheapest_cutoff());
        counts[sample.empties as usize] += 1.0;
    }

    let mut rng = stream(!seed, 0);
    let mut model = Model::new(&mut rng);
    let steps = EPOCHS * samples.len();
    let mut steps_left = steps;
    for _ in 0..EPOCHS {
        samples.shuffle(&mut rng);
        for sample in samples.iter().take_while(|_| !stop.is_raised()) {
            let usual_nodes = nodes[sample.empties as usize] / counts[sample.empties as usize];
            model.learn(sample, usual_nodes as f32, (steps_left as f32 / steps as f32).min(0.7));
            steps_left -= 1;
        }
    }
    model.quantised()
}

fn costs(samples: &[Sample], ordering: &OrderingNetwork) -> [f64; 2] {
    let mut searched = [0.0; 2];
    let mut cheapest = [0.0; 2];
    for sample in samples {
        let band = usize::from(sample.empties > crate::othello::NEAR_END_EMPTIES);
        searched[band] += f64::from(sample.nodes_with(ordering));
        cheapest[band] += f64::from(sample.cheapest_cutoff());
    }
    [0, 1].map(|band| searched[band] / cheapest[band])
}
