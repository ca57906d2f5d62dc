//! The moves that each side may try.

use smallvec::SmallVec;

use super::Solver;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::{Point, PointSet};
use crate::search::Halted;
use crate::simd::{Backend, enter};

#[derive(Clone, Copy)]
pub struct Candidate {
    pub point: Point,
    /// How much less promising it is than the most promising.
    pub gap: i32,
}

/// The most promising first.
pub type Candidates = SmallVec<[Candidate; 32]>;

impl<S: Backend> Solver<'_, S> {
    /// The attacker's threats. Neither side may have a four.
    #[inline(always)]
    pub(super) fn attacks(&mut self) -> Result<Candidates, Halted> {
        let mut points = self.board.points(self.attacker, Threat::OpenThree);
        let danger = self.board.vcf_threat(&mut self.meter)?;
        // Against an open three, only a four or a block keeps the attack alive.
        if let Some(danger) = &danger {
            points &= danger.defences;
        }
        Ok(self.ordered(&points, danger.is_some()))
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
        Ok(self.board.vcf_threat(&mut self.meter)?.map(|danger| self.ordered(&danger.defences, true)))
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

    /// The allowed moves among `points`.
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

/// Puts the most promising first, with a gap of 0.
fn rank(moves: &mut [Candidate]) {
    moves.sort_by_key(|candidate| candidate.gap);
    let least = moves[0].gap;
    moves.iter_mut().for_each(|candidate| candidate.gap -= least);
}
