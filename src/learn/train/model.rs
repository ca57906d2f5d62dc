//! A network in floating point, and its descent down the gradient.
//!
//! Sums are taken in a fixed order, with no fused operations, so every tier learns the very same numbers.

use std::io;

use bytemuck::{Pod, Zeroable};
use rand::RngExt;

use super::games::Sample;
use crate::game::stream;
use crate::othello::Network;
use crate::othello::network::inputs::{CORNER_ROWS, Inputs, PLIES, SIDE_ROWS, WHOLE_ROWS, is_bias, twins};
use crate::othello::network::patterns::Patterns;
use crate::othello::network::{Head, OUTPUT_SCALE, WIDTH};
use crate::simd::{Simd, Tier, dispatch, prefetch};

/// What 1 in a row is in the network's integers, and the greatest sum that they hold.
const ROW_UNIT: f32 = 48.0;
const CEILING: f32 = 127.0 / ROW_UNIT;
/// Likewise for a weight of the last layer, of one disc.
const WEIGHT_UNIT: f32 = 100.0 * 1024.0 / OUTPUT_SCALE as f32 / ROW_UNIT;

/// A row's step starts at the first of these, and falls as the root of its uses, toward the second. So a rare
/// pattern learns much from each game, and a common one averages many.
const FIRST_STEP: f32 = 3e-3;
const LAST_STEP: f32 = 1.2e-4;
/// The uses in which the square of a step halves at first.
const STEP_USES: f32 = 200.0;
/// The uses that each row of a trained network is taken to have had.
const TRAINED_USES: f32 = 50_000.0;
const BIAS_STEP: f32 = 1e-5;
const HEAD_STEP: f32 = 3e-5;
/// An error counts for no more than this many discs (Huber's loss).
const GREATEST_ERROR: f32 = 10.0;

/// For each group, its rows and its weights in the last layer.
const GROUPS: [(usize, usize); 9] = {
    let (corner, side) = ((CORNER_ROWS, 0), (SIDE_ROWS, 1));
    [corner, corner, corner, corner, side, side, side, side, (WHOLE_ROWS, 2)]
};
const SELECTED: usize = 4 * (CORNER_ROWS + SIDE_ROWS) + WHOLE_ROWS;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector([f32; WIDTH]);

impl Vector {
    #[inline(always)]
    fn with(self, other: &Vector, combine: impl Fn(f32, f32) -> f32) -> Vector {
        let mut result = self;
        for lane in 0..WIDTH {
            result.0[lane] = combine(self.0[lane], other.0[lane]);
        }
        result
    }

    #[inline(always)]
    fn total(mut self) -> f32 {
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                self.0[lane] += self.0[lane + half];
            }
        }
        self.0[0]
    }

    fn quantised(&self, unit: f32) -> [i8; WIDTH] {
        self.0.map(|number| (number * unit + 0.5f32.copysign(number)) as i8)
    }

    fn of(integers: &[i8; WIDTH], unit: f32) -> Vector {
        Vector(integers.map(|integer| f32::from(integer) / unit))
    }
}

pub struct Model {
    /// For each row of a network's table, its place in `rows`, which twins share.
    places: Vec<u32>,
    pub rows: Vec<Vector>,
    pub steps: Vec<f32>,
    /// Three for each number of empty squares.
    pub weights: Vec<Vector>,
    pub biases: Vec<f32>,
}

fn step_after(uses: f32) -> f32 {
    FIRST_STEP / (1.0 + uses / STEP_USES).sqrt()
}

impl Model {
    fn new(mut row: impl FnMut(usize) -> Vector, step: f32, weights: Vec<Vector>, biases: Vec<f32>) -> Model {
        let mut model = Model { places: Vec::new(), rows: Vec::new(), steps: Vec::new(), weights, biases };
        for (number, twin) in twins().into_iter().enumerate() {
            model.places.push(model.places.get(twin as usize).copied().unwrap_or(model.rows.len() as u32));
            if twin as usize == number {
                model.rows.push(row(number));
                model.steps.push(if is_bias(number) { BIAS_STEP - LAST_STEP } else { step });
            }
        }
        model
    }

    pub fn random(seed: u64) -> Model {
        let mut rng = stream(seed, u64::MAX);
        let row = |number| {
            Vector(std::array::from_fn(|_| if is_bias(number) { 0.2 } else { rng.random_range(-0.1..0.1) }))
        };
        let weights = Vector(std::array::from_fn(|lane| if lane % 2 == 0 { 1.0 } else { -1.0 }));
        Model::new(row, FIRST_STEP, vec![weights; 3 * PLIES], vec![0.0; PLIES])
    }

