//! `dawnstone library`.

mod filter;
mod import;
mod query;
mod transfer;
mod walk;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use dawnstone::library::{self, Fault, Kind, Library, Recordable, Size, Writer};
use indicatif::HumanBytes;
use serde_json::{Value, json};

pub use self::filter::FilterFlags;
use crate::kind::with_start;
use crate::terminal::{Terminal, counted};

#[derive(Subcommand)]
pub enum Command {
    Import(import::Arguments),
    Query(query::Arguments),
    /// List a library's players, with their numbers of games and their scores
    #[command(after_help = "Example:\n  dawnstone library players starter-othello")]
    Players {
        /// The library's folder, or a built-in library: starter-othello or starter-gomoku
        library: PathBuf,
    },
    /// Show a library's game, and how many games and positions it holds
    #[command(after_help = "Example:\n  dawnstone library info starter-othello")]
    Info {
        /// The library's folder, or a built-in library: starter-othello or starter-gomoku
        library: PathBuf,
    },
    /// Check every game and the index for damage, and rebuild the index if necessary
    #[command(after_help = "Example:\n  dawnstone library verify games")]
    Verify {
        /// The library's folder
        library: PathBuf,
    },
    Export(transfer::Export),
    Merge(transfer::Merge),
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Import(import) => with_start!(import.kind()?, start => import.run(start, terminal)),
            Command::Query(query) => {
                with_start!(Kind::of(&query.library)?, start => query.run(start, terminal))
            }
            Command::Players { library } => {
                with_start!(Kind::of(&library)?, start => players(start, &library, terminal))
            }
            Command::Info { library } => {
                with_start!(Kind::of(&library)?, start => info(start, &library, terminal))
            }
            Command::Verify { library } => verify(&library, terminal),
            Command::Export(export) => {
                with_start!(Kind::of(&export.library)?, start => export.run(start, terminal))
            }
            Command::Merge(merge) => with_start!(merge.kind()?, start => merge.run(start, terminal)),
        }
    }
}

fn players<G: Recordable>(_: &G, path: &Path, terminal: &Terminal) -> anyhow::Result<()> {
    terminal.heading("   games   score  player")?;
    for player in open::<G>(path, terminal)?.players()? {
        let score = player.score().map_or("-".into(), |score| format!("{:.1}%", 100.0 * score));
        let name = player.name.replace(char::is_control, " ");
        terminal.print(json!(player), format_args!("{:8} {score:>7}  {name}", player.games))?;
    }
    Ok(())
}

fn info<G: Recordable>(_: &G, path: &Path, terminal: &Terminal) -> anyhow::Result<()> {
    let library = open::<G>(path, terminal)?;
    let (json, text) = describe(library.kind(), library.size());
    Ok(terminal.print(json, text)?)
}

fn verify(path: &Path, terminal: &Terminal) -> anyhow::Result<()> {
    let (kind, verified, name) = (Kind::of(path)?, library::verify(path)?, path.display());
    if let Some(repair) = verified.repair {
        terminal.note(format_args!("{name}: {repair}, so it was rebuilt"));
    }
    if verified.torn_bytes > 0 {
        terminal.note(format_args!(
            "{name}: the last {} bytes are not a whole game, and are dropped",
            verified.torn_bytes
        ));
    }
    verified.damage.iter().for_each(|damage| terminal.fail(format_args!("{name}: {damage}")));
    if verified.cut_short {
        terminal.fail(format_args!("{name}: games have been cut from the end of games.log; restore it from a backup, or delete lost.txt to accept the loss"));
    }
    let ((mut json, text), faults) =
        (describe(kind, verified.size), verified.damage.len() + usize::from(verified.cut_short));
    json["damaged"] = faults.into();
    let verdict = match faults {
        0 => "sound",
        _ => {
            "damaged: the games counted above are intact, and `library merge` or `library export` will copy them"
        }
    };
    Ok(terminal.print(json, format_args!("{text}\n{verdict}"))?)
}

fn describe(kind: Kind, size: Size) -> (Value, String) {
    let Size { games, positions, log_bytes, index_bytes, .. } = size;
    let rule = kind.rule().map(|rule| rule.to_string());
    let json = json!({
        "games": games, "positions": positions, "game": kind.game(), "rule": rule, "size": kind.size(),
        "log_bytes": log_bytes, "index_bytes": index_bytes,
    });
    let [log, index] = [log_bytes, index_bytes].map(HumanBytes);
    (json, format!("{kind}: {}, {positions} positions; log {log}, index {index}", counted(games, "game")))
}

/// `3 duplicates (1 completed a stored game)`.
fn describe_duplicates(duplicates: u64, completed: u64) -> String {
    match counted(duplicates, "duplicate") {
        text if completed == 0 => text,
        text => format!("{text} ({completed} completed a stored game)"),
    }
}

fn open<G: Recordable>(path: &Path, terminal: &Terminal) -> anyhow::Result<Library<G>> {
    let library = Library::open(path)?;
    if let Some(repair) = library.repair() {
        terminal.note(format_args!("{}: {repair}, so it was rebuilt", path.display()));
    }
    Ok(library)
}

/// Opens or makes the library. If it has another writer, this says so and waits.
pub fn open_writer<G: Recordable>(
    path: &Path,
    start: &G,
    terminal: &Terminal,
) -> Result<Writer<G>, library::Error> {
    terminal.expect_library(path);
    if let Some(writer) = try_open_writer(path, start)? {
        return Ok(writer);
    }
    terminal.note(format_args!("{}: {}: waiting for it to finish", path.display(), Fault::Busy));
    Writer::open(path, start)
}

/// Opens or makes the library. `None` if it has another writer.
pub fn try_open_writer<G: Recordable>(path: &Path, start: &G) -> Result<Option<Writer<G>>, library::Error> {
    match Writer::try_open(path, start) {
        Err(error) if matches!(error.fault(), Fault::Busy) => Ok(None),
        writer => writer.map(Some),
    }
}
