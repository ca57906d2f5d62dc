//! Solving with a book, so that a solve that is stopped can be resumed.
//!
//! The searches know nothing of books. Before a solve, the subtrees that the book holds below the position are put in the
//! transposition table. When it is stopped, and now and then while it runs, the subtrees nearest the root are copied
//! from the table into the book.

mod gomoku;
mod othello;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use hashbrown::HashSet;

use super::Fault;
use super::games::{Bookable, after};
use crate::search::Limits;

/// The time before the first save. Each later one comes twice as long after the last, up to the longest.
const FIRST_PART: Duration = Duration::from_secs(10);
const LONGEST_PART: Duration = Duration::from_secs(600);

/// A solve's limits, cut into the parts between its saves.
struct Parts<'a> {
    limits: &'a Limits,
    started: Instant,
    /// Those of the parts that have ended.
    nodes: u64,
    length: Duration,
}

impl<'a> Parts<'a> {
    fn new(limits: &'a Limits) -> Self {
        Parts { limits, started: Instant::now(), nodes: 0, length: FIRST_PART }
    }

    /// The limits of the next part.
    fn limits(&self) -> Limits {
        let time_left =
            self.limits.time.map_or(Duration::MAX, |time| time.saturating_sub(self.started.elapsed()));
        let mut limits = self.limits.clone().with_time(time_left.min(self.length));
        limits.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(self.nodes));
        limits
    }

    /// Notes the end of a part. This is true if nothing but its length has ended it.
    fn end_part(&mut self, nodes: u64, elapsed: Duration) -> bool {
        let was_whole = elapsed >= self.length;
        self.nodes += nodes;
        self.length = LONGEST_PART.min(2 * self.length);
        was_whole && !self.limits.stop.is_raised()
    }
}

/// Visits the positions below `root` breadth first, each once. `visit` is given a position and its ply, and picks the
/// moves to follow.
fn walk<G: Bookable>(
    root: &G,
    mut visit: impl FnMut(&G, u32) -> Result<Vec<G::Move>, Fault>,
) -> Result<(), Fault> {
    let mut seen = HashSet::new();
    let mut waiting = VecDeque::from([(root.clone(), 0)]);
    while let Some((position, ply)) = waiting.pop_front() {
        for mv in visit(&position, ply)? {
            let next = after(&position, mv).filter(|next| seen.insert(next.book_fold().key));
            waiting.extend(next.map(|next| (next, ply + 1)));
        }
    }
    Ok(())
}
