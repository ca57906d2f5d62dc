//! Measuring the sigmas of Multi-ProbCut: the standard deviation of the error with which a network's shallow searches
//! predict its deep ones.
//!
//! Deep searches are too slow to sample, so a smooth curve is fitted to the depths that can be, and is continued
//! to the rest. It uses only arithmetic and roots, which round alike on every machine.

use std::io;

use super::games::{engine, sample_position};
use super::least_squares::least_squares;
use crate::game::stream;
use crate::othello::network::ProbCutSigmas;
use crate::othello::{Engine, Network, Position};
use crate::search::run_jobs;
use crate::search::{Limits, Stop};

/// One position is measured for this many games of training, within these bounds.
const GAMES_PER_POSITION: u64 = 2000;
const POSITIONS: (u64, u64) = (48, 20_000);
const MAX_DEPTH: u32 = 9;
/// Positions with this many empty squares are solved too.
const SOLVED: std::ops::RangeInclusive<u32> = 11..=19;
/// The mean absolute value of a normal error is √(2/π) of its standard deviation.
const SIGMA_PER_MEAN_ERROR: f64 = 1.2533;
/// No sigma is taken to be less than this, in discs.
const MIN_SIGMA: f64 = 0.5;
const TERMS: usize = 6;

/// The regression terms of a sigma. It grows with the distance between the two depths, but ever more slowly.
fn midgame_terms(empties: u32, depth: u32) -> [f64; TERMS] {
    let phase = f64::from(empties.clamp(10, 58)) / 60.0;
    let shallow = ProbCutSigmas::shallow_depth(depth);
    let gap = 1.0 - 2.0 / f64::from(2 + depth - shallow);
    let shallowness = 1.0 / f64::from(1 + shallow.min(6)).sqrt();
    [
        gap,
        gap * phase,
        gap * phase * phase,
        gap * shallowness,
        gap * shallowness * phase,
        gap * shallowness * phase * phase,
    ]
}

fn endgame_terms(empties: u32, depth: u32) -> [f64; TERMS] {
    let gap = 1.0 - 4.0 / f64::from(4 + empties.saturating_sub(depth));
    [gap, gap / f64::from(1 + depth).sqrt(), gap * f64::from(depth.min(MAX_DEPTH)) / 10.0, 0.0, 0.0, 0.0]
}

/// One position's scores.
struct Measurement {
    empties: u32,
    /// By depth, from 0.
    scores: Vec<f64>,
    exact: Option<f64>,
}

pub fn measure(network: &Network, games: u64, seed: u64, stop: &Stop) -> io::Result<ProbCutSigmas> {
    let measure_one = |number: u64| {
        let mut engine = engine(network, 4)?.with_full_width();
        // Half of the positions are endgames.
        let empties = if number.is_multiple_of(2) {
            SOLVED.start() + (number / 2) as u32 % 9
        } else {
            20 + (number / 2) as u32 % 37
        };
        let position = sample_position(&mut engine, 2, empties, stream(seed, !number - 1), stop);
        Ok(position.map(|position| search(&mut engine, network, &position)))
    };
    let count = (games / GAMES_PER_POSITION).clamp(POSITIONS.0, POSITIONS.1);
    let measurements: Vec<Option<Measurement>> =
        run_jobs(count as usize, |number| measure_one(number as u64))
            .into_iter()
            .collect::<io::Result<_>>()?;

    let mut midgame = Vec::new();
    let mut endgame = Vec::new();
    for Measurement { empties, scores, exact } in measurements.into_iter().flatten() {
        for (depth, score) in (0..).zip(&scores) {
            let shallow = scores[ProbCutSigmas::shallow_depth(depth) as usize];
            if depth >= 2 {
                midgame.push((midgame_terms(empties, depth), (score - shallow).abs()));
            }
            if let Some(exact) = exact {
                endgame.push((endgame_terms(empties, depth), (exact - score).abs()));
            }
        }
    }
    let table = |errors: &[_], terms: fn(u32, u32) -> [f64; TERMS]| {
        let weights = least_squares(errors);
        let mean = |empties, depth| {
            terms(empties as u32, depth as u32).iter().zip(weights).map(|(a, b)| a * b).sum::<f64>()
        };
        let sigma = |empties, depth| {
            (100.0 * f64::max(SIGMA_PER_MEAN_ERROR * mean(empties, depth), MIN_SIGMA)) as u16
        };
        std::array::from_fn(|empties| std::array::from_fn(|depth| sigma(empties, depth)))
    };
    Ok(ProbCutSigmas { midgame: table(&midgame, midgame_terms), endgame: table(&endgame, endgame_terms) })
}

fn search(engine: &mut Engine, network: &Network, position: &Position) -> Measurement {
    let empties = position.board().empties().len();
    let mut scores = vec![position.board().evaluate(network).discs()];
    engine.analyze_with(position, &Limits::default().with_depth(MAX_DEPTH), 1, |found| {
        scores.push(found.score.discs())
    });
    let exact = SOLVED.contains(&empties).then(|| engine.analyze(position, &Limits::default()).score.discs());
    Measurement { empties, scores, exact }
}
