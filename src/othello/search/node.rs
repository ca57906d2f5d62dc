//! A board, with what a network keeps up to date about it.

use crate::othello::network::patterns::Patterns;
use crate::othello::{Board, Evaluator, Move, Score, Square};
use crate::simd::{Simd, enter};

#[derive(Clone, Copy)]
pub(in crate::othello) struct Node {
    pub board: Board,
    /// Left at zero for any other evaluator.
    patterns: Patterns,
}

/// An evaluator, inside a search on one tier.
pub(in crate::othello) struct Judge<'a, S, E> {
    pub simd: S,
    pub evaluator: &'a E,
}

impl<S: Copy, E> Clone for Judge<'_, S, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Copy, E> Copy for Judge<'_, S, E> {}

impl<S: Simd, E: Evaluator> Judge<'_, S, E> {
    #[inline(always)]
    fn node_with(self, board: Board, patterns: impl FnOnce() -> Patterns) -> Node {
        Node {
            board,
            patterns: if self.evaluator.as_network().is_some() { patterns() } else { Patterns::ZERO },
        }
    }

    #[inline(always)]
    pub fn node(self, board: Board) -> Node {
        self.node_with(
            board,
            #[inline(always)]
            || Patterns::of(self.simd, board),
        )
    }

    /// The node for `child`, which is the board after a move on `square`.
    #[inline(always)]
    pub fn child(self, node: &Node, square: Square, child: Board) -> Node {
        let flips = node.board.opponent() ^ child.mover();
        self.node_with(
            child,
            #[inline(always)]
            || node.patterns.after(self.simd, square, flips),
        )
    }

    #[inline(always)]
    pub fn after(self, node: &Node, mv: Move, child: Board) -> Node {
        match mv {
            Move::Place(square) => self.child(node, square, child),
            Move::Pass => self.pass(node),
        }
    }

    #[inline(always)]
    pub fn play(self, node: &Node, square: Square) -> Node {
        self.child(node, square, node.board.play_on(self.simd, square))
    }

    #[inline(always)]
    pub fn pass(self, node: &Node) -> Node {
        self.node_with(
            node.board.pass(),
            #[inline(always)]
            || node.patterns.passed(self.simd),
        )
    }

    /// [`leaf`](Self::leaf) as a function of its own, for callers that need not each have a copy.
    #[inline(always)]
    pub fn leaf_alone(self, node: &Node) -> i32 {
        enter!(self.simd, self.leaf(node))
    }

    /// The score, in hundredths, of a node where the search stops.
    #[inline(always)]
    pub fn leaf(self, Node { board, patterns }: &Node) -> i32 {
        let (simd, board) = (self.simd, *board);
        let guess = match self.evaluator.as_network() {
            Some(network) => network.score(simd, board, patterns),
            None if board.legal_moves_on(simd).is_empty() && board.pass().legal_moves_on(simd).is_empty() => {
                None
            }
            None => Some(self.evaluator.evaluate(simd, board).0.clamp(1 - Score::MAX.0, Score::MAX.0 - 1)),
        };
        guess.unwrap_or(Score::from_discs(board.final_score()).0)
    }
}
