//! Stochastic gradient descent, one sample at a time.
//!
//! The gradients here are those of the negated loss, so each update adds them.

use super::games::Sample;
use super::model::{HIDDEN_UNIT, MEAN_INPUTS, Model, ROW_UNIT, WEIGHT_UNIT};
use super::vector::{Vector, clamp};
use crate::othello::network::inputs::{ActiveFeatures, Inputs, is_bias};
use crate::othello::network::patterns::Patterns;
use crate::othello::network::{HIDDEN, KINDS, WIDTH};
use crate::simd::{Simd, Tier, dispatch, prefetch};

/// The greatest sum of embeddings that the network's integers hold.
const CEILING: f32 = 127.0 / ROW_UNIT;

/// An embedding's learning rate starts at this, and decays with the square root of its updates, much as in AdaGrad. So
/// a rare pattern learns much from each game, and a common one averages many.
const INITIAL_RATE: f32 = 1.5e-3;
/// What is added to that decaying rate, and so the rate at which it ends.
const FINAL_RATE: f32 = 1.6e-4;
/// The updates after which the square of the decaying rate has halved.
const DECAY_UPDATES: f32 = 2000.0;
const BIAS_RATE: f32 = 1e-5;
const HIDDEN_RATE: f32 = 2e-5;
const HEAD_RATE: f32 = 2e-5;
/// The δ of the Huber loss: an error counts for no more than this many discs.
const HUBER_DELTA: f32 = 10.0;

/// The learning rate of the embedding with this `index` after so many `updates`, less [`FINAL_RATE`].
pub fn learning_rate_after(index: usize, updates: f32) -> f32 {
    if is_bias(index) {
        BIAS_RATE - FINAL_RATE
    } else {
        INITIAL_RATE / (1.0 + updates / DECAY_UPDATES).sqrt()
    }
}

/// The forward pass of one kind of group: corners, sides or the whole board.
struct Sums<const GROUPS: usize> {
    /// Each group's sum of embeddings, before its ReLU.
    groups: [Vector; GROUPS],
    /// The sum of those after it.
    total: Vector,
}

impl Model {
    /// Makes one update for each sample, with every learning rate multiplied by `rate_scale`.
    pub fn learn(&mut self, samples: &[Sample], rate_scale: f32) {
        dispatch!(Tier::active(), |simd| {
            // A sample's embeddings are prefetched during the update for the one before it.
            let mut waiting = None;
            for sample in samples {
                if let Some((places, earlier)) = waiting.replace((self.select(simd, sample), sample)) {
                    self.update(&places, earlier, rate_scale);
                }
            }
            if let Some((places, last)) = waiting {
                self.update(&places, last, rate_scale);
            }
        });
    }

    #[inline(always)]
    fn select<S: Simd>(&self, simd: S, &Sample { board, .. }: &Sample) -> ActiveFeatures<u32> {
        let moves = [board.legal_moves_on(simd), board.pass().legal_moves_on(simd)];
        Inputs { patterns: &Patterns::of(simd, board), board, moves }.active_features(|row| {
            let place = self.places[row];
            prefetch(&self.embeddings[place as usize].0[0]);
            prefetch(&self.embeddings[place as usize].0[WIDTH / 2]);
            place
        })
    }

    #[inline(always)]
    fn update(&mut self, places: &ActiveFeatures<u32>, sample: &Sample, rate_scale: f32) {
        let corners = self.accumulate(&places.corners);
        let sides = self.accumulate(&places.sides);
        let whole = self.accumulate(&places.whole);
        let gradients = self.update_dense(&[corners.total, sides.total, whole.total], sample, rate_scale);
        self.update_embeddings(&places.corners, &corners, &gradients[0]);
        self.update_embeddings(&places.sides, &sides, &gradients[1]);
        self.update_embeddings(&places.whole, &whole, &gradients[2]);
    }

