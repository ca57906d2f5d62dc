//! `dawnstone gomoku`.

mod analyze;
mod balance;
mod datagen;
mod defend;
mod fit;
mod network;
mod openings;
mod review;
mod solve;
mod train;

use std::path::Path;

use clap::{Args, Subcommand};
use dawnstone::arena::Playable;
use dawnstone::formats::Stated;
use dawnstone::game::{Game, Record};
use dawnstone::gomoku::{Position, PositionError, Rule};
use dawnstone::library::Kind;
use serde::Serialize;
use serde_json::{Value, json};

use crate::book::BookFlag;
use crate::input::{PositionFlags, stated_by};
use crate::kind::{rule_parser, size_parser};
use crate::terminal::{Terminal, strings};
use crate::{evolve, matches, play, selfplay, tournament};

#[derive(Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    game: GameFlags,
}

#[derive(Args, Clone, Copy)]
struct GameFlags {
    /// The rule. In freestyle five or more in a row win, in standard exactly five, and renju also forbids some moves to
    /// black [default: freestyle, unless the command's input states a rule]
    #[arg(long, global = true, value_parser = rule_parser(), ignore_case = true, display_order = 800)]
    rule: Option<Rule>,
    /// The size of the board, from 5 to 22 [default: 15, unless the command's input states a size]
    #[arg(long, global = true, value_name = "N", value_parser = size_parser(), display_order = 800)]
    size: Option<u8>,
}

impl GameFlags {
    /// The empty board. Its rule and size come from the flags, or else from what a file has `stated`.
    fn start(self, stated: Stated) -> Result<Position, PositionError> {
        let (rule, size) = stated.rule_and_size();
        Position::new(self.rule.unwrap_or(rule), self.size.unwrap_or(size))
    }
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "analyse")]
    Analyze(analyze::Arguments),
    Solve(solve::Arguments),
    Defend(defend::Arguments),
    Balance(balance::Arguments),
    /// List the points where Renju forbids black to play (double three, double four, overline). --rule is ignored
    #[command(
        after_help = "Example:\n  dawnstone gomoku forbidden \"black:f8,g8,h9,h10 white:a1 turn:black\""
    )]
    Forbidden(PositionFlags),
    Review(review::Arguments),
    /// Play a game in the terminal
    #[command(after_help = "Example:\n  dawnstone gomoku play --rule renju --level 3")]
    Play {
        #[command(flatten)]
        arguments: play::Arguments,
        /// Start with the Swap2 opening rule. You place the first three stones, unless you give --color white
        #[arg(long = "swap2", conflicts_with = "words")]
        by_swap2: bool,
    },
    /// Play a match between two players, and estimate their Elo difference
    #[command(after_help = "Players: random, engine, evolved-generalist, a weights file, pbrain:COMMAND\n\
                            Keys, as in engine,depth=6: level, depth, time, nodes, threads, hash, timeout, library, match, book, margin\n\n\
                            Example:\n  dawnstone gomoku match engine,depth=6 engine,depth=2 --openings openings.txt")]
    Match {
        #[command(flatten)]
        arguments: matches::Arguments,
        /// Start each game with the Swap2 opening rule. The players take turns to place the first three stones
        #[arg(long = "swap2", conflicts_with = "openings")]
        by_swap2: bool,
    },
    /// Play a round-robin tournament, and estimate each player's Elo rating
    #[command(
        after_help = "Example:\n  dawnstone gomoku tournament evolved-generalist engine,level=2 engine,level=4"
    )]
    Tournament(tournament::Arguments),
    /// Let a player play itself, and add the games to a library
    #[command(after_help = "Example:\n  dawnstone gomoku selfplay --library games --games 1000")]
    Selfplay(selfplay::Arguments),
    Openings(openings::Arguments),
    Datagen(datagen::Arguments),
    Fit(fit::Arguments),
    Train(train::Arguments),
    /// Evolve a player's weights with an evolutionary algorithm
    #[command(after_help = "Example:\n  dawnstone gomoku evolve --games 1000000 --out run\n  \
                            dawnstone gomoku match run/best.toml engine,level=2")]
    Evolve(evolve::Arguments<Position>),
}

