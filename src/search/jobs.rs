//! Independent jobs, spread over the current thread pool.
//!
//! The jobs are called through `dyn`, so the pool's code is compiled once, and not again for each kind of job.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The results of `job(0)` to `job(count - 1)`, in that order.
pub(crate) fn run_jobs<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut results = Vec::new();
    results.resize_with(count, || Mutex::new(None));
    for_each_job(count, &|index| {
        let result = job(index);
        *results[index].lock().unwrap_or_else(PoisonError::into_inner) = Some(result);
    });
    let mut finished = Vec::with_capacity(count);
    for result in results {
        finished.extend(result.into_inner().unwrap_or_else(PoisonError::into_inner));
    }
    finished
}

/// [`run_jobs`], with one job for each item.
pub(crate) fn map_jobs<'a, I: Sync, T: Send>(items: &'a [I], job: impl Fn(&'a I) -> T + Sync) -> Vec<T> {
    run_jobs(items.len(), |index| job(&items[index]))
}

fn for_each_job(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(1).for_each(job);
}
