//! The search to the end of the game, which is exact at full confidence. Scores are in discs.
//!
//! The further a node is from the end, the more a bad first move costs it, and the more it spends on
//! choosing one: the network's score and the opponent's mobility, then a glance, then a search.

use super::children::Children;
use super::midgame::HOPELESS;
use super::near_end::{Cache, NEAR_END, stability_cutoff};
use super::node::{Judge, Node};
use super::{Confidence, INFINITY, Known, Midgame, key};
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::search::{Halted, Meter, TranspositionTable};
use crate::simd::{Simd, enter, inline_in};

// From these numbers of empty squares on, a node…
/// …looks its children up in the table before it searches any,
const TRANSPOSITION_EMPTIES: u32 = 12;
/// …may be shared among threads,
const SHARED_EMPTIES: u32 = 14;
/// …looks past each move to order them, a ply further for every [`GLANCE_STEP`] squares more,
const GLANCE_EMPTIES: u32 = 16;
const GLANCE_STEP: u32 = 3;
const DEEPEST_GLANCE: u32 = 3;
/// …and has its first move picked by a search that stops [`SCOUT_MARGIN`] short of the end.
const SCOUT_EMPTIES: u32 = 19;
const SCOUT_MARGIN: u32 = 12;
/// Beyond this many discs, stable discs end the real search sooner than the scout's would end.
const LOPSIDED: i32 = 40;
/// A node's first two moves are searched alone: the second often settles what the first did not.
const MOVES_ALONE: usize = 2;

/// What else takes from a move's promise, in hundredths: a reply on a corner, and an empty square beside its discs.
const CORNER_COST: i32 = 150;
const FRONTIER_COST: i32 = 80;

/// What a number of replies takes from a move's promise, in hundredths. Each costs less than the last.
static REPLY_COSTS: [i32; 65] = {
    let (mut costs, mut replies) = ([0; 65], 1);
    while replies < 65 {
        costs[replies] = costs[replies - 1] + 1550 / (replies as i32 + 4);
        replies += 1;
    }
    costs
};

/// The depth that predicts the result of a board with this many empty squares.
fn shallow_depth(empties: u32) -> u32 {
    empties.saturating_sub(12) / 2
}

pub(in crate::othello) struct Endgame<'a, S> {
    pub judge: Judge<'a, S, Network>,
    pub table: &'a TranspositionTable,
    /// One for each thread.
    pub caches: &'a [Cache],
    pub parallel: bool,
    pub confidence: Confidence,
}

