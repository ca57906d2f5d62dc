//! What the threads of one search share besides the transposition table (TT).
//!
//! Every thread searches the whole tree. They keep out of each other's way as in simplified ABDADA: a thread marks the
//! positions that it is searching as *busy*, and the others turn to them last, by when the TT often has the result.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use crate::search::Resources;

/// The slots for busy positions, for each thread. One that is overwritten only costs some repeated work.
const SLOTS_PER_THREAD: usize = 512;

pub(super) struct Team {
    /// Counts up whenever the tasks in hand become pointless.
    epoch: AtomicU32,
    /// The keys of busy positions. Empty for a team of one.
    busy: Box<[AtomicU64]>,
}

impl Team {
    pub fn new(resources: &Resources) -> Team {
        let slots = match resources.threads() {
            1 => 0,
            threads => (threads * SLOTS_PER_THREAD).next_power_of_two(),
        };
        Team { epoch: AtomicU32::new(0), busy: (0..slots).map(|_| AtomicU64::new(0)).collect() }
    }

    /// A task that lasts until the next [`end_tasks`](Self::end_tasks).
    pub fn task(&self) -> Task<'_> {
        Task { team: self, epoch: Some(self.epoch.load(Relaxed)) }
    }

    /// A task that only its own limits end.
    pub fn lasting_task(&self) -> Task<'_> {
        Task { team: self, epoch: None }
    }

    pub fn end_tasks(&self) {
        self.epoch.fetch_add(1, Relaxed);
    }

    /// Runs `work` once on each of the engine's threads.
    pub fn run(&self, resources: &Resources, work: &(dyn Fn() + Sync)) {
        let work = || {
            // The others must end even if this one panics, as it does when a caller's callback does.
            scopeguard::defer_on_unwind! { self.end_tasks(); }
            work();
        };
        match resources.threads() {
            1 => work(),
            threads => resources.run(|| {
                rayon::in_place_scope(|scope| {
                    for _ in 1..threads {
                        scope.spawn(|_| work());
                    }
                    work();
                });
            }),
        }
    }
}

/// One thread's current piece of work.
#[derive(Clone, Copy)]
pub(super) struct Task<'a> {
    team: &'a Team,
    epoch: Option<u32>,
}

impl<'a> Task<'a> {
    #[inline(always)]
    pub fn is_ended(self) -> bool {
        self.epoch.is_some_and(|epoch| epoch != self.team.epoch.load(Relaxed))
    }

    /// Whether the team has other threads.
    #[inline(always)]
    pub fn is_shared(self) -> bool {
        !self.team.busy.is_empty()
    }

    /// Whether another thread is searching the position with this key.
    #[inline(always)]
    pub fn is_busy(self, key: u64) -> bool {
        self.slot(key).is_some_and(|slot| slot.load(Relaxed) == key)
    }

    /// Marks a position as busy, for as long as the result lives.
    #[inline(always)]
    pub fn occupy(self, key: u64) -> Option<Busy<'a>> {
        let slot = self.slot(key)?;
        slot.store(key, Relaxed);
        Some(Busy(slot))
    }

    #[inline(always)]
    fn slot(self, key: u64) -> Option<&'a AtomicU64> {
        self.team.busy.get(key as usize & self.team.busy.len().wrapping_sub(1))
    }
}

pub(super) struct Busy<'a>(&'a AtomicU64);

impl Drop for Busy<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.store(0, Relaxed);
    }
}
