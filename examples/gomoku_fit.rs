//! Fits the Gomoku pattern scores to the engine's own games.
//!
//! ```text
//! gomoku_fit play RULE SCORES SEED GAMES NODES >> games.txt
//! gomoku_fit fit RULE SCORES NEW-SCORES < games.txt
//! ```
//!
//! `SCORES` is a file of pattern scores, or `untrained`. `play` writes a game a line: its size, then each
//! move as `played`, or as `played:best:score` if its position was searched.

use std::error::Error;
use std::io::{self, Write};

use dawnstone::game::{Game, Outcome, Record};
use dawnstone::gomoku::{Engine, Lesson, Point, Position, Rule, Weights};
use dawnstone::search::{Limits, Settings};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// An opening that scores further from zero than this is drawn again.
const BALANCE: i32 = 250;
/// How often a random move is played. The search meets bad moves too, and must know what they lead to.
const STRAYING: f64 = 0.06;
const LONGEST_GAME: usize = 120;
/// How much of a position's chance comes from the next position's, rather than from its own search.
const HINDSIGHT: f32 = 0.6;
const PASSES: usize = 18;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["play", rule, scores, seed, games, nodes] => {
            let settings = Settings::default().with_hash_megabytes(2);
            let mut engine = Engine::new(settings)?.with_weights(load(scores)?);
            let (rule, mut rng) = (rule.parse()?, Rng::seed_from_u64(seed.parse()?));
            let limits = Limits::default().with_nodes(nodes.parse()?);
            for _ in 0..games.parse::<u64>()? {
                writeln!(io::stdout(), "{}", play(&mut engine, rule, &limits, &mut rng)?)?;
            }
            Ok(())
        }
        ["fit", rule, scores, new_scores] => {
            let (rule, mut taught, mut held_out) = (rule.parse()?, Vec::new(), Vec::new());
            for (index, game) in io::stdin().lines().enumerate() {
                if index % 20 == 0 { &mut held_out } else { &mut taught }.extend(lessons(&game?, rule)?);
            }
            let weights = load(scores)?.fit(rule, &taught, PASSES);
            let losses = (weights.losses(&taught), weights.losses(&held_out));
            eprintln!("{} lessons, losses {:?}, held out {:?}", taught.len(), losses.0, losses.1);
            Ok(std::fs::write(new_scores, weights.to_bytes())?)
        }
        _ => Err("usage: gomoku_fit play RULE SCORES SEED GAMES NODES | fit RULE SCORES NEW-SCORES".into()),
    }
}

fn load(scores: &str) -> Result<Weights> {
    Ok(if scores == "untrained" {
        Weights::untrained()
    } else {
        Weights::from_bytes(&std::fs::read(scores)?)?
    })
}

/// A random move within `reach` columns and rows of `center`.
fn near(position: &Position, center: Point, reach: u8, rng: &mut Rng) -> Option<Point> {
    let mut moves = position.moves();
    moves.retain(|mv| mv.column().abs_diff(center.column()).max(mv.row().abs_diff(center.row())) <= reach);
    moves.choose(rng).copied()
}

/// A few random stones, close together anywhere on the board, that leave the game open.
fn opening(engine: &mut Engine, rule: Rule, rng: &mut Rng) -> Result<Record<Position>> {
    loop {
        let mut record = Record::new(Position::new(rule, 15)?);
        let center = Point::new(rng.random_range(2..13), rng.random_range(2..13)).ok_or("off the board")?;
        let reach = rng.random_range(2..=4);
        for _ in 0..rng.random_range(2..=8) {
            record.try_play(near(record.position(), center, reach, rng).ok_or("no room")?)?;
        }
        if engine.analyze(record.position(), &Limits::default().with_nodes(1500)).score.abs() <= BALANCE {
            return Ok(record);
        }
    }
}

fn play(engine: &mut Engine, rule: Rule, limits: &Limits, rng: &mut Rng) -> Result<String> {
    let mut record = opening(engine, rule, rng)?;
    let mut words = vec![record.position().size().to_string()];
    words.extend(record.moves().iter().map(Point::to_string));
    while record.moves().len() < LONGEST_GAME {
        let analysis = engine.analyze(record.position(), limits);
        let Some(best) = analysis.best else { break };
        let stray = rng.random_bool(STRAYING).then(|| near(record.position(), best, 2, rng)).flatten();
        // A stray move that loses by force would only end the game.
        let survives = |&stray: &Point| {
            let mut position = record.position().clone();
            position.play_unchecked(stray);
            engine.analyze(&position, &Limits::default().with_depth(1)).mate.is_none()
        };
        let played = stray.filter(survives).unwrap_or(best);
        words.push(format!("{played}:{best}:{}", analysis.score));
        record.try_play(played)?;
    }
    Ok(words.join(" "))
}

fn lessons(game: &str, rule: Rule) -> Result<Vec<Lesson>> {
    let mut words = game.split_whitespace();
    let mut record = Record::new(Position::new(rule, words.next().ok_or("empty line")?.parse()?)?);
    let mut searches = Vec::new();
    for word in words {
        let fields: Vec<_> = word.split(':').collect();
        if let [_, best, score] = fields[..] {
            searches.push((
                record.moves().len(),
                record.position().clone(),
                best.parse()?,
                score.parse::<f32>()?,
            ));
        }
        record.try_play(fields[0].parse()?)?;
    }

    // From the end of the game back, carry each chance to the position before, unless the move strayed.
    let mut next = (record.position().outcome() == Some(Outcome::Draw)).then_some(0.5);
    let lessons = searches.into_iter().rev().filter_map(|(ply, position, best, score)| {
        let searched = 1.0 / (1.0 + (-score / 200.0).exp());
        let later = next.filter(|_| record.moves()[ply] == best).map_or(searched, |next: f32| 1.0 - next);
        let chance = searched + HINDSIGHT * (later - searched);
        next = Some(chance);
        // In a lost position no move is better than another.
        Lesson::new(&position, &record.moves()[..ply], chance, (searched > 0.001).then_some(best))
    });
    Ok(lessons.collect())
}
