//! `book import`, `book export` and `book merge`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::book::edax::{self, ImportError};
use dawnstone::book::{Book, Fault, kind_of};
use dawnstone::formats::{ExportError, Stated, WriteError};
use dawnstone::game::Tree;
use dawnstone::library::Kind;
use dawnstone::othello;
use dawnstone::search::Stop;
use serde_json::json;

use super::{kind_for, open_or_create, print_growth};
use crate::exporting::has_extension;
use crate::input::{file_name, for_each_entry, open, open_source, stated_by};
use crate::kind::{KindFlags, with_start};
use crate::output::cannot_write;
use crate::terminal::{Terminal, counted};

/// Trees are added together once they have this many moves.
const BATCH_MOVES: usize = 200_000;
const UNFINISHED: &str = "the work is unfinished; run the same command again to add what is missing";

/// Whether the file is meant for a book of Edax's, by its name or by what it begins with.
fn is_edax(path: &Path) -> bool {
    let mut head = [0; edax::MAGIC.len()];
    let mut has_magic =
        || File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == edax::MAGIC;
    has_extension(path, &["dat"]) || path.is_file() && has_magic()
}

fn note_clashes(clashes: u64, source: &Path, terminal: &Terminal) {
    if clashes > 0 {
        let name = file_name(source);
        terminal.note(format_args!(
            "{name}: left out {clashes} of its labels and marks: the book already has different ones in those places"
        ));
    }
}

/// Import Edax's book.dat, or game trees with their comments and labels, into a book
#[derive(Args)]
#[command(
    after_help = "Trees are read from SGF, RenLib and PGN, and games from any format that `library import` accepts.\n\n\
                        Example:\n  dawnstone book import openings book.dat"
)]
#[command(mut_arg("game", |game| game.help("The game [default: that of the book or the files]")))]
#[command(mut_arg("rule", |rule| rule.help("The Gomoku rule [default: that of the book or the files, or freestyle]")))]
#[command(mut_arg("size", |size| size.help("The size of the Gomoku board [default: that of the book or the files, or 15]")))]
pub struct Import {
    /// The book's folder. It is created if it does not exist
    book: PathBuf,
    /// The files to import (- reads trees from stdin)
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    kind: KindFlags,
}

impl Import {
    pub fn kind(&self) -> anyhow::Result<Kind> {
        ensure!(
            self.files.iter().any(|path| path == "-" || path.exists()),
            "there is no file {}",
            self.files[0].display()
        );
        let stated = |path: &PathBuf| if is_edax(path) { Stated::Othello } else { stated_by(Some(path)) };
        kind_for(&self.book, &self.kind, || self.files.iter().map(stated).fold(Stated::Nothing, Stated::or))
    }

    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let before = match kind_of(&self.book) {
            Ok(_) => open_or_create(&self.book, start)?.positions(),
            Err(_) => 0,
        };
        for path in self.files.iter().take_while(|_| !stop.is_raised()) {
            terminal.progress(|| format!("reading {}", file_name(path)));
            let imported = if is_edax(path) {
                self.import_edax(start.kind(), path, &stop)
            } else {
                self.import_trees(start, path, terminal, &stop)
            };
            match imported {
                Err(error) if error.is::<dawnstone::book::Error>() => return Err(error),
                Err(error) => terminal.fail(format_args!("{error:#}")),
                Ok(()) => {}
            }
        }
        if stop.is_raised() {
            terminal.note(UNFINISHED);
        }
        if terminal.has_failed() && kind_of(&self.book).is_err() {
            return Ok(());
        }
        print_growth(&open_or_create(&self.book, start)?, before, terminal)
    }

    fn import_edax(&self, kind: Kind, path: &Path, stop: &Stop) -> anyhow::Result<()> {
        let name = path.display();
        ensure!(kind == Kind::Othello, "{name}: an Edax book is for Othello, but this book holds {kind}");
        let file = edax::Reader::new(open(path)?).with_context(|| name.to_string())?;
        match file.import(&open_or_create(&self.book, &othello::Position::START)?, stop) {
            Err(ImportError::Book(error)) => Err(error.into()),
            imported => imported.with_context(|| name.to_string()),
        }
    }

    fn import_trees<G: Playable>(
        &self,
        start: &G,
        path: &Path,
        terminal: &Terminal,
        stop: &Stop,
    ) -> anyhow::Result<()> {
        let mut trees = start.read_trees(open_source(path)?);
        let mut waiting = Vec::new();
        let mut moves = 0;
        let mut clashes = 0;
        let mut add = |trees: &[Tree<G>]| {
            if !trees.is_empty() {
                match open_or_create(&self.book, start)?.add_trees(trees, stop) {
                    Err(error) if matches!(error.fault(), Fault::TooLong(..)) => {
                        terminal.fail(format_args!(
                            "{}: {}, so they are left out",
                            file_name(path),
                            error.fault()
                        ));
                    }
                    added => clashes += added?,
                }
            }
            anyhow::Ok(())
        };
        let read = for_each_entry(terminal, stop, path, &mut trees, |line, tree| {
            terminal.progress(|| format!("reading {}, at {line}", file_name(path)));
            moves += tree.move_count() + 1;
            waiting.push(tree);
            if moves >= BATCH_MOVES {
                moves = 0;
                add(&std::mem::take(&mut waiting))?;
            }
            Ok(())
        });
        add(&waiting)?;
        note_clashes(clashes, path, terminal);
        let unread = trees.left_out();
        if !unread.is_empty() {
            terminal.note(format_args!("{}: left out {unread}", file_name(path)));
        }
        read
    }
}

