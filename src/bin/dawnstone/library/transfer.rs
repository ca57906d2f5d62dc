//! `library export` and `library merge`, which both read every game of a library.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::formats::{ExportError, Losses, Transcript};
use dawnstone::library::{self, Addition, Fault, Kind, Library, Recordable, Size, images};
use dawnstone::search::Stop;
use serde_json::json;

use super::{ForGame, describe_duplicates, open, open_writer};
use crate::front::Front;
use crate::terminal::{Terminal, counted};

/// The most games that an export names as left out, and the most names that it lists as changed.
const MOST_LISTED: usize = 20;

/// Write a library's games to a file
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library export starter-othello --out games.ggf")]
pub struct Export {
    /// The library's folder, or starter-othello or starter-gomoku
    pub library: PathBuf,
    /// The file to write or replace. Othello: .txt .ggf .sgf .wtb; Gomoku: .txt .sgf .psq .xml .rif .csv .grid
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Write every distinct turn and mirror image of each game
    #[arg(long)]
    expand: bool,
}

impl ForGame for Export {
    fn run<F: Front>(self, front: &F, terminal: &Terminal) -> anyhow::Result<()> {
        let (library, stop, name) =
            (open(&self.library, terminal)?, terminal.catch_interrupt()?, self.out.display());
        let context = || format!("cannot write {name}");
        let mut export = front.export(&self.out).with_context(context)?;
        let (mut written, mut left_out) = (0, 0);
        for_each_game(&library, terminal, &stop, |game| {
            for game in if self.expand { images(&game) } else { vec![game] } {
                match export.add(&game) {
                    Ok(()) => written += 1,
                    Err(ExportError::Unfit(error)) => {
                        left_out += 1;
                        if left_out <= MOST_LISTED {
                            terminal.fail(format_args!("{error}, so it is left out"));
                        }
                    }
                    Err(error) => return Err(error).with_context(context),
                }
            }
            Ok(())
        })?;
        if left_out > 0 {
            terminal.note(format_args!("{name}: {} left out", counted(left_out as u64, "game")));
        }
        ensure!(!stop.is_raised() && (written > 0 || !terminal.has_failed()), "{name} is not written");
        let losses = export.losses();
        export.finish().with_context(context)?;
        for loss in losses.describe(MOST_LISTED) {
            terminal.note(format_args!("{name}: {loss}"));
        }
        let Losses { players, events, dates, results, rules, renamed, .. } = losses;
        let renamed: Vec<_> = renamed.iter().map(|(from, to)| json!({ "from": from, "to": to })).collect();
        let json = json!({
            "games": written, "positions": library.size().positions, "left_out": left_out,
            "lost": { "players": players, "events": events, "dates": dates, "results": results, "rules": rules },
            "renamed": renamed,
        });
        Ok(terminal.print(json, format_args!("{} written to {name}", counted(written, "game")))?)
    }
}

/// Add the games of other libraries to one, which is made if it is missing
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library merge games starter-othello")]
pub struct Merge {
    /// The folder of the library that gains the games
    library: PathBuf,
    /// The libraries to take them from
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
}

impl Merge {
    /// What all the others hold.
    pub fn kind(&self) -> anyhow::Result<Kind> {
        let (first, kind) = (self.others[0].display(), Kind::of(&self.others[0])?);
        for other in &self.others {
            let held = Kind::of(other)?;
            ensure!(held == kind, "{} holds {held}, and {first} holds {kind}", other.display());
        }
        Ok(kind)
    }
}

impl ForGame for Merge {
    fn run<F: Front>(self, front: &F, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut writer = open_writer(&self.library, &front.start()?, terminal)?;
        let (mut added, mut duplicates, mut completed) = (0, 0, 0);
        for other in &self.others {
            let mut merge = library::Merge::default();
            for_each_game(&open(other, terminal)?, terminal, &stop, |game| {
                let addition = writer.merge(&game, &mut merge)?;
                *if addition == Addition::New { &mut added } else { &mut duplicates } += 1;
                completed += u64::from(addition == Addition::Completed);
                Ok(())
            })?;
        }
        let Size { games, positions, .. } = writer.commit()?;
        let json = json!({
            "games": games, "positions": positions, "added": added, "duplicates": duplicates, "completed": completed,
        });
        Ok(terminal.print(
            json,
            format_args!(
                "{} added, {}\nthe library has {} and {positions} positions",
                counted(added, "game"),
                describe_duplicates(duplicates, completed),
                counted(games, "game")
            ),
        )?)
    }
}

/// Calls `each` with every sound game until `stop`. Damage is reported, and makes the exit status 1.
fn for_each_game<G: Recordable>(
    library: &Library<G>,
    terminal: &Terminal,
    stop: &Stop,
    mut each: impl FnMut(Transcript<G>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for (number, game) in library.games()?.enumerate().take_while(|_| !stop.is_raised()) {
        match game {
            Ok(game) => each(game)?,
            Err(error) if matches!(error.fault(), Fault::Damaged(_)) => terminal.fail(error),
            Err(error) => return Err(error.into()),
        }
        terminal.progress(|| format!("{number} of {} games", library.size().games));
    }
    Ok(())
}
