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

/// Train the engine's network for a rule by self-play, from scratch or from an earlier one
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku train --out run --rule renju --games 20000")]
pub struct Arguments {
    #[command(flatten)]
    run: RunFlags,
    /// How many games to learn from. They come in pairs
    #[arg(long, value_name = "N", default_value = "50000")]
    games: NonZeroU64,
    /// The nodes of the search that plays and labels each move
    #[arg(long, value_name = "N", default_value = "1000", conflicts_with = "resume")]
    nodes: NonZeroU64,
    /// Begin with this network's file, of any rule, or with the built-in one: engine [default: random weights]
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
        ensure!(agrees, "the run is of {rule} on {size}x{size}: --resume cannot change that");

        folder.save(&training.to_bytes(), &training.best().to_bytes())?;
        terminal.heading("    games  latest v best  value loss  move loss")?;
        while let Some(round) = pool.install(|| training.round(&stop))? {
            folder.save(&training.to_bytes(), &training.best().to_bytes())?;
            let Round { games, score, score_error, promoted, losses, .. } = round;
            let json = json!({
                "games": games, "score": score, "score_error": score_error, "promoted": promoted,
                "value_loss": losses.map(|[value, _]| value), "move_loss": losses.map(|[_, moves]| moves),
            });
            let losses = losses.map_or(String::new(), |[value, moves]| format!("{value:12.4}{moves:11.3}"));
            let (score, error, mark) =
                (100.0 * score, 100.0 * score_error, if promoted { "promoted" } else { "" });
            terminal.print(
                json,
                format!("{games:9}  {score:5.1}% ± {error:4.1}{losses:23}  {mark}").trim_end(),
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
