//! A weight for each square, which changes as the board fills.

use std::fmt;

use super::{Evaluator, TableError};
use crate::othello::{Bitboard, Board, Score, Square};
use crate::simd::Simd;

/// The most that a table's weights may add up to, in discs, so that no board passes ±64.
const MOST_IN_ALL: f64 = 63.0;

/// The worth of a disc on each kind of square, in discs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SquareWeights {
    /// A corner.
    pub corner: f64,
    /// Beside a corner, on the edge, such as b1.
    pub c_square: f64,
    /// Beside a corner, on the diagonal, such as b2.
    pub x_square: f64,
    /// The rest of the edge.
    pub edge: f64,
    /// Any other square.
    pub inner: f64,
}

impl From<SquareWeights> for [f64; 64] {
    fn from(weights: SquareWeights) -> [f64; 64] {
        by_quarter(|column, row| match (column.min(row), column.max(row)) {
            (0, 0) => weights.corner,
            (0, 1) => weights.c_square,
            (1, 1) => weights.x_square,
            (0, _) => weights.edge,
            _ => weights.inner,
        })
    }
}

/// A whole board from one quarter, which is given by its distance from the corner each way.
fn by_quarter(weight: impl Fn(usize, usize) -> f64) -> [f64; 64] {
    std::array::from_fn(|i| weight((i % 8).min(7 - i % 8), (i / 8).min(7 - i / 8)))
}

/// Adds up a weight for each of the mover's discs, less the opponent's.
///
/// Each square has an opening weight and an ending weight, which are interpolated as the board fills (a tapered
/// evaluation).
///
/// ```
/// use dawnstone::othello::{Position, SquareWeights, Table};
///
/// let weights = SquareWeights { corner: 5.0, x_square: -2.0, inner: 0.25, ..Default::default() };
/// let table = Table::new(weights, weights)?;
/// let after_f5: Position = "f5".parse()?;
/// assert_eq!(after_f5.board().evaluate(&table).discs(), -0.75);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Table {
    /// For each row and each set of discs on it, their opening and ending weights in hundredths.
    rows: Box<[[[i16; 2]; 256]; 8]>,
}

impl Table {
    /// A table from [`SquareWeights`], or from 64 weights from a1 along the rows, for each phase.
    ///
    /// Weights are rounded to hundredths of a disc. If the absolute values of either phase add up to more than 63
    /// discs, the whole table is first scaled down to that sum. If no weight reaches 0.1, the table is scaled up until
    /// the largest is 1.
    pub fn new(opening: impl Into<[f64; 64]>, ending: impl Into<[f64; 64]>) -> Result<Table, TableError> {
        let phases = [opening.into(), ending.into()];
        match phases.as_flattened().iter().find(|weight| !weight.is_finite()) {
            Some(&weight) => Err(TableError::Weight(weight)),
            None => Ok(Table::from_finite(phases)),
        }
    }

    /// The standard weighted heuristic of the Othello literature, the same in every phase.
    pub fn swh() -> Table {
        const QUARTER: [[f64; 4]; 4] = [
            [1.00, -0.25, 0.10, 0.05],
            [-0.25, -0.25, 0.01, 0.01],
            [0.10, 0.01, 0.05, 0.02],
            [0.05, 0.01, 0.02, 0.01],
        ];
        Table::from_finite([by_quarter(|column, row| QUARTER[row][column]); 2])
    }

    fn from_finite(phases: [[f64; 64]; 2]) -> Table {
        let mean = |weights: [f64; 64]| weights.iter().map(|weight| weight.abs() / 64.0).sum::<f64>();
        let scale = 100.0 * (MOST_IN_ALL / 64.0 / mean(phases[0]).max(mean(phases[1]))).min(1.0);
        let largest = phases.as_flattened().iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        let scale = if largest.is_normal() && largest < 0.1 { 100.0 / largest } else { scale };
        let sum = |row: usize, discs: usize, weights: &[f64; 64]| -> i16 {
            let weight = |square: Square| (weights[row * 8 + square.index()] * scale).round() as i16;
            Bitboard(discs as u64).iter().map(weight).sum()
        };
        let row =
            |row| std::array::from_fn(|discs| phases.each_ref().map(|weights| sum(row, discs, weights)));
        Table { rows: Box::new(std::array::from_fn(row)) }
    }
}

/// Corners matter early and discs late; the squares beside a corner give it away.
impl Default for Table {
    fn default() -> Table {
        let opening = SquareWeights { corner: 6.0, c_square: -1.2, x_square: -3.0, edge: 0.1, inner: -0.15 };
        let ending = SquareWeights { corner: 3.0, c_square: 0.3, x_square: -0.3, edge: 0.6, inner: 0.15 };
        Table::from_finite([opening.into(), ending.into()])
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..64).map(|i| self.rows[i / 8][1 << (i % 8)])).finish()
    }
}

impl Evaluator for Table {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, _: S, board: Board) -> Score {
        let (mine, theirs) = (board.mover.to_le_bytes(), board.opponent.to_le_bytes());
        let mut sums = [0; 2];
        for (row, weights) in self.rows.iter().enumerate() {
            let (mine, theirs) = (weights[usize::from(mine[row])], weights[usize::from(theirs[row])]);
            sums = [0, 1].map(|phase| sums[phase] + i32::from(mine[phase]) - i32::from(theirs[phase]));
        }
        let empties = board.empties().len().min(60) as i32;
        Score((sums[0] * empties + sums[1] * (60 - empties)) / 60)
    }
}
