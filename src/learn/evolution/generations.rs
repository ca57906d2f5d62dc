//! The generational loop: make a generation, evaluate its fitness, and breed the next.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use rand::seq::IndexedRandom;
use rand::{Rng as _, RngExt};
use serde::{Deserialize, Serialize};

use super::heats::Lineage;
use super::inputs::read_openings;
use super::optimizer::Genome;
use super::person::PersonGames;
use super::settings::{HALL_OF_FAME, PERSON, POPULATION, TWIN};
use super::{Decoder, Evolvable, EvolveError, Opponent, PointSet, Randomness, Results, Settings, Trial};
use crate::game::Record;
use crate::othello::Position;
use crate::search::Stop;
use crate::search::run_jobs;

/// The most genes in a generation or in the hall of fame: 200 MB of them.
const MAX_GENES: usize = 50_000_000;

/// A population that is being evolved.
///
/// [`step`](Self::step) evaluates it as its settings say. For a fitness of your own, call
/// [`advance`](Self::advance) instead.
///
/// ```
/// use dawnstone::learn::evolution::{Evolution, Settings};
/// use dawnstone::othello::Board;
///
/// // Breed players that open with f5.
/// let f5 = "f5".parse()?;
/// let mut evolution = Evolution::new(Settings::default())?;
/// for _ in 0..5 {
///     let picks = evolution.players().iter().map(|player| player.best_squares(Board::START));
///     evolution.advance(&picks.map(|picks| picks.contains(f5).into()).collect::<Vec<_>>())?;
/// }
/// assert!(evolution.best().best_squares(Board::START).contains(f5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Evolution<G: Evolvable = Position> {
    pub(super) settings: Settings,
    pub(super) state: State,
    decoder: Decoder<G>,
    points: Option<PointSet>,
    /// The opponents that are the same in every generation.
    pub(super) opponents: Vec<Opponent<G>>,
    pub(super) openings: Arc<[Record<G>]>,
    /// Each with its name.
    pub(super) test_opponents: Vec<(String, Opponent<G>)>,
    /// Made when first asked for, since a cluster's workers each need only some.
    players: OnceLock<Vec<G::Weights>>,
    best: G::Weights,
}

impl<G: Evolvable> fmt::Debug for Evolution<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evolution")
            .field("settings", &self.settings)
            .field("games", &self.games())
            .finish_non_exhaustive()
    }
}

/// What a player's games came to: its fitness, and the share of them that it won.
pub(crate) type Mark = (f64, f64);

/// All that changes in a run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    pub generations: u64,
    pub games: u64,
    lineage: Lineage,
    /// While there are heats, the best of those that are over.
    leader: Option<Lineage>,
    hall: Vec<Genome>,
    pub sitting: PersonGames,
}

/// Where a generation's fitness came from.
///
/// ```
/// use dawnstone::learn::evolution::{Evolution, Settings, Stage};
///
/// assert_eq!(Evolution::new(Settings::preset("classic")?)?.stage(), Some(Stage::Points));
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Stage {
    /// The share of a [`PointSet`]'s positions in which the individual picked a right move.
    Points,
    /// Games.
    Games,
    /// What was given to [`Evolution::advance`].
    Custom,
}

/// How a generation did.
///
/// ```
/// use dawnstone::learn::evolution::{Evolution, Settings, Stage};
///
/// let first = Evolution::new(Settings::default())?.step(&Default::default())?.unwrap();
/// assert_eq!((first.stage, first.games), (Stage::Games, 30 * 64));
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Generation {
    /// Its number, from 1.
    pub generation: u64,
    /// Where its fitness came from.
    pub stage: Stage,
    /// The fitness games of the run so far.
    pub games: u64,
    /// Its highest fitness. This is a noisy measurement, so it overstates the best individual's strength.
    pub highest: f64,
    /// Its mean fitness.
    pub mean: f64,
    /// The share of its games that it won, a draw being a half.
    pub score: Option<f64>,
}

impl Evolution {
    /// Starts evolving Othello players.
    pub fn new(settings: Settings) -> Result<Evolution, EvolveError> {
        Evolution::start(settings)
    }
}

impl<G: Evolvable> Evolution<G> {
    /// Starts evolving players of either game.
    pub fn start(settings: Settings) -> Result<Self, EvolveError> {
        Self::restore(settings, None)
    }

    pub(super) fn restore(settings: Settings, saved: Option<State>) -> Result<Self, EvolveError> {
        let mut evolution = Self::for_games_only(settings, saved, str::parse)?;
        if let Some(path) = &evolution.settings.fitness.openings {
            evolution.openings = read_openings(&evolution.settings.start()?, path)?.into();
        }
        evolution.test_opponents = evolution.settings.test_opponents()?;
        evolution.points = match &evolution.settings.points.file {
            _ if evolution.settings.points.generations == 0 => None,
            Some(path) => Some(PointSet::read(path)?),
            None => Some(PointSet::standard()?),
        };
        Ok(evolution)
    }

