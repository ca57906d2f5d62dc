//! The accumulator: the features of every point and their sums over each block, updated incrementally.
//!
//! A move changes the features of at most 32 other points. Many positions are never evaluated, so updates are lazy:
//! they wait until one is. Undoing a move copies the old features back.

use bytemuck::{Pod, Zeroable};

use super::feature_map::{FeatureMap, features};
use super::layout::*;
use super::line_pattern::{PatternIndices, REACH, StoneOffsets};
use super::packed::{FeatureVector, PackedWeights};
use crate::game::Color;
use crate::gomoku::lines::Star;
use crate::gomoku::point::INDICES;
use crate::gomoku::stones::DIRECTIONS;
use crate::gomoku::{Point, Position};
use crate::simd::{Backend, I8Lanes, I16Lanes};

/// The most points whose line patterns one move changes.
const MAX_AFFECTED: usize = 2 * REACH * DIRECTIONS;
/// The stacks start with room for so many moves.
const USUAL_PLIES: usize = 16;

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

/// The features of some points, added up for each colour.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct FeatureSums(pub [[i16; FEATURES]; 2]);

impl FeatureSums {
    pub const ZERO: FeatureSums = FeatureSums([[0; FEATURES]; 2]);

    #[inline(always)]
    pub fn add<S: Backend>(&mut self, simd: S, change: S::I8x64) {
        let [black, white] = change.widen();
        self.0[0] = (simd.i16x32(&self.0[0]) + black).to_array();
        self.0[1] = (simd.i16x32(&self.0[1]) + white).to_array();
    }
}

/// The features that a move replaced: those of the affected points, and last those of its own point.
type Replaced = [FeatureVector; MAX_AFFECTED + 1];

pub(super) struct Accumulator {
    /// After the moves that have been applied.
    pub map: Box<FeatureMap>,
    /// Each point's block.
    block_of: [u8; INDICES],
    pub blocks_across: usize,
    /// The moves since the start, each with the points that it affects. The first `applied` are in the features.
    path: Vec<(Color, Star)>,
    applied: usize,
    /// A stack of all the blocks: for the start, and after each move that has been applied.
    blocks: Vec<FeatureSums>,
    replaced: Vec<Replaced>,
}

impl Accumulator {
    #[inline(always)]
    pub fn new<S: Backend>(simd: S, packed: &PackedWeights, position: &Position) -> Self {
        let size = position.size();
        let blocks_across = blocks_across(size);
        let mut map: Box<FeatureMap> = bytemuck::zeroed_box();
        let mut block_of = [0; INDICES];
        let mut blocks = Vec::with_capacity(USUAL_PLIES * blocks_across.pow(2));
        blocks.resize(blocks_across.pow(2), FeatureSums::ZERO);
        let mut offsets = StoneOffsets::EMPTY;
        position.for_each_stone(|point, color| offsets.add(point, color));
        for point in position.stones.empties().iter() {
            let indices = offsets.pattern_indices(point, size);
            let features = features(simd, packed, indices);
            map.pattern_indices[point.index()] = indices;
            map.features[place(point)] = features;
            block_of[point.index()] = block(point, size) as u8;
            blocks[block(point, size)].add(simd, simd.i8x64(&features.0));
        }
        let (path, replaced) = (Vec::with_capacity(4 * USUAL_PLIES), Vec::with_capacity(USUAL_PLIES));
        Accumulator { map, block_of, blocks_across, path, applied: 0, blocks, replaced }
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
            self.applied -= 1;
            let replaced = &self.replaced[self.applied];
            let map = &mut *self.map;
            for (old, (member, point)) in replaced.iter().zip(affected.members()) {
                map.pattern_indices[point.index()].0 -= INDEX_DELTAS[member] << color as u8;
                map.features[place(point)] = *old;
            }
            map.features[place(affected.center())] = replaced[MAX_AFFECTED];
        }
    }

    /// Brings the features up to the end of the path.
    #[inline(always)]
    pub fn update<S: Backend>(&mut self, simd: S, packed: &PackedWeights) {
        let count = self.blocks_across.pow(2);
        if self.replaced.len() < self.path.len() {
            self.grow();
        }
        let map = &mut *self.map;
        for &(color, affected) in &self.path[self.applied..] {
            let (before, blocks) = self.blocks[self.applied * count..][..2 * count].split_at_mut(count);
            blocks.copy_from_slice(before);
            let replaced = &mut self.replaced[self.applied];
            for (old, (member, point)) in replaced.iter_mut().zip(affected.members()) {
                let indices = &mut map.pattern_indices[point.index()];
                indices.0 += INDEX_DELTAS[member] << color as u8;
                let new = features(simd, packed, *indices);
                *old = replace(simd, map, &mut blocks[usize::from(self.block_of[point.index()])], point, new);
            }
            let center = affected.center();
            let block = &mut blocks[usize::from(self.block_of[center.index()])];
            replaced[MAX_AFFECTED] = replace(simd, map, block, center, FeatureVector::ZERO);
            self.applied += 1;
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.replaced.resize(self.path.len(), [FeatureVector::ZERO; _]);
        self.blocks.resize((self.path.len() + 1) * self.blocks_across.pow(2), FeatureSums::ZERO);
    }

    /// The blocks after the moves that have been applied.
    #[inline(always)]
    pub fn blocks(&self) -> &[FeatureSums] {
        let count = self.blocks_across.pow(2);
        &self.blocks[self.applied * count..][..count]
    }
}

/// Gives `point`, which lies in `block`, its new features, and returns the old.
#[inline(always)]
fn replace<S: Backend>(
    simd: S,
    map: &mut FeatureMap,
    block: &mut FeatureSums,
    point: Point,
    new: FeatureVector,
) -> FeatureVector {
    let old = std::mem::replace(&mut map.features[place(point)], new);
    // No feature is negative, so the change fits in a byte.
    block.add(simd, simd.i8x64(&new.0) - simd.i8x64(&old.0));
    old
}
