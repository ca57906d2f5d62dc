//! `library export` and `library merge`, which both read every game of a library.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::formats::Transcript;
use dawnstone::library::{self, Addition, Fault, Filter, Kind, Library, Recordable, Size, images};
use dawnstone::search::Stop;
use serde_json::json;

use super::{FilterFlags, describe_duplicates, open, open_writer};
use crate::exporting::Exporting;
use crate::output::cannot_write;
use crate::terminal::{Terminal, counted};

/// Write a library's games to a file
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library export starter-othello --out games.ggf")]
pub struct Export {
    /// The library's folder, or a built-in library: starter-othello or starter-gomoku
    pub library: PathBuf,
    /// The file to write or replace. Its extension selects the format. Othello: .txt .pgn .ggf .sgf .wtb; Gomoku: .txt
    /// .pgn .sgf .lib .psq .xml .rif .csv .grid
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Also write every distinct rotation and reflection of each game
    #[arg(long)]
    expand: bool,
    #[command(flatten)]
    filter: FilterFlags,
}

impl Export {
    pub fn run<G: Playable>(self, _: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let library = open::<G>(&self.library, terminal)?;
        let filter = self.filter.nonempty_filter(&library, terminal)?;
        let stop = terminal.catch_interrupt()?;
        let export = G::export(&self.out).with_context(|| cannot_write(&self.out))?;
        let mut export = Exporting::new(export, &self.out, terminal);
        for_each_game(&library, &filter, terminal, &stop, |game| {
            let games = if self.expand { images(&game) } else { vec![game] };
            games.iter().try_for_each(|game| export.add(game))
        })?;
        export.finish(&stop, ("positions", library.size().positions.into()))
    }
}

/// Merge the games of other libraries into one library
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone library merge games starter-othello")]
pub struct Merge {
    /// The library to merge into. It is created if it does not exist
    library: PathBuf,
    /// The libraries to copy the games from
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
}

impl Merge {
    /// The game, rule and size of the other libraries, which must agree.
    pub fn kind(&self) -> anyhow::Result<Kind> {
        let (first, kind) = (self.others[0].display(), Kind::of(&self.others[0])?);
        for other in &self.others {
            let held = Kind::of(other)?;
            ensure!(held == kind, "{} holds {held}, but {first} holds {kind}", other.display());
        }
        Ok(kind)
    }
}

impl Merge {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut writer = open_writer(&self.library, start, terminal)?;
        let (mut added, mut duplicates, mut completed) = (0, 0, 0);
        for other in &self.others {
            let mut merge = library::Merge::default();
            for_each_game(&open(other, terminal)?, &Filter::default(), terminal, &stop, |game| {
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

/// Calls `each` with every sound game that passes `filter`, until `stop`. Damage is reported, and makes the exit status 1.
fn for_each_game<G: Recordable>(
    library: &Library<G>,
    filter: &Filter,
    terminal: &Terminal,
    stop: &Stop,
    mut each: impl FnMut(Transcript<G>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for (number, game) in library.games_among(filter)?.enumerate().take_while(|_| !stop.is_raised()) {
        match game {
            Ok(game) => each(game)?,
            Err(error) if matches!(error.fault(), Fault::Damaged(_)) => terminal.fail(error),
            Err(error) => return Err(error.into()),
        }
        terminal.progress(|| format!("{number} of {} games", library.size().games));
    }
    Ok(())
}
