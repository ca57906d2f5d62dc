//! The null-window search to the end of the game, which is exact at full confidence.
//!
//! A proof must answer every move of the losing side, however bad, so most of its nodes are *lopsided*: one side leads
//! by tens of discs, and the subtree is small. Each node is therefore handed its *lead*, a guess at how far it beats
//! alpha, in hundredths of a disc. The lead decides how much the node spends before its first move, and never its result.
//!
//! Inside, scores are in hundredths too, which leaves room to tell a proof from a guess. A proved bound is a whole number
//! of discs, and one that rests on ProbCut is a hundredth from alpha:
//!
//! ```text
//!     proved fail low  …  guessed fail low   alpha   guessed fail high  …  proved fail high
//!            400                499           500          501                   600
//! ```
//!
//! A node takes its moves' highest score, so it gets a guess just when it relies on one. What a selective search has
//! proved on its way, the exact search need not prove again.

use super::endgame_ordering::{is_lopsided, subtree_size};
use super::move_picker::{BestMove, MovePicker, ScoredMove};
use super::near_end::{
    LOPSIDED_NEAR_END_EMPTIES, NEAR_END_EMPTIES, NearEndCache, NodeType, stability_cutoff,
};
use super::probcut::Prediction;
use super::tt_entry::{TtEntry, is_guess, key};
use super::{Confidence, INFINITY, Midgame, Node};
use crate::othello::ordering::OrderingNetwork;
use crate::othello::parameters::*;
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::search::counters::{self, Event, Routine};
use crate::search::{Halted, Meter, TranspositionTable};
use crate::simd::{Simd, enter, inline_in};

const DISC: i32 = Score::from_discs(1).0;

/// The depth of the search that predicts the result of a board with this many empty squares.
fn probcut_depth(empties: u32) -> u32 {
    empties.saturating_sub(10) / 2
}

/// A `bound` from the TT as the result of a search at `alpha`: a guess stays a guess.
#[inline(always)]
fn for_alpha(bound: i32, alpha: i32) -> i32 {
    if is_guess(bound) { alpha + (bound - alpha).signum() } else { bound }
}

pub(in crate::othello) struct Endgame<'a, S> {
    pub simd: S,
    pub network: &'a Network,
    pub ordering: &'a OrderingNetwork,
    pub table: &'a TranspositionTable,
    /// One for each thread.
    pub caches: &'a [NearEndCache],
    pub parallel: bool,
    pub confidence: Confidence,
}

impl<'a, S: Simd> Endgame<'a, S> {
    /// A null-window search: whether `board` scores more than `alpha` with best play. Those two are in discs.
    pub fn null_window(&self, meter: &mut Meter, board: Board, alpha: i32, lead: i32) -> Result<i32, Halted> {
        // Scores are even, so "more than 2" and "more than 3" are the same question. An odd alpha is kept.
        let alpha = alpha | 1;
        let score = enter!(self.simd, self.search(meter, board, DISC * alpha, lead))?;
        Ok(if is_guess(score) { alpha + (score - DISC * alpha).signum() } else { score / DISC })
    }

    #[inline(always)]
    fn search(&self, meter: &mut Meter, board: Board, alpha: i32, lead: i32) -> Result<i32, Halted> {
        let empties = board.empties().len();
        // A selective search has a quicker way with a lopsided node: ProbCut.
        let is_near_end = empties <= NEAR_END_EMPTIES
            || empties <= LOPSIDED_NEAR_END_EMPTIES
                && self.confidence == Confidence::FULL
                && is_lopsided(empties, lead);
        if !is_near_end {
            return self.null_window_with_tt(meter, board, alpha, lead);
        }
        let thread = if self.parallel { rayon::current_thread_index().unwrap_or(0) } else { 0 };
        let (score, nodes) = self.caches[thread].null_window(
            self.simd,
            self.ordering,
            board,
            alpha / DISC,
            NodeType::expected(lead),
        );
        meter.count(nodes);
        Ok(DISC * score)
    }

