//! A network's weights, packed for inference.

use bytemuck::{Pod, Zeroable, cast};

use super::Perspective;
use super::layout::{DENSE_ROWS, FEATURES, FIRST_BIASES, HIDDEN};
use super::line_pattern::{PATTERN_INDICES, embedding_index};
use crate::game::Color;

/// A number for each feature of a point: black's, then white's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct FeatureVector(pub [i8; 2 * FEATURES]);

impl FeatureVector {
    pub const ZERO: FeatureVector = FeatureVector([0; _]);

    /// The vector whose numbers are `own` for `color`, and `other` for the other side.
    #[inline(always)]
    pub fn of(color: Color, own: [i8; FEATURES], other: [i8; FEATURES]) -> FeatureVector {
        cast(if color == Color::Black { [own, other] } else { [other, own] })
    }
}

/// A vector for each line-pattern index. The length is a power of two, which spares the bounds check.
pub struct EmbeddingTable(Box<[FeatureVector; PATTERN_INDICES.next_power_of_two()]>);

impl EmbeddingTable {
    fn new(lookup: impl Fn(u16) -> FeatureVector) -> EmbeddingTable {
        let mut vectors: Box<[FeatureVector; PATTERN_INDICES.next_power_of_two()]> = bytemuck::zeroed_box();
        for (vector, pattern_index) in vectors.iter_mut().zip(0..PATTERN_INDICES as u16) {
            *vector = lookup(pattern_index);
        }
        EmbeddingTable(vectors)
    }

    #[inline(always)]
    pub fn get(&self, pattern_index: u16) -> &FeatureVector {
        &self.0[usize::from(pattern_index) % self.0.len()]
    }
}

/// The dense layers of one perspective.
#[repr(C, align(64))]
pub struct Dense {
    /// The layers' rows, interleaved in pairs, since one multiply-add instruction takes two inputs.
    pub interleaved: [[[i16; 16]; HIDDEN / 8]; FIRST_BIASES / 2],
    pub rows: [[i16; HIDDEN]; DENSE_ROWS],
}

impl Dense {
    fn new(rows: [[i16; HIDDEN]; DENSE_ROWS]) -> Dense {
        let interleave = |pair: usize| -> [[i16; 2]; HIDDEN] {
            std::array::from_fn(|unit| [rows[2 * pair][unit], rows[2 * pair + 1][unit]])
        };
        Dense { interleaved: std::array::from_fn(|pair| cast(interleave(pair))), rows }
    }
}

pub struct PackedWeights {
    pub features: EmbeddingTable,
    /// By the side to move.
    pub gates: [EmbeddingTable; 2],
    /// One for each perspective, so that colours which share a perspective share its place in the cache too.
    dense: Vec<Dense>,
}

impl PackedWeights {
    pub fn new(perspectives: [&Perspective; 2]) -> PackedWeights {
        let embedding = |color: Color, pattern_index| -> [[i8; FEATURES]; 3] {
            cast(perspectives[color as usize].embeddings[embedding_index(color, pattern_index)])
        };
        let gates = |mover| {
            EmbeddingTable::new(|pattern_index| {
                let [_, own, other] = embedding(mover, pattern_index);
                FeatureVector::of(mover, own, other)
            })
        };
        let shared = usize::from(std::ptr::eq(perspectives[0], perspectives[1]));
        PackedWeights {
            features: EmbeddingTable::new(|pattern_index| {
                cast([embedding(Color::Black, pattern_index)[0], embedding(Color::White, pattern_index)[0]])
            }),
            gates: [gates(Color::Black), gates(Color::White)],
            dense: perspectives[shared..].iter().map(|perspective| Dense::new(perspective.dense)).collect(),
        }
    }

    #[inline(always)]
    pub fn dense(&self, mover: Color) -> &Dense {
        &self.dense[(mover as usize).min(self.dense.len() - 1)]
    }
}
