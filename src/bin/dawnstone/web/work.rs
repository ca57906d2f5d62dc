//! Calling the library off the server's thread, and stopping it when the client leaves.
//!
//! A client's leaving drops its request's future, or its response's stream. Each of those holds a [`Leash`].

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use dawnstone::search::{Settings, Stop};
use serde_json::Value;
use tokio::sync::{Semaphore, mpsc};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::refusal::{Answer, Refusal};

pub const MAX_SEARCHES: usize = 32;
/// A client that leaves this many lines unread is taken to have gone.
const MAX_UNREAD_LINES: usize = 2048;

/// Raises a stop flag when it is dropped.
#[derive(Default)]
struct Leash(Stop);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Does work that is too short to be worth counting or stopping.
pub async fn quickly<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    spawn_blocking(work).await.map_err(Refusal::internal)?
}

/// The work that may take long. Only so much of it runs at once.
pub struct Searches {
    places: Arc<Semaphore>,
    threads: usize,
}

/// Where a search writes its answer, a line at a time.
pub struct Lines {
    sender: mpsc::Sender<Answer<Value>>,
    pub stop: Stop,
}

impl Lines {
    pub fn send(&self, line: Value) {
        if self.sender.try_send(Ok(line)).is_err() {
            self.stop.raise();
        }
    }
}

impl Searches {
    pub fn new(threads: usize) -> Searches {
        Searches { places: Arc::new(Semaphore::new(MAX_SEARCHES)), threads }
    }

    pub fn running(&self) -> usize {
        MAX_SEARCHES - self.places.available_permits()
    }

    /// For a search that is about to start, with its share of the threads.
    pub fn settings(&self) -> Settings {
        Settings::default().with_threads((self.threads / (self.running() + 1)).max(1))
    }

    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(Stop) -> T + Send + 'static,
    ) -> Answer<(JoinHandle<T>, Leash)> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let cause =
                format!("the server is at its limit of {MAX_SEARCHES} searches at once: try again soon");
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause)
        })?;
        let leash = Leash::default();
        let stop = leash.0.clone();
        let held = move || {
            let _place = place;
            work(stop)
        };
        Ok((spawn_blocking(held), leash))
    }

    pub async fn answer<T: Send + 'static>(
        &self,
        work: impl FnOnce(Stop) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (task, _leash) = self.start(work)?;
        task.await.map_err(Refusal::internal)?
    }

    /// Answers with a line of JSON for each that `work` sends. A failure before the first has a status of its
    /// own, and a later one is the last line.
    pub async fn stream(&self, work: impl FnOnce(&Lines) -> Answer<()> + Send + 'static) -> Answer<Response> {
        let (sender, mut receiver) = mpsc::channel(MAX_UNREAD_LINES);
        let (_, leash) = self.start(move |stop| {
            let lines = Lines { sender, stop };
            if let Err(refusal) = work(&lines) {
                _ = lines.sender.try_send(Err(refusal));
            }
        })?;
        let first = receiver.recv().await.transpose()?;
        let lines = tokio_stream::iter(first.map(Ok)).chain(ReceiverStream::new(receiver)).map(move |line| {
            let _held = &leash;
            Ok::<_, Infallible>(format!("{}\n", line.unwrap_or_else(|refusal| refusal.json())))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }
}
