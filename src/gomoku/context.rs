//! What the search gives the network besides the stones. The trainer needs the same, so that the network is trained
//! on exactly the inputs and candidate moves that it will see in play.

use super::board::Board;
use super::network::layout::Situation;
use super::pattern::Threat;
use super::point::PointSet;
use super::{Network, Point, Position};
use crate::search::{Budget, Limits, Meter};
use crate::simd::{Backend, Tier, dispatch};

pub(crate) struct PolicyContext {
    pub situation: Situation,
    /// Whether the opponent threatens a VCF.
    pub threatened: bool,
    /// The moves that a search chooses among.
    pub moves: PointSet,
}

/// The context before each of `moves`, which must be on empty points. There is none where a four or a VCF decides the
/// next move, since a search does not rely on the network there.
pub(crate) fn policy_contexts(
    start: &Position,
    moves: &[Point],
    network: &Network,
) -> Vec<Option<PolicyContext>> {
    let limits = Limits::default();
    let budget = Budget::new(&limits);
    dispatch!(Tier::active(), |simd| {
        let mut board = Board::new(simd, start, network);
        let mut meter = budget.meter();
        // A closure here would be compiled without the tier's target features.
        let mut contexts = Vec::with_capacity(moves.len());
        for &point in moves {
            contexts.push(board.policy_context(&mut meter));
            board.play(point);
        }
        contexts
    })
}

impl<S: Backend> Board<'_, S> {
    pub fn policy_context(&mut self, meter: &mut Meter) -> Option<PolicyContext> {
        let fours = self.count(self.turn(), Threat::Five) + self.count(!self.turn(), Threat::Five);
        if fours > 0 || self.quick_vcf(meter).ok()?.is_some() {
            return None;
        }
        let threat = self.vcf_threat(meter).ok()?;
        let points = match &threat {
            Some(threat) => threat.defences,
            None => self.candidate_points(),
        };
        let moves = points.iter().filter(|&point| !self.is_forbidden(point)).collect();
        Some(PolicyContext { situation: self.situation(), threatened: threat.is_some(), moves })
    }
}
