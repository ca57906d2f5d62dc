//! Games between two builds. Each plays as a process of its own, and `dawnstone GAME match` referees.

use std::collections::HashSet;
use std::fs;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::Path;
use std::process::Command;

use anyhow::ensure;
use clap::{Args, ValueEnum};
use serde::Deserialize;
use tempfile::NamedTempFile;

use crate::build::{Build, output_of};

/// An Othello opening is the first twelve moves of a quick game with some random moves, at two letters each.
const OTHELLO_OPENING_LETTERS: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Game {
    Othello,
    Gomoku,
}

impl Game {
    pub fn name(self) -> &'static str {
        match self {
            Game::Othello => "othello",
            Game::Gomoku => "gomoku",
        }
    }
}

/// What is played, and how fast.
#[derive(Args)]
pub struct Conditions {
    /// The game to play
    #[arg(value_enum, ignore_case = true)]
    pub game: Game,
    /// The limits of each move, as a player's keys: time=SECONDS, nodes=N or depth=N
    #[arg(long, value_name = "KEYS", default_value = "time=0.02", value_parser = limits)]
    limits: String,
    /// Gomoku's rule
    #[arg(long)]
    rule: Option<String>,
    /// Gomoku's board size
    #[arg(long, value_name = "N")]
    size: Option<u8>,
    /// How many games run at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The source of the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

fn limits(text: &str) -> Result<String, &'static str> {
    let is_limit = |pair: &str| match pair.split_once('=') {
        Some(("time", seconds)) => {
            seconds.parse().is_ok_and(|seconds: f64| seconds.is_finite() && seconds > 0.0)
        }
        Some(("nodes" | "depth" | "threads", count)) => count.parse::<NonZeroU64>().is_ok(),
        _ => false,
    };
    if text.split(',').all(is_limit) {
        Ok(text.into())
    } else {
        Err("expected time=SECONDS, nodes=N, depth=N or threads=N")
    }
}

/// What `match --json` prints.
#[derive(Deserialize)]
pub struct Tally {
    pub wins: u32,
    pub draws: u32,
    pub losses: u32,
    pub forfeits: u32,
    pub elo: f64,
    pub elo_error: f64,
    pub sprt: Option<String>,
    pub llr: Option<f64>,
}

impl Conditions {
    pub fn check(&self) -> anyhow::Result<()> {
        let has_gomoku_flag = self.rule.is_some() || self.size.is_some();
        ensure!(self.game == Game::Gomoku || !has_gomoku_flag, "--rule and --size are for Gomoku");
        Ok(())
    }

    /// `dawnstone GAME SUBCOMMAND`, with the flags that these conditions give.
    fn command(&self, referee: &Build, subcommand: &str, seed: u64) -> Command {
        let mut command = referee.command();
        command.args([self.game.name(), subcommand, "--seed", &seed.to_string()]);
        command.args(self.rule.as_ref().map(|rule| format!("--rule={rule}")));
        command.args(self.size.map(|size| format!("--size={size}")));
        command.args(self.threads.map(|threads| format!("--threads={threads}")));
        command
    }

    /// A match of `games` games, whose result is that of the first of `builds`.
    pub fn match_command(&self, builds: [&Build; 2], openings: &Path, games: u64) -> anyhow::Result<Command> {
        let mut command = self.command(builds[0], "match", self.seed);
        command.args([self.player(builds[0])?, self.player(builds[1])?]);
        command.arg("--openings").arg(openings).args(["--games", &games.to_string(), "--json"]);
        Ok(command)
    }

    fn player(&self, build: &Build) -> anyhow::Result<String> {
        let limits = &self.limits;
        Ok(match self.game {
            Game::Othello => {
                let player = format!("engine,{limits}");
                format!("gtp:{}", build.command_line("dawnstone", &["othello", "gtp", "--player", &player])?)
            }
            Game::Gomoku => {
                format!("pbrain:{},hash=32,{limits}", build.command_line("pbrain-dawnstone", &[])?)
            }
        })
    }

    /// A file of up to `count` different openings, one a line.
    pub fn openings(&self, referee: &Build, count: u64, seed: u64) -> anyhow::Result<NamedTempFile> {
        let file = NamedTempFile::new()?;
        let count = count.to_string();
        let openings = match self.game {
            Game::Gomoku => output_of(
                self.command(referee, "openings", seed).args(["--count", &count, "--nodes", "10000"]),
            )?,
            Game::Othello => {
                let mut quick_games = self.command(referee, "match", seed);
                quick_games.args(["engine,depth=2,hash=1"; 2]).args(["--epsilon", "0.25", "--games", &count]);
                output_of(quick_games.arg("--out").arg(file.path()))?;
                othello_openings(&fs::read_to_string(file.path())?)
            }
        };
        fs::write(file.path(), openings)?;
        Ok(file)
    }
}

/// The different beginnings of some move lists, without those of games that end so soon.
fn othello_openings(games: &str) -> String {
    let mut seen = HashSet::new();
    let mut openings = String::new();
    for moves in games.lines().filter_map(|line| line.split(' ').next()) {
        if moves.len() > OTHELLO_OPENING_LETTERS && seen.insert(&moves[..OTHELLO_OPENING_LETTERS]) {
            openings += &moves[..OTHELLO_OPENING_LETTERS];
            openings.push('\n');
        }
    }
    openings
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_opening_is_neither_repeated_nor_a_finished_game() {
        let games = "f5d6c3d3c4b3c6f4e6c5b4a4d2e3 # one\ne6f4e3f6g5d6e7f5c5 # a wipeout\nf5d6c3d3c4b3c6f4e6c5b4a4b5\n";
        assert_eq!(super::othello_openings(games), "f5d6c3d3c4b3c6f4e6c5b4a4\n");
    }
}
