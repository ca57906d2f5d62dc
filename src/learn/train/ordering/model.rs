//! The ordering network in floating point, and its fitting.
//!
//! The loss is listwise, over the softmax of a node's scores. Half is the expected cost of the first move. The other half,
//! which keeps the gradients alive, is the cross-entropy to a target that falls steeply with each move's cost. The
//! optimiser is AdaGrad, with one rate for each feature.

use rand::RngExt;

use super::samples::{Sample, SampledMove};
use crate::game::Rng;
use crate::othello::NEAR_END_EMPTIES;
use crate::othello::ordering::features::{
    BREADTH, FEATURES, MOBILITY, NEAR_END_FEATURES, SEARCHED_LEAD, SPARE_DISCS, STATIC_LEAD, canonical,
};
use crate::othello::ordering::{OrderingNetwork, SCORE_UNIT, WIDTH};

const LEARNING_RATE: f32 = 0.08;
/// Where AdaGrad's sums begin, which keeps a rare feature's first steps small.
const FIRST_SQUARES: f32 = 0.3;
/// A move that fails low costs its own nodes, and this many times those of the cheapest cutoff.
const FAIL_LOW_PENALTY: f32 = 3.0;
/// A move's target falls with this power of its cost.
const TARGET_SHARPNESS: f32 = 3.0;
/// No move counts as costing more than this many times the cheapest cutoff.
const MAX_COST: f32 = 10.0;
/// A node's weight is this power of its cost, beside that of others with as many empty squares.
const WEIGHT_POWER: f32 = 0.8;
/// What each lane's ReLU adds to the score, or takes from it.
const LANE_WEIGHT: f32 = 0.5;

type Embedding = [f32; WIDTH];

pub struct Model {
    /// For each feature, the one whose weights it shares.
    canonical: Vec<usize>,
    near_end: Vec<f32>,
    embeddings: Vec<Embedding>,
    /// AdaGrad's sums of squared gradients.
    near_end_squares: Vec<f32>,
    embedding_squares: Vec<f32>,
}

impl Model {
    /// An untrained model, which orders moves by the replies that they leave.
    pub fn new(rng: &mut Rng) -> Model {
        let mut embeddings = vec![[0.0; WIDTH]; FEATURES];
        // Every lane starts above zero, where it has a gradient.
        for embedding in &mut embeddings[..NEAR_END_FEATURES] {
            embedding.fill_with(|| rng.random_range(0.08..0.12));
        }
        // A feature that measures an amount starts as a straight line, so that neighbouring values act alike.
        for kind in [SPARE_DISCS, STATIC_LEAD, SEARCHED_LEAD, BREADTH] {
            let slopes: Embedding = std::array::from_fn(|_| rng.random_range(-0.015..0.015));
            let middle = kind.len() as f32 / 2.0;
            for (value, embedding) in embeddings[kind].iter_mut().enumerate() {
                *embedding = slopes.map(|slope| slope * (value as f32 - middle));
            }
        }
        let mut near_end = vec![0.0; NEAR_END_FEATURES];
        for (value, feature) in MOBILITY.enumerate() {
            let replies = (value / 5 + value % 5) as f32;
            near_end[feature] = -0.3 * replies;
            embeddings[feature][1] += 0.6 * replies;
        }
        Model {
            canonical: (0..FEATURES).map(canonical).collect(),
            near_end,
            embeddings,
            near_end_squares: vec![FIRST_SQUARES; NEAR_END_FEATURES],
            embedding_squares: vec![FIRST_SQUARES; FEATURES],
        }
    }

    /// One step on a node whose cheapest cutoff usually costs `usual_nodes`, at this share of the full learning rate.
    pub fn learn(&mut self, sample: &Sample, usual_nodes: f32, rate_share: f32) {
        let learning_rate = LEARNING_RATE * rate_share;
        let loss = Loss::new(sample, usual_nodes);
        if sample.empties <= NEAR_END_EMPTIES {
            self.fit_near_end(&sample.moves, &loss, learning_rate);
        }
        // The network is not used near the end, but those samples are cheap, and teach it the patterns.
        self.fit_network(&sample.moves, &loss, learning_rate);
    }

