//! `dawnstone book`.

mod build;
mod flag;
mod note;
mod query;
mod transfer;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::Context;
use clap::Subcommand;
use dawnstone::arena::Playable;
use dawnstone::book::{self, Book, Bookable, Census, Fault, kind_of};
use dawnstone::formats::Stated;
use dawnstone::library::Kind;
pub use flag::{BookFlag, LazyBook, answer_of};
use indicatif::HumanBytes;
pub use query::move_score;
use serde_json::json;

use crate::kind::{KindFlags, with_start};
use crate::terminal::{Terminal, counted};

#[derive(Subcommand)]
pub enum Command {
    Build(build::Arguments),
    Query(query::Arguments),
    /// Count a book's positions, and check every entry for damage
    #[command(after_help = "Example:\n  dawnstone book info starter-othello")]
    Info {
        /// The book's folder, or starter-othello for the built-in book
        book: PathBuf,
    },
    Note(note::Arguments),
    Import(transfer::Import),
    Export(transfer::Export),
    Merge(transfer::Merge),
    /// List the named openings. Any command that takes a position also accepts these names
    #[command(after_help = "Example:\n  dawnstone book openings --game gomoku")]
    #[command(mut_arg("game", |game| game.help("The game [default: othello]")))]
    Openings(KindFlags),
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Build(build) => with_start!(build.kind()?, start => build.run(start, terminal)),
            Command::Query(query) => with_start!(kind_of(&query.book)?, start => query.run(start, terminal)),
            Command::Info { book } => with_start!(kind_of(&book)?, start => info(start, &book, terminal)),
            Command::Note(note) => with_start!(kind_of(&note.book)?, start => note.run(start, terminal)),
            Command::Import(import) => with_start!(import.kind()?, start => import.run(start, terminal)),
            Command::Export(export) => export.run(terminal),
            Command::Merge(merge) => with_start!(merge.kind()?, start => merge.run(start, terminal)),
            Command::Openings(flags) => {
                let kind = flags.kind(flags.stated()?).unwrap_or(Kind::Othello);
                with_start!(kind, start => list_openings(start, terminal))
            }
        }
    }
}

fn info<G: Bookable>(start: &G, path: &Path, terminal: &Terminal) -> anyhow::Result<()> {
    let census = Book::<G>::open(path)?.census()?;
    let kind = start.kind();
    let mut json = json!(census);
    json["game"] = kind.game().into();
    json["rule"] = kind.rule().map(|rule| rule.to_string()).into();
    json["size"] = kind.size().into();
    let Census { positions, scored, exact, annotated, log_bytes, .. } = census;
    let positions = counted(positions, "position");
    let text = format!(
        "{kind}: {positions}; {scored} scored, {exact} proved, {annotated} annotated; log {}",
        HumanBytes(log_bytes)
    );
    Ok(terminal.print(json, text)?)
}

fn list_openings<G: Playable>(start: &G, terminal: &Terminal) -> anyhow::Result<()> {
    for (name, record) in book::openings(start) {
        let moves = G::spell(&record);
        terminal.print(json!({ "name": name, "position": moves }), format_args!("{name:18} {moves}"))?;
    }
    Ok(())
}

/// Opens or makes a book, which says so the first time that it waits for another writer.
fn open_or_create<G: Bookable>(path: &Path, start: &G) -> Result<Book<G>, book::Error> {
    let notice = format!("{}: another program is writing to it: waiting for it to finish", path.display());
    let once = Once::new();
    let book = Book::open_or_create(path, start)?;
    Ok(book.with_wait_notice(move || once.call_once(|| _ = writeln!(std::io::stderr(), "{notice}"))))
}

pub fn stated(kind: Kind) -> Stated {
    match kind {
        Kind::Othello => Stated::Othello,
        Kind::Gomoku(rule, size) => Stated::Gomoku { rule: Some(rule), size: Some(size) },
    }
}

/// The game, rule and size: from `flags`, or else from the book at `path`, or else from the command's `inputs`.
fn kind_for(path: &Path, flags: &KindFlags, inputs: impl FnOnce() -> Stated) -> anyhow::Result<Kind> {
    let held = match kind_of(path) {
        Err(error) if matches!(error.fault(), Fault::Missing) => inputs(),
        kind => stated(kind?),
    };
    let kind = flags.kind(flags.stated()?.or(held));
    kind.with_context(|| format!("{} is a new book, so give --game othello or --game gomoku", path.display()))
}

/// Prints how far `book` has grown from the size that it had `before`.
fn print_growth<G: Bookable>(book: &Book<G>, before: u64, terminal: &Terminal) -> anyhow::Result<()> {
    let describe =
        |positions, added| format!("{} added; the book has {positions}", counted(added, "position"));
    print_size(book, before, terminal, describe)
}

/// Prints the number of positions in `book`, and how many were added since `before`, as JSON or as `describe` words it.
fn print_size<G: Bookable>(
    book: &Book<G>,
    before: u64,
    terminal: &Terminal,
    describe: impl FnOnce(u64, u64) -> String,
) -> anyhow::Result<()> {
    let positions = book.positions();
    let added = positions.saturating_sub(before);
    Ok(terminal.print(json!({ "positions": positions, "added": added }), describe(positions, added))?)
}
