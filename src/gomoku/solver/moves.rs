//! Move generation for a VCT: the attacker's threats and the defender's replies.

use smallvec::SmallVec;

use super::Solver;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::{Point, PointSet};
use crate::search::Halted;
use crate::simd::{Backend, enter};

#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// How far its policy logit lies below the highest.
    pub gap: i32,
}

/// The highest policy logit first.
pub type Candidates = SmallVec<[Candidate; 32]>;

impl<S: Backend> Solver<'_, S> {
    /// The attacker's threats. Neither side may have a four.
    #[inline(always)]
    pub(super) fn attacks(&mut self) -> Result<Candidates, Halted> {
        let mut points = self.board.points(self.attacker, Threat::OpenThree);
        let threat = self.board.vcf_threat(&mut self.meter)?;
        // Against an open three, only a four or a block keeps the attack alive.
        if let Some(threat) = &threat {
            points &= threat.defences;
        }
        Ok(self.ordered(&points, threat.is_some()))
    }

    /// The moves that could save the defender, or `None` if nothing threatens it.
    #[inline(always)]
    pub(super) fn defences(&mut self) -> Result<Option<Candidates>, Halted> {
        if self.board.count(!self.attacker, Threat::Five) > 0 {
            return Ok(None);
        }
        if let Some(blocks) = self.blocks() {
            return Ok(Some(blocks));
        }
        let Some(threat) = self.board.vcf_threat(&mut self.meter)? else { return Ok(None) };
        Ok(Some(self.ordered(&threat.defences, true)))
    }

    /// If the other side has a four: the move that stops it, if one does.
    #[inline(always)]
    pub(super) fn blocks(&mut self) -> Option<Candidates> {
        let other = !self.board.turn();
        match self.board.count(other, Threat::Five) {
            0 => None,
            1 => Some(self.ordered(&self.board.points(other, Threat::Five), true)),
            _ => Some(Candidates::new()),
        }
    }

    /// The legal moves among `points`, in the policy's order.
    fn ordered(&mut self, points: &PointSet, threatened: bool) -> Candidates {
        enter!(self.board.simd, {
            let mut moves = Candidates::new();
            for point in points.iter() {
                if !self.board.is_forbidden(point) {
                    moves.push(Candidate { point, gap: 0 });
                }
            }
            if moves.len() > 1 {
                let policy = self.board.policy(threatened);
                for candidate in &mut moves {
                    candidate.gap = -self.board.policy_logit(&policy, candidate.point);
                }
                rank(&mut moves);
            }
            moves
        })
    }
}

/// Puts the highest policy logit first, with a gap of 0.
fn rank(moves: &mut [Candidate]) {
    moves.sort_by_key(|candidate| candidate.gap);
    let least = moves[0].gap;
    for candidate in moves {
        candidate.gap -= least;
    }
}
