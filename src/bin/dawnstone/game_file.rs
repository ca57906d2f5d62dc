//! A file that finished games are added to.

use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use dawnstone::arena::Playable;
use dawnstone::formats::{Stated, Transcript, can_be_extended};
use dawnstone::storage::{Appender, Output};

use crate::output::cannot_write;

/// Extensions of formats that a move list must not be mistaken for.
const OTHER_FORMATS: [&str; 13] =
    ["wtb", "obf", "psq", "xml", "rif", "lib", "grid", "pgn", "json", "jsonl", "toml", "network", "svg"];

pub struct GameFile<G: Playable> {
    output: Output,
    /// Opened for the first game, so that a match which plays none leaves no file.
    file: Option<Appender>,
    write: fn(&Transcript<G>) -> String,
}

impl<G: Playable> GameFile<G> {
    /// A file that exists must hold games of the same kind in the same format, and must not be the `openings`.
    pub fn open(start: &G, path: &Path, openings: Option<&Path>) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let write = G::line_writer(&extension).filter(|_| !OTHER_FORMATS.contains(&extension.as_str()));
        let write = write.with_context(|| {
            let formats = if G::line_writer("ggf").is_some() { ".ggf or .sgf" } else { ".sgf" };
            format!(
                "{}: cannot save games as .{extension}: use {formats}, or .txt for move lists",
                path.display()
            )
        })?;
        ensure!(path != "-", "--out must be a file, since the result is printed on stdout");
        let kind = "a list of games that these can be appended to (same game, rule, size and format, and not UTF-16)";
        let wanted = Stated::of(start);
        let output = Output::new(path, kind, |file| can_be_extended(file, &extension, wanted));
        let output = output.and_then(|output| output.apart_from(openings));
        Ok(Self { output: output.with_context(|| cannot_write(path))?, file: None, write })
    }

    pub fn add(&mut self, game: &Transcript<G>) -> io::Result<()> {
        let lines = (self.write)(game) + "\n";
        match &mut self.file {
            Some(file) => file.append_lines(&lines),
            None => self.output.append(&lines).map(|file| self.file = Some(file)),
        }
    }
}
