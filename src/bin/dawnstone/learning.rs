//! `--library`, for the commands that finish a game now and then.

use std::path::PathBuf;

use clap::Args;
use dawnstone::formats::Transcript;
use dawnstone::library::{Error, Recordable, Writer};

use crate::library::try_open_writer;
use crate::terminal::Terminal;

/// The library is held only while a game is added, so several programs can share it.
#[derive(Args)]
pub struct LibraryFlag {
    /// Add each finished game to this library, which is made if it is missing
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
}

impl LibraryFlag {
    /// Runs `work` with a function that adds a game. If the library is busy, the game waits for it on a thread of
    /// its own, and so does the end of this call.
    pub fn keeping<G: Recordable, T>(
        &self,
        start: &G,
        terminal: &Terminal,
        work: impl FnOnce(&dyn Fn(&Transcript<G>)) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(path) = &self.library else { return work(&|_| {}) };
        // No game should be spent on a library that cannot take it.
        terminal.expect_library(path);
        try_open_writer(path, start)?;
        let add = |writer: Result<Writer<G>, Error>, game: &Transcript<G>| {
            if let Err(error) = writer.and_then(|mut writer| writer.add(game).and_then(|_| writer.commit())) {
                terminal.fail(format_args!("the game is not saved: {error}"));
            }
        };
        std::thread::scope(|scope| {
            work(&|game| match try_open_writer(path, start).transpose() {
                _ if game.record.moves().is_empty() => {}
                Some(writer) => add(writer, game),
                None => {
                    terminal.note(format_args!(
                        "{}: the game is added once another program has finished writing",
                        path.display()
                    ));
                    let game = game.clone();
                    scope.spawn(move || add(Writer::open(path, start), &game));
                }
            })
        })
    }
}
