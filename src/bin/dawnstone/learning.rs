//! `--library`, for the commands that finish a game now and then.

use std::path::PathBuf;

use clap::Args;
use dawnstone::formats::Transcript;
use dawnstone::library::{Fault, Recordable, Writer};

use crate::library::open_writer;
use crate::terminal::Terminal;

/// The library is held only while a game is added, so several programs can share it.
#[derive(Args)]
pub struct LibraryFlag {
    /// Add each finished game to this library, which is made if it is missing
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
}

impl LibraryFlag {
    /// Makes or checks the library, before a game is spent on one that cannot take it.
    pub fn prepare(&self, start: &impl Recordable) -> anyhow::Result<()> {
        match self.library.as_ref().map(|path| Writer::try_open(path, start)) {
            Some(Err(error)) if !matches!(error.fault(), Fault::Busy) => Err(error.into()),
            _ => Ok(()),
        }
    }

    pub fn add<G: Recordable>(&self, game: &Transcript<G>, terminal: &Terminal) {
        let Some(path) = self.library.as_ref().filter(|_| !game.record.moves().is_empty()) else { return };
        let add = |mut writer: Writer<G>| writer.add(game).and_then(|_| writer.commit());
        if let Err(error) = open_writer(path, game.record.start(), terminal).and_then(add) {
            terminal.fail(format_args!("the game is not saved: {error}"));
        }
    }
}
