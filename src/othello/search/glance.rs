//! Alpha-beta for a few plies, with no table: the tips of the tree, and the look that orders moves.

use super::INFINITY;
use super::children::by_preference;
use crate::othello::{Bitboard, Board, Evaluator, Score};
use crate::search::{Halted, Meter};
use crate::simd::{Simd, enter};

/// The score, in hundredths, of a board where the search stops.
#[inline(always)]
pub(in crate::othello) fn leaf_score<S: Simd>(simd: S, evaluator: &impl Evaluator, board: Board) -> i32 {
    if board.legal_moves_on(simd).is_empty() && board.pass().legal_moves_on(simd).is_empty() {
        return Score::from_discs(board.final_score()).0;
    }
    evaluator.evaluate(simd, board).0.clamp(1 - Score::MAX.0, Score::MAX.0 - 1)
}

/// The score of `board` at `depth`, or a bound on it outside the window.
#[inline(always)]
pub(super) fn glance<S: Simd, E: Evaluator>(
    simd: S,
    evaluator: &E,
    meter: &mut Meter,
    board: Board,
    depth: u32,
    window: (i32, i32),
) -> Result<i32, Halted> {
    meter.visit()?;
    if depth == 0 {
        return Ok(leaf_score(simd, evaluator, board));
    }
    glance_below(simd, evaluator, meter, board, depth, window)
}

pub(super) fn glance_below<S: Simd, E: Evaluator>(
    simd: S,
    evaluator: &E,
    meter: &mut Meter,
    board: Board,
    depth: u32,
    (alpha, beta): (i32, i32),
) -> Result<i32, Halted> {
    enter!(simd, {
        let legal = board.legal_moves_on(simd);
        if legal.is_empty() {
            return Ok(-glance(simd, evaluator, meter, board.pass(), depth - 1, (-beta, -alpha))?);
        }
        let mut best = -INFINITY;
        for square in by_preference(legal, [Bitboard::CORNERS, !board.risky_squares()]) {
            let child = board.play_on(simd, square);
            best = best.max(-glance(simd, evaluator, meter, child, depth - 1, (-beta, -alpha.max(best)))?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    })
}
