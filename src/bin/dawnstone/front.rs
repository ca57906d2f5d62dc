//! What the commands that serve every game need to know about one.

use std::io::Read;
use std::path::Path;

use anyhow::Context;
use dawnstone::arena::{Playable, Spec, SpecError};
use dawnstone::formats::{Export, ExportError, Reading, Source, Stated, Transcript, TreeReading, move_list};
use dawnstone::game::{Game, Player, Record};
use dawnstone::search::Stop;

use crate::input::{Entries, PositionFlags, for_each_read, open_source};
use crate::terminal::Terminal;

pub type MoveOf<F> = <<F as Front>::Game as Game>::Move;

pub type Writer<G> = fn(&Transcript<G>) -> String;

pub trait Front: Sized {
    type Game: Playable;

    /// A game typed as text. No text is the start.
    fn parse_record(&self, text: &str) -> anyhow::Result<Record<Self::Game>>;

    /// The game as text that [`parse_record`](Self::parse_record) reads.
    fn spell(&self, record: &Record<Self::Game>) -> String;

    fn start(&self) -> anyhow::Result<Self::Game> {
        Ok(self.parse_record("")?.start().clone())
    }

    /// Calls `each` with the game that the flags give, or with the line number and game of each in their file.
    fn for_each_position(
        &self,
        flags: &PositionFlags,
        terminal: &Terminal,
        stop: &Stop,
        mut each: impl FnMut(Option<usize>, Record<Self::Game>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut each = |line, game: Transcript<Self::Game>| each(line, game.record);
        if let Some((path, source)) = flags.file_of_games() {
            return for_each_read(terminal, stop, path, self.read(source)?, |line, game| {
                each(Some(line), game)
            });
        }
        let parse = |text: &str| self.parse_record(text).map(Transcript::new);
        flags.for_each(terminal, stop, parse, |file| self.read_list(file), each)
    }

    /// The positions of a list, each as a game.
    fn read_list(&self, file: Box<dyn Read>) -> Entries<Transcript<Self::Game>>;

    fn parse_move(&self, text: &str) -> anyhow::Result<MoveOf<Self>>;

    fn read<'a>(&self, source: Source<'a>) -> anyhow::Result<Reading<'a, Self::Game>>;

    fn read_trees<'a>(&self, source: Source<'a>) -> anyhow::Result<TreeReading<'a, Self::Game>>;

    /// How to write a game as a line of a file with this extension, which is in lower case.
    fn writer(&self, extension: &str) -> Option<Writer<Self::Game>>;

    fn export(&self, path: &Path) -> Result<Export<Self::Game>, ExportError>;

    fn player(&self, spec: &Spec) -> anyhow::Result<Box<dyn Player<Self::Game>>>;

    /// Checks that the player can be told a game that begins at `start`.
    fn check_start(&self, spec: &Spec, start: &Self::Game) -> Result<(), SpecError>;

    fn diagram(&self, record: &Record<Self::Game>) -> String;

    /// The move that is made for a person without asking: a forced pass.
    fn automatic_move(&self, _: &Self::Game) -> Option<MoveOf<Self>> {
        None
    }

    /// `game 3: Ann v Bob`, as far as the names are known.
    fn title(&self, number: usize, game: &Transcript<Self::Game>) -> String {
        match (&game.black, &game.white) {
            (Some(black), Some(white)) => {
                format!("game {number}: {black} v {white}").replace(char::is_control, " ")
            }
            _ => format!("game {number}"),
        }
    }

    /// Calls `each` with the game that `words` spell, or with every game of the files that they name. `fit` gives
    /// the front for what a file states. Of a study in SGF or PGN, the game is its main line.
    fn for_each_game(
        fit: impl Fn(Stated) -> Self,
        terminal: &Terminal,
        stop: &Stop,
        words: &[String],
        mut each: impl FnMut(usize, Transcript<Self::Game>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let is_file = |word: &String| word == "-" || Path::new(word).exists();
        if !words.iter().any(is_file) {
            let text = words.join(" ");
            let like_a_file = Path::new(&text)
                .extension()
                .is_some_and(|end| !end.to_string_lossy().contains(char::is_numeric));
            return match fit(Stated::Nothing).parse_record(&move_list::tidy(&text)) {
                Err(error) if like_a_file => {
                    Err(error).context(format!("there is no file {text}, and it is not a game"))
                }
                record => each(1, Transcript::new(record?)),
            };
        }
        let mut number = 0;
        for path in words.iter().map(Path::new).take_while(|_| !stop.is_raised()) {
            let games = open_source(path)
                .and_then(|mut source| fit(source.stated()).read(source.with_main_lines_only()));
            match games {
                Ok(games) => for_each_read(terminal, stop, path, games, |_, game| {
                    number += 1;
                    each(number, game)
                })?,
                Err(error) => terminal.fail(format_args!("{error:#}")),
            }
        }
        Ok(())
    }
}
