//! A file that finished games are added to.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use dawnstone::formats::{Source, Transcript};
use dawnstone::game::Game;
use dawnstone::storage::{Appender, Existing, Output};

use crate::front::{Front, Writer};
use crate::output::cannot_write;

/// Extensions of formats that a move list must not be mistaken for.
const OTHER_FORMATS: [&str; 13] =
    ["wtb", "obf", "psq", "xml", "rif", "lib", "grid", "pgn", "json", "jsonl", "toml", "network", "svg"];

pub struct GameFile<G: Game> {
    output: Output,
    /// Opened for the first game, so that a match which plays none leaves no file.
    file: Option<Appender>,
    write: Writer<G>,
}

impl<G: Game> GameFile<G> {
    /// A file that exists must hold games of the same kind in the same format, and must not be the `openings`.
    pub fn open(front: &impl Front<Game = G>, path: &Path, openings: Option<&Path>) -> anyhow::Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let write = front.writer(&extension).filter(|_| !OTHER_FORMATS.contains(&extension.as_str()));
        let write = write.with_context(|| {
            let formats = if front.writer("ggf").is_some() { ".ggf or .sgf" } else { ".sgf" };
            format!(
                "{}: cannot save games as .{extension}: use {formats}, or .txt for move lists",
                path.display()
            )
        })?;
        ensure!(path != "-", "stdout is for the result: give --out a file");
        let kind = "games like these, in this format and in UTF-8 rather than UTF-16";
        let output = Output::new(path, kind, |file| takes_games(front, file, &extension));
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

fn takes_games(front: &impl Front, file: &Existing, extension: &str) -> bool {
    let source = File::open(file.path())
        .and_then(|opened| Source::new(&Path::new("games").with_extension(extension), opened));
    let games = source.map_err(Into::into).and_then(|source| front.read(source));
    let has_game =
        games.is_ok_and(|games| games.take(3).flatten().any(|(_, game)| !game.record.moves().is_empty()));
    has_game && !file.head().contains(&0)
}