impl Command {
    fn book(&self) -> Option<&BookFlag> {
        match self {
            Command::Analyze(arguments) => Some(&arguments.flags.book),
            Command::Solve(arguments) => Some(&arguments.book),
            Command::Review(arguments) => Some(&arguments.flags.book),
            _ => None,
        }
    }

    /// The file of positions or openings that it reads.
    fn file(&self) -> Option<&Path> {
        match self {
            Command::Analyze(arguments) => arguments.flags.positions.file.as_deref(),
            Command::Solve(arguments) => arguments.positions.file.as_deref(),
            Command::Defend(arguments) => arguments.positions.file.as_deref(),
            Command::Balance(arguments) => arguments.positions.file.as_deref(),
            Command::Forbidden(positions) => positions.file.as_deref(),
            Command::Match { arguments, .. } => arguments.openings.as_deref(),
            Command::Selfplay(arguments) => arguments.openings.as_deref(),
            Command::Tournament(arguments) => arguments.openings.as_deref(),
            Command::Review(_) | Command::Play { .. } | Command::Openings(_) => None,
            Command::Datagen(_) | Command::Fit(_) | Command::Train(_) | Command::Evolve(_) => None,
        }
    }
}

impl Arguments {
    pub fn run(mut self, terminal: &Terminal) -> anyhow::Result<()> {
        if let Some(Kind::Gomoku(rule, size)) = self.command.book().and_then(BookFlag::kind) {
            self.game =
                GameFlags { rule: self.game.rule.or(Some(rule)), size: self.game.size.or(Some(size)) };
        }
        let start = &self.game.start(stated_by(self.command.file()))?;
        match self.command {
            Command::Analyze(arguments) => arguments.run(start, terminal),
            Command::Solve(arguments) => arguments.run(start, terminal),
            Command::Defend(arguments) => arguments.run(start, terminal),
            Command::Balance(arguments) => arguments.run(start, terminal),
            Command::Forbidden(positions) => {
                // A file that states another rule is read under it.
                let stated = stated_by(positions.file.as_deref());
                let rule =
                    if let Stated::Gomoku { rule: Some(rule), .. } = stated { rule } else { Rule::Renju };
                list_forbidden(&Position::new(rule, start.size())?, &positions, terminal)
            }
            Command::Review(arguments) => arguments.run(self.game, terminal),
            Command::Play { mut arguments, by_swap2 } => {
                arguments.swap2 = by_swap2;
                arguments.run(start, terminal)
            }
            Command::Match { mut arguments, by_swap2 } => {
                arguments.swap2 = by_swap2;
                arguments.run(start, terminal)
            }
            Command::Selfplay(arguments) => arguments.run(start, terminal),
            Command::Tournament(arguments) => arguments.run(start, terminal),
            Command::Evolve(mut arguments) => {
                (arguments.rule, arguments.size) = (self.game.rule, self.game.size);
                arguments.run(terminal, |_, _| Box::new(|_| Ok(true)))
            }
            Command::Openings(arguments) => arguments.run(start, terminal),
            Command::Datagen(arguments) => arguments.run(start, terminal),
            Command::Fit(arguments) => arguments.run(self.game, terminal),
            Command::Train(arguments) => arguments.run(self.game, terminal),
        }
    }
}

/// The JSON of `answer`, with the key `position` first.
fn with_position(record: &Record<Position>, answer: &impl Serialize) -> Value {
    #[derive(Serialize)]
    struct Answer<A> {
        position: String,
        #[serde(flatten)]
        answer: A,
    }
    json!(Answer { position: record.to_string(), answer })
}

fn list_forbidden(start: &Position, positions: &PositionFlags, terminal: &Terminal) -> anyhow::Result<()> {
    positions.for_each_record(start, terminal, &terminal.catch_interrupt()?, |line, record| {
        let played = record.position();
        let position = match played.rule() {
            Rule::Renju => played.clone(),
            _ => Position::set_up(Rule::Renju, start.size(), played.stones(), played.turn())?,
        };
        let mut points = strings(&position.forbidden_points());
        points.sort();
        let before = line.map_or_else(|| Playable::diagram(&record) + "\n", |line| format!("line {line}: "));
        let list = if points.is_empty() { "none".into() } else { points.join(" ") };
        let json = json!({ "position": record.to_string(), "points": points });
        Ok(terminal.print(json, format_args!("{before}forbidden: {list}"))?)
    })
}
