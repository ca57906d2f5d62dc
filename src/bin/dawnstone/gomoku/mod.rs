//! `dawnstone gomoku`.

pub mod analyze;
mod network;
mod openings;
pub mod review;
mod solve;
mod train;

use std::io::Read;
use std::path::Path;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, RangedI64ValueParser, TypedValueParser};
use clap::{Args, Subcommand};
use dawnstone::arena::{Spec, SpecError};
use dawnstone::formats::{
    Export, ExportError, Reading, Source, Stated, Transcript, TreeReading, move_list, sgf,
};
use dawnstone::game::{Game, Player, Record};
use dawnstone::gomoku::{Point, Position, Rule, parse_record};
use serde_json::{Value, json};

use crate::front::{Front, Writer};
use crate::input::{Entries, PositionFlags, stated_by};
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
    /// Freestyle wins with five or more, and standard with exactly five [default: the file's, or freestyle]
    #[arg(long, global = true, value_parser = rule_parser(), ignore_case = true, display_order = 800)]
    rule: Option<Rule>,
    /// The board's width, from 5 to 22 [default: the file's, or 15]
    #[arg(long, global = true, value_name = "N", value_parser = size_parser(), display_order = 800)]
    size: Option<u8>,
}

impl GameFlags {
    fn or(self, usual: Gomoku) -> Gomoku {
        Gomoku { rule: self.rule.unwrap_or(usual.rule), size: self.size.unwrap_or(usual.size) }
    }

    /// The flags, with what they leave open as a file has `stated`.
    fn or_stated(self, stated: Stated) -> Gomoku {
        let (rule, size) = stated.rule_and_size();
        self.or(Gomoku { rule, size })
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

impl Command {
    /// The file of positions or openings that it reads.
    fn file(&self) -> Option<&Path> {
        match self {
            Command::Analyze(arguments) => arguments.flags.positions.file.as_deref(),
            Command::Solve(arguments) => arguments.positions.file.as_deref(),
            Command::Forbidden(positions) => positions.file.as_deref(),
            Command::Match(arguments) => arguments.openings.as_deref(),
            Command::Selfplay(arguments) => arguments.openings.as_deref(),
            Command::Review(_) | Command::Play(_) | Command::Openings(_) | Command::Train(_) => None,
        }
    }
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let game = self.game.or_stated(stated_by(self.command.file()));
        match self.command {
            Command::Analyze(arguments) => arguments.run(game, terminal),
            Command::Solve(arguments) => arguments.run(game, terminal),
            Command::Forbidden(positions) => {
                // A file that states another rule is read under it.
                let stated = stated_by(positions.file.as_deref());
                let rule =
                    if let Stated::Gomoku { rule: Some(rule), .. } = stated { rule } else { Rule::Renju };
                list_forbidden(Gomoku { rule, ..game }, &positions, terminal)
            }
            Command::Review(arguments) => arguments.run(self.game, terminal),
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
        let played = record.position();
        let position = match played.rule() {
            Rule::Renju => played.clone(),
            _ => Position::set_up(Rule::Renju, game.size, played.stones(), played.turn())?,
        };
        let mut points = strings(&position.forbidden_points());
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

    fn read_list(&self, file: Box<dyn Read>) -> Entries<Transcript<Position>> {
        let game = *self;
        Box::new(move_list::read(file, move |line| game.parse_record(line)))
    }

    fn parse_move(&self, text: &str) -> anyhow::Result<Point> {
        let last = Point::new(self.size - 1, self.size - 1).context("the board is too large")?;
        text.parse().ok().with_context(|| format!("{text:.12?} is not a point: expected a1 to {last}"))
    }

    fn read<'a>(&self, source: Source<'a>) -> anyhow::Result<Reading<'a, Position>> {
        Ok(source.gomoku(self.start()?))
    }

    fn read_trees<'a>(&self, source: Source<'a>) -> anyhow::Result<TreeReading<'a, Position>> {
        Ok(source.gomoku_trees(self.start()?))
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
