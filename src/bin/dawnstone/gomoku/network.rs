//! The flags that select a Gomoku network.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use dawnstone::gomoku::{Engine, Network, Position, Rule};
use dawnstone::search::{Engine as _, Settings};

use crate::input::read_network_file;

#[derive(Args)]
pub struct NetworkFlag {
    /// Evaluate positions with this network file, made for the same rule by `gomoku fit` or `gomoku train`
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl NetworkFlag {
    /// `None` stands for the built-in networks.
    pub fn read(&self) -> anyhow::Result<Option<Network>> {
        let path = self.network.as_ref().filter(|&path| path != "engine");
        path.map(|path| read_network_file(path, Network::from_bytes)).transpose()
    }

    /// Checks that the `network` that was read is for the rule of `start`.
    pub fn check(&self, network: Option<&Network>, start: &Position) -> anyhow::Result<()> {
        let Some((network, path)) = network.zip(self.network.as_ref()) else { return Ok(()) };
        network.check_rule(start.rule()).with_context(|| format!("cannot use {}", path.display()))
    }

    pub fn engine(&self, start: &Position, settings: Settings) -> anyhow::Result<Engine> {
        let network = self.read()?;
        self.check(network.as_ref(), start)?;
        Ok(Engine::build(settings, network)?)
    }
}

/// The network that `--from` names, where `engine` is the built-in one for `rule`.
pub fn starting_network(from: Option<&Path>, rule: Rule) -> anyhow::Result<Option<Network>> {
    match from {
        Some(path) if path == "engine" => Ok(Some(Network::built_in(rule))),
        _ => from.map(|path| read_network_file(path, Network::from_bytes)).transpose(),
    }
}
