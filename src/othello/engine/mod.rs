//! The engine: iterative deepening that ends, if there is time, in an exact solution.

mod analysis;
mod fixed_depth;
mod iteration;
mod progress;
mod solve;
mod solver;
mod split;
mod subtree;

pub use analysis::{Analysis, Line};
pub use progress::{Estimate, Progress, Unsolved};
pub use solve::{Goal, Solution};
pub use split::{SolveJob, SplitSolve};
pub(crate) use subtree::Subtree;

use std::cmp::Reverse;
use std::fmt;

use progress::RootStatus;
use solver::Detail;

use super::eval::Incremental;
use super::search::{Confidence, NearEndCache};
use super::{Board, Evaluator, Move, Network, Position};
use crate::game::Game;
use crate::search::{Budget, Limits, Resources, Settings, SettingsError};

/// The first search to the end costs about as much as one that stops this many plies short of it.
const SOLVER_HEAD_START: u32 = 10;
/// The selective searches to the end, each with the number of empty squares from which it repays its cost in the
/// exact search.
const SELECTIVE_PASSES: [(u32, Confidence); 4] =
    [(17, Confidence::LEAST), (17, Confidence(1)), (28, Confidence(2)), (17, Confidence(3))];
/// Up to this depth, ProbCut saves next to nothing.
const FULL_WIDTH_DEPTH: u32 = 4;

/// Analyses and solves positions. It keeps its transposition table and threads from one call to the next.
///
/// With a [`Network`], the search is selective: ProbCut prunes lines that a shallow search shows to be hopeless, at the
/// reported [confidence](Analysis::confidence). With any other evaluator, or [at full width](Self::with_full_width),
/// the score at each depth equals that of plain [`minimax`](crate::search::minimax), whatever is in the transposition
/// table and however many threads search. An exact score always does.
///
/// ```
/// use dawnstone::othello::{Engine, Position};
/// use dawnstone::search::{Limits, Settings};
///
/// let mut engine = Engine::new(Settings::default())?;
/// let limits = Limits::default().with_depth(6);
/// let analysis = engine.analyze_with(&Position::START, &limits, 2, |so_far| {
///     println!("depth {}: {}", so_far.depth, so_far.score);
/// });
/// assert_eq!(analysis.lines.len(), 2);
/// # Ok::<(), dawnstone::search::SettingsError>(())
/// ```
pub struct Engine<E = Network> {
    evaluator: E,
    resources: Resources,
    caches: Vec<NearEndCache>,
    selective: bool,
}

impl<E> fmt::Debug for Engine<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("tier", &self.resources.tier).finish_non_exhaustive()
    }
}

impl Engine {
    /// An engine with the built-in [`Network`].
    pub fn new(settings: Settings) -> Result<Engine, SettingsError> {
        Engine::with_evaluator(Network::default(), settings)
    }
}

/// A legal move at the root.
#[derive(Clone, Copy)]
struct RootMove {
    mv: Move,
    /// The board after the move.
    board: Board,
    /// Of two moves that score the same at some depth, the one with the lower number is preferred.
    tie_break: usize,
    /// Its score in the last iteration in hundredths, or an upper bound on that.
    score: i32,
}

impl RootMove {
    /// Sorts the best move first.
    fn sort_key(&self) -> (Reverse<i32>, usize) {
        (Reverse(self.score), self.tie_break)
    }
}

fn root_moves(board: Board, moves: &[Move]) -> Vec<RootMove> {
    let mut root_moves = Vec::with_capacity(moves.len());
    for (tie_break, &mv) in moves.iter().enumerate() {
        let after = match mv {
            Move::Place(square) => board.try_play(square),
            Move::Pass => Some(board.pass()),
        };
        if let Some(board) = after {
            root_moves.push(RootMove { mv, board, tie_break, score: 0 });
        }
    }
    root_moves
}

/// One iteration of iterative deepening.
#[derive(Clone, Copy)]
enum Iteration {
    Midgame { depth: u32 },
    Endgame(Confidence),
}

/// The confidences of the searches to the end that come before the exact one, with this many empty squares.
fn selective_passes(empties: u32) -> impl Iterator<Item = Confidence> {
    let selective = SELECTIVE_PASSES.into_iter().filter(move |&(least, _)| empties >= least);
    selective.map(|(_, confidence)| confidence)
}

