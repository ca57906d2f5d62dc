//! The counters themselves, which each thread keeps for its own searches.
//!
//! Reading a clock takes longer than most nodes do, so time is sampled. The searching thread only notes which row it is
//! in, and a second thread looks at that every few hundred microseconds.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use super::{Event, Routine};

const ROUTINES: [Routine; 4] = [Routine::Pvs, Routine::Shallow, Routine::Endgame, Routine::Vcf];
/// Higher levels are counted with the last.
const LEVELS: usize = 65;
/// The row for whatever happens in no node.
const OUTSIDE: usize = ROUTINES.len() * LEVELS;
const ROWS: usize = OUTSIDE + 1;
const SAMPLING_PERIOD: Duration = Duration::from_micros(200);

pub(super) static CRITICAL_PATH: AtomicU64 = AtomicU64::new(0);

/// What happened at the nodes of one routine and level.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Counters {
    /// The search that the nodes belong to.
    pub routine: Routine,
    /// Their remaining depth, empty squares or ply.
    pub level: u32,
    /// How many were entered. An engine's own count also has the moves that were only made, to order or score them.
    pub nodes: u64,
    /// The time in these nodes, apart from the counted nodes below them. It is an estimate, from samples.
    pub seconds: f64,
    /// How many looked themselves up in a transposition table.
    pub tt_probes: u64,
    /// How many found an entry.
    pub tt_hits: u64,
    /// How many had a move that failed high.
    pub cutoffs: u64,
    /// How many of those moves were the first that was searched.
    pub first_move_cutoffs: u64,
}

#[derive(Default)]
struct Row {
    nodes: Cell<u64>,
    tt_probes: Cell<u64>,
    tt_hits: Cell<u64>,
    cutoffs: Cell<u64>,
    first_move_cutoffs: Cell<u64>,
}

struct Recorder {
    current_row: AtomicUsize,
    rows: Box<[Row; ROWS]>,
}

thread_local! {
    static RECORDER: Recorder =
        Recorder { current_row: AtomicUsize::new(OUTSIDE), rows: Box::new(std::array::from_fn(|_| Row::default())) };
}

pub(super) struct Scope {
    parent_row: usize,
}

impl Scope {
    #[inline]
    pub fn enter(routine: Routine, level: u32) -> Scope {
        let row = routine as usize * LEVELS + (level as usize).min(LEVELS - 1);
        RECORDER.with(|recorder| {
            recorder.rows[row].nodes.update(|nodes| nodes + 1);
            let parent_row = recorder.current_row.load(Relaxed);
            recorder.current_row.store(row, Relaxed);
            Scope { parent_row }
        })
    }
}

impl Drop for Scope {
    #[inline]
    fn drop(&mut self) {
        RECORDER.with(|recorder| recorder.current_row.store(self.parent_row, Relaxed));
    }
}

#[inline]
pub(super) fn count(event: Event) {
    RECORDER.with(|recorder| {
        let row = &recorder.rows[recorder.current_row.load(Relaxed)];
        let (tries, successes, succeeded) = match event {
            Event::TtProbe { hit } => (&row.tt_probes, &row.tt_hits, hit),
            Event::Cutoff { first_move } => (&row.cutoffs, &row.first_move_cutoffs, first_move),
        };
        tries.update(|count| count + 1);
        successes.update(|count| count + u64::from(succeeded));
    });
}

/// Runs `work`, and gives the counters of the searches that it made on this thread. An engine with one thread searches
/// on its caller's. A level that had no node is left out.
pub fn with_counters<R>(work: impl FnOnce() -> R) -> (R, Vec<Counters>) {
    RECORDER.with(|recorder| {
        recorder.take(&[Duration::ZERO; ROWS]);
        let current_row = &recorder.current_row;
        let finished = AtomicBool::new(false);
        let mut times = [Duration::ZERO; ROWS];
        let result = thread::scope(|scope| {
            scope.spawn(|| sample(current_row, &finished, &mut times));
            scopeguard::defer! { finished.store(true, Relaxed); }
            work()
        });
        (result, recorder.take(&times))
    })
}

/// Runs `work`, and gives the *critical path* of the Othello searches that the process made meanwhile: the longest chain of
/// nodes that had to be searched one after another. With one thread nothing is split, so that is all of them.
pub fn with_critical_path<R>(work: impl FnOnce() -> R) -> (R, u64) {
    let before = CRITICAL_PATH.load(Relaxed);
    let result = work();
    (result, CRITICAL_PATH.load(Relaxed) - before)
}

fn sample(current_row: &AtomicUsize, finished: &AtomicBool, times: &mut [Duration; ROWS]) {
    while !finished.load(Relaxed) {
        let started = Instant::now();
        thread::sleep(SAMPLING_PERIOD);
        times[current_row.load(Relaxed)] += started.elapsed();
    }
}

impl Recorder {
    /// The counters so far, which then start again from zero.
    fn take(&self, times: &[Duration; ROWS]) -> Vec<Counters> {
        let mut counters = Vec::new();
        for (index, row) in self.rows[..OUTSIDE].iter().enumerate().filter(|(_, row)| row.nodes.get() > 0) {
            counters.push(Counters {
                routine: ROUTINES[index / LEVELS],
                level: (index % LEVELS) as u32,
                nodes: row.nodes.take(),
                seconds: times[index].as_secs_f64(),
                tt_probes: row.tt_probes.take(),
                tt_hits: row.tt_hits.take(),
                cutoffs: row.cutoffs.take(),
                first_move_cutoffs: row.first_move_cutoffs.take(),
            });
        }
        counters
    }
}