    /// `alpha` is an odd number of discs, so no score equals it, and a child's bound is just `-alpha`.
    fn null_window_with_tt(
        &self,
        meter: &mut Meter,
        board: Board,
        alpha: i32,
        lead: i32,
    ) -> Result<i32, Halted> {
        let simd = self.simd;
        enter!(simd, {
            meter.visit()?;
            let empties = board.empties().len();
            let _node = counters::enter_node(Routine::Endgame, empties);
            let key = key(board);
            self.table.prefetch(key);

            // Step 1. Stability cutoff.
            if let Some(upper_bound) = stability_cutoff(simd, board, alpha / DISC) {
                return Ok(DISC * upper_bound);
            }

            // Step 2. Score a finished game, or pass.
            let mut legal = board.legal_moves_on(simd);
            if legal.is_empty() {
                if board.pass().legal_moves_on(simd).is_empty() {
                    return Ok(DISC * board.final_score());
                }
                return Ok(-self.null_window_with_tt(meter, board.pass(), -alpha, -lead)?);
            }

            // Step 3. Probe the TT, for a cutoff or a move.
            let probed = TtEntry::probe(self.table, key);
            counters::count(Event::TtProbe { hit: probed.is_some() });
            let tt_move = probed.and_then(TtEntry::tt_move);
            let entry =
                probed.unwrap_or(TtEntry::new(empties, self.confidence, None)).trusted_at(self.confidence);
            if let Some(score) = entry.cutoff(alpha) {
                return Ok(for_alpha(score, alpha));
            }

            // A guess that is not trusted for a result is still good enough for planning the work.
            let is_expected_to_fail_low = lead < 0 || probed.is_some_and(|entry| entry.upper_bound() < alpha);

            // Step 4. Enhanced transposition cutoff, unless no move is expected to fail high.
            let may_fail_high = lead > -all_node_deficit();
            if may_fail_high
                && empties >= etc_empties() + if is_lopsided(empties - 1, lead) { 2 } else { 0 }
                && let Some(best) = self.enhanced_transposition_cutoff(board, legal, alpha)
            {
                entry.with_endgame_result(alpha, best).store(self.table, key);
                return Ok(best.score);
            }

            // Step 5. ProbCut.
            if self.confidence < Confidence::FULL {
                let depth = probcut_depth(empties);
                let margin = self.confidence.margin(self.network.sigmas.endgame_sigma(empties, depth));
                match self.midgame().predict(meter, &Node::new(simd, board), depth, alpha, margin)? {
                    Some(Prediction::FailHigh) => return Ok(alpha + 1),
                    Some(Prediction::FailLow) => return Ok(alpha - 1),
                    None => {}
                }
            }

            // Step 6. Search the TT move, before spending anything on ordering the others.
            let mut best = BestMove::NONE;
            if let Some(square) = tt_move
                && legal.contains(square)
            {
                best = BestMove {
                    score: -self.search(meter, board.play_on(simd, square), -alpha, -lead)?,
                    square,
                };
                legal = legal ^ square.into();
            }

            // Step 7. Order the other moves and search them, on several threads after the first (YBWC).
            if best.score > alpha {
                counters::count(Event::Cutoff { first_move: true });
            } else {
                let mut moves = MovePicker::default();
                if lead < 0 && is_lopsided(empties, lead) {
                    // Every move will have to be searched, so their order does not matter.
                    for square in legal {
                        let child = board.play_on(simd, square);
                        self.prefetch(child);
                        moves.push_with_lead(square, child, 0, lead);
                    }
                } else {
                    self.score_moves(meter, &mut moves, board, legal, alpha / DISC, lead)?;
                }
                let split_after = if !self.parallel || subtree_size(empties, lead) < split_empties() {
                    MovePicker::NEVER_SPLIT
                } else if best.score > -INFINITY || is_expected_to_fail_low {
                    // The eldest brother has been searched, or else there is no cutoff to wait for.
                    0
                } else {
                    1
                };
                let search_move = |meter: &mut Meter, mv: ScoredMove| {
                    inline_in!(simd, Ok(-self.search(meter, mv.board, -alpha, -mv.lead)?))
                };
                best = moves.search(meter, alpha, best, split_after, search_move)?;
            }

            // Step 8. Store the result.
            entry.with_endgame_result(alpha, best).store(self.table, key);
            Ok(best.score)
        })
    }

    /// Starts loading the TT's bucket for `board`, if its search is sure to read that.
    #[inline(always)]
    pub(super) fn prefetch(&self, board: Board) {
        if board.empties().len() > LOPSIDED_NEAR_END_EMPTIES {
            self.table.prefetch(key(board));
        }
    }

    /// Enhanced transposition cutoff (ETC): a move whose child's TT entry already shows that it beats `alpha`.
    #[inline(always)]
    fn enhanced_transposition_cutoff(&self, board: Board, legal: Bitboard, alpha: i32) -> Option<BestMove> {
        for square in legal {
            self.table.prefetch(key(board.play_on(self.simd, square)));
        }
        for square in legal {
            if let Some(entry) = TtEntry::probe(self.table, key(board.play_on(self.simd, square)))
                && let score = -entry.trusted_at(self.confidence).upper_bound()
                && score > alpha
            {
                return Some(BestMove { score: for_alpha(score, alpha), square });
            }
        }
        None
    }

    pub fn tt_move(&self, board: Board) -> Option<Square> {
        TtEntry::probe(self.table, key(board))?.tt_move()
    }

    /// The search for ProbCut.
    #[inline(always)]
    fn midgame(&self) -> Midgame<'a, S, &'a Network> {
        Midgame {
            simd: self.simd,
            evaluator: self.network,
            table: self.table,
            parallel: self.parallel,
            confidence: Confidence::LEAST,
        }
    }
}
