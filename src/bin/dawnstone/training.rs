//! The folder of a `train` command, for either game.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use dawnstone::learn::train::CheckpointError;
use dawnstone::search::Stop;
use dawnstone::storage::{self, FolderKind, Lock};
use serde_json::json;

use crate::output::cannot_write;
use crate::terminal::Terminal;

const CHECKPOINT: &str = "checkpoint";

#[derive(Args)]
pub struct RunFlags {
    /// The folder to write the network and the checkpoint to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Continue the interrupted run in the --out folder, with the settings that it started with
    #[arg(long, conflicts_with_all = ["games", "from", "seed"])]
    resume: bool,
}

pub struct Folder {
    checkpoint: PathBuf,
    network: PathBuf,
    /// Keeps other runs out while it is open.
    _lock: Lock,
}

impl RunFlags {
    /// The run that is in the folder, or else the one that `begin` makes, in a folder that is made for it.
    pub fn open<T>(
        &self,
        game: &str,
        from_bytes: fn(&[u8]) -> Result<T, CheckpointError>,
        to_bytes: fn(&T) -> Vec<u8>,
        begin: impl FnOnce() -> anyhow::Result<T>,
    ) -> anyhow::Result<(T, Folder)> {
        let name = || self.out.display().to_string();
        let checkpoint = self.out.join(CHECKPOINT);
        let fresh = (!self.resume).then(begin).transpose()?;
        match &fresh {
            Some(training) => {
                let files = [(CHECKPOINT, &to_bytes(training)[..])];
                FolderKind::Training.create(&self.out, &files).with_context(name)?;
            }
            None => ensure!(checkpoint.exists(), "{} has no run to resume", name()),
        }
        let lock = match Lock::take(&self.out, false) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                bail!("{} is in use by another run", name())
            }
            lock => lock.with_context(|| cannot_write(&self.out))?,
        };
        let read = || anyhow::Ok(from_bytes(&fs::read(&checkpoint)?)?);
        let training = fresh.map_or_else(read, Ok).with_context(|| checkpoint.display().to_string())?;
        Ok((training, Folder { checkpoint, network: self.out.join(format!("{game}.network")), _lock: lock }))
    }
}

fn save(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    storage::replace(path, bytes).with_context(|| cannot_write(path))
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
        let rest = if stop.is_raised() { "; continue with --resume" } else { "" };
        let text = format!("{games} of {planned} games: {best}{rest}");
        Ok(terminal.print(json!({ "games": games, "best": best }), text)?)
    }
}
