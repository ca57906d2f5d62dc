//! Flags for how Othello is searched.

use std::path::{Path, PathBuf};

use clap::Args;
use dawnstone::othello::{Engine, Network, Position};
use dawnstone::search::{Level, Settings};

use crate::input::read_network_file;

#[derive(Args)]
pub struct StrengthFlags {
    /// Search to the depth of this playing level, from 1 to 10
    #[arg(long, value_name = "N")]
    pub level: Option<Level>,
    /// Turn off selective pruning, so that the score is exactly the minimax score at that depth
    #[arg(long, conflicts_with = "book")]
    full_width: bool,
    /// Evaluate positions with this network file, made by `othello train`
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl StrengthFlags {
    pub fn engine(&self, settings: Settings) -> anyhow::Result<Engine> {
        let network = self.network.as_deref().map_or_else(|| Ok(Network::default()), read_network)?;
        let engine = Engine::with_evaluator(network, settings)?;
        Ok(if self.full_width { engine.with_full_width() } else { engine })
    }

    /// How deep the level searches `position`, if there is one.
    pub fn depth(&self, position: &Position) -> Option<u32> {
        self.level.map(|level| position.depth_at(level))
    }
}

/// The network in a file. `engine` is the built-in one.
pub fn read_network(path: &Path) -> anyhow::Result<Network> {
    if path == "engine" { Ok(Network::default()) } else { read_network_file(path, Network::from_bytes) }
}
