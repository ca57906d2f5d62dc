//! The exact search of the last ten empty squares, where nine nodes in ten are.
//!
//! These subtrees take microseconds, so they are never split or interrupted. They also keep out of the shared
//! transposition table, where one cache miss would take longer than most of them. Each node is handed its legal moves,
//! which its parent has often had to find already.

use std::sync::{Mutex, PoisonError};

use super::INFINITY;
use super::last_moves::last_two;
use super::move_picker::by_preference;
use crate::othello::parameters::*;
use crate::othello::stability::Exposure;
use crate::othello::{Bitboard, Board, Square, rays};
use crate::search::counters::{self, Event, Routine};
use crate::simd::{Simd, enter};

/// The most empty squares that this search takes.
pub(super) const NEAR_END_EMPTIES: u32 = 10;
/// The cache takes 96 KB, to stay in the processor's second-level cache.
const CACHE_BITS: u32 = 12;

#[derive(Clone, Copy)]
struct CacheEntry {
    board: Board,
    lower: i32,
    upper: i32,
}

impl CacheEntry {
    const fn new(board: Board) -> CacheEntry {
        CacheEntry { board, lower: -64, upper: 64 }
    }
}

type CacheEntries = [CacheEntry; 1 << CACHE_BITS];

/// One thread's own small transposition table. Its lock is never contended, and has a cache line to itself.
#[repr(align(64))]
pub(in crate::othello) struct NearEndCache(Mutex<Option<Box<CacheEntries>>>);

impl NearEndCache {
    /// It takes its memory at its first use.
    pub const fn empty() -> NearEndCache {
        NearEndCache(Mutex::new(None))
    }

    /// A null-window search of `board` at `alpha`. Returns the score and the number of nodes.
    #[inline(always)]
    pub(super) fn null_window<S: Simd>(&self, simd: S, board: Board, alpha: i32) -> (i32, u64) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = NearEnd { simd, nodes: 0, cache: entries.get_or_insert_with(empty_entries) };
        let score = search.null_window(board, board.legal_moves_on(simd), alpha);
        (score, search.nodes)
    }
}

#[cold]
fn empty_entries() -> Box<CacheEntries> {
    Box::new([CacheEntry::new(Board::START); _])
}

#[inline(always)]
fn cache_index(board: Board) -> usize {
    let hash =
        board.mover.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ board.opponent.wrapping_mul(0x2545_f491_4f6c_dd1d);
    (hash >> (64 - CACHE_BITS)) as usize
}

struct NearEnd<'a, S> {
    simd: S,
    nodes: u64,
    cache: &'a mut CacheEntries,
}

