//! `dawnstone gomoku`.

pub mod analyze;
mod network;
mod openings;
pub mod review;
mod solve;
mod train;

use std::io::{self, Read};
use std::path::Path;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, Subcommand};
use dawnstone::arena::{Spec, SpecError};
use dawnstone::formats::{Export, ExportError, Games, Transcript, move_list, read_gomoku, sgf};
use dawnstone::game::{Player, Record};
use dawnstone::gomoku::{Point, Position, Rule, parse_record};
use dawnstone::search::Stop;
use serde_json::{Value, json};

use crate::front::{Front, Writer};
use crate::input::PositionFlags;
use crate::terminal::{Terminal, strings};
use crate::{matches, play, selfplay};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Args, Clone, Copy)]
struct GameFlags {
    /// Freestyle wins with five or more, and standard with exactly five [default: freestyle]
    #[arg(long, global = true, value_parser = rule_parser(), ignore_case = true, display_order = 800)]
    rule: Option<Rule>,
    /// The board's width, from 5 to 22 [default: 15]
    #[arg(long, global = true, value_name = "N", value_parser = size_parser(), display_order = 800)]
    size: Option<u8>,
}

impl GameFlags {
    fn or(self, usual: Gomoku) -> Gomoku {
        Gomoku { rule: self.rule.unwrap_or(usual.rule), size: self.size.unwrap_or(usual.size) }
    }
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "analyse")]
    Analyze(analyze::Arguments),
    Solve(solve::Arguments),
    /// List the points that Renju forbids black, whichever rule is given
    #[command(
        after_help = "Example:\n  dawnstone gomoku forbidden \"black:f8,g8,h9,h10 white:a1 turn:black\""
    )]
    Forbidden(PositionFlags),
    Review(review::Arguments),
    /// Play a game in the terminal
    #[command(after_help = "Example:\n  dawnstone gomoku play --rule renju --level 3")]
    Play(play::Arguments),
    /// Play two players against each other, and rate the first
    #[command(after_help = "Players: random, engine, a weights file, pbrain:COMMAND\n\
                            Keys: level, depth, time, nodes, threads, hash, timeout, library, match\n\n\
                            Example:\n  dawnstone gomoku match engine,depth=6 engine,depth=2 --openings openings.txt")]
    Match(matches::Arguments),
    /// Fill a library with a player's games against itself
    #[command(after_help = "Example:\n  dawnstone gomoku selfplay --library games --games 1000")]
    Selfplay(selfplay::Arguments),
    Openings(openings::Arguments),
    Train(train::Arguments),
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let game = self.game.or(Gomoku::USUAL);
        match self.command {
            Command::Analyze(arguments) => arguments.run(game, terminal),
            Command::Solve(arguments) => arguments.run(game, terminal),
            Command::Forbidden(positions) => {
                list_forbidden(Gomoku { rule: Rule::Renju, ..game }, &positions, terminal)
            }
            Command::Review(arguments) => arguments.run(game, terminal),
            Command::Play(arguments) => arguments.run(&game, terminal),
            Command::Match(arguments) => arguments.run(&game, terminal),
            Command::Selfplay(arguments) => arguments.run(&game, terminal),
            Command::Openings(arguments) => arguments.run(game, terminal),
            Command::Train(arguments) => arguments.run(self.game, terminal),
        }
    }
}

fn list_forbidden(game: Gomoku, positions: &PositionFlags, terminal: &Terminal) -> anyhow::Result<()> {
    game.for_each_position(positions, terminal, &terminal.catch_interrupt()?, |line, record| {
        let mut points = strings(&record.position().forbidden_points());
        points.sort();
        let before = line.map_or_else(|| game.diagram(&record) + "\n", |line| format!("line {line}: "));
        let list = if points.is_empty() { "none".into() } else { points.join(" ") };
        let json = json!({ "position": record.to_string(), "points": points });
        Ok(terminal.print(json, format_args!("{before}forbidden: {list}"))?)
    })
}

#[derive(Clone, Copy, PartialEq)]
pub struct Gomoku {
    pub rule: Rule,
    pub size: u8,
}

impl Gomoku {
    pub const USUAL: Gomoku = Gomoku { rule: Rule::Freestyle, size: 15 };
}

pub fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    PossibleValuesParser::new(["freestyle", "standard", "renju"]).try_map(|name| name.parse())
}

pub fn size_parser() -> RangedI64ValueParser<u8> {
    clap::value_parser!(u8).range(i64::from(Position::MIN_SIZE)..=i64::from(Position::MAX_SIZE))
}

impl Front for Gomoku {
    type Game = Position;

    /// A line of this program's own JSON stands for its `position`.
    fn parse_record(&self, text: &str) -> anyhow::Result<Record<Position>> {
        if !text.trim_start().starts_with('{') {
            return Ok(parse_record(text, self.rule, self.size)?);
        }
        let object: Value = serde_json::from_str(text)?;
        let text = object["position"].as_str().context("expected the key \"position\"")?;
        Ok(parse_record(text, self.rule, self.size)?)
    }

    fn spell(&self, record: &Record<Position>) -> String {
        record.to_string()
    }

    fn for_each_position(
        &self,
        flags: &PositionFlags,
        terminal: &Terminal,
        stop: &Stop,
        mut each: impl FnMut(Option<usize>, Record<Position>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let game = *self;
        let parse = |text: &str| self.parse_record(text).map(Transcript::new);
        flags.for_each(
            terminal,
            stop,
            parse,
            |file| Box::new(move_list::read(file, move |line| game.parse_record(line))),
            |line, read| each(line, read.record),
        )
    }

    fn parse_move(&self, text: &str) -> anyhow::Result<Point> {
        let last = Point::new(self.size - 1, self.size - 1).context("the board is too large")?;
        text.parse().ok().with_context(|| format!("{text:.12?} is not a point: expected a1 to {last}"))
    }

    fn read_games(&self, path: &Path, file: Box<dyn Read>) -> io::Result<Games<'static, Position>> {
        read_gomoku(path, file, Position::new(self.rule, self.size).map_err(io::Error::other)?)
    }

    fn writer(&self, extension: &str) -> Option<Writer<Position>> {
        match extension {
            "ggf" => None,
            "sgf" => Some(sgf::write_gomoku),
            _ => Some(move_list::write),
        }
    }

    fn export(&self, path: &Path) -> Result<Export<Position>, ExportError> {
        Export::gomoku(path)
    }

    fn player(&self, spec: &Spec) -> anyhow::Result<Box<dyn Player<Position>>> {
        Ok(spec.gomoku()?)
    }

    fn check_start(&self, spec: &Spec, start: &Position) -> Result<(), SpecError> {
        spec.check_gomoku_start(start)
    }

    fn diagram(&self, record: &Record<Position>) -> String {
        record.position().diagram(record.moves().last().copied()).to_string()
    }
}
