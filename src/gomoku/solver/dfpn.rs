//! Depth-first proof-number search (df-pn), which follows a narrow attack however deep it goes.
//!
//! Each position has a *proof number*, the estimated work to show that a side succeeds, and a *disproof number*, the
//! work to show that it fails. The search always expands the most-proving node, and stays in a subtree until a number
//! reaches its threshold. The network initialises the numbers of an unvisited position, as in df-pn+. An estimate is
//! never zero, and only zero is a proof.

use smallvec::SmallVec;

use super::Solver;
use super::moves::Candidates;
use super::proof_numbers::{INFINITY, ProofNumbers, Status};
use crate::gomoku::Point;
use crate::gomoku::network::LOGIT_UNIT;
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::PointSet;
use crate::gomoku::score::SCORE_UNIT;
use crate::search::Halted;
use crate::simd::{Backend, enter};

const HELD: Status = Status::Held { truncated: false };
const TRUNCATED: Status = Status::Held { truncated: true };

/// A move that is not solved yet, with the numbers of the side that makes it.
#[derive(Clone, Copy)]
struct Child {
    point: Point,
    numbers: ProofNumbers,
}

impl<S: Backend> Solver<'_, '_, S> {
    /// Solves the position, in which the attacker is to move and may begin only with a move in `allowed`.
    pub(super) fn solve_root(&mut self, allowed: &PointSet) -> Result<Status, Halted> {
        enter!(self.board.simd, self.attack(ProofNumbers::NO_THRESHOLD, Some(allowed), true))
    }

    /// Searches the position until it is solved, or one of the mover's numbers reaches `threshold`.
    pub(super) fn visit(&mut self, threshold: ProofNumbers) -> Result<Status, Halted> {
        enter!(self.board.simd, {
            let nodes_before = self.meter.nodes();
            let stored = self.probe_tt(self.board.position.key(), self.max_plies());
            if let Some(solved @ (Status::Won { .. } | Status::Held { .. })) = stored {
                return Ok(solved);
            }
            let status = match self.board.turn() == self.attacker {
                true => self.attack(threshold, None, stored.is_none())?,
                false => self.defend(threshold)?,
            };
            self.store_tt(status, self.meter.nodes() - nodes_before);
            Ok(status)
        })
    }

    /// An OR node. Only a position that `is_new` needs the search for a VCF.
    #[inline(always)]
    fn attack(
        &mut self,
        threshold: ProofNumbers,
        allowed: Option<&PointSet>,
        is_new: bool,
    ) -> Result<Status, Halted> {
        let is_allowed = |point: &Point| allowed.is_none_or(|allowed| allowed.contains(*point));
        let max_plies = self.max_plies();
        if self.board.count(self.attacker, Threat::Five) > 0 {
            let best = self.board.points(self.attacker, Threat::Five).iter().find(is_allowed);
            return Ok(if best.is_some() && max_plies > 0 { Status::Won { plies: 1, best } } else { HELD });
        }
        if let Some(mut blocks) = self.blocks(allowed) {
            return self.search_children(&mut blocks, HELD, threshold);
        }
        if is_new
            && let Some(vcf) = self.board.quick_vcf_within(self.meter, max_plies)?
            && let Some(first) = vcf.moves().next().filter(is_allowed)
        {
            return Ok(Status::Won { plies: vcf.plies() as u16, best: Some(first) });
        }
        if !self.may_threaten() {
            return Ok(if self.attack_points().is_empty() { HELD } else { TRUNCATED });
        }
        let mut attacks = self.attacks(allowed)?;
        self.search_children(&mut attacks, HELD, threshold)
    }

    /// An AND node.
    #[inline(always)]
    fn defend(&mut self, threshold: ProofNumbers) -> Result<Status, Halted> {
        if self.board.count(!self.attacker, Threat::Five) > 0 {
            return Ok(HELD);
        }
        if self.max_plies() < 2 {
            return Ok(TRUNCATED);
        }
        let (mut defences, plies) = match self.blocks(None) {
            Some(blocks) => (blocks, 2),
            None => match self.threat()? {
                Some(threat) => (self.ordered(&threat.defences, None, true), threat.plies as u16),
                None => return Ok(HELD),
            },
        };
        self.search_children(&mut defences, Status::Won { plies, best: None }, threshold)
    }

    /// Searches the most-proving of `moves`, again and again, until the position is solved or reaches `threshold`.
    /// `failure` is the status if there are no moves.
    #[inline(always)]
    fn search_children(
        &mut self,
        moves: &mut Candidates,
        failure: Status,
        threshold: ProofNumbers,
    ) -> Result<Status, Halted> {
        enter!(self.board.simd, self.search_most_proving(moves, failure, threshold))
    }

