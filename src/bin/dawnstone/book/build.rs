//! `book build`.

use std::num::{NonZeroU32, NonZeroU64};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use clap::builder::Resettable;
use dawnstone::arena::Playable;
use dawnstone::book::{Book, Growth, Job, Margin, Plan};
use dawnstone::formats::move_list;
use dawnstone::game::{Color, Record};
use dawnstone::library::{Kind, Library};
use dawnstone::search::{Engine, Limits, Settings, Stop};

use super::{kind_for, open_or_create, print_growth, stated};
use crate::input::{PositionFlags, read_network_file, stated_by};
use crate::kind::KindFlags;
use crate::library::FilterFlags;
use crate::options::{ThreadFlag, color_parser};
use crate::team::Team;
use crate::terminal::Terminal;

const DEFAULT_DEPTH: u32 = 12;
const SAVE_INTERVAL: Duration = Duration::from_secs(2);

/// Build an opening book by searching the most promising lines (drop-out expansion). Run it again to continue or to
/// grow the book further
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone book build openings --game othello --positions 200 --depth 10")]
#[command(mut_arg("game", |game| game.help("The game [default: that of the book, library or file]")))]
#[command(mut_arg("rule", |rule| rule.help("The Gomoku rule [default: the book's, or freestyle]")))]
#[command(mut_arg("size", |size| size.help("The size of the Gomoku board [default: the book's, or 15]")))]
// Here `--color` and `--from` describe the book, so those filters of the library's games take longer names.
#[command(mut_arg("player_color", |color| color.long("player-color").alias(Resettable::Reset).alias("player-colour")))]
#[command(mut_arg("first_year", |year| year.long("from-year")))]
#[command(mut_arg("last_year", |year| year.long("to-year")))]
#[command(mut_group("FilterFlags", |filters| filters.requires("library")))]
pub struct Arguments {
    /// The book's folder. It is created if it does not exist
    book: PathBuf,
    #[command(flatten)]
    kind: KindFlags,
    /// Stop when the book has this many positions
    #[arg(long, value_name = "N", default_value_t = 1000)]
    positions: u64,
    /// Search each position to this depth, including any that were searched less deeply before [default: 12, unless
    /// --nodes is given]
    #[arg(long, value_name = "PLIES")]
    depth: Option<NonZeroU32>,
    /// Search this many nodes in each position
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
    /// The penalty for each ply of a line, in discs or in percentage points of win rate. A lower cost makes the book
    /// deeper and narrower [default: 0.25 in Othello, 1.25 in Gomoku]
    #[arg(long, value_name = "COST")]
    ply_cost: Option<Margin>,
    /// Build a repertoire for one side: follow only that side's best move, and every good reply [default: both sides]
    #[arg(long, alias = "colour", value_parser = color_parser(), ignore_case = true)]
    color: Option<Color>,
    /// Grow the book from this position. May be repeated [default: the starting position]
    #[arg(long, value_name = "POSITION")]
    from: Vec<String>,
    /// Grow the book from the final position of each line or game in this file
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,
    /// First add the positions that occur most often in this library's games
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
    #[command(flatten)]
    filter: FilterFlags,
    /// Evaluate positions with this network file instead of the built-in network
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Search again every position whose score came from another network or another program
    #[arg(long)]
    refresh: bool,
    #[command(flatten)]
    threads: ThreadFlag,
}

impl Arguments {
    pub fn kind(&self) -> anyhow::Result<Kind> {
        let library = self.library.as_ref().map(Kind::of).transpose()?;
        kind_for(&self.book, &self.kind, || library.map_or_else(|| stated_by(self.file.as_deref()), stated))
    }

    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let mut limits = Limits::default().with_stop(&stop);
        limits.nodes = self.nodes.map(u64::from);
        limits.depth = self.depth.map(u32::from).or(self.nodes.is_none().then_some(DEFAULT_DEPTH));
        let mut plan = Plan::new(start, self.positions, limits.clone());
        plan.ply_cost = self.ply_cost.unwrap_or(plan.ply_cost);
        plan.color = self.color;
        if !self.from.is_empty() || self.file.is_some() {
            plan.lines = self.lines(start, terminal, &stop)?;
        }
        let library = self.library.as_ref().map(Library::<G>::open).transpose()?;
        if let Some(held) = library.as_ref().map(Library::kind) {
            ensure!(held == start.kind(), "the library holds {held}, but the book holds {}", start.kind());
        }
        let filter =
            library.as_ref().map(|library| self.filter.nonempty_filter(library, terminal)).transpose()?;
        let network = self
            .network
            .as_deref()
            .map(|path| read_network_file(path, G::Engine::read_network))
            .transpose()?;
        if let Some(network) = &network {
            G::Engine::check_network(network, start).context("--network")?;
        }
        // Each engine has the same table, so that the scores do not depend on the number of threads.
        let engine = || G::Engine::build(Settings::default(), network.clone());
        if self.refresh {
            plan.refresh = Some(engine()?.network_checksum(start));
        }
        let mut team = Team::new(Settings::default().with_threads(self.threads.count()), |_| Ok(engine()?))?;

        let book = open_or_create(&self.book, start)?;
        let before = book.positions();
        let mut growth = Growth::new(plan);
        if let Some((library, filter)) = library.zip(filter) {
            growth.follow_games_among(&book, &library, &filter)?;
        }
        while let Some(jobs) = growth.next_jobs(&book)? {
            self.run_jobs(&book, &mut team, &jobs, &limits, terminal)?;
        }
        if stop.is_raised() {
            terminal.note("the build is unfinished; run the same command to continue it");
        } else if book.positions() < self.positions {
            terminal.note("every line has been proved, so the book grows no further");
        }
        print_growth(&book, before, terminal)
    }

    fn lines<G: Playable>(
        &self,
        start: &G,
        terminal: &Terminal,
        stop: &Stop,
    ) -> anyhow::Result<Vec<Record<G>>> {
        let mut lines = Vec::new();
        for text in &self.from {
            lines.push(start.parse_record(&move_list::tidy(text)).context("--from")?);
        }
        if self.file.is_some() {
            let file = PositionFlags { words: Vec::new(), file: self.file.clone() };
            file.for_each_record(start, terminal, stop, |_, record| {
                lines.push(record);
                Ok(())
            })?;
        }
        ensure!(!lines.is_empty(), "--file holds no position to grow the book from");
        Ok(lines)
    }

    fn run_jobs<G: Playable>(
        &self,
        book: &Book<G>,
        team: &mut Team<G::Engine>,
        jobs: &[Job<G>],
        limits: &Limits,
        terminal: &Terminal,
    ) -> anyhow::Result<()> {
        let mut unsaved = Vec::new();
        let mut saved_at = Instant::now();
        let mut done = 0;
        let run = |engine: &mut G::Engine, job: &Job<G>| job.run(engine, limits);
        team.work(jobs, &limits.stop, run, |_, result| {
            unsaved.extend(result);
            done += 1;
            terminal.progress(|| {
                format!(
                    "{} of {} positions, search {done} of {}",
                    book.positions(),
                    self.positions,
                    jobs.len()
                )
            });
            if saved_at.elapsed() >= SAVE_INTERVAL {
                book.add_results(unsaved.drain(..))?;
                saved_at = Instant::now();
            }
            Ok(())
        })?;
        Ok(book.add_results(unsaved)?)
    }
}
