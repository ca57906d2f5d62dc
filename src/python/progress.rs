//! Telling the caller's `progress` function how a search is going.

use std::sync::Arc;

use pyo3::prelude::*;
use pythonize::pythonize;
use serde::Serialize;

use super::waiting::{Pending, with_callbacks};
use crate::search::Stop;

/// The way from any searching thread to the function, which runs on the caller's thread.
pub struct Watcher<'a> {
    function: Option<Arc<Py<PyAny>>>,
    stop: &'a Stop,
    pending: &'a Pending,
}

impl Watcher<'_> {
    /// Calls the function with `news` and waits for it. The search is stopped unless it returns `True`.
    pub fn tell(&self, news: &impl Serialize) {
        let Some(function) = self.function.clone() else { return };
        let news = serde_json::json!(news);
        let call = move |py: Python| function.call1(py, (pythonize(py, &news)?,))?.is_truthy(py);
        if self.pending.ask(call) != Some(true) {
            self.stop.raise();
        }
    }
}

/// Runs `work` as [`interruptibly`](super::waiting::interruptibly) does on one thread. An exception of `progress` takes
/// the place of its result.
pub fn watched<T: Send>(
    py: Python,
    progress: Option<Py<PyAny>>,
    work: impl FnOnce(&Stop, &Watcher) -> PyResult<T> + Send,
) -> PyResult<T> {
    with_callbacks(py, 1, |stop, pending| {
        let result = work(stop, &Watcher { function: progress.map(Arc::new), stop, pending });
        pending.raise().and(result)
    })
}
