//! `--library`, for the commands that play games.

use std::path::{Path, PathBuf};

use clap::Args;
use dawnstone::arena::Spec;
use dawnstone::formats::Transcript;
use dawnstone::library::{Error, Recordable, Writer};

use crate::library::try_open_writer;
use crate::terminal::Terminal;

/// Makes the players with `seat`, and only then opens the `library` for their games, so that an invalid player does not
/// leave an empty library behind. A player that reads that same library is first checked without it.
pub fn seat_then_open<const N: usize, Players, Opened>(
    specs: [&Spec; N],
    library: Option<&Path>,
    seat: impl Fn([&Spec; N]) -> anyhow::Result<Players>,
    open: impl FnOnce() -> anyhow::Result<Opened>,
) -> anyhow::Result<(Players, Opened)> {
    let needs_it = |spec: &Spec| {
        let paths = spec.library().zip(library);
        paths.is_some_and(|(read, written)| read.file_name() == written.file_name())
    };
    if !specs.into_iter().any(needs_it) {
        return Ok((seat(specs)?, open()?));
    }
    seat(specs.map(|spec| if needs_it(spec) { spec.without_library() } else { spec.clone() }).each_ref())?;
    let opened = open()?;
    Ok((seat(specs)?, opened))
}

/// The library is held only while a game is added, so several programs can share it.
#[derive(Args)]
pub struct LibraryFlag {
    /// Add each finished game to this library. It is created if it does not exist
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
}

impl LibraryFlag {
    /// The player that `seat` makes of `spec`, which may read the library that its games go to.
    pub fn seat<G: Recordable, Player>(
        &self,
        spec: &Spec,
        start: &G,
        terminal: &Terminal,
        seat: impl Fn(&Spec) -> anyhow::Result<Player>,
    ) -> anyhow::Result<Player> {
        let open = || self.check(start, terminal);
        Ok(seat_then_open([spec], self.library.as_deref(), |[spec]| seat(spec), open)?.0)
    }

    /// Makes the library if it is missing. No game should be spent on one that cannot take it.
    fn check(&self, start: &impl Recordable, terminal: &Terminal) -> anyhow::Result<()> {
        if let Some(path) = &self.library {
            terminal.expect_library(path);
            try_open_writer(path, start)?;
        }
        Ok(())
    }

    /// Runs `work` with a function that adds a game. If the library is busy, the game waits for it on a thread of
    /// its own, and so does the end of this call.
    pub fn keeping<G: Recordable, T>(
        &self,
        start: &G,
        terminal: &Terminal,
        work: impl FnOnce(&dyn Fn(&Transcript<G>)) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let Some(path) = &self.library else { return work(&|_| {}) };
        self.check(start, terminal)?;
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