/// Deeper and deeper midgame searches, and then, if `max_depth` reaches the end of the game, the endgame passes.
fn iterations(empties: u32, max_depth: u32, one_sided: bool) -> impl Iterator<Item = Iteration> {
    let reaches_the_end = max_depth >= empties;
    let last_depth =
        if reaches_the_end { empties.saturating_sub(SOLVER_HEAD_START).max(1) } else { max_depth };
    // A one-sided evaluator's scores swing between odd and even depths, so it searches an even one only if asked to.
    let depths = (1..=last_depth).filter(move |&depth| !one_sided || depth % 2 == 1 || depth == max_depth);
    let passes = selective_passes(empties).chain([Confidence::FULL]).filter(move |_| reaches_the_end);
    depths.map(|depth| Iteration::Midgame { depth }).chain(passes.map(Iteration::Endgame))
}

impl<E: Evaluator> Engine<E> {
    /// An engine that scores the boards at its horizon with `evaluator`.
    pub fn with_evaluator(evaluator: E, settings: Settings) -> Result<Self, SettingsError> {
        let resources = Resources::new(settings)?;
        let caches = (0..settings.threads).map(|_| NearEndCache::empty()).collect();
        let selective = evaluator.incremental().probcut_sigmas().is_some();
        Ok(Self { evaluator, resources, caches, selective })
    }

    /// Turns ProbCut off in the midgame search. The searches that prepare an exact solve still use it.
    #[must_use]
    pub fn with_full_width(self) -> Self {
        Self { selective: false, ..self }
    }

    fn confidence_at(&self, depth: u32) -> Confidence {
        if self.selective && depth > FULL_WIDTH_DEPTH { Confidence::LEAST } else { Confidence::FULL }
    }

    /// Empties the transposition table. On one thread, the next search then repeats node for node.
    pub fn clear(&mut self) {
        self.resources.table.clear();
        self.caches.fill_with(NearEndCache::empty);
    }

    /// Finds the best move within `limits`. With none, it goes on until the position is solved.
    ///
    /// The first ply is always finished, so there is a legal move however tight the limits.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.analyze_with(position, limits, 1, |_| {})
    }

    /// Finds the best `lines` moves, and calls `report` as each iteration finishes.
    pub fn analyze_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        lines: usize,
        mut report: impl FnMut(&Analysis),
    ) -> Analysis {
        self.analyze_moves(position.board(), &position.moves(), limits, lines, &mut report)
    }

    /// Analyses only `moves`. Short of the exact score, a tie goes to the one that comes first.
    pub(super) fn analyze_moves(
        &mut self,
        board: Board,
        moves: &[Move],
        limits: &Limits,
        lines: usize,
        report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let budget = Budget::new(limits);
        let mut moves = root_moves(board, moves);
        let empties = board.empties().len();
        let multi_pv = lines.max(1);
        let max_depth = limits.depth.unwrap_or(u32::MAX).max(1);
        self.resources.table.begin_search();

        let mut analysis = Analysis::finished(board);
        if moves.is_empty() {
            return analysis;
        }
        for iteration in iterations(empties, max_depth, E::ONE_SIDED) {
            let (depth, confidence) = match iteration {
                Iteration::Midgame { depth } => (depth, self.confidence_at(depth)),
                Iteration::Endgame(confidence) => (empties, confidence),
            };
            let found = match iteration {
                Iteration::Midgame { depth: 1 } => Ok(self.search_first_ply(&budget, &mut moves, multi_pv)),
                Iteration::Midgame { depth } => self.search_depth(&budget, &mut moves, depth, multi_pv),
                Iteration::Endgame(confidence) => {
                    let status = RootStatus::default();
                    self.solver().search(&budget, &status, &mut moves, confidence, multi_pv, Detail::Pv)
                }
            };
            let Ok(found) = found else {
                // The unfinished iteration may still have found a better move.
                let best = moves[0];
                if multi_pv == 1 && analysis.best != Some(best.mv) {
                    let line = best.line(vec![best.mv], Confidence::LEAST);
                    let percent = analysis.confidence.min(confidence.percent());
                    analysis = Analysis::new(vec![line], analysis.depth, percent, &budget);
                }
                break;
            };
            analysis = Analysis::new(found, depth, confidence.percent(), &budget);
            report(&analysis);
            if analysis.lines.iter().all(|line| line.exact) || budget.is_past_its_usual_time() {
                break;
            }
        }
        Analysis { nodes: budget.nodes(), elapsed: budget.elapsed(), ..analysis }
    }
}
