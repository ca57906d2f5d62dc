//! Fitness evaluation by games, for a whole population at once.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::opponent::Kind;
use super::optimizer::check_twins;
use super::{Evolvable, EvolveError, Opponent, Results};
use crate::game::{Color, Player, PlayerError, RandomPlayer, Record, Turn, stream};
use crate::learn::fitness::{Conditions, DUEL_GAMES, Duel};
use crate::othello::Position;
use crate::search::{Stop, map_jobs};
use crate::simd::Tier;

pub(super) const MAX_DEPTH: u32 = 6;
pub(super) const MAX_RANDOM_MOVES: u32 = 40;
pub(super) const MAX_FEWEST_DISCS: u32 = 10;

/// The duels that are set up at a time for each thread, which bounds a trial's memory and how long it takes
/// to stop.
const DUELS_AT_ONCE: usize = 1 << 11;
/// The same for batches, each of which has its own openings.
const BATCHES_AT_ONCE: usize = 1 << 6;
/// Sets the openings' random numbers apart from those of the games.
const OPENING_SALT: u64 = 0x6f70_656e_696e_6773;

const STOPPED: &str = "the trial was stopped";

/// A fitness evaluation: every player of a population plays the same set of games.
///
/// Colours alternate. Every player meets the same opponents with common random numbers, which
/// lowers the variance of a comparison. Games are played 64 at a time, so the fastest number is
/// a multiple of 64 for each opponent.
///
/// ```
/// use dawnstone::learn::evolution::{Encoding, Trial};
///
/// let decoder = Encoding::Counter { symmetric: true }.decoder()?;
/// let mut corners = [0.0; 10];
/// corners[0] = 1.0;
/// let players = [decoder.decode(&corners)?, decoder.decode(&corners.map(|gene| -gene))?];
/// let results = Trial::new(vec!["swh".parse()?], 6400).play(&players, 1)?;
/// assert!(results[0].score() > results[1].score());
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial<G: Evolvable = Position> {
    /// The opponents, which share the games equally.
    pub opponents: Vec<Opponent<G>>,
    /// The number of games that each player plays.
    pub games: u32,
    /// The chance that a move of either side is made at random.
    pub epsilon: f64,
    /// The openings, of which one is drawn for each pair of games. The default is only the starting position.
    pub openings: Arc<[Record<G>]>,
    /// The number of random moves, up to 40, that follow the opening. Both games of a pair have the same ones.
    pub random_moves: u32,
    /// The plies that the players look ahead by minimax, from 1 to 6. Only Othello's piece counters and n-tuple networks
    /// can take more than 1.
    pub depth: u32,
    /// Othello only, from 1 to 10. A player that is left with fewer discs than this loses by 64, once the board has at
    /// least four times this many discs.
    pub fewest_discs: u32,
    /// The vector instructions to use. They change only the speed.
    pub tier: Tier,
    /// Ends the trial with an error.
    pub stop: Stop,
}

/// Up to 64 of a player's games against one opponent.
struct GameBatch {
    /// The opponent's index.
    opponent: usize,
    games: usize,
    stream: u64,
}

/// How many of a player's `games` are against the opponent with this index, of `count`.
pub(super) fn share(games: u32, opponent: usize, count: usize) -> usize {
    // Games are dealt in pairs, so that each opponent is met with both colours.
    let games = u64::from(games);
    let dealt = |opponents: usize| (2 * (games.div_ceil(2) * opponents as u64 / count as u64)).min(games);
    (dealt(opponent + 1) - dealt(opponent)) as usize
}

fn check_depth<G: Evolvable>(weights: &G::Weights, depth: u32) -> Result<(), EvolveError> {
    if depth > 1 && !G::can_search(weights) {
        return Err(EvolveError::invalid(
            "these weights score moves rather than positions, so they cannot search: expected a depth of 1",
        ));
    }
    EvolveError::check("depth", depth, 1..=MAX_DEPTH)
}

impl Trial {
    /// An Othello trial that follows the protocol of the Othello league: one move in ten is random.
    pub fn new(opponents: Vec<Opponent>, games: u32) -> Trial {
        Trial::starting_at(Position::START, opponents, games)
    }
}

impl<G: Evolvable> Trial<G> {
    /// Like [`new`](Trial::new), for either game, with games that begin at `start`.
    pub fn starting_at(start: G, opponents: Vec<Opponent<G>>, games: u32) -> Self {
        let openings = [Record::new(start)].into();
        let (tier, stop) = (Tier::active(), Stop::default());
        Trial {
            opponents,
            games,
            epsilon: 0.1,
            openings,
            random_moves: 0,
            depth: 1,
            fewest_discs: 1,
            tier,
            stop,
        }
    }

