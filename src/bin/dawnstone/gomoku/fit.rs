//! `gomoku fit`.

use std::fs;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use clap::Args;
use dawnstone::gomoku::Rule;
use dawnstone::learn::train::gomoku::{Epoch, Fit, FitPlan, Shard};
use dawnstone::storage::{Output, read_bytes};
use serde_json::json;

use super::GameFlags;
use super::network::starting_network;
use crate::options::{SeedFlag, ThreadFlag};
use crate::output::cannot_write;
use crate::terminal::Terminal;

pub const SHARD_EXTENSION: &str = "shard";
/// Several times the size of a shard of the longest games.
const MAX_SHARD_BYTES: u64 = 16 << 20;
const MAX_RATE: f32 = 10.0;

/// Train a network on the data that `gomoku datagen` has generated
#[derive(Args)]
#[command(
    after_help = "With --rule, only the data of that rule is used. --size does not apply.\n\nExample:\n  dawnstone gomoku fit data --out renju.network --from engine --rate 0.3"
)]
pub struct Arguments {
    /// The folders that `gomoku datagen` wrote its data files (shards) to
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The file to write the network to after each epoch
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Start from this network file, which may be for any rule, or from the built-in network with `--from engine`
    /// [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many passes to make over the data
    #[arg(long, value_name = "N", default_value = "2")]
    epochs: NonZeroU32,
    /// Multiply the learning rates by this. A lower value keeps more of what the --from network has learned
    #[arg(long, value_name = "X", default_value = "1", value_parser = rate)]
    rate: f32,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

fn rate(text: &str) -> Result<f32, String> {
    let rate = text.parse().ok().filter(|&rate| rate > 0.0 && rate <= MAX_RATE);
    rate.ok_or_else(|| format!("expected a number above 0, up to {MAX_RATE}"))
}

pub fn read_shard(path: &Path) -> anyhow::Result<Shard> {
    let read = || anyhow::Ok(Shard::from_bytes(&read_bytes(path, MAX_SHARD_BYTES)?)?);
    read().with_context(|| path.display().to_string())
}

impl Arguments {
    pub(super) fn run(self, game: GameFlags, terminal: &Terminal) -> anyhow::Result<()> {
        ensure!(
            game.size.is_none(),
            "--size does not apply to `gomoku fit`, since a network plays on every size: give it to `gomoku datagen`"
        );
        let stop = terminal.catch_interrupt()?;
        let pool = self.threads.pool()?;
        let out =
            Output::new(&self.out, "a Gomoku network", |existing| existing.head().starts_with(b"DAWNFIVE"))
                .with_context(|| cannot_write(&self.out))?;
        let (rule, shards) = self.usable_shards(game.rule, terminal)?;
        let mut plan = FitPlan::new(rule, shards.len(), self.seed.get());
        plan.epochs = self.epochs.get();
        plan.rate = self.rate;
        let mut fit = Fit::new(plan, starting_network(self.from.as_deref(), rule)?.as_ref());

        terminal.heading("epoch  positions  value loss  policy loss  both on validation set")?;
        let mut epochs = 0;
        loop {
            let mut count = 0;
            let read = |index: usize| {
                count += 1;
                terminal.progress(|| format!("epoch {}: shard {count} of {}", epochs + 1, shards.len()));
                read_shard(&shards[index]).inspect_err(|error| terminal.fail(format_args!("{error:#}"))).ok()
            };
            let Some(epoch) = pool.install(|| fit.epoch(read, &stop)) else { break };
            out.write(&fit.network().to_bytes()).with_context(|| cannot_write(&self.out))?;
            epochs = epoch.number;
            print_epoch(&epoch, terminal)?;
        }
        let best = (epochs > 0).then(|| self.out.display().to_string());
        let text = format!(
            "{epochs} of {} epochs: {}",
            plan.epochs,
            best.as_deref().unwrap_or("nothing was written")
        );
        Ok(terminal.print(json!({ "epochs": epochs, "best": best }), text)?)
    }

    /// The shards to train on, and their rule. Unreadable ones are reported.
    fn usable_shards(
        &self,
        asked: Option<Rule>,
        terminal: &Terminal,
    ) -> anyhow::Result<(Rule, Vec<PathBuf>)> {
        let mut rule = asked;
        let mut shards = Vec::new();
        for (index, folder) in self.folders.iter().enumerate() {
            if self.folders[..index]
                .iter()
                .any(|earlier| same_file::is_same_file(earlier, folder).is_ok_and(|same| same))
            {
                continue;
            }
            for path in shards_in(folder).with_context(|| folder.display().to_string())? {
                match read_shard(&path).map(|shard| shard.rule()) {
                    Err(error) => terminal.fail(format_args!("{error:#}")),
                    Ok(found) if found == *rule.get_or_insert(found) => shards.push(path),
                    Ok(_) if asked.is_some() => {}
                    Ok(found) => {
                        bail!(
                            "{} holds {found} games, but earlier shards do not: give --rule to choose one rule",
                            path.display()
                        )
                    }
                }
            }
        }
        let wanted = asked.map_or(String::new(), |rule| format!(" of {rule}"));
        let rule = rule.filter(|_| !shards.is_empty());
        Ok((
            rule.with_context(|| format!("there are no shards{wanted} here: `gomoku datagen` makes them"))?,
            shards,
        ))
    }
}

fn shards_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    ensure!(!folder.is_file(), "it is a file: expected a folder");
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder)? {
        paths.push(entry?.path());
    }
    paths.retain(|path| {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(SHARD_EXTENSION))
    });
    paths.sort();
    Ok(paths)
}

fn print_epoch(epoch: &Epoch, terminal: &Terminal) -> std::io::Result<()> {
    let Epoch { number, positions, losses, validation_losses, .. } = *epoch;
    let json = json!({
        "epoch": number, "positions": positions,
        "value_loss": losses.map(|[value, _]| value), "move_loss": losses.map(|[_, moves]| moves),
        "validation_value_loss": validation_losses.map(|[value, _]| value),
        "validation_move_loss": validation_losses.map(|[_, moves]| moves),
    });
    let columns = |losses: Option<[f64; 2]>| {
        losses.map_or(String::new(), |[value, moves]| format!("{value:12.4}{moves:13.3}"))
    };
    let row = format!("{number:5}{positions:11}{:25}{}", columns(losses), columns(validation_losses));
    terminal.print(json, row.trim_end())
}
