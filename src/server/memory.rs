//! One bound on the memory of all requests together.
//!
//! A request holds memory three times: as its body arrives, as it is parsed and worked on, and as its answer leaves.
//! Each stage has its own budget. A small request has a queue of its own, so it never waits for a large one.

use std::sync::{Arc, OnceLock};

use axum::Extension;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::timeout;
use tokio_stream::StreamExt;

use super::STACK_BYTES;
use super::client::{Client, MAX_SILENCE};
use super::pool::Pool;
use super::refusal::{Answer, Refusal};

/// A body or an answer of this size needs no share of a pool: the limit on connections bounds them.
const UNCOUNTED_BYTES: usize = 32 << 10;
const BODY_POOL_BYTES: usize = 128 << 20;
const ANSWER_POOL_BYTES: usize = 32 << 20;

/// Requests with a body of up to this size are small, and this many of them are worked on at once. Any other is
/// worked on alone, since what is parsed can be hundreds of times its text: three bytes of a file can be a game.
const SMALL_BYTES: usize = 4 << 10;
const SMALL_AT_ONCE: usize = 64;

pub struct Memory {
    bodies: Pool,
    answers: Pool,
    small_work: Arc<Semaphore>,
    large_work: Arc<Semaphore>,
    /// The allocator keeps what a thread frees for that thread, so large work always runs on the same one.
    large_thread: rayon::ThreadPool,
}

impl Memory {
    pub fn new() -> anyhow::Result<Memory> {
        Ok(Memory {
            bodies: Pool::new(BODY_POOL_BYTES),
            answers: Pool::new(ANSWER_POOL_BYTES),
            small_work: Arc::new(Semaphore::new(SMALL_AT_ONCE)),
            large_work: Arc::new(Semaphore::new(1)),
            large_thread: rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(STACK_BYTES).build()?,
        })
    }
}

/// What one request has drawn from the [`Memory`].
pub struct Account {
    memory: Arc<Memory>,
    client: Arc<Client>,
    turn: OnceLock<Turn>,
}

/// A request's turn to be worked on.
struct Turn {
    is_large: bool,
    _permit: OwnedSemaphorePermit,
}

tokio::task_local! {
    static ACCOUNT: Arc<Account>;
}

impl Account {
    /// That of the request in hand. Work on another thread keeps it, since it may outlast its client.
    pub fn current() -> Arc<Account> {
        ACCOUNT.get()
    }

    /// Reads a body of up to `most` bytes, and waits for its turn to be worked on.
    pub async fn receive(&self, body: Body, most: usize) -> Answer<Bytes> {
        let bytes = self.read(body, most).await?;
        self.client.end_transfer();
        let is_large = bytes.len() > SMALL_BYTES;
        let queue = if is_large { &self.memory.large_work } else { &self.memory.small_work };
        let permit = queue.clone().acquire_owned().await.map_err(Refusal::internal)?;
        _ = self.turn.set(Turn { is_large, _permit: permit });
        Ok(bytes)
    }

    /// Does `work` in the request's turn. This blocks, so it is not for the server's own thread.
    pub fn run<T: Send>(self: Arc<Self>, work: impl FnOnce() -> T + Send) -> T {
        let is_large = self.turn.get().is_some_and(|turn| turn.is_large);
        if !is_large {
            return work();
        }
        // In a box, so that the pool's code is compiled once for all routes.
        let mut result = None;
        self.memory.large_thread.install::<Box<dyn FnOnce() + Send>, ()>(Box::new(|| result = Some(work())));
        result.expect("the pool has run the work")
    }

    async fn read(&self, body: Body, most: usize) -> Answer<Bytes> {
        let too_large = || {
            let cause = format!("the request is larger than the limit of {} MiB", most >> 20);
            Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, cause)
        };
        let stalled = |_| {
            let cause =
                format!("the request timed out: no data arrived for {} seconds", MAX_SILENCE.as_secs());
            Refusal::new(StatusCode::REQUEST_TIMEOUT, cause)
        };
        // A body in chunks does not say how long it is.
        let expected = body.size_hint().exact().unwrap_or(most as u64);
        let expected = usize::try_from(expected).ok().filter(|&bytes| bytes <= most).ok_or_else(too_large)?;
        let mut chunks = body.into_data_stream();
        let mut bytes = Vec::new();
        let mut share = None;
        self.client.begin_transfer();
        while let Some(chunk) = timeout(MAX_SILENCE, chunks.next()).await.map_err(stalled)? {
            let chunk = chunk?;
            let length = bytes.len() + chunk.len();
            if length > most {
                return Err(too_large());
            }
            // The whole is reserved at once, or several bodies could each wait for the others' halves.
            if length > UNCOUNTED_BYTES && share.is_none() {
                self.client.end_transfer();
                share = Some(self.memory.bodies.reserve(expected, &self.client).await?);
                bytes.try_reserve_exact(expected - bytes.len()).map_err(Refusal::internal)?;
                self.client.begin_transfer();
            }
            bytes.extend_from_slice(&chunk);
        }
        Ok(holding(bytes, share))
    }

    async fn send(&self, body: Body) -> Answer<Body> {
        let client = scopeguard::guard(self.client.clone(), |client| client.begin_transfer());
        match body.size_hint().exact() {
            Some(length) if length <= UNCOUNTED_BYTES as u64 => Ok(body),
            Some(_) => {
                let bytes = axum::body::to_bytes(body, usize::MAX).await.map_err(Refusal::internal)?;
                let share = self.memory.answers.reserve(bytes.len(), &client).await?;
                Ok(holding(bytes, share).into())
            }
            // It is the server's turn until a stream ends. The limit on searches bounds their lines.
            None => Ok(Body::from_stream(body.into_data_stream().map(move |line| {
                let _held = &client;
                line
            }))),
        }
    }
}

/// Bytes that keep `held` alive until the last of them has been used or sent.
pub fn holding(bytes: impl Into<Bytes>, held: impl Send + 'static) -> Bytes {
    struct Holder<T> {
        bytes: Bytes,
        _held: T,
    }
    impl<T> AsRef<[u8]> for Holder<T> {
        fn as_ref(&self) -> &[u8] {
            &self.bytes
        }
    }
    Bytes::from_owner(Holder { bytes: bytes.into(), _held: held })
}

/// Opens an [`Account`] for the request, and charges its answer to it.
pub async fn account(
    State(memory): State<Arc<Memory>>,
    Extension(client): Extension<Arc<Client>>,
    request: Request,
    next: Next,
) -> Answer<Response> {
    client.end_transfer();
    let account = Arc::new(Account { memory, client, turn: OnceLock::new() });
    let (head, body) = ACCOUNT.scope(account.clone(), next.run(request)).await.into_parts();
    Ok(Response::from_parts(head, account.send(body).await?))
}
