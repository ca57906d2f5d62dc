//! Counting the lines of play, which checks and times move generation.

use super::{Board, rays};
use crate::search::Stop;
use crate::search::map_jobs;
use crate::simd::{MAX_LANES, Simd, Tier, dispatch, enter};

/// A subtree of this depth takes some milliseconds, and is counted by one thread without a break.
const UNBROKEN_DEPTH: u32 = 7;
const WAITING: usize = 256;

/// The number of lines of `depth` plies from `board`, or `None` if `stop` was raised first.
///
/// A pass is a ply, and a game that ends sooner is one line. The work is spread over the current
/// rayon thread pool.
///
/// ```
/// use dawnstone::othello::{Board, perft};
/// use dawnstone::search::Stop;
///
/// assert_eq!(perft(Board::START, 5, &Stop::default()), Some(1396));
/// ```
pub fn perft(board: Board, depth: u32, stop: &Stop) -> Option<u64> {
    perft_on(Tier::active(), board, depth, stop)
}

pub(super) fn perft_on(tier: Tier, board: Board, depth: u32, stop: &Stop) -> Option<u64> {
    if stop.is_raised() {
        None
    } else if depth == 0 || board.is_over() {
        Some(1)
    } else if depth <= UNBROKEN_DEPTH || board.empties().len() <= UNBROKEN_DEPTH {
        Some(dispatch!(tier, |simd| count(simd, board, depth)))
    } else {
        let mut children: Vec<Board> =
            board.legal_moves().iter().filter_map(|square| board.try_play(square)).collect();
        if children.is_empty() {
            children.push(board.pass());
        }
        map_jobs(&children, |&child| perft_on(tier, child, depth - 1, stop)).into_iter().sum()
    }
}

fn count<S: Simd>(simd: S, board: Board, depth: u32) -> u64 {
    let mut counter = Counter { simd, leaves: 0, movers: [0; WAITING], opponents: [0; WAITING], waiting: 0 };
    counter.descend(board, depth);
    counter.count_waiting();
    counter.leaves
}

/// Boards with one ply left are not played on. They wait here to have their moves counted together,
/// one board in each lane.
struct Counter<S> {
    simd: S,
    leaves: u64,
    movers: [u64; WAITING],
    opponents: [u64; WAITING],
    waiting: usize,
}

impl<S: Simd> Counter<S> {
    #[inline(always)]
    fn descend(&mut self, board: Board, depth: u32) {
        if depth == 1 {
            self.movers[self.waiting] = board.mover;
            self.opponents[self.waiting] = board.opponent;
            self.waiting += 1;
        } else {
            self.expand(board, depth);
        }
    }

    fn expand(&mut self, board: Board, depth: u32) {
        let simd = self.simd;
        enter!(simd, {
            if self.waiting + 64 > WAITING {
                self.count_waiting();
            }
            let legal = board.legal_moves_on(simd);
            for square in legal {
                self.descend(board.play_on(simd, square), depth - 1);
            }
            if legal.is_empty() && board.pass().legal_moves_on(simd).is_empty() {
                self.leaves += 1;
            } else if legal.is_empty() {
                self.descend(board.pass(), depth - 1);
            }
        });
    }

    fn count_waiting(&mut self) {
        let simd = self.simd;
        enter!(simd, {
            let waiting = std::mem::take(&mut self.waiting);
            let mut legal = [0; WAITING];
            let lanes = waiting.next_multiple_of(MAX_LANES);
            rays::legal_moves_of_each(simd, &self.movers, &self.opponents, &mut legal[..lanes]);
            self.leaves +=
                legal[..waiting].iter().map(|moves| u64::from(moves.count_ones().max(1))).sum::<u64>();
        });
    }
}
