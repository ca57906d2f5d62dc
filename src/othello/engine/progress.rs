//! What a solve has found before it ends: bounds that are proved, and an estimate that is not.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::othello::{Move, Score};
use crate::search::Budget;

/// How far a solve has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The score is proven to be at least this.
    pub lower: i32,
    /// The score is proven to be at most this.
    pub upper: i32,
    /// The best guess so far. There is one as soon as the first ply has been searched.
    pub estimate: Option<Estimate>,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// The likely result of a solve that is not finished. It is within the proven bounds, and may be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Estimate {
    /// The move that seems best.
    pub best: Move,
    /// Its likely score.
    pub score: Score,
    /// Whether only the outcome was asked, so that the score is 1, 0 or −1 discs.
    pub outcome_only: bool,
    /// How sure ProbCut had to be to prune, as a percentage, in the last search that reached the end of the game.
    /// It is 0 until one has, and never 100.
    pub confidence: u8,
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "likely best {}, ", self.best)?;
        if self.outcome_only {
            f.write_str(["a loss", "a draw", "a win"][(self.score.0.signum() + 1) as usize])?;
        } else {
            let decimals = usize::from(self.confidence == 0);
            write!(f, "about {:+.decimals$}", self.score.discs())?;
        }
        match self.confidence {
            0 => write!(f, " by a midgame search"),
            confidence => write!(f, " at {confidence}% confidence"),
        }
    }
}

/// A limit ended the solve, which had come this far.
///
/// ```
/// use dawnstone::othello::{Engine, Goal, Position, Unsolved};
/// use dawnstone::search::{Limits, Settings};
///
/// let mut engine = Engine::new(Settings::default())?;
/// let limits = Limits::default().with_nodes(1000);
/// let Unsolved(progress) = engine.solve(&Position::START, Goal::default(), &limits).unwrap_err();
/// assert!(progress.lower < progress.upper);
/// println!("{} seems best", progress.estimate.unwrap().best);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unsolved(pub Progress);

impl fmt::Display for Unsolved {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Progress { lower, upper, estimate, nodes, .. } = self.0;
        write!(f, "stopped after {nodes} nodes, with the score between {lower:+} and {upper:+}")?;
        estimate.map_or(Ok(()), |estimate| write!(f, "; {estimate}"))
    }
}

impl std::error::Error for Unsolved {}

/// What is known of the root, where the progress reports can see it.
pub(super) struct RootStatus {
    outcome_only: bool,
    known: Mutex<RootBounds>,
}

#[derive(Clone, Copy)]
struct RootBounds {
    lower: i32,
    /// The move that is proved to score `lower` or more.
    proved_move: Option<Move>,
    upper: i32,
    estimate: Option<Estimate>,
}

impl Default for RootStatus {
    fn default() -> RootStatus {
        RootStatus::new(false)
    }
}

impl RootStatus {
    pub fn new(outcome_only: bool) -> RootStatus {
        let known = RootBounds { lower: -64, proved_move: None, upper: 64, estimate: None };
        RootStatus { outcome_only, known: Mutex::new(known) }
    }

    fn known(&self) -> MutexGuard<'_, RootBounds> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn guess(&self, best: Move, score: Score, confidence: u8) {
        self.known().estimate = Some(Estimate { best, score, outcome_only: self.outcome_only, confidence });
    }

    /// Notes a bound on one move alone, which says nothing of the others.
    pub fn prove_move_at_most(&self, discs: i32, mv: Move) {
        if let Some(estimate) = &mut self.known().estimate
            && estimate.best == mv
        {
            estimate.score = estimate.score.min(Score::from_discs(discs));
        }
    }

    pub fn prove_at_least(&self, discs: i32, mv: Move) {
        let mut known = self.known();
        if discs > known.lower {
            known.lower = discs;
            known.proved_move = Some(mv);
        }
    }

    pub fn prove_at_most(&self, discs: i32) {
        self.known().upper = discs;
    }

    pub fn progress(&self, budget: &Budget) -> Progress {
        let RootBounds { lower, proved_move, upper, mut estimate } = *self.known();
        if let Some(Estimate { best, score, .. }) = &mut estimate {
            // A proof overrules a guess.
            let shown =
                |discs: i32| Score::from_discs(if self.outcome_only { discs.signum() } else { discs });
            if self.outcome_only {
                *score = shown(score.discs().round() as i32);
            }
            if shown(lower) >= *score {
                *best = proved_move.unwrap_or(*best);
            }
            *score = (*score).max(shown(lower)).min(shown(upper));
        }
        Progress { lower, upper, estimate, nodes: budget.nodes(), elapsed: budget.elapsed() }
    }
}
