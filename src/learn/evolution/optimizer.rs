//! What the optimisers have in common.
//!
//! An optimiser's whole state is a list of vectors, which a checkpoint can hold without knowing
//! what they mean.

use serde::{Deserialize, Serialize};

use super::{Cma, EvolveError, Genetic, Randomness, Strategy, approximate_normal};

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
    /// An evolution strategy that adapts its covariance.
    Cma(Cma),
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

/// The noise of the individual with this `number`. Twins, an even number and the next, have the same with opposite signs.
pub(super) fn mirrored_noise(number: usize, randomness: Randomness) -> impl Iterator<Item = f32> {
    let sign = if number.is_multiple_of(2) { 1.0 } else { -1.0 };
    let mut rng = randomness.individual(number / 2);
    std::iter::repeat_with(move || sign * approximate_normal(&mut rng))
}

pub(super) fn check_twins(population: usize) -> Result<(), EvolveError> {
    if population.is_multiple_of(2) {
        return Ok(());
    }
    Err(EvolveError::Invalid(format!(
        "population is {population}: expected an even number, since individuals come in pairs (twins)"
    )))
}

/// Moves the `average` of about `most` generations' means towards this generation's. Early on it has fewer.
pub(super) fn average_in(average: &mut [f32], mean: &[f32], generation: u64, most: u64) {
    let rate = 1.0 / (1 + generation / 4).min(most) as f32;
    for (average, mean) in average.iter_mut().zip(mean) {
        *average += rate * (mean - *average);
    }
}

impl Optimizer {
    /// The individuals in a generation.
    pub fn population(&self) -> usize {
        match self {
            Optimizer::Genetic(genetic) => genetic.population,
            Optimizer::Strategy(strategy) => strategy.population,
            Optimizer::Cma(cma) => cma.population,
        }
    }

    pub(super) fn check(&self) -> Result<(), EvolveError> {
        EvolveError::check("population", self.population(), 2..=MAX_POPULATION)?;
        match self {
            Optimizer::Genetic(genetic) => genetic.check(),
            Optimizer::Strategy(strategy) => strategy.check(),
            Optimizer::Cma(cma) => cma.check(),
        }
    }

    pub(super) fn start(&self, genes: usize, randomness: Randomness) -> Vec<Genome> {
        match self {
            Optimizer::Genetic(genetic) => genetic.start(genes, randomness),
            Optimizer::Strategy(_) => Strategy::start(genes),
            Optimizer::Cma(_) => Cma::start(genes),
        }
    }

    /// The genome with this `number` in the generation that is to be evaluated.
    pub(super) fn individual(&self, state: &[Genome], number: usize, randomness: Randomness) -> Genome {
        match self {
            Optimizer::Genetic(_) => state[number].clone(),
            Optimizer::Strategy(_) => Strategy::sample(state, number, randomness),
            Optimizer::Cma(_) => Cma::sample(state, number, randomness),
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
            Optimizer::Cma(cma) => cma.advance(state, fitness, generation, randomness),
        }
    }
}
