//! The exact search to the end of the game. Scores are in discs.
//!
//! The further a node is from the end, the more a bad first move costs it, and the more it spends on
//! choosing one: the opponent's mobility, then an evaluation, then a search.

use super::children::Children;
use super::glance::glance;
use super::near_end::{Cache, NEAR_END, promise, stability_cutoff};
use super::{INFINITY, Midgame, best_square, key, narrowed, verdict};
use crate::othello::{Bitboard, Board, Score, Situation, Square};
use crate::search::{Halted, Meter, Table};
use crate::simd::{Simd, enter, inline_in};

// From these numbers of empty squares on, a node…
/// …looks its children up in the table before it searches any,
const TRANSPOSITION_EMPTIES: u32 = 12;
/// …orders its moves by the evaluator, looking a ply further for every two squares more,
const EVALUATION_EMPTIES: u32 = 13;
/// …may be shared among threads,
const SHARED_EMPTIES: u32 = 14;
/// …and has its first move picked by a search that stops [`SCOUT_MARGIN`] short of the end.
const SCOUT_EMPTIES: u32 = 18;
const SCOUT_MARGIN: u32 = 12;
/// Beyond this many discs, stable discs end the real search sooner than the scout's would end.
const LOPSIDED: i32 = 40;
const DEEPEST_GLANCE: u32 = 6;
/// A node's first two moves are searched alone: the second often settles what the first did not.
const MOVES_ALONE: usize = 2;
/// A move that looks worse than the bound by this much, in hundredths, need not be ranked precisely.
const HOPELESS: i32 = 1000;

/// What a number of replies takes from a move's promise, in hundredths. Each costs less than the last.
static REPLY_COSTS: [i32; 65] = {
    let (mut costs, mut replies) = ([0; 65], 1);
    while replies < 65 {
        costs[replies] = costs[replies - 1] + 1000 / (replies as i32 + 4);
        replies += 1;
    }
    costs
};

pub(in crate::othello) struct Endgame<'a, S> {
    pub simd: S,
    pub table: &'a Table,
    /// One for each thread.
    pub caches: &'a [Cache],
    pub parallel: bool,
}

