//! `review`, for either game.

mod graph;
mod table;

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::arena::Playable;
use dawnstone::formats::{Stated, Transcript};
use dawnstone::game::Color;
use dawnstone::library::name_matches;
use dawnstone::search::{Engine, Limits, Review, Settings};

use crate::book::{BookFlag, LazyBook, answer_of};
use crate::exporting::{Exporting, has_extension};
use crate::input::for_each_game;
use crate::options::{EngineFlags, LimitFlags};
use crate::output::{Picture, cannot_write, svg_path};
use crate::team::Team;
use crate::terminal::Terminal;

/// How many games each thread is given at a time.
const BATCH: usize = 4;

#[derive(Args)]
pub struct ReviewFlags {
    /// A game's moves, or files of games (- is stdin)
    #[arg(value_name = "GAME-OR-FILE", required = true)]
    words: Vec<String>,
    /// Review only the games with these numbers. The first game is number 1
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    only: Vec<usize>,
    /// Review only this player's games. Part of the name is enough
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// List only the mistakes, each with the position before it, ready to paste into `analyze` or `solve`. With
    /// --player, list only that player's
    #[arg(long)]
    mistakes: bool,
    /// Save the games in this file, annotated with scores, marks and the better lines: .sgf, .pgn, or for Gomoku .lib.
    /// An existing file of that format is replaced
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw a graph of the score after each move in this SVG file. Further games go to FILE-2.svg and so on,
    /// skipping the names that are taken
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    graph: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    pub book: BookFlag,
}

/// What a game's own flags decide.
pub struct Reviewer<'a, G: Playable> {
    /// The start of the games of a file that states this, or why the engine cannot review them.
    pub start: &'a (dyn Fn(Stated) -> anyhow::Result<G> + Sync),
    pub engine: &'a (dyn Fn(Settings) -> anyhow::Result<G::Engine> + Sync),
    /// The most plies to search in a position, if the flags set a level.
    pub depth: &'a (dyn Fn(&G) -> Option<u32> + Sync),
}

/// One run of the command.
struct Reviewing<'a, G: Playable> {
    reviewer: Reviewer<'a, G>,
    limits: Limits,
    book: LazyBook<'a, G>,
    terminal: &'a Terminal,
}

/// Where the finished reviews go.
struct Reports<'a, G: Playable> {
    terminal: &'a Terminal,
    flags: &'a ReviewFlags,
    graph: Picture,
    file: Option<Exporting<'a, G>>,
    count: usize,
}

type NumberedGame<G> = (usize, Transcript<G>);

impl ReviewFlags {
    pub fn run<G: Playable>(&self, reviewer: Reviewer<G>, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let settings = self.engine.settings();
        let mut reports = Reports {
            terminal,
            flags: self,
            graph: Picture::new(self.graph.as_deref(), &self.words)?,
            file: self.out.as_deref().map(|path| self.open_out(path, terminal)).transpose()?,
            count: 0,
        };
        let run =
            Reviewing { reviewer, limits: self.limits.limits(&stop), book: self.book.lazily(), terminal };
        let mut waiting = Vec::new();
        let mut team = None;
        let mut last_number = 0;
        let read = for_each_game(run.reviewer.start, terminal, &stop, &self.words, |number, game| {
            last_number = number;
            if self.selects(number, &game) {
                waiting.push((number, game));
            }
            if waiting.len() < BATCH * settings.threads {
                return Ok(());
            }
            run.review_together(settings, &mut team, &std::mem::take(&mut waiting), &mut reports)
        });
        match &waiting[..] {
            [] => {}
            // A lone game has all the threads to itself.
            [game] if team.is_none() => {
                if let Some(review) = run.review(&mut (run.reviewer.engine)(settings)?, game)? {
                    reports.add(game, &review)?;
                }
            }
            _ => run.review_together(settings, &mut team, &waiting, &mut reports)?,
        }
        read?;
        if let Some(missing) = self.only.iter().find(|&&number| number > last_number)
            && !stop.is_raised()
        {
            terminal.note(format_args!("there is no game {missing}: the last game is number {last_number}"));
        }
        ensure!(
            reports.count > 0 || stop.is_raised() || terminal.has_failed(),
            "nothing was reviewed, since no game matches --only or --player"
        );
        reports.file.map_or(Ok(()), |file| file.finish(&stop, ("reviewed", reports.count.into())))
    }

