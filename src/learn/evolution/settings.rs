//! Everything that decides a run, and its TOML file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::optimizer::check_twins;
use super::trial::{MAX_DEPTH, MAX_FEWEST_DISCS, MAX_RANDOM_MOVES, share};
use super::{Encoding, Evolvable, EvolveError, Heats, Optimizer, Test, read_text};
use crate::gomoku::{self, Rule};
use crate::library::Kind;
use crate::othello;
use crate::storage::envelope::Envelope;

/// Version 2 only adds keys.
const ENVELOPE: Envelope = Envelope { name: "dawnstone-evolution", version: 2 };
const MAX_BYTES: u64 = 1 << 20;

pub(super) const POPULATION: &str = "population";
pub(super) const HALL_OF_FAME: &str = "hall-of-fame";
pub(super) const TWIN: &str = "twin";
pub(super) const PERSON: &str = "person";

/// The settings of a run. `FromStr` and `Display` read and write them as a `dawnstone-evolution` TOML file.
///
/// ```
/// use dawnstone::learn::evolution::Settings;
///
/// let settings: Settings = "
///     games = 1_000_000
///     encoding.counter.symmetric = true
///     fitness.opponents = ['swh', 'hall-of-fame']
/// ".parse()?;
/// assert_eq!(settings.to_string().parse::<Settings>()?, settings);
/// # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The source of every random choice.
    pub seed: u64,
    /// The budget: the most fitness games to play. It affects only when the run stops, so it can be raised to continue
    /// a run.
    pub games: u64,
    /// Gomoku's rule. By default it is freestyle.
    pub rule: Option<Rule>,
    /// The width of Gomoku's board. By default it is 15.
    pub size: Option<u8>,
    /// The kind of player to evolve, which also decides the game.
    pub encoding: Encoding,
    /// How one generation leads to the next.
    pub optimizer: Optimizer,
    /// Restarts, of which the best continues.
    pub heats: Heats,
    /// The optional first stage, in which fitness is measured on test positions.
    pub points: Points,
    /// The main stage, in which fitness is measured by playing games.
    pub fitness: Fitness,
    /// Opponents that only measure progress.
    pub test: Test,
}

/// The first stage, whose fitness is a [`PointSet`](super::PointSet).
///
/// ```
/// let mut settings = dawnstone::learn::evolution::Settings::default();
/// settings.points.generations = 100;
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Points {
    /// The number of generations in this stage. With 0, it is skipped.
    pub generations: u32,
    /// Your own set, in place of the standard one.
    pub file: Option<PathBuf>,
}

/// The second stage, whose fitness is games.
///
/// ```
/// let mut settings = dawnstone::learn::evolution::Settings::default();
/// settings.fitness.opponents = vec!["population".into(), "situation".into()];
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Fitness {
    /// Player specs, `population`, `hall-of-fame` and `twin`; or `person` alone.
    pub opponents: Vec<String>,
    /// The number of games that each individual plays in a generation, shared equally among the opponents.
    pub games: u32,
    /// The chance that a move of either side is made at random, except against a person.
    pub epsilon: f64,
    /// A file of openings. Each pair of games starts from one that is drawn from it.
    pub openings: Option<PathBuf>,
    /// The random moves that open each pair of games, after its opening.
    pub random_moves: u32,
    /// The search depth of each individual, from 1 to 6 plies. Only piece counters and n-tuple networks support more
    /// than 1.
    pub depth: u32,
    /// Othello only, from 1 to 10. A player that is left with fewer discs than this loses by 64, once the board has at
    /// least four times this many discs. It teaches players to avoid wipe-outs, which coevolution alone does not: all
    /// the players learn to keep few discs, so none punishes the others for it.
    pub fewest_discs: u32,
    /// The lead in discs at which a game [counts in full](super::Results::graded).
    pub margin: u8,
    /// How many opponents are sampled from each of `population` and `hall-of-fame` in every generation.
    pub sample: usize,
    /// The best player joins the hall of fame once in this many generations.
    pub hall_interval: u64,
    /// The capacity of the hall of fame. When it is full, the oldest member leaves.
    pub hall_size: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let (encoding, optimizer, heats, points, fitness, test) = Default::default();
        Settings {
            seed: 0,
            games: 10_000_000,
            rule: None,
            size: None,
            encoding,
            optimizer,
            heats,
            points,
            fitness,
            test,
        }
    }
}

