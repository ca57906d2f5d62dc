//! Playing out a won position, so that a line can be shown to its five.

use super::board::Board;
use super::pattern::Threat;
use super::{Point, Position, Weights};
use crate::game::{Color, Game};
use crate::search::{Budget, Limits};
use crate::simd::Backend;

/// Carries `line` on from `start` for as long as `winner` has a five or a win by fours.
pub(super) fn finish<S: Backend>(
    simd: S,
    start: &Position,
    weights: &Weights,
    winner: Color,
    line: &mut Vec<Point>,
) {
    let mut position = start.clone();
    if line.iter().any(|&point| position.try_play(point).is_err()) {
        return;
    }
    // Each search here is a quick one, with a limit of its own.
    let limits = Limits::default();
    let budget = Budget::new(&limits);
    while position.outcome().is_none() {
        let mut board = Board::new(simd, &position, weights);
        let mover = board.turn();
        let five = |color| board.points(color, Threat::Five).iter().find(|&point| !board.is_forbidden(point));
        let next: Vec<Point> = if let Some(point) = five(mover).or_else(|| five(!mover)) {
            vec![point]
        } else if mover == winner {
            let Ok(Some(chain)) = board.quick_fours(&mut budget.meter()) else { return };
            chain.moves().collect()
        } else if board.count(winner, Threat::Five) > 0 {
            // The block is forbidden, so any move will do.
            position.moves().into_iter().take(1).collect()
        } else {
            // Nothing holds out longer than ignoring the threat.
            let Ok(Some(danger)) = board.danger(&mut budget.meter()) else { return };
            position.moves().into_iter().filter(|&point| !danger.defences.contains(point)).take(1).collect()
        };
        if next.is_empty() || next.iter().any(|&point| position.try_play(point).is_err()) {
            return;
        }
        line.extend(next);
    }
}