impl<S: Simd> Endgame<'_, S> {
    /// Tests whether `board` scores more than `alpha` with best play.
    #[inline(always)]
    pub fn test(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        if board.empties().len() > NEAR_END {
            // Scores are even, so the odd bound next above an even one asks the same question.
            return self.test_with_table(meter, board, alpha | 1);
        }
        let thread = if self.parallel { rayon::current_thread_index().unwrap_or(0) } else { 0 };
        let (score, nodes) = self.caches[thread].test(self.judge.simd, board, alpha);
        meter.count(nodes);
        Ok(score)
    }

    /// The move that last beat a bound on `board`, if the table still has it.
    pub fn hint(&self, board: Board) -> Option<Square> {
        Known::from(self.table.probe(key(board))?).best()
    }

    /// The search that makes its predictions and picks its first moves.
    #[inline(always)]
    fn scout(&self) -> Midgame<'_, S, Network> {
        Midgame {
            judge: self.judge,
            table: self.table,
            parallel: self.parallel,
            confidence: Confidence::LEAST,
        }
    }

    fn test_with_table(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        let simd = self.judge.simd;
        enter!(simd, {
            meter.visit()?;
            let (key, empties, confidence) = (key(board), board.empties().len(), self.confidence);
            self.table.prefetch(key);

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
                    -self.test_with_table(meter, board.pass(), -alpha)?
                });
            }

            // 3. Ask the table about this board, and then about its children.
            let node = self.judge.node(board);
            let held = self.table.probe(key).map(Known::from);
            let mut first = held.and_then(Known::best);
            let known = held.filter(|held| held.confidence() >= confidence);
            if let Some(score) = known.and_then(|known| known.verdict(alpha)) {
                return Ok(score);
            }
            let known = known.map_or(Known::nothing(empties, confidence, first), |known| {
                known.with_confidence(confidence)
            });
            if empties >= TRANSPOSITION_EMPTIES
                && let Some(found) = self.known_refutation(board, legal, alpha)
            {
                self.table.store(key, known.narrowed(alpha, found).into());
                return Ok(found.0);
            }

            // 4. Ask a shallow search, if a likely answer will do.
            if confidence < Confidence::FULL {
                let (depth, sigmas) = (shallow_depth(empties), &self.judge.evaluator.sigmas);
                let margin = confidence.margin(sigmas.at_the_end(empties, depth));
                if let Some(above) =
                    self.scout().predict(meter, &node, depth, Score::from_discs(alpha).0, margin)?
                {
                    return Ok(if above { alpha + 1 } else { alpha - 1 });
                }
            }

            // 5. Try a move that has beaten a bound before, without spending anything on the others.
            if first.is_none() && empties >= SCOUT_EMPTIES && alpha.abs() < LOPSIDED {
                let bound = Score::from_discs(alpha).0;
                let score = self.scout().test(meter, &node, empties - SCOUT_MARGIN, bound)?;
                first = self.scout().hint(board).filter(|_| score > bound);
            }
            let score = |meter: &mut Meter, _, child| inline_in!(simd, Ok(-self.test(meter, child, -alpha)?));
            let mut best = (-INFINITY, Square::from_low_bits(0));
            if let Some(square) = first.filter(|&square| legal.contains(square)) {
                best = (score(meter, square, board.play_on(simd, square))?, square);
                legal = legal ^ square.into();
            }

            // 6. Order the rest, and search them.
            if best.0 <= alpha {
                let mut children = Children::default();
                self.order(meter, &mut children, &node, legal, alpha)?;
                let shared = self.parallel && empties >= SHARED_EMPTIES;
                let alone = if shared { MOVES_ALONE - usize::from(best.0 > -INFINITY) } else { usize::MAX };
                best =
                    std::cmp::max_by_key(children.test(meter, alpha, alone, score)?, best, |found| found.0);
            }
            self.table.store(key, known.narrowed(alpha, best).into());
            Ok(best.0)
        })
    }

    /// A move that the table already knows to score more than `alpha`.
    #[inline(always)]
    fn known_refutation(&self, board: Board, legal: Bitboard, alpha: i32) -> Option<(i32, Square)> {
        for square in legal {
            self.table.prefetch(key(board.play_on(self.judge.simd, square)));
        }
        for square in legal {
            if let Some(entry) = self.table.probe(key(board.play_on(self.judge.simd, square)))
                && -i32::from(entry.upper) > alpha
                && Known::from(entry).confidence() >= self.confidence
            {
                return Some((-i32::from(entry.upper), square));
            }
        }
        None
    }

    #[inline(always)]
    fn order(
        &self,
        meter: &mut Meter,
        children: &mut Children,
        node: &Node,
        legal: Bitboard,
        alpha: i32,
    ) -> Result<(), Halted> {
        let depth = ((node.board.empties().len() + GLANCE_STEP).saturating_sub(GLANCE_EMPTIES) / GLANCE_STEP)
            .min(DEEPEST_GLANCE);
        let (bound, depth) = (Score::from_discs(alpha).0, if legal.len() > 1 { depth } else { 0 });
        for square in legal {
            let next = self.judge.play(node, square);
            let (child, replies) = (next.board, next.board.legal_moves_on(self.judge.simd));
            let margin = -self.judge.glance(meter, &next, depth, (-INFINITY, HOPELESS - bound))? - bound;
            // Past the bound, being better still counts for half: any move that beats it will do.
            let worth = margin.min(margin / 2);
            let cost = REPLY_COSTS[replies.len() as usize]
                + CORNER_COST * (replies & Bitboard::CORNERS).len() as i32
                + FRONTIER_COST * (child.opponent().grown() & child.empties()).len() as i32;
            children.push(square, child, worth - cost);
        }
        Ok(())
    }
}
