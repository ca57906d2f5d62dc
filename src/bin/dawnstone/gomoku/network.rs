//! The flag that gives Gomoku's engine another network.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use dawnstone::gomoku::{Engine, Network, Rule};
use dawnstone::search::Settings;

use crate::input::read_network_file;

#[derive(Args)]
pub struct NetworkFlag {
    /// Use this network, which gomoku train has made for the same rule
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl NetworkFlag {
    pub fn engine(&self, rule: Rule, settings: Settings) -> anyhow::Result<Engine> {
        let Some(path) = self.network.as_ref().filter(|&path| path != "engine") else {
            return Ok(Engine::new(settings)?);
        };
        let network = read_network_file(path, Network::from_bytes)?;
        network.check_rule(rule).with_context(|| format!("cannot use {}", path.display()))?;
        Ok(Engine::new(settings)?.with_network(network))
    }
}
