//! Depth-first proof-number search (df-pn), which follows a narrow attack however deep it goes.
//!
//! Each position has a *proof number*, the estimated work to show that the side to move succeeds, and a *disproof
//! number*, the work to show that it fails. The search always expands the most-proving node, and stays in a subtree
//! until a number reaches its threshold. The network initialises the numbers of an unvisited position, as in df-pn+.
//! An estimate is never zero, and only zero is a proof.

use smallvec::SmallVec;

use super::moves::{Candidate, Candidates};
use super::{Solver, Win};
use crate::gomoku::Point;
use crate::gomoku::network::LOGIT_UNIT;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::SCORE_UNIT;
use crate::search::{Entry, Halted, Key};
use crate::simd::{Backend, enter};

/// Keep this search's entries apart from others in the transposition table (TT), by the attacker's colour.
const SALTS: [u64; 2] = [0x9d0f_5eed_0000_0003, 0x3c6e_f372_0000_0004];
/// The proof number of a disproved position, and the disproof number of a proved one.
const INFINITY: i32 = i16::MAX as i32;

/// What an initial number gains for each factor of e by which the value head's odds are against that result.
const VALUE_WORK: i32 = 24;
/// What an initial proof number gains for each factor of e by which the policy head prefers another move.
const POLICY_WORK: i32 = 16;
/// The score from which the value head adds no work.
const DECISIVE_SCORE: i32 = 700;
/// What each further unsolved move adds to the greatest disproof number. The moves' own numbers are not summed, since
/// transpositions would count the same work many times (weak proof-number search).
const BRANCH_WORK: i32 = 2;
/// The 1 + ε trick, in sixteenths: the best move is searched until its proof number is this much above the second
/// best's, which saves switching back and forth between the two.
const EPSILON: i32 = 4;

/// In negamax form, for the side to move. The attacker succeeds by winning, and the defender by holding.
#[derive(Clone, Copy, PartialEq, Eq)]
struct ProofNumbers {
    proof: i32,
    disproof: i32,
}

impl ProofNumbers {
    const PROVED: ProofNumbers = ProofNumbers { proof: 0, disproof: INFINITY };
    const DISPROVED: ProofNumbers = ProofNumbers { proof: INFINITY, disproof: 0 };
    const NO_THRESHOLD: ProofNumbers = ProofNumbers { proof: INFINITY, disproof: INFINITY };

    /// The same numbers, for the opponent.
    fn swapped(self) -> ProofNumbers {
        ProofNumbers { proof: self.disproof, disproof: self.proof }
    }

    fn is_solved(self) -> bool {
        self.reaches(Self::NO_THRESHOLD)
    }

    fn reaches(self, threshold: ProofNumbers) -> bool {
        self.proof >= threshold.proof || self.disproof >= threshold.disproof
    }
}

/// What is known of a position, or of the move that leads to it.
#[derive(Clone, Copy)]
struct NodeInfo {
    numbers: ProofNumbers,
    point: Point,
    /// The binary logarithm of the moves that the longest visit made.
    effort: u8,
}

