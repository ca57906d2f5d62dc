//! NNUE inference, with an accumulator that is updated incrementally.
//!
//! A move changes the features of at most 32 other points. Many positions are never evaluated, so updates are lazy:
//! they wait until one is. Undoing a move copies the old features back.

use bytemuck::{cast, cast_ref};

use super::Network;
use super::layout::*;
use super::line_pattern::{PatternIndices, REACH, StoneOffsets};
use super::packed::{Dense, FeatureVector, PackedWeights};
use crate::game::Color;
use crate::gomoku::lines::Star;
use crate::gomoku::point::{INDICES, STRIDE};
use crate::gomoku::score::{MAX_EVALUATION, SCORE_UNIT};
use crate::gomoku::stones::{DIRECTIONS, STEPS};
use crate::gomoku::{Point, Position};
use crate::simd::{Backend, I8Lanes, I16Lanes, I32Lanes, enter};

/// The difference in policy logit between a move and one that is e times less likely to be the best.
pub const LOGIT_UNIT: i32 = 64;

/// The features lie this far into their array, so that every point has all its neighbours there.
const MARGIN: usize = GATE_REACH as usize * (STRIDE + 1);
const MAX_BLOCKS: usize = blocks_across(Position::MAX_SIZE).pow(2);
/// The most points whose line patterns one move changes.
const MAX_AFFECTED: usize = 2 * REACH * DIRECTIONS;

/// What a black stone adds to the line-pattern indices of each member of its star.
const INDEX_DELTAS: [u64; 64] = {
    let mut deltas = [0; 64];
    let mut member = 0;
    while member < 64 {
        if let (direction, steps @ (-4..=-1 | 1..=4)) = Star::place(member) {
            deltas[member] = PatternIndices::of_stone(direction, steps);
        }
        member += 1;
    }
    deltas
};

/// The features of some points, added up.
type FeatureSums = [[i16; FEATURES]; 2];

/// One position's accumulator: the sum of the features in each block of the board.
#[derive(Clone)]
#[repr(C, align(64))]
struct Accumulator {
    blocks: [FeatureSums; MAX_BLOCKS],
    /// The features that the last move replaced: those of the affected points, and last those of its own point.
    replaced: [FeatureVector; MAX_AFFECTED + 1],
}

const EMPTY_ACCUMULATOR: Accumulator =
    Accumulator { blocks: [[[0; 16]; _]; _], replaced: [FeatureVector::ZERO; _] };

/// The part of the policy head that all moves of one position share.
pub struct Policy {
    weights: FeatureVector,
    mover: Color,
    recent: [Option<Point>; 2],
}

pub struct Evaluator<'a, S> {
    simd: S,
    packed: &'a PackedWeights,
    size: u8,
    /// The moves since the start, each with the points that it affects. The first `applied` are in the features.
    path: Vec<(Color, Star)>,
    applied: usize,
    /// The accumulator stack: one for the start, and one after each move that has been applied.
    accumulators: Vec<Accumulator>,
    points: Box<PointStates>,
}

/// The state of each point, after the moves that have been applied.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct PointStates {
    features: [FeatureVector; INDICES + 2 * MARGIN],
    pattern_indices: [PatternIndices; INDICES],
    blocks: [u8; INDICES],
}

impl<'a, S: Backend> Evaluator<'a, S> {
    pub fn new(simd: S, position: &Position, network: &'a Network) -> Self {
        let packed = &network.0.packed;
        let size = position.size();
        enter!(simd, {
            let mut offsets = StoneOffsets::EMPTY;
            let mut points: Box<PointStates> = bytemuck::zeroed_box();
            let mut accumulators = vec![EMPTY_ACCUMULATOR];
            position.for_each_stone(|point, color| offsets.add(point, color));
            for point in position.stones.empties().iter() {
                points.pattern_indices[point.index()] = offsets.pattern_indices(point, size);
                points.blocks[point.index()] = block(point, size) as u8;
                let features = features(simd, packed, points.pattern_indices[point.index()]);
                points.replace(simd, &mut accumulators[0].blocks, point, features);
            }
            Evaluator { simd, packed, size, path: Vec::with_capacity(64), applied: 0, accumulators, points }
        })
    }

    /// Queues the update for a move at the centre of `affected`.
    #[inline(always)]
    pub fn play(&mut self, color: Color, affected: Star) {
        self.path.push((color, affected));
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        if let Some((color, affected)) = self.path.pop()
            && self.applied > self.path.len()
        {
            let replaced = &self.accumulators[self.applied].replaced;
            let points = &mut *self.points;
            for (old, (member, point)) in replaced.iter().zip(affected.members()) {
                points.pattern_indices[point.index()].0 -= INDEX_DELTAS[member] << color as u8;
                points.features[MARGIN + point.index()] = *old;
            }
            points.features[MARGIN + affected.center().index()] = replaced[MAX_AFFECTED];
            self.applied -= 1;
        }
    }

