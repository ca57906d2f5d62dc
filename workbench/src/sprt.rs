//! A match between two builds that ends at the verdict of a sequential probability ratio test (SPRT).

use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;

use crate::build::Build;
use crate::games::Conditions;

/// Play a build against a baseline until an SPRT has its verdict
#[derive(Args)]
#[command(after_help = "Example:\n  cargo workbench sprt gomoku . before --rule renju")]
pub struct Arguments {
    #[command(flatten)]
    conditions: Conditions,
    /// The BUILD that is tested
    candidate: String,
    /// The BUILD that it must beat
    baseline: String,
    /// It passes if its lead is nearer the second of these. -10,0 tests that a simplification loses nothing
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,10", allow_hyphen_values = true)]
    elo: String,
    /// Give up undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(2..))]
    games: u64,
    /// Start each pair of games from the next opening in this file [default: new openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let [candidate, baseline] = Build::find_both([&self.candidate, &self.baseline])?;
        let new_openings;
        let openings = match &self.openings {
            Some(path) => path,
            None => {
                eprintln!("making {} openings", self.games / 2);
                new_openings = self.conditions.openings(&baseline, self.games / 2, self.conditions.seed)?;
                new_openings.path()
            }
        };
        println!("{candidate} against {baseline}");
        let mut command = self.conditions.match_command([&candidate, &baseline], openings, self.games);
        let status = command.arg(format!("--sprt={}", self.elo)).status()?;
        ensure!(status.success(), "the match ended with {status}");
        Ok(())
    }
}
