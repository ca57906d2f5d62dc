//! Fitness evaluation by games, for a whole population at once.

use std::fmt;
use std::sync::{Arc, Mutex};

use rand::RngExt;

use super::EvolveError;
use crate::arena::Spec;
use crate::game::{Color, Game, Player, RandomPlayer, Record, Turn, stream};
use crate::learn::fitness::{Duel, Kernel, play_duels};
use crate::othello::{Position, Weights};
use crate::search::Stop;
use crate::search::map_jobs;
use crate::simd::Tier;

/// The duels that are set up at a time for each thread, which bounds a trial's memory and how long it takes
/// to stop.
const DUELS_AT_ONCE: usize = 1 << 11;

const STOPPED: &str = "the trial was stopped";

/// Someone to play fitness games against: [`Weights`], or any player that a [`Spec`] names.
///
/// Games against weights, `random`, `greedy` and `swh` are played hundreds at a time, and any
/// others one by one.
///
/// ```
/// use dawnstone::learn::evolution::Opponent;
///
/// let opponent: Opponent = "situation,depth=2".parse()?;
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone)]
pub struct Opponent(Arc<Kind>);

impl fmt::Debug for Opponent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Opponent").finish_non_exhaustive()
    }
}

enum Kind {
    Weights(Weights),
    /// With the copies of the player that no thread is using.
    Other(Spec, Mutex<Vec<Box<dyn Player<Position>>>>),
}

impl Opponent {
    pub(super) fn weights(&self) -> Option<&Weights> {
        match &*self.0 {
            Kind::Weights(weights) => Some(weights),
            Kind::Other(..) => None,
        }
    }
}

impl From<Weights> for Opponent {
    fn from(weights: Weights) -> Opponent {
        Opponent(Arc::new(Kind::Weights(weights)))
    }
}

impl std::str::FromStr for Opponent {
    type Err = EvolveError;

    fn from_str(text: &str) -> Result<Opponent, EvolveError> {
        let spec: Spec = text.parse()?;
        let player = spec.othello()?;
        Ok(match spec.othello_weights() {
            Some(weights) => Opponent::from(weights),
            None => Opponent(Arc::new(Kind::Other(spec, Mutex::new(vec![player])))),
        })
    }
}

/// How one player's games ended.
///
/// ```
/// use dawnstone::learn::evolution::Results;
///
/// let results: Results = [40, 0, -2, 2].into_iter().collect();
/// assert_eq!((results.wins(), results.score(), results.graded(4)), (2, 0.625, 0.625));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    /// How many games ended with each score from −64 to 64.
    by_score: [u64; 129],
}

/// From each game's final score, in discs.
impl FromIterator<i8> for Results {
    fn from_iter<I: IntoIterator<Item = i8>>(scores: I) -> Results {
        let mut results = Results { by_score: [0; 129] };
        results.add(scores);
        results
    }
}

impl Results {
    fn add(&mut self, scores: impl IntoIterator<Item = i8>) {
        for score in scores {
            self.by_score[usize::from(score.clamp(-64, 64).abs_diff(-64))] += 1;
        }
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.by_score.iter().sum()
    }

    /// The games won.
    pub fn wins(&self) -> u64 {
        self.by_score[65..].iter().sum()
    }

    /// The games drawn.
    pub fn draws(&self) -> u64 {
        self.by_score[64]
    }

    /// The share of the games that was won, a draw being a half. With no games it is a half.
    pub fn score(&self) -> f64 {
        self.graded(1)
    }

    /// Like [`score`](Self::score), but a game counts in full only if it is won or lost by `margin`
    /// discs, and a closer one in proportion. That tells more of a player in fewer games.
    pub fn graded(&self, margin: u8) -> f64 {
        let margin = f64::from(margin.max(1));
        let lead = |(&games, score): (&u64, i32)| games as f64 * f64::from(score).clamp(-margin, margin);
        0.5 + self.by_score.iter().zip(-64..).map(lead).sum::<f64>()
            / (2.0 * margin * self.games().max(1) as f64)
    }
}

/// The same games for each of many players.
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
pub struct Trial {
    /// Who is played. They share the games equally.
    pub opponents: Vec<Opponent>,
    /// The games of each player.
    pub games: u32,
    /// The chance that a move of either side is made at random.
    pub epsilon: f64,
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

impl Trial {
    /// A trial by the league's protocol: one move in ten is random.
    pub fn new(opponents: Vec<Opponent>, games: u32) -> Trial {
        Trial { opponents, games, epsilon: 0.1, tier: Tier::active(), stop: Stop::default() }
    }

