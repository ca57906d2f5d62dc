//! Calibrating a network's scale against the solver.
//!
//! Labels come from imperfect play, in which the leader has more to throw away. So a network learns leads that
//! are too small, by a share that grows with each move that was played before the solver took over.

use std::io;
use std::ops::RangeInclusive;

use super::Plan;
use super::games::{engine, sample_position, solved_empties};
use super::least_squares::least_squares;
use super::model::Model;
use crate::game::stream;
use crate::search::run_jobs;
use crate::search::{Limits, Stop};

/// One position is solved for this many games of training, up to the second of these. Fewer than the first
/// would say nothing, so a short run is left as it is.
const GAMES_PER_POSITION: u64 = 1000;
const POSITIONS: (u64, u64) = (100, 20_000);
/// Their numbers of empty squares.
const SOLVED: RangeInclusive<u32> = 15..=18;
/// The depth of the games that lead to them. A shallow search would steer for the network's own mistakes.
const DEPTH: u32 = 4;
/// The correction is extrapolated this far, and is the same for all that is earlier in the game.
const MAX_EMPTIES: u32 = 20;

/// A copy of `model` whose scores are on the solver's scale.
pub fn calibrated(model: &Model, plan: Plan, stop: &Stop) -> io::Result<Model> {
    let count = (plan.games / GAMES_PER_POSITION).min(POSITIONS.1);
    if count < POSITIONS.0 {
        return Ok(model.clone());
    }
    let network = model.network()?;
    let unsolved =
        |empties: u32| f64::from(empties.min(MAX_EMPTIES).saturating_sub(solved_empties(plan.depth.into())));
    // The fit allows a constant for each side, which is not kept. It tells how these positions were chosen, and
    // would make a search's score swing from each depth to the next.
    let terms =
        |empties, score| [unsolved(empties) * score, f64::from(empties % 2), f64::from(1 - empties % 2)];
    let measure_one = |number: u64| {
        let empties = SOLVED.start() + (number % SOLVED.count() as u64) as u32;
        let mut engine = engine(&network, 1)?;
        let rng = stream(!plan.seed, !number);
        let Some(position) = sample_position(&mut engine, DEPTH, empties, rng, stop) else { return Ok(None) };
        let predicted = position.board().evaluate(&network).discs();
        let exact = engine.analyze(&position, &Limits::default().with_stop(stop)).score.discs();
        Ok(Some((terms(empties, predicted), exact - predicted)))
    };
    let errors: Vec<Option<_>> = run_jobs(count as usize, |number| measure_one(number as u64))
        .into_iter()
        .collect::<io::Result<_>>()?;
    let [growth, ..] = least_squares(&errors.into_iter().flatten().collect::<Vec<_>>());

    let mut model = model.clone();
    for (empties, head) in (0..).zip(&mut model.heads) {
        head.scale(1.0 + (growth * unsolved(empties)) as f32);
    }
    Ok(model)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::othello::Network;

    #[test]
    #[ignore = "slow"]
    fn scores_that_are_too_small_are_stretched() {
        let mut timid = Model::of(&Network::default());
        timid.heads.iter_mut().for_each(|head| head.scale(0.7));
        let mended = calibrated(&timid, Plan::new(100_000, 1), &Stop::default()).unwrap();
        let size = |model: &Model, empties: usize| -> f32 {
            model.heads[empties].hidden_weights.iter().map(|weight| weight.abs()).sum()
        };
        let growth = |empties| size(&mended, empties) / size(&timid, empties);
        assert!((1.25..1.6).contains(&growth(16)) && growth(10) == 1.0, "{}", growth(16));
    }
}