    fn selects<G: Playable>(&self, number: usize, game: &Transcript<G>) -> bool {
        (self.only.is_empty() || self.only.contains(&number)) && !self.sides_in(game).is_empty()
    }

    /// The sides that `--player` has in `game`, or both without that flag.
    fn sides_in<G: Playable>(&self, game: &Transcript<G>) -> Vec<Color> {
        let is_wanted = |name: &Option<String>| match &self.player {
            Some(part) => name.as_deref().is_some_and(|name| name_matches(name, part)),
            None => true,
        };
        let players = [(Color::Black, &game.black), (Color::White, &game.white)];
        players.into_iter().filter(|(_, name)| is_wanted(name)).map(|(side, _)| side).collect()
    }

    fn open_out<'a, G: Playable>(
        &self,
        path: &'a Path,
        terminal: &'a Terminal,
    ) -> anyhow::Result<Exporting<'a, G>> {
        let context = || cannot_write(path);
        ensure!(
            has_extension(path, &["sgf", "pgn", "lib"]),
            "{}: only .sgf, .pgn and, for Gomoku, .lib files can hold annotations",
            context()
        );
        let mut export = G::export(path).with_context(context)?;
        for word in &self.words {
            export = export.apart_from(Path::new(word)).with_context(context)?;
        }
        Ok(Exporting::new(export, path, terminal))
    }
}

impl<G: Playable> Reports<'_, G> {
    fn add(&mut self, game: &NumberedGame<G>, review: &Review<G>) -> anyhow::Result<()> {
        self.count += 1;
        let mistakes_of = self.flags.mistakes.then(|| self.flags.sides_in(&game.1));
        table::print(game, review, mistakes_of.as_deref(), self.terminal)?;
        if let Some(file) = &mut self.file {
            file.add_tree(&game.1.annotated(review)?)?;
        }
        self.graph.draw_numbered(self.count, self.terminal, || graph::draw(&table::title(game), review))
    }
}

impl<G: Playable> Reviewing<'_, G> {
    /// Gives each game a thread.
    fn review_together(
        &self,
        settings: Settings,
        team: &mut Option<Team<G::Engine>>,
        games: &[NumberedGame<G>],
        reports: &mut Reports<G>,
    ) -> anyhow::Result<()> {
        let team = match team {
            Some(team) => team,
            None => team.insert(Team::new(settings, self.reviewer.engine)?),
        };
        let show = |game: &_, review: anyhow::Result<Option<_>>| {
            review?.map_or(Ok(()), |review| reports.add(game, &review))
        };
        team.work(games, &self.limits.stop, |engine, game| self.review(engine, game), show)
    }

    fn review(
        &self,
        engine: &mut G::Engine,
        (number, game): &NumberedGame<G>,
    ) -> anyhow::Result<Option<Review<G>>> {
        let positions_left = Cell::new(game.record.moves().len() + 1);
        engine.clear();
        let limits = |position: &G| {
            let left = positions_left.replace(positions_left.get().saturating_sub(1));
            self.terminal.progress(|| format!("reviewing game {number}: {left} positions to go"));
            let limits = self.limits.clone().no_deeper_than((self.reviewer.depth)(position));
            if limits.is_bounded() { limits } else { position.review_limits().with_stop(&limits.stop) }
        };
        match self.book.get(game.record.start())? {
            Some(book) => answer_of(book.review(engine, &game.record, limits), self.terminal),
            None => Ok(engine.review_by(&game.record, limits)),
        }
    }
}
