//! `othello train-ordering`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Context;
use clap::Args;
use dawnstone::learn::train::ordering::{MAGIC, MAX_GAMES, Trained, train};
use dawnstone::storage::Output;
use serde_json::json;

use crate::options::{SeedFlag, ThreadFlag};
use crate::output::cannot_write;
use crate::terminal::Terminal;

/// Fewer games may leave the validation set empty.
const MIN_GAMES: u64 = 20;

/// Train the endgame solver's move-ordering network (for engine developers)
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello train-ordering --out ordering.network --games 1000")]
pub struct Arguments {
    /// The file to write the network to. To use it, copy it to assets/othello-ordering.network and rebuild
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many games to play for endgame positions to train on
    #[arg(long, value_name = "N", default_value_t = 80_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(MIN_GAMES..=MAX_GAMES))]
    games: u64,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let output = Output::new(&self.out, "an ordering network", |file| file.head().starts_with(MAGIC))
            .with_context(|| cannot_write(&self.out))?;
        let seed = self.seed.get();
        let done = AtomicU64::new(0);
        let report = |games| {
            let done = done.fetch_add(games, Relaxed) + games;
            terminal.progress(|| format!("{done} of {} games", self.games));
        };
        let trained = self.threads.pool()?.install(|| train(self.games, seed, &stop, &report))?;
        let Some(Trained { bytes, samples, costs, untrained_costs, .. }) = trained else {
            terminal.note("stopped, so nothing was written");
            return Ok(());
        };
        output.write(&bytes).with_context(|| cannot_write(&self.out))?;

        let best = self.out.display().to_string();
        let text = format!(
            "{best}, from {samples} nodes with seed {seed}. Its cutoffs cost {:.2} times the cheapest near the end, and {:.2} further out; \
             by mobility alone, {:.2} and {:.2}.",
            costs[0], costs[1], untrained_costs[0], untrained_costs[1]
        );
        let json = json!({ "best": best, "samples": samples, "costs": costs, "untrained_costs": untrained_costs, "seed": seed });
        Ok(terminal.print(json, text)?)
    }
}
