//! Everything that decides a run, and its TOML file.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Encoding, EvolveError, Heats, Optimizer, read_text};
use crate::storage::envelope::Envelope;

const ENVELOPE: Envelope = Envelope { name: "dawnstone-evolution", version: 1 };
const MAX_BYTES: u64 = 1 << 20;

const PRESETS: [(&str, &str); 4] = [
    ("classic", include_str!("../../../assets/presets/classic.toml")),
    ("best-local", include_str!("../../../assets/presets/best-local.toml")),
    ("best", include_str!("../../../assets/presets/best.toml")),
    ("people", include_str!("../../../assets/presets/people.toml")),
];

pub(super) const POPULATION: &str = "population";
pub(super) const HALL_OF_FAME: &str = "hall-of-fame";
pub(super) const PERSON: &str = "person";

/// Everything that decides a run. It is read from a `dawnstone-evolution` file, and displayed as one.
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
    /// The most fitness games to play. It decides only where the run stops, so a run can be lengthened.
    pub games: u64,
    /// The kind of player.
    pub encoding: Encoding,
    /// How one generation leads to the next.
    pub optimizer: Optimizer,
    /// Restarts, of which the best continues.
    pub heats: Heats,
    /// The early fitness.
    pub points: Points,
    /// The late fitness.
    pub fitness: Fitness,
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
    /// How long the stage lasts. With 0, there is none.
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
    /// Player specs, `population` and `hall-of-fame`; or `person` alone.
    pub opponents: Vec<String>,
    /// The games of each individual in a generation, shared equally among the opponents.
    pub games: u32,
    /// The chance that a move of either side is made at random, except against a person.
    pub epsilon: f64,
    /// The lead in discs at which a game [counts in full](super::Results::graded).
    pub margin: u8,
    /// How many opponents `population` and `hall-of-fame` each stand for, drawn anew in each generation.
    pub sample: usize,
    /// The best player joins the hall of fame once in this many generations.
    pub hall_interval: u64,
    /// How many the hall holds. The oldest leave.
    pub hall_size: usize,
}

impl Default for Settings {
    fn default() -> Settings {
        let (encoding, optimizer, heats, points, fitness) = Default::default();
        Settings { seed: 0, games: 10_000_000, encoding, optimizer, heats, points, fitness }
    }
}

impl Default for Fitness {
    fn default() -> Fitness {
        let opponents = vec!["swh".into()];
        Fitness {
            opponents,
            games: 64,
            epsilon: 0.1,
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
            ![POPULATION, HALL_OF_FAME, PERSON].iter().any(|word| name.trim().eq_ignore_ascii_case(word))
        };
        self.opponents.iter().map(String::as_str).filter(is_spec)
    }

    pub(super) fn includes(&self, name: &str) -> bool {
        self.opponents.iter().any(|opponent| opponent.trim().eq_ignore_ascii_case(name))
    }
}

impl Settings {
    /// The names of the presets.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        PRESETS.into_iter().map(|(name, _)| name)
    }

    /// The settings named `classic`, `best-local`, `best` or `people`.
    pub fn preset(name: &str) -> Result<Settings, EvolveError> {
        let Some((_, text)) = PRESETS.iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name)) else {
            let names = Settings::presets().collect::<Vec<_>>().join(", ");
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
                "{PERSON:?} is among other opponents: expected it alone"
            )));
        }
        EvolveError::check("fitness.games", fitness.games, 1..=1_000_000)?;
        EvolveError::check("epsilon", fitness.epsilon, 0.0..=1.0)?;
        EvolveError::check("margin", fitness.margin, 1..=64)?;
        EvolveError::check("sample", fitness.sample, 1..=1000)?;
        if self.points.file.is_some() && self.points.generations == 0 {
            return Err(EvolveError::Invalid(
                "points.file is not used: expected points.generations above 0".into(),
            ));
        }
        let drawn = [POPULATION, HALL_OF_FAME].iter().filter(|name| fitness.includes(name)).count();
        let opponents = fitness.opponents.len() + drawn * (fitness.sample - 1);
        let games = fitness.games as usize;
        if games.div_ceil(2) < opponents {
            let least = 2 * opponents;
            return Err(EvolveError::Invalid(format!(
                "fitness.games is {games}: expected {least}, a pair for each of {opponents} opponents"
            )));
        }
        EvolveError::check("hall_interval", fitness.hall_interval, 1..=1_000_000_000)?;
        EvolveError::check("hall_size", fitness.hall_size, 1..=1000)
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
        settings.points.file = settings.points.file.map(|path| path.to_string_lossy().into_owned().into());
        write!(f, "{}{}", ENVELOPE.toml_header(), toml::to_string(&settings).map_err(|_| fmt::Error)?)
    }
}
