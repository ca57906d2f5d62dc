//! Principal-variation search to a fixed depth. Scores are in hundredths of a disc.
//!
//! At full confidence, a table entry settles a node only at the depth it was searched to. Within one search
//! that loses nothing, since the discs fix a board's distance from the root, and it makes the score independent
//! of earlier searches and of other threads.

use super::children::Children;
use super::node::{Judge, Node};
use super::{Confidence, INFINITY, Known};
use crate::othello::network::ProbCutSigmas;
use crate::othello::{Bitboard, Board, Evaluator, Move, Square};
use crate::search::{Halted, Key, Meter, TranspositionTable};
use crate::simd::{Simd, enter, inline_in};

// From these depths on, a node…
/// …orders its moves and uses the table,
const ORDERED_DEPTH: u32 = 2;
/// …and is worth sharing among threads.
const SHARED_DEPTH: u32 = 6;
/// What each reply left to the opponent takes from a move's promise: narrow trees are cheap.
const REPLY_COST: i32 = 30;
/// A move that looks worse than the bound by this much need not be ranked precisely.
pub(super) const HOPELESS: i32 = 1000;

pub(in crate::othello) struct Midgame<'a, S, E> {
    pub judge: Judge<'a, S, E>,
    pub table: &'a TranspositionTable,
    pub parallel: bool,
    /// Below full only with a network.
    pub confidence: Confidence,
}

