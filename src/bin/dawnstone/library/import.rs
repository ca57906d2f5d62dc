//! `library import`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use clap::{Args, ValueEnum};
use dawnstone::formats::ReadError;
use dawnstone::gomoku::Rule;
use dawnstone::library::{Fault, Kind, Recordable, Writer};
use dawnstone::search::Stop;
use serde_json::json;
use walkdir::WalkDir;

use super::{ForGame, open_writer};
use crate::front::Front;
use crate::gomoku::{Gomoku, rule_parser, size_parser};
use crate::input::{file_name, for_each_entry};
use crate::terminal::{Terminal, counted};

/// The files that are taken from a folder.
const EXTENSIONS: [&str; 10] = ["txt", "pgn", "wtb", "ggf", "sgf", "psq", "xml", "lib", "csv", "grid"];
/// WTHOR's names, which are read with their games.
const NAME_FILES: [&str; 2] = ["jou", "trn"];

const UNFINISHED: &str = "the import is unfinished; run it again, and it adds only what is missing";
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Add the games of files and folders to a library, which is made if it is missing
#[derive(Args)]
#[command(after_help = "Formats: move lists, PGN, WTHOR, GGF, SGF, PSQ, RIF XML, RenLib, step grids\n\n\
                        Example:\n  dawnstone library import games wthor/ --game othello")]
pub struct Arguments {
    /// The library's folder
    library: PathBuf,
    /// Files of games, or folders of them (- is stdin)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game [default: the library's]
    #[arg(long, value_enum, ignore_case = true)]
    game: Option<GameName>,
    /// Gomoku's rule [default: the library's, or freestyle]
    #[arg(long, value_parser = rule_parser(), ignore_case = true)]
    rule: Option<Rule>,
    /// Gomoku's board's width [default: the library's, or 15]
    #[arg(long, value_name = "N", value_parser = size_parser())]
    size: Option<u8>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Othello,
    Gomoku,
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

impl Arguments {
    /// What the flags say and, where they are silent, what the library holds.
    pub fn kind(&self) -> anyhow::Result<Kind> {
        let held = Kind::of(&self.library);
        let Gomoku { rule, size } = match held {
            Ok(Kind::Gomoku(rule, size)) => Gomoku { rule, size },
            _ => Gomoku::USUAL,
        };
        let gomoku = Kind::Gomoku(self.rule.unwrap_or(rule), self.size.unwrap_or(size));
        Ok(match (self.game, self.rule, self.size, held) {
            (Some(GameName::Othello), None, None | Some(8), _) => Kind::Othello,
            (Some(GameName::Othello), ..) => {
                bail!("Othello has one rule and one size: --rule and --size are for Gomoku")
            }
            (None, None, None, Ok(held)) | (None, None, Some(8), Ok(held @ Kind::Othello)) => held,
            (None, None, _, Err(error)) => {
                bail!("{error}; to make a new one, give --game othello or --game gomoku")
            }
            _ => gomoku,
        })
    }