impl Default for Fitness {
    fn default() -> Fitness {
        let opponents = vec!["swh".into()];
        Fitness {
            opponents,
            games: 64,
            epsilon: 0.1,
            openings: None,
            random_moves: 0,
            depth: 1,
            fewest_discs: 1,
            margin: 1,
            sample: 4,
            hall_interval: 10,
            hall_size: 100,
        }
    }
}

impl Fitness {
    /// The opponents that are player specs, and so the same in every generation.
    pub(super) fn specs(&self) -> impl Iterator<Item = &str> {
        let is_spec = |name: &&str| {
            ![POPULATION, HALL_OF_FAME, TWIN, PERSON]
                .iter()
                .any(|word| name.trim().eq_ignore_ascii_case(word))
        };
        self.opponents.iter().map(String::as_str).filter(is_spec)
    }

    /// How many share each individual's games.
    fn opponent_count(&self) -> usize {
        let drawn = [POPULATION, HALL_OF_FAME].iter().filter(|name| self.includes(name)).count();
        let others = usize::from(self.includes(TWIN) || self.includes(PERSON));
        self.specs().count() + drawn * self.sample + others
    }

    /// The games of a generation. One between twins serves them both.
    pub(super) fn generation_games(&self, population: usize) -> u64 {
        let count = self.opponent_count();
        let twin_games = if self.includes(TWIN) { share(self.games, count - 1, count) } else { 0 };
        population as u64 * u64::from(self.games) - (population / 2 * twin_games) as u64
    }

    /// Whether every opponent evolves too, so that fitness cannot show progress.
    pub fn is_relative(&self) -> bool {
        self.specs().next().is_none() && !self.includes(PERSON)
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.opponents.iter().any(|opponent| opponent.trim().eq_ignore_ascii_case(name))
    }
}

