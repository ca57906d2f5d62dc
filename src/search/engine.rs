//! What both games' engines do, so that a front is written once.

use std::error::Error;

use super::{Analysis, Limits, Review, Scored, Settings, SettingsError, review};
use crate::game::{Game, Record};

/// An engine of either game: [`othello::Engine`](crate::othello::Engine) or
/// [`gomoku::Engine`](crate::gomoku::Engine). Code for one game can call the same methods without this trait.
///
/// ```
/// use dawnstone::search::{Engine, Limits, Settings, SettingsError};
/// use dawnstone::{gomoku, othello};
///
/// fn best_move<E: Engine>(position: &E::Game) -> Result<String, SettingsError> {
///     let mut engine = E::build(Settings::default(), None)?;
///     let analysis = engine.analyze(position, &Limits::default().with_depth(4));
///     Ok(analysis.best.map_or("none".into(), |best| best.to_string()))
/// }
///
/// assert_eq!(best_move::<othello::Engine>(&"e6f4e3f6g5d6e7f5".parse()?)?, "c5");
/// assert_eq!(best_move::<gomoku::Engine>(&gomoku::Position::new(gomoku::Rule::Renju, 15)?)?, "h8");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Engine: Send + Sized + 'static {
    /// The positions that it searches.
    type Game: Scored;
    /// The network that evaluates them.
    type Network: Clone + Send + Sync;
    /// Why a network cannot be read or used.
    type NetworkError: Error + Send + Sync + 'static;

    /// Reads a network from the bytes of its file.
    fn read_network(bytes: &[u8]) -> Result<Self::Network, Self::NetworkError>;

    /// Checks that `network` was trained for the rule of `position`.
    fn check_network(_network: &Self::Network, _position: &Self::Game) -> Result<(), Self::NetworkError> {
        Ok(())
    }

    /// An engine with `network`, or else with the built-in one.
    fn build(settings: Settings, network: Option<Self::Network>) -> Result<Self, SettingsError>;

    /// A checksum of the network that evaluates `position`. A book stores it to tell which network made each estimate.
    fn network_checksum(&self, position: &Self::Game) -> u32;

    /// Clears the transposition table and all other search state. A single-threaded search with no time limit is then
    /// exactly repeatable.
    fn clear(&mut self);

    /// Finds the best `lines` moves, and calls `report` as each depth is finished.
    fn analyze_with(
        &mut self,
        position: &Self::Game,
        limits: &Limits,
        lines: usize,
        mut report: impl FnMut(&Analysis<Self::Game>) + Send,
    ) -> Analysis<Self::Game> {
        self.analyze_among(position, &position.moves(), limits, lines, &mut report)
    }

    /// [`analyze_with`](Self::analyze_with), searching only those of `moves` that are legal. If there are none,
    /// there is no best move.
    fn analyze_among(
        &mut self,
        position: &Self::Game,
        moves: &[<Self::Game as Game>::Move],
        limits: &Limits,
        lines: usize,
        report: &mut (dyn FnMut(&Analysis<Self::Game>) + Send),
    ) -> Analysis<Self::Game>;

    /// Searches until a limit is reached or the result is proved. Unless the game is over, it returns a legal move
    /// however tight the limits are.
    fn analyze(&mut self, position: &Self::Game, limits: &Limits) -> Analysis<Self::Game> {
        self.analyze_with(position, limits, 1, |_| {})
    }

    /// Compares each move of a game with the best, searching each position within `limits`.
    /// `None` if their stop flag is raised.
    fn review(&mut self, record: &Record<Self::Game>, limits: &Limits) -> Option<Review<Self::Game>> {
        self.review_by(record, |_| limits.clone())
    }

    /// Like [`review`](Self::review), but calls `limits` to get each position's limits, such as its
    /// [`review_limits`](Scored::review_limits). It is called once for each position, from the last to the first.
    fn review_by(
        &mut self,
        record: &Record<Self::Game>,
        limits: impl Fn(&Self::Game) -> Limits,
    ) -> Option<Review<Self::Game>> {
        review(record, &limits, &mut |position, moves, limits| {
            self.analyze_among(position, moves, limits, 1, &mut |_| {})
        })
    }
}

/// Those of `moves` that are legal in `position`, each once and in their order.
pub(crate) fn legal_among<G: Game>(position: &G, moves: &[G::Move]) -> Vec<G::Move> {
    let legal = position.moves();
    let mut kept = Vec::new();
    for mv in moves {
        if legal.contains(mv) && !kept.contains(mv) {
            kept.push(*mv);
        }
    }
    kept
}
