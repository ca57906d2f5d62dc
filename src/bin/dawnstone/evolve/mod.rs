//! `evolve`, for either game.

mod curves;
mod person;
mod seeds;

use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use clap::Args;
use clap::builder::PossibleValuesParser;
use dawnstone::gomoku::Rule;
use dawnstone::learn::evolution::{Evolvable, Generation, Run, Settings, Stage, TestScore};
use dawnstone::library::Kind;
use dawnstone::search::Stop;
pub use person::sitting;
use serde_json::{Map, json};

use crate::options::ThreadFlag;
use crate::terminal::{Terminal, count};

/// The table has about this many rows, evenly spaced over the budget.
const ROWS: u64 = 20;
const BAR_WIDTH: usize = 30;

#[derive(Args)]
pub struct Arguments<G: Evolvable> {
    /// Use these built-in settings [default: the first of the possible values]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Settings::presets_for::<G>()), ignore_case = true)]
    preset: Option<String>,
    /// Read the settings from this TOML file, such as an edited copy of a run's settings.toml
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    settings: Option<PathBuf>,
    /// The budget: the most games to play in the whole run to measure fitness [default: as in the settings]
    #[arg(long, value_name = "BUDGET")]
    games: Option<u64>,
    /// The folder for the run's settings, checkpoints, charts and best player
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Continue the run in the --out folder
    #[arg(long)]
    resume: bool,
    /// The random seed. The same seed and settings give the same run [default: as in the settings]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Repeat the run with this many consecutive seeds, each in a subfolder of DIR, and plot the mean score
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=1000))]
    seeds: Option<u64>,
    #[command(flatten)]
    threads: ThreadFlag,
    /// Set by a game that has a rule and a size.
    #[arg(skip)]
    pub rule: Option<Rule>,
    #[arg(skip)]
    pub size: Option<u8>,
    #[arg(skip)]
    game: PhantomData<fn() -> G>,
}

/// Has a person play the games that a run is waiting for, if any. Says whether they stayed to the end.
pub type Sitting<'a, G> = dyn FnMut(&mut Run<G>) -> anyhow::Result<bool> + 'a;

/// The test scores of a run that has finished or been interrupted.
struct Ending {
    /// The tests along the way, and the last.
    history: Vec<TestScore>,
    /// The test of its last player. `None` if it is unfinished.
    last_test: Option<Vec<TestScore>>,
}

impl<G: Evolvable> Arguments<G> {
    /// `seat` gives the run a person, if this game can have one.
    pub fn run<'a>(
        self,
        terminal: &'a Terminal,
        seat: fn(&'a Terminal, Stop) -> Box<Sitting<'a, G>>,
    ) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        self.threads.pool()?.install(|| {
            let mut sitting = seat(terminal, stop.clone());
            let mut complete = |run| run_and_report(run, terminal, &stop, &mut sitting);
            let is_finished = match self.seeds {
                Some(count) => self.run_seeds(count, terminal, &mut complete)?,
                None => complete(self.open()?)?.last_test.is_some(),
            };
            if !is_finished {
                let out = self.out.to_string_lossy();
                let game = if G::start_of(Kind::Othello).is_some() { "othello" } else { "gomoku" };
                let first = self.seed.map(|seed| format!(" --seed {seed}")).unwrap_or_default();
                let seeds = self.seeds.map(|count| format!(" --seeds {count}{first}")).unwrap_or_default();
                terminal.note(format_args!(
                    "To continue: dawnstone {game} evolve --resume{seeds} --out {}",
                    crate::terminal::quoted(&out)
                ));
            }
            Ok(())
        })
    }

    /// The settings that the flags ask for. Anything that they leave open comes from the `stored` settings.
    fn settings(&self, stored: Option<&Settings>) -> anyhow::Result<Settings> {
        let preset = self.preset.as_deref().or(Settings::presets_for::<G>().next()).unwrap_or_default();
        let mut settings = match (&self.settings, &self.preset, stored) {
            (Some(path), ..) => Settings::read(path)?,
            (None, None, Some(stored)) => stored.clone(),
            (None, ..) => Settings::preset_for::<G>(preset)?,
        };
        let fallback = stored.unwrap_or(&settings).clone();
        let budget = if self.settings.is_some() { settings.games } else { fallback.games };
        (settings.seed, settings.games) = (self.seed.unwrap_or(fallback.seed), self.games.unwrap_or(budget));
        if settings.encoding.is_for_gomoku() {
            settings.rule = self.rule.or(settings.rule).or(fallback.rule).or(settings.kind().rule());
            settings.size = self.size.or(settings.size).or(fallback.size).or(Some(settings.kind().size()));
        }
        Ok(settings)
    }

    fn open(&self) -> anyhow::Result<Run<G>> {
        let folder = &self.out;
        let stored = self.resume.then(|| Run::settings_in(folder)).transpose();
        if stored.is_err()
            && let Ok(runs @ 1..) = self.stored_runs().map(|runs| runs.len())
        {
            anyhow::bail!(
                "{}: this folder holds the runs of several seeds: give --seeds {}",
                folder.display(),
                runs.max(2)
            );
        }
        let stored = stored?;
        let settings = self.settings(stored.as_ref())?;
        let Some(mut stored) = stored else { return Ok(Run::start(folder, settings)?) };
        let planned = std::mem::replace(&mut stored.games, settings.games);
        if stored.kind() == settings.kind() {
            (stored.rule, stored.size) = (settings.rule, settings.size);
        }
        ensure!(
            stored == settings,
            "{}: the run was started with another seed or other settings: to resume it, leave out --seed, --preset and --settings",
            folder.display()
        );
        Ok(Run::take_up(folder, (settings.games != planned).then_some(settings.games))?)
    }
}

