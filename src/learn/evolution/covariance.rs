//! LM-MA-ES (Loshchilov, Glasmachers and Beyer, 2017): CMA-ES for thousands of genes.
//!
//! CMA-ES stretches its noise along the directions in which the mean has been moving. A full covariance matrix would cost
//! the square of the genes for each individual. This keeps some *evolution paths* in its place: moving averages of the
//! steps, each over a longer time than the last. Sampling is mirrored, as in the [`Strategy`](super::Strategy).

use serde::{Deserialize, Serialize};

use super::optimizer::{Genome, average_in, check_twins, mirrored_noise, ranking};
use super::{EvolveError, Randomness};

/// The bounds of σ, which keep every gene finite.
const SIGMAS: std::ops::RangeInclusive<f32> = 1e-6..=1e6;

/// A limited-memory covariance matrix adaptation evolution strategy (LM-MA-ES), with mirrored sampling.
///
/// It starts from zeros with a step size σ of 1, and uses only the order of the fitnesses.
///
/// ```
/// use dawnstone::learn::evolution::{Cma, Optimizer, Settings};
///
/// let mut settings = Settings::default();
/// settings.optimizer = Optimizer::Cma(Cma::default());
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Cma {
    /// The individuals in a generation: an even number.
    pub population: usize,
    /// The mean's learning rate. With 1 it moves to the weighted mean of the fitter half.
    pub step: f64,
    /// The best player is the average of about this many generations' means.
    pub averaging: u64,
}

impl Default for Cma {
    fn default() -> Cma {
        Cma { population: 64, step: 1.0, averaging: 300 }
    }
}

/// In a fixed order, so that it is the same on every machine, and in eight sums, so that it is vectorised.
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    let ((left, left_rest), (right, right_rest)) = (left.as_chunks::<8>(), right.as_chunks::<8>());
    for (left, right) in left.iter().zip(right) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    sums.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}

/// Makes `vector` be `kept` times itself, plus `added` times `other`.
fn blend(vector: &mut [f32], kept: f32, other: &[f32], added: f32) {
    for (value, other) in vector.iter_mut().zip(other) {
        *value = kept * *value + added * other;
    }
}

/// Stretches `noise` along each of the `paths`, the later ones less.
fn stretch(noise: &mut [f32], paths: &[Genome]) {
    let mut rate = 1.0 / noise.len() as f32;
    for path in paths.iter().filter(|path| path[0] != 0.0) {
        blend(noise, 1.0 - rate, path, rate * dot(path, noise));
        rate /= 1.5;
    }
}

/// Moves an evolution path towards `step`, keeping its variance.
fn follow(path: &mut [f32], step: &[f32], rate: f32) {
    blend(path, 1.0 - rate, step, (rate * (2.0 - rate)).sqrt());
}

impl Cma {
    pub(super) fn check(&self) -> Result<(), EvolveError> {
        check_twins(self.population)?;
        EvolveError::check("step", self.step, 0.0..=10.0)?;
        EvolveError::check("averaging", self.averaging, 1..=1_000_000)
    }

    /// The mean, σ once for each gene, the moving average of the mean, the path that adapts σ, and the other paths.
    pub(super) fn start(genes: usize) -> Vec<Genome> {
        // The paper has about three times as many paths. The others would be too slow to move in any run.
        let paths = 4 + genes.ilog2() as usize / 2;
        let mut state = vec![vec![0.0; genes]; 4 + paths];
        state[1].fill(1.0);
        state
    }

    pub(super) fn sample(state: &[Genome], number: usize, randomness: Randomness) -> Genome {
        let mut genome: Genome = mirrored_noise(number, randomness).take(state[0].len()).collect();
        stretch(&mut genome, &state[4..]);
        blend(&mut genome, state[1][0], &state[0], 1.0);
        genome
    }

    pub(super) fn advance(
        &self,
        state: &mut [Genome],
        fitness: &[f64],
        generation: u64,
        randomness: Randomness,
    ) -> Genome {
        let [mean, sigma, average, sigma_path, paths @ ..] = state else { return Genome::new() };
        let genes = mean.len();

        // The fitter half share a weight of 1, which falls linearly with their rank.
        let parents = fitness.len() / 2;
        let mut weights = vec![0.0; fitness.len()];
        for (rank, &number) in ranking(fitness)[..parents].iter().enumerate() {
            weights[number] = (2 * (parents - rank) - 1) as f32 / (parents * parents) as f32;
        }
        let pair_weights: Vec<f32> = weights.as_chunks().0.iter().map(|[plus, minus]| plus - minus).collect();
        let length = dot(&pair_weights, &pair_weights).sqrt();
        // If selection is random, this is standard normal noise.
        let mut step = vec![0.0; genes];
        for (pair, weight) in pair_weights.iter().enumerate().filter(|&(_, &weight)| weight != 0.0) {
            for (step, noise) in step.iter_mut().zip(mirrored_noise(2 * pair, randomness)) {
                *step += weight / length * noise;
            }
        }

        let mut stretched = step.clone();
        stretch(&mut stretched, paths);
        blend(mean, 1.0, &stretched, self.step as f32 * sigma[0] * length);
        average_in(average, mean, generation, self.averaging);

        let mut rate = (fitness.len() as f32 / genes as f32).min(0.25);
        // Cumulative step-size adaptation: σ grows while successive steps agree, and shrinks while they cancel.
        follow(sigma_path, &step, 2.0 * rate);
        let change = (rate * (dot(sigma_path, sigma_path) / genes as f32 - 1.0) / 2.0).clamp(-0.25, 0.25);
        let adapted = (sigma[0] * (1.0 + change) / (1.0 - change)).clamp(*SIGMAS.start(), *SIGMAS.end());
        sigma.fill(adapted);
        for path in paths {
            follow(path, &step, rate);
            rate /= 4.0;
        }
        average.clone()
    }
}