    /// An evolution that has read no points, openings or test opponents. `opponent` is given each spec in turn.
    pub(super) fn for_games_only(
        settings: Settings,
        saved: Option<State>,
        opponent: impl FnMut(&str) -> Result<Opponent<G>, EvolveError>,
    ) -> Result<Self, EvolveError> {
        settings.check()?;
        let openings = [Record::new(settings.start()?)].into();
        let decoder = settings.encoding.decoder_for()?;
        let fitness = &settings.fitness;
        if settings.encoding.is_for_gomoku() && fitness.includes("swh") {
            let fault = "fitness.opponents includes swh (its default), which plays Othello: set it to Gomoku players, \"population\" or \"twin\"";
            return Err(EvolveError::invalid(fault));
        }
        let hall = if fitness.includes(HALL_OF_FAME) { fitness.hall_size } else { 0 };
        let genes = decoder.genes() * settings.optimizer.population().max(hall);
        EvolveError::check("the number of genes in a generation or the hall of fame", genes, 1..=MAX_GENES)?;

        let lineage = fresh_lineage(&settings, decoder.genes(), 0);
        let state = match saved {
            None => State { lineage, ..State::default() },
            Some(saved) if saved.has_shape_of(&lineage) => saved,
            Some(_) => {
                return Err(EvolveError::invalid("the checkpoint was made with other settings"));
            }
        };
        let opponents = fitness.specs().map(opponent).collect::<Result<_, _>>()?;
        let best = decoder.decode(state.best())?;
        let players = OnceLock::new();
        Ok(Evolution {
            settings,
            state,
            decoder,
            points: None,
            opponents,
            openings,
            test_opponents: Vec::new(),
            players,
            best,
        })
    }

    /// The settings of this run.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The generations that have been evaluated.
    pub fn generations(&self) -> u64 {
        self.state.generations
    }

    /// The fitness games of those generations.
    pub fn games(&self) -> u64 {
        self.state.games
    }

    /// The generation that is to be evaluated next.
    pub fn players(&self) -> &[G::Weights] {
        let player = |number| self.player(number);
        self.players.get_or_init(|| run_jobs(self.population(), player))
    }

    pub(crate) fn population(&self) -> usize {
        self.settings.optimizer.population()
    }

    pub(crate) fn genome(&self, number: usize) -> Genome {
        self.settings.optimizer.individual(&self.state.lineage.optimizer, number, self.randomness())
    }

    fn player(&self, number: usize) -> G::Weights {
        self.decoder.player(&self.genome(number))
    }

    /// The best player so far: for a genetic algorithm the fittest of the last generation, and for an evolution
    /// strategy its mean. While [heats](super::Heats) are running, it comes from the best finished heat.
    pub fn best(&self) -> &G::Weights {
        &self.best
    }

    /// Which kind of fitness the next generation will be evaluated by, or `None` if its games would exceed the budget.
    pub fn stage(&self) -> Option<Stage> {
        if self.settings.heats.age(self.state.generations) < self.settings.points.generations.into() {
            return Some(Stage::Points);
        }
        let games_left = self.settings.games.saturating_sub(self.state.games);
        (self.generation_games() <= games_left).then_some(Stage::Games)
    }

    /// The games that a generation takes.
    pub fn generation_games(&self) -> u64 {
        self.settings.fitness.generation_games(self.population())
    }

    /// Evaluates the current generation and breeds the next. Returns `None`, and changes nothing, if the budget of
    /// games is spent, if a person must first play a [`challenge`](Evolution::challenge), or if `stop` interrupts the
    /// games.
    pub fn step(&mut self, stop: &Stop) -> Result<Option<Generation>, EvolveError> {
        match self.step_with(|evolution| evolution.play(0..evolution.population(), stop)) {
            Err(_) if stop.is_raised() => Ok(None),
            generation => generation,
        }
    }

    /// [`step`](Self::step), where `play` gives each player's mark if there are games to play.
    pub(crate) fn step_with(
        &mut self,
        play: impl FnOnce(&Self) -> Result<Vec<Mark>, EvolveError>,
    ) -> Result<Option<Generation>, EvolveError> {
        let marks = match (self.stage(), &self.points) {
            (Some(Stage::Points), Some(points)) => {
                return self.finish(&G::mark(points, self.players()), Stage::Points, None).map(Some);
            }
            (None, _) => return Ok(None),
            _ if self.awaits_a_person() => return Ok(None),
            _ if self.settings.fitness.includes(PERSON) => {
                self.marks(&self.state.sitting.results(self.population()))
            }
            _ => play(self)?,
        };
        self.state.games += self.generation_games();
        let (fitness, scores): (Vec<f64>, Vec<f64>) = marks.into_iter().unzip();
        let score = scores.iter().sum::<f64>() / scores.len() as f64;
        self.finish(&fitness, Stage::Games, Some(score)).map(Some)
    }

