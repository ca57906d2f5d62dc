//! Move ordering for the search to the end.
//!
//! The [ordering network](crate::othello::ordering) scores every move. The larger a node's subtree is expected to be,
//! the more it is told about each: nothing but the board, then the static evaluation, and then a look some plies ahead.

use super::move_picker::MovePicker;
use super::{Endgame, Node, ShallowSearch};
use crate::othello::ordering::features::{Lead, Outlook, Parent};
use crate::othello::parameters::*;
use crate::othello::{Bitboard, Board, Network, Score, Square};
use crate::search::{Halted, Meter};
use crate::simd::{Simd, enter};

/// Added to the score of a move that was worth a look ahead, to keep it before those that were not.
const CANDIDATE_BONUS: i32 = 1 << 20;

/// What a number of replies takes from a move's merit, in hundredths. Each costs less than the last.
static MOBILITY_COSTS: [i32; 65] = {
    let mut costs = [0; 65];
    let mut replies = 1;
    while replies < 65 {
        costs[replies] = costs[replies - 1] + 1550 / (replies as i32 + 4);
        replies += 1;
    }
    costs
};

/// How much a node finds out about its moves before it orders them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    BoardOnly,
    StaticEvaluation,
    /// The likeliest moves are searched to this depth, and their breadth is counted.
    Lookahead {
        depth: u32,
    },
}

impl Effort {
    /// What pays at a node with this `lead` over alpha.
    #[inline(always)]
    pub fn at(empties: u32, lead: i32) -> Effort {
        let size = subtree_size(empties, lead);
        if size >= lookahead_empties() && lead > -all_node_deficit() {
            let depth = 1 + (size - lookahead_empties()) / empties_per_lookahead_ply();
            Effort::Lookahead { depth: depth.min(max_lookahead_depth()) }
        } else if is_lopsided(empties, lead) {
            Effort::BoardOnly
        } else {
            Effort::StaticEvaluation
        }
    }
}

/// The empty squares of a node with no lead whose subtree is as large as that of one with this `lead`.
#[inline(always)]
pub(super) fn subtree_size(empties: u32, lead: i32) -> u32 {
    empties.saturating_sub(lead.unsigned_abs() / lead_per_empty())
}

/// Whether a node with this `lead` over alpha is so sure of its result that the evaluator has no more to tell.
#[inline(always)]
pub(super) fn is_lopsided(empties: u32, lead: i32) -> bool {
    lead.abs() >= lopsided_lead() + lopsided_lead_per_empty() * (empties as i32 - 11)
}

impl<'a, S: Simd> Endgame<'a, S> {
    /// Adds the `legal` moves of a node whose own lead is `lead` to `moves`, each with its ordering score and lead.
    #[inline(always)]
    pub(super) fn score_moves(
        &self,
        meter: &mut Meter,
        moves: &mut MovePicker,
        board: Board,
        legal: Bitboard,
        alpha: i32,
        lead: i32,
    ) -> Result<(), Halted> {
        let simd = self.simd;
        let parent = Parent::new(board, alpha);
        let effort = Effort::at(board.empties().len(), lead);
        let node = (effort != Effort::BoardOnly).then(
            #[inline(always)]
            || Node::new(simd, board),
        );
        meter.count(legal.len().into());

        // Step 1. Score every move.
        let mut highest = i32::MIN;
        for square in legal {
            let child = board.play_on(simd, square);
            self.prefetch(child);
            let (lead, seen) = match &node {
                None => (lead, Lead::Unknown),
                Some(node) => {
                    let score = -node.child(simd, square, child).static_eval(simd, self.network);
                    let lead = score - Score::from_discs(alpha).0;
                    (lead, Lead::Static(lead))
                }
            };
            let outlook = Outlook { lead: seen, breadth: None };
            let score = self.score_move(&parent, square, child, outlook);
            highest = highest.max(score);
            moves.push_with_lead(square, child, score, lead);
        }

        // Step 2. Look ahead from those that score nearly the highest, and score them again.
        if let (Effort::Lookahead { depth }, Some(node)) = (effort, &node) {
            // The scores spread out as the merit counts for more.
            let margin = candidate_margin() * (board.empties().len().min(21) as i32 - 10);
            self.score_again(meter, moves, node, alpha, depth, highest - margin)?;
        }
        Ok(())
    }

