//! The network's view of a board that is being searched.
//!
//! A move changes the features of at most 32 other points. Many positions are never judged, so that work is put off
//! until one is. Undoing it copies the old features back.

use bytemuck::{cast, cast_ref};

use super::Network;
use super::layout::*;
use super::sight::{REACH, Scene, Sights};
use super::tables::{Head, Row, Tables};
use crate::game::Color;
use crate::gomoku::lines::Star;
use crate::gomoku::point::{INDICES, STRIDE};
use crate::gomoku::score::{MAX_EVALUATION, SCORE_UNIT};
use crate::gomoku::stones::{DIRECTIONS, STEPS};
use crate::gomoku::{Point, Position};
use crate::simd::{Backend, enter};

/// The difference in promise between a move and one that is e times less likely to be the best.
pub const LOGIT_UNIT: i32 = 64;

/// The features lie this far into their array, so that every point has all its neighbours there.
const MARGIN: usize = GATE_REACH as usize * (STRIDE + 1);
const MOST_BLOCKS: usize = blocks_across(Position::MAX_SIZE).pow(2);
const MOST_ONLOOKERS: usize = 2 * REACH * DIRECTIONS;

/// What a black stone adds to the sights of each member of its star.
const ADDED: [u64; 64] = {
    let (mut added, mut member) = ([0; 64], 0);
    while member < 64 {
        if let (direction, steps @ (-4..=-1 | 1..=4)) = Star::place(member) {
            added[member] = Sights::of_stone(direction, steps);
        }
        member += 1;
    }
    added
};

/// The features of some points, added up.
type Sums = [[i16; FEATURES]; 2];

/// A position that the network has seen.
#[derive(Clone)]
#[repr(C, align(64))]
struct Frame {
    blocks: [Sums; MOST_BLOCKS],
    /// The features that the move to it replaced: its onlookers', and last its own point's.
    replaced: [Row; MOST_ONLOOKERS + 1],
}

const EMPTY_FRAME: Frame = Frame { blocks: [[[0; 16]; _]; _], replaced: [Row::ZERO; _] };

/// What the moves of one position are rated by.
pub struct Policy {
    weights: Row,
    mover: Color,
    recent: [Option<Point>; 2],
}

pub struct Evaluator<'a, S> {
    simd: S,
    tables: &'a Tables,
    size: u8,
    /// The moves since the start, each with the empty points that see it. The first `seen` are in the features.
    path: Vec<(Color, Star)>,
    seen: usize,
    /// The start, and the position after each move that has been seen.
    frames: Vec<Frame>,
    points: Box<Points>,
}

#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Points {
    features: [Row; INDICES + 2 * MARGIN],
    sights: [Sights; INDICES],
    blocks: [u8; INDICES],
}

impl<'a, S: Backend> Evaluator<'a, S> {
    pub fn new(simd: S, position: &Position, network: &'a Network) -> Self {
        let (tables, size, mut scene) = (&network.0.tables, position.size(), Scene::EMPTY);
        let (mut points, mut frames): (Box<Points>, _) = (bytemuck::zeroed_box(), vec![EMPTY_FRAME]);
        position.for_each_stone(|point, color| scene.add(point, color));
        simd.enter(
            #[inline(always)]
            || {
                for point in position.stones.empties().iter() {
                    points.sights[point.index()] = scene.sights(point, size);
                    points.blocks[point.index()] = block(point, size) as u8;
                    let features = features(simd, tables, points.sights[point.index()]);
                    points.replace(simd, &mut frames[0].blocks, point, features);
                }
            },
        );
        Evaluator { simd, tables, size, path: Vec::with_capacity(64), seen: 0, frames, points }
    }

    /// Notes a move at the centre of `onlookers`.
    #[inline(always)]
    pub fn play(&mut self, color: Color, onlookers: Star) {
        self.path.push((color, onlookers));
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        if let Some((color, onlookers)) = self.path.pop()
            && self.seen > self.path.len()
        {
            let (replaced, points) = (&self.frames[self.seen].replaced, &mut *self.points);
            for (row, (member, point)) in replaced.iter().zip(onlookers.members()) {
                points.sights[point.index()].0 -= ADDED[member] << color as u8;
                points.features[MARGIN + point.index()] = *row;
            }
            points.features[MARGIN + onlookers.center().index()] = replaced[MOST_ONLOOKERS];
            self.seen -= 1;
        }
    }

