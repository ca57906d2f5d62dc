//! `selfplay`, for either game.

use std::num::NonZeroU64;
use std::path::PathBuf;

use clap::Args;
use dawnstone::arena::{Playable, Recording, SelfPlay, Spec};
use serde_json::json;

use crate::learning::seat_then_open;
use crate::library::open_writer;
use crate::matches::{chance, read_openings};
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::Terminal;

#[derive(Args)]
pub struct Arguments {
    /// Add the games to this library. It is created if it does not exist
    #[arg(long, value_name = "FOLDER")]
    library: PathBuf,
    /// How many games to play
    #[arg(long, value_name = "N", default_value = "100")]
    games: NonZeroU64,
    /// The player that plays both sides, as NAME[,key=value...]
    #[arg(long, default_value = "engine,nodes=20000")]
    player: String,
    /// Start each game from the next opening in this file
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Start each game with this many random moves [default: 10 in Othello, 5 in Gomoku, 0 with --openings]
    #[arg(long, value_name = "N")]
    random_moves: Option<u32>,
    /// The probability, from 0 to 1, that each later move is replaced by a random one
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    epsilon: f64,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let spec: Spec = self.player.parse()?;
        let mut plan = SelfPlay::new(start.clone(), self.games.get());
        (plan.epsilon, plan.seed, plan.stop) = (self.epsilon, self.seed.get(), terminal.catch_interrupt()?);
        if let Some(path) = &self.openings {
            (plan.openings, plan.random_moves) = (read_openings(start, terminal, &plan.stop, path)?, 0);
        }
        plan.random_moves = self.random_moves.unwrap_or(plan.random_moves);

        let name = spec.record_name(&plan.stop);
        let seat = |[spec]: [&Spec; 1]| {
            plan.openings.iter().try_for_each(|opening| opening.start().check_start(spec))?;
            (0..plan.games.min(self.threads.count() as u64)).map(|_| Ok(G::player(spec)?)).collect()
        };
        let open = || Ok(open_writer(&self.library, start, terminal)?);
        let (players, mut library) = seat_then_open([&spec], Some(&self.library), seat, open)?;
        let (mut recording, mut games) = (Recording::new(&mut library, [&name; 2]), 0);
        recording.learning = spec.library().is_some();
        plan.play_into(players, &mut recording, |played| {
            games += 1;
            if let Some(fault) = &played.forfeit {
                terminal.note(format_args!("game {}: {name} forfeits: {fault}", played.index + 1));
            }
            terminal.progress(|| format!("{games} of {} games", plan.games));
        })?;
        let (added, seed) = (recording.added, plan.seed);
        Ok(terminal.print(
            json!({ "games": games, "added": added, "seed": seed }),
            format_args!("{games} games played, seed {seed}: {added} added, {} duplicates", games - added),
        )?)
    }
}
