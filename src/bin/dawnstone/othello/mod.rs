//! `dawnstone othello`.

pub mod analyze;
pub mod evolve;
mod perft;
pub mod review;
mod solve;
mod strength;
mod train;

use std::io::{self, BufReader, Read};
use std::iter::once;
use std::path::Path;

use anyhow::bail;
use clap::{Args, Subcommand};
use dawnstone::arena::{Spec, SpecError};
use dawnstone::formats::{
    Export, ExportError, Reading, Source, Transcript, TreeReading, ggf, move_list, obf, read_othello, sgf,
};
use dawnstone::game::{Player, Record};
use dawnstone::othello::{Engine, Line, Move, Position, Score};
use dawnstone::protocol::{Habits, gtp, nboard};
use dawnstone::search::Stop;
use serde_json::{Value, json};

use crate::front::{Front, Writer};
use crate::input::{Entries, PositionFlags, for_each_read};
use crate::learning::LibraryFlag;
use crate::options::{EngineFlags, SeedFlag};
use crate::terminal::{Terminal, strings};
use crate::{matches, play, selfplay};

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
    /// Play two players against each other, and rate the first
    #[command(
        after_help = "Players: random, greedy, table, swh, situation, engine, evolved, evolved-local, \
                            evolved-classic, a weights file, gtp:COMMAND, nboard:COMMAND\n\
                            Keys: level, depth, time, clock, nodes, threads, hash, timeout, library, match\n\n\
                            Example:\n  dawnstone othello match engine,depth=6 swh,depth=6 --games 400"
    )]
    Match(matches::Arguments),
    /// Fill a library with a player's games against itself
    #[command(after_help = "Example:\n  dawnstone othello selfplay --library games --games 1000")]
    Selfplay(selfplay::Arguments),
    Train(train::Arguments),
    Evolve(evolve::Arguments),
    /// Speak the Go Text Protocol on stdin and stdout
    #[command(after_help = "Example:\n  dawnstone othello gtp --player engine,time=0.5")]
    Gtp {
        /// Who answers genmove: NAME[,key=value...]
        #[arg(long, default_value = "engine")]
        player: String,
        #[command(flatten)]
        seed: SeedFlag,
        #[command(flatten)]
        habits: HabitFlags,
    },
    /// Speak the NBoard protocol on stdin and stdout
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
    /// Think in the opponent's time
    #[arg(long)]
    ponder: bool,
    #[command(flatten)]
    library: LibraryFlag,
}

impl HabitFlags {
    fn serve(
        &self,
        terminal: &Terminal,
        serve: impl FnOnce(Habits) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let habits =
            |keep: &dyn Fn(&_)| serve(Habits::default().with_pondering(self.ponder).with_keeper(keep));
        self.library.keeping(&Position::START, terminal, habits)
    }
}

impl Command {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        match self {
            Command::Analyze(arguments) => arguments.run(terminal),
            Command::Solve(arguments) => arguments.run(terminal),
            Command::Perft(arguments) => arguments.run(terminal),
            Command::Review(arguments) => arguments.run(terminal),
            Command::Play(arguments) => arguments.run(&Othello, terminal),
            Command::Match(arguments) => arguments.run(&Othello, terminal),
            Command::Evolve(arguments) => arguments.run(terminal),
            Command::Selfplay(arguments) => arguments.run(&Othello, terminal),
            Command::Train(arguments) => arguments.run(terminal),
            Command::Gtp { player, seed, habits } => {
                let mut player =
                    habits
                        .library
                        .seat(&player.parse()?, &Position::START, terminal, |spec| Othello.player(spec))?;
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

#[derive(Clone, Copy)]
pub struct Othello;

impl Front for Othello {
    type Game = Position;

    fn parse_record(&self, text: &str) -> anyhow::Result<Record<Position>> {
        let mut games = ggf::read(text.as_bytes());
        match (games.next(), games.next()) {
            (None, _) => Ok(text.parse()?),
            (Some(game), None) => Ok(game?.1.record),
            _ => bail!("this is more than one game: put them in a file"),
        }
    }

    fn spell(&self, record: &Record<Position>) -> String {
        record.to_string()
    }

    fn read_list(&self, file: Box<dyn Read>) -> Entries<Transcript<Position>> {
        read_othello("-".as_ref(), file).unwrap_or_else(|error| Box::new(once(Err(error.into()))))
    }

    fn parse_move(&self, text: &str) -> anyhow::Result<Move> {
        Ok(text.parse()?)
    }

    fn read<'a>(&self, source: Source<'a>) -> anyhow::Result<Reading<'a, Position>> {
        Ok(source.othello())
    }

    fn read_trees<'a>(&self, source: Source<'a>) -> anyhow::Result<TreeReading<'a, Position>> {
        Ok(source.othello_trees())
    }

    fn writer(&self, extension: &str) -> Option<Writer<Position>> {
        Some(match extension {
            "ggf" => ggf::write,
            "sgf" => sgf::write_othello,
            _ => move_list::write,
        })
    }

    fn export(&self, path: &Path) -> Result<Export<Position>, ExportError> {
        Export::othello(path)
    }

    fn player(&self, spec: &Spec) -> anyhow::Result<Box<dyn Player<Position>>> {
        Ok(spec.othello()?)
    }

    fn check_start(&self, spec: &Spec, start: &Position) -> Result<(), SpecError> {
        spec.check_othello_start(start)
    }

    fn diagram(&self, record: &Record<Position>) -> String {
        record.position().diagram().to_string()
    }

    fn automatic_move(&self, position: &Position) -> Option<Move> {
        position.must_pass().then_some(Move::Pass)
    }
}

fn for_each_problem(
    flags: &PositionFlags,
    terminal: &Terminal,
    stop: &Stop,
    mut each: impl FnMut(Option<usize>, obf::Problem) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if let Some((path, source)) = flags.file_of_games() {
        let each = |line, game: Transcript<Position>| each(Some(line), (*game.record.position()).into());
        return for_each_read(terminal, stop, path, source.othello(), each);
    }
    let parse = |text: &str| {
        let from_ggf = text.contains("(;").then(|| Othello.parse_record(text)).transpose()?;
        Ok(obf::parse(&from_ggf.map_or(text.into(), |record| record.position().to_string()))?)
    };
    flags.for_each(terminal, stop, parse, |file| Box::new(obf::read(file)), each)
}

/// A proven score is a whole number of discs, and is written as one.
fn score_json(score: Score, exact: bool) -> Value {
    if exact { (score.hundredths() / 100).into() } else { score.discs().into() }
}

fn score_text(score: Score, exact: bool) -> String {
    format!("{score:.*}", if exact { 0 } else { 2 })
}

fn line_json(line: &Line) -> Value {
    let score = score_json(line.score, line.exact);
    json!({ "move": line.mv.to_string(), "score": score, "exact": line.exact, "pv": strings(&line.pv) })
}

fn line_text(line: &Line) -> String {
    format!("{:4} {:>6}  {}", line.mv, score_text(line.score, line.exact), strings(&line.pv).join(" "))
}
