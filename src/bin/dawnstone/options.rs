//! Flags that several commands share.

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use dawnstone::search::{Limits, Settings, Stop};

use crate::input::PositionFlags;

#[derive(Args)]
pub struct AnalyzeFlags {
    #[command(flatten)]
    pub positions: PositionFlags,
    #[command(flatten)]
    pub limits: LimitFlags,
    /// Score this many of the best moves
    #[arg(long, value_name = "N", default_value = "1")]
    pub lines: NonZeroUsize,
    #[command(flatten)]
    pub engine: EngineFlags,
}

impl AnalyzeFlags {
    /// The limits given, or else a second.
    pub fn limits(&self, stop: &Stop) -> Limits {
        self.limits.limits_or_time(stop, 1.0)
    }
}

#[derive(Args)]
pub struct LimitFlags {
    /// Look this many plies ahead
    #[arg(long, value_name = "PLIES")]
    depth: Option<NonZeroU32>,
    /// Think for this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Visit this many positions
    #[arg(long, value_name = "N")]
    nodes: Option<NonZeroU64>,
}

impl LimitFlags {
    pub fn limits(&self, stop: &Stop) -> Limits {
        let mut limits = Limits::default().with_stop(stop);
        (limits.depth, limits.time, limits.nodes) =
            (self.depth.map(u32::from), self.time, self.nodes.map(u64::from));
        limits
    }

    /// The limits given, or else `seconds`.
    pub fn limits_or_time(&self, stop: &Stop, seconds: f64) -> Limits {
        let limits = self.limits(stop);
        if limits.is_bounded() { limits } else { limits.with_time(Duration::from_secs_f64(seconds)) }
    }
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("expected seconds, such as 0.5")
}

fn up_to(most: usize) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=most as u64)
}

#[derive(Args)]
pub struct ThreadFlag {
    /// How many threads to use [default: all]
    #[arg(long, value_name = "N", value_parser = up_to(Settings::MAX_THREADS))]
    threads: Option<usize>,
}

impl ThreadFlag {
    pub fn count(&self) -> usize {
        let all = || std::thread::available_parallelism().map_or(1, usize::from).min(Settings::MAX_THREADS);
        self.threads.unwrap_or_else(all)
    }

    pub fn pool(&self) -> anyhow::Result<rayon::ThreadPool> {
        Ok(rayon::ThreadPoolBuilder::new().num_threads(self.count()).build()?)
    }
}

#[derive(Args)]
pub struct EngineFlags {
    #[command(flatten)]
    threads: ThreadFlag,
    /// The hash table's size
    #[arg(long, value_name = "MB", default_value_t = 64, value_parser = up_to(Settings::MAX_HASH_MEGABYTES))]
    hash: usize,
}

impl EngineFlags {
    pub fn settings(&self) -> Settings {
        Settings::default().with_threads(self.threads.count()).with_hash_megabytes(self.hash)
    }
}

#[derive(Args)]
pub struct SeedFlag {
    /// Repeat the random choices of another run [default: a new seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl SeedFlag {
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }
}

pub fn fresh_seed() -> u64 {
    (std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u32).into()
}
