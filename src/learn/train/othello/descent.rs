//! A model's descent down the gradient, one position at a time.

use super::games::Sample;
use super::model::{HIDDEN_UNIT, Model, ROW_UNIT, USUAL, WEIGHT_UNIT};
use super::vector::{Vector, within};
use crate::othello::network::inputs::{Inputs, Selection, is_bias};
use crate::othello::network::patterns::Patterns;
use crate::othello::network::{HIDDEN, KINDS, WIDTH};
use crate::simd::{Simd, Tier, dispatch, prefetch};

/// The greatest sum of rows that the network's integers hold.
const CEILING: f32 = 127.0 / ROW_UNIT;

/// A row's step starts at the first of these, and falls as the root of its uses, toward the second. So a rare
/// pattern learns much from each game, and a common one averages many.
const FIRST_STEP: f32 = 1.5e-3;
const LAST_STEP: f32 = 1.6e-4;
/// The uses in which the square of a step halves at first.
const STEP_USES: f32 = 2000.0;
const BIAS_STEP: f32 = 1e-5;
const HIDDEN_STEP: f32 = 2e-5;
const HEAD_STEP: f32 = 2e-5;
/// An error counts for no more than this many discs (Huber's loss).
const GREATEST_ERROR: f32 = 10.0;

/// The step of this row of the table after so many uses, less the least.
pub fn step_of(row: usize, uses: f32) -> f32 {
    if is_bias(row) { BIAS_STEP - LAST_STEP } else { FIRST_STEP / (1.0 + uses / STEP_USES).sqrt() }
}

/// The groups of one kind: each one's sum of rows, and their total.
struct Sums<const GROUPS: usize>([Vector; GROUPS], Vector);

impl Model {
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
    fn select<S: Simd>(&self, simd: S, &Sample { board, .. }: &Sample) -> Selection<u32> {
        let moves = [board.legal_moves_on(simd), board.pass().legal_moves_on(simd)];
        Inputs { patterns: &Patterns::of(simd, board), board, moves }.select(|row| {
            let place = self.places[row];
            prefetch(&self.rows[place as usize].0[0]);
            prefetch(&self.rows[place as usize].0[WIDTH / 2]);
            place
        })
    }

    #[inline(always)]
    fn step(&mut self, places: &Selection<u32>, sample: &Sample, rate: f32) {
        let (corners, sides, whole) =
            (self.add_up(&places.corners), self.add_up(&places.sides), self.add_up(&places.whole));
        let slopes = self.step_above(&[corners.1, sides.1, whole.1], sample, rate);
        self.step_rows(&places.corners, &corners, &slopes[0]);
        self.step_rows(&places.sides, &sides, &slopes[1]);
        self.step_rows(&places.whole, &whole, &slopes[2]);
    }

    #[inline(always)]
    fn add_up<const GROUPS: usize, const ROWS: usize>(&self, groups: &[[u32; ROWS]; GROUPS]) -> Sums<GROUPS> {
        let (mut sums, mut total) = ([Vector::ZERO; GROUPS], Vector::ZERO);
        for (sum, places) in sums.iter_mut().zip(groups) {
            for &place in places {
                *sum = sum.with(&self.rows[place as usize], |sum, term| sum + term);
            }
            total = total.with(sum, |total, sum| within(total + sum, total, CEILING));
        }
        Sums(sums, total)
    }

    /// Scores the totals, and moves the layers above them. Returns which way each total should go.
    #[inline(always)]
    fn step_above(&mut self, totals: &[Vector; KINDS], sample: &Sample, rate: f32) -> [Vector; KINDS] {
        let head = &mut self.heads[sample.board.empties().len() as usize];
        let (mut unusual, mut levels) = (*totals, [0.0; HIDDEN]);
        for (total, usual) in unusual.iter_mut().zip(&USUAL) {
            *total = total.with(usual, |total, usual| total - usual);
        }
        let mut score = head.bias + Vector::dot(totals, &head.weights);
        for (unit, level) in levels.iter_mut().enumerate() {
            *level =
                within(head.hidden_biases[unit] + Vector::dot(&unusual, &self.hidden[unit]), 0.0, f32::MAX);
            score += *level * head.hidden_weights[unit];
        }

        let error = rate * within(sample.label.discs() as f32 - score, -GREATEST_ERROR, GREATEST_ERROR);
        let (mut slopes, greatest_weight) = ([Vector::ZERO; KINDS], 127.0 / WEIGHT_UNIT);
        head.bias += HEAD_STEP * error;
        for kind in 0..KINDS {
            slopes[kind] = slopes[kind].with(&head.weights[kind], |_, weight| error * weight);
            head.weights[kind].advance(&totals[kind], HEAD_STEP * error, greatest_weight);
        }
        for unit in (0..HIDDEN).filter(|&unit| levels[unit] > 0.0) {
            let weight = &mut head.hidden_weights[unit];
            let slope = error * *weight;
            *weight = within(*weight + HEAD_STEP * error * levels[unit], -greatest_weight, greatest_weight);
            head.hidden_biases[unit] += HEAD_STEP * slope;
            for (kind, weights) in self.hidden[unit].iter_mut().enumerate() {
                slopes[kind] = slopes[kind].with(weights, |sum, weight| sum + slope * weight);
                weights.advance(&unusual[kind], HIDDEN_STEP * slope, 127.0 / HIDDEN_UNIT);
            }
        }
        slopes
    }

    #[inline(always)]
    fn step_rows<const GROUPS: usize, const ROWS: usize>(
        &mut self,
        groups: &[[u32; ROWS]; GROUPS],
        Sums(sums, total): &Sums<GROUPS>,
        slopes: &Vector,
    ) {
        let slopes = slopes.with(total, |slope, total| if total < CEILING { slope } else { 0.0 });
        for (sum, places) in sums.iter().zip(groups) {
            let gradient = slopes.with(sum, |slope, sum| if sum > 0.0 { slope } else { 0.0 });
            for &place in places {
                let step = &mut self.steps[place as usize];
                self.rows[place as usize].advance(&gradient, *step + LAST_STEP, CEILING);
                *step -= *step * *step * step.max(0.0) * (0.5 / (STEP_USES * FIRST_STEP * FIRST_STEP));
            }
        }
    }
}
