//! The folder of a `train` command, for either game.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::learn::train::CheckpointError;
use dawnstone::search::Stop;
use serde_json::json;

use crate::output::save;
use crate::terminal::Terminal;

#[derive(Args)]
pub struct RunFlags {
    /// The folder for the network and the checkpoint
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on with the run in that folder, by its own settings
    #[arg(long, conflicts_with_all = ["games", "from", "seed"])]
    resume: bool,
}

pub struct Folder {
    checkpoint: PathBuf,
    network: PathBuf,
}

impl RunFlags {
    /// The run that is in the folder, or else the one that `begin` makes.
    pub fn open<T>(
        &self,
        game: &str,
        resume: fn(&[u8]) -> Result<T, CheckpointError>,
        begin: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<(T, Folder)> {
        let (checkpoint, network) = (self.out.join("checkpoint"), self.out.join(format!("{game}.network")));
        let name = self.out.display();
        let training = if self.resume {
            let bytes = fs::read(&checkpoint).with_context(|| format!("{name} has no run to resume"))?;
            resume(&bytes).with_context(|| checkpoint.display().to_string())?
        } else {
            let is_free = !checkpoint.exists() && !network.exists();
            ensure!(is_free, "{name} already holds a run: give --resume, or another folder");
            begin()?
        };
        fs::create_dir_all(&self.out).with_context(|| format!("cannot make {name}"))?;
        Ok((training, Folder { checkpoint, network }))
    }
}

impl Folder {
    pub fn save(&self, checkpoint: &[u8], network: &[u8]) -> anyhow::Result<()> {
        save(&self.checkpoint, checkpoint)?;
        self.save_network(network)
    }

    pub fn save_network(&self, network: &[u8]) -> anyhow::Result<()> {
        save(&self.network, network)
    }

    pub fn summarise(
        &self,
        games: u64,
        planned: u64,
        stop: &Stop,
        terminal: &Terminal,
    ) -> anyhow::Result<()> {
        let best = self.network.display().to_string();
        let rest = if stop.is_raised() { "; --resume goes on" } else { "" };
        let text = format!("{games} of {planned} games: {best}{rest}");
        Ok(terminal.print(json!({ "games": games, "best": best }), text)?)
    }
}
