//! Positions and games from the command line and from files.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use dawnstone::formats::{ReadError, move_list};
use dawnstone::library::Kind;
use dawnstone::search::Stop;

use crate::terminal::Terminal;

/// A file's entries, each with its line number.
pub type Entries<T> = Box<dyn Iterator<Item = Result<(usize, T), ReadError>>>;

#[derive(Args)]
pub struct PositionFlags {
    /// The moves so far, or a board [default: the start]
    #[arg(value_name = "POSITION")]
    words: Vec<String>,
    /// Take one position from each line of this file (- is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    pub file: Option<PathBuf>,
}

impl PositionFlags {
    /// Calls `each` with the position given, or with the line number and position of each in the file.
    pub fn for_each<T>(
        &self,
        terminal: &Terminal,
        stop: &Stop,
        parse: impl FnOnce(&str) -> anyhow::Result<T>,
        read: impl FnOnce(Box<dyn Read>) -> Entries<T>,
        mut each: impl FnMut(Option<usize>, T) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        match (&self.file, self.words.join(" ")) {
            (Some(path), _) => {
                for_each_entry(terminal, stop, path, read(open(path)?), |line, entry| each(Some(line), entry))
            }
            (None, text) => match parse(&move_list::tidy(&text)) {
                Err(_) if Path::new(&text).is_file() => bail!("{text} is a file: give it as --file {text}"),
                position => each(None, position?),
            },
        }
    }
}

/// An Othello board or a list of offsets may start with `-`. A space before it keeps it from being taken
/// for a flag.
pub fn shield_position(argument: OsString) -> OsString {
    let is_position = |text: &&str| {
        let head = text.chars().filter(|c| !c.is_whitespace()).take(8);
        let is_board = head.filter(|&c| "-.*XOxoBWbw0".contains(c)).count() >= 7;
        is_board || text.contains(',') && text[1..].starts_with(|c: char| c.is_ascii_digit())
    };
    let position = argument.to_str().filter(|text| text.starts_with('-')).filter(is_position);
    position.map(|position| format!(" {position}").into()).unwrap_or(argument)
}

pub fn open(path: &Path) -> anyhow::Result<Box<dyn Read>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    if path.is_dir() {
        let hint = if Kind::of(path).is_ok() { "; `library export` writes its games to one" } else { "" };
        bail!("{} is a folder: expected a file{hint}", path.display());
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?))
}

pub fn file_name(path: &Path) -> String {
    if path == "-" { "stdin".into() } else { path.display().to_string() }
}

/// Calls `each` with every good entry until `stop`. Bad ones are reported, and make the exit status 1.
pub fn for_each_entry<T>(
    terminal: &Terminal,
    stop: &Stop,
    path: &Path,
    entries: impl Iterator<Item = Result<(usize, T), ReadError>>,
    mut each: impl FnMut(usize, T) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let name = file_name(path);
    let (mut title, mut empty) = (None, true);
    for entry in entries {
        // Prose is a title only if something follows it.
        if let Some(ReadError::Title(line, _)) = title.take() {
            terminal.note(format_args!("{name}: line {line} is skipped as a title"));
        }
        empty = false;
        match entry {
            Ok((line, entry)) => each(line, entry)?,
            Err(prose @ ReadError::Title(..)) => title = Some(prose),
            Err(error) => terminal.fail(format_args!("{name}: {error}")),
        }
        if stop.is_raised() {
            break;
        }
    }
    match title {
        Some(error) => bail!("{name}: {error}"),
        None if empty => bail!("{name} holds no position or game"),
        None => Ok(()),
    }
}

/// What `parse` makes of a network's file.
pub fn read_network_file<T, E: std::error::Error + Send + Sync + 'static>(
    path: &Path,
    parse: fn(&[u8]) -> Result<T, E>,
) -> anyhow::Result<T> {
    /// Far more than any network.
    const MOST_BYTES: u64 = 16 << 20;
    let mut bytes = Vec::new();
    let mut read = || {
        File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        anyhow::Ok(parse(&bytes)?)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
