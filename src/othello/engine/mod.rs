//! The engine: iterative deepening that ends, if there is time, in an exact solution.

mod analysis;
mod deepen;
mod solve;

pub use analysis::{Analysis, Line};
pub use solve::{Goal, Progress, Solution, Unsolved};

use super::search::Cache;
use super::{Board, Evaluator, Move, Position, Standard};
use crate::game::Game;
use crate::search::{Budget, Limits, Resources, Settings, SettingsError};

/// Solving a board costs about as much as searching it this many plies short of the end.
const SOLVER_HEAD_START: u32 = 10;

/// Analyses and solves positions. It keeps its hash table and threads from one call to the next.
///
/// A search to a given depth scores a position just as [`minimax`](crate::search::minimax) would,
/// whatever the table held and however many threads there are.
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
pub struct Engine<E = Standard> {
    evaluator: E,
    resources: Resources,
    caches: Vec<Cache>,
}

impl Engine {
    /// An engine with the standard evaluator.
    pub fn new(settings: Settings) -> Result<Engine, SettingsError> {
        Engine::with_evaluator(Standard, settings)
    }
}

/// A legal move at the root.
#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    board: Board,
    /// Of two moves that score the same at some depth, the lower number is preferred.
    precedence: usize,
    /// Its score at the last depth in hundredths, or an upper bound on that.
    guess: i32,
}

fn candidates(board: Board, moves: &[Move]) -> Vec<Candidate> {
    let candidate = |(precedence, &mv)| {
        let board = match mv {
            Move::Place(square) => board.try_play(square)?,
            Move::Pass => board.pass(),
        };
        Some(Candidate { mv, board, precedence, guess: 0 })
    };
    moves.iter().enumerate().filter_map(candidate).collect()
}

impl<E: Evaluator> Engine<E> {
    /// An engine that scores the boards at its horizon with `evaluator`.
    pub fn with_evaluator(evaluator: E, settings: Settings) -> Result<Self, SettingsError> {
        let resources = Resources::new(settings)?;
        Ok(Self { evaluator, resources, caches: (0..settings.threads).map(|_| Cache::empty()).collect() })
    }

    /// Empties the hash table. On one thread, the next search then repeats node for node.
    pub fn clear(&mut self) {
        self.resources.table.clear();
        self.caches.fill_with(Cache::empty);
    }

    /// Finds the best move within `limits`. With none, it goes on until the position is solved.
    ///
    /// The first ply is always finished, so there is a legal move however tight the limits.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.analyze_with(position, limits, 1, |_| {})
    }

    /// Finds the best `lines` moves, and calls `report` as each depth finishes.
    pub fn analyze_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        lines: usize,
        report: impl FnMut(&Analysis),
    ) -> Analysis {
        self.analyze_moves(position.board(), &position.moves(), limits, lines, report)
    }

    /// Analyses only `moves`. Short of the exact score, a tie goes to the one that comes first.
    pub(super) fn analyze_moves(
        &mut self,
        board: Board,
        moves: &[Move],
        limits: &Limits,
        lines: usize,
        mut report: impl FnMut(&Analysis),
    ) -> Analysis {
        let budget = Budget::new(limits);
        let mut candidates = candidates(board, moves);
        let (empties, lines) = (board.empties().len(), lines.max(1));
        let deepest = limits.depth.unwrap_or(u32::MAX).max(1);
        self.resources.table.begin_search();

        let mut analysis = Analysis::finished(board);
        let solves_at = (deepest >= empties).then(|| empties.saturating_sub(SOLVER_HEAD_START - 1).max(2));
        for depth in 1..=solves_at.unwrap_or(deepest) {
            let solving = Some(depth) == solves_at;
            let found = match depth {
                _ if candidates.is_empty() => break,
                1 => Ok(self.first_ply(&budget, &mut candidates, lines)),
                _ if solving => self.solve_lines(&budget, &mut candidates, lines),
                _ => self.deepen(&budget, &mut candidates, depth, lines),
            };
            let Ok(found) = found else { break };
            analysis = Analysis::new(found, if solving { empties } else { depth }, &budget);
            report(&analysis);
            if analysis.lines.iter().all(|line| line.exact) {
                break;
            }
        }
        Analysis { nodes: budget.nodes(), elapsed: budget.elapsed(), ..analysis }
    }
}
