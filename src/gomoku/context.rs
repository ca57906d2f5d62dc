//! What the search gives the network besides the stones. The trainer needs the same, so that the network is trained
//! on exactly the inputs and candidate moves that it will see in play.

use smallvec::SmallVec;

use super::board::Board;
use super::network::layout::Situation;
use super::pattern::Threat;
use super::point::PointSet;
use super::{Network, Point, Position};
use crate::search::{Budget, Meter};
use crate::simd::{Backend, Tier, dispatch, enter};

pub(crate) struct PolicyContext {
    pub situation: Situation,
    /// Whether the opponent threatens a VCF.
    pub threatened: bool,
    /// The moves that a search chooses among.
    pub moves: PointSet,
    /// The points on which the side to move, and the opponent, would make an open three or a four.
    pub forcing: [SmallVec<[Point; 12]>; 2],
}

/// The context before each of `moves`, which must be passes or on empty points. There is none where a four or a VCF
/// decides the next move, since a search does not rely on the network there.
pub(crate) fn policy_contexts(
    start: &Position,
    moves: &[Option<Point>],
    network: &Network,
) -> Vec<Option<PolicyContext>> {
    let budget = Budget::unlimited();
    dispatch!(Tier::active(), |simd| {
        let mut board = Board::new(simd, start, network);
        let mut meter = budget.meter();
        // A closure here would be compiled without the tier's target features.
        let mut contexts = Vec::with_capacity(moves.len());
        for &point in moves {
            contexts.push(board.policy_context(&mut meter));
            match point {
                Some(point) => _ = board.play(point),
                None => board.pass(),
            }
        }
        contexts
    })
}

/// The network's evaluation of `position`, and the moves that a search chooses among, in the policy's order. `None`
/// where a four or a VCF decides the next move.
pub(crate) fn static_analysis(position: &Position, network: &Network) -> Option<(i32, Vec<Point>)> {
    let budget = Budget::unlimited();
    dispatch!(Tier::active(), |simd| {
        let mut board = Board::new(simd, position, network);
        let context = board.policy_context(&mut budget.meter())?;
        let evaluation = board.evaluate();
        let policy = board.policy(&evaluation, context.threatened);
        let mut moves: Vec<Point> = context.moves.iter().collect();
        moves.sort_by_cached_key(|&point| -board.policy_logit(&policy, point));
        Some((evaluation.estimate.score, moves))
    })
}

impl<S: Backend> Board<'_, S> {
    fn policy_context(&mut self, meter: &mut Meter) -> Option<PolicyContext> {
        enter!(self.simd, self.find_policy_context(meter))
    }

    #[inline(always)]
    fn find_policy_context(&mut self, meter: &mut Meter) -> Option<PolicyContext> {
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
        let forcing = self.forcing_points().map(|points| points.iter().collect());
        Some(PolicyContext { situation: self.situation(), threatened: threat.is_some(), moves, forcing })
    }
}
