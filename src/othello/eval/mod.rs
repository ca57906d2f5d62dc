//! Static evaluation functions, which score a board without searching.

mod counter;
mod incremental;
mod league_file;
mod local;
mod situation;
mod table;
mod table_file;
mod tuples;
mod weights;
mod weights_file;

pub use counter::PieceCounter;
use incremental::Stateless;
pub(super) use incremental::{Incremental, IncrementalState};
pub(crate) use local::cells;
pub use local::{Centre, Guided, LocalPatterns};
pub use situation::{Situation, Term};
pub use table::{SquareWeights, Table};
pub use table_file::TableError;
pub(crate) use tuples::TupleShape;
pub use tuples::{Tuple, Tuples};
pub use weights::{Weights, WeightsError};

use super::{Board, Score, Square};
use crate::simd::Simd;

/// A static evaluation function: it estimates a board's score for the side to move.
///
/// The search is compiled separately for each evaluator and SIMD tier. Mark `evaluate` as `#[inline(always)]` and use
/// the board's `_on` methods, and your evaluator runs as fast as the built-in ones. The search scores finished games
/// itself, and clamps all other scores to just under ±64 discs.
///
/// ```
/// use dawnstone::othello::{Board, Engine, Evaluator, Position, Score};
/// use dawnstone::search::{Limits, Settings};
/// use dawnstone::simd::Simd;
///
/// struct Mobility;
///
/// impl Evaluator for Mobility {
///     #[inline(always)]
///     fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
///         let (mine, theirs) = (board.legal_moves_on(simd), board.pass().legal_moves_on(simd));
///         Score::from_discs(mine.len() as i32 - theirs.len() as i32)
///     }
/// }
///
/// let mut engine = Engine::with_evaluator(Mobility, Settings::default())?;
/// assert_eq!(engine.analyze(&Position::START, &Limits::default().with_depth(6)).depth, 6);
/// # Ok::<(), dawnstone::search::SettingsError>(())
/// ```
pub trait Evaluator: Send + Sync {
    /// Set this if the evaluator can score a board only for the side that has just moved, so that its scores for the
    /// two sides cannot be compared. The search then scores every leaf for the side at the root (at an even depth, as
    /// if that side had just moved), and deepens two plies at a time.
    const ONE_SIDED: bool = false;

    /// The score of `board` for its mover. The same board must always get the same score.
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score;

    /// A move-ordering bonus for a move on `square`, within ±64 discs: higher moves are searched sooner. It affects the
    /// number of nodes, but never a score.
    #[inline(always)]
    fn promise<S: Simd>(&self, _simd: S, _board: Board, _square: Square) -> Score {
        Score(0)
    }

    /// This evaluator as the search uses it. The returned type names the state that it updates from move to move,
    /// which is none by default. An associated type could have no default.
    #[doc(hidden)]
    #[inline(always)]
    fn incremental(&self) -> impl Incremental {
        Stateless::new(self)
    }
}

/// Several engines can share one evaluator.
impl<E: Evaluator> Evaluator for &E {
    const ONE_SIDED: bool = E::ONE_SIDED;

    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
        E::evaluate(self, simd, board)
    }

    #[inline(always)]
    fn promise<S: Simd>(&self, simd: S, board: Board, square: Square) -> Score {
        E::promise(self, simd, board, square)
    }

    #[inline(always)]
    fn incremental(&self) -> impl Incremental {
        E::incremental(self)
    }
}

impl Board {
    /// Scores this board with `evaluator`.
    ///
    /// ```
    /// use dawnstone::othello::{Board, Greedy, Score};
    ///
    /// assert_eq!(Board::START.evaluate(&Greedy), Score::from_discs(0));
    /// ```
    pub fn evaluate(self, evaluator: &impl Evaluator) -> Score {
        crate::simd::dispatch!(crate::simd::Tier::active(), |simd| evaluator.evaluate(simd, self))
    }
}

/// Counts discs. Alone, it takes the move with the most flips.
#[derive(Clone, Copy, Debug, Default)]
pub struct Greedy;

impl Evaluator for Greedy {
    #[inline(always)]
    fn evaluate<S: Simd>(&self, _: S, board: Board) -> Score {
        Score::from_discs(board.disc_difference())
    }
}
