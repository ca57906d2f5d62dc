//! `match`, for either game.

use std::fmt::Display;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use dawnstone::arena::{Match, Playable, Played, Recording, Spec, Sprt, Tally};
use dawnstone::game::{Outcome, Record};
use dawnstone::search::Stop;
use serde_json::json;

use crate::game_file::GameFile;
use crate::input::{for_each_read, open_source};
use crate::learning::seat_then_open;
use crate::library::open_writer;
use crate::options::{SeedFlag, ThreadFlag};
use crate::terminal::{Terminal, counted};

#[derive(Args)]
pub struct Arguments {
    /// The first player, as NAME[,key=value...]. Results are reported from its side
    a: String,
    /// The second player, in the same form
    b: String,
    /// How many games to play [default: 100, or with --sprt up to 100000]
    #[arg(long, value_name = "N")]
    games: Option<NonZeroU64>,
    /// Start from the openings in this file. Each is played twice, with colours swapped
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// The probability, from 0 to 1, that each move is replaced by a random one
    #[arg(long, value_name = "P", default_value_t = 0.0, value_parser = chance)]
    epsilon: f64,
    /// Run a sequential probability ratio test: stop as soon as it is clear whether A's Elo lead is nearer ELO0
    /// (failed) or ELO1 (passed) [default: 0,10]
    #[arg(long, value_name = "ELO0,ELO1", num_args = 0..=1, default_missing_value = "0,10", value_parser = sprt)]
    sprt: Option<Sprt>,
    /// Append the games to this file: .txt for move lists, .sgf, or for Othello .ggf
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Add the games to this library. It is created if it does not exist
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
    /// Set by a game that has this opening rule.
    #[arg(skip)]
    pub swap2: bool,
    #[command(flatten)]
    threads: ThreadFlag,
    #[command(flatten)]
    seed: SeedFlag,
}

pub fn chance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|chance| (0.0..=1.0).contains(chance)).ok_or("expected a number from 0 to 1")
}

fn sprt(text: &str) -> Result<Sprt, &'static str> {
    let test = text
        .split_once([',', ':'])
        .and_then(|(low, high)| Sprt::new(low.trim().parse().ok()?, high.trim().parse().ok()?));
    test.ok_or("expected two Elo differences, the lower first, such as 0,10")
}

impl Arguments {
    pub fn run<G: Playable>(self, start: &G, terminal: &Terminal) -> anyhow::Result<()> {
        let (a, b): (Spec, Spec) = (self.a.parse()?, self.b.parse()?);
        let games = self.games.map_or(if self.sprt.is_some() { 100_000 } else { 100 }, u64::from);
        let mut plan = Match::new(start.clone(), games);
        (plan.epsilon, plan.seed, plan.sprt) = (self.epsilon, self.seed.get(), self.sprt);
        plan.swap2 = self.swap2;
        plan.stop = terminal.catch_interrupt()?;
        if let Some(path) = &self.openings {
            plan.openings = read_openings(start, terminal, &plan.stop, path)?;
        }
        let names = Spec::record_names([&a, &b], &plan.stop);
        let names = names.each_ref().map(String::as_str);
        let seat = |[a, b]: [&Spec; 2]| {
            for opening in &plan.openings {
                [a, b].into_iter().try_for_each(|spec| opening.start().check_start(spec))?;
            }
            let pairing = |_| Ok([G::player(a)?, G::player(b)?]);
            (0..games.min(self.threads.count() as u64)).map(pairing).collect()
        };
        let open = || {
            let out = self
                .out
                .as_ref()
                .map(|path| GameFile::open(start, path, self.openings.as_deref()))
                .transpose()?;
            let library = self.library.as_ref().map(|path| open_writer(path, start, terminal)).transpose()?;
            Ok((out, library))
        };
        let (pairings, (mut out, mut library)) =
            seat_then_open([&a, &b], self.library.as_deref(), seat, open)?;

        let report = |played: &Played<G>, tally: &Tally| {
            if let Some(fault) = &played.forfeit {
                let loser = names[usize::from(played.outcome == Outcome::Win(played.a_color))];
                terminal.note(format_args!("game {}: {loser} forfeits: {fault}", played.index + 1));
            }
            if let Some(file) = &mut out
                && let Err(error) = file.add(&played.transcript(names))
            {
                terminal.fail(format_args!(
                    "game {} and those after it are not saved: {error}",
                    played.index + 1
                ));
                out = None;
            }
            terminal.progress(|| format!("{} of {games} games: {}", tally.games(), standing(tally)));
        };
        let (tally, added) = match &mut library {
            Some(library) => {
                let mut recording = Recording::new(library, names);
                recording.learning = a.library().or(b.library()).is_some();
                (plan.play_into(pairings, &mut recording, report)?, Some(recording.added))
            }
            None => (plan.play(pairings, report), None),
        };
        if let Some(warning) = tally.warning() {
            warn_of_repeats(&warning, self.epsilon, terminal);
        }
        Ok(self.print(terminal, names, &tally, added, plan.seed)?)
    }

