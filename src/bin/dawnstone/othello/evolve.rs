//! `othello evolve`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::ensure;
use clap::Args;
use clap::builder::PossibleValuesParser;
use dawnstone::learn::evolution::{Challenge, Generation, Run, Settings, Stage, curve};
use dawnstone::othello::Position;
use dawnstone::search::Stop;
use serde_json::json;

use crate::chart::Chart;
use crate::options::ThreadFlag;
use crate::play::ConsoleGame;
use crate::terminal::{Terminal, count};

/// People are shown a generation each time that this much more of the budget is spent.
const ROWS: u64 = 20;
const BAR_WIDTH: usize = 30;

/// Evolve a player
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone othello evolve --preset classic --games 1000000 --out run\n  \
                        dawnstone othello match run/best.toml swh --epsilon 0.1 --games 10000")]
pub struct Arguments {
    /// Built-in settings; with people, you are the opponent [default: classic]
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(Settings::presets()), ignore_case = true)]
    preset: Option<String>,
    /// Take the settings from this TOML file, such as a changed copy of a run's settings.toml
    #[arg(long, value_name = "FILE", conflicts_with = "preset")]
    settings: Option<PathBuf>,
    /// The most fitness games to play in the whole run [default: the settings']
    #[arg(long, value_name = "BUDGET")]
    games: Option<u64>,
    /// The run's folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Go on with the run in that folder
    #[arg(long)]
    resume: bool,
    /// The source of every random choice [default: the settings']
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    threads: ThreadFlag,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        let (stop, started) = (terminal.catch_interrupt()?, Instant::now());
        self.threads.pool()?.install(|| {
            let mut run = self.open()?;
            let ended = evolve(&mut run, terminal, &stop);
            // Whatever ended the run, what it has finished is kept.
            let saved = run.save().map_err(anyhow::Error::from).and_then(|()| draw_curves(&run));
            if let Err(error) = saved.and(ended) {
                run.abandon();
                return Err(error);
            }

            let (evolution, best) = (run.evolution(), run.best_path().display().to_string());
            let (games, generations) = (evolution.games(), evolution.generations());
            if evolution.stage().is_some() {
                terminal.note(format_args!("To go on: dawnstone othello evolve --resume --out {}", shell_words::quote(&self.out.to_string_lossy())));
            } else if games == 0 {
                let needed = evolution.generation_games();
                terminal.note(format_args!("warning: no game was played, since a generation takes {needed}"));
            }
            let (seed, seconds) = (evolution.settings().seed, started.elapsed().as_secs_f64());
            Ok(terminal.print(
                json!({ "games": games, "best": best, "generations": generations, "seed": seed, "seconds": seconds }),
                format_args!("{games} games in {generations} generations, {seconds:.1} s. The best player is {best}"),
            )?)
        })
    }

    fn open(&self) -> anyhow::Result<Run> {
        let stored = self.resume.then(|| Run::settings_in(&self.out)).transpose()?;
        let mut settings = match (&self.settings, &self.preset, &stored) {
            (Some(path), ..) => Settings::read(path)?,
            (None, None, Some(stored)) => stored.clone(),
            (None, preset, _) => Settings::preset(preset.as_deref().unwrap_or("classic"))?,
        };
        let fallback = stored.as_ref().unwrap_or(&settings);
        let budget = if self.settings.is_some() { settings.games } else { fallback.games };
        (settings.seed, settings.games) = (self.seed.unwrap_or(fallback.seed), self.games.unwrap_or(budget));
        let Some(mut stored) = stored else { return Ok(Run::create(&self.out, settings)?) };
        let planned = std::mem::replace(&mut stored.games, settings.games);
        ensure!(
            stored == settings,
            "{}: the run has another seed or other settings: to resume it, leave those out",
            self.out.display()
        );
        Ok(Run::resume(&self.out, (settings.games != planned).then_some(settings.games))?)
    }
}

fn evolve(run: &mut Run, terminal: &Terminal, stop: &Stop) -> anyhow::Result<()> {
    let budget = run.evolution().settings().games.max(1);
    let (mut console, mut shown) = (None, None);
    terminal.heading("generation  stage      games  highest   mean  score")?;
    while !stop.is_raised() {
        if let Some(challenge) = run.evolution().challenge() {
            let console = console
                .get_or_insert_with(|| ConsoleGame::new(terminal, challenge.record.clone(), stop.clone(), 0));
            if !take_on(run, console, challenge)? {
                break;
            }
            continue;
        }
        let Some(generation) = run.step(stop)? else { break };
        let row = Some((generation.games / budget.div_ceil(ROWS), generation.stage, run.evolution().stage()));
        if std::mem::replace(&mut shown, row) != row || terminal.is_json() {
            terminal.print(serde_json::to_value(generation)?, describe(&generation))?;
        }
        terminal.progress(|| {
            let share = generation.games as f64 / budget as f64;
            let bar = "#".repeat((share * BAR_WIDTH as f64) as usize);
            format!("[{bar:-<BAR_WIDTH$}] {:3.0}%  mean fitness {:.3}", 100.0 * share, generation.mean)
        });
    }
    Ok(())
}

/// Has the person play one game. Says whether they stayed to its end.
fn take_on(
    run: &mut Run,
    console: &mut ConsoleGame<Position>,
    mut challenge: Challenge,
) -> anyhow::Result<bool> {
    let (evolution, person) = (run.evolution(), challenge.person);
    let (generation, individual) = (evolution.generations() + 1, challenge.individual + 1);
    let opponent =
        format!("individual {individual} of generation {generation} (games left: {})", challenge.games_left);
    let outcome = console.play_from(challenge.record, person, &opponent, &mut challenge.player)?;
    run.answer(console.record())?;
    console.say(outcome.map_or("The game is saved.".into(), |outcome| format!("{outcome}\n")))?;
    Ok(outcome.is_some())
}

fn describe(&Generation { generation, stage, games, highest, mean, score, .. }: &Generation) -> String {
    let stage = if stage == Stage::Points { "points" } else { "games" };
    let score = score.map_or(String::new(), |score| format!("{score:7.3}"));
    format!("{generation:10}  {stage:6} {:>9} {highest:8.3} {mean:6.3}{score}", count(games as f64))
}

/// `curve.svg` for the games and `points.svg` for the stage before them.
fn draw_curves(run: &Run) -> anyhow::Result<()> {
    let (points, games): (Vec<_>, Vec<_>) =
        run.history()?.into_iter().partition(|row| row.stage == Stage::Points);
    let mut lines = vec![
        ("highest fitness", curve(&games, |row| (row.games as f64, row.highest))),
        ("mean fitness", curve(&games, |row| (row.games as f64, row.mean))),
    ];
    if run.evolution().settings().fitness.margin > 1 {
        lines.push(("mean score", curve(&games, |row| (row.games as f64, row.score.unwrap_or(row.mean)))));
    }
    run.write(
        "curve.svg",
        Chart { title: "Learning curve", x_label: "Games", y_label: "Fitness", around: None, lines }.svg()?,
    )?;
    if !points.is_empty() {
        let lines = vec![
            ("highest", curve(&points, |row| (row.generation as f64, row.highest))),
            ("mean", curve(&points, |row| (row.generation as f64, row.mean))),
        ];
        let chart = Chart {
            title: "Strategic points",
            x_label: "Generations",
            y_label: "Share picked rightly",
            around: None,
            lines,
        };
        run.write("points.svg", chart.svg()?)?;
    }
    Ok(())
}
