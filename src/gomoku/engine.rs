//! The engine: a search, with the transposition table and threads that it runs on.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::board::Board;
use super::score::{self, FIVE};
use super::search::{MAX_DEPTH, Root, Searcher};
use super::{Analysis, Line, Network, Point, Position, Rule};
use crate::game::{Game, Outcome};
use crate::search::{Budget, Limits, Resources, Settings, SettingsError};
use crate::simd::{Backend, dispatch};

/// Once the result is proved, this many more iterations look for a shorter win or a longer defence.
const ITERATIONS_AFTER_PROOF: u32 = 4;

/// Finds good moves and proves wins, under any rule and on any size of board.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule};
/// use dawnstone::search::{Limits, Settings};
///
/// let mut engine = Engine::new(Settings::default())?;
/// let four = Position::parse("h8 g8 i8 a1 j8 a2 k8", Rule::Renju, 15)?;
/// let analysis = engine.analyze(&four, &Limits::default().with_depth(6));
/// assert_eq!(analysis.best, Some("l8".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    pub(super) resources: Resources,
    networks: [Network; Rule::ALL.len()],
}

impl Engine {
    /// An engine with the built-in networks.
    pub fn new(settings: Settings) -> Result<Engine, SettingsError> {
        // They are all opened now, so that no timed search has to.
        Ok(Engine { resources: Resources::new(settings)?, networks: Rule::ALL.map(Network::built_in) })
    }

    /// This engine, using `network` under the rule that it has learned.
    #[must_use]
    pub fn with_network(mut self, network: Network) -> Engine {
        self.clear();
        let rule = network.rule();
        self.networks[rule as usize] = network;
        self
    }

    /// Forgets every earlier search. After this, a search on one thread with no time limit repeats exactly.
    pub fn clear(&mut self) {
        self.resources.table.clear();
    }

    /// Searches for the best move, until a limit is reached or the result is proved.
    pub fn analyze(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.analyze_with(position, limits, 1, |_| {})
    }

    /// Searches for the best `lines` moves, and calls `report` as each depth is finished.
    pub fn analyze_with(
        &mut self,
        position: &Position,
        limits: &Limits,
        lines: usize,
        mut report: impl FnMut(&Analysis) + Send,
    ) -> Analysis {
        self.analyze_among(position, &position.moves(), limits, lines, &mut report)
    }

    /// Searches only `moves`, which must be legal.
    pub(crate) fn analyze_among(
        &mut self,
        position: &Position,
        moves: &[Point],
        limits: &Limits,
        lines: usize,
        report: &mut (dyn FnMut(&Analysis) + Send),
    ) -> Analysis {
        if let Some(Outcome::Win(winner)) = position.outcome() {
            let score = if winner == position.turn() { FIVE } else { -FIVE };
            return Analysis { score, mate: Some(0), exact: true, ..Analysis::default() };
        }
        if moves.is_empty() {
            return Analysis { exact: position.outcome().is_some(), ..Analysis::default() };
        }
        self.resources.table.begin_search();
        let budget = Budget::new(limits);
        let network = self.network(position.rule());
        let last_depth = limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
        let job =
            Job { resources: &self.resources, position, network: &network, budget: &budget, last_depth };
        let analysis =
            self.resources.run(|| dispatch!(self.resources.tier, |simd| job.run(simd, moves, lines, report)));
        Analysis { nodes: budget.nodes(), elapsed: budget.elapsed(), ..analysis }
    }

    /// Searches for the best `lines` of `moves`, but spends no time on a five or a forced block.
    pub(crate) fn choose(
        &mut self,
        position: &Position,
        moves: &[Point],
        limits: &Limits,
        lines: usize,
        mut report: impl FnMut(&Analysis) + Send,
    ) -> Analysis {
        let forced = !position.five_points().is_empty();
        if forced {
            return self.analyze_among(position, moves, &limits.clone().with_depth(1), 1, &mut report);
        }
        self.analyze_among(position, moves, limits, lines, &mut report)
    }

    pub(super) fn network(&self, rule: Rule) -> Network {
        self.networks[rule as usize].clone()
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("tier", &self.resources.tier).finish_non_exhaustive()
    }
}

/// One search, by Lazy SMP: every thread searches the whole tree, and they share the transposition table.
struct Job<'a> {
    resources: &'a Resources,
    position: &'a Position,
    network: &'a Network,
    budget: &'a Budget<'a>,
    last_depth: u32,
}

impl Job<'_> {
    fn run<S: Backend>(
        &self,
        simd: S,
        moves: &[Point],
        lines: usize,
        report: &mut (dyn FnMut(&Analysis) + Send),
    ) -> Analysis {
        let finished = AtomicBool::new(false);
        let searcher = || {
            let board = Board::new(simd, self.position, self.network);
            Searcher::new(board, self.budget.meter(), &self.resources.table, &finished)
        };
        let mut main = searcher();
        let root = Root::new(&mut main.board, moves, lines);
        if !self.resources.is_parallel() {
            return self.deepen(&mut main, root, report);
        }
        rayon::in_place_scope(|scope| {
            for helper in 1..rayon::current_num_threads() as u32 {
                let (root, searcher, finished) = (&root, &searcher, &finished);
                scope.spawn(move |_| {
                    if finished.load(Relaxed) {
                        return;
                    }
                    let mut searcher = searcher();
                    let mut root = root.clone();
                    for depth in 1..=MAX_DEPTH {
                        // Half of the helpers keep a ply ahead, so that the threads drift apart.
                        if searcher.iterate(&mut root, depth + helper % 2).is_err() {
                            break;
                        }
                    }
                });
            }
            // The helpers must end even if `report` panics.
            scopeguard::defer! { finished.store(true, Relaxed); }
            self.deepen(&mut main, root.clone(), report)
        })
    }

    /// The main thread's iterative deepening.
    fn deepen<S: Backend>(
        &self,
        searcher: &mut Searcher<S>,
        mut root: Root,
        report: &mut dyn FnMut(&Analysis),
    ) -> Analysis {
        let mut proved_iterations = 0;
        for depth in 1..=self.last_depth {
            if searcher.iterate(&mut root, depth).is_err() {
                return self.describe(&mut searcher.board, &root, depth - 1);
            }
            let analysis = self.describe(&mut searcher.board, &root, depth);
            report(&analysis);
            // The longest mate distance, if every line is proved.
            let longest =
                analysis.lines.iter().try_fold(0, |longest, line| Some(line.mate?.abs().max(longest)));
            proved_iterations += u32::from(longest.is_some());
            if depth == self.last_depth
                || proved_iterations > ITERATIONS_AFTER_PROOF
                || longest.is_some_and(|plies| plies <= 3)
            {
                return analysis;
            }
        }
        self.describe(&mut searcher.board, &root, 0)
    }

    fn describe<S: Backend>(&self, board: &mut Board<S>, root: &Root, depth: u32) -> Analysis {
        let mut lines = Vec::new();
        for best in root.best() {
            let (mate, mut pv) = (score::mate(best.score), best.pv.clone());
            if let Some(plies) = mate {
                let winner = if plies > 0 { self.position.turn() } else { !self.position.turn() };
                board.finish(winner, &mut pv);
            }
            lines.push(Line { mv: best.point, score: best.score, exact: mate.is_some(), mate, pv });
        }
        Analysis::new(lines, depth, 0, self.budget)
    }
}
