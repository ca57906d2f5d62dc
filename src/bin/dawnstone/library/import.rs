//! `library import`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::formats::{LeftOut, ReadError, Source, Stated};
use dawnstone::library::{Addition, Fault, Kind, Recordable, Writer};
use dawnstone::search::Stop;
use serde_json::json;

use super::walk::Walk;
use super::{describe_duplicates, open_writer};
use crate::input::{file_name, for_each_entry, open_source};
use crate::kind::KindFlags;
use crate::terminal::{Terminal, counted};

/// How many files are asked for the rule and size of a new library.
const MOST_ASKED: usize = 100;

const UNFINISHED: &str = "the import is unfinished; run the same command again to add what is missing";
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// Import games from files and folders into a library
#[derive(Args)]
#[command(
    after_help = "Formats: move lists, PGN, games shared by apps, WTHOR, GGF, Othello Quest's JSON, SGF, PSQ, RIF, \
                        RenLib, step grids\n\n\
                        Example:\n  dawnstone library import games wthor/"
)]
#[command(mut_arg("game", |game| game.help("The game [default: that of the library or the files]")))]
#[command(mut_arg("rule", |rule| rule.help("The Gomoku rule [default: that of the library or the files, or freestyle]")))]
#[command(mut_arg("size", |size| size.help("The size of the Gomoku board [default: that of the library or the files, or 15]")))]
pub struct Arguments {
    /// The library's folder. It is created if it does not exist
    library: PathBuf,
    /// The files of games to import, or folders that contain them (- is stdin)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    kind: KindFlags,
    /// The pipes that have been looked into, which cannot be opened again.
    #[arg(skip)]
    pipes: RefCell<HashMap<PathBuf, Source<'static>>>,
}

impl Arguments {
    /// The game, rule and size: from the flags, or else from the library, or else from the files.
    pub fn kind(&self) -> anyhow::Result<Kind> {
        ensure!(
            self.files.iter().any(|path| path == "-" || path.exists()),
            "there is no file {}; to type or paste moves, give - as the file name",
            self.files[0].display()
        );
        let wanted = self.kind.stated()?;
        let held = Kind::of(&self.library);
        let stated = match held {
            Ok(Kind::Gomoku(rule, size)) if wanted != Stated::Othello => {
                Stated::Gomoku { rule: Some(rule), size: Some(size) }
            }
            Ok(_) => wanted.or(Stated::Othello),
            Err(_) => self.complete_from_files(wanted),
        };
        if let Some(kind) = self.kind.kind(stated) {
            return Ok(kind);
        }
        if let [path] = &self.files[..]
            && let Ok(mut source) = self.source(path)
            && source.stated() == Stated::Nothing
        {
            source.check_readable().with_context(|| file_name(path))?;
        }
        held.map_err(|error| {
            anyhow!("{error}; the files do not state their game, so give --game othello or --game gomoku")
        })
    }

    /// `wanted`, with what it leaves open taken from the first files that agree with it. Faults wait for the import.
    fn complete_from_files(&self, mut wanted: Stated) -> Stated {
        let mut statements = Vec::new();
        for path in Walk::new(&self.files).flatten().take(MOST_ASKED) {
            if wanted.is_complete() {
                break;
            }
            if let Ok(mut source) = self.source(&path) {
                let stated = source.stated();
                wanted = wanted.or(stated);
                statements.extend((stated != Stated::Nothing).then_some(stated));
                if path == Path::new("-") || !path.is_file() {
                    self.pipes.borrow_mut().insert(path, source);
                }
            }
        }
        // If they all contradict a flag, the rest is as the first states, so that the error names that flag's part.
        if let (Stated::Gomoku { rule, size }, Some(first)) = (wanted, statements.first())
            && !statements.iter().any(|stated| stated.agrees_with(wanted))
        {
            let (first_rule, first_size) = first.rule_and_size();
            return Stated::Gomoku { rule: rule.or(Some(first_rule)), size: size.or(Some(first_size)) };
        }
        wanted
    }

    fn source(&self, path: &Path) -> anyhow::Result<Source<'static>> {
        self.pipes.borrow_mut().remove(path).map_or_else(|| open_source(path), Ok)
    }
}

