//! A separable natural evolution strategy: a normal search distribution, with a mean and a step size σ for each gene.
//!
//! It uses mirrored sampling: individuals come in pairs, the mean plus and minus the same noise. The difference
//! between a pair's fitnesses estimates the gradient for the mean, and their sum estimates the gradient for σ.

use serde::{Deserialize, Serialize};

use super::optimizer::{Genome, average_in, check_twins, mirrored_noise};
use super::{EvolveError, Randomness};

/// The bounds of a gene's σ. Without them, a gene that matters little would wander so far that
/// the rest were rounded away beside it.
const MIN_SIGMA: f32 = 0.05;
const MAX_SIGMA: f32 = 4.0;

/// A natural evolution strategy, with mirrored sampling and a standard deviation σ for each gene.
///
/// It starts from zeros with a σ of 1. A player does not depend on the scale of its weights, so
/// as the mean grows the noise matters less.
///
/// ```
/// use dawnstone::learn::evolution::Strategy;
///
/// let mut strategy = Strategy::default();
/// strategy.population = 200;
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Strategy {
    /// The individuals in a generation: an even number.
    pub population: usize,
    /// The mean's learning rate: how far each gene typically moves in a generation, in units of its σ.
    pub step: f64,
    /// The decay of the learning rate: `step` falls to a half after this many generations, to a third after twice as
    /// many, and so on.
    pub patience: u64,
    /// The learning rate of σ: the fraction by which each gene's σ typically changes in a generation.
    pub adaptation: f64,
    /// The best player is the average of about this many generations' means.
    pub averaging: u64,
}

impl Default for Strategy {
    fn default() -> Strategy {
        Strategy { population: 64, step: 0.2, patience: 1000, adaptation: 0.02, averaging: 300 }
    }
}

/// `values`, less their mean if `centred`, scaled so that their squares add up to 1.
fn standardized(values: Vec<f64>, centred: bool) -> Vec<f32> {
    let mean = if centred { values.iter().sum::<f64>() / values.len() as f64 } else { 0.0 };
    let length = values.iter().map(|value| (value - mean) * (value - mean)).sum::<f64>().sqrt();
    values.iter().map(|value| if length > 1e-12 { ((value - mean) / length) as f32 } else { 0.0 }).collect()
}

impl Strategy {
    pub(super) fn check(&self) -> Result<(), EvolveError> {
        check_twins(self.population)?;
        EvolveError::check("step", self.step, 0.0..=10.0)?;
        EvolveError::check("patience", self.patience, 1..=1_000_000_000)?;
        EvolveError::check("adaptation", self.adaptation, 0.0..=0.2)?;
        EvolveError::check("averaging", self.averaging, 1..=1_000_000)
    }

    /// The mean, the sigmas, and the moving average of the mean.
    pub(super) fn start(genes: usize) -> Vec<Genome> {
        vec![vec![0.0; genes], vec![1.0; genes], vec![0.0; genes]]
    }

    pub(super) fn sample(state: &[Genome], number: usize, randomness: Randomness) -> Genome {
        let genes = state[0].iter().zip(&state[1]).zip(mirrored_noise(number, randomness));
        genes.map(|((mean, sigma), noise)| mean + sigma * noise).collect()
    }

    pub(super) fn advance(
        &self,
        state: &mut [Genome],
        fitness: &[f64],
        generation: u64,
        randomness: Randomness,
    ) -> Genome {
        let [mean, sigmas, average] = state else { return Genome::new() };
        // Scaled to ±1 first, so that no sum can overflow.
        let scale = fitness.iter().fold(f64::MIN_POSITIVE, |largest, fitness| fitness.abs().max(largest));
        let pairs = || fitness.as_chunks().0.iter().map(|[plus, minus]| (plus / scale, minus / scale));
        let differences = standardized(pairs().map(|(plus, minus)| plus - minus).collect(), false);
        let sums = standardized(pairs().map(|(plus, minus)| plus + minus).collect(), true);

        let mut mean_gradient = vec![0.0; mean.len()];
        let mut sigma_gradient = vec![0.0; mean.len()];
        for (pair, (difference, sum)) in differences.into_iter().zip(sums).enumerate() {
            let gradients = mean_gradient.iter_mut().zip(&mut sigma_gradient);
            for ((mean_gradient, sigma_gradient), noise) in
                gradients.zip(mirrored_noise(2 * pair, randomness))
            {
                *mean_gradient += difference * noise;
                *sigma_gradient += sum * noise * noise;
            }
        }

        let step = (self.step / (1.0 + generation as f64 / self.patience as f64)) as f32;
        // Less noise always scores better at once, so the gradient is centred: one σ shrinks only as others grow.
        let overall = sigma_gradient.iter().sum::<f32>() / sigma_gradient.len() as f32;
        for gene in 0..mean.len() {
            mean[gene] += step * sigmas[gene] * mean_gradient[gene];
            let change = (self.adaptation as f32 * (sigma_gradient[gene] - overall) / 2.0).clamp(-0.5, 0.5);
            sigmas[gene] = (sigmas[gene] * (1.0 + change) / (1.0 - change)).clamp(MIN_SIGMA, MAX_SIGMA);
        }
        average_in(average, mean, generation, self.averaging);
        average.clone()
    }
}
