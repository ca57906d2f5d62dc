//! The exact search of the last ten empty squares, or twelve if the node is lopsided. Nine nodes in ten are here.
//!
//! These subtrees take microseconds, so they are never split or interrupted. They also keep out of the shared
//! transposition table, where one cache miss would take longer than most of them. Each node is handed its legal moves,
//! which its parent has often had to find already. Its `alpha` is odd, so a child's is just `-alpha`.

use std::hint::select_unpredictable;
use std::sync::{Mutex, PoisonError};

use super::INFINITY;
use super::last_moves::last_two;
use super::move_picker::by_preference;
use crate::othello::ordering::OrderingNetwork;
use crate::othello::ordering::features::{Outlook, Parent};
use crate::othello::parameters::*;
use crate::othello::stability::Exposure;
use crate::othello::{Bitboard, Board, Square, rays};
use crate::search::counters::{self, Event, Routine};
use crate::simd::{Simd, enter};

/// The most empty squares that this search takes.
pub(crate) const NEAR_END_EMPTIES: u32 = 10;
/// The same for a lopsided node.
pub(super) const LOPSIDED_NEAR_END_EMPTIES: u32 = 12;
const MAX_MOVES: usize = LOPSIDED_NEAR_END_EMPTIES as usize;
/// The cache takes 48 KB, to stay in the processor's second-level cache.
const CACHE_BITS: u32 = 11;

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

    #[inline(always)]
    fn with_result(self, alpha: i32, score: i32) -> CacheEntry {
        if score > alpha { CacheEntry { lower: score, ..self } } else { CacheEntry { upper: score, ..self } }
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

    /// Forgets every entry, and keeps the memory.
    pub fn clear(&mut self) {
        if let Some(entries) = self.0.get_mut().unwrap_or_else(PoisonError::into_inner) {
            entries.fill(CacheEntry::new(Board::START));
        }
    }

    /// A null-window search of `board` at `alpha`. Returns the score and the number of nodes.
    #[inline(always)]
    pub(super) fn null_window<S: Simd>(
        &self,
        simd: S,
        ordering: &OrderingNetwork,
        board: Board,
        alpha: i32,
        expected: NodeType,
    ) -> (i32, u64) {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search =
            NearEnd { simd, ordering, nodes: 0, cache: entries.get_or_insert_with(empty_entries) };
        let score = search.null_window(board, board.legal_moves_on(simd), alpha, expected);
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

/// How a node is expected to end, in the terms of Knuth and Moore.
#[derive(Clone, Copy)]
pub(super) enum NodeType {
    /// Its first move fails high.
    Cut,
    /// All its moves fail low.
    All,
    Unknown,
}

impl NodeType {
    /// For a node that is expected to beat alpha by `lead` hundredths of a disc.
    #[inline(always)]
    pub fn expected(lead: i32) -> NodeType {
        if lead >= node_type_lead() {
            NodeType::Cut
        } else if lead <= -node_type_lead() {
            NodeType::All
        } else {
            NodeType::Unknown
        }
    }

    #[inline(always)]
    fn after_pass(self) -> NodeType {
        match self {
            NodeType::Cut => NodeType::All,
            NodeType::All => NodeType::Cut,
            NodeType::Unknown => NodeType::Unknown,
        }
    }
}

struct NearEnd<'a, S> {
    simd: S,
    ordering: &'a OrderingNetwork,
    nodes: u64,
    cache: &'a mut CacheEntries,
}

impl<S: Simd> NearEnd<'_, S> {
    #[inline(always)]
    fn null_window(&mut self, board: Board, legal: Bitboard, alpha: i32, expected: NodeType) -> i32 {
        let empties = board.empties().len();
        match expected {
            NodeType::Cut if empties >= cut_node_empties() => self.cut_node(board, legal, alpha),
            NodeType::All if empties >= all_node_empties() => self.all_node(board, legal, alpha),
            NodeType::Unknown if empties >= fastest_first_empties() => {
                self.fastest_first(board, legal, alpha)
            }
            _ => self.by_parity(board, legal, alpha),
        }
    }

    #[inline(always)]
    fn pass(&mut self, board: Board, alpha: i32, expected: NodeType) -> i32 {
        let replies = board.pass().legal_moves_on(self.simd);
        if replies.is_empty() {
            return board.final_score();
        }
        -self.null_window(board.pass(), replies, -alpha, expected.after_pass())
    }

    /// The cache's entry for `board`, or else a score from it that settles the search.
    #[inline(always)]
    fn probe(&self, board: Board, alpha: i32) -> Result<CacheEntry, i32> {
        let entry = self.cache[cache_index(board)];
        counters::count(Event::TtProbe { hit: entry.board == board });
        match entry {
            _ if entry.board != board => Ok(CacheEntry::new(board)),
            _ if entry.lower > alpha => Err(entry.lower),
            _ if entry.upper <= alpha => Err(entry.upper),
            _ => Ok(entry),
        }
    }

    #[inline(always)]
    fn store(&mut self, entry: CacheEntry, alpha: i32, score: i32) -> i32 {
        self.cache[cache_index(entry.board)] = entry.with_result(alpha, score);
        score
    }

    /// An expected cut node looks only for its first move. The others are ordered if that fails.
    fn cut_node(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            let empties = board.empties().len();
            let _node = counters::enter_node(Routine::Endgame, empties);
            self.nodes += 1;

            // Step 1. Score a finished game, or pass.
            if legal.is_empty() {
                return self.pass(board, alpha, NodeType::Cut);
            }

            // Step 2. Probe the cache.
            let entry = match self.probe(board, alpha) {
                Ok(entry) => entry,
                Err(score) => return score,
            };

            // Step 3. Find the move with the highest ordering score.
            let parent = Parent::new(board, alpha);
            let ordering = self.ordering;
            let (square, child, replies) = if empties >= ordering_network_empties() {
                first_move(
                    simd,
                    board,
                    legal,
                    #[inline(always)]
                    |square, child, replies| {
                        ordering.score(simd, parent.features(square, child, replies, Outlook::default()))
                    },
                )
            } else {
                first_move(
                    simd,
                    board,
                    legal,
                    #[inline(always)]
                    |square, child, replies| {
                        ordering.near_end_score(parent.near_end_features(square, child, replies))
                    },
                )
            };
            self.nodes += u64::from(legal.len());

            // Step 4. Search it, and then the others.
            let mut best = -self.null_window(child, replies, -alpha, NodeType::All);
            if best > alpha {
                counters::count(Event::Cutoff { first_move: true });
            } else {
                let search = &mut *self;
                best = enter!(simd, search.search_in_order(board, legal ^ square.into(), alpha, best));
            }
            self.store(entry, alpha, best)
        })
    }

    /// An expected all node searches its moves in any order.
    fn all_node(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Endgame, board.empties().len());
            self.nodes += 1;

            // Step 1. Stability cutoff.
            if let Some(upper_bound) = stability_cutoff(simd, board, alpha) {
                return upper_bound;
            }

            // Step 2. Score a finished game, or pass.
            if legal.is_empty() {
                return self.pass(board, alpha, NodeType::All);
            }

            // Step 3. Probe the cache.
            let entry = match self.probe(board, alpha) {
                Ok(entry) => entry,
                Err(score) => return score,
            };

            // Step 4. Search the moves.
            let mut best = -INFINITY;
            for square in legal {
                let child = board.play_on(simd, square);
                best = best.max(-self.null_window(child, child.legal_moves_on(simd), -alpha, NodeType::Cut));
                if best > alpha {
                    break;
                }
            }
            self.store(entry, alpha, best)
        })
    }

    /// A node that may end either way orders all its moves *fastest-first*: above all, by the replies that they leave.
    fn fastest_first(&mut self, board: Board, legal: Bitboard, alpha: i32) -> i32 {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Endgame, board.empties().len());
            self.nodes += 1;

            // Step 1. Score a finished game, or pass.
            if legal.is_empty() {
                return self.pass(board, alpha, NodeType::Unknown);
            }

            // Step 2. Probe the cache.
            let entry = match self.probe(board, alpha) {
                Ok(entry) => entry,
                Err(score) => return score,
            };

            // Step 3. Stability cutoff.
            if let Some(upper_bound) = stability_cutoff(simd, board, alpha) {
                return upper_bound;
            }

            // Step 4. Search the moves.
            let best = self.search_in_order(board, legal, alpha, -INFINITY);
            self.store(entry, alpha, best)
        })
    }

    /// Searches `moves` by their ordering scores, until one fails high. `best` is that of any move before them.
    #[inline(always)]
    fn search_in_order(&mut self, board: Board, moves: Bitboard, alpha: i32, mut best: i32) -> i32 {
        // The next move is one vector `max` away, since a sort key is
        //
        //     | ordering score | index: 4 bits | square: 6 bits |
        let parent = Parent::new(board, alpha);
        let mut sort_keys = [i32::MIN; MAX_MOVES];
        let mut children = [(0, Bitboard(0)); MAX_MOVES];
        for (index, square) in moves.iter().enumerate() {
            let flips = rays::flips(self.simd, board.mover, board.opponent, square);
            let child = board.with_flips(square, flips);
            let replies = child.legal_moves_on(self.simd);
            children[index] = (flips, replies);
            let score = self.ordering.near_end_score(parent.near_end_features(square, child, replies));
            sort_keys[index] = score << 10 | (index << 6 | square.index()) as i32;
        }
        self.nodes += u64::from(moves.len());

        for _ in 0..moves.len() {
            let next = sort_keys.into_iter().fold(i32::MIN, i32::max);
            let (flips, replies) = children[(next >> 6) as usize % 16];
            let child = board.with_flips(Square::from_low_bits(next.cast_unsigned()), flips);
            let score = -self.null_window(child, replies, -alpha, NodeType::Unknown);
            if score > alpha {
                counters::count(Event::Cutoff { first_move: best == -INFINITY });
                return score;
            }
            best = best.max(score);
            sort_keys = sort_keys.map(|key| if key == next { i32::MIN } else { key });
        }
        best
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
                return self.pass(board, alpha, NodeType::Unknown);
            }

            // Step 3. Search the moves. One with no empty neighbour opens nothing to the opponent, so it is first.
            let isolated = !board.empties().neighbours();
            let mut best = -INFINITY;
            for square in by_preference(legal, [isolated, Bitboard::CORNERS, board.odd_quadrants()]) {
                let child = board.play_on(simd, square);
                let replies = child.legal_moves_on(simd);
                let score = if empties == 4 {
                    -self.last_three(child, replies, -alpha)
                } else {
                    -self.by_parity(child, replies, -alpha)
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

    /// The last three squares. A pass only changes the sign, so that the code for the last two is inlined once.
    #[inline(always)]
    fn last_three(&mut self, mut board: Board, mut legal: Bitboard, alpha: i32) -> i32 {
        self.nodes += 1;
        let mut sign = 1;
        if legal.is_empty() {
            legal = board.pass().legal_moves_on(self.simd);
            if legal.is_empty() {
                return board.final_score();
            }
            board = board.pass();
            sign = -1;
        }
        let alpha = sign * alpha;
        let mut best = -INFINITY;
        for square in by_preference(legal, [!board.empties().neighbours()]) {
            let child = board.play_on(self.simd, square);
            best = best.max(-last_two(self.simd, &mut self.nodes, child, -alpha));
            if best > alpha {
                break;
            }
        }
        sign * best
    }
}

/// The `legal` move with the highest `score`, the board after it, and its replies. There must be a move.
#[inline(always)]
fn first_move<S: Simd>(
    simd: S,
    board: Board,
    legal: Bitboard,
    score: impl Fn(Square, Board, Bitboard) -> i32,
) -> (Square, Board, Bitboard) {
    let (mut best_key, mut best_flips, mut best_replies) = (i32::MIN, 0, 0);
    for square in legal {
        let flips = rays::flips(simd, board.mover, board.opponent, square);
        let child = board.with_flips(square, flips);
        let replies = child.legal_moves_on(simd);
        let key = score(square, child, replies) << 6 | square.index() as i32;
        best_flips = select_unpredictable(key > best_key, flips, best_flips);
        best_replies = select_unpredictable(key > best_key, replies.0, best_replies);
        best_key = best_key.max(key);
    }
    let square = Square::from_low_bits(best_key.cast_unsigned());
    (square, board.with_flips(square, best_flips), Bitboard(best_replies))
}

/// A *stability cutoff*: the most that the mover can score given the opponent's stable discs, if that fails low.
#[inline(always)]
pub(super) fn stability_cutoff<S: Simd>(simd: S, board: Board, alpha: i32) -> Option<i32> {
    // Looking rarely pays unless the opponent has a corner, and three quarters of its discs would be enough.
    let hoped_for = (3 * board.opponent().len()).div_ceil(4) as i32;
    if (64 - 2 * hoped_for > alpha) | (board.opponent() & Bitboard::CORNERS).is_empty() {
        return None;
    }
    let enough = (65 - alpha).cast_unsigned() / 2;
    let stable = Exposure::new(simd, board.empties().0).enough_stable(board.opponent, enough);
    let upper_bound = 64 - 2 * stable.count_ones() as i32;
    (upper_bound <= alpha).then_some(upper_bound)
}
