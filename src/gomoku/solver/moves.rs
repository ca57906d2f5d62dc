//! Move generation for a VCT: the attacker's threats and the defender's replies.

use smallvec::SmallVec;

use super::Solver;
use crate::gomoku::network::UNLIKELY_GAP;
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::{INDICES, Point, PointSet};
use crate::gomoku::tables::Choice;
use crate::gomoku::vcf::VcfThreat;
use crate::search::Halted;
use crate::simd::{Backend, enter};

/// Keeps the shortlists of attacks apart from those of all moves.
const SALT: u64 = 0x7412_ee50_9e37_79b9;

/// Which moves the attacker tries. One that turns out to threaten no VCF fails at once.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attacks {
    /// Those that make an open three or a four.
    ThreesAndFours,
    /// Also those that prepare a four or stop one of the defender's, if a quick search finds the VCF that they threaten.
    /// This finds nearly every win, in a fraction of the nodes.
    Likely,
    /// Every move that threatens any VCF.
    All,
}

#[derive(Clone, Copy)]
struct Candidate {
    /// How far its ordering score lies below the highest.
    gap: i32,
    point: Point,
}

/// A position's moves, of which some may be forbidden.
#[derive(Default)]
pub struct Candidates {
    /// The policy's shortlist, the highest ordering score last.
    listed: SmallVec<[Candidate; 32]>,
    unlisted: PointSet,
    /// How many there are in all.
    pub count: usize,
    /// The static evaluation. A forced move is not worth one.
    pub score: Option<i32>,
}

impl Candidates {
    /// The gap of the next move, if there is one.
    #[inline(always)]
    pub fn next_gap(&self) -> Option<i32> {
        (self.count > 0).then(|| self.listed.last().map_or(UNLIKELY_GAP, |next| next.gap))
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Point> {
        self.count = self.count.checked_sub(1)?;
        self.listed.pop().map(|next| next.point).or_else(|| self.unlisted.pop())
    }

    /// The points of the next few moves.
    #[inline(always)]
    pub fn foremost(&self) -> impl Iterator<Item = Point> {
        self.listed.iter().rev().take(4).map(|candidate| candidate.point)
    }
}

impl<S: Backend> Solver<'_, '_, S> {
    /// The attacker's moves among `allowed`. Neither side may have a four.
    #[inline(always)]
    pub(super) fn attacks(&mut self, allowed: Option<&PointSet>) -> Result<Candidates, Halted> {
        let mut points = self.attack_points();
        // Against the defender's own VCF, only a four or a block keeps the attack alive.
        let threat = self.board.vcf_threat(self.meter)?;
        if let Some(threat) = &threat {
            points &= threat.defences;
        }
        Ok(self.ordered(&points, allowed, threat.is_some()))
    }

    #[inline(always)]
    pub(super) fn attack_points(&self) -> PointSet {
        let board = &*self.board;
        if self.attacks == Attacks::ThreesAndFours {
            return board.points(self.attacker, Threat::OpenThree);
        }
        // With no four to begin it, a VCF must begin with one that the move prepares.
        if board.points(self.attacker, Threat::Four).is_empty() {
            return board.points(self.attacker, Threat::Three);
        }
        if self.attacks == Attacks::All {
            return board.position.stones.empties();
        }
        let mut points = board.points(self.attacker, Threat::Quiet);
        points |= board.points(!self.attacker, Threat::Four);
        points
    }

    /// The VCF that the defender, who is to move, must stop. Neither side may have a four.
    #[inline(always)]
    pub(super) fn threat(&mut self) -> Result<Option<VcfThreat>, Halted> {
        let max_plies = self.max_plies().saturating_sub(1);
        let is_complete = self.attacks == Attacks::All;
        let (meter, table) = (&mut *self.meter, self.tables.tt);
        self.board.threat_by(
            #[inline(always)]
            |board| match board.quick_vcf_within(meter, max_plies)? {
                None if is_complete => board.complete_vcf(meter, table, max_plies),
                found => Ok(found),
            },
        )
    }

    /// If the other side has a four: the move that stops it, if one does and is `allowed`.
    #[inline(always)]
    pub(super) fn blocks(&mut self, allowed: Option<&PointSet>) -> Option<Candidates> {
        let other = !self.board.turn();
        match self.board.count(other, Threat::Five) {
            0 => None,
            1 => Some(self.ordered(&self.board.points(other, Threat::Five), allowed, true)),
            _ => Some(Candidates::default()),
        }
    }

    /// Those of `points` that are `allowed`, by policy logit and countermove.
    pub(super) fn ordered(
        &mut self,
        points: &PointSet,
        allowed: Option<&PointSet>,
        threatened: bool,
    ) -> Candidates {
        enter!(self.board.simd, {
            let mut unlisted = *points;
            if let Some(allowed) = allowed {
                unlisted &= *allowed;
            }
            let count = unlisted.len();
            if count < 2 {
                let listed = unlisted.pop().map(|point| Candidate { gap: 0, point }).into_iter().collect();
                return Candidates { listed, unlisted, count, score: None };
            }

            let mover = self.board.turn();
            let is_attacker = mover == self.attacker;
            // The defences are those of the main search, and so is their shortlist.
            let salt = if is_attacker { SALT.wrapping_mul(1 + self.attacks as u64) } else { 0 };
            let (estimate, evaluation) = self.tables.estimate(self.board);
            let shortlist =
                self.tables.shortlist(self.board, evaluation.as_ref(), &Choice { points, salt, threatened });
            let countermove = self.board.recent[0].and_then(|defence| self.countermoves[defence.index()]);
            let mut listed = SmallVec::new();
            for (point, mut gap) in shortlist.moves() {
                if is_attacker {
                    gap += quiet_attack_penalty()
                        * i32::from(!self.board.makes(mover, point, Threat::OpenThree));
                    gap -= countermove_bonus() * i32::from(Some(point) == countermove);
                }
                if unlisted.remove(point) {
                    listed.push(Candidate { gap, point });
                }
            }
            rank(&mut listed);
            Candidates { listed, unlisted, count, score: Some(estimate.score) }
        })
    }
}

/// Puts the highest ordering score last, with a gap of 0.
fn rank(moves: &mut [Candidate]) {
    moves
        .sort_unstable_by_key(|candidate| -(candidate.gap * INDICES as i32 + candidate.point.index() as i32));
    let least = moves.last().map_or(0, |best| best.gap);
    for candidate in moves {
        candidate.gap -= least;
    }
}
