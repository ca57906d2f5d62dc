//! The exact search of the last ten empty squares, where nine nodes in ten are.
//!
//! These subtrees take microseconds, so they are never shared or interrupted, and they keep out of the
//! big table, whose misses would cost more than they do. Each node is handed its legal moves, which
//! its parent has often had to find already.

use std::sync::{Mutex, PoisonError};

use super::INFINITY;
use super::children::by_preference;
use super::last_moves::test_two;
use crate::othello::stability::Exposure;
use crate::othello::{Bitboard, Board, Square, rays};
use crate::simd::{Simd, enter};

/// The most empty squares that this search takes.
pub(super) const NEAR_END: u32 = 10;
/// From this many on, moves are ordered by the replies that they leave; below it, by parity alone.
const MOBILITY_EMPTIES: u32 = 6;
/// From this many on, stable discs are worth looking for.
const STABILITY_EMPTIES: u32 = 5;
/// 96 KB, to stay in the processor's second-level cache.
const CACHE_BITS: u32 = 12;

#[derive(Clone, Copy)]
struct Bounds {
    board: Board,
    lower: i32,
    upper: i32,
}

impl Bounds {
    const fn unknown(board: Board) -> Bounds {
        Bounds { board, lower: -64, upper: 64 }
    }
}

type Slots = [Bounds; 1 << CACHE_BITS];

/// One thread's own small table. Its lock is never contended, and has a cache line to itself.
#[repr(align(64))]
pub(in crate::othello) struct Cache(Mutex<Option<Box<Slots>>>);

impl Cache {
    /// It takes its memory at its first use.
    pub const fn empty() -> Cache {
        Cache(Mutex::new(None))
    }

    /// Tests whether `board` scores more than `alpha`, and counts the nodes that took.
    #[inline(always)]
    pub(super) fn test<S: Simd>(&self, simd: S, board: Board, alpha: i32) -> (i32, u64) {
        let mut slots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = NearEnd { simd, nodes: 0, slots: slots.get_or_insert_with(blank_slots) };
        let score = search.test(board, board.legal_moves_on(simd), alpha);
        (score, search.nodes)
    }
}

#[cold]
fn blank_slots() -> Box<Slots> {
    Box::new([Bounds::unknown(Board::START); _])
}

struct NearEnd<'a, S> {
    simd: S,
    nodes: u64,
    slots: &'a mut Slots,
}