    /// Each file that is named, and each file of games under a folder that is named, in order of name.
    fn paths<'a>(&'a self, terminal: &'a Terminal) -> impl Iterator<Item = PathBuf> + 'a {
        let walk = move |root: &PathBuf| {
            let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
            let entries = entries.filter_entry(|entry| {
                entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
            });
            let entries = entries.filter_map(move |entry| entry.map_err(|error| terminal.fail(error)).ok());
            let mut games = entries
                .filter(|entry| entry.file_type().is_file() && has_extension(entry.path(), &EXTENSIONS))
                .peekable();
            if games.peek().is_none() {
                let hint = if Kind::of(root).is_ok() { "; it is a library, which merge takes" } else { "" };
                terminal.fail(format_args!("{} holds no file of games{hint}", root.display()));
            }
            games.map(walkdir::DirEntry::into_path)
        };
        self.files.iter().flat_map(move |path| {
            let (folder, file) = (path.is_dir().then(|| walk(path)), (!path.is_dir()).then(|| path.clone()));
            folder
                .into_iter()
                .flatten()
                .chain(file.filter(|path| !(has_extension(path, &NAME_FILES) && path.exists())))
        })
    }
}

#[derive(Default)]
struct Counts {
    added: u64,
    duplicates: u64,
    rejected: u64,
}

impl Counts {
    fn read(&self) -> u64 {
        self.added + self.duplicates + self.rejected
    }
}

impl ForGame for Arguments {
    fn run<F: Front>(self, front: &F, terminal: &Terminal) -> anyhow::Result<()> {
        ensure!(
            self.files.iter().any(|path| path == "-" || path.exists()),
            "there is no file {}; to type or paste moves, give - for the file",
            self.files[0].display()
        );
        let stop = terminal.catch_interrupt()?;
        // A new library waits for its first game, so that a wrong flag leaves none of the wrong kind behind.
        let exists = self.library.exists() || Kind::of(&self.library).is_ok();
        let writer = exists.then(|| self.open(front, terminal)).transpose()?;
        let (writer, mut counts) = (Mutex::new(writer), Counts::default());
        let import = || {
            for path in self.paths(terminal).take_while(|_| !stop.is_raised()) {
                match self.import_file(front, terminal, &stop, &path, &writer, &mut counts) {
                    Err(error) if error.is::<dawnstone::library::Error>() => return Err(error),
                    Err(error) => terminal.fail(format_args!("{error:#}")),
                    Ok(()) => {}
                }
            }
            Ok(())
        };
        saving_meanwhile(&writer, import).context(UNFINISHED)?;
        let Some(mut writer) = writer.into_inner().unwrap_or_else(PoisonError::into_inner) else {
            let kind = self.kind()?;
            bail!("no library is made, since no game of {kind} was read: see --game, --rule and --size");
        };
        writer.save().context(UNFINISHED)?;
        terminal.progress(|| format!("indexing {} games", counts.added));
        let (size, read, Counts { added, duplicates, rejected }) =
            (writer.commit().context("the games are saved, but not indexed yet")?, counts.read(), counts);
        let json = json!({
            "read": read, "added": added, "duplicates": duplicates, "rejected": rejected,
            "games": size.games, "positions": size.positions,
        });
        let text = format!(
            "games read: {read}; {added} added, {}, {rejected} rejected",
            counted(duplicates, "duplicate")
        );
        Ok(terminal.print(
            json,
            format_args!(
                "{text}\nthe library has {} and {} positions",
                counted(size.games, "game"),
                size.positions
            ),
        )?)
    }
}

/// Saves once a second while `work` runs, since a pipe may keep that waiting past Ctrl-C.
fn saving_meanwhile<G: Recordable, T>(writer: &Mutex<Option<Writer<G>>>, work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(SAVE_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                // A failure comes again, and is reported, at the last save.
                _ = writer.lock().map(|mut writer| writer.as_mut().map(Writer::save));
            }
        });
        work()
    })
}

impl Arguments {
    fn open<F: Front>(&self, front: &F, terminal: &Terminal) -> anyhow::Result<Writer<F::Game>> {
        Ok(open_writer(&self.library, &front.start()?, terminal)?)
    }

    fn import_file<F: Front>(
        &self,
        front: &F,
        terminal: &Terminal,
        stop: &Stop,
        path: &Path,
        writer: &Mutex<Option<Writer<F::Game>>>,
        counts: &mut Counts,
    ) -> anyhow::Result<()> {
        let (name, mut unreadable) = (file_name(path), 0);
        let games = front.open_games(path)?.inspect(|game| {
            unreadable += u64::from(matches!(
                game,
                Err(ReadError::Entry(..) | ReadError::Game(..) | ReadError::File(_))
            ));
        });
        let place = if has_extension(path, &["wtb", "xml", "lib"]) { "game" } else { "line" };
        let result = for_each_entry(terminal, stop, path, games, |number, game| {
            let added = match &mut *writer.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(writer) => writer.add(&game),
                none => none.insert(self.open(front, terminal)?).add(&game),
            };
            match added {
                Ok(true) => counts.added += 1,
                Ok(false) => counts.duplicates += 1,
                Err(error) if matches!(error.fault(), Fault::NoMoves | Fault::Refused(_)) => {
                    counts.rejected += 1;
                    terminal.fail(format_args!("{name}: {place} {number}: {}", error.fault()));
                }
                Err(error) => return Err(error.into()),
            }
            terminal.progress(|| format!("{name}: {} games read, {} added", counts.read(), counts.added));
            Ok(())
        });
        counts.rejected += unreadable;
        result
    }
}
