//! Self-play that labels its positions.

use std::io;
use std::ops::Range;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Plan;
use crate::game::{Game, Rng, stream};
use crate::othello::{Board, Engine, Move, Network, Position, Score};
use crate::search::map_jobs;
use crate::search::{Limits, Settings, Stop};

/// The size of a *family*: games that share their first half, since the second is much the harder to learn.
pub const FAMILY: u64 = 4;
/// They branch at a random move, with this many squares empty.
const BRANCH_EMPTIES: Range<u32> = 22..38;
/// Only the first of a family is played past this many empty squares.
const LAST_EMPTIES: u32 = 7;
/// A game opens with up to this many random moves.
const MAX_RANDOM_MOVES: u32 = 10;
/// The chances of a later random move, one of which holds for a whole family. A search meets many positions
/// that good players never reach, so the network must know those too.
const RANDOM_MOVE_RATES: [f64; 4] = [0.01, 0.03, 0.06, 0.15];
/// The λ of TD(λ), in hundredths. After the best move, a label takes this share from the next position's, and the rest
/// from its own search. The next one has seen further, but has also seen more mistakes.
const TD_LAMBDA: i32 = 85;
/// How many families are played between two clearings of the transposition table. It must not depend on the threads.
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
    let play_chunk = |numbers: &&[u64]| {
        let mut engine = engine(network, 1)?;
        Ok(numbers
            .iter()
            .map(|&number| play_family(&mut engine, depth, stream(plan.seed, number), stop))
            .collect())
    };
    let families: Vec<_> = families.collect();
    let chunks: Vec<_> = families.chunks(CHUNK).collect();
    let played: Vec<Vec<_>> = map_jobs(&chunks, play_chunk).into_iter().collect::<io::Result<_>>()?;
    Ok(played.into_iter().flatten().collect())
}

/// A position with so many empty squares, from a game at `depth` if that gets so far.
pub fn sample_position(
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

/// The samples of one family: each position in which the mover did not pass.
fn play_family(engine: &mut Engine, depth: u32, rng: Rng, stop: &Stop) -> Vec<Sample> {
    let (mut family, opening) = Family::new(engine, depth, rng, stop);
    let first = family.play(Position::START, opening, 0);
    for _ in 1..FAMILY {
        let empties = family.rng.random_range(BRANCH_EMPTIES);
        let Some(step) = first.iter().find(|step| step.position.board().empties().len() == empties) else {
            continue;
        };
        let mut others = Vec::new();
        for &mv in step.position.moves().iter() {
            if mv != step.played {
                others.push(after(step.position, mv));
            }
        }
        // It branches by the better of two other moves, so that many games stay close.
        let pair = [others.choose(&mut family.rng), others.choose(&mut family.rng)];
        let reply = |next: &&Position| {
            family.engine.search_fixed_depth(next, 1, &family.limits).map(|(_, score)| score)
        };
        let Some(&next) = pair.into_iter().flatten().min_by_key(reply) else { continue };
        family.play(next, 0, LAST_EMPTIES);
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
    random_move_rate: f64,
    samples: Vec<Sample>,
}

struct Step {
    position: Position,
    played: Move,
    score: Score,
    /// Whether the move played was the best of a search that was not exact. Only then does TD(λ) look ahead.
    on_policy: bool,
}

impl<'a> Family<'a> {
    /// A family with no games yet, and the number of random moves that it opens with.
    fn new(engine: &'a mut Engine, depth: u32, mut rng: Rng, stop: &Stop) -> (Family<'a>, u32) {
        let opening = rng.random_range(1..=MAX_RANDOM_MOVES);
        let random_move_rate = RANDOM_MOVE_RATES[rng.random_range(0..RANDOM_MOVE_RATES.len())];
        let limits = Limits::default().with_stop(stop);
        (Family { engine, depth, limits, rng, random_move_rate, samples: Vec::new() }, opening)
    }

    /// Plays `random_moves`, and then on until the game is over or has `last_empties` left.
    fn play(&mut self, mut position: Position, random_moves: u32, last_empties: u32) -> Vec<Step> {
        let mut steps = Vec::new();
        while position.board().empties().len() > last_empties {
            let empties = position.board().empties().len();
            let solves = empties <= solved_empties(self.depth);
            let depth = if solves { empties } else { self.depth };
            let Some((best, score)) = self.engine.search_fixed_depth(&position, depth, &self.limits) else {
                break;
            };
            let explores = steps.len() < random_moves as usize || self.rng.random_bool(self.random_move_rate);
            let played =
                if explores { position.moves().choose(&mut self.rng).copied().unwrap_or(best) } else { best };
            steps.push(Step { position, played, score, on_policy: !solves && played == best });
            position = after(position, played);
        }
        let mut next = Score::from_discs(position.board().final_score());
        for step in steps.iter().rev() {
            let lambda = if step.on_policy { TD_LAMBDA } else { 0 };
            next = Score::from_hundredths(
                (step.score.hundredths() * (100 - lambda) - next.hundredths() * lambda) / 100,
            );
            if step.played != Move::Pass {
                self.samples.push(Sample { board: step.position.board(), label: next });
            }
        }
        steps
    }
}
