//! Alpha-beta for a few plies, with no table: the tips of the tree, and the look that orders moves.

use super::INFINITY;
use super::children::by_preference;
use super::node::{Judge, Node};
use crate::othello::{Bitboard, Evaluator};
use crate::search::{Halted, Meter};
use crate::simd::{Simd, enter};

impl<S: Simd, E: Evaluator> Judge<'_, S, E> {
    /// The score of `node` at `depth`, or a bound on it outside the window.
    #[inline(always)]
    pub(super) fn glance(
        self,
        meter: &mut Meter,
        node: &Node,
        depth: u32,
        window: (i32, i32),
    ) -> Result<i32, Halted> {
        meter.visit()?;
        if depth == 0 { Ok(self.leaf(node)) } else { self.glance_below(meter, node, depth, window) }
    }

    pub(in crate::othello) fn glance_below(
        self,
        meter: &mut Meter,
        node: &Node,
        depth: u32,
        (alpha, beta): (i32, i32),
    ) -> Result<i32, Halted> {
        enter!(self.simd, {
            let legal = node.board.legal_moves_on(self.simd);
            let mut squares = by_preference(legal, [Bitboard::CORNERS, !node.board.risky_squares()]);
            let mut child = match squares.next() {
                Some(square) => self.play(node, square),
                None => self.pass(node),
            };
            let mut best = -INFINITY;
            loop {
                best = best.max(-self.glance(meter, &child, depth - 1, (-beta, -alpha.max(best)))?);
                match squares.next() {
                    Some(square) if best < beta => child = self.play(node, square),
                    _ => return Ok(best),
                }
            }
        })
    }
}
