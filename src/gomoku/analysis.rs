//! Gomoku's side of [`search::Engine`].

use super::{Engine, Network, NetworkError, Point, Position};
use crate::search::{self, Limits, Settings, SettingsError, legal_among};

/// The result of a Gomoku search. A score is an `i32` for the side to move: 200 times the log-odds of winning, so 200
/// is a 73% win rate. A proved win scores 30,000 minus its length in plies.
pub type Analysis = search::Analysis<Position>;

/// One move of an [`Analysis`], with its score and what is expected to follow.
pub type Line = search::Line<Position>;

impl search::Engine for Engine {
    type Game = Position;
    type Network = Network;
    type NetworkError = NetworkError;

    fn read_network(bytes: &[u8]) -> Result<Network, NetworkError> {
        Network::from_bytes(bytes)
    }

    fn check_network(network: &Network, position: &Position) -> Result<(), NetworkError> {
        network.check_rule(position.rule())
    }

    fn build(settings: Settings, network: Option<Network>) -> Result<Engine, SettingsError> {
        let engine = Engine::new(settings)?;
        Ok(match network {
            Some(network) => engine.with_network(network),
            None => engine,
        })
    }

    fn network_checksum(&self, position: &Position) -> u32 {
        self.network(position.rule()).checksum()
    }

    fn clear(&mut self) {
        Engine::clear(self);
    }

    fn analyze_among(
        &mut self,
        position: &Position,
        moves: &[Point],
        limits: &Limits,
        lines: usize,
        report: &mut (dyn FnMut(&Analysis) + Send),
    ) -> Analysis {
        Engine::analyze_among(self, position, &legal_among(position, moves), limits, lines, report)
    }
}
