//! The null-window search to the end of the game, which is exact at full confidence. Scores are in discs.
//!
//! The further a node is from the end, the more a bad first move costs it, and the more it spends on move
//! ordering: the static evaluation and the opponent's mobility, then a shallow search, and then internal
//! iterative deepening (IID), a midgame search of the node whose best move is tried first.

use super::move_picker::{BestMove, MovePicker};
use super::near_end::{NEAR_END_EMPTIES, NearEndCache, stability_cutoff};
use super::probcut::Prediction;
use super::tt_entry::{TtEntry, key};
use super::{Confidence, Midgame, Node, ShallowSearch};
use crate::othello::parameters::*;
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::search::counters::{self, Event, Routine};
use crate::search::{Halted, Meter, TranspositionTable};
use crate::simd::{Simd, enter, inline_in};

/// A node is split only after this many moves, since the second often cuts off where the first did not.
const MOVES_BEFORE_SPLIT: usize = 2;

/// What a number of replies takes from a move's ordering score, in hundredths. Each costs less than the last.
static MOBILITY_COSTS: [i32; 65] = {
    let mut costs = [0; 65];
    let mut replies = 1;
    while replies < 65 {
        costs[replies] = costs[replies - 1] + 1550 / (replies as i32 + 4);
        replies += 1;
    }
    costs
};

/// The depth of the search that predicts the result of a board with this many empty squares.
fn probcut_depth(empties: u32) -> u32 {
    empties.saturating_sub(12) / 2
}

pub(in crate::othello) struct Endgame<'a, S> {
    pub simd: S,
    pub network: &'a Network,
    pub table: &'a TranspositionTable,
    /// One for each thread.
    pub caches: &'a [NearEndCache],
    pub parallel: bool,
    pub confidence: Confidence,
}

impl<'a, S: Simd> Endgame<'a, S> {
    /// A null-window search: whether `board` scores more than `alpha` with best play.
    #[inline(always)]
    pub fn null_window(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        if board.empties().len() > NEAR_END_EMPTIES {
            // Scores are even, so "more than 2" and "more than 3" are the same question. An odd alpha is kept.
            return self.null_window_with_tt(meter, board, alpha | 1);
        }
        let thread = if self.parallel { rayon::current_thread_index().unwrap_or(0) } else { 0 };
        let (score, nodes) = self.caches[thread].null_window(self.simd, board, alpha);
        meter.count(nodes);
        Ok(score)
    }