/// Evolves `run` until it finishes or is interrupted, then saves, tests and reports it.
fn run_and_report<G: Evolvable>(
    mut run: Run<G>,
    terminal: &Terminal,
    stop: &Stop,
    sitting: &mut Sitting<G>,
) -> anyhow::Result<Ending> {
    let started = Instant::now();
    let ended = evolve(&mut run, terminal, stop, sitting);
    // Whatever ended the run, what it has finished is kept.
    if let Err(error) = run.save().map_err(anyhow::Error::from).and(ended) {
        run.abandon();
        return Err(error);
    }

    let evolution = run.evolution();
    let last_test = match evolution.stage().is_none().then(|| evolution.test(stop)) {
        Some(Err(_)) if stop.is_raised() => None,
        tested => tested.transpose()?,
    };
    let (games, generations) = (evolution.games(), evolution.generations());
    let mut history = run.tests().to_vec();
    if history.last().is_none_or(|last| last.games < games) {
        history.extend(last_test.iter().flatten().cloned());
    }
    curves::draw(&run, &history)?;
    if evolution.stage().is_none() && games == 0 {
        let needed = evolution.generation_games();
        terminal.note(format_args!(
            "warning: no game was played, since a generation takes {needed} games: raise --games"
        ));
    }
    let best = run.best_path().display().to_string();
    let seconds = started.elapsed().as_secs_f64();
    let mut text =
        format!("{games} games in {generations} generations, {seconds:.1} s. The best player is {best}");
    let mut tests = Map::new();
    for TestScore { opponent, score, .. } in last_test.iter().flatten() {
        text += &format!("\n  {score:.3} against {opponent}");
        tests.insert(opponent.clone(), json!(score));
    }
    let seed = evolution.settings().seed;
    let json = json!({ "games": games, "best": best, "generations": generations, "seed": seed, "seconds": seconds, "tests": tests });
    terminal.print(json, text)?;
    Ok(Ending { history, last_test })
}

fn evolve<G: Evolvable>(
    run: &mut Run<G>,
    terminal: &Terminal,
    stop: &Stop,
    sitting: &mut Sitting<G>,
) -> anyhow::Result<()> {
    let budget = run.evolution().settings().games.max(1);
    let mut shown = None;
    terminal.heading("generation  stage      games  highest   mean  score  last test")?;
    while !stop.is_raised() && sitting(run)? {
        let Some(generation) = run.step(stop)? else { break };
        let row = Some((generation.games / budget.div_ceil(ROWS), generation.stage, run.evolution().stage()));
        if std::mem::replace(&mut shown, row) != row || terminal.is_json() {
            terminal.print(serde_json::to_value(generation)?, describe(&generation, run.tests()))?;
        }
        terminal.progress(|| {
            let share = generation.games as f64 / budget as f64;
            let bar = "#".repeat((share * BAR_WIDTH as f64) as usize);
            format!("[{bar:-<BAR_WIDTH$}] {:3.0}%  mean fitness {:.3}", 100.0 * share, generation.mean)
        });
    }
    Ok(())
}

fn describe(
    &Generation { generation, stage, games, highest, mean, score, .. }: &Generation,
    tests: &[TestScore],
) -> String {
    let stage = if stage == Stage::Points { "points" } else { "games" };
    let score = score.map_or(String::new(), |score| format!("{score:7.3}"));
    let mut text =
        format!("{generation:10}  {stage:6} {:>9} {highest:8.3} {mean:6.3}{score}", count(games as f64));
    for test in tests.chunk_by(|a, b| a.generation == b.generation).next_back().unwrap_or_default() {
        text += &format!("  {} {:.3}", test.opponent, test.score);
    }
    text
}