    #[inline(always)]
    fn search_most_proving(
        &mut self,
        waiting: &mut Candidates,
        mut failure: Status,
        threshold: ProofNumbers,
    ) -> Result<Status, Halted> {
        let is_attacker = self.board.turn() == self.attacker;
        for point in waiting.foremost() {
            self.prefetch(point);
        }
        let initial = initial_numbers(waiting.score);
        let estimate = |gap: i32| ProofNumbers {
            proof: (initial.proof + gap * policy_work() / LOGIT_UNIT).min(INFINITY - 1),
            ..initial
        };
        let mut children = SmallVec::<[Child; 32]>::new();
        loop {
            // Progressive widening: a move is only looked up once it could be one of the best two.
            let (best, second_best) = self.most_proving(&children);
            let (point, status) = if let Some(numbers) = waiting.next_gap().map(estimate)
                && numbers.proof < second_best
            {
                let Some(point) = waiting.pop().filter(|&point| !self.board.is_forbidden(point)) else {
                    continue;
                };
                let key = self.board.position.key_after(point);
                let Some(stored) = self.probe_tt(key, self.max_plies().saturating_sub(1)) else {
                    children.push(Child { point, numbers });
                    continue;
                };
                (point, stored)
            } else {
                let Some(best) = best else { return Ok(failure) };
                // The moves' disproof numbers are not summed, since transpositions would count the same work many times
                // (weak proof-number search).
                let hardest = children.iter().map(|child| child.numbers.disproof).max().unwrap_or(0);
                let others = (children.len() + waiting.count - 1) as i32;
                let branching = others * branch_work() / 16;
                let Child { point, numbers: ProofNumbers { proof, .. } } = children.swap_remove(best);
                let numbers = ProofNumbers { proof, disproof: (hardest + branching).min(INFINITY - 1) };
                if numbers.reaches(threshold) {
                    return Ok(Status::Open(if is_attacker { numbers } else { numbers.swapped() }));
                }
                let child_threshold = ProofNumbers {
                    proof: threshold.proof.min(second_best + 1 + second_best * dfpn_epsilon() / 16),
                    disproof: if threshold.disproof == INFINITY {
                        INFINITY
                    } else {
                        threshold.disproof - branching
                    },
                };
                let _busy = self.task.occupy(self.board.position.key_after(point));
                (point, self.search_after(point, |solver| solver.visit(child_threshold.swapped()))?)
            };

            match (status, is_attacker) {
                (Status::Open(numbers), true) => children.push(Child { point, numbers }),
                (Status::Open(numbers), false) => children.push(Child { point, numbers: numbers.swapped() }),
                (Status::Won { plies, .. }, true) => {
                    if let Some(defence) = self.board.recent[0] {
                        self.countermoves[defence.index()] = Some(point);
                    }
                    return Ok(Status::Won { plies: plies + 1, best: Some(point) });
                }
                (Status::Held { .. }, false) => return Ok(status),
                (Status::Held { truncated: true }, true) => failure = status,
                (Status::Held { truncated: false }, true) => {}
                (Status::Won { plies, .. }, false) => {
                    self.note_failed_defence(&mut failure, point, plies + 1)
                }
            }
        }
    }

    /// The index of the child with the least proof number, and the second least of them. A child that another thread
    /// is searching counts as harder than it is.
    #[inline(always)]
    fn most_proving(&self, children: &[Child]) -> (Option<usize>, i32) {
        let mut best = None;
        let (mut least, mut second_least) = (INFINITY, INFINITY);
        for (index, &Child { point, numbers }) in children.iter().enumerate() {
            let is_busy = self.task.is_busy(self.board.position.key_after(point));
            let proof = if is_busy { numbers.proof + busy_work() } else { numbers.proof }.min(INFINITY - 1);
            second_least = second_least.min(proof.max(least));
            if proof < least {
                (best, least) = (Some(index), proof);
            }
        }
        (best, second_least)
    }

    /// Adds to `won` that a defence on `point` loses within `plies`.
    #[inline(always)]
    fn note_failed_defence(&self, won: &mut Status, point: Point, plies: u16) {
        let Status::Won { plies: longest, best } = won else { return };
        // A four that only puts off the end makes a longer line, but not a better defence.
        let is_block = |point| !self.board.makes(!self.attacker, point, Threat::Four);
        if best.is_none_or(|best| (is_block(point), plies) > (is_block(best), *longest)) {
            *best = Some(point);
        }
        *longest = plies.max(*longest);
    }
}

/// The mover's numbers for the policy's favourite move, if that is unvisited, in a position with this `score`.
#[inline(always)]
fn initial_numbers(score: Option<i32>) -> ProofNumbers {
    let Some(score) = score else { return ProofNumbers { proof: 1, disproof: 1 } };
    let work = |score: i32| 1 + (decisive_score() - score).max(0) * value_work() / SCORE_UNIT;
    ProofNumbers { proof: work(score), disproof: work(-score) }
}