    /// The value head: the score of the position for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, situation: Situation) -> i32 {
        enter!(self.simd, {
            let dense = self.packed.dense(situation.mover);
            let first = self.first_layer(situation);
            let second = relu(layer(self.simd, dense, SECOND_LAYER, &first, SECOND_BIAS));
            let [low, high]: [[i16; 16]; 2] = cast(second);
            let weights: &[[i16; 16]; 2] = cast_ref(&dense.rows[VALUE_WEIGHTS]);
            let low = self.simd.i16x16(&low).dot_pairs(self.simd.i16x16(&weights[0]));
            let high = self.simd.i16x16(&high).dot_pairs(self.simd.i16x16(&weights[1]));
            let logit = (low + high).sum() >> UNIT.ilog2();
            (logit * SCORE_UNIT / UNIT).clamp(-MAX_EVALUATION, MAX_EVALUATION)
        })
    }

    #[inline(always)]
    pub fn policy(&mut self, situation: Situation, threatened: bool, recent: [Option<Point>; 2]) -> Policy {
        enter!(self.simd, {
            let dense = self.packed.dense(situation.mover);
            let first = self.first_layer(situation);
            let sums = layer(self.simd, dense, POLICY_LAYER, &first, POLICY_BIASES + usize::from(threatened));
            let mut weights = [0; HIDDEN];
            for (weight, sum) in weights.iter_mut().zip(sums) {
                *weight = ((sum * GATE_UNIT + UNIT / 2) >> UNIT.ilog2()).clamp(-127, 127) as i8;
            }
            let [own, other] = cast(weights);
            Policy { weights: FeatureVector::of(situation.mover, own, other), mover: situation.mover, recent }
        })
    }

    /// The policy head: the logit of the empty `point`, in the position that `policy` was made for.
    #[inline(always)]
    pub fn policy_logit(&self, policy: &Policy, point: Point) -> i32 {
        let around = &self.points.features[point.index()..];
        let pattern_indices = self.points.pattern_indices[point.index()];
        let gates = &self.packed.gates[policy.mover as usize];
        let dense = self.packed.dense(policy.mover);
        // One dot product for the point itself, and one for its neighbours in each direction. They are written out,
        // since a loop that is not unrolled checks the bounds of every neighbour.
        let simd = self.simd;
        let gate = |direction| gates.get(pattern_indices.along(direction));
        let products = simd.i8x32(&around[MARGIN].0).dot_fours(simd.i8x32(&policy.weights.0))
            + gated_neighbours(simd, around, STEPS[0], gate(0))
            + gated_neighbours(simd, around, STEPS[1], gate(1))
            + gated_neighbours(simd, around, STEPS[2], gate(2))
            + gated_neighbours(simd, around, STEPS[3], gate(3));
        let gated = products.sum();
        let recent_bias = |age: usize| {
            i32::from(dense.rows[RECENT_MOVE_BIASES + age][offset_bucket(policy.recent[age], point)])
        };
        let per_unit = FEATURE_UNIT * GATE_UNIT / UNIT;
        (gated + per_unit * (recent_bias(0) + recent_bias(1))) >> (per_unit * UNIT / LOGIT_UNIT).ilog2()
    }

    /// Brings the features and the accumulator stack up to the end of the path.
    #[inline(always)]
    fn apply_pending_updates(&mut self) {
        let simd = self.simd;
        let packed = self.packed;
        let points = &mut *self.points;
        let used = blocks_across(self.size).pow(2);
        if self.accumulators.len() <= self.path.len() {
            self.accumulators.resize(self.path.len() + 1, EMPTY_ACCUMULATOR);
        }
        for &(color, affected) in &self.path[self.applied..] {
            let [before, accumulator, ..] = &mut self.accumulators[self.applied..] else { break };
            accumulator.blocks[..used].copy_from_slice(&before.blocks[..used]);
            for (old, (member, point)) in accumulator.replaced.iter_mut().zip(affected.members()) {
                let pattern_indices = &mut points.pattern_indices[point.index()];
                pattern_indices.0 += INDEX_DELTAS[member] << color as u8;
                let features = features(simd, packed, *pattern_indices);
                *old = points.replace(simd, &mut accumulator.blocks, point, features);
            }
            accumulator.replaced[MAX_AFFECTED] =
                points.replace(simd, &mut accumulator.blocks, affected.center(), FeatureVector::ZERO);
            self.applied += 1;
        }
    }

    #[inline(always)]
    fn first_layer(&mut self, Situation { mover, threats }: Situation) -> [i16; HIDDEN] {
        self.apply_pending_updates();
        let simd = self.simd;
        let across = blocks_across(self.size);
        let blocks = &self.accumulators[self.applied].blocks;
        // The constant lets the compiler unroll the loops for the usual board of 15.
        let (sums, squares) = if across == 5 { pool(simd, blocks, 5) } else { pool(simd, blocks, across) };
        let mut inputs = [[0; INPUTS / 2]; 2];
        for (inputs, color) in inputs.iter_mut().zip([mover, !mover]) {
            inputs[..FEATURES].copy_from_slice(&sums[color as usize]);
            for (input, square) in inputs[FEATURES..].iter_mut().zip(squares[color as usize]) {
                *input = (square >> UNIT.ilog2()).clamp(0, i16::MAX.into()) as i16;
            }
        }
        let inputs: [i16; INPUTS] = cast(inputs);
        let bias = FIRST_BIASES + usize::from(threats);
        relu(layer(simd, self.packed.dense(mover), FIRST_LAYER, &inputs, bias))
    }
}

