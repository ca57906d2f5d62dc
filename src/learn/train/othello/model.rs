//! A network in floating point, as it is while it is trained.

use std::array::from_fn;
use std::io;

use rand::RngExt;

use super::vector::{Vector, nearest};
use crate::game::stream;
use crate::othello::Network;
use crate::othello::network::inputs::{PLIES, TWINS, is_bias};
use crate::othello::network::{Embedding, HIDDEN, HIDDEN_SHIFT, Head, KINDS, OUTPUT_SHIFT, WIDTH};

/// The integer that stands for 1.0 in an embedding.
pub const ROW_UNIT: f32 = 40.0;
/// The integer that stands for 1.0 in a hidden unit's weight.
pub const HIDDEN_UNIT: f32 = (1 << HIDDEN_SHIFT) as f32;
/// The integer that stands for an output weight of one disc.
pub const WEIGHT_UNIT: f32 = (100 << OUTPUT_SHIFT) as f32 / ROW_UNIT;

/// The typical value of each kind's accumulator. The hidden layer trains better on inputs that are centred on it.
pub const MEAN_INPUTS: [Vector; KINDS] = [Vector([1.0; WIDTH]), Vector([1.0; WIDTH]), Vector([0.25; WIDTH])];

/// The updates that each embedding of a trained network is taken to have had.
const TRAINED_UPDATES: f32 = 100_000.0;

#[derive(Clone)]
pub struct Model {
    /// For each of a network's embeddings, its place in `embeddings`. A pattern and its mirror image share a place.
    pub places: Vec<u32>,
    pub embeddings: Vec<Vector>,
    /// Each embedding's current learning rate, less the final one.
    pub learning_rates: Vec<f32>,
    pub hidden: Vec<[Vector; KINDS]>,
    /// One for each number of empty squares.
    pub heads: Vec<ModelHead>,
}

/// A [`Head`] in discs.
#[derive(Clone, Copy)]
pub struct ModelHead {
    pub weights: [Vector; KINDS],
    pub hidden_biases: [f32; HIDDEN],
    pub hidden_weights: [f32; HIDDEN],
    pub bias: f32,
}

impl ModelHead {
    /// Makes every score `factor` times as great.
    pub fn scale(&mut self, factor: f32) {
        let weights = self.weights.iter_mut().flat_map(|row| &mut row.0);
        for weight in weights.chain(&mut self.hidden_weights) {
            *weight *= factor;
        }
        self.bias *= factor;
    }
}

/// What a hidden unit's weights add up to when its inputs are [`MEAN_INPUTS`].
fn mean_sum(weights: &[Embedding; KINDS]) -> f32 {
    Vector::dot(&weights.map(|row| Vector::of(&row, HIDDEN_UNIT)), &MEAN_INPUTS)
}

impl Model {
    fn new(
        mut row: impl FnMut(usize) -> Vector,
        updates: f32,
        hidden: Vec<[Vector; KINDS]>,
        heads: Vec<ModelHead>,
    ) -> Model {
        let mut model =
            Model { places: Vec::new(), embeddings: Vec::new(), learning_rates: Vec::new(), hidden, heads };
        for (number, &twin) in TWINS.iter().enumerate() {
            model
                .places
                .push(model.places.get(twin as usize).copied().unwrap_or(model.embeddings.len() as u32));
            if twin as usize == number {
                model.embeddings.push(row(number));
                model.learning_rates.push(super::descent::learning_rate_after(number, updates));
            }
        }
        model
    }

    pub fn random(seed: u64) -> Model {
        let mut rng = stream(seed, u64::MAX);
        let mut noise = |most: f32| Vector(from_fn(|_| rng.random_range(-most..most)));
        let hidden = (0..HIDDEN).map(|_| from_fn(|_| noise(0.15))).collect();
        let sign = |lane| [1.0, -1.0][lane % 2];
        let head = ModelHead {
            weights: [Vector(from_fn(|lane| 0.7 * sign(lane))); KINDS],
            hidden_biases: [0.5; HIDDEN],
            hidden_weights: from_fn(sign),
            bias: 0.0,
        };
        let row = |number| if is_bias(number) { Vector([0.2; WIDTH]) } else { noise(0.1) };
        Model::new(row, 0.0, hidden, vec![head; PLIES])
    }

    pub fn of(network: &Network) -> Model {
        let units: [[Embedding; KINDS]; HIDDEN] =
            from_fn(|unit| bytemuck::cast(network.hidden().map(|fours| fours[unit])));
        let head = |head: &Head| ModelHead {
            weights: head.weights.map(|row| Vector::of(&row, WEIGHT_UNIT)),
            hidden_biases: from_fn(|unit| {
                f32::from(head.hidden_biases[unit]) / ROW_UNIT + mean_sum(&units[unit])
            }),
            hidden_weights: head.hidden_weights.map(|weight| f32::from(weight) / WEIGHT_UNIT),
            bias: head.bias as f32 / 100.0,
        };
        Model::new(
            |row| Vector::of(&network.embeddings()[row], ROW_UNIT),
            TRAINED_UPDATES,
            units.iter().map(|rows| rows.map(|row| Vector::of(&row, HIDDEN_UNIT))).collect(),
            network.heads().iter().map(head).collect(),
        )
    }

    pub fn network(&self) -> io::Result<Network> {
        let units: [[Embedding; KINDS]; HIDDEN] =
            from_fn(|unit| self.hidden[unit].map(|row| row.quantised(HIDDEN_UNIT)));
        let head = |head: &ModelHead| Head {
            weights: head.weights.map(|row| row.quantised(WEIGHT_UNIT)),
            hidden_biases: from_fn(|unit| {
                nearest((head.hidden_biases[unit] - mean_sum(&units[unit])) * ROW_UNIT) as i16
            }),
            hidden_weights: head.hidden_weights.map(|weight| nearest(weight * WEIGHT_UNIT) as i8),
            bias: nearest(head.bias * 100.0) as i32,
        };
        Network::new(
            self.embeddings.iter().map(|row| row.quantised(ROW_UNIT)),
            from_fn(|four| from_fn(|unit| units[unit].as_flattened().as_chunks().0[four])),
            from_fn(|ply| head(&self.heads[ply])),
        )
    }

    /// Everything that training changes, in the order of a checkpoint.
    pub fn parameters(&mut self) -> impl Iterator<Item = &mut f32> {
        let heads =
            self.heads.iter_mut().flat_map(|ModelHead { weights, hidden_biases, hidden_weights, bias }| {
                [bytemuck::cast_slice_mut(weights), hidden_biases, hidden_weights, std::slice::from_mut(bias)]
            });
        let layers: [&mut [f32]; 3] = [
            bytemuck::cast_slice_mut(&mut self.embeddings),
            &mut self.learning_rates,
            bytemuck::cast_slice_mut(&mut self.hidden),
        ];
        layers.into_iter().chain(heads).flatten()
    }
}
