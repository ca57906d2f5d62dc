//! Heats, a multi-start strategy: several short runs from scratch, of which the best continues.
//!
//! A run converges early on a style of play, and keeps it. Some styles lead much further than others,
//! and a short run is enough to tell them apart.

use serde::{Deserialize, Serialize};

use super::EvolveError;
use super::optimizer::Genome;

/// Restarts: a run can begin with several short independent runs, called heats, and then continue the best of them.
/// Their games count towards its budget.
///
/// ```
/// let mut settings = dawnstone::learn::evolution::Settings::default();
/// (settings.heats.count, settings.heats.generations) = (4, 50);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Heats {
    /// The number of heats. With 1, there are no restarts.
    pub count: u32,
    /// The length of each heat in generations, including its points stage. A heat is judged by its mean fitness over
    /// the last quarter of them.
    pub generations: u32,
}

impl Default for Heats {
    fn default() -> Heats {
        Heats { count: 1, generations: 200 }
    }
}

/// A population, or a strategy's mean, and how it has done.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Lineage {
    pub optimizer: Vec<Genome>,
    pub best: Genome,
    /// Its mean fitness at the end of its heat.
    pub mean_fitness: f64,
}

impl Heats {
    pub(super) fn check(&self) -> Result<(), EvolveError> {
        EvolveError::check("heats.count", self.count, 1..=10_000)?;
        EvolveError::check("heats.generations", self.generations, 1..=u32::MAX)
    }

    /// The generations behind the present lineage, when the whole run has had `generations`.
    pub(super) fn age(&self, generations: u64) -> u64 {
        let length = u64::from(self.generations);
        generations - length * (generations / length).min(u64::from(self.count) - 1)
    }

    /// Whether one of several heats ends with the run's generation number `generation`, from 1.
    pub(super) fn end_with(&self, generation: u64) -> bool {
        let length = u64::from(self.generations);
        self.count > 1 && generation.is_multiple_of(length) && generation / length <= u64::from(self.count)
    }

    /// Counts the run's generation number `generation`, from 1, for the present `lineage`. At the end
    /// of a heat, that gives way to a `fresh` one, or after the last heat to the `leader`.
    pub(super) fn record(
        &self,
        generation: u64,
        mean_fitness: f64,
        lineage: &mut Lineage,
        leader: &mut Option<Lineage>,
        fresh: impl FnOnce(u64) -> Lineage,
    ) {
        let length = u64::from(self.generations);
        let count = u64::from(self.count);
        let heat = generation.div_ceil(length);
        // Only the last quarter of a heat counts toward its result.
        let judged = length.div_ceil(4);
        if heat > count || heat * length - generation >= judged {
            return;
        }
        lineage.mean_fitness += mean_fitness / judged as f64;
        if generation == heat * length {
            let ended = std::mem::take(lineage);
            let winner = match leader.take() {
                Some(leader) if leader.mean_fitness >= ended.mean_fitness => leader,
                _ => ended,
            };
            if heat == count {
                *lineage = winner;
            } else {
                *lineage = fresh(heat);
                *leader = Some(winner);
            }
        }
    }
}
