//! Testing the best player against opponents that take no part in selection.
//!
//! In coevolution the opponents improve too, so fitness says nothing about progress. These scores do.

use rand::Rng as _;
use serde::{Deserialize, Serialize};

use super::{Evolution, Evolvable, EvolveError, Opponent, Settings, Trial};
use crate::arena::Spec;
use crate::game::stream;
use crate::search::Stop;

/// The fewest fitness games between two tests.
const LEAST_INTERVAL: u64 = 1 << 15;
/// Beyond that, there are so many tests for each doubling of the games.
const TESTS_PER_DOUBLING: u64 = 8;

/// How the best player is tested. The tests change nothing in a run, and do not count in its budget.
///
/// ```
/// let mut settings = dawnstone::learn::evolution::Settings::default();
/// settings.test.opponents = Some(vec!["situation".into()]);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Test {
    /// The test opponents, as player specs. The default is `evolved-generalist`, and for Othello also `swh`, leaving
    /// out any that is a fitness opponent.
    pub opponents: Option<Vec<String>>,
    /// The games against each.
    pub games: u32,
    /// The chance that a move of either side is made at random.
    pub epsilon: f64,
    /// The random moves that open each pair of games: by default 10 in Othello, and 5 in Gomoku.
    pub random_moves: Option<u32>,
}

impl Default for Test {
    fn default() -> Test {
        Test { opponents: None, games: 1024, epsilon: 0.0, random_moves: None }
    }
}

/// The best player's score against one test opponent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TestScore {
    /// The generations of the run so far.
    pub generation: u64,
    /// Its fitness games so far.
    pub games: u64,
    /// The opponent's [name](Spec::record_name).
    pub opponent: String,
    /// The share of the games that the best player won, a draw being a half.
    pub score: f64,
}

impl Test {
    pub(super) fn check(&self) -> Result<(), EvolveError> {
        EvolveError::check(
            "the number of test opponents",
            self.opponents.as_ref().map_or(0, Vec::len),
            0..=100,
        )?;
        EvolveError::check("test.games", self.games, 2..=1_000_000)?;
        EvolveError::check("test.epsilon", self.epsilon, 0.0..=1.0)?;
        EvolveError::check(
            "test.random_moves",
            self.random_moves.unwrap_or(0),
            0..=super::trial::MAX_RANDOM_MOVES,
        )
    }
}

impl Settings {
    pub(super) fn test_specs<G: Evolvable>(&self) -> Vec<&str> {
        match &self.test.opponents {
            Some(specs) => specs.iter().map(String::as_str).collect(),
            None => G::TEST_OPPONENTS.iter().copied().filter(|spec| !self.fitness.includes(spec)).collect(),
        }
    }

    /// Each test opponent, with its name. Those that share a name are numbered.
    pub(super) fn test_opponents<G: Evolvable>(&self) -> Result<Vec<(String, Opponent<G>)>, EvolveError> {
        let mut specs = Vec::new();
        let mut opponents = Vec::new();
        for text in self.test_specs::<G>() {
            opponents.push(text.parse()?);
            specs.push(text.parse()?);
        }
        Ok(Spec::distinct_names(&specs, &Stop::default()).into_iter().zip(opponents).collect())
    }
}

/// Whether a test is due once a run that was last tested after `tested` games has played `games`.
pub(super) fn is_test_due(tested: u64, games: u64) -> bool {
    let interval = ((1 << games.max(1).ilog2()) / TESTS_PER_DOUBLING).max(LEAST_INTERVAL);
    games / interval > tested / interval
}

impl<G: Evolvable> Evolution<G> {
    /// Plays the [`best`](Self::best) player against each opponent of the settings' [`Test`]. Every test of a run has
    /// the same openings.
    pub fn test(&self, stop: &Stop) -> Result<Vec<TestScore>, EvolveError> {
        let Settings { test, fitness, seed, .. } = &self.settings;
        let mut scores = Vec::new();
        for (name, opponent) in &self.test_opponents {
            let mut trial = Trial::starting_at(self.settings.start()?, vec![opponent.clone()], test.games);
            trial.epsilon = test.epsilon;
            trial.random_moves = test.random_moves.unwrap_or(G::RANDOM_MOVES);
            trial.depth = fitness.depth;
            trial.stop = stop.clone();
            let results = trial.play(std::slice::from_ref(self.best()), stream(!seed, 0).next_u64())?;
            let (generation, games) = (self.generations(), self.games());
            scores.push(TestScore { generation, games, opponent: name.clone(), score: results[0].score() });
        }
        Ok(scores)
    }
}
