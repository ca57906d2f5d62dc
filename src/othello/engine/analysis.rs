//! Othello's side of [`search::Engine`].

use super::Engine;
use crate::game::Game;
use crate::othello::{Board, Move, Network, NetworkError, Position, Score};
use crate::search::{self, Limits, Settings, SettingsError, legal_among};

/// The engine's view of a position of Othello. Its scores are a [`Score`] in discs.
pub type Analysis = search::Analysis<Position>;

/// One move of an [`Analysis`], with its score and what is expected to follow.
pub type Line = search::Line<Position>;

impl Analysis {
    pub(super) fn finished(board: Board) -> Analysis {
        let score = Score::from_discs(board.final_score());
        Analysis { score, confidence: 100, exact: true, ..Analysis::default() }
    }
}

impl search::Engine for Engine {
    type Game = Position;
    type Network = Network;
    type NetworkError = NetworkError;

    fn read_network(bytes: &[u8]) -> Result<Network, NetworkError> {
        Network::from_bytes(bytes)
    }

    fn build(settings: Settings, network: Option<Network>) -> Result<Engine, SettingsError> {
        Engine::with_evaluator(network.unwrap_or_default(), settings)
    }

    fn network_checksum(&self, _: &Position) -> u32 {
        self.evaluator.checksum()
    }

    fn clear(&mut self) {
        Engine::clear(self);
    }

    fn analyze_among(
        &mut self,
        position: &Position,
        moves: &[Move],
        limits: &Limits,
        lines: usize,
        report: &mut (dyn FnMut(&Analysis) + Send),
    ) -> Analysis {
        let moves = legal_among(position, moves);
        if moves.is_empty() && position.outcome().is_none() {
            return Analysis::default();
        }
        self.analyze_moves(position.board(), &moves, limits, lines, report)
    }
}
