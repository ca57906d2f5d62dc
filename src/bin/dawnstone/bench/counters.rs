//! `bench --counters`.

use anyhow::ensure;
use dawnstone::search::with_counters;
use serde_json::json;

use super::Arguments;
use crate::terminal::{Terminal, count};

pub fn print(arguments: &Arguments, terminal: &Terminal) -> anyhow::Result<()> {
    let stop = terminal.catch_interrupt()?;
    for benchmark in arguments.name.iter().take_while(|_| !stop.is_raised()) {
        ensure!(
            benchmark.is_search(),
            "--counters applies only to the benchmarks search, solve and gomoku-search"
        );
        let mut job = benchmark.prepare(1, arguments.file.as_deref(), terminal, &stop)?;
        let (_, rows) = with_counters(|| arguments.repeat(&mut job, &stop));
        let all_seconds: f64 = rows.iter().map(|row| row.seconds).sum();
        let name = benchmark.name();
        terminal.heading(format_args!(
            "{name:14} level     nodes   time  ns a node  TT hits  first-move cutoffs"
        ))?;
        for row in rows {
            let mut json = json!(row);
            json["name"] = name.as_str().into();
            let text = format!(
                "{:14} {:5} {:>9} {:>6} {:10.0} {:>8} {:>19}",
                json["routine"].as_str().unwrap_or_default(),
                row.level,
                count(row.nodes as f64),
                percent(row.seconds, all_seconds),
                1e9 * row.seconds / row.nodes as f64,
                percent(row.tt_hits as f64, row.tt_probes as f64),
                percent(row.first_move_cutoffs as f64, row.cutoffs as f64),
            );
            terminal.print(json, text.trim_end())?;
        }
    }
    Ok(())
}

fn percent(part: f64, whole: f64) -> String {
    if whole > 0.0 { format!("{:.1}%", 100.0 * part / whole) } else { String::new() }
}
