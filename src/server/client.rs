//! How well a client keeps up, so that a stalled one can make way for others.
//!
//! Silence alone would not show it, since a client could send a byte now and then. So each byte that it sends or
//! reads moves a mark forward in time, and the client is late by as much as that mark lags behind the present.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use tokio::task::AbortHandle;

/// A client that sends or reads nothing for this long, when it is its turn, is cut off.
pub const MAX_SILENCE: Duration = Duration::from_secs(30);
/// A client that keeps this pace is never late.
const BYTES_PER_SECOND: f64 = 16384.0;
/// How late a client may be while others wait for its memory. It earns more, up to the most, by keeping pace.
const LEAST_GRACE: Duration = Duration::from_secs(1);
const MOST_GRACE: Duration = Duration::from_secs(10);

/// The other end of a connection.
pub struct Client {
    /// `None` while it is the server's turn.
    transfer: Mutex<Option<Transfer>>,
    task: OnceLock<AbortHandle>,
}

#[derive(Clone, Copy)]
struct Transfer {
    began: Instant,
    paid_until: Instant,
}

impl Client {
    pub fn new() -> Arc<Client> {
        let client = Client { transfer: Mutex::new(None), task: OnceLock::new() };
        client.begin_transfer();
        Arc::new(client)
    }

    fn transfer(&self) -> MutexGuard<'_, Option<Transfer>> {
        self.transfer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// From now on, the server is waiting for the client to send or to read.
    pub fn begin_transfer(&self) {
        let now = Instant::now();
        *self.transfer() = Some(Transfer { began: now, paid_until: now });
    }

    /// From now on, the client is waiting for the server.
    pub fn end_transfer(&self) {
        *self.transfer() = None;
    }

    pub fn count_bytes(&self, bytes: usize) {
        if let Some(Transfer { paid_until, .. }) = &mut *self.transfer() {
            let earned = Duration::from_secs_f64(bytes as f64 / BYTES_PER_SECOND);
            *paid_until = Instant::now().min(*paid_until + earned);
        }
    }

    /// `None` while it is the server's turn.
    pub fn lateness(&self) -> Option<Duration> {
        self.transfer().map(|transfer| transfer.paid_until.elapsed())
    }

    pub fn has_stalled(&self) -> bool {
        self.transfer().is_some_and(|Transfer { began, paid_until }| {
            paid_until.elapsed() > (paid_until - began).clamp(LEAST_GRACE, MOST_GRACE)
        })
    }

    pub fn set_task(&self, task: AbortHandle) {
        _ = self.task.set(task);
    }

    pub fn is_connected(&self) -> bool {
        self.task.get().is_some_and(|task| !task.is_finished())
    }

    /// Closes the connection, which frees all that it holds.
    pub fn disconnect(&self) {
        if let Some(task) = self.task.get() {
            task.abort();
        }
    }
}
