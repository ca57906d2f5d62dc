//! A file that finished games are added to.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use dawnstone::formats::Transcript;
use dawnstone::game::Game;

use crate::front::{Front, Writer};

/// Extensions of formats that a move list must not be mistaken for, or added to.
const OTHER_FORMATS: [&str; 8] = ["wtb", "obf", "psq", "xml", "lib", "pgn", "json", "jsonl"];

pub struct GameFile<G: Game> {
    file: File,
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
        let file = open_at_new_line(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { file, write })
    }

    pub fn add(&mut self, game: &Transcript<G>) -> io::Result<()> {
        self.file.write_all(((self.write)(game) + "\n").as_bytes())
    }
}

fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut file = File::options().create(true).read(true).append(true).open(path)?;
    let (mut mark, mut last) = (Vec::new(), [b'\n']);
    if file.metadata()?.len() > 0 {
        (&file).take(2).read_to_end(&mut mark)?;
        if let [0xff, 0xfe] | [0xfe, 0xff] = mark[..] {
            return Err(io::Error::other("it is UTF-16, and games are added as UTF-8"));
        }
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last != [b'\n'] {
        file.write_all(b"\n")?;
    }
    Ok(file)
}