    /// `added` is the number of games that were new to the library, if there is one.
    fn print(
        &self,
        terminal: &Terminal,
        [a, b]: [&str; 2],
        tally: &Tally,
        added: Option<u64>,
        seed: u64,
    ) -> std::io::Result<()> {
        let mut json = json!({
            "games": tally.games(), "wins": tally.wins(), "draws": tally.draws(), "losses": tally.losses(),
            "score": tally.score(), "elo": tally.elo(), "elo_error": tally.elo_error(),
            "forfeits": tally.forfeits(), "seed": seed,
        });
        let mut text = format!("{a} v {b}: {} games, seed {seed}\n{}", tally.games(), standing(tally));
        if tally.forfeits() > 0 {
            text += &format!(", {} forfeited", tally.forfeits());
        }
        if let Some(sprt) = self.sprt {
            let (llr, verdict) = (sprt.llr(tally), sprt.verdict(tally));
            let verdict = verdict.map_or("undecided", |higher| if higher { "passed" } else { "failed" });
            (json["sprt"], json["llr"]) = (verdict.into(), llr.into());
            text += &format!("\nSPRT {verdict}: log-likelihood ratio {llr:.2}, bounds ±{:.2}", Sprt::BOUND);
        }
        if let Some(added) = added {
            json["added"] = added.into();
            text += &format!("\n{} added to the library", counted(added, "game"));
        }
        terminal.print(json, text)
    }
}

pub fn warn_of_repeats(warning: &impl Display, epsilon: f64, terminal: &Terminal) {
    let larger = if epsilon > 0.0 { "a larger " } else { "" };
    terminal.note(format_args!("warning: {warning}: use --openings or {larger}--epsilon"));
}

fn standing(tally: &Tally) -> String {
    let (wins, draws, losses) = (tally.wins(), tally.draws(), tally.losses());
    let (percent, elo, error) = (100.0 * tally.score(), tally.elo(), tally.elo_error());
    format!("{wins} won, {draws} drawn, {losses} lost: {percent:.1}%, Elo {elo:+.0} ± {error:.0}")
}

/// A match is not started on a file with a bad opening in it. Each line of a study is an opening, except those that
/// are played to the end.
pub fn read_openings<G: Playable>(
    start: &G,
    terminal: &Terminal,
    stop: &Stop,
    path: &Path,
) -> anyhow::Result<Vec<Record<G>>> {
    let source = open_source(path)?;
    let pick = source.opening_picker();
    let mut openings = Vec::new();
    let mut finished = 0;
    for_each_read(terminal, stop, path, start.read(source), |line, game| {
        match pick(line, game).with_context(|| path.display().to_string())? {
            Some(opening) => openings.push(opening),
            None => finished += 1,
        }
        Ok(())
    })?;
    if finished > 0 {
        ensure!(
            !openings.is_empty(),
            "{}: every game in the file is over, so none can be used as an opening",
            path.display()
        );
        terminal.note(format_args!("{}: left out the lines that end the game: {finished}", path.display()));
    }
    ensure!(!terminal.has_failed(), "no game was played, because the file of openings has errors");
    Ok(openings)
}
