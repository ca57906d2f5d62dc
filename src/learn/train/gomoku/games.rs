//! Many games of self-play, spread over the current thread pool.

use std::ops::Range;
use std::sync::Mutex;

use super::Plan;
use super::self_play::{Opening, SelfPlayGame};
use crate::arena::Tally;
use crate::game::{Color, Outcome, Rng, stream};
use crate::gomoku::{Engine, Network};
use crate::search::{Limits, Settings, SettingsError, Stop, map_jobs};

/// The first network's, in the two games of a pair.
const COLORS: [Color; 2] = [Color::Black, Color::White];

/// The games with these `numbers`, of one network against itself.
pub fn self_play(
    network: &Network,
    plan: Plan,
    numbers: Range<u64>,
    stop: &Stop,
) -> Result<Vec<SelfPlayGame>, SettingsError> {
    from_each_opening(&[network], plan, numbers, stop, |opening, engines, limits, rng| {
        opening.play_out(engines, Color::Black, limits, rng).0
    })
}

/// Plays each of the numbered openings with both colours. Returns the games, and the first network's results.
pub fn play_match(
    networks: [&Network; 2],
    plan: Plan,
    pairs: Range<u64>,
    stop: &Stop,
) -> Result<(Vec<SelfPlayGame>, Tally), SettingsError> {
    let pairs = from_each_opening(&networks, plan, pairs, stop, |opening, engines, limits, rng| {
        COLORS.map(|first| opening.clone().play_out(engines, first, limits, rng))
    })?;
    let mut games = Vec::new();
    let mut tally = Tally::default();
    for pair in pairs {
        for (first, (game, winner)) in COLORS.into_iter().zip(pair) {
            tally.count(tally.games(), first, winner.map_or(Outcome::Draw, Outcome::Win), false);
            games.push(game);
        }
    }
    Ok((games, tally))
}

/// What `play` makes of each numbered opening, with an engine for each of `networks`.
fn from_each_opening<T: Send>(
    networks: &[&Network],
    plan: Plan,
    numbers: Range<u64>,
    stop: &Stop,
    play: impl Fn(Opening, &mut [Engine], &Limits, &mut Rng) -> T + Sync,
) -> Result<Vec<T>, SettingsError> {
    // Small tables are quick to clear.
    let settings = Settings::default().with_hash_megabytes(1 + (plan.nodes >> 16).min(63) as usize);
    let engine = |&network: &&Network| Ok(Engine::new(settings)?.with_network(network.clone()));
    let limits = Limits::default().with_nodes(plan.nodes).with_stop(stop);
    // Engines are reused, since making one allocates a transposition table.
    let idle = Mutex::new(Vec::new());
    let play_numbered = |number| {
        let reused = idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut engines = match reused {
            Some(engines) => engines,
            None => networks.iter().map(engine).collect::<Result<Vec<_>, SettingsError>>()?,
        };
        let mut rng = stream(plan.seed, number);
        let opening = Opening::random(plan, networks[networks.len() - 1], &mut rng);
        let played = opening.map(|opening| play(opening, &mut engines, &limits, &mut rng));
        if let Ok(mut idle) = idle.lock() {
            idle.push(engines);
        }
        Ok(played)
    };
    let numbers: Vec<_> = numbers.collect();
    let played =
        map_jobs(&numbers, |&number| if stop.is_raised() { Ok(None) } else { play_numbered(number) });
    played.into_iter().filter_map(Result::transpose).collect()
}