    /// Makes the next generation from a fitness of your own for each of the [`players`](Self::players).
    /// Higher is fitter.
    pub fn advance(&mut self, fitness: &[f64]) -> Result<Generation, EvolveError> {
        let (found, expected) = (fitness.len(), self.population());
        if found != expected {
            return Err(EvolveError::Invalid(format!(
                "there are {found} fitnesses: expected {expected}, one for each individual"
            )));
        }
        if let Some(index) = fitness.iter().position(|fitness| !fitness.is_finite()) {
            let number = index + 1;
            let fitness = fitness[index];
            return Err(EvolveError::Invalid(format!(
                "fitness {number} is {fitness}: expected a finite number"
            )));
        }
        self.finish(fitness, Stage::Custom, None)
    }

    pub(super) fn randomness(&self) -> Randomness {
        Randomness::new(self.settings.seed, self.state.generations)
    }

    /// Plays the games of this generation's players with these `numbers`.
    pub(crate) fn play(&self, numbers: Range<usize>, stop: &Stop) -> Result<Vec<Mark>, EvolveError> {
        let fitness = &self.settings.fitness;
        let mut rng = self.randomness().games();
        let mut trial = Trial::starting_at(self.settings.start()?, self.opponents.clone(), fitness.games);
        trial.openings = self.openings.clone();
        trial.random_moves = fitness.random_moves;
        trial.depth = fitness.depth;
        trial.epsilon = fitness.epsilon;
        trial.fewest_discs = fitness.fewest_discs;
        trial.stop = stop.clone();
        for _ in 0..fitness.sample {
            if fitness.includes(POPULATION) {
                let rival = self.player(rng.random_range(0..self.population()));
                trial.opponents.push(Opponent::at_depth(rival, fitness.depth));
            }
            if fitness.includes(HALL_OF_FAME) {
                let champion = self.state.hall.choose(&mut rng).unwrap_or(self.state.best());
                trial.opponents.push(Opponent::at_depth(self.decoder.player(champion), fitness.depth));
            }
        }
        let mut needed = numbers.clone();
        if fitness.includes(TWIN) {
            trial.opponents.push(Opponent::twin());
            needed = numbers.start / 2 * 2..numbers.end.next_multiple_of(2);
        }
        let players = run_jobs(needed.len(), |index| self.player(needed.start + index));
        let results = trial.play(&players, rng.next_u64())?;
        Ok(self.marks(
            results
                .get(numbers.start - needed.start..numbers.end.saturating_sub(needed.start))
                .unwrap_or_default(),
        ))
    }

    pub(super) fn marks(&self, results: &[Results]) -> Vec<Mark> {
        results
            .iter()
            .map(|results| (results.graded(self.settings.fitness.margin), results.score()))
            .collect()
    }

    fn finish(
        &mut self,
        fitness: &[f64],
        stage: Stage,
        score: Option<f64>,
    ) -> Result<Generation, EvolveError> {
        let randomness = self.randomness();
        let settings = &self.settings;
        let state = &mut self.state;
        let highest = fitness.iter().copied().fold(f64::MIN, f64::max);
        let mean = fitness.iter().map(|value| value / fitness.len() as f64).sum();

        let age = settings.heats.age(state.generations);
        state.lineage.best =
            settings.optimizer.advance(&mut state.lineage.optimizer, fitness, age, randomness);
        if settings.fitness.includes(HALL_OF_FAME)
            && state.generations.is_multiple_of(settings.fitness.hall_interval)
        {
            state.hall.push(state.lineage.best.clone());
            state.hall.drain(..state.hall.len().saturating_sub(settings.fitness.hall_size));
        }
        state.generations = state.generations.saturating_add(1);
        let fresh = |heat| fresh_lineage(settings, self.decoder.genes(), heat);
        settings.heats.record(state.generations, mean, &mut state.lineage, &mut state.leader, fresh);
        state.sitting = PersonGames::default();
        self.best = self.decoder.decode(state.best())?;
        self.players.take();
        Ok(Generation {
            generation: self.state.generations,
            stage,
            games: self.state.games,
            highest,
            mean,
            score,
        })
    }
}

fn fresh_lineage(settings: &Settings, genes: usize, heat: u64) -> Lineage {
    let optimizer = settings.optimizer.start(genes, Randomness::new(settings.seed, !heat));
    Lineage { best: optimizer[0].clone(), optimizer, mean_fitness: 0.0 }
}

impl State {
    fn best(&self) -> &Genome {
        &self.leader.as_ref().unwrap_or(&self.lineage).best
    }

    fn has_shape_of(&self, model: &Lineage) -> bool {
        let is_genome =
            |genome: &Genome| genome.len() == model.best.len() && genome.iter().all(|gene| gene.is_finite());
        let fits = |Lineage { optimizer, best, .. }: &Lineage| {
            optimizer.len() == model.optimizer.len() && optimizer.iter().chain([best]).all(is_genome)
        };
        fits(&self.lineage) && self.leader.iter().all(fits) && self.hall.iter().all(is_genome)
    }
}