    pub fn of(network: &Network) -> Model {
        let weights =
            network.heads().iter().flat_map(|head| head.weights.map(|row| Vector::of(&row, WEIGHT_UNIT)));
        let biases = network.heads().iter().map(|head| head.bias as f32 / 100.0);
        Model::new(
            |row| Vector::of(&network.table()[row], ROW_UNIT),
            step_after(TRAINED_USES),
            weights.collect(),
            biases.collect(),
        )
    }

    pub fn network(&self) -> io::Result<Network> {
        let head = |ply: usize| Head {
            weights: std::array::from_fn(|kind| self.weights[3 * ply + kind].quantised(WEIGHT_UNIT)),
            bias: (self.biases[ply] * 100.0).round() as i32,
        };
        Network::new(self.rows.iter().map(|row| row.quantised(ROW_UNIT)), std::array::from_fn(head))
    }

    /// Takes one step for each sample, at `rate` times the usual length.
    pub fn learn(&mut self, samples: &[Sample], rate: f32) {
        dispatch!(Tier::active(), |simd| {
            // A sample's rows are fetched from memory while the one before it is learned.
            let mut waiting = None;
            for sample in samples {
                if let Some((places, earlier)) = waiting.replace((self.select(simd, sample), sample)) {
                    self.step(&places, earlier, rate);
                }
            }
            if let Some((places, last)) = waiting {
                self.step(&places, last, rate);
            }
        });
    }

    #[inline(always)]
    fn select<S: Simd>(&self, simd: S, &Sample { board, .. }: &Sample) -> [u32; SELECTED] {
        let moves = [board.legal_moves_on(simd), board.pass().legal_moves_on(simd)];
        let mut places =
            Inputs { patterns: &Patterns::of(simd, board), board, moves }.all().map(|row| row as u32);
        for place in &mut places {
            *place = self.places[*place as usize];
            let row = &self.rows[*place as usize].0;
            prefetch(&row[0]);
            prefetch(&row[WIDTH / 2]);
        }
        places
    }

    #[inline(always)]
    fn step(&mut self, places: &[u32; SELECTED], sample: &Sample, rate: f32) {
        let ply = sample.board.empties().len() as usize;
        let (mut sums, mut outputs, mut next) =
            ([Vector::zeroed(); GROUPS.len()], [Vector::zeroed(); 3], places.iter());
        for (sum, (rows, kind)) in sums.iter_mut().zip(GROUPS) {
            for &place in next.by_ref().take(rows) {
                *sum = sum.with(&self.rows[place as usize], |sum, term| sum + term);
            }
            outputs[kind] = outputs[kind].with(sum, |output, sum| output + within(sum, 0.0, CEILING));
        }
        let mut score = self.biases[ply];
        for (kind, output) in outputs.iter().enumerate() {
            score += output.with(&self.weights[3 * ply + kind], |output, weight| output * weight).total();
        }

        let error = rate * within(sample.label.discs() as f32 - score, -GREATEST_ERROR, GREATEST_ERROR);
        let mut next = places.iter();
        for (sum, (rows, kind)) in sums.iter().zip(GROUPS) {
            let slope =
                |sum: f32, weight: f32| if (sum > 0.0) & (sum < CEILING) { error * weight } else { 0.0 };
            let gradient = sum.with(&self.weights[3 * ply + kind], slope);
            for &place in next.by_ref().take(rows) {
                let (row, step) = (&mut self.rows[place as usize], &mut self.steps[place as usize]);
                let length = *step + LAST_STEP;
                *row =
                    row.with(&gradient, |number, slope| within(number + length * slope, -CEILING, CEILING));
                *step -= *step * *step * step.max(0.0) * (0.5 / (STEP_USES * FIRST_STEP * FIRST_STEP));
            }
        }
        for (kind, output) in outputs.iter().enumerate() {
            let (weights, most) = (&mut self.weights[3 * ply + kind], 127.0 / WEIGHT_UNIT);
            *weights = weights
                .with(output, |weight, output| within(weight + HEAD_STEP * error * output, -most, most));
        }
        self.biases[ply] += HEAD_STEP * error;
    }
}

/// `f32::clamp`, as the two instructions that it is when nothing is NaN.
#[inline(always)]
fn within(number: f32, least: f32, most: f32) -> f32 {
    let number = if number > least { number } else { least };
    if number < most { number } else { most }
}