impl<S: Backend> Solver<'_, S> {
    pub(super) fn dfpn_win(&mut self) -> Result<Option<Win>, Halted> {
        let NodeInfo { numbers, point, effort } = self.visit(ProofNumbers::NO_THRESHOLD)?;
        if numbers != ProofNumbers::PROVED {
            return Ok(None);
        }
        Ok(Some(Win { first: point, effort: effort.into() }))
    }

    /// Searches the position until one of its numbers reaches `threshold`.
    fn visit(&mut self, threshold: ProofNumbers) -> Result<NodeInfo, Halted> {
        enter!(self.board.simd, {
            let key = self.key(self.board.position.key());
            let moves_before = self.moves_made;
            let stored = self.probe_tt(key);
            if let Some(stored) = stored
                && stored.numbers.is_solved()
            {
                return Ok(stored);
            }
            let (numbers, point) = match self.expand(stored.is_none())? {
                Expansion::Proved(point) => (ProofNumbers::PROVED, point),
                Expansion::Moves(moves) => self.search_children(&moves, threshold)?,
            };
            let effort = (self.moves_made - moves_before + 1).ilog2() as u8;
            let effort = stored.map_or(effort, |stored| effort.max(stored.effort));
            let point = point.unwrap_or(Point::from_index(0));
            let ProofNumbers { proof, disproof } = numbers;
            self.table.store(key, Entry::new(proof as i16, disproof as i16, point.index() as u16, effort));
            Ok(NodeInfo { numbers, point, effort })
        })
    }

    #[inline(always)]
    fn expand(&mut self, is_new: bool) -> Result<Expansion, Halted> {
        if self.board.turn() != self.attacker {
            return match self.defences()? {
                Some(defences) => Ok(Expansion::Moves(defences)),
                None => Ok(Expansion::Proved(None)),
            };
        }
        if self.board.count(self.attacker, Threat::Five) > 0 {
            return Ok(Expansion::Proved(self.board.points(self.attacker, Threat::Five).iter().next()));
        }
        if let Some(blocks) = self.blocks() {
            return Ok(Expansion::Moves(blocks));
        }
        if is_new && let Some(vcf) = self.board.quick_vcf(&mut self.meter)? {
            return Ok(Expansion::Proved(vcf.moves().next()));
        }
        self.attacks().map(Expansion::Moves)
    }

    /// Searches the most-proving of `moves`, again and again, until the position is solved or reaches `threshold`.
    /// Returns the position's numbers and that move.
    #[inline(always)]
    fn search_children(
        &mut self,
        moves: &[Candidate],
        threshold: ProofNumbers,
    ) -> Result<(ProofNumbers, Option<Point>), Halted> {
        let mut children = self.initial_children(moves);
        loop {
            children.retain(|child| child.numbers != ProofNumbers::DISPROVED);
            let cost = |child: &NodeInfo| (child.numbers.proof, child.effort);
            let Some(best) = (0..children.len()).min_by_key(|&index| cost(&children[index])) else {
                return Ok((ProofNumbers::DISPROVED, None));
            };
            let point = children[best].point;
            let proof = children[best].numbers.proof;
            if proof == 0 {
                return Ok((ProofNumbers::PROVED, Some(point)));
            }

            let hardest = children.iter().map(|child| child.numbers.disproof).max().unwrap_or(0);
            let branching = BRANCH_WORK * (children.len() - 1) as i32;
            let numbers = ProofNumbers { proof, disproof: (hardest + branching).min(INFINITY - 1) };
            if numbers.reaches(threshold) {
                return Ok((numbers, Some(point)));
            }

            let others = children.iter().filter(|child| child.point != point);
            let second_best = others.map(|child| child.numbers.proof).min().unwrap_or(INFINITY);
            let child_threshold = ProofNumbers {
                proof: threshold.proof.min(second_best + 1 + second_best * EPSILON / 16),
                disproof: if threshold.disproof == INFINITY {
                    INFINITY
                } else {
                    threshold.disproof - branching
                },
            };
            let NodeInfo { numbers, effort, .. } =
                self.search_after(point, |solver| solver.visit(child_threshold.swapped()))?;
            children[best] = NodeInfo { numbers: numbers.swapped(), point, effort };
        }
    }

    /// Each move's numbers from the TT, or else from the network, for the side that makes it.
    #[inline(always)]
    fn initial_children(&mut self, moves: &[Candidate]) -> SmallVec<[NodeInfo; 32]> {
        for mv in moves {
            self.table.prefetch(self.key(self.board.position.key_after(mv.point)));
        }
        let (mut proof, mut disproof) = (1, 1);
        // A forced move is not worth an evaluation.
        if moves.len() > 1 {
            let score = self.board.evaluate();
            proof += (DECISIVE_SCORE - score).max(0) * VALUE_WORK / SCORE_UNIT;
            disproof += (DECISIVE_SCORE + score).max(0) * VALUE_WORK / SCORE_UNIT;
        }
        let mut children = SmallVec::new();
        for &Candidate { point, gap } in moves {
            let work = proof + gap * POLICY_WORK / LOGIT_UNIT;
            let estimate = ProofNumbers { proof: work.min(INFINITY - 1), disproof };
            let stored = self.probe_tt(self.key(self.board.position.key_after(point)));
            children.push(match stored {
                Some(stored) => NodeInfo { numbers: stored.numbers.swapped(), point, effort: stored.effort },
                None => NodeInfo { numbers: estimate, point, effort: 0 },
            });
        }
        children
    }

    #[inline(always)]
    fn probe_tt(&self, key: Key) -> Option<NodeInfo> {
        self.table.probe(key).map(|entry| NodeInfo {
            numbers: ProofNumbers { proof: entry.lower.into(), disproof: entry.upper.into() },
            point: Point::from_index(entry.best.into()),
            effort: entry.depth,
        })
    }

    #[inline(always)]
    fn key(&self, position: u64) -> Key {
        Key::single(position ^ SALTS[self.attacker as usize])
    }
}

#[expect(clippy::large_enum_variant, reason = "it is taken apart at once")]
enum Expansion {
    /// The side to move succeeds. The attacker does so by this move.
    Proved(Option<Point>),
    Moves(Candidates),
}
