//! A node of the search tree: a board, and the evaluator's incremental state for it.

use crate::othello::eval::{Incremental, IncrementalState};
use crate::othello::{Board, Move, Square};
use crate::simd::{Simd, enter};

pub(in crate::othello) struct Node<E: Incremental> {
    pub board: Board,
    state: E::State,
}

impl<E: Incremental> Node<E> {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, board: Board) -> Self {
        Node { board, state: E::State::from_scratch(simd, board) }
    }

    /// The node for `board`, which a move on `square` leads to.
    #[inline(always)]
    pub fn child<S: Simd>(&self, simd: S, square: Square, board: Board) -> Self {
        let flips = self.board.opponent() ^ board.mover();
        Node { board, state: self.state.after_move(simd, square, flips) }
    }

    /// [`child`](Self::child), for a move that may be a pass.
    #[inline(always)]
    pub fn after<S: Simd>(&self, simd: S, mv: Move, board: Board) -> Self {
        match mv {
            Move::Place(square) => self.child(simd, square, board),
            Move::Pass => self.pass(simd),
        }
    }

    #[inline(always)]
    pub fn play<S: Simd>(&self, simd: S, square: Square) -> Self {
        self.child(simd, square, self.board.play_on(simd, square))
    }

    #[inline(always)]
    pub fn pass<S: Simd>(&self, simd: S) -> Self {
        Node { board: self.board.pass(), state: self.state.after_pass(simd) }
    }

    /// The static evaluation, in hundredths. It is a call, so that its many callers share one copy of the network.
    #[inline(always)]
    pub fn static_eval<S: Simd>(&self, simd: S, evaluator: E) -> i32 {
        enter!(simd, self.static_eval_inlined(simd, evaluator))
    }

    /// [`static_eval`](Self::static_eval), for the hottest loops.
    #[inline(always)]
    pub fn static_eval_inlined<S: Simd>(&self, simd: S, evaluator: E) -> i32 {
        evaluator.static_eval(simd, self.board, &self.state)
    }
}