impl PointStates {
    /// Gives `point` its new features, and returns the old.
    #[inline(always)]
    fn replace<S: Backend>(
        &mut self,
        simd: S,
        blocks: &mut [FeatureSums; MAX_BLOCKS],
        point: Point,
        new: FeatureVector,
    ) -> FeatureVector {
        let old = std::mem::replace(&mut self.features[MARGIN + point.index()], new);
        let block = &mut blocks[usize::from(self.blocks[point.index()]) % MAX_BLOCKS];
        // No feature is negative, so the change fits in a byte.
        let changes = (simd.i8x32(&new.0) - simd.i8x32(&old.0)).widen();
        for (sums, change) in block.iter_mut().zip(changes) {
            *sums = (simd.i16x16(sums) + change).to_array();
        }
        old
    }
}

/// A point's features: the ReLU of the sum of its four embeddings.
#[inline(always)]
fn features<S: Backend>(simd: S, packed: &PackedWeights, pattern_indices: PatternIndices) -> FeatureVector {
    let row = |direction| &packed.features.get(pattern_indices.along(direction)).0;
    FeatureVector(relu_of_sum(simd, [row(0), row(1), row(2), row(3)]).to_array())
}

/// The products of `gate` and the features of the neighbours of `around[MARGIN]` along one line.
#[inline(always)]
fn gated_neighbours<S: Backend>(
    simd: S,
    around: &[FeatureVector],
    step: isize,
    gate: &FeatureVector,
) -> S::I32x8 {
    let row = |steps: isize| &around[MARGIN.wrapping_add_signed(steps * step)].0;
    relu_of_sum(simd, [row(-3), row(-2), row(-1), row(1), row(2), row(3)]).dot_fours(simd.i8x32(&gate.0))
}

/// The sum saturates.
#[inline(always)]
fn relu_of_sum<S: Backend, const N: usize>(simd: S, vectors: [&[i8; 32]; N]) -> S::I8x32 {
    let zero = simd.i8x32(&[0; 32]);
    let mut sum = zero;
    for vector in vectors {
        sum = sum.saturating_add(simd.i8x32(vector));
    }
    sum.max(zero)
}

#[inline(always)]
fn with_block_above<S: Backend>(
    simd: S,
    blocks: &[FeatureSums],
    across: usize,
    block: usize,
    color: usize,
) -> S::I16x16 {
    simd.i16x16(&blocks[block - across][color]).saturating_add(simd.i16x16(&blocks[block][color]))
}

/// The features' sums over the board, and the squares of their sums over each area, two features at a time.
#[inline(always)]
fn pool<S: Backend>(simd: S, blocks: &[FeatureSums], across: usize) -> (FeatureSums, [[i32; 8]; 2]) {
    let mut sums = [[0; 16]; 2];
    let mut squares = [[0; 8]; 2];
    for color in 0..2 {
        let mut sum = simd.i16x16(&[0; 16]);
        for block in &blocks[..across * across] {
            sum = sum.saturating_add(simd.i16x16(&block[color]));
        }
        sums[color] = sum.to_array();

        let mut square = simd.i32x8(&[0; 8]);
        for row in 1..across {
            let mut left = with_block_above(simd, blocks, across, row * across, color);
            for column in 1..across {
                let right = with_block_above(simd, blocks, across, row * across + column, color);
                let area = left.saturating_add(right);
                square = square + area.dot_pairs(area);
                left = right;
            }
        }
        squares[color] = square.to_array();
    }
    (sums, squares)
}

/// The dense layer whose rows begin at `first`, before its ReLU.
#[inline(always)]
fn layer<S: Backend, const N: usize>(
    simd: S,
    dense: &Dense,
    first: usize,
    inputs: &[i16; N],
    bias: usize,
) -> [i32; HIDDEN] {
    let mut sums = [simd.i32x8(&[0; 8]); HIDDEN / 8];
    for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(&dense.interleaved[first / 2..][..N / 2]) {
        let pairs = simd.repeat_i16x2(pair);
        for (sums, weights) in sums.iter_mut().zip(weights) {
            *sums = *sums + pairs.dot_pairs(simd.i16x16(weights));
        }
    }
    let mut sums: [i32; HIDDEN] = cast(sums.map(I32Lanes::to_array));
    for (sum, &bias) in sums.iter_mut().zip(&dense.rows[bias]) {
        *sum = (*sum >> UNIT.ilog2()) + i32::from(bias);
    }
    sums
}

#[inline(always)]
fn relu(sums: [i32; HIDDEN]) -> [i16; HIDDEN] {
    let mut outputs = [0; HIDDEN];
    for (output, sum) in outputs.iter_mut().zip(sums) {
        *output = sum.clamp(0, i16::MAX.into()) as i16;
    }
    outputs
}
