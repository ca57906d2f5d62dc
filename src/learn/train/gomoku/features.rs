//! The embedding layer and the pooling of blocks: their forward and backward passes.

use bytemuck::{Zeroable, cast, cast_ref};

use super::batch::Batch;
use super::lanes::{add, add_products, black_first, dequantised};
use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::network::accumulator::FeatureSums;
use crate::gomoku::network::feature_map::{FeatureMap, features};
use crate::gomoku::network::layout::*;
use crate::gomoku::network::line_pattern::{PatternIndices, StoneOffsets};
use crate::gomoku::network::packed::{FeatureVector, PackedWeights};
use crate::gomoku::network::pooling::pool_blocks;
use crate::simd::Backend;

/// A number for each feature of a point: black's, then white's.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; 2 * FEATURES]);

const ZEROS: Lanes = Lanes([0.0; _]);

/// The inputs of the first dense layer, or their gradients: the mover's, then the opponent's.
pub type Inputs = [[f32; COLOR_INPUTS]; 2];

/// The features of one position's points, and their gradients. Its buffers are reused for the next position.
pub struct Features {
    pub map: Box<FeatureMap>,
    /// By [`place`]. Only those of active points mean anything.
    pub gradients: Vec<Lanes>,
    /// The empty points that have a stone in reach, each with its block.
    active: Vec<(Point, u8)>,
    /// The lines of those points that have a stone, each with its line-pattern index. The first `line_count` are used.
    lines: Vec<(Point, u16)>,
    line_count: usize,
    across: usize,
    blocks: [FeatureSums; MAX_BLOCKS],
}

impl Features {
    pub fn new() -> Features {
        Features {
            map: bytemuck::zeroed_box(),
            gradients: vec![ZEROS; PLACES],
            active: Vec::new(),
            lines: vec![(Point::from_index(0), 0); 4 * PLACES],
            line_count: 0,
            across: 0,
            blocks: [FeatureSums::ZERO; _],
        }
    }

    /// Finds the features of the position after `moves`, which black began.
    #[inline(always)]
    pub fn forward<S: Backend>(
        &mut self,
        simd: S,
        packed: &PackedWeights,
        size: u8,
        moves: &[Option<Point>],
    ) {
        for (point, _) in self.active.drain(..) {
            self.map.features[place(point)] = FeatureVector::ZERO;
            self.map.pattern_indices[point.index()] = PatternIndices::zeroed();
        }
        let mut offsets = StoneOffsets::EMPTY;
        let mut taken = [false; PLACES];
        for (&point, color) in moves.iter().zip([Color::Black, Color::White].into_iter().cycle()) {
            if let Some(point) = point {
                offsets.add(point, color);
                taken[place(point)] = true;
            }
        }
        self.across = blocks_across(size);
        self.blocks[..self.across.pow(2)].fill(FeatureSums::ZERO);
        self.line_count = 0;
        for row in 0..size {
            for point in (0..size).filter_map(|column| Point::new(column, row)) {
                if taken[place(point)] || !offsets.has_stone_in_reach(point) {
                    continue;
                }
                let indices = offsets.pattern_indices(point, size);
                let features = features(simd, packed, indices);
                self.map.pattern_indices[point.index()] = indices;
                self.map.features[place(point)] = features;
                self.gradients[place(point)] = ZEROS;
                self.blocks[block(point, size)].add(simd, simd.i8x64(&features.0));
                self.active.push((point, block(point, size) as u8));
                for direction in 0..4 {
                    self.lines[self.line_count] = (point, indices.along(direction));
                    self.line_count += usize::from(offsets.has_stone_along(point, direction));
                }
            }
        }
    }

    /// The features of `point`, black's first.
    #[inline(always)]
    pub fn of(&self, point: Point) -> [f32; 2 * FEATURES] {
        dequantised(&self.map.features[place(point)].0, FEATURE_UNIT)
    }

    /// The inputs that come from the blocks. The others are zero.
    #[inline(always)]
    pub fn pool<S: Backend>(&self, simd: S, mover: Color) -> Inputs {
        let mut inputs = [[0; COLOR_INPUTS]; 2];
        pool_blocks(simd, &self.blocks, self.across, mover, &mut inputs[0]);
        pool_blocks(simd, &self.blocks, self.across, !mover, &mut inputs[1]);
        [dequantised(&inputs[0], UNIT), dequantised(&inputs[1], UNIT)]
    }

    /// Backpropagates the gradients of those inputs, and those that mixing has left, to the embeddings.
    #[inline(always)]
    pub fn backward(&mut self, mover: Color, input_gradients: &Inputs, batch: &mut Batch) {
        let block_gradients = self.block_gradients(mover, input_gradients);
        for &(point, block) in &self.active {
            let features = &self.map.features[place(point)].0;
            let gradients = &mut self.gradients[place(point)].0;
            let pooled = &block_gradients[usize::from(block)].0;
            for lane in 0..2 * FEATURES {
                let is_clipped = (features[lane] == 0) | (features[lane] == i8::MAX);
                gradients[lane] = if is_clipped { 0.0 } else { gradients[lane] + pooled[lane] };
            }
        }
        for &(point, pattern_index) in &self.lines[..self.line_count] {
            let [black, white]: [[f32; FEATURES]; 2] = cast(self.gradients[place(point)].0);
            add(&mut batch.embedding_gradients(Color::Black, pattern_index)[0], &black);
            add(&mut batch.embedding_gradients(Color::White, pattern_index)[0], &white);
        }
    }

    #[inline(always)]
    fn block_gradients(&self, mover: Color, input_gradients: &Inputs) -> Vec<Lanes> {
        const SCALE: f32 = 1.0 / INPUT_DIVISOR as f32;
        let (mut of_sums, mut of_squares) = ([[0.0; FEATURES]; 2], [[0.0; FEATURES]; 2]);
        for (side, gradients) in input_gradients.iter().enumerate() {
            for lane in 0..FEATURES {
                of_sums[side][lane] = gradients[SUM_INPUTS + lane] * SCALE;
                of_squares[side][lane] = gradients[SQUARE_INPUTS + lane / 2] * 2.0 * SCALE * SCALE;
            }
        }
        let of_squares = black_first(mover, cast_ref(&of_squares));
        let across = self.across;
        let mut gradients = vec![Lanes(black_first(mover, cast_ref(&of_sums))); across * across];
        for row in 0..across - 1 {
            for first in row * across..(row + 1) * across - 1 {
                let area = [first, first + 1, first + across, first + across + 1];
                let mut sums = ZEROS.0;
                for block in area {
                    add(&mut sums, &dequantised::<i16, _>(cast_ref(&self.blocks[block].0), FEATURE_UNIT));
                }
                for block in area {
                    add_products(&mut gradients[block].0, &of_squares, &sums);
                }
            }
        }
        gradients
    }
}