impl<S: Simd> NearEnd<'_, S> {
    #[inline(always)]
    fn null_window(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        if board.empties().len() >= fastest_first_empties() {
            self.fastest_first(board, legal, alpha)
        } else {
            self.by_parity(board, legal, alpha)
        }
    }

    #[inline(always)]
    fn pass(&mut self, board: Board, alpha: i32) -> i32 {
        let replies = board.pass().legal_moves_on(self.simd);
        if replies.is_empty() {
            return board.final_score();
        }
        -self.null_window(board.pass(), replies, -alpha - 1)
    }

    fn fastest_first(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Endgame, board.empties().len());
            self.nodes += 1;

            // Step 1. Score a finished game, or pass.
            if legal.is_empty() {
                return self.pass(board, alpha);
            }

            // Step 2. Probe the cache.
            let slot = cache_index(board);
            counters::count(Event::TtProbe { hit: self.cache[slot].board == board });
            let entry = match self.cache[slot] {
                entry if entry.board != board => CacheEntry::new(board),
                entry if entry.lower > alpha => return entry.lower,
                entry if entry.upper <= alpha => return entry.upper,
                entry => entry,
            };

            // Step 3. Stability cutoff.
            if let Some(upper_bound) = stability_cutoff(simd, board, alpha) {
                return upper_bound;
            }

            // Step 4. Score the moves. The best is one vector `max` away, since a sort key is
            //
            //     | ordering score | index: 4 bits | square: 6 bits |
            let odd_quadrants = board.odd_quadrants();
            let mut sort_keys = [i32::MIN; NEAR_END_EMPTIES.next_multiple_of(4) as usize];
            let mut children = [(0, Bitboard(0)); NEAR_END_EMPTIES as usize];
            for (index, square) in legal.iter().enumerate() {
                let flips = rays::flips(simd, board.mover, board.opponent, square);
                let child = board.with_flips(square, flips);
                let replies = child.legal_moves_on(simd);
                children[index] = (flips, replies);
                let score = ordering_score(child, replies, square, odd_quadrants);
                sort_keys[index] = score << 10 | (index << 6 | square.index()) as i32;
            }
            self.nodes += u64::from(legal.len());

            // Step 5. Search the moves.
            let mut best = -INFINITY;
            for tried in 0..legal.len() {
                let next = sort_keys.into_iter().fold(i32::MIN, i32::max);
                let (flips, replies) = children[(next >> 6) as usize % 16];
                let child = board.with_flips(Square::from_low_bits(next.cast_unsigned()), flips);
                best = best.max(-self.null_window(child, replies, -alpha - 1));
                if best > alpha {
                    counters::count(Event::Cutoff { first_move: tried == 0 });
                    break;
                }
                sort_keys = sort_keys.map(|key| if key == next { i32::MIN } else { key });
            }

            // Step 6. Store the result.
            self.cache[slot] = if best > alpha {
                CacheEntry { lower: best, ..entry }
            } else {
                CacheEntry { upper: best, ..entry }
            };
            best
        })
    }

    /// Prefers moves in quadrants with an odd number of empty squares, where the mover may also get the last move.
    fn by_parity(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Endgame, board.empties().len());
            self.nodes += 1;

            // Step 1. Stability cutoff.
            let empties = board.empties().len();
            if empties >= stability_empties()
                && let Some(upper_bound) = stability_cutoff(simd, board, alpha)
            {
                return upper_bound;
            }

            // Step 2. Score a finished game, or pass.
            if legal.is_empty() {
                return self.pass(board, alpha);
            }

            // Step 3. Search the moves. One with no empty neighbour opens nothing to the opponent, so it is first.
            let isolated = !board.empties().neighbours();
            let mut best = -INFINITY;
            for square in by_preference(legal, [isolated, Bitboard::CORNERS, board.odd_quadrants()]) {
                let child = board.play_on(simd, square);
                let replies = child.legal_moves_on(simd);
                let score = if empties == 4 && !replies.is_empty() {
                    -self.last_three(child, replies, -alpha - 1)
                } else {
                    -self.by_parity(child, replies, -alpha - 1)
                };
                if score > alpha {
                    counters::count(Event::Cutoff { first_move: best == -INFINITY });
                    return score;
                }
                best = best.max(score);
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
            let child = board.play_on(self.simd, square);
            best = best.max(-last_two(self.simd, &mut self.nodes, child, -alpha - 1));
            if best > alpha {
                break;
            }
        }
        best
    }
}

/// How likely the move on `square`, which leads to `child`, is to give a cheap cutoff. The opponent's mobility
/// matters most, with a corner counted twice. Then come parity, corners and potential mobility.
#[inline(always)]
fn ordering_score(child: Board, replies: Bitboard, square: Square, odd_quadrants: Bitboard) -> i32 {
    let count = |squares: Bitboard| squares.len() as i32;
    let risky = (child.empties() & Bitboard::CORNERS).grown();
    let potential_mobility =
        count(child.opponent().grown() & child.empties()) - count(child.mover().grown() & child.empties());
    let square_bonus = parity_bonus() * i32::from(odd_quadrants.contains(square))
        + corner_bonus() * i32::from(Bitboard::CORNERS.contains(square))
        - risky_penalty() * i32::from(risky.contains(square));
    let mobility = count(replies) + count(replies & Bitboard::CORNERS);
    square_bonus - near_end_mobility_weight() * mobility - potential_mobility
}

/// A *stability cutoff*: the most that the mover can score given the opponent's stable discs, if that fails low.
#[inline(always)]
pub(super) fn stability_cutoff<S: Simd>(simd: S, board: Board, alpha: i32) -> Option<i32> {
    // Looking rarely pays unless the opponent has a corner, and three quarters of its discs would be enough.
    let hoped_for = (3 * board.opponent().len()).div_ceil(4) as i32;
    if (64 - 2 * hoped_for > alpha) | (board.opponent() & Bitboard::CORNERS).is_empty() {
        return None;
    }
    let stable = Exposure::new(simd, board.empties().0).stable(board.opponent);
    let upper_bound = 64 - 2 * stable.count_ones() as i32;
    (upper_bound <= alpha).then_some(upper_bound)
}
