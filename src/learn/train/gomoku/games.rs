//! A round's games: a match between two networks, in which every search is kept to learn from.

use std::ops::Range;
use std::sync::Mutex;

use rand::RngExt;

use super::Plan;
use crate::arena::Tally;
use crate::game::{Color, Game, Outcome, Record, Rng, stream};
use crate::gomoku::opening::{Sieve, move_near};
use crate::gomoku::{Engine, Network, Point, Position};
use crate::search::map_jobs;
use crate::search::{Limits, Settings, SettingsError, Stop};

/// Openings that are only roughly level show more kinds of position.
const SIEVE: Sieve = Sieve { laid: 4, searched: 1 };
/// How often a random move is played. A search meets bad moves too, and must know what they lead to.
const RANDOM_MOVE_RATE: f64 = 0.05;
/// How often the board is of some other size than the plan's, so that the network stays sound on all.
const OTHER_SIZES: f64 = 0.15;
/// A game is drawn after so many moves for each point of the board's width.
const MOVES_PER_WIDTH: usize = 9;
/// A game is adjudicated once a five is proved within this many plies.
const ADJUDICATION_PLIES: i32 = 5;
/// The first network's, in the two games of a pair.
const COLORS: [Color; 2] = [Color::Black, Color::White];

pub struct SelfPlayGame {
    pub size: u8,
    pub moves: Vec<Point>,
    /// The best move and its score before each of the last moves.
    pub searches: Vec<(Point, i16)>,
    pub is_drawn: bool,
}

/// Plays each of the numbered openings with both colours. Returns the games, and the first network's results.
pub fn play(
    networks: [&Network; 2],
    plan: Plan,
    pairs: Range<u64>,
    stop: &Stop,
) -> Result<(Vec<SelfPlayGame>, Tally), SettingsError> {
    // Small tables are quick to clear.
    let settings = Settings::default().with_hash_megabytes(1 + (plan.nodes >> 16).min(63) as usize);
    let engine = |network: &Network| Engine::new(settings).map(|engine| engine.with_network(network.clone()));
    let limits = Limits::default().with_nodes(plan.nodes).with_stop(stop);
    // Engines are reused, since making one allocates a transposition table.
    let idle = Mutex::new(Vec::new());
    let play_numbered = |number| {
        let reused = idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut engines = match reused {
            Some(engines) => engines,
            None => [engine(networks[0])?, engine(networks[1])?],
        };
        let pair = play_pair(&mut engines, plan, &limits, &mut stream(plan.seed, number));
        if let Ok(mut idle) = idle.lock() {
            idle.push(engines);
        }
        Ok(pair)
    };
    let numbers: Vec<_> = pairs.collect();
    let played = map_jobs(&numbers, |&number| (!stop.is_raised()).then(|| play_numbered(number)));
    let played: Result<Vec<_>, SettingsError> = played.into_iter().flatten().collect();

    let mut games = Vec::new();
    let mut tally = Tally::default();
    for pair in played?.into_iter().flatten() {
        for (first, (game, winner)) in COLORS.into_iter().zip(pair) {
            tally.count(tally.games(), first, winner.map_or(Outcome::Draw, Outcome::Win), false);
            games.push(game);
        }
    }
    Ok((games, tally))
}

fn play_pair(
    engines: &mut [Engine; 2],
    plan: Plan,
    limits: &Limits,
    rng: &mut Rng,
) -> Option<[(SelfPlayGame, Option<Color>); 2]> {
    let size =
        if rng.random_bool(OTHER_SIZES) { rng.random_range(9..=Position::MAX_SIZE) } else { plan.size };
    let start = Position::new(plan.rule, size).ok()?;
    let stones = rng.random_range(2..=Engine::MAX_OPENING);
    let opening = engines[1].level_stones(&start, stones, SIEVE, limits, rng);
    Some(COLORS.map(|first| play_game(engines, first, opening.clone(), limits, rng)))
}

/// A game in which the first engine has the colour `first`, and its winner.
fn play_game(
    engines: &mut [Engine; 2],
    first: Color,
    mut record: Record<Position>,
    limits: &Limits,
    rng: &mut Rng,
) -> (SelfPlayGame, Option<Color>) {
    let size = record.start().size();
    let mut searches = Vec::new();
    let mut winner = None;
    engines.iter_mut().for_each(Engine::clear);
    while winner.is_none() && record.moves().len() < MOVES_PER_WIDTH * usize::from(size) {
        let position = record.position();
        let mover = position.turn();
        let engine = &mut engines[usize::from(mover != first)];
        let analysis = engine.analyze(position, limits);
        let Some(best) = analysis.best else { break };
        searches.push((best, analysis.score as i16));
        let mut played = best;
        if analysis.mate.is_none() && rng.random_bool(RANDOM_MOVE_RATE) {
            played = random_move(engine, position, best, rng).unwrap_or(best);
        }
        let _ = record.try_play(played);
        if let Some(Outcome::Win(color)) = record.position().outcome() {
            winner = Some(color);
        } else if let Some(1..=ADJUDICATION_PLIES) = analysis.mate {
            winner = Some(mover);
        }
    }
    (SelfPlayGame { size, moves: record.moves().into(), searches, is_drawn: winner.is_none() }, winner)
}

/// A random move near the best one, unless it loses at once, which would only end the game.
fn random_move(engine: &mut Engine, position: &Position, best: Point, rng: &mut Rng) -> Option<Point> {
    let point = move_near(position, [best.column(), best.row()], 2, rng)?;
    let mut after = position.clone();
    after.play_unchecked(point);
    engine.analyze(&after, &Limits::default().with_depth(1)).mate.is_none().then_some(point)
}
