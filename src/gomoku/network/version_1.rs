//! The migration of weights from version 1 of the network, which had half the features and did not mix them.
//!
//! Its weights are a part of today's, so they keep their meaning when the rest are zero.

use std::array::from_fn;

use super::layout::*;

/// The features for each colour.
const NARROW: usize = 16;
pub(crate) const NARROW_EMBEDDING_SIZE: usize = 3 * NARROW;
pub(crate) const NARROW_DENSE_ROWS: usize = 124;

/// An embedding's three parts, each with zeros in the new lanes.
pub(crate) fn widen_embedding<T: Copy + Default>(old: &[T; NARROW_EMBEDDING_SIZE]) -> [T; EMBEDDING_SIZE] {
    from_fn(|lane| match (lane / FEATURES, lane % FEATURES) {
        (part, feature @ ..NARROW) => old[part * NARROW + feature],
        _ => T::default(),
    })
}

pub(crate) fn widen_dense<T: Copy + Default>(
    old: &[[T; HIDDEN]; NARROW_DENSE_ROWS],
) -> [[T; HIDDEN]; DENSE_ROWS] {
    /// Where the next of the old rows go.
    enum Part {
        Rows(usize),
        /// The first half of each row is for the mover's features, and the second for the other colour's.
        Split([usize; 2]),
    }
    let parts = [
        (NARROW, Part::Rows(FIRST_LAYER + SUM_INPUTS)),
        (NARROW / 2, Part::Rows(FIRST_LAYER + SQUARE_INPUTS)),
        (NARROW, Part::Rows(FIRST_LAYER + COLOR_INPUTS + SUM_INPUTS)),
        (NARROW / 2, Part::Rows(FIRST_LAYER + COLOR_INPUTS + SQUARE_INPUTS)),
        (HIDDEN, Part::Rows(SECOND_LAYER)),
        (HIDDEN, Part::Split([POLICY_LAYERS[0], POLICY_LAYERS[1]])),
        (6, Part::Rows(FIRST_BIASES)),
        (1, Part::Rows(SECOND_BIAS)),
        (2, Part::Split([POLICY_BIASES[0], POLICY_BIASES[1]])),
        (1, Part::Rows(VALUE_WEIGHTS)),
        (2, Part::Rows(RECENT_MOVE_BIASES)),
    ];
    let mut dense = [[T::default(); HIDDEN]; DENSE_ROWS];
    let mut old_rows = old.iter();
    for (count, part) in parts {
        for (offset, row) in old_rows.by_ref().take(count).enumerate() {
            match part {
                Part::Rows(first) => dense[first + offset] = *row,
                Part::Split(firsts) => {
                    for (first, half) in firsts.into_iter().zip(row.chunks(NARROW)) {
                        dense[first + offset][..NARROW].copy_from_slice(half);
                    }
                }
            }
        }
    }
    dense
}