    /// Each player's results, on the current rayon thread pool. They depend on `seed`, and not on
    /// the threads or the other players.
    pub fn play(&self, players: &[Weights], seed: u64) -> Result<Vec<Results>, EvolveError> {
        EvolveError::check("epsilon", self.epsilon, 0.0..=1.0)?;
        if self.opponents.is_empty() {
            return Err(EvolveError::Invalid("there is no opponent".into()));
        }
        let mut results = vec![Results::from_iter([]); players.len()];
        let kernels = map_jobs(players, Kernel::new);
        let opponent_kernels = map_jobs(&self.opponents, |opponent| opponent.weights().map(Kernel::new));
        let mut batches = self.batches().peekable();
        let at_once = DUELS_AT_ONCE * rayon::current_num_threads();
        while batches.peek().is_some() {
            if self.stop.is_raised() {
                return Err(EvolveError::Invalid(STOPPED.into()));
            }
            let mut duels = Vec::new();
            let mut others = Vec::new();
            for batch in batches.by_ref().take(at_once.div_ceil(players.len().max(1))) {
                let GameBatch { games, stream, .. } = batch;
                if let Some(opponent) = &opponent_kernels[batch.opponent] {
                    duels.extend(kernels.iter().map(|player| Duel {
                        players: [player, opponent],
                        games,
                        stream,
                    }));
                } else if let Kind::Other(spec, idle) = &*self.opponents[batch.opponent].0 {
                    others.extend(players.iter().map(|player| (player, spec, idle, games, stream)));
                }
            }
            for (i, scores) in play_duels(self.tier, &duels, self.epsilon, seed).iter().enumerate() {
                results[i % players.len()].add(scores[..duels[i].games].iter().copied());
            }
            let play = |&(player, spec, idle, games, batch): &(_, &Spec, &Mutex<Vec<_>>, usize, u64)| {
                let taken = idle.lock().ok().and_then(|mut idle| idle.pop());
                let mut opponent = match taken {
                    Some(opponent) => opponent,
                    None => spec.othello()?,
                };
                let numbers = (batch * Duel::MOST_GAMES as u64..).take(games);
                let scores: Result<Vec<i8>, String> =
                    numbers.map(|game| self.play_game(player, opponent.as_mut(), seed, game)).collect();
                if let Ok(mut idle) = idle.lock() {
                    idle.push(opponent);
                }
                scores.map_err(|fault| EvolveError::Opponent(spec.to_string(), fault))
            };
            for (i, scores) in map_jobs(&others, play).into_iter().enumerate() {
                results[i % players.len()].add(scores?);
            }
        }
        Ok(results)
    }

    fn batches(&self) -> impl Iterator<Item = GameBatch> {
        // Games are dealt in pairs, so that each opponent is met with both colours.
        let games = u64::from(self.games);
        let count = self.opponents.len() as u64;
        // The games against the first so many opponents.
        let dealt = move |opponents: u64| (2 * (games.div_ceil(2) * opponents / count)).min(games) as usize;
        let shares = (0..count).flat_map(move |i| {
            let left = (1..=dealt(i + 1) - dealt(i)).rev().step_by(Duel::MOST_GAMES);
            left.map(move |left| (i as usize, left.min(Duel::MOST_GAMES)))
        });
        shares.zip(0..).map(|((opponent, games), stream)| GameBatch { opponent, games, stream })
    }

    /// The final score of `player`, or what the opponent did wrong.
    fn play_game(
        &self,
        player: &Weights,
        opponent: &mut dyn Player<Position>,
        seed: u64,
        game: u64,
    ) -> Result<i8, String> {
        let color = if game.is_multiple_of(2) { Color::Black } else { Color::White };
        let mut record = Record::new(Position::START);
        let mut rng = stream(!seed, game);
        opponent.new_game();
        while record.position().outcome().is_none() {
            let turn = Turn::new(&record, rng.random(), &self.stop);
            let choice = match record.position().turn() {
                _ if rng.random::<f64>() < self.epsilon => RandomPlayer.choose(&turn),
                mover if mover == color => player.pick(&turn),
                _ => opponent.choose(&turn),
            };
            match choice {
                _ if self.stop.is_raised() => return Err(STOPPED.into()),
                Err(crate::game::PlayerError::Resigned) => return Ok(64),
                Err(failure) => return Err(failure.to_string()),
                Ok(mv) => record.try_play(mv).map_err(|illegal| illegal.to_string())?,
            }
        }
        Ok(record.position().final_score(color) as i8)
    }
}
