//! Fitting the network to samples by minibatch gradient descent.
//!
//! The value head is fitted by logistic regression to each position's win probability, and the policy head by softmax
//! regression to its best move.

use super::adam::Parameters;
use super::dense::Activations;
use super::features::{BatchEmbeddings, FeatureMap, Features, MAX_FEATURE, STEPS, ZEROS, place};
use super::lanes::{add, add_products, add_scaled, clipped_relu, total, update};
use super::model::Model;
use super::samples::Sample;
use crate::gomoku::Point;
use crate::gomoku::network::layout::*;
use crate::search::Stop;
use crate::simd::{Tier, dispatch};

const BATCH_SIZE: usize = 512;
/// The learning rate warms up over a round's first batches, while Adam's moment estimates settle.
const WARM_UP_BATCHES: f32 = 50.0;
/// The weight of the policy loss. That of the value loss is 1.
const POLICY_LOSS_WEIGHT: f32 = 0.2;
/// A wrong move with a lower probability than this has too small a gradient to be worth backpropagating.
const NEGLIGIBLE: f32 = 0.002;

/// Mean cross-entropies in nats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// Less the entropy of the targets.
    pub value: f64,
    pub policy: f64,
}

/// Trains on `samples` in order, while the factor on the learning rates moves from the first of `rate_scales` to the
/// second. Returns the losses, each measured before its sample's update, or `None` if `stop` is raised.
pub fn fit(
    tier: Tier,
    models: &mut [Model],
    samples: &[&Sample],
    rate_scales: [f32; 2],
    stop: &Stop,
) -> Option<Losses> {
    let mut trainer =
        Trainer { models, map: FeatureMap::new(), batch: BatchEmbeddings::new(), moves: Vec::new() };
    let mut sums = Losses::default();
    for (number, minibatch) in samples.chunks(BATCH_SIZE).enumerate() {
        let rate_scale = rate_scales[0]
            + (rate_scales[1] - rate_scales[0]) * (number * BATCH_SIZE) as f32 / samples.len() as f32;
        dispatch!(tier, |_simd| {
            for sample in minibatch {
                trainer.backpropagate(sample, &mut sums);
            }
            trainer.step(rate_scale * f32::min(1.0, (number + 1) as f32 / WARM_UP_BATCHES));
        });
        if stop.is_raised() {
            return None;
        }
    }
    let mean = |sum, count: usize| sum / count.max(1) as f64;
    let with_moves = samples.iter().filter(|sample| sample.policy_target.is_some()).count();
    Some(Losses { value: mean(sums.value, samples.len()), policy: mean(sums.policy, with_moves) })
}

struct Trainer<'a> {
    models: &'a mut [Model],
    map: FeatureMap,
    batch: BatchEmbeddings,
    /// Each move of the current sample, with its logit and then with its unnormalised probability.
    moves: Vec<(Point, f32)>,
}