impl<S: Simd, E: Evaluator> Midgame<'_, S, E> {
    /// Kept apart from the solver's entry for the same board, and from the one that its network makes.
    #[inline(always)]
    fn key(&self, board: Board) -> Key {
        let Key { place, check } = super::key(board);
        Key { place, check: check ^ if self.judge.evaluator.as_network().is_some() { 1 } else { 2 } }
    }

    #[inline(always)]
    fn is_selective(&self) -> bool {
        self.judge.evaluator.as_network().is_some() && self.confidence < Confidence::FULL
    }

    /// The score of `node` at `depth`, or a bound on it outside the window. Inside it, `line` gains the best line.
    pub fn principal(
        &self,
        meter: &mut Meter,
        node: &Node,
        depth: u32,
        (alpha, beta): (i32, i32),
        line: &mut Vec<Move>,
    ) -> Result<i32, Halted> {
        enter!(self.judge.simd, {
            meter.visit()?;
            let (board, legal) = (node.board, node.board.legal_moves_on(self.judge.simd));
            if depth == 0 || legal.is_empty() && board.is_over() {
                return Ok(self.judge.leaf_alone(node));
            }
            if legal.is_empty() {
                line.push(Move::Pass);
                return Ok(-self.principal(
                    meter,
                    &self.judge.pass(node),
                    depth - 1,
                    (-beta, -alpha),
                    line,
                )?);
            }

            let mut children = Children::default();
            let hint = self.hint(board).filter(|&square| legal.contains(square));
            hint.inspect(|&square| children.push(square, board.play_on(self.judge.simd, square), INFINITY));
            self.order(
                meter,
                &mut children,
                node,
                hint.map_or(legal, |square| legal ^ square.into()),
                depth,
                alpha,
            )?;
            let (start, mut best) = (line.len(), (-INFINITY, Square::from_low_bits(0)));
            for child in children.sorted() {
                let (next, floor) = (self.judge.child(node, child.square(), child.board), alpha.max(best.0));
                // After the first, only a move that a test shows to be better is worth a full search.
                let mut score = if best.0 == -INFINITY {
                    floor + 1
                } else {
                    -self.test(meter, &next, depth - 1, -floor - 1)?
                };
                let end = line.len();
                line.push(child.square().into());
                if score > floor && (score < beta || best.0 == -INFINITY) {
                    score = -self.principal(meter, &next, depth - 1, (-beta, -floor), line)?;
                }
                if score > best.0 {
                    best = (score, child.square());
                    line.drain(start..end);
                } else {
                    line.truncate(end);
                }
                if score >= beta {
                    break;
                }
            }
            let known = Known::nothing(depth, self.confidence, hint).narrowed(alpha, best);
            self.table.store(
                self.key(board),
                if best.0 < beta { known.narrowed(best.0, best) } else { known }.into(),
            );
            Ok(best.0)
        })
    }

    /// The move that last did best on `board`, if the table still has it.
    pub fn hint(&self, board: Board) -> Option<Square> {
        Known::from(self.table.probe(self.key(board))?).best()
    }

    /// Tests whether `node` scores more than `alpha` at `depth`.
    #[inline(always)]
    pub fn test(&self, meter: &mut Meter, node: &Node, depth: u32, alpha: i32) -> Result<i32, Halted> {
        meter.visit()?;
        match depth {
            0 => Ok(self.judge.leaf_alone(node)),
            1..ORDERED_DEPTH => self.judge.glance_below(meter, node, depth, (alpha, alpha + 1)),
            _ => self.test_in_order(meter, node, depth, alpha),
        }
    }

    fn test_in_order(&self, meter: &mut Meter, node: &Node, depth: u32, alpha: i32) -> Result<i32, Halted> {
        let (judge, board) = (self.judge, node.board);
        enter!(judge.simd, {
            // 1. Pass, or score a finished game.
            let key = self.key(board);
            self.table.prefetch(key);
            let mut legal = board.legal_moves_on(judge.simd);
            if legal.is_empty() {
                return Ok(-self.test(meter, &judge.pass(node), depth - 1, -alpha - 1)?);
            }

            // 2. Trust the static score if that is the prediction. The table is still on its way from memory.
            let shallow = ProbCutSigmas::shallow_depth(depth);
            if shallow == 0
                && let Some(score) = self.probcut(meter, node, depth, alpha)?
            {
                return Ok(score);
            }

            // 3. Ask the table.
            let held = self.table.probe(key).map(Known::from);
            let fits = |held: &Known| {
                held.confidence() >= self.confidence
                    && (held.depth() == depth || held.depth() > depth && self.is_selective())
            };
            if let Some(score) = held.filter(fits).and_then(|held| held.verdict(alpha)) {
                return Ok(score);
            }
            let mut hint = held.and_then(Known::best);

            // 4. Ask a shallower search, which may also leave a move to try.
            if shallow > 0 && self.is_selective() {
                if let Some(score) = self.probcut(meter, node, depth, alpha)? {
                    return Ok(score);
                }
                hint = hint.or_else(|| self.hint(board));
            }

            // 5. Try the table's move, before spending anything on the others.
            let score = |meter: &mut Meter, square, child| {
                inline_in!(
                    judge.simd,
                    Ok(-self.test(meter, &judge.child(node, square, child), depth - 1, -alpha - 1)?)
                )
            };
            let mut best = (-INFINITY, Square::from_low_bits(0));
            if let Some(square) = hint.filter(|&square| legal.contains(square)) {
                best = (score(meter, square, board.play_on(judge.simd, square))?, square);
                legal = legal ^ square.into();
            }

            // 6. Order the rest, and search them.
            if best.0 <= alpha {
                let mut children = Children::default();
                self.order(meter, &mut children, node, legal, depth, alpha)?;
                let alone = if self.parallel && depth >= SHARED_DEPTH { 1 } else { usize::MAX };
                best =
                    std::cmp::max_by_key(children.test(meter, alpha, alone, score)?, best, |found| found.0);
            }

            // 7. Remember it, unless that would put a prediction's search in the place of a deeper one.
            if held.is_none_or(|held| held.depth() <= depth || !self.is_selective()) {
                let known = held.filter(fits).unwrap_or(Known::nothing(depth, self.confidence, hint));
                self.table.store(key, known.with_confidence(self.confidence).narrowed(alpha, best).into());
            }
            Ok(best.0)
        })
    }

    #[inline(always)]
    fn probcut(&self, meter: &mut Meter, node: &Node, depth: u32, alpha: i32) -> Result<Option<i32>, Halted> {
        let Some(network) = self.judge.evaluator.as_network().filter(|_| self.is_selective()) else {
            return Ok(None);
        };
        let margin = self.confidence.margin(network.sigmas.at_depth(node.board.empties().len(), depth));
        let above = self.predict(meter, node, ProbCutSigmas::shallow_depth(depth), alpha, margin)?;
        Ok(above.map(|above| alpha + i32::from(above)))
    }

    #[inline(always)]
    fn order(
        &self,
        meter: &mut Meter,
        children: &mut Children,
        node: &Node,
        legal: Bitboard,
        depth: u32,
        alpha: i32,
    ) -> Result<(), Halted> {
        // A selective tree is narrow, and repays less care.
        let look = if self.is_selective() {
            (depth.saturating_sub(5) / 4).min(2)
        } else {
            (depth.saturating_sub(4) / 2).min(3)
        };
        for square in legal {
            let child = self.judge.play(node, square);
            let replies = child.board.legal_moves_on(self.judge.simd).len() as i32;
            let worth = -self.judge.glance(meter, &child, look, (-INFINITY, HOPELESS - alpha))?;
            let promise =
                self.judge.evaluator.promise(self.judge.simd, node.board, square).0.clamp(-6400, 6400);
            children.push(square, child.board, worth + promise - REPLY_COST * replies);
        }
        Ok(())
    }
}