    fn fit_near_end(&mut self, moves: &[SampledMove], loss: &Loss, learning_rate: f32) {
        let features =
            |mv: &SampledMove| [0, 1, 2].map(|slot| self.canonical[usize::from(mv.features[slot])]);
        let scores = moves.iter().map(|mv| features(mv).iter().map(|&feature| self.near_end[feature]).sum());
        for (mv, gradient) in moves.iter().zip(loss.gradients(scores.collect())) {
            for feature in features(mv) {
                self.near_end[feature] -=
                    adagrad_step(&mut self.near_end_squares[feature], gradient, learning_rate);
            }
        }
    }

    fn fit_network(&mut self, moves: &[SampledMove], loss: &Loss, learning_rate: f32) {
        // A lane's slope is how much the score grows with its accumulator: nothing where the ReLU is off.
        let mut slopes = vec![[0.0; WIDTH]; moves.len()];
        let mut scores = vec![0.0; moves.len()];
        for (index, mv) in moves.iter().enumerate() {
            let mut accumulator = [0.0; WIDTH];
            for feature in mv.features {
                let embedding = &self.embeddings[self.canonical[usize::from(feature)]];
                for lane in 0..WIDTH {
                    accumulator[lane] += embedding[lane];
                }
            }
            for lane in (0..WIDTH).filter(|&lane| accumulator[lane] > 0.0) {
                slopes[index][lane] = if lane % 2 == 0 { LANE_WEIGHT } else { -LANE_WEIGHT };
                scores[index] += slopes[index][lane] * accumulator[lane];
            }
        }

        let gradients = loss.gradients(scores);
        for (index, mv) in moves.iter().enumerate() {
            let gradient = gradients[index];
            for feature in mv.features {
                let feature = self.canonical[usize::from(feature)];
                let step = adagrad_step(&mut self.embedding_squares[feature], gradient, learning_rate);
                for (value, slope) in self.embeddings[feature].iter_mut().zip(slopes[index]) {
                    *value -= step * slope;
                }
            }
        }
    }

    pub fn quantised(&self) -> OrderingNetwork {
        let mut weights = Vec::new();
        for &feature in &self.canonical[..NEAR_END_FEATURES] {
            weights.push(self.near_end[feature]);
        }
        for &feature in &self.canonical {
            weights.extend(self.embeddings[feature].map(|value| value * LANE_WEIGHT));
        }
        OrderingNetwork::new(weights.into_iter().map(|weight| (weight * SCORE_UNIT as f32).round() as i16))
    }
}

/// The loss at one node.
struct Loss {
    /// What it costs to try each move first, beside the cheapest cutoff.
    costs: Vec<f32>,
    targets: Vec<f32>,
    weight: f32,
}

impl Loss {
    fn new(sample: &Sample, usual_nodes: f32) -> Loss {
        let cheapest = sample.cheapest_cutoff();
        let cost =
            |mv: &SampledMove| mv.nodes / cheapest + if mv.fails_high { 0.0 } else { FAIL_LOW_PENALTY };
        let costs: Vec<f32> = sample.moves.iter().map(|mv| cost(mv).min(MAX_COST)).collect();
        let targets = softmax(costs.iter().map(|cost| -TARGET_SHARPNESS * cost.ln()).collect());
        Loss { costs, targets, weight: (cheapest / usual_nodes).powf(WEIGHT_POWER) }
    }

    /// Its gradient with respect to each move's score.
    fn gradients(&self, scores: Vec<f32>) -> Vec<f32> {
        let mut chances = softmax(scores);
        let expected_cost: f32 = chances.iter().zip(&self.costs).map(|(chance, cost)| chance * cost).sum();
        for (index, chance) in chances.iter_mut().enumerate() {
            let of_cost = *chance * (self.costs[index] - expected_cost);
            let of_cross_entropy = *chance - self.targets[index];
            *chance = self.weight * (of_cost + of_cross_entropy) / 2.0;
        }
        chances
    }
}

fn softmax(mut scores: Vec<f32>) -> Vec<f32> {
    let highest = scores.iter().copied().fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for score in &mut scores {
        *score = (*score - highest).exp();
        total += *score;
    }
    for score in &mut scores {
        *score /= total;
    }
    scores
}

fn adagrad_step(squares: &mut f32, gradient: f32, learning_rate: f32) -> f32 {
    *squares += 0.1 * gradient * gradient;
    learning_rate * gradient / squares.sqrt()
}
