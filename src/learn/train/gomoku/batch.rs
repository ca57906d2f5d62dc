//! The network for the length of one batch.
//!
//! The forward pass of everything sparse is the engine's own, in integers, so training is quantisation-aware: the weights
//! learn to allow for rounding and saturation. The backward pass goes straight through both.

use std::array::from_fn;

use super::model::Model;
use crate::game::Color;
use crate::gomoku::network::Perspective;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::line_pattern::{LINE_PATTERNS, PATTERN_INDICES, embedding_index};
use crate::gomoku::network::packed::PackedWeights;

/// The gradients of a line pattern's features, and of its gates for the same colour and for the other.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct EmbeddingGradients(pub [[f32; FEATURES]; 3]);

const ZERO: EmbeddingGradients = EmbeddingGradients([[0.0; FEATURES]; 3]);

/// The widest layers with a row for each output, which the backward pass reads faster.
#[repr(C, align(64))]
pub struct Transposed {
    pub first_layer: [[f32; INPUTS]; HIDDEN],
    pub threat_layer: [[f32; FEATURES]; THREAT_UNITS],
}

impl Transposed {
    fn of(model: &Model) -> Transposed {
        let weight = |row: usize, lane: usize| model.dense[row].values()[lane];
        Transposed {
            first_layer: from_fn(|unit| from_fn(|input| weight(FIRST_LAYER + input, unit))),
            threat_layer: from_fn(|unit| {
                from_fn(|input| weight(THREAT_LAYER + input / 2, input % 2 * THREAT_UNITS + unit))
            }),
        }
    }
}

pub struct Batch<'a> {
    pub models: &'a mut [Model],
    perspectives: Vec<Perspective>,
    pub packed: PackedWeights,
    pub transposed: Vec<Transposed>,
    /// One for each embedding of each perspective in turn.
    gradients: Vec<EmbeddingGradients>,
    is_used: Vec<bool>,
    /// The place in `gradients`, by line-pattern index and colour.
    slots: Vec<[u16; 2]>,
}

impl<'a> Batch<'a> {
    pub fn new(models: &'a mut [Model]) -> Self {
        let perspectives: Vec<_> = models.iter().map(Model::perspective).collect();
        let slot = |index: usize, color| {
            (Perspective::index(color, models.len()) * LINE_PATTERNS + embedding_index(color, index as u16))
                as u16
        };
        Batch {
            slots: (0..PATTERN_INDICES)
                .map(|index| [slot(index, Color::Black), slot(index, Color::White)])
                .collect(),
            gradients: vec![ZERO; models.len() * LINE_PATTERNS],
            is_used: vec![false; models.len() * LINE_PATTERNS],
            transposed: models.iter().map(Transposed::of).collect(),
            packed: PackedWeights::new(&perspectives),
            perspectives,
            models,
        }
    }

    /// The index of the perspective of `color`.
    #[inline(always)]
    pub fn perspective(&self, color: Color) -> usize {
        Perspective::index(color, self.models.len())
    }

    #[inline(always)]
    pub fn embedding_gradients(&mut self, color: Color, pattern_index: u16) -> &mut [[f32; FEATURES]; 3] {
        let slot = usize::from(self.slots[usize::from(pattern_index)][color as usize]);
        self.is_used[slot] = true;
        &mut self.gradients[slot].0
    }

    /// The optimiser's step, which begins the next batch. `rate_scale` multiplies the learning rates.
    #[inline(always)]
    pub fn step(&mut self, rate_scale: f32) {
        for (number, model) in self.models.iter_mut().enumerate() {
            let slots = number * LINE_PATTERNS..(number + 1) * LINE_PATTERNS;
            model.step(&self.gradients[slots.clone()], &self.is_used[slots], rate_scale);
            model.quantise(&mut self.perspectives[number]);
            self.transposed[number] = Transposed::of(model);
        }
        self.packed.update(&self.perspectives);
        self.gradients.fill(ZERO);
        self.is_used.fill(false);
    }
}
