//! What the optimisers have in common.
//!
//! An optimiser's whole state is a list of vectors, which a checkpoint can hold without knowing
//! what they mean.

use serde::{Deserialize, Serialize};

use super::{EvolveError, Genetic, Randomness, Strategy};

pub(super) type Genome = Vec<f32>;

pub(super) const MAX_POPULATION: usize = 10_000;

/// How one generation leads to the next.
///
/// ```
/// use dawnstone::learn::evolution::{Optimizer, Settings, Strategy};
///
/// let mut settings = Settings::default();
/// settings.optimizer = Optimizer::Strategy(Strategy::default());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Optimizer {
    /// A genetic algorithm.
    Genetic(Genetic),
    /// An evolution strategy.
    Strategy(Strategy),
}

impl Default for Optimizer {
    fn default() -> Optimizer {
        Optimizer::Genetic(Genetic::default())
    }
}

/// The individuals' numbers, fittest first. Equals keep their order.
pub(super) fn ranking(fitness: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| fitness[b].total_cmp(&fitness[a]));
    order
}

impl Optimizer {
    /// The individuals in a generation.
    pub fn population(&self) -> usize {
        match self {
            Optimizer::Genetic(genetic) => genetic.population,
            Optimizer::Strategy(strategy) => strategy.population,
        }
    }

    pub(super) fn check(&self) -> Result<(), EvolveError> {
        EvolveError::check("population", self.population(), 2..=MAX_POPULATION)?;
        match self {
            Optimizer::Genetic(genetic) => genetic.check(),
            Optimizer::Strategy(strategy) => strategy.check(),
        }
    }

    pub(super) fn start(&self, genes: usize, randomness: Randomness) -> Vec<Genome> {
        match self {
            Optimizer::Genetic(genetic) => genetic.start(genes, randomness),
            Optimizer::Strategy(_) => Strategy::start(genes),
        }
    }

    /// The genome with this `number` in the generation that is to be evaluated.
    pub(super) fn individual(&self, state: &[Genome], number: usize, randomness: Randomness) -> Genome {
        match self {
            Optimizer::Genetic(_) => state[number].clone(),
            Optimizer::Strategy(_) => Strategy::sample(state, number, randomness),
        }
    }

    /// Updates `state` from the individuals' `fitness`, and returns the best genome that it now knows.
    pub(super) fn advance(
        &self,
        state: &mut Vec<Genome>,
        fitness: &[f64],
        generation: u64,
        randomness: Randomness,
    ) -> Genome {
        match self {
            Optimizer::Genetic(genetic) => genetic.advance(state, fitness, randomness),
            Optimizer::Strategy(strategy) => strategy.advance(state, fitness, generation, randomness),
        }
    }
}
