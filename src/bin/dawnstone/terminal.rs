//! Results to stdout, notes and progress to stderr, Ctrl-C, and the exit status.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use dawnstone::library::NewLibrary;
use dawnstone::search::Stop;
use indicatif::ProgressBar;
use serde_json::Value;

/// By the shells' convention, 128 and the number of SIGINT.
const INTERRUPTED: u8 = 130;
/// After Ctrl-C, a command that is stuck waiting for input is ended this much later.
const PATIENCE: Duration = Duration::from_secs(2);
/// The time between lines of progress, where stderr is not a terminal.
const LOG_INTERVAL: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(80);

pub struct Terminal {
    json: bool,
    stop: Stop,
    failed: AtomicBool,
    on_terminal: bool,
    /// When progress was last shown, and the spinner that is showing it.
    progress: Mutex<(Instant, Option<ProgressBar>)>,
    /// The libraries that this command makes. If it fails, those that are still empty are removed.
    new_libraries: Mutex<Vec<NewLibrary>>,
}

impl Terminal {
    pub fn new(json: bool) -> Terminal {
        let (on_terminal, progress) = (io::stderr().is_terminal(), Mutex::new((Instant::now(), None)));
        Terminal {
            json,
            stop: Stop::default(),
            failed: false.into(),
            on_terminal,
            progress,
            new_libraries: Mutex::default(),
        }
    }

    /// From now on, Ctrl-C raises the flag that this returns, in place of ending the program.
    pub fn catch_interrupt(&self) -> anyhow::Result<Stop> {
        let stop = self.stop.clone();
        ctrlc::set_handler(move || {
            stop.raise();
            std::thread::sleep(PATIENCE);
            std::process::exit(INTERRUPTED.into());
        })?;
        Ok(self.stop.clone())
    }

    pub fn is_json(&self) -> bool {
        self.json
    }

    /// One result, as JSON or for people.
    pub fn print(&self, json: Value, text: impl Display) -> io::Result<()> {
        self.clear_progress();
        if self.json { writeln!(io::stdout(), "{json}") } else { writeln!(io::stdout(), "{text}") }
    }

    /// A line that only people need, such as a table's heading.
    pub fn heading(&self, text: impl Display) -> io::Result<()> {
        if self.json { Ok(()) } else { self.print(Value::Null, text) }
    }

    pub fn note(&self, text: impl Display) {
        self.clear_progress();
        // If stderr is closed there is nobody to tell.
        let _ = writeln!(io::stderr(), "{text}");
    }

    /// Reports an error, and makes the exit status 1.
    pub fn fail(&self, error: impl Display) {
        self.failed.store(true, Relaxed);
        self.note(format_args!("error: {error}"));
    }

    pub fn has_failed(&self) -> bool {
        self.failed.load(Relaxed)
    }

    /// Says how the work is going: on a spinner, or else in a line each second.
    pub fn progress(&self, text: impl FnOnce() -> String) {
        let Ok(mut progress) = self.progress.try_lock() else { return };
        let (last, spinner) = &mut *progress;
        if self.on_terminal && last.elapsed() >= REDRAW_INTERVAL {
            let spinner = spinner.get_or_insert_with(ProgressBar::new_spinner);
            spinner.set_message(text());
            spinner.tick();
            *last = Instant::now();
        } else if last.elapsed() >= LOG_INTERVAL {
            let _ = writeln!(io::stderr(), "{}", text());
            *last = Instant::now();
        }
    }

    /// Reports a finished depth: in full for a lone position, and as progress for a `line` of a file.
    pub fn report_depth(&self, line: Option<usize>, json: impl FnOnce() -> Value, row: String) {
        match line {
            Some(line) => self.progress(|| format!("line {line}, {row}")),
            None if self.json => self.note(json()),
            None => self.note(row),
        }
    }

    fn clear_progress(&self) {
        if let Some(spinner) = self.progress.lock().ok().and_then(|mut progress| progress.1.take()) {
            spinner.finish_and_clear();
        }
    }

    /// Notes that a library is about to be opened for writing, which makes it if it is missing.
    pub fn expect_library(&self, path: &Path) {
        self.new_libraries.lock().unwrap_or_else(PoisonError::into_inner).extend(NewLibrary::at(path));
    }

    /// Tidies up after the command, and gives its exit status.
    pub fn finish(self) -> ExitCode {
        self.clear_progress();
        let status = if self.stop.is_raised() { INTERRUPTED } else { self.has_failed().into() };
        if status != 0 {
            let new_libraries = self.new_libraries.into_inner().unwrap_or_else(PoisonError::into_inner);
            new_libraries.into_iter().for_each(NewLibrary::remove_if_empty);
        }
        status.into()
    }
}

/// A path as it would be typed in the system's shell. Windows' `cmd` knows only double quotes.
pub fn quoted(path: &str) -> String {
    if !cfg!(windows) {
        shell_words::quote(path).into()
    } else if path.chars().all(|c| c.is_alphanumeric() || r"\/:._-".contains(c)) {
        path.into()
    } else {
        // A backslash before the closing quote would escape it.
        format!("\"{}\"", path.trim_end_matches('\\'))
    }
}

/// Each item as text.
pub fn strings(items: &[impl Display]) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

/// `1 game`, `2 games`.
pub fn counted(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A large count, shortened: `1.25 M`.
pub fn count(number: f64) -> String {
    match [(1e9, "G"), (1e6, "M"), (1e3, "k")].into_iter().find(|&(unit, _)| number >= unit) {
        Some((unit, prefix)) => format!("{:.2} {prefix}", number / unit),
        None => format!("{number:.0}"),
    }
}

/// `1.25 M nodes in 0.031 s`.
pub fn effort(nodes: u64, elapsed: Duration) -> String {
    format!("{} nodes in {:.3} s", count(nodes as f64), elapsed.as_secs_f64())
}
