//! The work that each benchmark does.

use std::hint::black_box;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::ValueEnum;
use dawnstone::arena::Playable;
use dawnstone::game::{Game, Player, RandomPlayer, Record, Turn};
use dawnstone::gomoku;
use dawnstone::learn::evolution::{self, Evolution, Results, Trial};
use dawnstone::othello::{Board, Engine, Goal, Position, perft, playouts};
use dawnstone::search::{Limits, Settings, Stop};

use crate::input::{for_each_read, open_source, stated_by};
use crate::terminal::Terminal;

#[derive(Clone, Copy, ValueEnum)]
pub enum Benchmark {
    /// Random Othello games per second
    Playouts,
    /// Evolution's fitness games per second, between two players of 64×25 weights with one move in ten random
    Fitness,
    /// Leaves per second of Othello's perft
    Perft,
    /// Nodes per second of Othello's midgame search
    Search,
    /// Nodes per second of Othello's endgame solver
    Solve,
    /// Nodes per second of Gomoku's search
    GomokuSearch,
    /// Lookups per second in a library of 10 million positions, each waiting for the one before
    Lookup,
}

/// Does a short piece of work, which a seed decides, and says how much it did.
pub type Job = Box<dyn FnMut(u64) -> u64 + Send>;

impl Benchmark {
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether it searches positions, and so can take a file of them and has counters.
    pub fn is_search(self) -> bool {
        matches!(self, Benchmark::Search | Benchmark::Solve | Benchmark::GomokuSearch)
    }

    /// What it counts.
    pub fn unit(self) -> &'static str {
        match self {
            Benchmark::Playouts | Benchmark::Fitness => "games",
            Benchmark::Perft => "leaves",
            Benchmark::Search | Benchmark::Solve | Benchmark::GomokuSearch => "nodes",
            Benchmark::Lookup => "lookups",
        }
    }

    /// Its job. A search takes its positions from `file`, if there is one.
    pub fn prepare(
        self,
        threads: usize,
        file: Option<&Path>,
        terminal: &Terminal,
        stop: &Stop,
    ) -> anyhow::Result<Job> {
        ensure!(
            file.is_none() || self.is_search(),
            "--file applies only to the benchmarks search, solve and gomoku-search"
        );
        let no_limits = Limits::default().with_stop(stop);
        let settings = Settings::default().with_threads(threads);
        let othello_positions = |empties, check: Check<Position>| match file {
            Some(path) => positions_of(path, &Position::START, terminal, check),
            None => Ok(Box::new(move |seed| random_position(empties, seed)) as _),
        };
        Ok(match self {
            Benchmark::Playouts => Box::new(move |seed| {
                let played = playouts(Board::START, (threads as u64) << 17, seed);
                played.wins + played.draws + played.losses
            }),
            Benchmark::Fitness => {
                let players = Evolution::new(evolution::Settings::default())?.players().to_vec();
                let trial = Trial::new(vec![players[0].clone().into()], 1024 * threads as u32);
                Box::new(move |seed| trial.play(&players, seed).iter().flatten().map(Results::games).sum())
            }
            Benchmark::Perft => {
                Box::new(|_| perft(black_box(Board::START), 10, &Stop::default()).unwrap_or(0))
            }
            Benchmark::Search => {
                let position = othello_positions(36, any_position)?;
                let mut engine = Engine::new(settings)?;
                let limits = no_limits.with_depth(10);
                Box::new(move |seed| engine.analyze(&position(seed), &limits).nodes)
            }
            Benchmark::Solve => {
                let position = othello_positions(19, solvable)?;
                let mut engine = Engine::new(settings)?;
                Box::new(move |seed| {
                    engine
                        .solve(&position(seed), Goal::default(), &no_limits)
                        .map_or(0, |solved| solved.nodes)
                })
            }
            Benchmark::GomokuSearch => {
                let (rule, size) = stated_by(file).rule_and_size();
                let opening = gomoku::Position::parse("g7 j9 h10 i7", gomoku::Rule::Freestyle, 15)?;
                let position = match file {
                    Some(path) => {
                        positions_of(path, &gomoku::Position::new(rule, size)?, terminal, any_position)?
                    }
                    None => Box::new(move |_| opening.clone()),
                };
                let mut engine = gomoku::Engine::new(settings)?;
                let limits = no_limits.with_nodes(500_000);
                Box::new(move |seed| {
                    engine.clear();
                    engine.analyze(&position(seed), &limits).nodes
                })
            }
            Benchmark::Lookup => Box::new(super::lookup::lookups(threads)?),
        })
    }
}

/// The position that a seed stands for.
type Positions<G> = Box<dyn Fn(u64) -> G + Send>;

/// Says why a position does not suit a benchmark.
type Check<G> = fn(&G) -> anyhow::Result<()>;

fn any_position<G>(_: &G) -> anyhow::Result<()> {
    Ok(())
}

/// A job is never cut short by the clock, and a larger solve takes minutes or more.
fn solvable(position: &Position) -> anyhow::Result<()> {
    const MOST_EMPTIES: u32 = 28;
    let empties = position.board().empties().len();
    ensure!(empties <= MOST_EMPTIES, "it has {empties} empty squares: expected up to {MOST_EMPTIES}");
    Ok(())
}

/// The positions of a file, in turn and round again.
fn positions_of<G: Playable>(
    path: &Path,
    start: &G,
    terminal: &Terminal,
    check: Check<G>,
) -> anyhow::Result<Positions<G>> {
    let mut positions = Vec::new();
    let source = open_source(path)?;
    let unit = source.unit();
    for_each_read(terminal, &Stop::default(), path, start.read(source), |line, game| {
        let position = game.record.position();
        let place = || format!("{}: {unit} {line}", path.display());
        ensure!(position.outcome().is_none(), "{}: the game is over, so there is nothing to search", place());
        check(position).with_context(place)?;
        positions.push(position.clone());
        Ok(())
    })?;
    ensure!(
        !positions.is_empty() && !terminal.has_failed(),
        "{}: no benchmark was run, because the file has errors or no positions",
        path.display()
    );
    Ok(Box::new(move |seed| positions[(seed % positions.len() as u64) as usize].clone()))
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
