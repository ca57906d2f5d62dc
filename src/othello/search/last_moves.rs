//! The last two empty squares, where listing legal moves costs more than trying each square.

use crate::othello::rays::{self, RAYS};
use crate::othello::{Board, Square};
use crate::simd::Simd;

/// For a move at a place on a full line where the mover holds `discs`: twice the discs it flips there.
static DOUBLE_FLIPS: [[u8; 256]; 8] = {
    let mut table = [[0; 256]; 8];
    let mut i = 0;
    while i < 8 * 256 {
        let place = i / 256;
        let discs = (i % 256) as u32;
        let above = discs >> place >> 1;
        let below = discs & ((1 << place) - 1);
        let up = if above == 0 { 0 } else { above.trailing_zeros() };
        let down = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        table[place][discs as usize] = 2 * (up + down) as u8;
        i += 1;
    }
    table
};

/// For each square, the two diagonals through it.
static DIAGONALS: [[u64; 2]; 64] = {
    let mut table = [[0; 2]; 64];
    let mut square = 0;
    while square < 64 {
        let [up, down] = RAYS.0[square];
        table[square] = [up[2] | down[2], up[3] | down[3]];
        square += 1;
    }
    table
};

/// Twice the discs that the owner of `discs` flips by filling `square`, the last one.
#[inline(always)]
fn double_flips(discs: u64, square: Square) -> i32 {
    const COLUMN_A: u64 = 0x0101_0101_0101_0101;
    let (column, row) = (usize::from(square.column()), usize::from(square.row()));
    let [rising, falling] = DIAGONALS[square.index()];
    // A multiplication adds up shifted copies, which gathers a line's bits in the top byte.
    let by_column = |line: u64| (line.wrapping_mul(COLUMN_A) >> 56) as usize;
    let by_row = ((discs >> column & COLUMN_A).wrapping_mul(0x0102_0408_1020_4080) >> 56) as usize;
    i32::from(DOUBLE_FLIPS[column][usize::from((discs >> (8 * row)) as u8)])
        + i32::from(DOUBLE_FLIPS[column][by_column(discs & rising)])
        + i32::from(DOUBLE_FLIPS[column][by_column(discs & falling)])
        + i32::from(DOUBLE_FLIPS[row][by_row])
}

/// A null-window search of the board where the mover has `discs`, and the opponent all else but `square`.
#[inline(always)]
fn last_one(discs: u64, square: Square, alpha: i32) -> i32 {
    let if_placed = 2 * discs.count_ones() as i32 - 62;
    let gain = double_flips(discs, square);
    if gain != 0 {
        return if_placed + gain;
    }
    let if_left_empty = if if_placed > 0 { if_placed } else { if_placed - 2 };
    if if_left_empty <= alpha {
        return if_left_empty;
    }
    match double_flips(!discs, square) {
        0 => if_left_empty,
        loss => if_placed - 2 - loss,
    }
}

/// A null-window search of a board with exactly two empty squares.
#[inline(always)]
pub(super) fn last_two<S: Simd>(simd: S, nodes: &mut u64, board: Board, alpha: i32) -> i32 {
    let empty = board.empties().0;
    let a = Square::from_low_bits(empty.trailing_zeros());
    let b = Square::from_low_bits(63 - empty.leading_zeros());
    *nodes += 1;
    if let Some(score) = either_order(simd, nodes, board, a, b, alpha) {
        return score;
    }
    match either_order(simd, nodes, board.pass(), a, b, -alpha - 1) {
        Some(score) => -score,
        None => board.final_score(),
    }
}

/// `None` if the mover can play on neither square.
#[inline(always)]
fn either_order<S: Simd>(
    simd: S,
    nodes: &mut u64,
    board: Board,
    a: Square,
    b: Square,
    alpha: i32,
) -> Option<i32> {
    // Both are worked out before the first branch, so that a misprediction there wastes less.
    let flips_a = rays::flips(simd, board.mover, board.opponent, a);
    let flips_b = rays::flips(simd, board.mover, board.opponent, b);
    let (first, other, last) =
        std::hint::select_unpredictable(flips_a != 0, (flips_a, flips_b, b), (flips_b, 0, a));
    if first == 0 {
        return None;
    }
    *nodes += 1;
    let score = -last_one(board.opponent ^ first, last, -alpha - 1);
    if (score > alpha) | (other == 0) {
        return Some(score);
    }
    *nodes += 1;
    Some(score.max(-last_one(board.opponent ^ other, a, -alpha - 1)))
}
