//! `bench --scaling`: an estimate of what more threads gain, from a machine that need not have the cores.

use std::time::Instant;

use anyhow::ensure;
use dawnstone::search::with_critical_path;
use serde_json::json;

use super::{Arguments, Benchmark};
use crate::terminal::Terminal;

const THREADS: [usize; 3] = [2, 8, 32];

pub fn print(arguments: &Arguments, terminal: &Terminal) -> anyhow::Result<()> {
    let stop = terminal.catch_interrupt()?;
    for benchmark in &arguments.name {
        ensure!(
            matches!(benchmark, Benchmark::Search | Benchmark::Solve),
            "--scaling applies only to the benchmarks search and solve"
        );
        let prepare = |threads| benchmark.prepare(threads, arguments.file.as_deref(), terminal, &stop);

        // One thread does as many jobs as it has time for, and the others then do the same jobs.
        let mut job = prepare(1)?;
        let started = Instant::now();
        let mut seeds = Vec::new();
        let mut serial_nodes = 0;
        while seeds.is_empty() || started.elapsed() < arguments.time && !stop.is_raised() {
            let seed = arguments.seed.wrapping_add(seeds.len() as u64);
            serial_nodes += job(seed);
            seeds.push(seed);
        }

        let name = benchmark.name();
        terminal.heading(format_args!("{name:8} threads  extra nodes  most idle  least speed-up"))?;
        for threads in THREADS {
            let mut job = prepare(threads)?;
            let (nodes, critical_path) =
                with_critical_path(|| seeds.iter().map(|&seed| job(seed)).sum::<u64>());
            if stop.is_raised() {
                return Ok(());
            }
            // Brent's bound: a schedule that never leaves work waiting is short of work only along the critical path.
            let idle_nodes = (threads - 1) as f64 * critical_path as f64;
            let extra_nodes = nodes as f64 / serial_nodes as f64 - 1.0;
            let idle = idle_nodes / (nodes as f64 + idle_nodes);
            let speed_up = threads as f64 * (1.0 - idle) / (1.0 + extra_nodes);
            terminal.print(
                json!({ "name": name, "threads": threads, "extra_nodes": extra_nodes, "idle": idle, "speed_up": speed_up }),
                format_args!("{threads:16} {:11.1}% {:9.1}% {speed_up:15.1}", 100.0 * extra_nodes, 100.0 * idle),
            )?;
        }
    }
    Ok(())
}
