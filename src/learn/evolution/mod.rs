//! Evolving players of Othello and, through [`Evolvable`], of Gomoku.
//!
//! An [`Encoding`] turns a genome, a vector of numbers, into [`Weights`](crate::othello::Weights). A
//! [`Trial`] plays many of those against some opponents, and a [`PointSet`] scores them on test
//! positions. An [`Evolution`] joins these to an [`Optimizer`], and a [`Run`] keeps one in a folder.
//! Each part can be used alone, with your own optimiser or your own fitness.
//!
//! The same [`Settings`] give the same result on any tier and any number of threads. Work is spread
//! over the current rayon thread pool.
//!
//! ```
//! use dawnstone::learn::evolution::{Evolution, Settings};
//! use dawnstone::search::Stop;
//!
//! let mut settings = Settings::preset("best-local")?;
//! settings.games = 50_000;
//! let mut evolution = Evolution::new(settings)?;
//! while let Some(generation) = evolution.step(&Stop::default())? {
//!     println!("{} games: {:.3}", generation.games, generation.mean);
//! }
//! println!("{}", evolution.best());
//! # Ok::<(), dawnstone::learn::evolution::EvolveError>(())
//! ```

mod breeding;
mod checkpoint;
mod covariance;
mod curve;
mod encoding;
mod evolvable;
mod generations;
mod genetic;
mod heat_map;
mod heats;
mod inputs;
mod log;
mod opponent;
mod optimizer;
mod person;
mod points;
#[cfg(feature = "python")]
mod replica;
mod results;
mod run;
mod settings;
mod strategy;
mod testing;
mod trial;

use std::path::{Path, PathBuf};

pub use breeding::{Breeding, Standing};
pub use covariance::Cma;
pub use curve::curve;
pub use encoding::{Decoder, Encoding};
pub use evolvable::Evolvable;
#[cfg(feature = "python")]
pub(crate) use generations::Mark;
pub use generations::{Evolution, Generation, Stage};
pub use genetic::{Crossover, Genetic, Selection};
pub use heat_map::heat_map;
pub use heats::Heats;
pub use opponent::Opponent;
pub use optimizer::Optimizer;
pub use person::Challenge;
pub use points::PointSet;
#[cfg(feature = "python")]
pub(crate) use replica::Snapshot;
pub use results::Results;
pub use run::Run;
pub use settings::{Fitness, Points, Settings};
pub use strategy::Strategy;
pub use testing::{Test, TestScore};
pub use trial::Trial;

use crate::arena::SpecError;
use crate::game::{Rng, stream};
use crate::othello::WeightsError;
use crate::storage;

/// Why evolution cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum EvolveError {
    /// A setting, a point set or a fitness is wrong, in the way described.
    #[error("{0}")]
    Invalid(String),
    /// A genome cannot be turned into a player.
    #[error(transparent)]
    Weights(#[from] WeightsError),
    /// An opponent cannot be set up.
    #[error(transparent)]
    Spec(#[from] SpecError),
    /// The opponent with this name failed during a game, with this message.
    #[error("the opponent {0} failed: {1}")]
    Opponent(String, String),
    /// This file or folder has the fault described.
    #[error("{}: {}", .0.display(), .1)]
    File(PathBuf, String),
}

impl EvolveError {
    fn invalid(fault: &str) -> EvolveError {
        EvolveError::Invalid(fault.into())
    }

    /// Makes any fault into one of the file at `path`.
    fn in_file<E: ToString>(path: &Path) -> impl Fn(E) -> EvolveError {
        move |fault| EvolveError::File(path.into(), fault.to_string())
    }

    /// An error that names the setting, unless its `value` is in `range`.
    fn check<T: PartialOrd + std::fmt::Display>(
        name: &str,
        value: T,
        range: std::ops::RangeInclusive<T>,
    ) -> Result<(), EvolveError> {
        if range.contains(&value) {
            return Ok(());
        }
        Err(EvolveError::Invalid(format!("{name} is {value}: expected {} to {}", range.start(), range.end())))
    }
}

/// A text file of up to `most` bytes, decoded as its byte-order mark says.
fn read_text(path: &Path, most: u64) -> Result<String, EvolveError> {
    storage::read_text(path, most).map_err(EvolveError::in_file(path))
}

/// The random numbers of one generation. They follow from the seed and the generation's number, so
/// a checkpoint need not hold a generator.
#[derive(Clone, Copy)]
struct Randomness(u64);

impl Randomness {
    fn new(seed: u64, generation: u64) -> Randomness {
        Randomness(rand::Rng::next_u64(&mut stream(seed, generation)))
    }

    /// For making the individual with this number.
    fn individual(self, number: usize) -> Rng {
        stream(self.0, 1 + number as u64)
    }

    /// For choosing opponents and games.
    fn games(self) -> Rng {
        stream(self.0, 0)
    }
}

/// A nearly normal number with mean 0 and standard deviation 1: the sum of four uniform ones.
/// It needs no logarithm, whose last digit would differ between systems.
fn approximate_normal(rng: &mut Rng) -> f32 {
    const DEVIATION: f32 = 37_837.227;
    let parts: [u16; 4] = bytemuck::cast(rand::Rng::next_u64(rng));
    (parts.iter().map(|&part| i32::from(part)).sum::<i32>() - 2 * i32::from(u16::MAX)) as f32 / DEVIATION
}
