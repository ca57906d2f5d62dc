//! The network in floating point, as it is while it is trained.

use std::array::from_fn;

use rand::RngExt;

use super::adam::{Hyperparameters, Parameters};
use super::factoriser::FACTORISER;
use super::lanes::add;
use crate::game::stream;
use crate::gomoku::network::Perspective;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::line_pattern::LINE_PATTERNS;
use crate::gomoku::{Network, Rule};

const DENSE: Hyperparameters = Hyperparameters { learning_rate: 0.006, weight_decay: 0.03, epsilon: 0.001 };
const SHARED_FACTOR: Hyperparameters =
    Hyperparameters { learning_rate: 0.002, weight_decay: 0.03, epsilon: 0.01 };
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

/// A line pattern's embedding for the length of a batch, and its gradients.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Embedding {
    pub values: [f32; EMBEDDING_SIZE],
    pub gradients: [f32; EMBEDDING_SIZE],
}

impl Model {
    pub fn of(perspective: &Perspective) -> Model {
        let dense =
            perspective.dense.map(|row| Parameters::new(row.map(|number| f32::from(number) / UNIT as f32)));
        let factors = vec![Parameters::new([0.0; EMBEDDING_SIZE]); FACTORISER.factors];
        Model { start: perspective.clone(), factors, dense: dense.into() }
    }

    pub fn random(seed: u64) -> Model {
        let bare = from_fn(|lane| if lane < FEATURES { EMPTY_LINE_FEATURE } else { 0 });
        let mut model = Model::of(&Perspective {
            embeddings: vec![bare; LINE_PATTERNS],
            dense: [[0; HIDDEN]; DENSE_ROWS],
        });
        let mut rng = stream(seed, u64::MAX);
        let mut uniform = |bound: f32| bound * rng.random_range(-1.0..1.0);
        for factor in &mut model.factors[LINE_PATTERNS..] {
            *factor = Parameters::new(from_fn(|_| uniform(0.03)));
        }
        for (number, row) in model.dense.iter_mut().enumerate() {
            let bound = match number {
                FIRST_LAYER..POLICY_LAYER => 0.35,
                POLICY_BIASES..=VALUE_WEIGHTS => 0.2,
                _ => 0.02,
            };
            *row = Parameters::new(from_fn(|_| uniform(bound)));
        }
        model
    }

    /// An embedding as the integers that the network stores.
    #[inline(always)]
    fn quantised(&self, index: usize) -> [f32; EMBEDDING_SIZE] {
        /// Adding this and taking it away again rounds to an integer.
        const ROUNDER: f32 = (3 << 22) as f32;
        let mut sums = [0.0; EMBEDDING_SIZE];
        for &factor in &FACTORISER.of[index] {
            add(&mut sums, self.factors[usize::from(factor)].values());
        }
        for ((sum, unit), &start) in sums.iter_mut().zip(EMBEDDING_UNITS).zip(&self.start.embeddings[index]) {
            *sum = (*sum * unit + f32::from(start) + ROUNDER - ROUNDER).clamp(-127.0, 127.0);
        }
        sums
    }

    /// An embedding, rounded as the search will have it. This is quantisation-aware training: the rest of the network
    /// learns to allow for the rounding.
    #[inline(always)]
    pub fn embedding(&self, index: usize) -> Embedding {
        let mut values = self.quantised(index);
        for (value, unit) in values.iter_mut().zip(EMBEDDING_UNITS) {
            *value *= unit.recip();
        }
        Embedding { values, gradients: [0.0; EMBEDDING_SIZE] }
    }

    /// The optimiser's step at the end of a batch that used these `embeddings`. `rate_scale` multiplies the learning rates.
    #[inline(always)]
    pub fn step<'a>(&mut self, embeddings: impl Iterator<Item = (usize, &'a Embedding)>, rate_scale: f32) {
        let scaled = |base: Hyperparameters| Hyperparameters {
            learning_rate: base.learning_rate * rate_scale,
            ..base
        };
        let mut used = vec![false; self.factors.len()];
        for (number, embedding) in embeddings {
            for &factor in &FACTORISER.of[number] {
                add(self.factors[usize::from(factor)].gradients(), &embedding.gradients);
                used[usize::from(factor)] = true;
            }
        }
        for (number, factor) in self.factors.iter_mut().enumerate() {
            if used[number] {
                factor.step(scaled(if number < LINE_PATTERNS { OWN_FACTOR } else { SHARED_FACTOR }));
            }
        }
        for row in &mut self.dense {
            row.step(scaled(DENSE));
        }
    }

    fn perspective(&self) -> Perspective {
        Perspective {
            embeddings: (0..LINE_PATTERNS)
                .map(|index| self.quantised(index).map(|integer| integer as i8))
                .collect(),
            dense: from_fn(|row| {
                self.dense[row].values().map(|number| (number * UNIT as f32).round() as i16)
            }),
        }
    }
}

pub fn network(models: &[Model], rule: Rule, origin: String) -> Network {
    Network::new(rule, models.iter().map(Model::perspective).collect(), origin)
}
