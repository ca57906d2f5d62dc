//! Flags that several commands share.

use std::num::{NonZeroU32, NonZeroU64};
use std::time::Duration;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use dawnstone::game::Color;
use dawnstone::game::fresh_seed;
use dawnstone::search::{Limits, Settings, Stop};

#[derive(Args)]
pub struct LimitFlags {
    /// Search to this depth. A ply is one move by one side
    #[arg(long, value_name = "PLIES")]
    depth: Option<NonZeroU32>,
    /// Search for at most this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time: Option<Duration>,
    /// Search at most this many nodes (positions)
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

    /// The limits that were given, or one second if none was.
    pub fn limits_or_a_second(&self, stop: &Stop) -> Limits {
        self.limits(stop).or_one_second()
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
    /// The size of the transposition table (hash table), in megabytes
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
    /// The random seed. Give the seed of an earlier run to repeat it [default: a new seed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl SeedFlag {
    pub fn get(&self) -> u64 {
        self.seed.unwrap_or_else(fresh_seed)
    }
}

pub fn color_parser() -> impl TypedValueParser<Value = Color> {
    let color = |name: String| if name.eq_ignore_ascii_case("black") { Color::Black } else { Color::White };
    PossibleValuesParser::new(["black", "white"]).map(color)
}
