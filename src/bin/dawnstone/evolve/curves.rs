//! A run's learning curves.

use dawnstone::learn::evolution::{Evolvable, Run, Stage, TestScore, curve};

use crate::chart::Chart;

/// Each opponent's name in a legend, with its tests.
pub fn by_opponent(tests: &[TestScore]) -> Vec<(String, Vec<&TestScore>)> {
    let first_test = tests.chunk_by(|a, b| a.generation == b.generation).next().unwrap_or_default();
    let of = |opponent: &str| tests.iter().filter(|test| test.opponent == opponent).collect();
    first_test.iter().map(|test| (format!("test against {}", test.opponent), of(&test.opponent))).collect()
}

/// `curve.svg` for the games and their `tests`, and `points.svg` for the stage before them.
pub fn draw<G: Evolvable>(run: &Run<G>, tests: &[TestScore]) -> anyhow::Result<()> {
    let (points, games): (Vec<_>, Vec<_>) =
        run.history()?.into_iter().partition(|row| row.stage == Stage::Points);
    let fitness = &run.evolution().settings().fitness;
    let tests = by_opponent(tests);
    let mut lines = Vec::new();
    if tests.is_empty() || !fitness.is_relative() {
        lines.push(("highest fitness", curve(&games, |row| (row.games as f64, row.highest))));
        lines.push(("mean fitness", curve(&games, |row| (row.games as f64, row.mean))));
        if fitness.margin > 1 {
            lines
                .push(("mean score", curve(&games, |row| (row.games as f64, row.score.unwrap_or(row.mean)))));
        }
    }
    for (name, tests) in &tests {
        lines.push((name, tests.iter().map(|test| (test.games as f64, test.score)).collect()));
    }
    let chart = Chart {
        title: "Learning curve",
        x_label: "Games",
        y_label: "Score",
        lines,
        names_a_lone_line: true,
        ..Chart::default()
    };
    run.write("curve.svg", chart.svg()?)?;

    if !points.is_empty() {
        let lines = vec![
            ("highest", curve(&points, |row| (row.generation as f64, row.highest))),
            ("mean", curve(&points, |row| (row.generation as f64, row.mean))),
        ];
        let y_label = "Share of correct picks";
        let chart =
            Chart { title: "Strategic points", x_label: "Generations", y_label, lines, ..Chart::default() };
        run.write("points.svg", chart.svg()?)?;
    }
    Ok(())
}
