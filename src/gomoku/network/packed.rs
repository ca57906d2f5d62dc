//! A network's weights, packed for inference.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast};

use super::Perspective;
use super::layout::*;
use super::line_pattern::{PATTERN_INDICES, embedding_index};
use crate::game::Color;

/// A number for each feature of a point: black's, then white's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct FeatureVector(pub [i8; 2 * FEATURES]);

impl FeatureVector {
    pub const ZERO: FeatureVector = FeatureVector([0; _]);

    /// The vector whose numbers are `own` for `color`, and `other` for the other side.
    #[inline(always)]
    pub fn of(color: Color, own: [i8; FEATURES], other: [i8; FEATURES]) -> FeatureVector {
        cast(black_first(color, [own, other]))
    }
}

/// Turns the halves of `color` and of the other side into black's and white's, and back again.
#[inline(always)]
pub(crate) fn black_first<T>(color: Color, [own, other]: [T; 2]) -> [T; 2] {
    if color == Color::Black { [own, other] } else { [other, own] }
}

/// A vector for each line-pattern index.
pub(crate) struct EmbeddingTable(Box<[FeatureVector; PATTERN_INDICES]>);

impl EmbeddingTable {
    #[inline(always)]
    pub fn get(&self, pattern_index: u16) -> &FeatureVector {
        &self.0[usize::from(pattern_index).min(PATTERN_INDICES - 1)]
    }
}

/// A dense layer's rows, interleaved in pairs, since one multiply-add instruction takes two inputs.
pub type Interleaved = [i16; 32];

/// The weights of one colour, besides its embeddings. Those of mixed features have black's lanes first.
#[repr(C, align(64))]
pub(crate) struct Dense {
    pub interleaved: [[Interleaved; HIDDEN / 16]; THREAT_LAYER / 2],
    pub threat_layer: [Interleaved; FEATURES / 2],
    /// In the units of that layer's sums.
    pub threat_bias: [i32; THREAT_UNITS],
    pub mix_weights: FeatureVector,
    pub mix_bias: [i16; FEATURES],
    pub rows: [[i16; HIDDEN]; DENSE_ROWS],
}

impl Dense {
    fn new(color: Color, rows: &[[i16; HIDDEN]; DENSE_ROWS]) -> Dense {
        let interleave = |pair: usize| -> [[i16; 2]; HIDDEN] {
            from_fn(|unit| [rows[2 * pair][unit], rows[2 * pair + 1][unit]])
        };
        let threat_row = |pair: usize| -> Interleaved {
            from_fn(|lane| rows[THREAT_LAYER + pair][lane % 2 * THREAT_UNITS + lane / 2])
        };
        let threat_layer: [Interleaved; FEATURES / 2] = from_fn(threat_row);
        let mix_weights = |row: usize| rows[MIX_WEIGHTS + row].map(|weight| as_gate(weight.into()));
        let mix_bias = rows[MIX_BIAS].map(|bias| bias.saturating_mul((MIXED_UNIT / UNIT) as i16));
        Dense {
            interleaved: from_fn(|pair| cast(interleave(pair))),
            threat_layer: cast(black_first::<[Interleaved; FEATURES / 4]>(color, cast(threat_layer))),
            threat_bias: from_fn(|unit| i32::from(rows[THREAT_BIAS][unit]) * MIXED_UNIT),
            mix_weights: FeatureVector::of(color, mix_weights(0), mix_weights(1)),
            mix_bias: cast(black_first::<[i16; FEATURES / 2]>(color, cast(mix_bias))),
            rows: *rows,
        }
    }
}

/// A number of a dense layer, in the unit of gates.
#[inline(always)]
pub fn as_gate(number: i32) -> i8 {
    ((number * GATE_UNIT + UNIT / 2) >> UNIT.ilog2()).clamp(-127, 127) as i8
}

pub(crate) struct PackedWeights {
    pub features: EmbeddingTable,
    /// By the colour that plays on the point.
    pub gates: [EmbeddingTable; 2],
    pub dense: [Box<Dense>; 2],
}

impl PackedWeights {
    /// The first of `perspectives` is black's, and the last white's.
    pub fn new(perspectives: &[Perspective]) -> PackedWeights {
        let table = || EmbeddingTable(bytemuck::zeroed_box());
        let dense = [Color::Black, Color::White]
            .map(|color| Box::new(Dense::new(color, &Perspective::of(color, perspectives).dense)));
        let mut packed = PackedWeights { features: table(), gates: [table(), table()], dense };
        packed.fill_tables(perspectives);
        packed
    }

    /// Takes on other weights, in the same memory.
    pub fn update(&mut self, perspectives: &[Perspective]) {
        for (dense, color) in self.dense.iter_mut().zip([Color::Black, Color::White]) {
            **dense = Dense::new(color, &Perspective::of(color, perspectives).dense);
        }
        self.fill_tables(perspectives);
    }

    fn fill_tables(&mut self, perspectives: &[Perspective]) {
        for index in 0..PATTERN_INDICES {
            let embedding = |color| -> [[i8; FEATURES]; 3] {
                cast(Perspective::of(color, perspectives).embeddings[embedding_index(color, index as u16)])
            };
            let [black, black_own, black_other] = embedding(Color::Black);
            let [white, white_own, white_other] = embedding(Color::White);
            self.features.0[index] = cast([black, white]);
            self.gates[0].0[index] = FeatureVector::of(Color::Black, black_own, black_other);
            self.gates[1].0[index] = FeatureVector::of(Color::White, white_own, white_other);
        }
    }
}