    #[inline(always)]
    fn score_move(&self, parent: &Parent, square: Square, child: Board, outlook: Outlook) -> i32 {
        let replies = child.legal_moves_on(self.simd);
        let features = parent.features(square, child, replies, outlook);
        self.ordering.score(self.simd, features) + merit(child, replies, outlook.lead)
    }

    /// Gives the moves that score `least` or more a score that knows what lies `depth` plies ahead.
    fn score_again(
        &self,
        meter: &mut Meter,
        moves: &mut MovePicker,
        node: &Node<&'a Network>,
        alpha: i32,
        depth: u32,
        least: i32,
    ) -> Result<(), Halted> {
        let simd = self.simd;
        enter!(simd, {
            let moves = moves.as_mut_slice();
            if moves.iter().filter(|mv| mv.ordering_score() >= least).count() < 2 {
                return Ok(());
            }
            let parent = Parent::new(node.board, alpha);
            for mv in moves {
                if mv.ordering_score() >= least {
                    let child = node.child(simd, mv.square(), mv.board);
                    let outlook = self.look_ahead(meter, &child, alpha, mv.lead, depth)?;
                    mv.set_ordering_score(
                        CANDIDATE_BONUS + self.score_move(&parent, mv.square(), mv.board, outlook),
                    );
                }
            }
            Ok(())
        })
    }

    /// The outlook of the move to `child`, whose static evaluation beats `alpha` by `static_lead`.
    #[inline(always)]
    pub(super) fn look_ahead(
        &self,
        meter: &mut Meter,
        child: &Node<&'a Network>,
        alpha: i32,
        static_lead: i32,
        depth: u32,
    ) -> Result<Outlook, Halted> {
        let mut lead = Lead::Static(static_lead);
        if depth > 0 {
            let alpha = Score::from_discs(alpha).0;
            let shallow = ShallowSearch { simd: self.simd, evaluator: self.network };
            lead = Lead::Searched(shallow.score_move(meter, child, depth, alpha)? - alpha);
        }
        Ok(Outlook { lead, breadth: Some(breadth(self.simd, child.board)) })
    }
}

/// The sum, over the moves of `board`, of a cost that grows with the fewest moves that the answer to each can leave.
#[inline(always)]
fn breadth<S: Simd>(simd: S, board: Board) -> u32 {
    let mut breadth = 0;
    for square in board.legal_moves_on(simd) {
        breadth += breadth_after_best_answer(simd, board.play_on(simd, square));
    }
    if breadth == 0 { breadth_after_best_answer(simd, board.pass()) } else { breadth }
}

#[inline(always)]
fn breadth_after_best_answer<S: Simd>(simd: S, board: Board) -> u32 {
    /// Having no answer is as bad as leaving this many moves.
    const MOST: u32 = 12;
    let mut fewest = MOST;
    for square in board.legal_moves_on(simd) {
        let left = board.play_on(simd, square).legal_moves_on(simd);
        fewest = fewest.min(left.len() + (left & Bitboard::CORNERS).len());
    }
    (fewest + 1) * (fewest + 8) / 2
}

/// The evaluator's view of the move to `child`, which is added to the network's.
///
/// The network has seen few large subtrees, and each of those alone. In a real search a larger lead also leaves bounds
/// that other searches can use, so this counts for more the further the end is.
#[inline(always)]
fn merit(child: Board, replies: Bitboard, lead: Lead) -> i32 {
    let (Lead::Static(lead) | Lead::Searched(lead)) = lead else { return 0 };
    let potential_replies = child.opponent().grown() & child.empties();
    let cost = MOBILITY_COSTS[replies.len() as usize]
        + corner_mobility_weight() * (replies & Bitboard::CORNERS).len() as i32
        + potential_mobility_weight() * potential_replies.len() as i32;
    let weight = merit_weight() * (child.empties().len().min(20) as i32 - 9);
    (lead.min(lead * lead_weight() / 16) - cost) * weight / 16
}
