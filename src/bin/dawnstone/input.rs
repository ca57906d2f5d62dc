//! Positions and games from the command line and from files.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::formats::{ReadError, Reading, Source, Stated, Transcript, move_list};
use dawnstone::game::{Game, Record};
use dawnstone::library::Kind;
use dawnstone::search::Stop;

use crate::terminal::Terminal;

/// A file's entries, each with its line number.
pub type Entries<T> = Box<dyn Iterator<Item = Result<(usize, T), ReadError>>>;

#[derive(Args)]
pub struct PositionFlags {
    /// The position: the moves played so far, a board, or an opening's name [default: the starting position]
    #[arg(value_name = "POSITION")]
    pub words: Vec<String>,
    /// Read the positions from this file: one per line, or the final position of each game (- is stdin)
    #[arg(long, value_name = "FILE", conflicts_with = "words")]
    pub file: Option<PathBuf>,
}

impl PositionFlags {
    /// The file, if it holds games rather than a list of positions. A pipe is always read as a list, since reading
    /// ahead to detect its format would delay the answer to its first line.
    pub fn file_of_games(&self) -> Option<(&Path, Source<'static>)> {
        let path = self.file.as_deref()?;
        Some((path, look_into(path).filter(|source| !source.is_list())?))
    }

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

    /// Calls `each` with the game that the flags give, or with the line number and game of each in their file.
    pub fn for_each_record<G: Playable>(
        &self,
        start: &G,
        terminal: &Terminal,
        stop: &Stop,
        mut each: impl FnMut(Option<usize>, Record<G>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut each = |line, game: Transcript<G>| each(line, game.record);
        if let Some((path, source)) = self.file_of_games() {
            return for_each_read(terminal, stop, path, start.read(source), |line, game| {
                each(Some(line), game)
            });
        }
        let parse = |text: &str| Ok(Transcript::new(start.parse_record(text)?));
        self.for_each(terminal, stop, parse, |file| start.read_list(file), each)
    }
}

/// Calls `each` with the game whose moves are `words`, or with every game in the files that they name. `start` gives
/// the starting position for the rule and size that a file states. Of an SGF or PGN tree, only the main line is read.
pub fn for_each_game<G: Playable>(
    start: impl Fn(Stated) -> anyhow::Result<G>,
    terminal: &Terminal,
    stop: &Stop,
    words: &[String],
    mut each: impl FnMut(usize, Transcript<G>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let is_file = |word: &String| word == "-" || Path::new(word).exists();
    if !words.iter().any(is_file) {
        let text = words.join(" ");
        let like_a_file =
            Path::new(&text).extension().is_some_and(|end| !end.to_string_lossy().contains(char::is_numeric));
        return match start(Stated::Nothing)?.parse_record(&move_list::tidy(&text)) {
            Err(error) if like_a_file => {
                Err(error).context(format!("there is no file {text}, and it is not a list of moves either"))
            }
            record => each(1, Transcript::new(record?)),
        };
    }
    let mut number = 0;
    for path in words.iter().map(Path::new).take_while(|_| !stop.is_raised()) {
        let games = open_source(path)
            .and_then(|mut source| Ok(start(source.stated())?.read(source.with_main_lines_only())));
        match games {
            Ok(games) => for_each_read(terminal, stop, path, games, |_, game| {
                number += 1;
                each(number, game)
            })?,
            Err(error) => terminal.fail(format_args!("{error:#}")),
        }
    }
    Ok(())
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
        let hint = if Kind::of(path).is_ok() {
            "; use `library export` to write this library's games to a file"
        } else {
            ""
        };
        bail!("{} is a folder: expected a file{hint}", path.display());
    }
    Ok(Box::new(File::open(path).with_context(|| format!("cannot open {}", path.display()))?))
}

pub fn open_source(path: &Path) -> anyhow::Result<Source<'static>> {
    Source::new(path, open(path)?).with_context(|| format!("cannot read {}", path.display()))
}

/// The file at `path`, if it is one that can be read again afterwards.
fn look_into(path: &Path) -> Option<Source<'static>> {
    (path != "-" && path.is_file()).then(|| open_source(path).ok())?
}

/// What the file at `path` states of its game, rule and size, unless it is a pipe.
pub fn stated_by(path: Option<&Path>) -> Stated {
    path.and_then(look_into).map_or(Stated::Nothing, |mut source| source.stated())
}

/// Calls `each` with every good game, like [`for_each_entry`], and then says what was left out.
pub fn for_each_read<G: Game>(
    terminal: &Terminal,
    stop: &Stop,
    path: &Path,
    mut games: Reading<G>,
    each: impl FnMut(usize, Transcript<G>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for_each_entry(terminal, stop, path, &mut games, each)?;
    let left_out = games.left_out();
    if !left_out.is_empty() {
        terminal.note(format_args!("{}: left out {left_out}", file_name(path)));
    }
    Ok(())
}

/// The prefix of an answer whose position came from this `line` of a file.
pub fn place(line: Option<usize>) -> String {
    line.map(|line| format!("line {line}: ")).unwrap_or_default()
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
    let read = || anyhow::Ok(parse(&dawnstone::storage::read_bytes(path, MOST_BYTES)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