    /// Plays the games on the current rayon thread pool, and returns each player's results. These depend on `seed`, but
    /// not on the number of threads or on the other players, except for a [twin](Opponent::twin).
    pub fn play(&self, players: &[G::Weights], seed: u64) -> Result<Vec<Results>, EvolveError> {
        let mut results = vec![Results::from_iter([]); players.len()];
        self.play_with(players, seed, &mut |player, _, leads| results[player].add(leads.iter().copied()))?;
        Ok(results)
    }

    /// Plays the same games as [`play`](Self::play), and returns each player's [`graded`](Results::graded) score
    /// against each opponent.
    pub fn scores_by_opponent(
        &self,
        players: &[G::Weights],
        seed: u64,
        margin: u8,
    ) -> Result<Vec<Vec<f64>>, EvolveError> {
        let count = self.opponents.len();
        let mut scores = vec![vec![0.5; count]; players.len()];
        self.play_with(players, seed, &mut |player, opponent, leads| {
            let lead = leads.iter().copied().collect::<Results>().graded(margin) - 0.5;
            scores[player][opponent] += lead * leads.len() as f64 / share(self.games, opponent, count) as f64;
        })?;
        Ok(scores)
    }

    /// Gives `count` a player's index, an opponent's, and the player's leads in some of their games.
    fn play_with(
        &self,
        players: &[G::Weights],
        seed: u64,
        count: &mut dyn FnMut(usize, usize, &[i8]),
    ) -> Result<(), EvolveError> {
        self.check(players)?;
        let kernels = map_jobs(players, |player| G::kernel(player, self.depth));
        let opponent_kernels = map_jobs(&self.opponents, |opponent| match &*opponent.0 {
            Kind::Weights(weights, depth) => Some(G::kernel(weights, *depth)),
            Kind::Twin | Kind::Other(_) => None,
        });
        let conditions = Conditions {
            tier: self.tier,
            epsilon: self.epsilon,
            fewest_discs: self.fewest_discs,
            seed,
            stop: &self.stop,
        };
        let at_once =
            rayon::current_num_threads() * DUELS_AT_ONCE.div_ceil(players.len().max(1)).min(BATCHES_AT_ONCE);
        let mut all_batches = self.batches().peekable();
        while all_batches.peek().is_some() {
            let batches: &[GameBatch] = &all_batches.by_ref().take(at_once).collect::<Vec<_>>();
            let drawn = match (&self.openings[..], self.random_moves) {
                ([_], 0) => Vec::new(),
                _ => map_jobs(batches, |batch| self.draw_openings(batch, seed)),
            };
            let mut duels = Vec::new();
            // For each duel, its batch and its first player.
            let mut seats = Vec::new();
            let mut others = Vec::new();
            for (number, batch) in batches.iter().enumerate() {
                let openings = drawn.get(number).map_or(&self.openings[..], Vec::as_slice);
                for (player, kernel) in kernels.iter().enumerate() {
                    let opponent =
                        match (&*self.opponents[batch.opponent].0, &opponent_kernels[batch.opponent]) {
                            (_, Some(opponent)) => opponent,
                            (Kind::Other(copies), _) => {
                                others.push((batch, player, copies, openings));
                                continue;
                            }
                            _ if player % 2 == 0 => &kernels[player + 1],
                            _ => continue,
                        };
                    duels.push(Duel {
                        players: [kernel, opponent],
                        games: batch.games,
                        openings,
                        stream: batch.stream,
                    });
                    seats.push((batch, player));
                }
            }

            for ((batch, player), leads) in seats.into_iter().zip(G::play_duels(&duels, &conditions)) {
                count(player, batch.opponent, &leads[..batch.games]);
                if let Kind::Twin = *self.opponents[batch.opponent].0 {
                    count(player + 1, batch.opponent, &leads.map(|lead| -lead)[..batch.games]);
                }
            }
            if self.stop.is_raised() {
                return Err(EvolveError::invalid(STOPPED));
            }
            let played = map_jobs(&others, |&(batch, player, copies, openings)| {
                let leads = copies
                    .lend(|opponent| self.play_batch(&players[player], opponent, batch, openings, seed));
                leads?.map_err(|fault| EvolveError::Opponent(copies.spec.to_string(), fault))
            });
            for ((batch, player, ..), leads) in others.iter().zip(played) {
                count(*player, batch.opponent, &leads?);
            }
        }
        Ok(())
    }

