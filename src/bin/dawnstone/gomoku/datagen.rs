//! `gomoku datagen`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use dawnstone::gomoku::{Network, Position};
use dawnstone::learn::train::gomoku::{Plan, Shard};
use dawnstone::storage;
use serde_json::json;

use super::fit::{SHARD_EXTENSION, read_shard};
use super::network::NetworkFlag;
use crate::options::{SeedFlag, ThreadFlag};
use crate::output::cannot_write;
use crate::terminal::{Terminal, counted};

/// Generate training data for `gomoku fit` by self-play
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku datagen --out data --rule renju --games 20000")]
pub struct Arguments {
    /// The folder to add the data files (shards) to. It is created if it does not exist
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "50000")]
    games: NonZeroU64,
    /// How many nodes to search for each move. The search chooses the move and gives its training label
    #[arg(long, value_name = "N", default_value = "1000")]
    nodes: NonZeroU64,
    #[command(flatten)]
    network: NetworkFlag,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run(self, start: &Position, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let pool = self.threads.pool()?;
        let network = self.network.read()?;
        self.network.check(network.as_ref(), start)?;
        let network = network.unwrap_or_else(|| Network::built_in(start.rule()));
        let mut plan = Plan::new(start.rule(), self.games.get(), self.seed.get());
        plan.size = start.size();
        plan.nodes = self.nodes.get();
        storage::make_folder(&self.out).with_context(|| cannot_write(&self.out))?;

        let stem = stem(plan, &network);
        let (mut games, mut positions) = (0, 0);
        for number in 0..plan.games.div_ceil(Shard::GAMES) {
            terminal.progress(|| format!("{games} of {} games", plan.games));
            let path = self.out.join(format!("{stem}-{number:05}.{SHARD_EXTENSION}"));
            let wanted = Shard::GAMES.min(plan.games - number * Shard::GAMES);
            // An earlier run with the same settings would have played the same games.
            let shard = match read_shard(&path) {
                Ok(shard) if shard.games() >= wanted => shard,
                _ => {
                    let Some(shard) = pool.install(|| Shard::play(plan, &network, number, &stop))? else {
                        break;
                    };
                    storage::replace(&path, &shard.to_bytes()).with_context(|| cannot_write(&path))?;
                    shard
                }
            };
            games += shard.games();
            positions += shard.positions();
        }
        let seed = plan.seed;
        let rest = if stop.is_raised() {
            format!("; to continue, run the same command with --seed {seed}")
        } else {
            String::new()
        };
        let text = format!(
            "{} and {} in {}{rest}",
            counted(games, "game"),
            counted(positions, "position"),
            self.out.display()
        );
        Ok(terminal.print(json!({ "games": games, "positions": positions, "seed": seed }), text)?)
    }
}

/// The prefix of a run's shard names. It holds every setting that affects the games.
fn stem(Plan { rule, size, nodes, seed, .. }: Plan, network: &Network) -> String {
    // A network's file ends in its own checksum.
    let checksum = network.to_bytes().last_chunk().map_or(0, |&checksum| u32::from_le_bytes(checksum));
    format!("{rule}-{size}-{nodes}-{checksum:08x}-{seed}")
}
