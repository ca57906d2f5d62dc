//! Parallel search by the Young Brothers Wait Concept (YBWC).
//!
//! Once a node's first move has failed low, the rest most likely fail low too. All of them must then be searched,
//! so they can be searched at once. The node becomes a *split point*: it offers its moves to the thread pool and
//! starts on them itself. An idle thread steals the offer nearest the root.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{Halted, Meter};

/// A node whose moves several threads are searching.
pub(super) struct SplitPoint<'a> {
    /// Set when one move fails high, which ends every task below this node.
    cutoff: AtomicBool,
    parent: Option<&'a SplitPoint<'a>>,
}

impl SplitPoint<'_> {
    /// Whether there has been a cutoff here, or at a split point nearer the root.
    pub fn is_cut_off(&self) -> bool {
        self.cutoff.load(Relaxed) || self.parent.is_some_and(SplitPoint::is_cut_off)
    }
}

/// Searches a node's `moves`, by index, on the current thread pool until one scores more than `alpha`. Returns the
/// highest score with its index. There must be a move. One copy of this serves every search, tier and evaluator.
pub(crate) fn split(
    meter: &mut Meter,
    moves: usize,
    alpha: i32,
    search_move: &(dyn Fn(&mut Meter, usize) -> Result<i32, Halted> + Sync),
) -> Result<(i32, usize), Halted> {
    let split_point = SplitPoint { cutoff: AtomicBool::new(false), parent: meter.split_point };
    let next_move = AtomicUsize::new(0);
    let finished = AtomicUsize::new(0);
    // The score is the upper half and the index the lower, so one `fetch_max` keeps both.
    let best = AtomicI64::new(i64::MIN);
    let longest_path = AtomicU64::new(0);

    let parent = &*meter;
    run_on_idle_threads(rayon::current_num_threads().min(moves), &|| {
        if next_move.load(Relaxed) >= moves {
            return;
        }
        let mut meter = parent.below(&split_point);
        while !split_point.cutoff.load(Relaxed) {
            let index = next_move.fetch_add(1, Relaxed);
            if index >= moves {
                break;
            }
            let path_before = meter.critical_path();
            let Ok(score) = search_move(&mut meter, index) else { break };
            longest_path.fetch_max(meter.critical_path() - path_before, Relaxed);
            best.fetch_max(i64::from(score) << 32 | index as i64, Relaxed);
            finished.fetch_add(1, Relaxed);
            if score > alpha {
                split_point.cutoff.store(true, Relaxed);
            }
        }
    });

    let is_cut_off = split_point.cutoff.into_inner();
    meter.lengthen_critical_path(longest_path.into_inner());
    if !is_cut_off && finished.into_inner() < moves {
        return Err(Halted);
    }
    let best = best.into_inner();
    Ok(((best >> 32) as i32, best as u32 as usize))
}

/// Runs `work` here, and on up to `threads - 1` other threads if they are idle.
fn run_on_idle_threads(threads: usize, work: &(impl Fn() + Sync)) {
    if threads <= 1 {
        work();
    } else {
        rayon::join(work, || run_on_idle_threads(threads - 1, work));
    }
}
