//! `othello train`.

use std::fs;
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::learn::train::{Plan, Round, Training};
use serde_json::json;

use super::strength::read_network;
use crate::options::{SeedFlag, ThreadFlag};
use crate::output::save;
use crate::terminal::Terminal;

const CHECKPOINT: &str = "checkpoint";
const NETWORK: &str = "othello.network";

/// Teach the engine's network by self-play, from nothing or from an earlier one
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello train --out run --games 100000")]
pub struct Arguments {
    /// The folder for the network and the checkpoint
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on with the run in that folder, by its own settings
    #[arg(long, conflicts_with_all = ["games", "depth", "from", "seed"])]
    resume: bool,
    /// How many games to learn from
    #[arg(long, value_name = "N", default_value = "300000")]
    games: NonZeroU64,
    /// The depth of the search that plays and labels them
    #[arg(long, value_name = "PLIES", default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=i64::from(Plan::MAX_DEPTH)))]
    depth: u8,
    /// Begin with this network's file, or with the built-in one: engine [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, pool, mut training) = (terminal.catch_interrupt()?, self.threads.pool()?, self.begin()?);
        let (checkpoint, best, planned) =
            (self.out.join(CHECKPOINT), self.out.join(NETWORK), training.plan().games);
        save(&checkpoint, &training.to_bytes())?;
        terminal.heading("mean error in discs on held-out games, by empty squares")?;
        terminal.heading("    games    1-10   11-20   21-30   31-40   41-50   51-60")?;
        while let Some(Round { games, errors, .. }) = pool.install(|| training.round(&stop))? {
            save(&checkpoint, &training.to_bytes())?;
            save(&best, &training.network()?.to_bytes())?;
            let row: String = errors.iter().map(|error| format!("{error:8.2}")).collect();
            terminal.print(json!({ "games": games, "errors": errors }), format_args!("{games:9}{row}"))?;
        }
        if !stop.is_raised() {
            terminal.note("measuring how far shallow searches can be trusted");
        }
        let network = pool.install(|| training.finished_network(&stop))?;
        save(&best, &network.map_or_else(|| training.network(), Ok)?.to_bytes())?;
        let (games, best) = (training.games(), best.display().to_string());
        let rest = if stop.is_raised() { "; --resume goes on" } else { "" };
        Ok(terminal.print(
            json!({ "games": games, "best": best }),
            format_args!("{games} of {planned} games: {best}{rest}"),
        )?)
    }

    fn begin(&self) -> anyhow::Result<Training> {
        let (checkpoint, folder) = (self.out.join(CHECKPOINT), self.out.display());
        if self.resume {
            let bytes = fs::read(&checkpoint).with_context(|| format!("{folder} has no run to resume"))?;
            return Training::from_bytes(&bytes).with_context(|| checkpoint.display().to_string());
        }
        let is_free = !checkpoint.exists() && !self.out.join(NETWORK).exists();
        ensure!(is_free, "{folder} already holds a run: give --resume, or another folder");
        let mut plan = Plan::new(self.games.get(), self.seed.get());
        plan.depth = self.depth;
        let earlier = self.from.as_deref().map(read_network).transpose()?;
        fs::create_dir_all(&self.out).with_context(|| format!("cannot make {folder}"))?;
        Ok(earlier.map_or_else(|| Training::new(plan), |network| Training::from_network(plan, &network)))
    }
}