    /// The score of the position for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, situation: Situation) -> i32 {
        enter!(self.simd, {
            let (head, first) = (self.tables.head(situation.mover), self.first_layer(situation));
            let second = rectified(layer(self.simd, head, SECOND_LAYER, &first, SECOND_BIAS));
            let ([low, high], weights): ([[i16; 16]; 2], &[[i16; 16]; 2]) =
                (cast(second), cast_ref(&head.rows[VALUE]));
            let products = self.simd.add_dots(self.simd.add_dots([0; 8], low, weights[0]), high, weights[1]);
            let odds = products.into_iter().fold(0, i32::wrapping_add) >> UNIT.ilog2();
            (odds * SCORE_UNIT / UNIT).clamp(-MAX_EVALUATION, MAX_EVALUATION)
        })
    }

    #[inline(always)]
    pub fn policy(&mut self, situation: Situation, threatened: bool, recent: [Option<Point>; 2]) -> Policy {
        enter!(self.simd, {
            let (head, first) = (self.tables.head(situation.mover), self.first_layer(situation));
            let sums = layer(self.simd, head, POLICY_LAYER, &first, POLICY_BIASES + usize::from(threatened));
            let mut weights = [0; HIDDEN];
            for (weight, sum) in weights.iter_mut().zip(sums) {
                *weight = ((sum * GATE_UNIT + UNIT / 2) >> UNIT.ilog2()).clamp(-127, 127) as i8;
            }
            let [own, other] = cast(weights);
            Policy { weights: Row::of(situation.mover, own, other), mover: situation.mover, recent }
        })
    }

    /// How likely the empty `point` is to be the best move, in the position that `policy` was made for.
    #[inline(always)]
    pub fn policy_logit(&self, policy: &Policy, point: Point) -> i32 {
        let (around, sights) = (&self.points.features[point.index()..], self.points.sights[point.index()]);
        let (gates, head) = (&self.tables.gates[policy.mover as usize], self.tables.head(policy.mover));
        let (mut inputs, mut weights) = ([[0; 32]; DIRECTIONS + 1], [[0; 32]; DIRECTIONS + 1]);
        (inputs[DIRECTIONS], weights[DIRECTIONS]) = (around[MARGIN].0, policy.weights.0);
        for (direction, step) in STEPS.into_iter().enumerate() {
            let row = |steps: isize| &around[MARGIN.wrapping_add_signed(steps * step)].0;
            inputs[direction] =
                self.simd.rectified_sum([[row(-3), row(-2), row(-1), row(1), row(2), row(3)]]);
            weights[direction] = gates.get(sights.along(direction)).0;
        }
        let gated = self.simd.weighted_sum(&inputs, &weights);
        let nearby = |age: usize| i32::from(head.rows[NEARBY + age][nearness(policy.recent[age], point)]);
        let per_unit = FEATURE_UNIT * GATE_UNIT / UNIT;
        (gated + per_unit * (nearby(0) + nearby(1))) >> (per_unit * UNIT / LOGIT_UNIT).ilog2()
    }

    /// Brings the features up to the end of the path.
    #[inline(always)]
    fn catch_up(&mut self) {
        let (simd, tables, points) = (self.simd, self.tables, &mut *self.points);
        let used = blocks_across(self.size).pow(2);
        if self.frames.len() <= self.path.len() {
            self.frames.resize(self.path.len() + 1, EMPTY_FRAME);
        }
        for &(color, onlookers) in &self.path[self.seen..] {
            let [before, frame, ..] = &mut self.frames[self.seen..] else { break };
            frame.blocks[..used].copy_from_slice(&before.blocks[..used]);
            for (row, (member, point)) in frame.replaced.iter_mut().zip(onlookers.members()) {
                let sights = &mut points.sights[point.index()];
                sights.0 += ADDED[member] << color as u8;
                let features = features(simd, tables, *sights);
                *row = points.replace(simd, &mut frame.blocks, point, features);
            }
            frame.replaced[MOST_ONLOOKERS] =
                points.replace(simd, &mut frame.blocks, onlookers.center(), Row::ZERO);
            self.seen += 1;
        }
    }

    #[inline(always)]
    fn first_layer(&mut self, Situation { mover, threats }: Situation) -> [i16; HIDDEN] {
        self.catch_up();
        let (simd, across, blocks) = (self.simd, blocks_across(self.size), &self.frames[self.seen].blocks);
        // A board of 15 is worth loops that the compiler has unrolled.
        let (sums, squares) = if across == 5 { pool(simd, blocks, 5) } else { pool(simd, blocks, across) };
        let mut inputs = [[0; INPUTS / 2]; 2];
        for (inputs, color) in inputs.iter_mut().zip([mover, !mover]) {
            inputs[..FEATURES].copy_from_slice(&sums[color as usize]);
            for (input, square) in inputs[FEATURES..].iter_mut().zip(squares[color as usize]) {
                *input = (square >> UNIT.ilog2()).clamp(0, i16::MAX.into()) as i16;
            }
        }
        let (inputs, bias): ([i16; INPUTS], _) = (cast(inputs), FIRST_BIASES + usize::from(threats));
        rectified(layer(simd, self.tables.head(mover), FIRST_LAYER, &inputs, bias))
    }
}

