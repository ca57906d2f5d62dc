//! What the solver spends on each move of a node. The ordering network is trained on this.

use std::io;

use super::{Confidence, Effort, Endgame, NearEndCache, Node};
use crate::othello::ordering::OrderingNetwork;
use crate::othello::ordering::features::{Lead, MoveFeatures, Outlook, Parent};
use crate::othello::{Board, Network, Score, Square};
use crate::search::{Budget, Halted, Limits, TranspositionTable};
use crate::simd::{Simd, Tier, dispatch};

/// Small, since it is cleared for every move.
const TABLE_BYTES: usize = 128 << 10;

/// The result of a move's null-window search, and its cost.
#[derive(Clone, Copy)]
pub(crate) struct MoveCost {
    pub fails_high: bool,
    pub nodes: u64,
}

/// A solver for one thread, which forgets all between one move and the next.
pub(crate) struct CostMeter<'a> {
    ordering: &'a OrderingNetwork,
    limits: &'a Limits,
    table: TranspositionTable,
    cache: [NearEndCache; 1],
}

impl<'a> CostMeter<'a> {
    pub fn new(ordering: &'a OrderingNetwork, limits: &'a Limits) -> io::Result<Self> {
        let table = TranspositionTable::new(TABLE_BYTES)?;
        Ok(CostMeter { ordering, limits, table, cache: [NearEndCache::empty()] })
    }

    /// Searches whether the move to `child` beats `alpha`, which is odd.
    pub fn measure(&mut self, child: Board, alpha: i32) -> Result<MoveCost, Halted> {
        self.cache[0].clear();
        if child.empties().len() > super::NEAR_END_EMPTIES {
            self.table.clear();
            self.table.begin_search();
        }
        let budget = Budget::new(self.limits);
        let lead = child.evaluate(Network::built_in()).0 + Score::from_discs(alpha).0;
        let score = dispatch!(Tier::active(), |simd| {
            self.search(simd).null_window(&mut budget.meter(), child, -alpha, lead)
        })?;
        Ok(MoveCost { fails_high: -score > alpha, nodes: budget.nodes() })
    }

    /// What the solver would see, with this `effort`, of the move on `square`, which must be legal.
    pub fn features(
        &self,
        board: Board,
        square: Square,
        alpha: i32,
        effort: Effort,
    ) -> Result<MoveFeatures, Halted> {
        dispatch!(Tier::active(), |simd| {
            let child = board.play_on(simd, square);
            let mut outlook = Outlook::default();
            if effort != Effort::BoardOnly {
                let node = Node::new(simd, child);
                let lead = -node.static_eval(simd, Network::built_in()) - Score::from_discs(alpha).0;
                outlook.lead = Lead::Static(lead);
                if let Effort::Lookahead { depth } = effort {
                    let budget = Budget::new(self.limits);
                    outlook = self.search(simd).look_ahead(&mut budget.meter(), &node, alpha, lead, depth)?;
                }
            }
            Ok(Parent::new(board, alpha).features(square, child, child.legal_moves_on(simd), outlook))
        })
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S) -> Endgame<'_, S> {
        Endgame {
            simd,
            network: Network::built_in(),
            ordering: self.ordering,
            table: &self.table,
            caches: &self.cache,
            parallel: false,
            confidence: Confidence::FULL,
        }
    }
}
