//! `othello train`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use dawnstone::learn::train::othello::{Plan, Round, Training};
use serde_json::json;

use super::strength::read_network;
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::Terminal;
use crate::training::RunFlags;

/// Train the engine's network by self-play, from scratch or from an existing network
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello train --out run --games 100000")]
pub struct Arguments {
    #[command(flatten)]
    run: RunFlags,
    /// How many games to train on
    #[arg(long, value_name = "N", default_value = "300000")]
    games: NonZeroU64,
    /// The depth of the search that chooses each move and gives its training label
    #[arg(long, value_name = "PLIES", default_value_t = 2, conflicts_with = "resume")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=i64::from(Plan::MAX_DEPTH)))]
    depth: u8,
    /// Start from this network file, or from the built-in network with `--from engine` [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, pool) = (terminal.catch_interrupt()?, self.threads.pool()?);
        let (mut training, folder) =
            self.run.open("othello", Training::from_bytes, Training::to_bytes, || self.begin())?;
        terminal.heading("mean error in discs on held-out games, by empty squares")?;
        terminal.heading("    games    1-10   11-20   21-30   31-40   41-50   51-60")?;
        while let Some(Round { games, errors, .. }) = pool.install(|| training.round(&stop))? {
            folder.save(&training.to_bytes(), &training.network()?.to_bytes())?;
            let row: String = errors.iter().map(|error| format!("{error:8.2}")).collect();
            terminal.print(json!({ "games": games, "errors": errors }), format_args!("{games:9}{row}"))?;
        }
        if !stop.is_raised() {
            terminal.note("calibrating ProbCut, which measures the error of shallow searches");
        }
        let network = pool.install(|| training.finished_network(&stop))?;
        folder.save_network(&network.map_or_else(|| training.network(), Ok)?.to_bytes())?;
        folder.summarise(training.games(), training.plan().games, &stop, terminal)
    }

    fn begin(&self) -> anyhow::Result<Training> {
        let mut plan = Plan::new(self.games.get(), self.seed.get());
        plan.depth = self.depth;
        let earlier = self.from.as_deref().map(read_network).transpose()?;
        Ok(earlier.map_or_else(|| Training::new(plan), |network| Training::from_network(plan, &network)))
    }
}
