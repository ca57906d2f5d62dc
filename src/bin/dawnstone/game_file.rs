//! A file that finished games are added to.

use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use dawnstone::formats::Transcript;
use dawnstone::game::Game;
use dawnstone::storage::{Appender, Output};

use crate::front::{Front, Writer};

/// Extensions of formats that a move list must not be mistaken for, or added to.
const OTHER_FORMATS: [&str; 8] = ["wtb", "obf", "psq", "xml", "lib", "pgn", "json", "jsonl"];

pub struct GameFile<G: Game> {
    file: Appender,
    write: Writer<G>,
}

impl<G: Game> GameFile<G> {
    pub fn open(front: &impl Front<Game = G>, path: &Path) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let write = front.writer(&extension).filter(|_| !OTHER_FORMATS.contains(&extension.as_str()));
        let write = write.with_context(|| {
            let formats = if front.writer("ggf").is_some() { ".ggf or .sgf" } else { ".sgf" };
            format!("cannot save games as .{extension}: use {formats}, or .txt for move lists")
        })?;
        ensure!(path != "-", "stdout is for the result: give --out a file");
        let file = Output::new(path, "UTF-8 text (it may be UTF-16)", |file| !file.head().contains(&0))
            .and_then(|output| output.append())
            .with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { file, write })
    }

    pub fn add(&mut self, game: &Transcript<G>) -> io::Result<()> {
        self.file.append_lines(&((self.write)(game) + "\n"))
    }
}
