//! `tournament`, for either game.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::ensure;
use clap::Args;
use dawnstone::arena::{Match, Playable, Played, RoundRobin, Spec, Tally};
use dawnstone::game::Outcome;
use serde_json::json;

use crate::matches::{chance, read_openings, warn_of_repeats};
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::Terminal;

const MAX_PLAYERS: usize = 200;

#[derive(Args)]
pub struct Arguments {
    /// Two or more players, each as NAME[,key=value...]. The help of `match` lists the names and keys
    #[arg(value_name = "PLAYER", required = true, num_args = 2..=MAX_PLAYERS)]
    players: Vec<String>,
    /// How many games each pair of players plays. An odd number is rounded up, so that both get each colour equally
    /// often
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroU64,
    /// Start from the openings in this file. Each is played twice, with colours swapped
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// The probability, from 0 to 1, that each move is replaced by a random one
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    epsilon: f64,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let specs = self.players.iter().map(|text| text.parse()).collect::<Result<Vec<Spec>, _>>()?;
        let mut plan = Match::new(start.clone(), self.games.get().saturating_add(1) / 2 * 2);
        (plan.epsilon, plan.seed) = (self.epsilon, self.seed.get());
        plan.stop = terminal.catch_interrupt()?;
        if let Some(path) = &self.openings {
            plan.openings = read_openings(start, terminal, &plan.stop, path)?;
        }
        // A mistake in the last player is found before any game is played.
        for spec in &specs {
            G::player(spec)?;
            plan.openings.iter().try_for_each(|opening| opening.start().check_start(spec))?;
        }
        let names = Spec::distinct_names(&specs, &plan.stop);

        let mut table = RoundRobin::new(specs.len());
        let pairs: Vec<_> = table.pairs().collect();
        let mut warning = None;
        for (&[a, b], number) in pairs.iter().zip(1..).take_while(|_| !plan.stop.is_raised()) {
            let seat = |_| anyhow::Ok([G::player(&specs[a])?, G::player(&specs[b])?]);
            let pairings =
                (0..plan.games.min(self.threads.count() as u64)).map(seat).collect::<Result<_, _>>()?;
            let tally = plan.play(pairings, |played: &Played<G>, tally: &Tally| {
                if let Some(fault) = &played.forfeit {
                    let loser = if played.outcome == Outcome::Win(played.a_color) { b } else { a };
                    terminal.note(format_args!(
                        "match {number}, game {}: {} forfeits: {fault}",
                        played.index + 1,
                        names[loser]
                    ));
                }
                terminal.progress(|| format!("match {number} of {}: {} games", pairs.len(), tally.games()));
            });
            warning =
                warning.or(tally.warning().map(|warning| format!("{} v {}: {warning}", names[a], names[b])));
            table.record([a, b], tally);
        }
        if let Some(warning) = warning {
            warn_of_repeats(&warning, self.epsilon, terminal);
        }
        if plan.stop.is_raised() {
            terminal.note("the tournament is unfinished, so the ratings rest on only some of its games");
        }
        ensure!(table.standings().iter().any(|standing| standing.games > 0), "no game was played");
        print(&table, &names, plan.seed, terminal)
    }
}

/// A crosstable, the strongest first.
fn print(table: &RoundRobin, names: &[String], seed: u64, terminal: &Terminal) -> anyhow::Result<()> {
    let standings = table.standings();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0).max("player".len());
    let ranks: String = (1..=standings.len()).map(|rank| format!("{rank:7}")).collect();
    terminal.heading(format_args!("seed {seed}\n     {:width$}    Elo     ±  score{ranks}", "player"))?;
    for (standing, rank) in standings.iter().zip(1..) {
        let (name, elo, error, score) =
            (&names[standing.player], standing.elo, standing.elo_error, standing.score);
        let mut text = format!("{rank:3}  {name:width$} {elo:+6.0} {error:5.0} {:5.1}%", 100.0 * score);
        let mut against = serde_json::Map::new();
        for other in &standings {
            let score = table.score(standing.player, other.player);
            text += &score.map_or(format!("{:>7}", "-"), |score| format!("{:6.1}%", 100.0 * score));
            against.extend(score.map(|score| (names[other.player].clone(), json!(score))));
        }
        let json = json!({
            "rank": rank, "player": name, "elo": elo, "elo_error": error, "score": score, "games": standing.games,
            "against": against, "seed": seed,
        });
        terminal.print(json, text)?;
    }
    Ok(())
}
