//! An evaluator as the search uses it: with a state that each move updates, so that no leaf is read from scratch.

use super::Evaluator;
use crate::othello::network::ProbCutSigmas;
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::simd::Simd;

/// What an evaluator keeps beside each board of a search. Like the board, it is copied and never unmade.
pub trait IncrementalState: Copy + Sync {
    fn from_scratch<S: Simd>(simd: S, board: Board) -> Self;

    /// The state after a move on `square` that flips `flips`.
    fn after_move<S: Simd>(&self, simd: S, square: Square, flips: Bitboard) -> Self;

    fn after_pass<S: Simd>(&self, simd: S) -> Self;
}

/// What [`Evaluator::incremental`] lends to a search. The search is compiled once for each of these types, so
/// `Network` and `&Network` share theirs. Scores are in hundredths of a disc.
pub trait Incremental: Copy + Send + Sync {
    type State: IncrementalState;

    /// Mixed into its transposition table keys. The solver's own entries have 0, and its midgame searches use a
    /// network, so one table can hold three kinds of score for a board.
    const KEY_SALT: u64;

    /// This evaluator, for the leaves of a search to `depth`.
    #[inline(always)]
    fn at_depth(self, _depth: u32) -> Self {
        self
    }

    /// The final score if the game is over, and otherwise an estimate that is short of ±64 discs.
    fn static_eval<S: Simd>(self, simd: S, board: Board, state: &Self::State) -> i32;

    /// [`Evaluator::promise`].
    fn ordering_score<S: Simd>(self, simd: S, board: Board, square: Square) -> i32;

    /// Its measured errors. Without them, the search prunes nothing on a guess.
    fn probcut_sigmas(&self) -> Option<&ProbCutSigmas>;

    /// The network that orders the solver's moves.
    fn solver_network<'a>(self) -> &'a Network
    where
        Self: 'a;
}

/// An evaluator that keeps no state, and reads each board afresh.
pub(super) struct Stateless<'a, E: ?Sized> {
    evaluator: &'a E,
    /// Whether the side that searches is to move at the leaves.
    is_searchers_turn: bool,
}

impl<'a, E: ?Sized> Stateless<'a, E> {
    #[inline(always)]
    pub fn new(evaluator: &'a E) -> Self {
        Stateless { evaluator, is_searchers_turn: false }
    }
}

impl<E: ?Sized> Clone for Stateless<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E: ?Sized> Copy for Stateless<'_, E> {}

impl<E: Evaluator + ?Sized> Incremental for Stateless<'_, E> {
    type State = ();

    const KEY_SALT: u64 = 2;

    #[inline(always)]
    fn at_depth(self, depth: u32) -> Self {
        Stateless { is_searchers_turn: depth.is_multiple_of(2), ..self }
    }

    #[inline(always)]
    fn static_eval<S: Simd>(self, simd: S, board: Board, _: &()) -> i32 {
        if board.legal_moves_on(simd).is_empty() && board.pass().legal_moves_on(simd).is_empty() {
            return Score::from_discs(board.final_score()).0;
        }
        let is_turned = E::ONE_SIDED && self.is_searchers_turn;
        let Score(score) = self.evaluator.evaluate(simd, if is_turned { board.pass() } else { board });
        let score = score.clamp(1 - Score::MAX.0, Score::MAX.0 - 1);
        if is_turned { -score } else { score }
    }

    #[inline(always)]
    fn ordering_score<S: Simd>(self, simd: S, board: Board, square: Square) -> i32 {
        self.evaluator.promise(simd, board, square).0.clamp(-Score::MAX.0, Score::MAX.0)
    }

    #[inline(always)]
    fn probcut_sigmas(&self) -> Option<&ProbCutSigmas> {
        None
    }

    fn solver_network<'a>(self) -> &'a Network
    where
        Self: 'a,
    {
        Network::built_in()
    }
}

impl IncrementalState for () {
    #[inline(always)]
    fn from_scratch<S: Simd>(_: S, _: Board) {}

    #[inline(always)]
    fn after_move<S: Simd>(&self, _: S, _: Square, _: Bitboard) {}

    #[inline(always)]
    fn after_pass<S: Simd>(&self, _: S) {}
}