    fn check(&self, players: &[G::Weights]) -> Result<(), EvolveError> {
        EvolveError::check("epsilon", self.epsilon, 0.0..=1.0)?;
        EvolveError::check("random_moves", self.random_moves, 0..=MAX_RANDOM_MOVES)?;
        EvolveError::check("fewest_discs", self.fewest_discs, 1..=MAX_FEWEST_DISCS)?;
        for player in players {
            check_depth::<G>(player, self.depth)?;
        }
        let start = self.check_openings()?;
        if self.opponents.is_empty() {
            return Err(EvolveError::invalid("there is no opponent: expected at least one"));
        }
        for opponent in &self.opponents {
            match &*opponent.0 {
                Kind::Weights(weights, depth) => check_depth::<G>(weights, *depth)?,
                Kind::Twin => check_twins(players.len())?,
                Kind::Other(copies) => start.check_start(&copies.spec)?,
            }
        }
        Ok(())
    }

    /// Returns the starting position of the first opening.
    fn check_openings(&self) -> Result<&G, EvolveError> {
        let Some(start) = self.openings.first().map(Record::start) else {
            return Err(EvolveError::invalid("there is no opening: expected at least one"));
        };
        for opening in self.openings.iter() {
            if opening.start().kind() != start.kind() || opening.position().outcome().is_some() {
                return Err(EvolveError::invalid(
                    "every opening must be an unfinished game, with the same rule and size as the first",
                ));
            }
        }
        Ok(start)
    }

    fn batches(&self) -> impl Iterator<Item = GameBatch> {
        let count = self.opponents.len();
        let shares = (0..count).flat_map(move |opponent| {
            let left = (1..=share(self.games, opponent, count)).rev().step_by(DUEL_GAMES);
            left.map(move |left| (opponent, left.min(DUEL_GAMES)))
        });
        shares.zip(0..).map(|((opponent, games), stream)| GameBatch { opponent, games, stream })
    }

    /// One for each pair of games. No random move ends a game.
    fn draw_openings(&self, batch: &GameBatch, seed: u64) -> Vec<Record<G>> {
        let mut rng = stream(seed ^ OPENING_SALT, batch.stream);
        let mut openings = Vec::new();
        while 2 * openings.len() < batch.games
            && let Some(mut opening) = self.openings.choose(&mut rng).cloned()
        {
            for _ in 0..self.random_moves {
                let Some(mv) = G::opening_move(&opening, rng.random()) else { break };
                let mut next = opening.position().clone();
                if next.try_play(mv).is_ok() && next.outcome().is_none() {
                    _ = opening.try_play(mv);
                }
            }
            openings.push(opening);
        }
        openings
    }

    /// The leads of `player` in games that are played one by one, or what the opponent did wrong.
    fn play_batch(
        &self,
        player: &G::Weights,
        opponent: &mut dyn Player<G>,
        batch: &GameBatch,
        openings: &[Record<G>],
        seed: u64,
    ) -> Result<Vec<i8>, String> {
        let number = |game: usize| batch.stream * DUEL_GAMES as u64 + game as u64;
        let opening = |game: usize| openings[game / 2 % openings.len()].clone();
        (0..batch.games)
            .map(|game| self.play_game(player, opponent, opening(game), seed, number(game)))
            .collect()
    }

    fn play_game(
        &self,
        player: &G::Weights,
        opponent: &mut dyn Player<G>,
        mut record: Record<G>,
        seed: u64,
        game: u64,
    ) -> Result<i8, String> {
        let color = if game.is_multiple_of(2) { Color::Black } else { Color::White };
        let mut rng = stream(!seed, game);
        opponent.new_game();
        while record.position().outcome().is_none() {
            let turn = Turn::new(&record, rng.random(), &self.stop);
            let mover = record.position().turn();
            let choice = match () {
                () if rng.random::<f64>() < self.epsilon => RandomPlayer.choose(&turn),
                () if mover == color => G::pick(player, self.depth, &turn),
                () => opponent.choose(&turn),
            };
            let mv = match choice {
                _ if self.stop.is_raised() => return Err(STOPPED.into()),
                Err(PlayerError::Resigned) => return Ok(64),
                Err(failure) => return Err(failure.to_string()),
                Ok(mv) => mv,
            };
            record.try_play(mv).map_err(|illegal| illegal.to_string())?;
            if record.position().is_routed(mv, self.fewest_discs) {
                return Ok(if record.position().turn() == color { -64 } else { 64 });
            }
        }
        Ok(record.position().final_lead(color))
    }
}
