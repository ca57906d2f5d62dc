//! NNUE inference: the dense layers and the value head.

use bytemuck::cast;

use super::Network;
use super::accumulator::Accumulator;
use super::layout::*;
use super::packed::{Dense, PackedWeights};
use super::policy::Policy;
use super::pooling::{narrow, pool_blocks, pool_threats};
use crate::game::Color;
use crate::gomoku::lines::Star;
use crate::gomoku::point::PointSet;
use crate::gomoku::score::{MAX_EVALUATION, SCORE_UNIT};
use crate::gomoku::{Point, Position};
use crate::simd::{Backend, I16Lanes, I32Lanes, enter};

/// The value head's outputs.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// The static evaluation, for the side to move.
    pub score: i32,
    /// How far a search is expected to move that, either way.
    pub uncertainty: i32,
}

/// What the network makes of one position, before it looks at single moves.
pub struct Evaluation {
    pub estimate: Estimate,
    first_layer: [i16; HIDDEN],
}

pub struct Evaluator<'a, S> {
    simd: S,
    packed: &'a PackedWeights,
    accumulator: Accumulator,
}

impl<'a, S: Backend> Evaluator<'a, S> {
    pub fn new(simd: S, position: &Position, network: &'a Network) -> Self {
        let packed = &network.0.packed;
        enter!(simd, Evaluator { simd, packed, accumulator: Accumulator::new(simd, packed, position) })
    }

    /// Notes a move at the centre of `affected`.
    #[inline(always)]
    pub fn play(&mut self, color: Color, affected: Star) {
        self.accumulator.play(color, affected);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        self.accumulator.undo();
    }

    /// The value head. `forcing` has the points where the mover, and the opponent, would make an open three or a four.
    #[inline(always)]
    pub fn evaluate(
        &mut self,
        Situation { mover, threats }: Situation,
        forcing: &[PointSet; 2],
    ) -> Evaluation {
        let (simd, packed) = (self.simd, self.packed);
        self.accumulator.update(simd, packed);
        let (blocks, across) = (self.accumulator.blocks(), self.accumulator.blocks_across);
        let mut inputs = [[0; COLOR_INPUTS]; 2];
        for ((inputs, color), forcing) in inputs.iter_mut().zip([mover, !mover]).zip(forcing) {
            // The constant lets the compiler unroll the loops for the usual board of 15.
            match across {
                5 => pool_blocks(simd, blocks, 5, color, inputs),
                _ => pool_blocks(simd, blocks, across, color, inputs),
            }
            pool_threats(simd, packed, &self.accumulator.map, color, forcing, inputs);
        }

        let dense = &packed.dense[mover as usize];
        let (mut first_layer, mut second_layer) = ([0; HIDDEN], [0; HIDDEN]);
        let inputs: &[i16; INPUTS] = bytemuck::cast_ref(&inputs);
        narrow(
            layer(simd, dense, FIRST_LAYER, inputs, FIRST_BIASES + usize::from(threats)),
            &mut first_layer,
        );
        narrow(layer(simd, dense, SECOND_LAYER, &first_layer, SECOND_BIAS), &mut second_layer);
        let second_layer = simd.i16x32(&second_layer);
        let value = second_layer.dot_pairs(simd.i16x32(&dense.rows[VALUE_WEIGHTS])).sum();
        let uncertainty = second_layer.dot_pairs(simd.i16x32(&dense.rows[UNCERTAINTY_WEIGHTS])).sum();
        let as_score = |log_odds: i32| (log_odds >> UNIT.ilog2()) * SCORE_UNIT / UNIT;
        let estimate = Estimate {
            score: as_score(value).clamp(-MAX_EVALUATION, MAX_EVALUATION),
            uncertainty: (as_score(uncertainty) + (USUAL_UNCERTAINTY * SCORE_UNIT as f32) as i32)
                .clamp(0, MAX_EVALUATION),
        };
        Evaluation { estimate, first_layer }
    }

    /// Prepares the policy head for the current position, which has this `evaluation`.
    #[inline(always)]
    pub fn policy(
        &mut self,
        evaluation: &Evaluation,
        mover: Color,
        threatened: bool,
        recent: [Option<Point>; 2],
    ) -> Policy {
        enter!(self.simd, {
            self.accumulator.update(self.simd, self.packed);
            let dense = &self.packed.dense[mover as usize];
            let mut layers = [[0; HIDDEN]; 3];
            for (index, sums) in layers.iter_mut().enumerate() {
                let bias = POLICY_BIASES[index] + usize::from(threatened);
                *sums = layer(self.simd, dense, POLICY_LAYERS[index], &evaluation.first_layer, bias);
            }
            Policy::new(&layers, mover, recent)
        })
    }

    /// The policy head: the logit of the empty `point`, in the position that `policy` was made for.
    #[inline(always)]
    pub fn policy_logit(&self, policy: &Policy, point: Point) -> i32 {
        policy.logit(self.simd, self.packed, &self.accumulator.map, point)
    }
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
    // This keeps the inputs in memory. A pair is broadcast from there for nothing, but costs a shuffle from a register.
    let inputs = std::hint::black_box(inputs);
    let zero = simd.i32x16(&[0; 16]);
    let [low, high] = simd.add_product_i16([zero; 2], inputs.as_chunks().0, &dense.interleaved[first / 2..]);
    let mut sums: [i32; HIDDEN] = cast([low.to_array(), high.to_array()]);
    for (sum, &bias) in sums.iter_mut().zip(&dense.rows[bias]) {
        *sum = (*sum >> UNIT.ilog2()) + i32::from(bias);
    }
    sums
}