#[derive(Default)]
struct Counts {
    added: u64,
    duplicates: u64,
    /// The duplicates that told a stored game something new.
    completed: u64,
    rejected: u64,
    left_out: LeftOut,
}

impl Counts {
    fn read(&self) -> u64 {
        self.added + self.duplicates + self.rejected
    }
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        // A new library waits for its first game, so that a wrong flag leaves none of the wrong kind behind.
        let exists = self.library.exists() || Kind::of(&self.library).is_ok();
        let writer = exists.then(|| self.open(start, terminal)).transpose()?;
        let (writer, mut counts) = (Mutex::new(writer), Counts::default());
        let mut walk = Walk::new(&self.files);
        let import = || {
            for path in walk.by_ref().take_while(|_| !stop.is_raised()) {
                match path
                    .and_then(|path| self.import_file(start, terminal, &stop, &path, &writer, &mut counts))
                {
                    Err(error) if error.is::<dawnstone::library::Error>() => return Err(error),
                    Err(error) => terminal.fail(format_args!("{error:#}")),
                    Ok(()) => {}
                }
            }
            Ok(())
        };
        saving_meanwhile(&writer, import).context(UNFINISHED)?;
        let Some(mut writer) = writer.into_inner().unwrap_or_else(PoisonError::into_inner) else {
            let kind = start.kind();
            omissions(&walk, &counts.left_out).for_each(|line| terminal.note(line));
            bail!("no library is made, since no game of {kind} was read: check --game, --rule and --size");
        };
        writer.save().context(UNFINISHED)?;
        terminal.progress(|| format!("indexing {} games", counts.added));
        let size = writer.commit().context("the games are saved, but not indexed yet")?;
        let Counts { added, duplicates, completed, rejected, ref left_out } = counts;
        let read = counts.read();
        let json = json!({
            "read": read, "added": added, "duplicates": duplicates, "rejected": rejected,
            "games": size.games, "positions": size.positions,
            "completed": completed, "skipped": walk.skipped(), "left_out": left_out,
        });
        let duplicates = describe_duplicates(duplicates, completed);
        let mut lines = vec![format!("games read: {read}; {added} added, {duplicates}, {rejected} rejected")];
        lines.extend(omissions(&walk, left_out));
        if size.games > 0 {
            lines.push(format!(
                "the library has {} and {} positions",
                counted(size.games, "game"),
                size.positions
            ));
        }
        Ok(terminal.print(json, lines.join("\n"))?)
    }
}

/// The summary's lines on what was not imported.
fn omissions(walk: &Walk, left_out: &LeftOut) -> impl Iterator<Item = String> {
    let left_out = (!left_out.is_empty()).then(|| format!("left out: {left_out}"));
    walk.describe_skipped().into_iter().chain(left_out)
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
    fn open<G: Playable>(&self, start: &G, terminal: &Terminal) -> anyhow::Result<Writer<G>> {
        Ok(open_writer(&self.library, start, terminal)?)
    }

    fn import_file<G: Playable>(
        &self,
        start: &G,
        terminal: &Terminal,
        stop: &Stop,
        path: &Path,
        writer: &Mutex<Option<Writer<G>>>,
        counts: &mut Counts,
    ) -> anyhow::Result<()> {
        let (name, mut unreadable) = (file_name(path), 0);
        let source = self.source(path)?;
        let place = source.unit();
        let mut reading = start.read(source);
        let games = reading.by_ref().inspect(|game| {
            unreadable += u64::from(matches!(
                game,
                Err(ReadError::Entry(..)
                    | ReadError::Game(..)
                    | ReadError::File(_)
                    | ReadError::OtherKind(..))
            ));
        });
        let result = for_each_entry(terminal, stop, path, games, |number, game| {
            let added = match &mut *writer.lock().unwrap_or_else(PoisonError::into_inner) {
                Some(writer) => writer.insert(&game),
                none => none.insert(self.open(start, terminal)?).insert(&game),
            };
            match added {
                Ok(Addition::New) => counts.added += 1,
                Ok(copy) => {
                    counts.duplicates += 1;
                    counts.completed += u64::from(copy == Addition::Completed);
                }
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
        counts.left_out.add(&reading.left_out());
        result
    }
}