impl Points {
    /// Gives `point` its new features, and returns the old.
    #[inline(always)]
    fn replace<S: Backend>(
        &mut self,
        simd: S,
        blocks: &mut [Sums; MOST_BLOCKS],
        point: Point,
        new: Row,
    ) -> Row {
        let old = std::mem::replace(&mut self.features[MARGIN + point.index()], new);
        let block = &mut blocks[usize::from(self.blocks[point.index()]) % MOST_BLOCKS];
        simd.exchange_bytes(block, &old.0, &new.0);
        old
    }
}

#[inline(always)]
fn features<S: Backend>(simd: S, tables: &Tables, sights: Sights) -> Row {
    let row = |direction| &tables.features.get(sights.along(direction)).0;
    Row(simd.rectified_sum([[row(0), row(1), row(2), row(3)]]))
}

/// The features' sums over the board, and the squares of their sums over each area, two features at a time.
#[inline(always)]
fn pool<S: Backend>(simd: S, blocks: &[Sums], across: usize) -> (Sums, [[i32; 8]; 2]) {
    let (mut sums, mut squares) = ([[0; 16]; 2], [[0; 8]; 2]);
    for color in 0..2 {
        for block in &blocks[..across * across] {
            sums[color] = simd.add_shorts(sums[color], block[color]);
        }
        for row in 1..across {
            let column = |column: usize| {
                simd.add_shorts(
                    blocks[(row - 1) * across + column][color],
                    blocks[row * across + column][color],
                )
            };
            let mut left = column(0);
            for right in 1..across {
                let right = column(right);
                let area = simd.add_shorts(left, right);
                (squares[color], left) = (simd.add_dots(squares[color], area, area), right);
            }
        }
    }
    (sums, squares)
}

/// The layer whose rows begin at `first`, before it is rectified.
#[inline(always)]
fn layer<S: Backend, const N: usize>(
    simd: S,
    head: &Head,
    first: usize,
    inputs: &[i16; N],
    bias: usize,
) -> [i32; HIDDEN] {
    let mut sums = [[0; 8]; HIDDEN / 8];
    for (&pair, weights) in inputs.as_chunks::<2>().0.iter().zip(&head.woven[first / 2..][..N / 2]) {
        let pairs = cast([cast::<_, i32>(pair); 8]);
        for (sums, &weights) in sums.iter_mut().zip(weights) {
            *sums = simd.add_dots(*sums, pairs, weights);
        }
    }
    let mut sums: [i32; HIDDEN] = cast(sums);
    for (sum, &bias) in sums.iter_mut().zip(&head.rows[bias]) {
        *sum = (*sum >> UNIT.ilog2()) + i32::from(bias);
    }
    sums
}

#[inline(always)]
fn rectified(sums: [i32; HIDDEN]) -> [i16; HIDDEN] {
    let mut outputs = [0; HIDDEN];
    for (output, sum) in outputs.iter_mut().zip(sums) {
        *output = sum.clamp(0, i16::MAX.into()) as i16;
    }
    outputs
}
