//! A match between two builds that ends at the verdict of a sequential probability ratio test (SPRT).

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::ensure;
use clap::Args;

use crate::build::Build;
use crate::games::{Conditions, Tally};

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
    #[arg(long, value_name = "ELO0,ELO1", default_value = "0,10", allow_hyphen_values = true, value_parser = leads)]
    elo: String,
    /// Give up undecided after this many games
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(2..))]
    games: u64,
    /// Start each pair of games from the next opening in this file [default: new openings]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

fn leads(text: &str) -> Result<String, &'static str> {
    let leads: Result<Vec<f64>, _> = text.split(',').map(|lead| lead.trim().parse()).collect();
    match leads.as_deref() {
        Ok([low, high]) if low < high => Ok(text.into()),
        _ => Err("expected two Elo leads, the lower first, such as 0,10"),
    }
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        self.conditions.check()?;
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
        let mut command = self.conditions.match_command([&candidate, &baseline], openings, self.games)?;
        // The referee shows its progress, and any forfeit, on stderr.
        let output = command.arg(format!("--sprt={}", self.elo)).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "the match could not be played");
        let Tally { wins, draws, losses, forfeits, elo, elo_error, sprt, llr } =
            serde_json::from_slice(&output.stdout)?;
        let verdict = sprt.unwrap_or_default();
        println!("{candidate} against {baseline}: {} games", wins + draws + losses);
        println!("{wins} won, {draws} drawn, {losses} lost: Elo {elo:+.1} ± {elo_error:.1}");
        println!("SPRT {verdict} for {}: log-likelihood ratio {:.2}", self.elo, llr.unwrap_or_default());
        ensure!(forfeits == 0, "{forfeits} games were forfeited, so the result proves nothing");
        ensure!(verdict == "passed", "the test has not passed");
        Ok(())
    }
}
