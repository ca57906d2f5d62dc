//! Sharing one node's moves among threads.
//!
//! Once a node's first move has failed to beat the bound, the rest most likely fail too, so all of
//! them must be searched and they can be searched at once ("young brothers wait"). The node offers
//! them to the thread pool and starts on them itself; an idle thread takes the offer nearest the root.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed};

use super::{Halted, Meter};

/// Raised at a shared node when one move has settled it. It ends every task below that node.
pub(super) struct Cutoff<'a> {
    raised: AtomicBool,
    above: Option<&'a Cutoff<'a>>,
}

impl Cutoff<'_> {
    pub fn is_raised(&self) -> bool {
        std::iter::successors(Some(self), |cutoff| cutoff.above).any(|cutoff| cutoff.raised.load(Relaxed))
    }
}

/// Scores a node's `moves`, by index, on the current thread pool until one exceeds `alpha`, and returns the highest
/// score with its index. There must be a move. One copy of this serves every search, tier and evaluator.
pub(crate) fn share_moves(
    meter: &Meter,
    moves: usize,
    alpha: i32,
    score: &(dyn Fn(&mut Meter, usize) -> Result<i32, Halted> + Sync),
) -> Result<(i32, usize), Halted> {
    let cutoff = Cutoff { raised: AtomicBool::new(false), above: meter.cutoff };
    let (next, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    // The score is the upper half and the index the lower, so one `fetch_max` keeps both.
    let best = AtomicI64::new(i64::MIN);

    recruit(rayon::current_num_threads().min(moves), &|| {
        while !cutoff.raised.load(Relaxed) {
            let index = next.fetch_add(1, Relaxed);
            if index >= moves {
                break;
            }
            let Ok(score) = score(&mut meter.under(&cutoff), index) else { break };
            best.fetch_max(i64::from(score) << 32 | index as i64, Relaxed);
            finished.fetch_add(1, Relaxed);
            if score > alpha {
                cutoff.raised.store(true, Relaxed);
            }
        }
    });

    let settled = cutoff.raised.into_inner() || finished.into_inner() == moves;
    let best = best.into_inner();
    if settled { Ok(((best >> 32) as i32, best as u32 as usize)) } else { Err(Halted) }
}

/// Runs `work` here, and on up to `hands - 1` other threads if they are idle.
fn recruit(hands: usize, work: &(impl Fn() + Sync)) {
    if hands <= 1 {
        work();
    } else {
        rayon::join(work, || recruit(hands - 1, work));
    }
}
