//! Minibatch gradient descent.
//!
//! The value head is fitted by logistic regression to each position's win probability, its uncertainty by least squares
//! to the error that remains, and the policy head by softmax regression to the best move.

use std::array::from_fn;

use bytemuck::{cast, cast_mut};

use super::batch::Batch;
use super::dense::{Activations, Outputs};
use super::features::Features;
use super::lanes::{add_scaled, black_first};
use super::model::Model;
use super::samples::Sample;
use super::threats::Threats;
use crate::gomoku::Point;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::{LOGIT_UNIT, Policy};
use crate::search::Stop;
use crate::simd::{Backend, Tier, dispatch, enter, prefetch};

pub const BATCH_SIZE: usize = 1024;
/// The weights of the other losses. That of the value loss is 1.
const POLICY_LOSS_WEIGHT: f32 = 0.2;
const UNCERTAINTY_LOSS_WEIGHT: f32 = 0.02;
/// Errors in log-odds beyond this, either way, do not count towards the uncertainty.
const DECIDED_LOG_ODDS: f32 = 4.0;
/// A wrong move with a lower probability than this has too small a gradient to be worth backpropagating.
const NEGLIGIBLE: f32 = 0.004;
/// A move is taken to have no chance if its logit is this far below the highest.
const MAX_GAP: usize = 16 * LOGIT_UNIT as usize;

/// Cross-entropies in nats, summed over samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// Less the entropy of the targets.
    value: f64,
    policy: f64,
    pub samples: u64,
    with_moves: u64,
}

impl Losses {
    /// The mean value loss and the mean policy loss, if there were any samples.
    pub fn means(&self) -> Option<[f64; 2]> {
        (self.samples > 0)
            .then(|| [self.value / self.samples as f64, self.policy / self.with_moves.max(1) as f64])
    }
}

pub struct Trainer<'a> {
    batch: Batch<'a>,
    features: Features,
    /// The mover's, and the opponent's.
    threats: [Threats; 2],
    /// Each move of the current sample, with its logit.
    moves: Vec<(Point, i32)>,
    /// A move's odds against the likeliest one, by the gap between their logits.
    odds: Box<[f32; MAX_GAP + 1]>,
}

impl<'a> Trainer<'a> {
    pub fn new(models: &'a mut [Model]) -> Self {
        Trainer {
            batch: Batch::new(models),
            features: Features::new(),
            threats: Default::default(),
            moves: Vec::new(),
            odds: Box::new(from_fn(|gap| (-(gap as f32) / LOGIT_UNIT as f32).exp())),
        }
    }

    /// Trains on `samples` in order, and adds their `losses`, each from before its own update. `rate_scale` gives the
    /// factor on the learning rates after so many samples. Returns whether it finished before `stop` was raised.
    pub fn train(
        &mut self,
        tier: Tier,
        samples: &[&Sample],
        rate_scale: &dyn Fn(usize) -> f32,
        losses: &mut Losses,
        stop: &Stop,
    ) -> bool {
        for (number, minibatch) in samples.chunks(BATCH_SIZE).enumerate() {
            if stop.is_raised() {
                return false;
            }
            dispatch!(tier, |simd| {
                for (index, sample) in minibatch.iter().enumerate() {
                    if let Some([next, later]) = minibatch[index + 1..].first_chunk() {
                        next.moves().iter().take(1).for_each(prefetch);
                        prefetch(&later.game);
                    }
                    let activations = self.forward(simd, sample);
                    let gradients = self.judge(simd, sample, &activations, losses);
                    self.backward(simd, sample, &activations, gradients);
                }
                self.batch.step(rate_scale(number * BATCH_SIZE));
            });
        }
        true
    }

    /// The losses of `samples`. The gradients that they leave are never applied.
    pub fn measure(models: &[Model], tier: Tier, samples: &[Sample]) -> Losses {
        let mut copies = models.to_vec();
        let mut trainer = Trainer::new(&mut copies);
        let mut losses = Losses::default();
        dispatch!(tier, |simd| {
            for sample in samples {
                let activations = trainer.forward(simd, sample);
                trainer.judge(simd, sample, &activations, &mut losses);
            }
        });
        losses
    }

    pub(super) fn forward<S: Backend>(&mut self, simd: S, sample: &Sample) -> Activations {
        enter!(simd, {
            let mover = sample.context.situation.mover;
            self.features.forward(simd, &self.batch.packed, sample.game.size, sample.moves());
            let mut inputs = self.features.pool(simd, mover);
            for (side, color) in [mover, !mover].into_iter().enumerate() {
                let forcing = (color, &sample.context.forcing[side][..]);
                self.threats[side].forward(simd, &self.batch, &self.features, forcing, &mut inputs[side]);
            }
            Activations::new(&self.batch.models[self.batch.perspective(mover)].dense, inputs, &sample.context)
        })
    }

