//! Principal variation search (PVS) to a fixed depth. Scores are in hundredths of a disc.
//!
//! PVS searches a node's first move with the full window. It expects the others to be worse, so it gives each a
//! null-window search, and re-searches only a move that fails high.
//!
//! At full confidence, a TT entry cuts a node off only at the depth that it was searched to. Within one search
//! that loses nothing, since the discs fix a board's distance from the root, and it makes the score independent
//! of earlier searches and of other threads.

use super::move_picker::{BestMove, MovePicker, ScoredMove};
use super::probcut::Prediction;
use super::tt_entry::{self, TtEntry};
use super::{Confidence, INFINITY, Node, ShallowSearch};
use crate::othello::eval::Incremental;
use crate::othello::network::ProbCutSigmas;
use crate::othello::parameters::*;
use crate::othello::{Bitboard, Board, Move, Square};
use crate::search::counters::{self, Event, Routine};
use crate::search::{Halted, Key, Meter, TranspositionTable};
use crate::simd::{Simd, enter, inline_in};

/// From this depth on, a node uses the TT and orders its moves.
const TT_DEPTH: u32 = 2;

pub(in crate::othello) struct Midgame<'a, S, E> {
    pub simd: S,
    pub evaluator: E,
    pub table: &'a TranspositionTable,
    pub parallel: bool,
    /// It is below full only for an evaluator that has ProbCut sigmas.
    pub confidence: Confidence,
}

