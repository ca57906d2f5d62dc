//! The embedding layer and the pooling: their forward and backward passes.

use bytemuck::{cast, cast_mut, cast_ref};

use super::dense::MAX_ACTIVATION;
use super::lanes::{add, add_products, clipped_relu, clipped_relu_backward};
use super::model::{Embedding, Model};
use crate::game::Color;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::line_pattern::{LINE_PATTERNS, StoneOffsets, embedding_index};
use crate::gomoku::{Point, Position};

/// The mover's features, then the other side's.
pub type Features = [f32; 2 * FEATURES];
pub const ZEROS: Features = [0.0; 2 * FEATURES];
/// The most that a feature's integer holds.
pub const MAX_FEATURE: f32 = 127.0 / FEATURE_UNIT as f32;

/// The points lie in rows of this length, with room between them for the neighbours that are off the board.
const ROW: usize = Position::MAX_SIZE as usize + GATE_REACH as usize;
pub const STEPS: [isize; 4] = [1, ROW as isize, ROW as isize + 1, 1 - ROW as isize];
const MARGIN: usize = GATE_REACH as usize * (ROW + 1);
const PLACES: usize = ROW * ROW + 2 * MARGIN;

#[inline(always)]
pub fn place(point: Point) -> usize {
    MARGIN + usize::from(point.row()) * ROW + usize::from(point.column())
}

/// The embeddings that a batch has used, in the order of their first use. Only these get gradients.
pub struct BatchEmbeddings {
    pub embeddings: Vec<Embedding>,
    /// Each one's perspective and embedding index.
    pub keys: Vec<(usize, usize)>,
    /// The place in `embeddings`, by perspective and embedding index.
    slots: [Vec<Option<u16>>; 2],
}

impl BatchEmbeddings {
    pub fn new() -> BatchEmbeddings {
        let slots = [vec![None; LINE_PATTERNS], vec![None; LINE_PATTERNS]];
        BatchEmbeddings { embeddings: Vec::new(), keys: Vec::new(), slots }
    }

    #[inline(always)]
    fn slot(&mut self, models: &[Model], color: Color, pattern_index: u16) -> u16 {
        let perspective = (color as usize).min(models.len() - 1);
        let index = embedding_index(color, pattern_index);
        if let Some(slot) = self.slots[perspective][index] {
            return slot;
        }
        let slot = self.keys.len() as u16;
        self.embeddings.push(models[perspective].embedding(index));
        self.keys.push((perspective, index));
        self.slots[perspective][index] = Some(slot);
        slot
    }

