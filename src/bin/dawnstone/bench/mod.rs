//! `bench`: how fast this machine runs the engine, and the measurements that a change to the engine needs.

#[cfg(feature = "counters")]
mod counters;
mod jobs;
mod lookup;
#[cfg(feature = "counters")]
mod scaling;

use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use clap::{Args, ValueEnum};
use dawnstone::search::Stop;
use dawnstone::simd::Tier;
use serde_json::json;

use crate::options::{ThreadFlag, seconds};
use crate::terminal::{Terminal, count};
use jobs::{Benchmark, Job};

/// Measure how fast Dawnstone runs on this machine
#[derive(Args)]
#[command(after_help = "Example:\n  dawnstone bench playouts --threads 1")]
pub struct Arguments {
    /// The benchmarks to run [default: all]
    #[arg(value_enum, ignore_case = true)]
    name: Vec<Benchmark>,
    /// How many seconds to run each benchmark for
    #[arg(long, value_name = "SECONDS", default_value = "1", value_parser = seconds)]
    time: Duration,
    /// The seed of the random games and positions
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Search or solve the positions in this file instead of random ones
    #[arg(long, requires = "name")]
    file: Option<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlag,
    /// Print the node counts of a fixed set of searches. They change only when a search or an evaluator changes
    #[arg(long, conflicts_with_all = ["name", "time", "seed", "threads"])]
    signature: bool,
    /// For each seed read from stdin, run one short job and print its work and time. Tools that compare two builds use
    /// this
    #[arg(long, requires = "name", conflicts_with_all = ["time", "seed"])]
    jobs: bool,
    /// Show where the searches spend their nodes and time, on one thread
    #[cfg(feature = "counters")]
    #[arg(long, requires = "name", conflicts_with_all = ["threads", "jobs"])]
    counters: bool,
    /// Estimate the speed-up on 2, 8 and 32 threads, from the extra nodes searched and the critical path
    #[cfg(feature = "counters")]
    #[arg(long, requires = "name", conflicts_with_all = ["threads", "jobs", "counters"])]
    scaling: bool,
    /// List the search parameters that the environment variable DAWNSTONE_PARAMETERS can set
    #[cfg(feature = "tuning")]
    #[arg(long, conflicts_with_all = ["name", "time", "seed", "threads", "signature"])]
    parameters: bool,
}

impl Arguments {
    pub fn run(self, terminal: &Terminal) -> anyhow::Result<()> {
        #[cfg(feature = "counters")]
        if self.counters {
            return counters::print(&self, terminal);
        } else if self.scaling {
            return scaling::print(&self, terminal);
        }
        #[cfg(feature = "tuning")]
        if self.parameters {
            return print_parameters(terminal);
        }
        if self.signature {
            print_signature(terminal)
        } else if self.jobs {
            self.do_jobs(terminal)
        } else {
            self.print_speeds(terminal)
        }
    }

    fn print_speeds(&self, terminal: &Terminal) -> anyhow::Result<()> {
        let stop = terminal.catch_interrupt()?;
        let pool = self.threads.pool()?;
        let threads = self.threads.count();
        let simd = Tier::active().to_string();
        let chosen = if self.name.is_empty() { Benchmark::value_variants() } else { &self.name };
        for benchmark in chosen.iter().take_while(|_| !stop.is_raised()) {
            let mut job = benchmark.prepare(threads, self.file.as_deref(), terminal, &stop)?;
            let per_second = pool.install(|| self.repeat(&mut job, &stop));
            let name = benchmark.name();
            terminal.print(
                json!({ "name": name, "per_second": per_second.round(), "simd": simd, "threads": threads }),
                format_args!(
                    "{name:14} {:>9} {} a second  ({simd}, threads: {threads})",
                    count(per_second),
                    benchmark.unit()
                ),
            )?;
        }
        Ok(())
    }

    /// Does `job` with one seed after another until the time is up, and gives its work a second.
    fn repeat(&self, job: &mut Job, stop: &Stop) -> f64 {
        let started = Instant::now();
        let mut seed = self.seed;
        let mut work = job(seed);
        while started.elapsed() < self.time && !stop.is_raised() {
            seed = seed.wrapping_add(1);
            work += job(seed);
        }
        work as f64 / started.elapsed().as_secs_f64()
    }

    /// Lets another program take turns between two builds, far more often than it could start them.
    fn do_jobs(&self, terminal: &Terminal) -> anyhow::Result<()> {
        let [benchmark] = self.name[..] else { bail!("--jobs needs exactly one benchmark") };
        let pool = self.threads.pool()?;
        let mut job =
            benchmark.prepare(self.threads.count(), self.file.as_deref(), terminal, &Stop::default())?;
        for line in io::stdin().lines() {
            let line = line?;
            let seed = line.trim().parse().with_context(|| format!("expected a seed, not {line:.40?}"))?;
            let (work, seconds) = pool.install(|| {
                let started = Instant::now();
                (job(seed), started.elapsed().as_secs_f64())
            });
            let text = format!("{work} {} in {seconds:.6} s", benchmark.unit());
            terminal.print(json!({ "work": work, "seconds": seconds }), text)?;
        }
        Ok(())
    }
}

fn print_signature(terminal: &Terminal) -> anyhow::Result<()> {
    for search in dawnstone::benchmark::signature(Tier::active()).map_err(anyhow::Error::from_boxed)? {
        terminal.print(json!(search), format_args!("{} {}", search.name, search.nodes))?;
    }
    Ok(())
}

#[cfg(feature = "tuning")]
fn print_parameters(terminal: &Terminal) -> anyhow::Result<()> {
    for parameter in dawnstone::benchmark::parameters() {
        let name = parameter.name();
        let value = parameter.value();
        let (min, max) = parameter.range().into_inner();
        terminal.print(
            json!({ "name": name, "value": value, "min": min, "max": max }),
            format_args!("{name:36} {value:5}   from {min} to {max}"),
        )?;
    }
    Ok(())
}