/// Export a book as Edax's book.dat, or as game trees with their comments and labels
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone book export starter-othello --out book.dat")]
pub struct Export {
    /// The book's folder, or starter-othello for the built-in book
    book: PathBuf,
    /// The file to write or replace. Its extension selects the format. Othello: .dat .sgf .pgn; Gomoku: .sgf .lib .pgn
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Export {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let kind = kind_of(&self.book)?;
        if kind == Kind::Othello && has_extension(&self.out, &["dat"]) {
            let book = Book::open(&self.book)?;
            return self.report(self.export_edax(&book)?, book.positions(), " with no score", terminal);
        }
        let holds_trees = has_extension(&self.out, &["sgf", "pgn"])
            || kind != Kind::Othello && has_extension(&self.out, &["lib"]);
        ensure!(
            holds_trees,
            "{}: the extension selects the format: expected .{}, .sgf or .pgn",
            self.out.display(),
            if kind == Kind::Othello { "dat" } else { "lib" }
        );
        with_start!(kind, start => self.export_trees(start, terminal))
    }

    /// Prints how many of the book's `positions` were `written`, and the `reason` that the rest were not.
    fn report(&self, written: u64, positions: u64, reason: &str, terminal: &Terminal) -> anyhow::Result<()> {
        let name = self.out.display();
        let left_out = positions.saturating_sub(written);
        if left_out > 0 {
            terminal.note(format_args!("{name}: left out {}{reason}", counted(left_out, "position")));
        }
        let text = format!("{} written to {name}", counted(written, "position"));
        Ok(terminal.print(json!({ "positions": written, "left_out": left_out }), text)?)
    }

    fn export_edax(&self, book: &Book<othello::Position>) -> anyhow::Result<u64> {
        let output = edax::output(&self.out).with_context(|| cannot_write(&self.out))?;
        let (bytes, positions) = edax::export(book)?;
        output.write(&bytes).with_context(|| cannot_write(&self.out))?;
        Ok(positions)
    }

    fn export_trees<G: Playable>(&self, _: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let book = Book::<G>::open(&self.book)?;
        let context = || cannot_write(&self.out);
        let mut export = G::export(&self.out).with_context(context)?;
        let mut written = 0;
        let mut refusal = None;
        for (tree, positions) in book.trees()? {
            match export.add_tree(&tree) {
                Ok(_) => written += positions,
                Err(ExportError::Unfit(error)) => _ = refusal.get_or_insert(error),
                Err(error) => return Err(error).with_context(context),
            }
        }
        if let Some(reason) = refusal.as_ref().map(WriteError::reason) {
            let advice = format!(
                "Export to an .sgf file, which can hold any position, or first add the moves that lead to the position: \
                 `dawnstone book build {} --from MOVES --positions 1`",
                self.book.display()
            );
            let name = self.out.display();
            ensure!(written > 0, "{name} is not written: {reason}. {advice}");
            terminal.fail(format_args!("{name}: {reason}. {advice}"));
        }
        let mut losses = export.losses();
        // A format with no place for scores is no surprise.
        losses.properties = 0;
        export.finish().with_context(context)?;
        for loss in losses.describe(0) {
            terminal.note(format_args!("{}: {loss}", self.out.display()));
        }
        self.report(written, book.positions(), "", terminal)
    }
}

/// Merge other books into one book
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone book merge openings starter-othello")]
pub struct Merge {
    /// The book to merge into. It is created if it does not exist
    book: PathBuf,
    /// The books to copy from. If one is damaged, its undamaged entries are still copied
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
}

impl Merge {
    /// The game, rule and size of the other books, which must agree.
    pub fn kind(&self) -> anyhow::Result<Kind> {
        let kind = kind_of(&self.others[0])?;
        for other in &self.others {
            let held = kind_of(other)?;
            ensure!(
                held == kind,
                "{} holds {held}, but {} holds {kind}",
                other.display(),
                self.others[0].display()
            );
        }
        Ok(kind)
    }

    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let book = open_or_create(&self.book, start)?;
        let before = book.positions();
        for other in &self.others {
            terminal.progress(|| format!("reading {}", other.display()));
            match book.merge(other, &stop) {
                Ok(clashes) => note_clashes(clashes, other, terminal),
                Err(error) => terminal.fail(error),
            }
        }
        if stop.is_raised() {
            terminal.note(UNFINISHED);
        }
        print_growth(&book, before, terminal)
    }
}