    pub fn clear(&mut self) {
        self.embeddings.clear();
        for (perspective, index) in self.keys.drain(..) {
            self.slots[perspective][index] = None;
        }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Cell {
    pub features: Features,
    pub gradients: Features,
    /// Where the mover's four embeddings are in [`BatchEmbeddings`], and the opponent's. `None` if no stone is in reach.
    pub slots: Option<[[u16; 4]; 2]>,
}

const INACTIVE: Cell = Cell { features: ZEROS, gradients: ZEROS, slots: None };

/// The features of one position's points. Its buffers are reused for the next position.
pub struct FeatureMap {
    pub cells: Vec<Cell>,
    /// The empty points that have a stone in reach.
    active: Vec<Point>,
    size: u8,
    blocks: Vec<Features>,
}

impl FeatureMap {
    pub fn new() -> FeatureMap {
        FeatureMap { cells: vec![INACTIVE; PLACES], active: Vec::new(), size: 0, blocks: Vec::new() }
    }

    /// Finds the features of the position after `moves`, which black began.
    #[inline(always)]
    pub fn forward(&mut self, size: u8, moves: &[Point], models: &[Model], batch: &mut BatchEmbeddings) {
        for point in self.active.drain(..) {
            let cell = &mut self.cells[place(point)];
            cell.features = ZEROS;
            cell.slots = None;
        }
        let mut offsets = StoneOffsets::EMPTY;
        let mut taken = [false; PLACES];
        let mut mover = Color::Black;
        for &point in moves {
            offsets.add(point, mover);
            taken[place(point)] = true;
            mover = !mover;
        }
        self.size = size;
        self.blocks.clear();
        self.blocks.resize(blocks_across(size).pow(2), ZEROS);
        for point in (0..size).flat_map(|row| (0..size).filter_map(move |column| Point::new(column, row))) {
            if taken[place(point)] || !offsets.has_stone_in_reach(point) {
                continue;
            }
            let pattern_indices = offsets.pattern_indices(point, size);
            let mut slots = [[0; 4]; 2];
            let mut sums = [[0.0; FEATURES]; 2];
            for (side, color) in [mover, !mover].into_iter().enumerate() {
                for (direction, slot) in slots[side].iter_mut().enumerate() {
                    *slot = batch.slot(models, color, pattern_indices.along(direction));
                    add(
                        &mut sums[side],
                        &cast_ref::<_, [_; 3]>(&batch.embeddings[usize::from(*slot)].values)[0],
                    );
                }
            }
            let mut features: Features = cast(sums);
            clipped_relu(&mut features, MAX_FEATURE);
            add(&mut self.blocks[block(point, size)], &features);
            self.cells[place(point)] = Cell { features, gradients: ZEROS, slots: Some(slots) };
            self.active.push(point);
        }
    }

    /// The four blocks of each area.
    #[inline(always)]
    fn areas(&self) -> impl Iterator<Item = [usize; 4]> + use<> {
        let across = blocks_across(self.size);
        let firsts = (0..across - 1).flat_map(move |row| row * across..(row + 1) * across - 1);
        firsts.map(move |first| [first, first + 1, first + across, first + across + 1])
    }

    #[inline(always)]
    fn sum(&self, blocks: impl IntoIterator<Item = usize>) -> Features {
        let mut sums = ZEROS;
        for block in blocks {
            add(&mut sums, &self.blocks[block]);
        }
        sums
    }

    /// The pooled inputs of the first dense layer.
    #[inline(always)]
    pub fn inputs(&self) -> [f32; INPUTS] {
        let sums = self.sum(0..self.blocks.len());
        let mut squares = ZEROS;
        let mut inputs = [0.0; INPUTS];
        for area in self.areas() {
            let sums = self.sum(area);
            add_products(&mut squares, &sums, &sums);
        }
        for lane in 0..2 * FEATURES {
            inputs[sum_input(lane)] = sums[lane] * SCALE;
            inputs[square_input(lane)] += squares[lane] * SCALE * SCALE;
        }
        clipped_relu(&mut inputs, MAX_ACTIVATION);
        inputs
    }

    /// Backpropagates the gradients of the pooled inputs, and those that the policy left in the cells, to the embeddings.
    #[inline(always)]
    pub fn backward(&mut self, input_gradients: &[f32; INPUTS], batch: &mut BatchEmbeddings) {
        let mut sum_gradients = ZEROS;
        let mut square_gradients = ZEROS;
        for lane in 0..2 * FEATURES {
            sum_gradients[lane] = input_gradients[sum_input(lane)] * SCALE;
            square_gradients[lane] = input_gradients[square_input(lane)] * 2.0 * SCALE * SCALE;
        }
        let mut block_gradients = vec![sum_gradients; self.blocks.len()];
        for area in self.areas() {
            let sums = self.sum(area);
            for block in area {
                add_products(&mut block_gradients[block], &square_gradients, &sums);
            }
        }
        for &point in &self.active {
            let Cell { features, mut gradients, slots } = self.cells[place(point)];
            add(&mut gradients, &block_gradients[block(point, self.size)]);
            clipped_relu_backward(&mut gradients, &features, MAX_FEATURE);
            for (slots, gradients) in slots.unwrap_or_default().iter().zip(cast_ref::<_, [_; 2]>(&gradients))
            {
                for &slot in slots {
                    let embedding = &mut batch.embeddings[usize::from(slot)];
                    add::<FEATURES>(&mut cast_mut::<_, [_; 3]>(&mut embedding.gradients)[0], gradients);
                }
            }
        }
    }
}

const SCALE: f32 = 1.0 / INPUT_DIVISOR as f32;

/// Each colour has its sums and then its squares.
const fn sum_input(lane: usize) -> usize {
    lane / FEATURES * (INPUTS / 2) + lane % FEATURES
}

const fn square_input(lane: usize) -> usize {
    lane / FEATURES * (INPUTS / 2) + FEATURES + lane % FEATURES / 2
}
