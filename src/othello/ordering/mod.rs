//! The solver's ordering network: it scores a move by how likely it is to give a *cheap* cutoff.
//!
//! Most moves of a cut node fail high, so the question is not which is best, but which has the smallest proof. The
//! network is fitted to the measured sizes of such proofs. It adds up an embedding for each of a move's
//! [features](features), and the score is the sum of the even lanes' ReLUs, less that of the odd lanes'.
//!
//! Near the end even that is too slow, and a linear model of the first few features takes over. A score is only ever
//! compared with another: no result depends on it.

pub(crate) mod features;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use features::{FEATURES, MoveFeatures, NEAR_END_FEATURES, NearEndFeatures};

use crate::simd::{I16Lanes, I32Lanes, Simd};
use crate::storage::envelope::Envelope;

/// The length of an embedding.
pub(crate) const WIDTH: usize = 16;
/// A move that scores this much more than another is e times as likely to be the one to try first.
pub(crate) const SCORE_UNIT: i32 = 512;

/// ```text
/// "DAWNOORD"  version:u32  near-end weights:i16  embeddings:i16  crc32:u32
/// ```
const ENVELOPE: Envelope = Envelope { name: "DAWNOORD", version: 1 };

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(32))]
pub(crate) struct Embedding(pub [i16; WIDTH]);

/// The tables' lengths are powers of two, so that a mask can stand in for a check of each index.
#[derive(PartialEq)]
pub(crate) struct OrderingNetwork {
    near_end: [i16; NEAR_END_FEATURES.next_power_of_two()],
    embeddings: Box<[Embedding; FEATURES.next_power_of_two()]>,
}

impl OrderingNetwork {
    pub const MAGIC: &[u8] = ENVELOPE.name.as_bytes();

    /// A network from the weight of each near-end feature, and then the embedding of each feature. Any that are missing
    /// are zero.
    pub fn new(mut weights: impl Iterator<Item = i16>) -> OrderingNetwork {
        let mut near_end = [0; _];
        near_end[..NEAR_END_FEATURES].fill_with(|| weights.next().unwrap_or_default());
        let mut embeddings = vec![Embedding::default(); FEATURES.next_power_of_two()];
        for embedding in &mut embeddings[..FEATURES] {
            embedding.0.fill_with(|| weights.next().unwrap_or_default());
        }
        let embeddings = embeddings.try_into().ok().expect("the vector has the array's length");
        OrderingNetwork { near_end, embeddings }
    }

    pub fn built_in() -> &'static OrderingNetwork {
        static BUILT_IN: LazyLock<OrderingNetwork> = LazyLock::new(|| {
            OrderingNetwork::from_bytes(include_bytes!("../../../assets/othello-ordering.network"))
                .expect("the built-in ordering network is sound")
        });
        &BUILT_IN
    }

    /// `None` if the bytes are not a whole ordering network.
    pub fn from_bytes(bytes: &[u8]) -> Option<OrderingNetwork> {
        let contents = ENVELOPE.open(bytes).ok()?;
        let weights = contents.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
        (contents.len() == 2 * (NEAR_END_FEATURES + WIDTH * FEATURES)).then(|| OrderingNetwork::new(weights))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut weights = self.near_end[..NEAR_END_FEATURES].to_vec();
        for embedding in &self.embeddings[..FEATURES] {
            weights.extend(embedding.0);
        }
        let contents: Vec<u8> = weights.into_iter().flat_map(i16::to_le_bytes).collect();
        ENVELOPE.seal(&[&contents])
    }

    /// A move's ordering score. Higher is tried sooner.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, features: MoveFeatures) -> i32 {
        let zero = simd.i16x16(&[0; WIDTH]);
        let mut accumulator = zero;
        for feature in features {
            accumulator = accumulator + simd.i16x16(&self.embeddings[feature % self.embeddings.len()].0);
        }
        accumulator.max(zero).dot_pairs(simd.repeat_i16x2([1, -1])).sum()
    }

    /// The same by the linear model.
    #[inline(always)]
    pub fn near_end_score(&self, [square, mobility, potential_mobility]: NearEndFeatures) -> i32 {
        let weight = |feature: usize| i32::from(self.near_end[feature % self.near_end.len()]);
        weight(square) + weight(mobility) + weight(potential_mobility)
    }
}
