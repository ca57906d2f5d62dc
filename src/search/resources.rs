//! The memory, threads and instructions that an engine searches with.

use super::TranspositionTable;
use crate::simd::Tier;

/// Searches recurse, and a waiting thread takes on other tasks on top of its own.
pub(crate) const STACK_BYTES: usize = 16 << 20;

/// The resources of an engine. The default is one thread, a 16 MB transposition table and the active SIMD tier.
///
/// ```
/// use dawnstone::search::Settings;
///
/// let settings = Settings::default().with_threads(4).with_hash_megabytes(256);
/// assert_eq!(settings.threads, 4);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Settings {
    /// How many threads search, from 1 to [`MAX_THREADS`](Self::MAX_THREADS).
    pub threads: usize,
    /// The transposition table's size, from 1 to [`MAX_HASH_MEGABYTES`](Self::MAX_HASH_MEGABYTES).
    pub hash_megabytes: usize,
    /// The vector instructions to use.
    pub tier: Tier,
}

impl Default for Settings {
    fn default() -> Self {
        Self { threads: 1, hash_megabytes: 16, tier: Tier::active() }
    }
}

impl Settings {
    /// The most threads that can be asked for.
    pub const MAX_THREADS: usize = 1024;
    /// The largest transposition table that can be asked for: 64 GB.
    pub const MAX_HASH_MEGABYTES: usize = 1 << 16;

    /// Sets the number of search threads.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the size of the transposition table, in megabytes.
    #[must_use]
    pub fn with_hash_megabytes(self, hash_megabytes: usize) -> Self {
        Self { hash_megabytes, ..self }
    }

    /// Sets the SIMD tier.
    #[must_use]
    pub fn with_tier(self, tier: Tier) -> Self {
        Self { tier, ..self }
    }

    pub(crate) fn hash_bytes(&self) -> usize {
        self.hash_megabytes.saturating_mul(1 << 20)
    }

    pub(crate) fn refused_memory(&self, error: &std::io::Error) -> SettingsError {
        SettingsError::Hash(self.hash_megabytes, error.to_string())
    }

    pub(crate) fn check(&self) -> Result<(), SettingsError> {
        let expected = |most| format!("expected 1 to {most}");
        if !(1..=Self::MAX_THREADS).contains(&self.threads) {
            return Err(SettingsError::Threads(self.threads, expected(Self::MAX_THREADS)));
        }
        if !(1..=Self::MAX_HASH_MEGABYTES).contains(&self.hash_megabytes) {
            return Err(SettingsError::Hash(self.hash_megabytes, expected(Self::MAX_HASH_MEGABYTES)));
        }
        Ok(())
    }
}

/// Why an engine could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// The thread count is out of range, or the system refused it.
    #[error("cannot search on {0} threads: {1}")]
    Threads(usize, String),
    /// The table's size is out of range, or the system refused it.
    #[error("cannot make a hash table of {0} MB: {1}")]
    Hash(usize, String),
}

pub(crate) struct Resources {
    pub tier: Tier,
    pub table: TranspositionTable,
    /// Absent for one thread, which searches on the caller's.
    pool: Option<rayon::ThreadPool>,
}

impl Resources {
    pub fn new(settings: Settings) -> Result<Self, SettingsError> {
        Self::with_table_of(settings, settings.hash_bytes())
    }

    /// For an engine that keeps some of its memory for another table.
    pub fn with_table_of(settings: Settings, bytes: usize) -> Result<Self, SettingsError> {
        settings.check()?;
        let Settings { threads, tier, .. } = settings;
        let table = TranspositionTable::new(bytes).map_err(|error| settings.refused_memory(&error))?;
        let mut pool = None;
        if threads > 1 {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES);
            pool = Some(builder.build().map_err(|error| SettingsError::Threads(threads, error.to_string()))?);
        }
        Ok(Self { tier, table, pool })
    }

    pub fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    pub fn is_parallel(&self) -> bool {
        self.pool.is_some()
    }

    /// Runs `search` where it can share its work with this engine's threads.
    pub fn run<R: Send>(&self, search: impl FnOnce() -> R + Send) -> R {
        match &self.pool {
            // In a box, so that the pool's code is compiled once for all evaluators.
            Some(pool) => pool.install(Box::new(search) as Box<dyn FnOnce() -> R + Send>),
            None => search(),
        }
    }
}
