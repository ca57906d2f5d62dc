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
/// Some times more than a shard of the longest games takes.
const MAX_SHARD_BYTES: u64 = 16 << 20;
const MAX_RATE: f32 = 10.0;

/// Fit a network to the games that gomoku datagen has played
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone gomoku fit data --out renju.network --from engine --rate 0.3")]
pub struct Arguments {
    /// The folders of shards
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The network's file, which is written after each epoch
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Begin with this network's file, of any rule, or with the built-in one: engine [default: random weights]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// How many times to train on each position
    #[arg(long, value_name = "N", default_value = "2")]
    epochs: NonZeroU32,
    /// The factor on the learning rates. Lower it to keep more of what --from has learned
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
        let stop = terminal.catch_interrupt()?;
        let pool = self.threads.pool()?;
        let out =
            Output::new(&self.out, "a Gomoku network", |existing| existing.head().starts_with(b"DAWNFIVE"))
                .with_context(|| cannot_write(&self.out))?;
        let (rule, shards) = self.sound_shards(game.rule, terminal)?;
        let mut plan = FitPlan::new(rule, shards.len(), self.seed.get());
        plan.epochs = self.epochs.get();
        plan.rate = self.rate;
        let mut fit = Fit::new(plan, starting_network(self.from.as_deref(), rule)?.as_ref());

        terminal.heading("epoch  positions  value loss  move loss  the same, held out")?;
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

    /// The shards to fit to, and their rule. Those that cannot be read are named.
    fn sound_shards(&self, asked: Option<Rule>, terminal: &Terminal) -> anyhow::Result<(Rule, Vec<PathBuf>)> {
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
                        bail!("{} is of {found}, and those before it are not: give --rule", path.display())
                    }
                }
            }
        }
        let wanted = asked.map_or(String::new(), |rule| format!(" of {rule}"));
        let rule = rule.filter(|_| !shards.is_empty());
        Ok((rule.with_context(|| format!("there are no shards{wanted}: gomoku datagen makes them"))?, shards))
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
        losses.map_or(String::new(), |[value, moves]| format!("{value:12.4}{moves:11.3}"))
    };
    let row = format!("{number:5}{positions:11}{:23}{}", columns(losses), columns(validation_losses));
    terminal.print(json, row.trim_end())
}