impl Settings {
    /// The names of Othello's presets.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        Settings::presets_for::<othello::Position>()
    }

    /// The names of either game's presets. The first is its default.
    pub fn presets_for<G: Evolvable>() -> impl Iterator<Item = &'static str> {
        G::PRESETS.iter().map(|&(name, _)| name)
    }

    /// Othello's settings named `classic`, `best-local`, `best`, `generalist` or `people`.
    pub fn preset(name: &str) -> Result<Settings, EvolveError> {
        Settings::preset_for::<othello::Position>(name)
    }

    /// The named preset of either game. Gomoku has only `generalist`.
    pub fn preset_for<G: Evolvable>(name: &str) -> Result<Settings, EvolveError> {
        let Some((_, text)) = G::PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)) else {
            let names = Settings::presets_for::<G>().collect::<Vec<_>>().join(", ");
            return Err(EvolveError::Invalid(format!("unknown preset {name:?}: expected one of {names}")));
        };
        text.parse()
    }

    /// The settings in a file of up to 1 MiB.
    pub fn read(path: &Path) -> Result<Settings, EvolveError> {
        read_text(path, MAX_BYTES)?.parse().map_err(EvolveError::in_file(path))
    }

    pub(super) fn check(&self) -> Result<(), EvolveError> {
        let fitness = &self.fitness;
        self.optimizer.check()?;
        self.heats.check()?;
        EvolveError::check("the number of opponents", fitness.opponents.len(), 1..=1000)?;
        if fitness.includes(PERSON) && fitness.opponents.len() > 1 {
            return Err(EvolveError::Invalid(format!(
                "{PERSON:?} cannot be combined with other opponents: make it the only entry of fitness.opponents"
            )));
        }
        EvolveError::check("fitness.games", fitness.games, 1..=1_000_000)?;
        EvolveError::check("epsilon", fitness.epsilon, 0.0..=1.0)?;
        EvolveError::check("margin", fitness.margin, 1..=64)?;
        EvolveError::check("sample", fitness.sample, 1..=1000)?;
        if self.points.file.is_some() && self.points.generations == 0 {
            return Err(EvolveError::invalid(
                "points.file is not used while points.generations is 0: set points.generations, or remove points.file",
            ));
        }
        EvolveError::check("fitness.random_moves", fitness.random_moves, 0..=MAX_RANDOM_MOVES)?;
        EvolveError::check("fewest_discs", fitness.fewest_discs, 1..=MAX_FEWEST_DISCS)?;
        EvolveError::check("fitness.depth", fitness.depth, 1..=MAX_DEPTH)?;
        if fitness.includes(TWIN) {
            check_twins(self.optimizer.population())?;
        }
        self.check_game()?;
        self.test.check()?;
        let opponents = fitness.opponent_count();
        let games = fitness.games as usize;
        if games.div_ceil(2) < opponents {
            let least = 2 * opponents;
            return Err(EvolveError::Invalid(format!(
                "fitness.games is {games}: expected at least {least}, one with each colour against each of {opponents} opponents"
            )));
        }
        EvolveError::check("hall_interval", fitness.hall_interval, 1..=1_000_000_000)?;
        EvolveError::check("hall_size", fitness.hall_size, 1..=1000)
    }

    /// Refuses the settings that would have no effect on this game, or on this kind of player.
    fn check_game(&self) -> Result<(), EvolveError> {
        let fitness = &self.fitness;
        let is_gomoku = self.encoding.is_for_gomoku();
        let has_person = fitness.includes(PERSON);
        let rates_moves = matches!(self.encoding, Encoding::Local { .. } | Encoding::Lines {});
        let is_genetic = matches!(self.optimizer, Optimizer::Genetic(_));
        let varies_games = fitness.depth > 1
            || fitness.random_moves > 0
            || fitness.openings.is_some()
            || fitness.fewest_discs > 1;
        let fault = match () {
            () if !is_gomoku && (self.rule.is_some() || self.size.is_some()) => {
                "rule and size are only for Gomoku: remove them, or add [encoding.lines] to evolve a Gomoku player"
            }
            () if is_gomoku && self.points.generations > 0 => {
                "strategic points are for Othello only: remove the [points] section"
            }
            () if is_gomoku && has_person => "\"person\" is an opponent for Othello only",
            () if is_gomoku && fitness.margin > 1 => {
                "a game of Gomoku has no margin of victory: remove fitness.margin"
            }
            () if is_gomoku && fitness.fewest_discs > 1 => {
                "fitness.fewest_discs is for Othello only: remove it"
            }
            () if rates_moves && fitness.depth > 1 => {
                "this encoding scores moves rather than positions, so it cannot search: set fitness.depth to 1"
            }
            () if has_person && varies_games => {
                "games against a person are ordinary games from the starting position: remove depth, openings, random_moves and fewest_discs from [fitness]"
            }
            () if is_genetic && fitness.includes(TWIN) => {
                "a genetic algorithm has no twins: use the opponent \"population\", or switch to [optimizer.strategy] or [optimizer.cma]"
            }
            () if is_gomoku => return self.start::<gomoku::Position>().map(drop),
            () => return Ok(()),
        };
        Err(EvolveError::invalid(fault))
    }

    /// The game, with its rule and size.
    pub fn kind(&self) -> Kind {
        match self.encoding.is_for_gomoku() {
            true => Kind::Gomoku(self.rule.unwrap_or_default(), self.size.unwrap_or(15)),
            false => Kind::Othello,
        }
    }

    pub(super) fn start<G: Evolvable>(&self) -> Result<G, EvolveError> {
        let kind = self.kind();
        let sizes = gomoku::Position::MIN_SIZE..=gomoku::Position::MAX_SIZE;
        self.size.into_iter().try_for_each(|size| EvolveError::check("size", size, sizes.clone()))?;
        let hint =
            if kind == Kind::Othello { ": settings for Gomoku need an [encoding.lines] section" } else { "" };
        G::start_of(kind).ok_or_else(|| EvolveError::Invalid(format!("these settings are for {kind}{hint}")))
    }
}

impl FromStr for Settings {
    type Err = EvolveError;

    fn from_str(text: &str) -> Result<Settings, EvolveError> {
        let settings: Settings =
            ENVELOPE.read_toml(text).map_err(|fault| EvolveError::Invalid(fault.to_string()))?;
        settings.check()?;
        Ok(settings)
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The one thing that TOML cannot hold is a path that is not Unicode.
        let mut settings = self.clone();
        for path in [&mut settings.points.file, &mut settings.fitness.openings].into_iter().flatten() {
            *path = path.to_string_lossy().into_owned().into();
        }
        write!(f, "{}{}", ENVELOPE.toml_header(), toml::to_string(&settings).map_err(|_| fmt::Error)?)
    }
}
