//! Calling the library off the server's thread, and stopping it when the client leaves.
//!
//! A client's leaving drops its request's future, or its response's stream. Each of those holds a [`Leash`].

use std::convert::Infallible;
use std::sync::{Arc, Mutex, PoisonError};

use crate::search::{Settings, Stop};
use axum::body::{Body, Bytes};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use serde_json::Value;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::task::spawn_blocking;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::ReceiverStream;

use super::memory::{Account, holding};
use super::refusal::{Answer, Refusal};

pub const MAX_SEARCHES: usize = 32;
/// This many searches have a transposition table of the usual size, and any more have a small one.
const FULL_SIZE_SEARCHES: usize = 4;
const SMALL_HASH_MEGABYTES: usize = 4;
/// With this many lines unread, a search waits for its client.
const MAX_UNREAD_LINES: usize = 4;

/// Raises a stop flag when it is dropped.
#[derive(Default)]
struct Leash(Stop);

impl Drop for Leash {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Starts `work` on a thread that may block. It goes in a box, so that the runtime's task is compiled once for all routes.
fn spawn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> oneshot::Receiver<T> {
    let (sender, result) = oneshot::channel();
    spawn_blocking::<Box<dyn FnOnce() + Send>, ()>(Box::new(move || _ = sender.send(work())));
    result
}

/// Does work that is too short to be worth counting or stopping.
pub async fn quickly<T: Send + 'static>(work: impl FnOnce() -> Answer<T> + Send + 'static) -> Answer<T> {
    let account = Account::current();
    spawn(move || account.run(work)).await.map_err(Refusal::internal)?
}

/// The work that may take long. Only so much of it runs at once.
pub struct Searches {
    places: Arc<Semaphore>,
    threads: usize,
}

/// Where a search writes its answer, a line at a time.
pub struct Lines {
    sender: mpsc::Sender<Answer<Bytes>>,
    /// Each line shares it, so that a search counts as running until its answer has been sent.
    place: Arc<OwnedSemaphorePermit>,
    /// Kept until the first line, by which time the request has been parsed.
    account: Mutex<Option<Arc<Account>>>,
    pub stop: Stop,
}

impl Lines {
    pub fn send(&self, line: Value) {
        let bytes = holding(format!("{line}\n"), self.place.clone());
        drop(line);
        self.account.lock().unwrap_or_else(PoisonError::into_inner).take();
        if self.sender.blocking_send(Ok(bytes)).is_err() {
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

    /// For a search that is about to start, with its share of the threads and of memory.
    pub fn settings(&self) -> Settings {
        let running = self.running();
        let settings = Settings::default().with_threads((self.threads / (running + 1)).max(1));
        if running < FULL_SIZE_SEARCHES {
            settings
        } else {
            settings.with_hash_megabytes(SMALL_HASH_MEGABYTES)
        }
    }

    fn start<T: Send + 'static>(
        &self,
        work: impl FnOnce(Stop, OwnedSemaphorePermit, Arc<Account>) -> T + Send + 'static,
    ) -> Answer<(oneshot::Receiver<T>, Leash)> {
        let place = self.places.clone().try_acquire_owned().map_err(|_| {
            let cause =
                format!("the server is at its limit of {MAX_SEARCHES} searches at once: try again soon");
            Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause)
        })?;
        let leash = Leash::default();
        let stop = leash.0.clone();
        let account = Account::current();
        Ok((spawn(move || work(stop, place, account)), leash))
    }

    pub async fn answer<T: Send + 'static>(
        &self,
        work: impl FnOnce(Stop) -> Answer<T> + Send + 'static,
    ) -> Answer<T> {
        let (task, _leash) = self.start(|stop, _place, account| account.run(|| work(stop)))?;
        task.await.map_err(Refusal::internal)?
    }

    /// Answers with a line of JSON for each that `work` sends. A failure before the first has a status of its
    /// own, and a later one is the last line.
    pub async fn stream(&self, work: impl FnOnce(&Lines) -> Answer<()> + Send + 'static) -> Answer<Response> {
        let (sender, mut receiver) = mpsc::channel(MAX_UNREAD_LINES);
        let (_, leash) = self.start(move |stop, place, account| {
            let lines = Lines { sender, place: Arc::new(place), account: Mutex::new(Some(account)), stop };
            if let Err(refusal) = work(&lines) {
                _ = lines.sender.blocking_send(Err(refusal));
            }
        })?;
        let first = receiver.recv().await.transpose()?;
        let lines = tokio_stream::iter(first.map(Ok)).chain(ReceiverStream::new(receiver)).map(move |line| {
            let _held = &leash;
            Ok::<_, Infallible>(line.unwrap_or_else(|refusal| format!("{}\n", refusal.json()).into()))
        });
        Ok(([(CONTENT_TYPE, "application/x-ndjson")], Body::from_stream(lines)).into_response())
    }
}