impl<S: Simd> Endgame<'_, S> {
    /// Tests whether `board` scores more than `alpha` with best play.
    #[inline(always)]
    pub fn test(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        if board.empties().len() > NEAR_END {
            return self.test_with_table(meter, board, alpha);
        }
        let thread = if self.parallel { rayon::current_thread_index().unwrap_or(0) } else { 0 };
        let (score, nodes) = self.caches[thread].test(self.simd, board, alpha);
        meter.count(nodes);
        Ok(score)
    }

    /// The move that last did best on `board`, if the table still has it.
    pub fn hint(&self, board: Board) -> Option<Square> {
        self.table.probe(key(board)).map(best_square)
    }

    fn test_with_table(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        enter!(self.simd, {
            meter.visit()?;
            let (simd, key, empties) = (self.simd, key(board), board.empties().len());

            // 1. Give up if the opponent's stable discs alone keep the score down.
            if let Some(ceiling) = stability_cutoff(simd, board, alpha) {
                return Ok(ceiling);
            }

            // 2. Pass, or score a finished game.
            let mut legal = board.legal_moves_on(simd);
            if legal.is_empty() {
                let over = board.pass().legal_moves_on(simd).is_empty();
                return Ok(if over {
                    board.final_score()
                } else {
                    -self.test_with_table(meter, board.pass(), -alpha - 1)?
                });
            }

            // 3. Ask the table about this board, and then about its children.
            let known = self.table.probe(key);
            if let Some(score) = known.and_then(|entry| verdict(entry, alpha)) {
                return Ok(score);
            }
            if empties >= TRANSPOSITION_EMPTIES
                && let Some(found) = self.known_refutation(board, legal, alpha)
            {
                self.table.store(key, narrowed(known, alpha, found, empties));
                return Ok(found.0);
            }

            // 4. Try a move that has beaten a bound before, without spending anything on the others.
            let first = match known {
                Some(entry) if i32::from(entry.lower) > -INFINITY => Some(best_square(entry)),
                _ if empties >= SCOUT_EMPTIES && alpha.abs() < LOPSIDED => self.scout(meter, board, alpha)?,
                _ => None,
            };
            let score =
                |meter: &mut Meter, child| inline_in!(simd, Ok(-self.test(meter, child, -alpha - 1)?));
            let mut best = (-INFINITY, Square::from_low_bits(0));
            if let Some(square) = first.filter(|&square| legal.contains(square)) {
                best = (score(meter, board.play_on(simd, square))?, square);
                legal = legal ^ square.into();
            }

            // 5. Order the rest, and search them.
            if best.0 <= alpha {
                let mut children = Children::default();
                if empties >= EVALUATION_EMPTIES && legal.len() > 1 {
                    self.order_by_evaluation(meter, &mut children, board, legal, alpha)?;
                } else {
                    self.order_by_mobility(meter, &mut children, board, legal);
                }
                let shared = self.parallel && empties >= SHARED_EMPTIES;
                let alone = if shared { MOVES_ALONE - usize::from(best.0 > -INFINITY) } else { usize::MAX };
                best =
                    std::cmp::max_by_key(children.test(meter, alpha, alone, score)?, best, |found| found.0);
            }
            self.table.store(key, narrowed(known, alpha, best, empties));
            Ok(best.0)
        })
    }

    /// A move that the table already knows to score more than `alpha`.
    #[inline(always)]
    fn known_refutation(&self, board: Board, legal: Bitboard, alpha: i32) -> Option<(i32, Square)> {
        for square in legal {
            self.table.prefetch(key(board.play_on(self.simd, square)));
        }
        for square in legal {
            if let Some(entry) = self.table.probe(key(board.play_on(self.simd, square)))
                && -i32::from(entry.upper) > alpha
            {
                return Some((-i32::from(entry.upper), square));
            }
        }
        None
    }

    /// A move that beats `alpha` in a shorter search.
    fn scout(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<Option<Square>, Halted> {
        let search =
            Midgame { simd: self.simd, evaluator: &Situation, table: self.table, parallel: self.parallel };
        let bound = Score::from_discs(alpha).0;
        let score = search.test(meter, board, board.empties().len() - SCOUT_MARGIN, bound)?;
        Ok(search.hint(board).filter(|_| score > bound))
    }

    #[inline(always)]
    fn order_by_mobility(&self, meter: &mut Meter, children: &mut Children, board: Board, legal: Bitboard) {
        let odd = board.odd_quadrants();
        for square in legal {
            let child = board.play_on(self.simd, square);
            children.push(square, child, promise(child, child.legal_moves_on(self.simd), square, odd));
        }
        meter.count(legal.len().into());
    }

    #[inline(always)]
    fn order_by_evaluation(
        &self,
        meter: &mut Meter,
        children: &mut Children,
        board: Board,
        legal: Bitboard,
        alpha: i32,
    ) -> Result<(), Halted> {
        let depth = (board.empties().len() - EVALUATION_EMPTIES).div_ceil(2).min(DEEPEST_GLANCE);
        let bound = Score::from_discs(alpha).0;
        for square in legal {
            let child = board.play_on(self.simd, square);
            let margin =
                -glance(self.simd, &Situation, meter, child, depth, (-INFINITY, HOPELESS - bound))? - bound;
            // Past the bound, being better still counts for half: any move that beats it will do.
            let worth = margin.min(margin / 2);
            let replies = child.legal_moves_on(self.simd);
            let cost = REPLY_COSTS[replies.len() as usize]
                + 200 * (replies & Bitboard::CORNERS).len() as i32
                + 50 * (child.opponent().grown() & child.empties()).len() as i32;
            children.push(square, child, worth - cost);
        }
        Ok(())
    }
}
