//! Memory for bytes that are on their way from or to clients, shared by all of them.
//!
//! When there is too little, stalled clients lose theirs. The newest request is served first: behind a crowd of
//! clients that will each stall in turn, it would never be reached.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use axum::http::StatusCode;

use super::client::Client;
use super::refusal::{Answer, Refusal};

const MAX_WAIT: Duration = Duration::from_secs(10);
/// A client stalls by doing nothing, so no event could wake those who wait.
const RETRY: Duration = Duration::from_millis(20);

pub struct Pool {
    bytes: usize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    shares: Vec<Weak<Share>>,
    /// The tickets of those who are waiting. A newer one is higher.
    queue: BTreeSet<u64>,
}

/// A part of a pool, which is free again when this is dropped.
pub struct Share {
    bytes: usize,
    client: Arc<Client>,
}

impl Pool {
    pub fn new(bytes: usize) -> Pool {
        Pool { bytes, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for a share of this size, or for the whole pool if that is smaller.
    pub async fn reserve(&self, bytes: usize, client: &Arc<Client>) -> Answer<Arc<Share>> {
        let share = Arc::new(Share { bytes: bytes.min(self.bytes), client: client.clone() });
        let ticket = scopeguard::guard(self.join_queue(), |ticket| _ = self.state().queue.remove(&ticket));
        let began = Instant::now();
        while !self.try_grant(*ticket, &share) {
            if began.elapsed() > MAX_WAIT {
                let cause = "the server is busy with other large requests: try again soon";
                return Err(Refusal::new(StatusCode::TOO_MANY_REQUESTS, cause));
            }
            tokio::time::sleep(RETRY).await;
        }
        Ok(share)
    }

    fn join_queue(&self) -> u64 {
        let queue = &mut self.state().queue;
        let ticket = queue.last().map_or(0, |newest| newest + 1);
        queue.insert(ticket);
        ticket
    }

    fn try_grant(&self, ticket: u64, wanted: &Arc<Share>) -> bool {
        let mut state = self.state();
        if state.queue.last() != Some(&ticket) {
            return false;
        }
        state.shares.retain(|share| share.strong_count() > 0);
        let mut shares: Vec<_> = state.shares.iter().filter_map(Weak::upgrade).collect();
        let total = |shares: &[Arc<Share>]| shares.iter().map(|share| share.bytes).sum::<usize>();
        let lacking = (total(&shares) + wanted.bytes).saturating_sub(self.bytes);
        if lacking == 0 {
            state.shares.push(Arc::downgrade(wanted));
            return true;
        }
        // As few as possible are cut off, and none in vain.
        shares.retain(|share| share.client.has_stalled());
        shares.sort_by_key(|share| Reverse(share.bytes));
        if let Some(count) = (1..=shares.len()).find(|&count| total(&shares[..count]) >= lacking) {
            for share in &shares[..count] {
                share.client.disconnect();
            }
        }
        false
    }
}