    /// `alpha` is odd, so no score equals it, and a child's bound is just `-alpha`.
    fn null_window_with_tt(&self, meter: &mut Meter, board: Board, alpha: i32) -> Result<i32, Halted> {
        let simd = self.simd;
        enter!(simd, {
            meter.visit()?;
            let empties = board.empties().len();
            let _node = counters::enter_node(Routine::Endgame, empties);
            let key = key(board);
            self.table.prefetch(key);

            // Step 1. Stability cutoff.
            if let Some(upper_bound) = stability_cutoff(simd, board, alpha) {
                return Ok(upper_bound);
            }

            // Step 2. Score a finished game, or pass.
            let mut legal = board.legal_moves_on(simd);
            if legal.is_empty() {
                if board.pass().legal_moves_on(simd).is_empty() {
                    return Ok(board.final_score());
                }
                return Ok(-self.null_window_with_tt(meter, board.pass(), -alpha)?);
            }

            // Step 3. Probe the TT, for a cutoff or a move. Making the node first gives the prefetch time.
            let node = Node::new(simd, board);
            let probed = TtEntry::probe(self.table, key);
            counters::count(Event::TtProbe { hit: probed.is_some() });
            let mut tt_move = probed.and_then(TtEntry::tt_move);
            let entry = match probed {
                Some(entry) if entry.confidence() >= self.confidence => {
                    if let Some(score) = entry.cutoff(alpha) {
                        return Ok(score);
                    }
                    entry.with_confidence(self.confidence)
                }
                _ => TtEntry::new(empties, self.confidence, tt_move),
            };

            // Step 4. Enhanced transposition cutoff.
            if empties >= etc_empties()
                && let Some(best) = self.enhanced_transposition_cutoff(board, legal, alpha)
            {
                entry.with_result(alpha, best).store(self.table, key);
                return Ok(best.score);
            }

            // Step 5. ProbCut.
            let midgame_alpha = Score::from_discs(alpha).0;
            if self.confidence < Confidence::FULL {
                let depth = probcut_depth(empties);
                let margin = self.confidence.margin(self.network.sigmas.endgame_sigma(empties, depth));
                match self.midgame().predict(meter, &node, depth, midgame_alpha, margin)? {
                    Some(Prediction::FailHigh) => return Ok(alpha + 1),
                    Some(Prediction::FailLow) => return Ok(alpha - 1),
                    None => {}
                }
            }

            // Step 6. Internal iterative deepening. Only a search that fails high has a move to offer.
            if tt_move.is_none() && empties >= iid_empties() && alpha.abs() < iid_max_alpha() {
                let midgame = self.midgame();
                if midgame.null_window(meter, &node, empties - iid_reduction(), midgame_alpha)?
                    > midgame_alpha
                {
                    tt_move = midgame.tt_move(board);
                }
            }

            // Step 7. Search the TT move, before spending anything on ordering the others.
            let search_move =
                |meter: &mut Meter, _, child| inline_in!(simd, Ok(-self.null_window(meter, child, -alpha)?));
            let mut best = BestMove::NONE;
            let mut searched = 0;
            if let Some(square) = tt_move
                && legal.contains(square)
            {
                best = BestMove { score: search_move(meter, square, board.play_on(simd, square))?, square };
                legal = legal ^ square.into();
                searched = 1;
            }

            // Step 8. Order the other moves and search them, on several threads after the first few (YBWC).
            if best.score > alpha {
                counters::count(Event::Cutoff { first_move: true });
            } else {
                let mut moves = MovePicker::default();
                self.score_moves(meter, &mut moves, &node, legal, midgame_alpha)?;
                let may_split = self.parallel && empties >= split_empties();
                let split_after =
                    if may_split { MOVES_BEFORE_SPLIT - searched } else { MovePicker::NEVER_SPLIT };
                best = moves.search(meter, alpha, best, split_after, search_move)?;
            }

            // Step 9. Store the result.
            entry.with_result(alpha, best).store(self.table, key);
            Ok(best.score)
        })
    }

    /// Enhanced transposition cutoff (ETC): a move whose child's TT entry already shows that it beats `alpha`.
    #[inline(always)]
    fn enhanced_transposition_cutoff(&self, board: Board, legal: Bitboard, alpha: i32) -> Option<BestMove> {
        for square in legal {
            self.table.prefetch(key(board.play_on(self.simd, square)));
        }
        for square in legal {
            if let Some(entry) = TtEntry::probe(self.table, key(board.play_on(self.simd, square)))
                && -entry.upper_bound() > alpha
                && entry.confidence() >= self.confidence
            {
                return Some(BestMove { score: -entry.upper_bound(), square });
            }
        }
        None
    }

    /// Adds the `legal` moves to `moves`, scored by the network and by the opponent's mobility. Here, `alpha` is
    /// in hundredths.
    #[inline(always)]
    fn score_moves(
        &self,
        meter: &mut Meter,
        moves: &mut MovePicker,
        node: &Node<&'a Network>,
        legal: Bitboard,
        alpha: i32,
    ) -> Result<(), Halted> {
        let shallow = ShallowSearch { simd: self.simd, evaluator: self.network };
        let empties = node.board.empties().len();
        let plies = (empties + shallow_empties_per_ply()).saturating_sub(shallow_empties())
            / shallow_empties_per_ply();
        let depth = if legal.len() > 1 { plies.min(max_shallow_depth()) } else { 0 };
        for square in legal {
            let child = node.play(self.simd, square);
            let replies = child.board.legal_moves_on(self.simd);
            let lead = shallow.score_move(meter, &child, depth, alpha)? - alpha;
            // Any move that beats alpha will do, so a lead over it counts only for half.
            let score = lead.min(lead / 2);
            let potential_replies = child.board.opponent().grown() & child.board.empties();
            let cost = MOBILITY_COSTS[replies.len() as usize]
                + corner_mobility_weight() * (replies & Bitboard::CORNERS).len() as i32
                + potential_mobility_weight() * potential_replies.len() as i32;
            moves.push(square, child.board, score - cost);
        }
        Ok(())
    }

    pub fn tt_move(&self, board: Board) -> Option<Square> {
        TtEntry::probe(self.table, key(board))?.tt_move()
    }

    /// The search for ProbCut and IID.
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
