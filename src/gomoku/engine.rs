//! The engine: a search, with the transposition table and threads that it runs on.

use std::sync::OnceLock;

use super::network::NetworkCache;
use super::score::FIVE;
use super::search::Purpose;
use super::tables::Tables;
use super::{Analysis, Network, Point, Position, Rule};
use crate::game::{Game, Outcome};
use crate::search::{Budget, Limits, Resources, Settings, SettingsError};

/// Half of the memory for hash tables goes to the cache of the network's answers, up to this.
const MAX_CACHE_BYTES: usize = 256 << 20;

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
    cache: NetworkCache,
    /// Each takes some megabytes, so a built-in one is opened when its rule is first used.
    networks: [OnceLock<Network>; Rule::ALL.len()],
}

impl Engine {
    /// An engine with the built-in networks.
    pub fn new(settings: Settings) -> Result<Engine, SettingsError> {
        let cache_bytes = MAX_CACHE_BYTES.min(settings.hash_bytes() / 2);
        let resources = Resources::with_table_of(settings, settings.hash_bytes() - cache_bytes)?;
        let cache = NetworkCache::new(cache_bytes).map_err(|error| settings.refused_memory(&error))?;
        Ok(Engine { resources, cache, networks: Default::default() })
    }

    /// Uses `network` instead of the built-in one, for the rule that it was trained for.
    #[must_use]
    pub fn with_network(mut self, network: Network) -> Engine {
        self.clear();
        let rule = network.rule();
        self.networks[rule as usize] = network.into();
        self
    }

    /// Clears the transposition table and all other search state. A single-threaded search with no time limit is then
    /// exactly repeatable.
    pub fn clear(&mut self) {
        if !self.resources.table.is_unused() {
            self.cache.clear();
        }
        self.resources.table.clear();
    }

    /// Searches for the best move until a limit is reached or the result is proved. After finding a win, it looks for a
    /// shorter one while time or nodes remain.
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
        self.analyze_for(Purpose::Analysis, position, moves, limits, lines, report)
    }

    pub(super) fn analyze_for(
        &mut self,
        purpose: Purpose,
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
        self.search(position, moves, lines, purpose, limits, &Budget::new(limits), report)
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
            return self.analyze_for(
                Purpose::Play,
                position,
                moves,
                &limits.clone().with_depth(1),
                1,
                &mut report,
            );
        }
        self.analyze_for(Purpose::Play, position, moves, limits, lines, &mut report)
    }

    /// Searches for the best move as a player does, with no more effort on proofs than pays in a game.
    pub(crate) fn analyze_for_play(&mut self, position: &Position, limits: &Limits) -> Analysis {
        self.analyze_for(Purpose::Play, position, &position.moves(), limits, 1, &mut |_| {})
    }

    pub(super) fn tables(&self) -> Tables<'_> {
        Tables { tt: &self.resources.table, cache: &self.cache }
    }

    pub(crate) fn network(&self, rule: Rule) -> &Network {
        self.networks[rule as usize].get_or_init(|| Network::built_in(rule))
    }
}

impl std::fmt::Debug for Engine {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Engine").field("tier", &self.resources.tier).finish_non_exhaustive()
    }
}
