//! `evolve --seeds`: the same settings with several seeds, and the mean of their test scores.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, ensure};
use dawnstone::learn::evolution::{Evolvable, Run, Settings};
use serde_json::{Map, json};

use super::curves::by_opponent;
use super::{Arguments, Ending};
use crate::chart::Chart;
use crate::output::Picture;
use crate::terminal::Terminal;

const PREFIX: &str = "seed-";
const CURVE: &str = "curve.svg";

/// The mean of some scores, and half the width of its 95% confidence interval, by Student's t. There must be two.
fn mean_and_error(scores: &[f64]) -> (f64, f64) {
    let count = scores.len() as f64;
    let freedom = count - 1.0;
    let mean = scores.iter().sum::<f64>() / count;
    let variance = scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / freedom;
    // Beyond the table, the series is right to a part in 200.
    let series = 1.96 + 2.4 / freedom + 3.0 / freedom.powi(2);
    let t = [12.706, 4.303, 3.182, 2.776, 2.571].get(scores.len() - 2).copied().unwrap_or(series);
    (mean, t * (variance / count).sqrt())
}

impl<G: Evolvable> Arguments<G> {
    fn folder_of(&self, seed: u64) -> PathBuf {
        self.out.join(format!("{PREFIX}{seed}"))
    }

    /// The settings of each run in the folder, the lowest seed first.
    pub(super) fn stored_runs(&self) -> anyhow::Result<Vec<Settings>> {
        let entries = std::fs::read_dir(&self.out).into_iter().flatten().flatten();
        let seeds =
            entries.filter_map(|entry| entry.file_name().to_str()?.strip_prefix(PREFIX)?.parse().ok());
        let seeds: BTreeSet<u64> = seeds.collect();
        Ok(seeds.into_iter().map(|seed| Run::settings_in(&self.folder_of(seed))).collect::<Result<_, _>>()?)
    }

    /// The settings of the first seed, once it is clear that they fit what the folder holds.
    fn shared_settings(&self) -> anyhow::Result<Settings> {
        let out = self.out.display();
        ensure!(
            Run::settings_in(&self.out).is_err(),
            "{out}: it holds a single run, so --seeds needs another folder"
        );
        let stored = self.stored_runs()?;
        if !self.resume {
            ensure!(stored.is_empty(), "{out}: it holds a run already: give --resume, or another folder");
            ensure!(!self.out.join(CURVE).exists(), "{out}: the folder already holds {CURVE}");
            return self.settings(None);
        }
        let mut first = stored
            .first()
            .cloned()
            .with_context(|| format!("{out}: there is no run here: expected folders such as {PREFIX}1"))?;
        // If some runs have been lengthened, the others catch up.
        first.games = stored.iter().map(|run| run.games).fold(0, u64::max);
        let settings = self.settings(Some(&first))?;
        for mut run in stored {
            let folder = self.folder_of(run.seed);
            (run.seed, run.games) = (settings.seed, settings.games);
            ensure!(
                run == settings,
                "{}: the run was started with other settings: to resume it, leave out --preset and --settings",
                folder.display()
            );
        }
        Ok(settings)
    }

    /// Says whether all the runs are finished.
    pub(super) fn run_seeds(
        &self,
        count: u64,
        terminal: &Terminal,
        complete: &mut dyn FnMut(Run<G>) -> anyhow::Result<Ending>,
    ) -> anyhow::Result<bool> {
        let settings = self.shared_settings()?;
        let last = settings
            .seed
            .checked_add(count - 1)
            .context("the last seed would not fit in 64 bits: give a lower --seed")?;
        let seeds: Vec<u64> = (settings.seed..=last).collect();
        let mut endings = Vec::new();
        for &seed in &seeds {
            let folder = self.folder_of(seed);
            let run = match self.resume && folder.exists() {
                true => Run::take_up(&folder, Some(settings.games))?,
                false => {
                    let mut own = settings.clone();
                    own.seed = seed;
                    Run::start(&folder, own)?
                }
            };
            let ending = complete(run)?;
            if ending.last_test.is_none() {
                return Ok(false);
            }
            endings.push(ending);
        }

        if endings[0].last_test.iter().flatten().next().is_none() {
            terminal.print(
                json!({ "seeds": seeds, "curve": null, "tests": {} }),
                "There is no test opponent, and so no mean",
            )?;
            return Ok(true);
        }
        let curve = self.out.join(CURVE);
        Picture::new(Some(&curve), &self.settings)?.draw(|| mean_curve(&endings))?;
        let mut text =
            format!("\nThe mean of {count} seeds, with its 95% interval. {} has the curve", curve.display());
        let mut tests = Map::new();
        for (index, test) in endings[0].last_test.iter().flatten().enumerate() {
            let scores: Vec<f64> =
                endings.iter().flat_map(|ending| &ending.last_test).map(|tests| tests[index].score).collect();
            let (mean, error) = mean_and_error(&scores);
            text += &format!("\n  {mean:.3} ± {error:.3} against {}", test.opponent);
            tests.insert(test.opponent.clone(), json!({ "mean": mean, "error": error }));
        }
        terminal
            .print(json!({ "seeds": seeds, "curve": curve.display().to_string(), "tests": tests }), text)?;
        Ok(true)
    }
}

/// The runs have the same settings, so they were tested after the same games.
fn mean_curve(endings: &[Ending]) -> anyhow::Result<String> {
    let mut all: Vec<_> = endings.iter().flat_map(|ending| &ending.history).cloned().collect();
    all.sort_by_key(|test| test.generation);
    let mut opponents = by_opponent(&all);
    opponents.truncate(endings[0].last_test.iter().flatten().count());
    let title = format!("The mean of {} seeds, with its 95% interval", endings.len());
    let mut chart = Chart {
        title: &title,
        x_label: "Games",
        y_label: "Score",
        names_a_lone_line: true,
        ..Chart::default()
    };
    for (name, tests) in &opponents {
        let (mut line, mut band) = (Vec::new(), Vec::new());
        for tests in tests.chunk_by(|a, b| a.games == b.games).filter(|tests| tests.len() == endings.len()) {
            let (mean, error) = mean_and_error(&tests.iter().map(|test| test.score).collect::<Vec<_>>());
            let games = tests[0].games as f64;
            line.push((games, mean));
            band.push([(games, (mean - error).max(0.0)), (games, (mean + error).min(1.0))]);
        }
        chart.lines.push((name, line));
        chart.bands.push(band);
    }
    chart.svg()
}