impl Trainer<'_> {
    /// The forward and backward pass of one sample. It adds to `losses` and to the gradients.
    #[inline(always)]
    fn backpropagate(&mut self, sample: &Sample, losses: &mut Losses) {
        self.map.forward(sample.game.size, sample.moves(), self.models, &mut self.batch);
        let perspective = (sample.context.situation.mover as usize).min(self.models.len() - 1);
        let activations =
            Activations::new(&self.models[perspective].dense, self.map.inputs(), &sample.context);
        let mut weight_gradients = ZEROS;
        if let Some(best) = sample.policy_target {
            losses.policy += f64::from(self.backpropagate_policy(
                sample,
                best,
                perspective,
                &activations.weights,
                &mut weight_gradients,
            ));
        }
        let predicted = 1.0 / (1.0 + (-activations.value_logit).exp());
        let divergence = |target: f32, output: f32| target * ((target + 1e-6) / (output + 1e-6)).ln();
        losses.value += f64::from(
            divergence(sample.value_target, predicted)
                + divergence(1.0 - sample.value_target, 1.0 - predicted),
        );
        let input_gradients = activations.backward(
            &mut self.models[perspective].dense,
            predicted - sample.value_target,
            weight_gradients,
        );
        self.map.backward(&input_gradients, &mut self.batch);
    }

    /// The policy head's part of that. Returns the policy loss.
    #[inline(always)]
    fn backpropagate_policy(
        &mut self,
        sample: &Sample,
        best: Point,
        perspective: usize,
        weights: &Features,
        weight_gradients: &mut Features,
    ) -> f32 {
        let dense = &mut self.models[perspective].dense;
        let recent = sample.recent();
        let mut highest = f32::MIN;
        self.moves.clear();
        for point in sample.context.moves.iter() {
            let recent_bias =
                |age: usize| dense[RECENT_MOVE_BIASES + age].values()[offset_bucket(recent[age], point)];
            let logit =
                policy_logit(&self.map, &self.batch, point, weights) + recent_bias(0) + recent_bias(1);
            highest = highest.max(logit);
            self.moves.push((point, logit));
        }
        // The softmax. Subtracting the highest logit keeps it from overflowing.
        for (_, logit) in &mut self.moves {
            *logit = (*logit - highest).max(-30.0).exp();
        }
        let all: f32 = self.moves.iter().map(|&(_, odds)| odds).sum();
        let mut loss = 0.0;
        for &(point, odds) in &self.moves {
            if point == best {
                loss = (all / odds).ln();
            } else if odds < NEGLIGIBLE * all {
                continue;
            }
            let gradient = POLICY_LOSS_WEIGHT * (odds / all - f32::from(point == best));
            for (row, earlier) in
                dense[RECENT_MOVE_BIASES..].iter_mut().map(Parameters::gradients).zip(recent)
            {
                row[offset_bucket(earlier, point)] += gradient;
            }
            add_scaled(weight_gradients, gradient, &self.map.cells[place(point)].features);
            policy_logit_backward(&mut self.map, &mut self.batch, point, weights, gradient);
        }
        loss
    }

    #[inline(always)]
    fn step(&mut self, rate_scale: f32) {
        for (perspective, model) in self.models.iter_mut().enumerate() {
            let used = self.batch.keys.iter().zip(&self.batch.embeddings);
            let own = used.filter(|((owner, _), _)| *owner == perspective);
            model.step(own.map(|(&(_, index), embedding)| (index, embedding)), rate_scale);
        }
        self.batch.clear();
    }
}

#[inline(always)]
fn neighbours(point: Point, step: isize) -> [usize; 2 * GATE_REACH as usize] {
    let at = |steps: isize| place(point).wrapping_add_signed(steps * step);
    [at(-3), at(-2), at(-1), at(1), at(2), at(3)]
}

/// What a gate multiplies: the summed features of the six neighbours on one line.
#[inline(always)]
fn neighbour_features(map: &FeatureMap, point: Point, step: isize) -> Features {
    let mut sums = ZEROS;
    for place in neighbours(point, step) {
        add(&mut sums, &map.cells[place].features);
    }
    clipped_relu(&mut sums, MAX_FEATURE);
    sums
}

#[inline(always)]
fn gates(numbers: &[f32; EMBEDDING_SIZE]) -> &Features {
    numbers.last_chunk().expect("an embedding ends with its gates")
}

#[inline(always)]
fn policy_logit(map: &FeatureMap, batch: &BatchEmbeddings, point: Point, weights: &Features) -> f32 {
    let cell = &map.cells[place(point)];
    let mut products = ZEROS;
    let Some([slots, _]) = cell.slots else { return 0.0 };
    add_products(&mut products, &cell.features, weights);
    for (slot, step) in slots.into_iter().zip(STEPS) {
        add_products(
            &mut products,
            &neighbour_features(map, point, step),
            gates(&batch.embeddings[usize::from(slot)].values),
        );
    }
    total(&products)
}

/// Backpropagates the `gradient` of a move's [`policy_logit`] to the features and the gates.
#[inline(always)]
fn policy_logit_backward(
    map: &mut FeatureMap,
    batch: &mut BatchEmbeddings,
    point: Point,
    weights: &Features,
    gradient: f32,
) {
    let Some([slots, _]) = map.cells[place(point)].slots else { return };
    add_scaled(&mut map.cells[place(point)].gradients, gradient, weights);
    for (slot, step) in slots.into_iter().zip(STEPS) {
        let embedding = &mut batch.embeddings[usize::from(slot)];
        let neighbour_sum = neighbour_features(map, point, step);
        let mut neighbour_gradients = *gates(&embedding.values);
        update(&mut neighbour_gradients, &neighbour_sum, |gate, sum| {
            if sum < MAX_FEATURE { gradient * gate } else { 0.0 }
        });
        add_scaled(
            embedding.gradients.last_chunk_mut().expect("an embedding ends with its gates"),
            gradient,
            &neighbour_sum,
        );
        for place in neighbours(point, step) {
            add(&mut map.cells[place].gradients, &neighbour_gradients);
        }
    }
}
