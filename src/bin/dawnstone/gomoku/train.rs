//! `gomoku train`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use dawnstone::formats::Stated;
use dawnstone::gomoku::Position;
use dawnstone::learn::train::gomoku::{Plan, Round, Training};
use serde_json::json;

use super::GameFlags;
use super::network::starting_network;
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::Terminal;
use crate::training::RunFlags;

/// Train the engine's network for one rule by self-play, from scratch or from an existing network
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku train --out run --rule renju --games 20000")]
pub struct Arguments {
    #[command(flatten)]
    run: RunFlags,
    /// How many games to train on. An odd number is rounded up
    #[arg(long, value_name = "N", default_value = "50000")]
    games: NonZeroU64,
    /// How many nodes to search for each move. The search chooses the move and gives its training label
    #[arg(long, value_name = "N", default_value = "1000", conflicts_with = "resume")]
    nodes: NonZeroU64,
    /// Start from this network file, which may be for any rule, or from the built-in network with `--from engine`
    /// [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub(super) fn run(self, game: GameFlags, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, pool) = (terminal.catch_interrupt()?, self.threads.pool()?);
        let (mut training, folder) =
            self.run.open("gomoku", Training::from_bytes, Training::to_bytes, || {
                self.begin(&game.start(Stated::Nothing)?)
            })?;
        let Plan { rule, size, games: planned, .. } = training.plan();
        let agrees = game.rule.unwrap_or(rule) == rule && game.size.unwrap_or(size) == size;
        ensure!(agrees, "the run is for {rule} on {size}x{size}: --resume cannot change that");

        folder.save(&training.to_bytes(), &training.best().to_bytes())?;
        terminal.heading("    games  latest v best  value loss  policy loss")?;
        while let Some(round) = pool.install(|| training.round(&stop))? {
            folder.save(&training.to_bytes(), &training.best().to_bytes())?;
            let Round { games, score, score_error, promoted, losses, .. } = round;
            let json = json!({
                "games": games, "score": score, "score_error": score_error, "promoted": promoted,
                "value_loss": losses.map(|[value, _]| value), "move_loss": losses.map(|[_, moves]| moves),
            });
            let losses = losses.map_or(String::new(), |[value, moves]| format!("{value:12.4}{moves:13.3}"));
            let (score, error, mark) =
                (100.0 * score, 100.0 * score_error, if promoted { "promoted" } else { "" });
            terminal.print(
                json,
                format!("{games:9}  {score:5.1}% ± {error:4.1}{losses:25}  {mark}").trim_end(),
            )?;
        }
        terminal.note(format_args!("the best network has learned from\n{}", training.best().origin()));
        folder.summarise(training.games(), planned, &stop, terminal)
    }

    fn begin(&self, start: &Position) -> anyhow::Result<Training> {
        let mut plan = Plan::new(start.rule(), self.games.get().saturating_add(1) / 2 * 2, self.seed.get());
        (plan.size, plan.nodes) = (start.size(), self.nodes.get());
        Ok(match starting_network(self.from.as_deref(), start.rule())? {
            None => Training::new(plan),
            Some(network) => Training::from_network(plan, &network),
        }?)
    }
}
