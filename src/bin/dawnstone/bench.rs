//! `bench`: how fast this machine runs the engine.

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::{Args, ValueEnum};
use dawnstone::game::{Game, Player, RandomPlayer, Record, Turn};
use dawnstone::gomoku;
use dawnstone::learn::evolution::{self, Evolution, Results, Trial};
use dawnstone::othello::{Board, Engine, Goal, Position, perft, playouts};
use dawnstone::search::{Limits, Settings, Stop};
use dawnstone::simd::Tier;
use serde_json::json;

use crate::options::{ThreadFlag, seconds};
use crate::terminal::{Terminal, count};

/// Measure the speed of this machine
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone bench playouts --threads 1")]
pub struct Arguments {
    /// What to measure [default: everything]
    #[arg(value_enum, ignore_case = true)]
    name: Vec<Benchmark>,
    /// How long to run each
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time: Duration,
    /// The source of the random games
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadFlag,
    /// Print the node counts of fixed searches, which change only when the engine's play does
    #[arg(long, conflicts_with_all = ["name", "time", "seed", "threads"])]
    signature: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Benchmark {
    /// Whole random games of Othello
    Playouts,
    /// Whole games between two 64×25 players, with one move in ten random
    Fitness,
    /// Leaves of Othello's perft
    Perft,
    /// Nodes of Othello's middle-game search
    Search,
    /// Nodes of Othello's exact solver
    Solve,
    /// Nodes of Gomoku's search
    GomokuSearch,
    /// Lookups among 10 million positions of a library, each depending on the last
    Lookup,
}

/// Does a short piece of work, different for each seed, and says how much it did.
type Round = Box<dyn FnMut(u64) -> u64 + Send>;

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        if self.signature {
            return print_signature(terminal);
        }
        let (stop, pool, threads) = (terminal.catch_interrupt()?, self.threads.pool()?, self.threads.count());
        let chosen = if self.name.is_empty() { Benchmark::value_variants() } else { &self.name };
        for benchmark in chosen.iter().take_while(|_| !stop.is_raised()) {
            let (unit, mut round) = benchmark.prepare(threads)?;
            let per_second = pool.install(|| {
                let (started, mut seed) = (Instant::now(), self.seed);
                let mut done = round(seed);
                while started.elapsed() < self.time && !stop.is_raised() {
                    seed = seed.wrapping_add(1);
                    done += round(seed);
                }
                done as f64 / started.elapsed().as_secs_f64()
            });
            let name =
                benchmark.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
            let simd = Tier::active().to_string();
            terminal.print(
                json!({ "name": name, "per_second": per_second.round(), "simd": simd, "threads": threads }),
                format_args!(
                    "{name:14} {:>9} {unit} a second  ({simd}, threads: {threads})",
                    count(per_second)
                ),
            )?;
        }
        Ok(())
    }
}

fn print_signature(terminal: &Terminal) -> anyhow::Result<()> {
    for search in dawnstone::benchmark::signature(Tier::active()).map_err(anyhow::Error::from_boxed)? {
        terminal.print(json!(search), format_args!("{} {}", search.name, search.nodes))?;
    }
    Ok(())
}

impl Benchmark {
    /// What it counts, and its work.
    fn prepare(self, threads: usize) -> anyhow::Result<(&'static str, Round)> {
        let engine = || Engine::new(Settings::default().with_threads(threads));
        Ok(match self {
            Benchmark::Playouts => {
                let games = (threads as u64) << 17;
                let round = move |seed| {
                    let played = playouts(Board::START, games, seed);
                    played.wins + played.draws + played.losses
                };
                ("games", Box::new(round))
            }
            Benchmark::Fitness => {
                let players = Evolution::new(evolution::Settings::default())?.players().to_vec();
                let trial = Trial::new(vec![players[0].clone().into()], 1024 * threads as u32);
                let round = move |seed| trial.play(&players, seed).iter().flatten().map(Results::games).sum();
                ("games", Box::new(round))
            }
            Benchmark::Perft => {
                ("leaves", Box::new(|_| perft(black_box(Board::START), 10, &Stop::default()).unwrap_or(0)))
            }
            Benchmark::Search => {
                let (mut engine, limits) = (engine()?, Limits::default().with_depth(10));
                ("nodes", Box::new(move |seed| engine.analyze(&random_position(36, seed), &limits).nodes))
            }
            Benchmark::GomokuSearch => {
                let mut engine = gomoku::Engine::new(Settings::default().with_threads(threads))?;
                let opening = gomoku::Position::parse("g7 j9 h10 i7", gomoku::Rule::Freestyle, 15)?;
                let limits = Limits::default().with_nodes(500_000);
                let round = move |_| {
                    engine.clear();
                    engine.analyze(&opening, &limits).nodes
                };
                ("nodes", Box::new(round))
            }
            Benchmark::Lookup => ("lookups", Box::new(crate::library::lookups(threads)?)),
            Benchmark::Solve => {
                let (mut engine, limits) = (engine()?, Limits::default());
                let mut solve = move |position| engine.solve(&position, Goal::default(), &limits);
                (
                    "nodes",
                    Box::new(move |seed| solve(random_position(19, seed)).map_or(0, |solved| solved.nodes)),
                )
            }
        })
    }
}

fn random_position(empties: u32, seed: u64) -> Position {
    let (mut record, stop) = (Record::new(Position::START), Stop::default());
    while record.position().board().empties().len() > empties && record.position().outcome().is_none() {
        let seed = seed.wrapping_mul(128).wrapping_add(record.moves().len() as u64);
        let choice = RandomPlayer.choose(&Turn::new(&record, seed, &stop));
        if choice.map(|mv| record.try_play(mv)).is_err() {
            break;
        }
    }
    *record.position()
}