impl<S: Simd, E: Incremental> Midgame<'_, S, E> {
    /// The score of `node` at `depth`, or a bound on it outside the window. Inside the window, the principal
    /// variation is appended to `pv`.
    pub fn pvs(
        &self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
        beta: i32,
        pv: &mut Vec<Move>,
    ) -> Result<i32, Halted> {
        let simd = self.simd;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Pvs, depth);
            meter.visit()?;

            // Step 1. Evaluate a leaf or a finished game, or pass.
            let board = node.board;
            let mut legal = board.legal_moves_on(simd);
            if depth == 0 || legal.is_empty() && board.is_over() {
                return Ok(node.static_eval(simd, self.evaluator));
            }
            if legal.is_empty() {
                pv.push(Move::Pass);
                return Ok(-self.pvs(meter, &node.pass(simd), depth - 1, -beta, -alpha, pv)?);
            }

            // Step 2. Order the moves, with the TT move first. A PV node takes no TT cutoff, so its line is whole.
            let mut moves = MovePicker::default();
            let tt_move = self.tt_move(board).filter(|&square| legal.contains(square));
            if let Some(square) = tt_move {
                moves.push(square, board.play_on(simd, square), INFINITY);
                legal = legal ^ square.into();
            }
            self.score_moves(meter, &mut moves, node, legal, depth, alpha)?;

            // Step 3. Search the moves. Each one's line is written after the best line so far, and may replace it.
            let best_line_start = pv.len();
            let mut best = BestMove::NONE;
            for (index, mv) in moves.sorted().iter().enumerate() {
                let child = node.child(simd, mv.square(), mv.board);
                let to_beat = alpha.max(best.score);
                let line_start = pv.len();
                pv.push(mv.square().into());

                let mut score = -INFINITY;
                if index > 0 {
                    score = -self.null_window(meter, &child, depth - 1, -to_beat - 1)?;
                }
                if index == 0 || to_beat < score && score < beta {
                    score = -self.pvs(meter, &child, depth - 1, -beta, -to_beat, pv)?;
                }

                if score > best.score {
                    best = BestMove { score, square: mv.square() };
                    pv.drain(best_line_start..line_start);
                } else {
                    pv.truncate(line_start);
                }
                if score >= beta {
                    counters::count(Event::Cutoff { first_move: index == 0 });
                    break;
                }
            }

            // Step 4. Store the result. Inside the window it is exact, and so both bounds.
            let mut entry = TtEntry::new(depth, self.confidence, tt_move).with_result(alpha, best);
            if best.score < beta {
                entry = entry.with_upper_bound(best.score);
            }
            entry.store(self.table, self.key(board));
            Ok(best.score)
        })
    }

    /// A null-window search: whether `node` scores more than `alpha` at `depth`.
    #[inline(always)]
    pub fn null_window(
        &self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
    ) -> Result<i32, Halted> {
        meter.visit()?;
        if depth == 0 {
            Ok(node.static_eval(self.simd, self.evaluator))
        } else if depth < TT_DEPTH {
            self.shallow().search_moves(meter, node, depth, alpha, alpha + 1)
        } else {
            self.null_window_with_tt(meter, node, depth, alpha)
        }
    }

    fn null_window_with_tt(
        &self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
    ) -> Result<i32, Halted> {
        let simd = self.simd;
        let board = node.board;
        enter!(simd, {
            let _node = counters::enter_node(Routine::Pvs, depth);
            let key = self.key(board);
            self.table.prefetch(key);

            // Step 1. Pass. A finished game passes on down to a leaf, which scores it.
            let mut legal = board.legal_moves_on(simd);
            if legal.is_empty() {
                return Ok(-self.null_window(meter, &node.pass(simd), depth - 1, -alpha - 1)?);
            }

            // Step 2. ProbCut by the static evaluation, while the TT bucket is on its way from memory.
            let probcut_depth = ProbCutSigmas::shallow_depth(depth);
            if probcut_depth == 0
                && let Some(score) = self.probcut(meter, node, depth, alpha)?
            {
                return Ok(score);
            }

            // Step 3. Probe the TT, for a cutoff or a move.
            let probed = TtEntry::probe(self.table, key);
            counters::count(Event::TtProbe { hit: probed.is_some() });
            let usable = probed.filter(|&entry| self.can_use_bounds(entry, depth));
            if let Some(entry) = usable
                && let Some(score) = entry.cutoff(alpha)
            {
                return Ok(score);
            }
            let mut tt_move = probed.and_then(TtEntry::tt_move);

            // Step 4. ProbCut by a shallower search, which may also leave a TT move.
            if probcut_depth > 0 && self.is_selective() {
                if let Some(score) = self.probcut(meter, node, depth, alpha)? {
                    return Ok(score);
                }
                if tt_move.is_none() {
                    tt_move = self.tt_move(board);
                }
            }

            // Step 5. Search the TT move, before spending anything on ordering the others.
            let search_move = |meter: &mut Meter, square, after| {
                inline_in!(simd, {
                    let child = node.child(simd, square, after);
                    Ok(-self.null_window(meter, &child, depth - 1, -alpha - 1)?)
                })
            };
            let mut best = BestMove::NONE;
            if let Some(square) = tt_move
                && legal.contains(square)
            {
                best = BestMove { score: search_move(meter, square, board.play_on(simd, square))?, square };
                legal = legal ^ square.into();
            }

            // Step 6. Order the other moves and search them, on several threads after the first of them (YBWC).
            if best.score > alpha {
                counters::count(Event::Cutoff { first_move: true });
            } else {
                let mut moves = MovePicker::default();
                self.score_moves(meter, &mut moves, node, legal, depth, alpha)?;
                let may_split = self.parallel && depth >= split_depth();
                let split_after = if may_split { 1 } else { MovePicker::NEVER_SPLIT };
                let search_move =
                    |meter: &mut Meter, mv: ScoredMove| search_move(meter, mv.square(), mv.board);
                best = moves.search(meter, alpha, best, split_after, search_move)?;
            }

            // Step 7. Store the result, unless that would put ProbCut's search in the place of a deeper one.
            let keeps_deeper = self.is_selective() && probed.is_some_and(|entry| entry.depth() > depth);
            if !keeps_deeper {
                let entry = usable.unwrap_or(TtEntry::new(depth, self.confidence, tt_move));
                entry.with_confidence(self.confidence).with_result(alpha, best).store(self.table, key);
            }
            Ok(best.score)
        })
    }

    /// The score to return, if ProbCut prunes `node`.
    #[inline(always)]
    fn probcut(
        &self,
        meter: &mut Meter,
        node: &Node<E>,
        depth: u32,
        alpha: i32,
    ) -> Result<Option<i32>, Halted> {
        let Some(sigmas) = self.evaluator.probcut_sigmas() else { return Ok(None) };
        if !self.is_selective() {
            return Ok(None);
        }
        let margin = self.confidence.margin(sigmas.midgame_sigma(node.board.empties().len(), depth));
        Ok(match self.predict(meter, node, ProbCutSigmas::shallow_depth(depth), alpha, margin)? {
            Some(Prediction::FailHigh) => Some(alpha + 1),
            Some(Prediction::FailLow) => Some(alpha),
            None => None,
        })
    }

    /// Adds the `legal` moves to `moves`, scored by a shallow search and by the opponent's mobility.
    #[inline(always)]
    fn score_moves(
        &self,
        meter: &mut Meter,
        moves: &mut MovePicker,
        node: &Node<E>,
        legal: Bitboard,
        depth: u32,
        alpha: i32,
    ) -> Result<(), Halted> {
        // A selective tree is narrow, and repays less care.
        let shallow_depth = if self.is_selective() {
            (depth.saturating_sub(5) / 4).min(2)
        } else {
            (depth.saturating_sub(4) / 2).min(3)
        };
        for square in legal {
            let child = node.play(self.simd, square);
            let mobility = child.board.legal_moves_on(self.simd).len() as i32;
            let score = self.shallow().score_move(meter, &child, shallow_depth, alpha)?;
            let bonus = self.evaluator.ordering_score(self.simd, node.board, square);
            moves.push(square, child.board, score + bonus - midgame_mobility_weight() * mobility);
        }
        Ok(())
    }

    pub fn tt_move(&self, board: Board) -> Option<Square> {
        TtEntry::probe(self.table, self.key(board))?.tt_move()
    }

    /// Whether the bounds of `entry` hold for a search to `depth`.
    #[inline(always)]
    fn can_use_bounds(&self, entry: TtEntry, depth: u32) -> bool {
        entry.confidence() >= self.confidence
            && (entry.depth() == depth || entry.depth() > depth && self.is_selective())
    }

    #[inline(always)]
    fn key(&self, board: Board) -> Key {
        let Key { place, check } = tt_entry::key(board);
        Key { place, check: check ^ E::KEY_SALT }
    }

    /// Whether ProbCut is on. For an evaluator without sigmas, this is known when the search is compiled.
    #[inline(always)]
    fn is_selective(&self) -> bool {
        self.evaluator.probcut_sigmas().is_some() && self.confidence < Confidence::FULL
    }

    #[inline(always)]
    fn shallow(&self) -> ShallowSearch<S, E> {
        ShallowSearch { simd: self.simd, evaluator: self.evaluator }
    }
}
