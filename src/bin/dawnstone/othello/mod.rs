//! `dawnstone othello`.

mod analyze;
mod perft;
mod review;
mod solve;
mod strength;
mod train;
mod train_ordering;

use std::io::{self, BufReader};
use std::path::PathBuf;

use clap::{Args, Subcommand};
use dawnstone::arena::Playable;
use dawnstone::book::{Book, Margin, could_name_an_opening};
use dawnstone::formats::{Transcript, obf};
use dawnstone::othello::{Engine, Position};
use dawnstone::protocol::{Habits, gtp, nboard};
use dawnstone::search::Stop;

use crate::input::{PositionFlags, for_each_read};
use crate::learning::LibraryFlag;
use crate::options::{EngineFlags, SeedFlag};
use crate::terminal::Terminal;
use crate::{evolve, matches, play, selfplay, tournament};

#[derive(Subcommand)]
pub enum Command {
    #[command(visible_alias = "analyse")]
    Analyze(analyze::Arguments),
    Solve(solve::Arguments),
    Perft(perft::Arguments),
    Review(review::Arguments),
    /// Play a game in the terminal
    #[command(after_help = "Example:\n  dawnstone othello play --opponent swh,depth=2 --color white")]
    Play(play::Arguments),
    /// Play a match between two players, and estimate their Elo difference
    #[command(
        after_help = "Players: random, greedy, table, swh, situation, engine, evolved, evolved-generalist, \
                            evolved-local, evolved-classic, a weights file, gtp:COMMAND, nboard:COMMAND\n\
                            Keys, as in engine,depth=6: level, depth, time, clock, nodes, threads, hash, timeout, library, match, book, margin\n\n\
                            Example:\n  dawnstone othello match engine,depth=6 swh,depth=6 --games 400"
    )]
    Match(matches::Arguments),
    /// Play a round-robin tournament, and estimate each player's Elo rating
    #[command(
        after_help = "Example:\n  dawnstone othello tournament evolved-generalist evolved situation swh --epsilon 0.1"
    )]
    Tournament(tournament::Arguments),
    /// Let a player play itself, and add the games to a library
    #[command(after_help = "Example:\n  dawnstone othello selfplay --library games --games 1000")]
    Selfplay(selfplay::Arguments),
    Train(train::Arguments),
    TrainOrdering(train_ordering::Arguments),
    /// Evolve a player's weights with an evolutionary algorithm
    #[command(after_help = "With --preset people, you play against the evolving players yourself.\n\n\
                            Example:\n  dawnstone othello evolve --preset classic --games 1000000 --out run\n  \
                            dawnstone othello match run/best.toml swh --epsilon 0.1 --games 10000")]
    Evolve(evolve::Arguments<Position>),
    /// Run as an engine for a GUI that uses the Go Text Protocol (GTP), on stdin and stdout
    #[command(after_help = "Example:\n  dawnstone othello gtp --player engine,time=0.5")]
    Gtp {
        /// The player that chooses the moves, as NAME[,key=value...]
        #[arg(long, default_value = "engine")]
        player: String,
        #[command(flatten)]
        seed: SeedFlag,
        #[command(flatten)]
        habits: HabitFlags,
    },
    /// Run as an engine for a GUI that uses the NBoard protocol, on stdin and stdout
    #[command(after_help = "Example:\n  dawnstone othello nboard --threads 2")]
    Nboard {
        #[command(flatten)]
        engine: EngineFlags,
        #[command(flatten)]
        habits: HabitFlags,
    },
}

#[derive(Args)]
pub struct HabitFlags {
    /// Keep searching while the opponent is thinking
    #[arg(long)]
    ponder: bool,
    #[command(flatten)]
    library: LibraryFlag,
    /// Play opening moves from this book, such as the built-in starter-othello
    #[arg(long, value_name = "FOLDER")]
    book: Option<PathBuf>,
    /// Choose at random among the book moves that score within this many discs of the best
    #[arg(long, value_name = "DISCS", default_value = "0", requires = "book")]
    margin: Margin,
}

impl HabitFlags {
    fn serve(
        &self,
        terminal: &Terminal,
        serve: impl FnOnce(Habits) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let book = self.book.as_ref().map(Book::open).transpose()?;
        self.library.keeping(&Position::START, terminal, |keep| {
            let habits = Habits::default().with_pondering(self.ponder).with_keeper(keep);
            serve(match book {
                Some(book) => habits.with_book(book, self.margin),
                None => habits,
            })
        })
    }
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Analyze(arguments) => arguments.run(terminal),
            Command::Solve(arguments) => arguments.run(terminal),
            Command::Perft(arguments) => arguments.run(terminal),
            Command::Review(arguments) => arguments.run(terminal),
            Command::Play(arguments) => arguments.run(&Position::START, terminal),
            Command::Match(arguments) => arguments.run(&Position::START, terminal),
            Command::Evolve(arguments) => arguments.run(terminal, evolve::sitting),
            Command::Tournament(arguments) => arguments.run(&Position::START, terminal),
            Command::Selfplay(arguments) => arguments.run(&Position::START, terminal),
            Command::Train(arguments) => arguments.run(terminal),
            Command::TrainOrdering(arguments) => arguments.run(terminal),
            Command::Gtp { player, seed, habits } => {
                let mut player =
                    habits
                        .library
                        .seat(&player.parse()?, &Position::START, terminal, |spec| Ok(spec.othello()?))?;
                habits.serve(terminal, |habits| {
                    Ok(gtp::serve(player.as_mut(), seed.get(), habits, io::stdin().lock(), io::stdout())?)
                })
            }
            Command::Nboard { engine, habits } => {
                let mut engine = Engine::new(engine.settings())?;
                habits.serve(terminal, |habits| {
                    Ok(nboard::serve(&mut engine, habits, BufReader::new(io::stdin()), io::stdout())?)
                })
            }
        }
    }
}

fn for_each_problem(
    flags: &PositionFlags,
    terminal: &Terminal,
    stop: &Stop,
    mut each: impl FnMut(Option<usize>, obf::Problem) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if let Some((path, source)) = flags.file_of_games() {
        let each = |line, game: Transcript<Position>| each(Some(line), game.record.into());
        return for_each_read(terminal, stop, path, source.othello(), each);
    }
    let parse = |text: &str| {
        if text.contains("(;") || could_name_an_opening(text) {
            return Ok(Position::START.parse_record(text)?.into());
        }
        Ok(obf::parse(text)?)
    };
    flags.for_each(terminal, stop, parse, |file| Box::new(obf::read(file)), each)
}