    #[inline(always)]
    fn accumulate<const GROUPS: usize, const ROWS: usize>(
        &self,
        groups: &[[u32; ROWS]; GROUPS],
    ) -> Sums<GROUPS> {
        let mut sums = [Vector::ZERO; GROUPS];
        let mut total = Vector::ZERO;
        for (sum, places) in sums.iter_mut().zip(groups) {
            for &place in places {
                *sum = sum.with(&self.embeddings[place as usize], |sum, term| sum + term);
            }
            // The lower bound is the ReLU: a negative sum leaves the total as it is.
            total = total.with(sum, |total, sum| clamp(total + sum, total, CEILING));
        }
        Sums { groups: sums, total }
    }

    /// The forward and backward pass of the dense layers, which it updates. Returns the gradients of the totals.
    #[inline(always)]
    fn update_dense(
        &mut self,
        totals: &[Vector; KINDS],
        sample: &Sample,
        rate_scale: f32,
    ) -> [Vector; KINDS] {
        let head = &mut self.heads[sample.board.empties().len() as usize];
        let mut centred = *totals;
        let mut activations = [0.0; HIDDEN];
        for (total, mean) in centred.iter_mut().zip(&MEAN_INPUTS) {
            *total = total.with(mean, |total, mean| total - mean);
        }
        let mut score = head.bias + Vector::dot(totals, &head.weights);
        for (unit, activation) in activations.iter_mut().enumerate() {
            *activation =
                clamp(head.hidden_biases[unit] + Vector::dot(&centred, &self.hidden[unit]), 0.0, f32::MAX);
            score += *activation * head.hidden_weights[unit];
        }

        let error = rate_scale * clamp(sample.label.discs() as f32 - score, -HUBER_DELTA, HUBER_DELTA);
        let mut gradients = [Vector::ZERO; KINDS];
        let max_weight = 127.0 / WEIGHT_UNIT;
        head.bias += HEAD_RATE * error;
        for kind in 0..KINDS {
            gradients[kind] = gradients[kind].with(&head.weights[kind], |_, weight| error * weight);
            head.weights[kind].add_scaled(&totals[kind], HEAD_RATE * error, max_weight);
        }
        for unit in (0..HIDDEN).filter(|&unit| activations[unit] > 0.0) {
            let weight = &mut head.hidden_weights[unit];
            let gradient = error * *weight;
            *weight = clamp(*weight + HEAD_RATE * error * activations[unit], -max_weight, max_weight);
            head.hidden_biases[unit] += HEAD_RATE * gradient;
            for (kind, weights) in self.hidden[unit].iter_mut().enumerate() {
                gradients[kind] = gradients[kind].with(weights, |sum, weight| sum + gradient * weight);
                weights.add_scaled(&centred[kind], HIDDEN_RATE * gradient, 127.0 / HIDDEN_UNIT);
            }
        }
        gradients
    }

    #[inline(always)]
    fn update_embeddings<const GROUPS: usize, const ROWS: usize>(
        &mut self,
        groups: &[[u32; ROWS]; GROUPS],
        Sums { groups: sums, total }: &Sums<GROUPS>,
        gradients: &Vector,
    ) {
        let gradients = gradients.with(total, |gradient, total| if total < CEILING { gradient } else { 0.0 });
        for (sum, places) in sums.iter().zip(groups) {
            let group_gradients = gradients.with(sum, |gradient, sum| if sum > 0.0 { gradient } else { 0.0 });
            for &place in places {
                let rate = &mut self.learning_rates[place as usize];
                self.embeddings[place as usize].add_scaled(&group_gradients, *rate + FINAL_RATE, CEILING);
                // One step along the curve of `learning_rate_after`, by its derivative, which needs no square root.
                *rate -=
                    *rate * *rate * rate.max(0.0) * (0.5 / (DECAY_UPDATES * INITIAL_RATE * INITIAL_RATE));
            }
        }
    }
}