impl<S: Simd> NearEnd<'_, S> {
    #[inline(always)]
    fn test(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        if board.empties().len() >= MOBILITY_EMPTIES {
            self.by_mobility(board, legal, alpha)
        } else {
            self.by_parity(board, legal, alpha)
        }
    }

    #[inline(always)]
    fn pass(&mut self, board: Board, alpha: i32) -> i32 {
        let replies = board.pass().legal_moves_on(self.simd);
        if replies.is_empty() { board.final_score() } else { -self.test(board.pass(), replies, -alpha - 1) }
    }

    fn by_mobility(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            self.nodes += 1;
            if legal.is_empty() {
                return self.pass(board, alpha);
            }
            let hash = board.mover.wrapping_mul(0x9e37_79b9_7f4a_7c15)
                ^ board.opponent.wrapping_mul(0x2545_f491_4f6c_dd1d);
            let slot = (hash >> (64 - CACHE_BITS)) as usize;
            let known = match self.slots[slot] {
                held if held.board != board => Bounds::unknown(board),
                held if held.lower > alpha => return held.lower,
                held if held.upper <= alpha => return held.upper,
                held => held,
            };
            if let Some(ceiling) = stability_cutoff(simd, board, alpha) {
                return ceiling;
            }

            // A rank is the move's promise, its index and its square, so the best is one `max` away.
            let odd = board.odd_quadrants();
            let mut ranks = [i32::MIN; NEAR_END.next_multiple_of(4) as usize];
            let mut children = [(0, Bitboard(0)); NEAR_END as usize];
            for (index, square) in legal.iter().enumerate() {
                let flips = rays::flips(simd, board.mover, board.opponent, square);
                let child = board.with_flips(square, flips);
                let replies = child.legal_moves_on(simd);
                children[index] = (flips, replies);
                ranks[index] =
                    promise(child, replies, square, odd) << 10 | (index << 6 | square.index()) as i32;
            }
            self.nodes += u64::from(legal.len());

            let mut best = -INFINITY;
            for _ in 0..legal.len() {
                let top = ranks.into_iter().fold(i32::MIN, i32::max);
                let (flips, replies) = children[(top >> 6) as usize % 16];
                let child = board.with_flips(Square::from_low_bits(top.cast_unsigned()), flips);
                best = best.max(-self.test(child, replies, -alpha - 1));
                if best > alpha {
                    break;
                }
                ranks = ranks.map(|rank| if rank == top { i32::MIN } else { rank });
            }
            self.slots[slot] =
                if best > alpha { Bounds { lower: best, ..known } } else { Bounds { upper: best, ..known } };
            best
        })
    }

    fn by_parity(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            self.nodes += 1;
            let empties = board.empties().len();
            if empties >= STABILITY_EMPTIES
                && let Some(ceiling) = stability_cutoff(simd, board, alpha)
            {
                return ceiling;
            }
            if legal.is_empty() {
                return self.pass(board, alpha);
            }
            // A move in a hole of one square opens nothing to the opponent.
            let alone = !board.empties().neighbours();
            let mut best = -INFINITY;
            for square in by_preference(legal, [alone, Bitboard::CORNERS, board.odd_quadrants()]) {
                let child = board.play_on(simd, square);
                let replies = child.legal_moves_on(simd);
                best = best.max(-if empties == 4 && !replies.is_empty() {
                    self.last_three(child, replies, -alpha - 1)
                } else {
                    self.by_parity(child, replies, -alpha - 1)
                });
                if best > alpha {
                    break;
                }
            }
            best
        })
    }

    /// The last three squares, of which the mover can play at least one.
    #[inline(always)]
    fn last_three(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        self.nodes += 1;
        let mut best = -INFINITY;
        for square in by_preference(legal, [board.odd_quadrants()]) {
            best =
                best.max(-test_two(self.simd, &mut self.nodes, board.play_on(self.simd, square), -alpha - 1));
            if best > alpha {
                break;
            }
        }
        best
    }
}

/// How likely the move on `square`, which leads to `child`, is to settle its node cheaply, in tenths
/// of a reply. Few replies matter most; then parity, corners, and the squares that it opens up.
#[inline(always)]
fn promise(child: Board, replies: Bitboard, square: Square, odd: Bitboard) -> i32 {
    let count = |squares: Bitboard| squares.len() as i32;
    let risky = (child.empties() & Bitboard::CORNERS).grown();
    let opened =
        count(child.opponent().grown() & child.empties()) - count(child.mover().grown() & child.empties());
    let place = 5 * i32::from(odd.contains(square)) + 5 * i32::from(Bitboard::CORNERS.contains(square))
        - 3 * i32::from(risky.contains(square));
    place - 10 * (count(replies) + count(replies & Bitboard::CORNERS)) - opened
}

/// The most that the mover can score given the opponent's stable discs, if that is `alpha` or less.
#[inline(always)]
pub(super) fn stability_cutoff<S: Simd>(simd: S, board: Board, alpha: i32) -> Option<i32> {
    // Looking rarely pays unless the opponent has a corner, and three quarters of its discs would do.
    let hoped_for = (3 * board.opponent().len()).div_ceil(4) as i32;
    if (64 - 2 * hoped_for > alpha) | (board.opponent() & Bitboard::CORNERS).is_empty() {
        return None;
    }
    let ceiling = 64 - 2 * Exposure::new(simd, board.empties().0).stable(board.opponent).count_ones() as i32;
    (ceiling <= alpha).then_some(ceiling)
}
