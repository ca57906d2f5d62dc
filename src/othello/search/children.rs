//! A node's moves, tried from the most promising down.

use smallvec::SmallVec;

use super::INFINITY;
use crate::othello::{Bitboard, Board, Square};
use crate::search::{Halted, Meter, share_moves};

#[derive(Clone, Copy)]
pub(super) struct Child {
    pub board: Board,
    /// Higher is tried sooner. The low six bits are the move's square.
    rank: i32,
}

impl Child {
    #[inline(always)]
    pub fn square(&self) -> Square {
        Square::from_low_bits(self.rank.cast_unsigned())
    }
}

#[derive(Default)]
pub(super) struct Children(SmallVec<[Child; 32]>);

impl Children {
    #[inline(always)]
    pub fn push(&mut self, square: Square, board: Board, promise: i32) {
        self.0.push(Child { board, rank: promise << 6 | square.index() as i32 });
    }

    pub fn sorted(&mut self) -> &[Child] {
        sort(&mut self.0);
        &self.0
    }

    /// Scores the children until one exceeds `alpha`, and returns the highest score with its square.
    /// After the first `alone` have failed, other threads may help with the rest.
    #[inline(always)]
    pub fn test(
        &mut self,
        meter: &mut Meter,
        alpha: i32,
        alone: usize,
        score: impl Fn(&mut Meter, Square, Board) -> Result<i32, Halted> + Sync,
    ) -> Result<(i32, Square), Halted> {
        let mut best = (-INFINITY, Square::from_low_bits(0));
        let children = self.0.as_mut_slice();
        for tried in 0..children.len() {
            let rest = &mut children[tried..];
            if tried >= alone && rest.len() > 1 {
                sort(rest);
                let (score, index) = share_moves(meter, rest.len(), alpha, &|meter, index| {
                    score(meter, rest[index].square(), rest[index].board)
                })?;
                return Ok(if score > best.0 { (score, rest[index].square()) } else { best });
            }
            // Most nodes end at their first move, so picking one at a time beats sorting them all.
            let ranked =
                rest.iter().enumerate().map(|(index, child)| i64::from(child.rank) << 8 | index as i64);
            let top = ranked.fold(i64::MIN, i64::max) as u8 as usize;
            let child = rest[top];
            rest[top] = rest[0];

            let score = score(meter, child.square(), child.board)?;
            if score > best.0 {
                best = (score, child.square());
                if score > alpha {
                    break;
                }
            }
        }
        Ok(best)
    }
}

fn sort(children: &mut [Child]) {
    children.sort_unstable_by_key(|child| std::cmp::Reverse(child.rank));
}

/// The squares of `legal`: those in the first set, then those in the second, then the rest.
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
