//! The engine: iterative deepening that ends, if there is time, in an exact solution.

mod analysis;
mod deepen;
mod fixed_depth;
mod solve;
mod solver;

pub use analysis::{Analysis, Line};
pub use solve::{Goal, Progress, Solution, Unsolved};

use std::fmt;

use super::search::{Cache, Confidence};
use super::{Board, Evaluator, Move, Network, Position};
use crate::game::Game;
use crate::search::{Budget, Limits, Resources, Settings, SettingsError};

/// The first search to the end costs about as much as one that stops this many plies short of it.
const SOLVER_HEAD_START: u32 = 10;
/// From this many empty squares on, selective searches to the end repay their cost in the exact one.
const RISING_EMPTIES: [(u32, Confidence); 4] =
    [(17, Confidence::LEAST), (24, Confidence(1)), (22, Confidence(2)), (28, Confidence(3))];
/// Up to this depth, skipping lines saves next to nothing.
const FULL_WIDTH_DEPTH: u32 = 4;

/// Analyses and solves positions. It keeps its hash table and threads from one call to the next.
///
/// With a [`Network`], it skips the lines that a shallow search shows to be hopeless, and says how
/// [sure](Analysis::confidence) it had to be. With any other evaluator, or [at full width](Self::with_full_width),
/// a depth's score is just [`minimax`](crate::search::minimax)'s, whatever the table held and however many threads
/// there are. So is an exact score, always.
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
    caches: Vec<Cache>,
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
struct Candidate {
    mv: Move,
    board: Board,
    /// Of two moves that score the same at some depth, the lower number is preferred.
    precedence: usize,
    /// Its score at the last depth in hundredths, or an upper bound on that.
    guess: i32,
}

/// One round of a search.
#[derive(Clone, Copy)]
enum Stage {
    Depth(u32),
    /// To the end of the game.
    End(Confidence),
}

/// The searches to the end of a board with this many empty squares, each surer than the last.
fn rising(empties: u32) -> impl Iterator<Item = Confidence> {
    let selective = RISING_EMPTIES.into_iter().filter(move |&(least, _)| empties >= least);
    selective.map(|(_, confidence)| confidence).chain([Confidence::FULL])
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
        let caches = (0..settings.threads).map(|_| Cache::empty()).collect();
        Ok(Self { selective: evaluator.as_network().is_some(), evaluator, resources, caches })
    }

    /// This engine, never skipping a line on a guess before the end is in reach.
    #[must_use]
    pub fn with_full_width(self) -> Self {
        Self { selective: false, ..self }
    }

    fn confidence_at(&self, depth: u32) -> Confidence {
        if self.selective && depth > FULL_WIDTH_DEPTH { Confidence::LEAST } else { Confidence::FULL }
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
        let mut candidates = candidates(board, moves);
        let (empties, lines) = (board.empties().len(), lines.max(1));
        let deepest = limits.depth.unwrap_or(u32::MAX).max(1);
        self.resources.table.begin_search();

        let mut analysis = Analysis::finished(board);
        let solves = deepest >= empties;
        let depths = 1..=if solves { empties.saturating_sub(SOLVER_HEAD_START).max(1) } else { deepest };
        let ends = rising(empties).filter(|_| solves);
        for stage in depths
            .step_by(1 + usize::from(E::ONE_SIDED))
            .map(Stage::Depth)
            .chain(ends.map(Stage::End))
            .take_while(|_| !moves.is_empty())
        {
            let (depth, confidence) = match stage {
                Stage::Depth(depth) => (depth, self.confidence_at(depth)),
                Stage::End(confidence) => (empties, confidence),
            };
            let found = match stage {
                Stage::Depth(1) => Ok(self.first_ply(&budget, &mut candidates, lines)),
                Stage::Depth(_) => self.deepen(&budget, &mut candidates, (depth, confidence), lines),
                Stage::End(_) => self.solver().lines(&budget, &mut candidates, confidence, lines),
            };
            let Ok(found) = found else {
                // The unfinished round may still have found a better move.
                if lines == 1 && analysis.best != Some(candidates[0].mv) {
                    let better = candidates[0].line(vec![candidates[0].mv], Confidence::LEAST);
                    analysis = Analysis::new(
                        vec![better],
                        analysis.depth,
                        analysis.confidence.min(confidence.percent()),
                        &budget,
                    );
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
