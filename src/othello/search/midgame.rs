//! Principal-variation search to a fixed depth. Scores are in hundredths of a disc.
//!
//! A table entry settles a node only at the depth it was searched to. Within one search that loses
//! nothing, since the discs fix a board's distance from the root, and it makes the score independent
//! of earlier searches and of other threads.

use super::children::Children;
use super::glance::{glance, glance_below, leaf_score};
use super::{INFINITY, best_square, narrowed, verdict};
use crate::othello::{Bitboard, Board, Evaluator, Move, Square};
use crate::search::{Halted, Key, Meter, Table};
use crate::simd::{Simd, enter};

/// From this depth on, a node orders its moves and uses the table.
const ORDERED_DEPTH: u32 = 2;
/// From this depth on, a node is worth sharing among threads.
const SHARED_DEPTH: u32 = 5;
/// What each reply left to the opponent takes from a move's promise: narrow trees are cheap.
const REPLY_COST: i32 = 60;

/// How far a node of `depth` looks beyond each move to order them.
fn ordering_depth(depth: u32) -> u32 {
    (depth.saturating_sub(4) / 2).min(4)
}

pub(in crate::othello) struct Midgame<'a, S, E> {
    pub simd: S,
    pub evaluator: &'a E,
    pub table: &'a Table,
    pub parallel: bool,
}

/// Kept apart from the solver's entry for the same board.
#[inline(always)]
fn key(board: Board) -> Key {
    let Key { place, check } = super::key(board);
    Key { place, check: !check }
}

impl<S: Simd, E: Evaluator> Midgame<'_, S, E> {
    /// The score of `board` at `depth`, and its best line. The score must be known to be below `beta`.
    pub fn principal(
        &self,
        meter: &mut Meter,
        board: Board,
        depth: u32,
        beta: i32,
        line: &mut Vec<Move>,
    ) -> Result<i32, Halted> {
        enter!(self.simd, {
            meter.visit()?;
            let legal = board.legal_moves_on(self.simd);
            if depth == 0 || board.is_over() {
                return Ok(leaf_score(self.simd, self.evaluator, board));
            }
            if legal.is_empty() {
                line.push(Move::Pass);
                return Ok(-self.principal(meter, board.pass(), depth - 1, INFINITY, line)?);
            }

            let mut children = Children::default();
            self.order(meter, &mut children, board, legal, self.hint(board), depth)?;
            let (start, mut best) = (line.len(), None::<(i32, Square)>);
            for child in children.sorted() {
                // Only a move that a test shows to be better is worth a full search.
                let ceiling = match best {
                    None => INFINITY,
                    Some((score, _)) if score + 1 >= beta => break,
                    Some((score, _)) => match self.test(meter, child.board, depth - 1, -score - 1)? {
                        reply if -reply > score => reply + 1,
                        _ => continue,
                    },
                };
                line.truncate(start);
                line.push(child.square().into());
                best = Some((-self.principal(meter, child.board, depth - 1, ceiling, line)?, child.square()));
            }
            let best = best.ok_or(Halted)?;
            self.table.store(key(board), narrowed(None, -INFINITY, best, depth));
            Ok(best.0)
        })
    }

    /// The move that last did best on `board`, if the table still has it.
    pub fn hint(&self, board: Board) -> Option<Square> {
        self.table.probe(key(board)).map(best_square)
    }

    /// Tests whether `board` scores more than `alpha` at `depth`.
    #[inline(always)]
    pub fn test(&self, meter: &mut Meter, board: Board, depth: u32, alpha: i32) -> Result<i32, Halted> {
        meter.visit()?;
        match depth {
            0 => Ok(enter!(self.simd, leaf_score(self.simd, self.evaluator, board))),
            1..ORDERED_DEPTH => {
                glance_below(self.simd, self.evaluator, meter, board, depth, (alpha, alpha + 1))
            }
            _ => self.test_in_order(meter, board, depth, alpha),
        }
    }

    fn test_in_order(&self, meter: &mut Meter, board: Board, depth: u32, alpha: i32) -> Result<i32, Halted> {
        enter!(self.simd, {
            // 1. Pass, or score a finished game.
            let key = key(board);
            self.table.prefetch(key);
            let mut legal = board.legal_moves_on(self.simd);
            if legal.is_empty() {
                return Ok(-self.test(meter, board.pass(), depth - 1, -alpha - 1)?);
            }

            // 2. Ask the table.
            let entry = self.table.probe(key);
            let known = entry.filter(|entry| u32::from(entry.depth) == depth);
            if let Some(score) = known.and_then(|entry| verdict(entry, alpha)) {
                return Ok(score);
            }

            // 3. Try the table's move, before spending anything on the others.
            let score = |meter: &mut Meter, child| Ok(-self.test(meter, child, depth - 1, -alpha - 1)?);
            let mut best = (-INFINITY, Square::from_low_bits(0));
            let hint = entry.map(best_square).filter(|&square| legal.contains(square));
            if let Some(square) = hint {
                best = (score(meter, board.play_on(self.simd, square))?, square);
                legal = legal ^ square.into();
            }

            // 4. Order the rest, and search them.
            if best.0 <= alpha {
                let mut children = Children::default();
                self.order(meter, &mut children, board, legal, None, depth)?;
                let alone = if self.parallel && depth >= SHARED_DEPTH { 1 } else { usize::MAX };
                best =
                    std::cmp::max_by_key(children.test(meter, alpha, alone, score)?, best, |found| found.0);
            }
            self.table.store(key, narrowed(known, alpha, best, depth));
            Ok(best.0)
        })
    }

    #[inline(always)]
    fn order(
        &self,
        meter: &mut Meter,
        children: &mut Children,
        board: Board,
        legal: Bitboard,
        hint: Option<Square>,
        depth: u32,
    ) -> Result<(), Halted> {
        for square in legal {
            let child = board.play_on(self.simd, square);
            let replies = child.legal_moves_on(self.simd).len() as i32;
            let window = (-INFINITY, INFINITY);
            let worth = -glance(self.simd, self.evaluator, meter, child, ordering_depth(depth), window)?;
            let worth = worth + self.evaluator.promise(self.simd, board, square).0.clamp(-6400, 6400);
            children.push(
                square,
                child,
                if hint == Some(square) { INFINITY } else { worth - REPLY_COST * replies },
            );
        }
        Ok(())
    }
}
