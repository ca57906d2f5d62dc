//! Fits the weights of the `situation` evaluator to the engine's own games.
//!
//! ```text
//! cargo run --release --example othello_fit -- 20000 assets/situation.txt
//! ```
//!
//! Each game is played partly at random, then by a shallow search, and perfectly at the end. Every
//! position after the last random move is labelled with the final score, and the weights are the
//! least-squares fit. The games are played with the present weights, so a second round does better.

use std::error::Error;

use dawnstone::game::Game;
use dawnstone::othello::{Board, Engine, Position, Situation};
use dawnstone::search::{Limits, Settings};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// Weights are fitted at 0, 10, … 60 empty squares, and joined by straight lines.
const PHASES: usize = 7;
const SEARCH_DEPTH: u32 = 4;
const PERFECT_EMPTIES: u32 = 13;
/// The cost of a weight that differs from the next phase's, and of any weight at all.
const SMOOTHING: f64 = 300.0;
const RIDGE: f64 = 10.0;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [games, out] = &arguments[..] else { return Err("usage: othello_fit GAMES OUT".into()) };
    let new_engine = || Engine::new(Settings::default().with_hash_megabytes(1)).expect("a megabyte is free");
    let samples: Vec<_> = (0..games.parse()?).into_par_iter().map_init(new_engine, play).flatten().collect();

    let error = samples.iter().map(|&(board, score)| (board.evaluate(&Situation).discs() - score).abs());
    let mean = error.sum::<f64>() / samples.len() as f64;
    eprintln!("the present weights err by {mean:.2} discs on these {} positions", samples.len());

    let weights: Vec<i16> = fit(&samples).iter().map(|discs| (discs * 100.0).round() as i16).collect();
    let rows: String = weights.chunks(weights.len() / PHASES).map(|row| format!("    {row:4?},\n")).collect();
    let header = format!("// Written by examples/othello_fit.rs, from {games} games.");
    Ok(std::fs::write(out, format!("{header}\n[\n{rows}]\n"))?)
}

/// One game's boards after its last random move, each with its mover's final score.
fn play(engine: &mut Engine, seed: u64) -> Vec<(Board, f64)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let (loose_until, looseness) = (rng.random_range(8..58), rng.random_range(0.05..0.6));
    let (mut position, mut seen, mut openings) = (Position::START, Vec::new(), Vec::new());
    engine.clear();
    while let Some(&random) = position.moves().choose(&mut rng) {
        let empties = position.board().empties().len();
        if empties > 56 {
            // The first moves are always random, so no result fits them. They are about level.
            openings.push((position.board(), 0.0));
        }
        let mv = if empties > 56
            || empties == loose_until
            || empties > loose_until && rng.random_bool(looseness)
        {
            seen.clear();
            random
        } else {
            seen.push(position);
            let depth = match empties {
                _ if empties > loose_until => 2,
                ..=PERFECT_EMPTIES => empties,
                _ => SEARCH_DEPTH,
            };
            engine.analyze(&position, &Limits::default().with_depth(depth)).best.unwrap_or(random)
        };
        position.try_play(mv).expect("the move is legal");
    }
    let kept = seen.iter().filter(|seen| seen.board().empties().len() < loose_until);
    let labelled = kept.map(|seen| (seen.board(), position.final_score(seen.turn()).into()));
    labelled.chain(openings).collect()
}

/// The counts that the weights of one phase multiply, in their order.
fn features(board: Board) -> Vec<f64> {
    let terms = Situation.explain(board);
    let mine = terms.iter().map(|term| f64::from(term.squares[0].len()));
    let theirs = terms.iter().map(|term| -f64::from(term.squares[1].len()));
    let odd = f64::from(board.empties().len() % 2);
    mine.chain(theirs).chain([1.0 - odd, odd]).collect()
}

/// Builds the normal equations, each row ending in its right-hand side, and solves them.
fn fit(samples: &[(Board, f64)]) -> Vec<f64> {
    let width = features(Board::START).len();
    let unknowns = PHASES * width;
    let mut equations = vec![vec![0.0; unknowns + 1]; unknowns];
    for &(board, score) in samples {
        let (empties, features) = (board.empties().len() as usize, features(board));
        let (first, along) = (empties / 10 * width, (empties % 10) as f64 / 10.0);
        let inputs: Vec<f64> =
            [1.0 - along, along].iter().flat_map(|share| features.iter().map(move |x| x * share)).collect();
        for (row, x) in equations[first..].iter_mut().zip(&inputs) {
            row[first..].iter_mut().zip(&inputs).for_each(|(cell, y)| *cell += x * y);
            row[unknowns] += x * score;
        }
    }
    for (i, row) in equations.iter_mut().enumerate() {
        row[i] += RIDGE;
        for j in [i.wrapping_sub(width), i + width].into_iter().filter(|&j| j < unknowns) {
            row[i] += SMOOTHING;
            row[j] -= SMOOTHING;
        }
    }
    // The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
    for i in 0..unknowns {
        let pivot: Vec<f64> = equations[i].iter().map(|cell| cell / equations[i][i]).collect();
        for row in &mut equations {
            let factor = row[i];
            row.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
        }
        equations[i] = pivot;
    }
    equations.iter().map(|row| row[unknowns]).collect()
}