    /// Adds the sample to `losses`, and gives the gradients of the dense layers' outputs.
    fn judge<S: Backend>(
        &mut self,
        simd: S,
        sample: &Sample,
        activations: &Activations,
        losses: &mut Losses,
    ) -> Outputs {
        let outputs = &activations.outputs;
        let target = sample.value_target;
        let predicted = 1.0 / (1.0 + (-outputs.value).exp());
        let divergence = |target: f32, output: f32| target * ((target + 1e-6) / (output + 1e-6)).ln();
        losses.value += f64::from(divergence(target, predicted) + divergence(1.0 - target, 1.0 - predicted));
        losses.samples += 1;

        let decided = |log_odds: f32| log_odds.clamp(-DECIDED_LOG_ODDS, DECIDED_LOG_ODDS);
        let error = (decided(((target + 1e-6) / (1.0 - target + 1e-6)).ln()) - decided(outputs.value)).abs();
        let uncertainty = UNCERTAINTY_LOSS_WEIGHT * (outputs.uncertainty - error);
        let mut gradients = Outputs { value: predicted - target, uncertainty, ..Outputs::default() };
        if let Some(best) = sample.policy_target {
            let weight_gradients = &mut gradients.weights;
            losses.policy +=
                f64::from(enter!(simd, self.judge_policy(simd, sample, best, outputs, weight_gradients)));
            losses.with_moves += 1;
        }
        gradients
    }

    /// The policy head's forward and backward pass. Returns its loss.
    #[inline(always)]
    fn judge_policy<S: Backend>(
        &mut self,
        simd: S,
        sample: &Sample,
        best: Point,
        outputs: &Outputs,
        weight_gradients: &mut [[f32; HIDDEN]; 3],
    ) -> f32 {
        let (mover, recent) = (sample.context.situation.mover, sample.recent());
        let policy = Policy::new(
            &outputs.weights.map(|layer| layer.map(|weight| (weight * UNIT as f32) as i32)),
            mover,
            recent,
        );
        let mut highest = i32::MIN;
        self.moves.clear();
        for point in sample.context.moves.iter() {
            let logit = policy.logit(simd, &self.batch.packed, &self.features.map, point);
            highest = highest.max(logit);
            self.moves.push((point, logit));
        }
        let odds = |logit: i32| self.odds[((highest - logit) as usize).min(MAX_GAP)];
        let all: f32 = self.moves.iter().map(|&(_, logit)| odds(logit)).sum();
        self.moves.retain(|&(point, logit)| point == best || odds(logit) >= NEGLIGIBLE * all);
        // The gradients of the moves that remain must sum to zero, or all the logits would drift upwards together.
        let remaining: f32 = self.moves.iter().map(|&(_, logit)| odds(logit)).sum();

        let perspective = self.batch.perspective(mover);
        let weights: [f32; 2 * FEATURES] =
            black_first(mover, &cast([outputs.weights[0], outputs.weights[1]]));
        let [of_weights @ .., of_mixed_weights] = weight_gradients;
        let mut loss = 0.0;
        for &(point, logit) in &self.moves {
            if point == best {
                loss = (all / odds(logit)).ln();
            }
            let gradient = POLICY_LOSS_WEIGHT * (odds(logit) / remaining - f32::from(point == best));
            for (row, earlier) in
                self.batch.models[perspective].dense[RECENT_MOVE_BIASES..].iter_mut().zip(recent)
            {
                row.gradients()[offset_bucket(earlier, point)] += gradient;
            }
            add_scaled(cast_mut(of_weights), gradient, &black_first(mover, &self.features.of(point)));
            add_scaled(&mut self.features.gradients[place(point)].0, gradient, &weights);

            let mixed = self.features.mixed(simd, &self.batch.packed, mover, point);
            add_scaled(of_mixed_weights, gradient, &mixed);
            let mut of_mixed = [0.0; FEATURES];
            for lane in 0..FEATURES {
                of_mixed[lane] = if mixed[lane] > 0.0 { gradient * outputs.weights[2][lane] } else { 0.0 };
            }
            self.features.mixed_backward(simd, &mut self.batch, (mover, point), &of_mixed, gradient);
        }
        loss
    }

    fn backward<S: Backend>(
        &mut self,
        simd: S,
        sample: &Sample,
        activations: &Activations,
        gradients: Outputs,
    ) {
        enter!(simd, {
            let mover = sample.context.situation.mover;
            let perspective = self.batch.perspective(mover);
            let Batch { models, transposed, .. } = &mut self.batch;
            let of_inputs =
                activations.backward(&mut models[perspective].dense, &transposed[perspective], gradients);
            for (side, color) in [mover, !mover].into_iter().enumerate() {
                self.threats[side].backward(
                    simd,
                    &mut self.batch,
                    &mut self.features,
                    color,
                    &of_inputs[side],
                );
            }
            self.features.backward(mover, &of_inputs, &mut self.batch);
        });
    }
}

/// The factor on the learning rates after so many `samples`, while Adam's moment estimates settle.
pub fn warm_up(samples: usize) -> f32 {
    const WARM_UP_BATCHES: usize = 30;
    f32::min(1.0, (samples + BATCH_SIZE) as f32 / (WARM_UP_BATCHES * BATCH_SIZE) as f32)
}
