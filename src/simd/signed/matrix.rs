//! A vector times a matrix, which is most of a dense layer.
//!
//! The matrix has a row for each few inputs, and in it each output's weights for those inputs lie side by side:
//!
//! ```text
//!     inputs     a b                 c d
//!     rows       a₀ b₀ a₁ b₁ …       c₀ d₀ c₁ d₁ …       output 0 is a·a₀ + b·b₀ + c·c₀ + d·d₀ + …
//! ```
//!
//! The loops use indices, since a lightly optimised build does not inline `zip`.

use super::{I8Lanes, I16Lanes, Signed, Signed512};

/// The products on one tier. These plain ones suit a tier that multiplies and adds neighbouring lanes in one instruction.
pub(crate) trait MatrixProducts: Signed + Signed512 {
    /// The product of bytes, four to a row, with `WIDTH` times eight outputs. No input may be negative.
    #[inline(always)]
    fn product_i8<const ROWS: usize, const WIDTH: usize>(
        self,
        inputs: &[[i8; 4]; ROWS],
        matrix: &[[[i8; 32]; WIDTH]; ROWS],
    ) -> [Self::I32x8; WIDTH] {
        product_by_fours(self, inputs, matrix)
    }

    /// `sums` plus the product of 16-bit numbers, two to a row, with `WIDTH` times sixteen outputs.
    #[inline(always)]
    fn add_product_i16<const WIDTH: usize>(
        self,
        mut sums: [Self::I32x16; WIDTH],
        inputs: &[[i16; 2]],
        matrix: &[[[i16; 32]; WIDTH]],
    ) -> [Self::I32x16; WIDTH] {
        let matrix = &matrix[..inputs.len()];
        for row in 0..inputs.len() {
            let pair = self.repeat_pair(inputs[row]);
            for part in 0..WIDTH {
                sums[part] = sums[part] + pair.dot_pairs(self.i16x32(&matrix[row][part]));
            }
        }
        sums
    }
}

/// The plain [`MatrixProducts::product_i8`].
#[inline(always)]
pub(super) fn product_by_fours<S: Signed, const ROWS: usize, const WIDTH: usize>(
    simd: S,
    inputs: &[[i8; 4]; ROWS],
    matrix: &[[[i8; 32]; WIDTH]; ROWS],
) -> [S::I32x8; WIDTH] {
    let mut sums = [simd.i32x8(&[0; 8]); WIDTH];
    for row in 0..ROWS {
        let four = simd.repeat_i8x4(inputs[row]);
        for part in 0..WIDTH {
            sums[part] = sums[part] + four.dot_fours(simd.i8x32(&matrix[row][part]));
        }
    }
    sums
}
