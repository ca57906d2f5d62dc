//! Plain alpha-beta for a few plies, with no transposition table. It searches the last ply of the midgame
//! search, and scores moves for move ordering.

use super::move_picker::by_preference;
use super::{INFINITY, Node};
use crate::othello::Bitboard;
use crate::othello::eval::Incremental;
use crate::othello::parameters::*;
use crate::search::counters::{self, Routine};
use crate::search::{Halted, Meter};
use crate::simd::{Simd, enter};

#[derive(Clone, Copy)]
pub(in crate::othello) struct ShallowSearch<S, E> {
    pub simd: S,
    pub evaluator: E,
}

impl<S: Simd, E: Incremental> ShallowSearch<S, E> {
    /// The score of the move that leads to `child`, for ordering the moves of a node whose bound is `alpha`.
    #[inline(always)]
    pub(super) fn score_move(
        self,
        meter: &mut Meter,
        child: &Node<E>,
        depth: u32,
        alpha: i32,
    ) -> Result<i32, Halted> {
        Ok(-self.search(meter, child, depth, -INFINITY, ordering_margin() - alpha)?)
    }

    /// The score of `node` at `depth`, or a bound on it outside the window.
    #[inline(always)]
    fn search(
        self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halted> {
        meter.visit()?;
        if depth == 0 {
            return Ok(node.static_eval_inlined(self.simd, self.evaluator));
        }
        self.search_moves(meter, node, depth, alpha, beta)
    }

    /// The same for a node that is already counted, and is not a leaf.
    pub fn search_moves(
        self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
        beta: i32,
    ) -> Result<i32, Halted> {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Shallow, depth);
            let legal = node.board.legal_moves_on(simd);
            let mut squares = by_preference(legal, [Bitboard::CORNERS, !node.board.risky_squares()]);
            // A pass goes through the same loop as a move, so that the evaluator is inlined only once.
            let mut child = match squares.next() {
                Some(square) => node.play(simd, square),
                None => node.pass(simd),
            };
            let mut best = -INFINITY;
            loop {
                let score = -self.search(meter, &child, depth - 1, -beta, -alpha.max(best))?;
                best = best.max(score);
                match squares.next() {
                    Some(square) if best < beta => child = node.play(simd, square),
                    _ => return Ok(best),
                }
            }
        })
    }
}
