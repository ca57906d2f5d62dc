//! An engine for each thread, for jobs that are too small to share.

use std::sync::{Mutex, PoisonError};

use dawnstone::search::Settings;
use rayon::prelude::*;

/// The engines share the memory that one would have had.
pub struct Team<E> {
    pool: rayon::ThreadPool,
    engines: Vec<Mutex<E>>,
}

impl<E: Send> Team<E> {
    pub fn new(all: Settings, engine: impl Fn(Settings) -> anyhow::Result<E>) -> anyhow::Result<Team<E>> {
        let each = all.with_threads(1).with_hash_megabytes((all.hash_megabytes / all.threads).max(1));
        let engines = (0..all.threads).map(|_| engine(each).map(Mutex::new)).collect::<Result<_, _>>()?;
        Ok(Team { pool: rayon::ThreadPoolBuilder::new().num_threads(all.threads).build()?, engines })
    }

    /// Gives each item a thread and its engine. The results are in the items' order.
    pub fn map<I: Sync, T: Send>(&self, items: &[I], job: impl Fn(&mut E, &I) -> T + Sync) -> Vec<T> {
        let work = |item| {
            let engine = &self.engines[rayon::current_thread_index().unwrap_or(0)];
            job(&mut engine.lock().unwrap_or_else(PoisonError::into_inner), item)
        };
        self.pool.install(|| items.par_iter().with_max_len(1).map(work).collect())
    }
}
