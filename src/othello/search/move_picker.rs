//! A node's moves, tried in the order of their ordering scores.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::INFINITY;
use crate::othello::{Bitboard, Board, Square};
use crate::search::counters::{self, Event};
use crate::search::{Halted, Meter, split};

/// The best move that a node has searched so far, and its score.
#[derive(Clone, Copy)]
pub(super) struct BestMove {
    pub score: i32,
    pub square: Square,
}

impl BestMove {
    pub const NONE: BestMove = BestMove { score: -INFINITY, square: Square::from_low_bits(0) };

    /// Takes `other` if it scores more.
    #[inline(always)]
    pub fn update(&mut self, other: BestMove) {
        if other.score > self.score {
            *self = other;
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct ScoredMove {
    /// The board after the move.
    pub board: Board,
    /// The ordering score, above the move's square in the low six bits. Higher is tried sooner.
    sort_key: i32,
    /// For the search to the end: by how many hundredths of a disc the move is expected to beat alpha.
    pub lead: i32,
}

impl ScoredMove {
    #[inline(always)]
    pub fn square(&self) -> Square {
        Square::from_low_bits(self.sort_key.cast_unsigned())
    }

    #[inline(always)]
    pub fn ordering_score(&self) -> i32 {
        self.sort_key >> 6
    }

    #[inline(always)]
    pub fn set_ordering_score(&mut self, score: i32) {
        self.sort_key = score << 6 | self.sort_key & 63;
    }
}

#[derive(Default)]
pub(super) struct MovePicker(SmallVec<[ScoredMove; 32]>);

impl MovePicker {
    /// For [`search`](Self::search), at a node that no other thread may help with.
    pub const NEVER_SPLIT: usize = usize::MAX;

    #[inline(always)]
    pub fn push(&mut self, square: Square, board: Board, ordering_score: i32) {
        self.push_with_lead(square, board, ordering_score, 0);
    }

    #[inline(always)]
    pub fn push_with_lead(&mut self, square: Square, board: Board, ordering_score: i32, lead: i32) {
        self.0.push(ScoredMove { board, sort_key: ordering_score << 6 | square.index() as i32, lead });
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [ScoredMove] {
        &mut self.0
    }

    pub fn sorted(&mut self) -> &[ScoredMove] {
        sort(&mut self.0);
        &self.0
    }

    /// The move loop of a null-window search: calls `search_move` on each move until one scores more than `alpha`.
    /// `best` is the result of the TT move, if that has been searched. Once `split_after` moves have failed low, other
    /// threads may help with the rest.
    #[inline(always)]
    pub fn search(
        &mut self,
        meter: &mut Meter,
        alpha: i32,
        mut best: BestMove,
        split_after: usize,
        search_move: impl Fn(&mut Meter, ScoredMove) -> Result<i32, Halted> + Sync,
    ) -> Result<BestMove, Halted> {
        let had_tt_move = best.score > -INFINITY;
        let moves = self.0.as_mut_slice();
        for tried in 0..moves.len() {
            let rest = &mut moves[tried..];
            if tried >= split_after && rest.len() > 1 {
                sort(rest);
                let (score, index) =
                    split(meter, rest.len(), alpha, &|meter, index| search_move(meter, rest[index]))?;
                best.update(BestMove { score, square: rest[index].square() });
                break;
            }

            let next = take_best(rest);
            let score = search_move(meter, next)?;
            if score > best.score {
                best = BestMove { score, square: next.square() };
                if score > alpha {
                    counters::count(Event::Cutoff { first_move: tried == 0 && !had_tt_move });
                    break;
                }
            }
        }
        Ok(best)
    }
}

/// One step of a selection sort, which leaves the other moves in `moves[1..]`. Most nodes cut off at their first
/// move, so this beats sorting them all.
#[inline(always)]
fn take_best(moves: &mut [ScoredMove]) -> ScoredMove {
    // With the index in the low byte, finding the best takes no branch.
    let mut highest = i64::MIN;
    for (index, mv) in moves.iter().enumerate() {
        highest = highest.max(i64::from(mv.sort_key) << 8 | index as i64);
    }
    let index = usize::from(highest as u8);
    let best = moves[index];
    moves[index] = moves[0];
    best
}

fn sort(moves: &mut [ScoredMove]) {
    moves.sort_unstable_by_key(|mv| Reverse(mv.sort_key));
}

/// A static move ordering: the squares of `legal` in the first set, then those in the second, then the rest.
#[inline(always)]
pub(super) fn by_preference<const N: usize>(
    mut legal: Bitboard,
    sets: [Bitboard; N],
) -> impl Iterator<Item = Square> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let mut choice = legal;
            for set in sets.into_iter().rev() {
                choice = std::hint::select_unpredictable((legal & set).is_empty(), choice, legal & set);
            }
            let square = choice.iter().next()?;
            legal = legal ^ square.into();
            Some(square)
        },
    )
}
