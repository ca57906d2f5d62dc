//! Makes a set of strategic points for evolution's first stage, from the engine's own games.
//!
//! `cargo run --release --example othello_points -- 400 > assets/points.obf`

use dawnstone::game::Game;
use dawnstone::othello::{Bitboard, Engine, Goal, Move, Position, Square};
use dawnstone::search::{Limits, Settings};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// The right squares of a position, if it teaches the lesson.
type Lesson = fn(&mut Engine, &Position) -> Option<Bitboard>;

const LESSONS: [(&str, Lesson); 3] = [
    ("Take a corner", take_a_corner),
    ("Give no corner away", keep_the_corners),
    ("End as the solver would", solve),
];

fn take_a_corner(engine: &mut Engine, position: &Position) -> Option<Bitboard> {
    engine_agrees(engine, position, position.board().legal_moves() & Bitboard::CORNERS)
}

fn keep_the_corners(engine: &mut Engine, position: &Position) -> Option<Bitboard> {
    let board = position.board();
    let has_corner = |moves: Bitboard| !(moves & Bitboard::CORNERS).is_empty();
    let is_safe =
        |&square: &Square| board.try_play(square).is_some_and(|next| !has_corner(next.legal_moves()));
    let safe: Bitboard = board.legal_moves().iter().filter(is_safe).collect();
    let is_a_test = !has_corner(board.legal_moves()) && 4 * safe.len() <= 3 * board.legal_moves().len();
    engine_agrees(engine, position, if is_a_test { safe } else { Bitboard(0) })
}

/// A rule of thumb is taught only where it is right.
fn engine_agrees(engine: &mut Engine, position: &Position, squares: Bitboard) -> Option<Bitboard> {
    let best =
        (!squares.is_empty()).then(|| engine.analyze(position, &Limits::default().with_depth(6)).best)?;
    matches!(best, Some(Move::Place(square)) if squares.contains(square)).then_some(squares)
}

fn solve(engine: &mut Engine, position: &Position) -> Option<Bitboard> {
    if !(8..=16).contains(&position.board().empties().len()) {
        return None;
    }
    let solution = engine.solve(position, Goal::default().with_all_moves(true), &Limits::default()).ok()?;
    let best = solution.lines.iter().filter(|line| line.score.hundredths() == 100 * solution.score);
    Some(
        best.filter_map(|line| if let Move::Place(square) = line.mv { Some(square) } else { None }).collect(),
    )
}

/// Somewhere in a game in which one move in four is random.
fn some_position(engine: &mut Engine, rng: &mut impl RngExt) -> Option<Position> {
    let mut position = Position::START;
    for _ in 0..rng.random_range(8..56) {
        let mv = if rng.random_bool(0.25) {
            *position.moves().choose(rng)?
        } else {
            engine.analyze(&position, &Limits::default().with_depth(1)).best?
        };
        position.try_play(mv).ok()?;
    }
    Some(position)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let count = std::env::args().nth(1).ok_or("usage: othello_points POSITIONS-FOR-EACH-LESSON")?.parse()?;
    let mut engine = Engine::new(Settings::default())?;
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    println!("% dawnstone-points 1");
    for (title, lesson) in LESSONS {
        println!("% {title}");
        let tries = std::iter::repeat_with(|| {
            let position = some_position(&mut engine, &mut rng)?;
            let right = lesson(&mut engine, &position)?;
            (!right.is_empty() && right != position.board().legal_moves()).then_some((position, right))
        });
        for (position, right) in tries.flatten().take(count) {
            println!(
                "{position};{}",
                right.iter().map(|square| format!(" {square}:+1;")).collect::<String>()
            );
        }
    }
    Ok(())
}
