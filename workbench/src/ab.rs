//! A/B timing.
//!
//! A shared machine's speed drifts by a fifth, but slowly. So two processes stay alive on one core, and take turns at
//! the same jobs of a few milliseconds. Where a process happens to lie in memory changes its speed too, and that does
//! not average out within its life. So the jobs come in batches, each with new copies and new processes, and the
//! interval is worked out over batches.

use std::io::{BufRead, BufReader, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Args;
use serde::Deserialize;

use crate::build::Build;
use crate::ratio::Ratio;

/// The time is split into about this many batches, but none is shorter than [`SHORTEST_BATCH`].
const BATCHES: u32 = 60;
const SHORTEST_BATCH: Duration = Duration::from_millis(300);
/// Fewer batches give no useful interval, so these are run however long they take.
const FEWEST_BATCHES: usize = 6;

/// Time a build beside a baseline, and give the ratio with its 95% interval
#[derive(Args)]
#[command(after_help = "Example:\n  cargo workbench ab . before solve --time 30")]
pub struct Arguments {
    /// The BUILD that is measured
    candidate: String,
    /// The BUILD that it is compared with
    baseline: String,
    /// The benchmarks of `dawnstone bench` to run
    #[arg(value_name = "BENCHMARK", required = true)]
    benchmarks: Vec<String>,
    /// How long to run each
    #[arg(long, value_name = "SECONDS", default_value = "60")]
    time: NonZeroU64,
    /// Search or solve the positions of this file
    #[arg(long)]
    file: Option<PathBuf>,
    /// The threads of each build
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroU64,
}

/// What some jobs took.
#[derive(Clone, Copy, Default, Deserialize)]
struct Cost {
    work: f64,
    seconds: f64,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let builds = Build::find_both([&self.candidate, &self.baseline])?;
        for build in &builds {
            ensure!(
                build.has_bench_flag("--jobs")?,
                "{build} is too old to be timed: it has no `bench --jobs`"
            );
        }
        #[cfg(target_os = "linux")]
        if self.threads.get() == 1 {
            stay_on_this_core()?;
        }
        for benchmark in &self.benchmarks {
            let time = Duration::from_secs(self.time.get());
            let started = Instant::now();
            let mut batches = Vec::new();
            let mut next_seed = 0;
            while started.elapsed() < time || batches.len() < FEWEST_BATCHES {
                let mut workers = self.start(&builds, benchmark, batches.len() % 2, next_seed)?;
                next_seed += 1;
                batches.push(run_batch(&mut workers, SHORTEST_BATCH.max(time / BATCHES), &mut next_seed)?);
            }
            report(benchmark, &batches);
        }
        Ok(())
    }

    /// Starts both builds, beginning with the one at the index `first`, and warms them up on the job of `seed`.
    fn start(
        &self,
        builds: &[Build; 2],
        benchmark: &str,
        first: usize,
        seed: u64,
    ) -> anyhow::Result<[Worker; 2]> {
        let mut workers = [
            self.worker(&builds[first], benchmark, seed)?,
            self.worker(&builds[1 - first], benchmark, seed)?,
        ];
        workers.rotate_left(first);
        Ok(workers)
    }

    fn worker(&self, build: &Build, benchmark: &str, warm_up_seed: u64) -> anyhow::Result<Worker> {
        let copy = build.copy()?;
        let mut command = copy.command();
        command.args(["bench", benchmark, "--jobs", "--json", "--threads", &self.threads.to_string()]);
        if let Some(file) = &self.file {
            command.arg("--file").arg(file);
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let costs = BufReader::new(process.stdout.take().context("the program has no output")?);
        let mut worker = Worker { process, costs, build: copy };
        // The first job touches every page, and is not counted.
        worker.run(warm_up_seed)?;
        Ok(worker)
    }
}

/// Both builds then meet the same caches and neighbours, since children inherit the setting.
#[cfg(target_os = "linux")]
fn stay_on_this_core() -> std::io::Result<()> {
    let mut cores = rustix::thread::CpuSet::new();
    cores.set(rustix::thread::sched_getcpu());
    Ok(rustix::thread::sched_setaffinity(None, &cores)?)
}

fn run_batch(workers: &mut [Worker; 2], length: Duration, next_seed: &mut u64) -> anyhow::Result<[Cost; 2]> {
    let started = Instant::now();
    let mut totals = [Cost::default(); 2];
    while started.elapsed() < length {
        // The build that goes second finds the branch predictor trained, so each has that turn as often.
        for order in [[0, 1], [1, 0]] {
            for side in order {
                let cost = workers[side].run(*next_seed)?;
                totals[side].work += cost.work;
                totals[side].seconds += cost.seconds;
            }
            *next_seed += 1;
        }
    }
    Ok(totals)
}

fn report(benchmark: &str, batches: &[[Cost; 2]]) {
    let ratio = |of: fn(Cost) -> f64| {
        Ratio::of_totals(&batches.iter().map(|batch| batch.map(of)).collect::<Vec<_>>())
    };
    let time = ratio(|cost| cost.seconds);
    let verdict = match time.estimate - 1.0 {
        change if change.abs() <= time.error => "no difference seen",
        change if change < 0.0 => "faster",
        _ => "slower",
    };
    let work = ratio(|cost| cost.work);
    println!("{benchmark:14} time {time}   work {work}   {} batches: {verdict}", batches.len());
}

/// A running `dawnstone bench --jobs`.
struct Worker {
    process: Child,
    costs: BufReader<ChildStdout>,
    build: Build,
}

impl Worker {
    fn run(&mut self, seed: u64) -> anyhow::Result<Cost> {
        let mut line = String::new();
        let is_asked = self.process.stdin.as_mut().is_some_and(|seeds| writeln!(seeds, "{seed}").is_ok());
        ensure!(
            is_asked && self.costs.read_line(&mut line)? > 0,
            "{} ended without doing its job",
            self.build
        );
        serde_json::from_str(&line).with_context(|| format!("{} answered {line:?}", self.build))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting first closes its stdin, which ends it.
        let _ = self.process.wait();
    }
}
