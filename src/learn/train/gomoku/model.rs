//! The network in floating point, as it is while it is trained.

use std::array::from_fn;

use rand::RngExt;

use super::adam::{Hyperparameters, Parameters};
use super::batch::EmbeddingGradients;
use super::factoriser::FACTORISER;
use super::lanes::add;
use crate::game::{Rng, stream};
use crate::gomoku::network::Perspective;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::line_pattern::LINE_PATTERNS;
use crate::gomoku::{Network, Rule};

const DENSE: Hyperparameters = Hyperparameters { learning_rate: 0.006, weight_decay: 0.03, epsilon: 0.001 };
const SHARED_FACTOR: Hyperparameters =
    Hyperparameters { learning_rate: 0.003, weight_decay: 0.03, epsilon: 0.02 };
/// Strong weight decay keeps a line pattern's own factor small, unless the pattern is common.
const OWN_FACTOR: Hyperparameters = Hyperparameters { weight_decay: 1.0, ..SHARED_FACTOR };

/// The integer that stands for 1.0 in each lane of an embedding.
const EMBEDDING_UNITS: [f32; EMBEDDING_SIZE] = {
    let mut units = [GATE_UNIT as f32; EMBEDDING_SIZE];
    let mut lane = 0;
    while lane < FEATURES {
        units[lane] = FEATURE_UNIT as f32;
        lane += 1;
    }
    units
};

/// One [`Perspective`].
#[derive(Clone)]
pub struct Model {
    /// The weights that the run began with. The factors are added to its embeddings.
    pub start: Perspective,
    pub factors: Vec<Parameters<EMBEDDING_SIZE>>,
    pub dense: Vec<Parameters<HIDDEN>>,
}

impl Model {
    pub fn of(perspective: &Perspective) -> Model {
        let dense =
            perspective.dense.map(|row| Parameters::new(row.map(|number| f32::from(number) / UNIT as f32)));
        let factors = vec![Parameters::new([0.0; EMBEDDING_SIZE]); FACTORISER.factors];
        Model { start: perspective.clone(), factors, dense: dense.into() }
    }

    pub fn random(seed: u64) -> Model {
        let mut model = Model::of(&Perspective::zeros());
        let mut rng = stream(seed, u64::MAX);
        for (number, row) in model.dense.iter_mut().enumerate() {
            let bound = match number {
                FIRST_LAYER..SECOND_LAYER => 0.15,
                _ if (SECOND_LAYER..SECOND_LAYER + HIDDEN).contains(&number) => 0.3,
                _ if (POLICY_BIASES[0]..=VALUE_WEIGHTS).contains(&number) => 0.2,
                _ => 0.02,
            };
            *row = random_parameters(bound, &mut rng);
        }
        model.wake(&mut rng);
        model
    }

    /// A model that evaluates as `perspective` does, and in which every weight can learn.
    pub fn starting_from(perspective: &Perspective, seed: u64) -> Model {
        let mut model = Model::of(perspective);
        model.wake(&mut stream(seed, u64::MAX));
        model
    }

    /// Gives random weights to the features and the threat layer where they are all zero, as they are in a new network
    /// and in what a migration has added. A ReLU that is never positive has no gradient.
    fn wake(&mut self, rng: &mut Rng) {
        let is_asleep: [bool; FEATURES] =
            from_fn(|lane| self.start.embeddings.iter().all(|embedding| embedding[lane] == 0));
        for lane in (0..FEATURES).filter(|&lane| is_asleep[lane]) {
            for embedding in &mut self.start.embeddings {
                embedding[lane] = EMPTY_LINE_FEATURE;
            }
        }
        for factor in &mut self.factors[LINE_PATTERNS..] {
            let noise: Parameters<EMBEDDING_SIZE> = random_parameters(0.03, rng);
            *factor = Parameters::new(from_fn(|lane| {
                if is_asleep.get(lane) == Some(&true) { noise.values()[lane] } else { 0.0 }
            }));
        }
        if self.start.dense[THREAT_LAYER..=MIX_BIAS].as_flattened().iter().all(|&weight| weight == 0) {
            self.dense[THREAT_LAYER..=MIX_BIAS].fill_with(|| random_parameters(0.2, rng));
        }
    }

    /// The optimiser's step at the end of a batch. `rate_scale` multiplies the learning rates.
    #[inline(always)]
    pub fn step(&mut self, embeddings: &[EmbeddingGradients], is_used: &[bool], rate_scale: f32) {
        let scaled = |base: Hyperparameters| Hyperparameters {
            learning_rate: base.learning_rate * rate_scale,
            ..base
        };
        let mut has_gradients = vec![false; self.factors.len()];
        for (index, factors) in FACTORISER.of.iter().enumerate() {
            if is_used[index] {
                for &factor in factors {
                    add(
                        self.factors[usize::from(factor)].gradients(),
                        bytemuck::cast_ref(&embeddings[index].0),
                    );
                    has_gradients[usize::from(factor)] = true;
                }
            }
        }
        for (number, factor) in self.factors.iter_mut().enumerate() {
            if has_gradients[number] {
                factor.step(scaled(if number < LINE_PATTERNS { OWN_FACTOR } else { SHARED_FACTOR }));
            }
        }
        for row in &mut self.dense {
            row.step(scaled(DENSE));
        }
    }

    /// Writes the integers that the network stores.
    #[inline(always)]
    pub fn quantise(&self, perspective: &mut Perspective) {
        for (index, factors) in FACTORISER.of.iter().enumerate() {
            let mut sums = [0.0; EMBEDDING_SIZE];
            for &factor in factors {
                add(&mut sums, self.factors[usize::from(factor)].values());
            }
            let (start, integers) = (&self.start.embeddings[index], &mut perspective.embeddings[index]);
            for lane in 0..EMBEDDING_SIZE {
                integers[lane] =
                    rounded(sums[lane] * EMBEDDING_UNITS[lane] + f32::from(start[lane]), 127.0) as i8;
            }
        }
        for (integers, row) in perspective.dense.iter_mut().zip(&self.dense) {
            for (integer, number) in integers.iter_mut().zip(row.values()) {
                *integer = rounded(number * UNIT as f32, i16::MAX.into()) as i16;
            }
        }
    }

    pub fn perspective(&self) -> Perspective {
        let mut perspective = Perspective::zeros();
        self.quantise(&mut perspective);
        perspective
    }
}

/// The integer nearest to `number` that is within `most` of zero. Unlike `round` and a cast, this vectorises.
#[inline(always)]
fn rounded(number: f32, most: f32) -> i32 {
    /// A float of this size has no fraction, and counts up in its lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    let capped = if number < most { number } else { most };
    let within = if capped > -most { capped } else { -most };
    (within + ROUNDER).to_bits() as i32 - ROUNDER.to_bits() as i32
}

fn random_parameters<const N: usize>(bound: f32, rng: &mut Rng) -> Parameters<N> {
    Parameters::new(from_fn(|_| bound * rng.random_range(-1.0..1.0)))
}

/// A model for each perspective of `rule`: with the weights of `network`, which may have learned another, or random.
pub fn models(rule: Rule, network: Option<&Network>, seed: u64) -> Vec<Model> {
    let count = Perspective::count(rule);
    match network {
        Some(network) => network
            .perspectives()
            .iter()
            .cycle()
            .take(count)
            .map(|start| Model::starting_from(start, seed))
            .collect(),
        None => vec![Model::random(seed); count],
    }
}

pub fn network(models: &[Model], rule: Rule, origin: String) -> Network {
    Network::new(rule, models.iter().map(Model::perspective).collect(), origin)
}
