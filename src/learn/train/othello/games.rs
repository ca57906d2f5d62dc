//! Self-play that labels its positions.

use std::io;
use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::Plan;
use crate::game::{Game, Rng, stream};
use crate::othello::{Board, Engine, Move, Network, Position, Score};
use crate::search::{Limits, Settings, Stop};

/// This many games share their first half, since the second is much the harder to learn.
pub const FAMILY: u64 = 4;
/// They part at a random move, with this many squares empty.
const PARTING: Range<u32> = 22..38;
/// Only the first of a family is played past this many empty squares.
const LAST_EMPTIES: u32 = 7;
/// A game opens with up to this many random moves.
const MOST_RANDOM_MOVES: u32 = 10;
/// The chances of a later random move, one of which holds for a whole family. A search meets many positions
/// that good players never reach, so the network must know those too.
const LOOSENESS: [f64; 4] = [0.01, 0.03, 0.06, 0.15];
/// After the best move, a label takes this many hundredths from the next position's, and the rest from its own
/// search (Sutton's λ). The next one has seen further, but has also seen more mistakes.
const LAMBDA: i32 = 85;
/// How many families are played between two clearings of a table, which must not depend on the threads.
const CHUNK: usize = 16;

#[derive(Clone, Copy)]
pub struct Sample {
    pub board: Board,
    pub label: Score,
}

/// The empty squares at which the solver takes over from a search of this depth.
pub fn solved_empties(depth: u32) -> u32 {
    depth + 8
}

pub fn engine(network: &Network, megabytes: usize) -> io::Result<Engine> {
    Engine::with_evaluator(network.clone(), Settings::default().with_hash_megabytes(megabytes))
        .map_err(io::Error::other)
}

/// The samples of each of these families.
pub fn play(
    network: &Network,
    plan: Plan,
    families: Range<u64>,
    stop: &Stop,
) -> io::Result<Vec<Vec<Sample>>> {
    let depth = plan.depth.clamp(1, Plan::MAX_DEPTH).into();
    let chunk = |numbers: &[u64]| {
        let mut engine = engine(network, 1)?;
        Ok(numbers
            .iter()
            .map(|&number| play_family(&mut engine, depth, stream(plan.seed, number), stop))
            .collect())
    };
    let chunks: Vec<Vec<_>> =
        families.collect::<Vec<_>>().par_chunks(CHUNK).map(chunk).collect::<io::Result<_>>()?;
    Ok(chunks.into_iter().flatten().collect())
}

/// A position with so many empty squares, from a game at `depth` if that gets so far.
pub fn probe_position(
    engine: &mut Engine,
    depth: u32,
    empties: u32,
    rng: Rng,
    stop: &Stop,
) -> Option<Position> {
    let (mut family, opening) = Family::new(engine, depth, rng, stop);
    let last = family.play(Position::START, opening, empties - 1).pop()?;
    (last.position.board().empties().len() == empties).then_some(last.position)
}

/// The positions where the mover had a square to play.
fn play_family(engine: &mut Engine, depth: u32, rng: Rng, stop: &Stop) -> Vec<Sample> {
    let (mut family, opening) = Family::new(engine, depth, rng, stop);
    let first = family.play(Position::START, opening, 0);
    for _ in 1..FAMILY {
        let empties = family.rng.random_range(PARTING);
        if let Some(step) = first.iter().find(|step| step.position.board().empties().len() == empties) {
            let position = step.position;
            // It parts by the better of two other moves, so that many games stay close.
            let other = |&mv: &Move| Some(mv).filter(|&mv| mv != step.played).map(|mv| after(position, mv));
            let others: Vec<_> = position.moves().iter().filter_map(other).collect();
            let pair = [(); 2].map(|()| others.choose(&mut family.rng));
            let reply = |next: &&Position| {
                family.engine.search_fixed_depth(next, 1, &family.limits).map(|(_, score)| score)
            };
            let Some(&next) = pair.into_iter().flatten().min_by_key(reply) else { continue };
            family.play(next, 0, LAST_EMPTIES);
        }
    }
    family.samples
}

fn after(mut position: Position, mv: Move) -> Position {
    _ = position.try_play(mv);
    position
}

struct Family<'a> {
    engine: &'a mut Engine,
    depth: u32,
    limits: Limits,
    rng: Rng,
    looseness: f64,
    samples: Vec<Sample>,
}

struct Step {
    position: Position,
    played: Move,
    score: Score,
    /// Whether the game went on as a search that was not exact expected.
    follows: bool,
}

impl<'a> Family<'a> {
    /// A family with no games yet, and the number of random moves that it opens with.
    fn new(engine: &'a mut Engine, depth: u32, mut rng: Rng, stop: &Stop) -> (Family<'a>, u32) {
        let (opening, looseness) =
            (rng.random_range(1..=MOST_RANDOM_MOVES), LOOSENESS[rng.random_range(0..LOOSENESS.len())]);
        let limits = Limits::default().with_stop(stop);
        (Family { engine, depth, limits, rng, looseness, samples: Vec::new() }, opening)
    }

    /// Plays `random_moves`, and then on until the game is over or has `last_empties` left.
    fn play(&mut self, mut position: Position, random_moves: u32, last_empties: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        while position.board().empties().len() > last_empties {
            let empties = position.board().empties().len();
            let solves = empties <= solved_empties(self.depth);
            let Some((best, score)) = self.engine.search_fixed_depth(
                &position,
                if solves { empties } else { self.depth },
                &self.limits,
            ) else {
                break;
            };
            let loose = steps.len() < random_moves as usize || self.rng.random_bool(self.looseness);
            let played =
                if loose { position.moves().choose(&mut self.rng).copied().unwrap_or(best) } else { best };
            steps.push(Step { position, played, score, follows: !solves && played == best });
            position = after(position, played);
        }
        let mut next = Score::from_discs(position.board().final_score());
        for step in steps.iter().rev() {
            let share = if step.follows { LAMBDA } else { 0 };
            next = Score::from_hundredths(
                (step.score.hundredths() * (100 - share) - next.hundredths() * share) / 100,
            );
            self.samples.extend(
                (step.played != Move::Pass).then_some(Sample { board: step.position.board(), label: next }),
            );
        }
        steps
    }
}
