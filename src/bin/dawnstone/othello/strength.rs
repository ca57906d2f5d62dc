//! Flags for how Othello is searched.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use dawnstone::othello::{Engine, Level, Network, Position};
use dawnstone::search::{Limits, Settings};

/// Far more than any network.
const MAX_NETWORK_BYTES: u64 = 16 << 20;

#[derive(Args)]
pub struct StrengthFlags {
    /// Search as deep as this level does, from 1 to 10
    #[arg(long, value_name = "N")]
    pub level: Option<Level>,
    /// Never skip a line on a guess, so that a depth's score is exactly minimax's
    #[arg(long)]
    full_width: bool,
    /// Use this network, which othello train has made
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl StrengthFlags {
    pub fn engine(&self, settings: Settings) -> anyhow::Result<Engine> {
        let network = self.network.as_deref().map_or_else(|| Ok(Network::default()), read_network)?;
        let engine = Engine::with_evaluator(network, settings)?;
        Ok(if self.full_width { engine.with_full_width() } else { engine })
    }
}

/// `limits`, looking no further than `level` does.
pub fn at_level(limits: &Limits, level: Option<Level>, position: &Position) -> Limits {
    let mut limits = limits.clone();
    limits.depth = limits.depth.into_iter().chain(level.map(|level| level.depth(position))).min();
    limits
}

/// The network in a file. `engine` is the built-in one.
pub fn read_network(path: &Path) -> anyhow::Result<Network> {
    if path == "engine" {
        return Ok(Network::default());
    }
    let (mut bytes, context) = (Vec::new(), || format!("cannot read {}", path.display()));
    File::open(path)
        .and_then(|file| file.take(MAX_NETWORK_BYTES).read_to_end(&mut bytes))
        .with_context(context)?;
    Network::from_bytes(&bytes).with_context(context)
}
