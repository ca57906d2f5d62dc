//! Depth-first proof-number search, which follows a narrow attack however deep it goes.
//!
//! Each position has two numbers: the work that seems to be left to show that its mover gets its way, and to show
//! that it does not. The search always works on the move that looks the cheapest to settle. The network guesses the
//! numbers of a position that has not been visited, but a guess is never zero, and only zero is a proof.

use smallvec::SmallVec;

use super::moves::{Candidate, Candidates};
use super::{Solver, Win};
use crate::gomoku::Point;
use crate::gomoku::network::LOGIT_UNIT;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::SCORE_UNIT;
use crate::search::{Entry, Halted, Key};
use crate::simd::{Backend, enter};

/// Keep this search's entries apart from others in the table: those of black's attack, and of white's.
const SALTS: [u64; 2] = [0x9d0f_5eed_0000_0003, 0x3c6e_f372_0000_0004];
/// The work of showing what is not so.
const ENDLESS: i32 = i16::MAX as i32;

/// The work that is guessed for each factor of e by which the odds are against a result, and by which a move is less
/// promising than the best.
const DOUBT_WORK: i32 = 24;
const GAP_WORK: i32 = 16;
/// The score from which a result is in no doubt.
const SURE: i32 = 700;
/// The work that each further open move adds to refuting them all. Their own numbers are not added up, since their
/// lines run together.
const BREADTH_WORK: i32 = 2;
/// A move is kept on with until it looks so many sixteenths dearer than the next, which saves going to and fro.
const LOYALTY: i32 = 4;

/// For the side to move. The attacker succeeds by winning, and the defender by holding.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Numbers {
    success: i32,
    failure: i32,
}

impl Numbers {
    const SUCCEEDS: Numbers = Numbers { success: 0, failure: ENDLESS };
    const FAILS: Numbers = Numbers { success: ENDLESS, failure: 0 };
    const NO_LIMIT: Numbers = Numbers { success: ENDLESS, failure: ENDLESS };

    /// The same for the other side.
    fn turned(self) -> Numbers {
        Numbers { success: self.failure, failure: self.success }
    }

    fn reaches(self, limit: Numbers) -> bool {
        self.success >= limit.success || self.failure >= limit.failure
    }
}

/// What is known of a position, or of the move that leads to it.
#[derive(Clone, Copy)]
struct Finding {
    numbers: Numbers,
    point: Point,
    /// The binary logarithm of the moves that the longest visit made.
    effort: u8,
}

impl<S: Backend> Solver<'_, S> {
    pub(super) fn any_win(&mut self) -> Result<Option<Win>, Halted> {
        let Finding { numbers, point, effort } = self.visit(Numbers::NO_LIMIT)?;
        Ok((numbers == Numbers::SUCCEEDS).then_some(Win { first: point, effort: effort.into() }))
    }

    /// Works on the position until one of its numbers reaches `limit`.
    fn visit(&mut self, limit: Numbers) -> Result<Finding, Halted> {
        enter!(self.board.simd, {
            let (key, moves_before) = (self.key(self.board.position.key()), self.moves_made);
            let known = self.recall(key);
            if let Some(known) = known.filter(|known| known.numbers.reaches(Numbers::NO_LIMIT)) {
                return Ok(known);
            }
            let (numbers, point) = match self.choices(known.is_none())? {
                Choices::Success(point) => (Numbers::SUCCEEDS, point),
                Choices::Among(moves) => self.choose(&moves, limit)?,
            };
            let effort = (self.moves_made - moves_before + 1).ilog2() as u8;
            let effort = known.map_or(effort, |known| effort.max(known.effort));
            let point = point.unwrap_or(Point::from_index(0));
            let Numbers { success, failure } = numbers;
            self.table.store(key, Entry::new(success as i16, failure as i16, point.index() as u16, effort));
            Ok(Finding { numbers, point, effort })
        })
    }

    #[inline(always)]
    fn choices(&mut self, is_new: bool) -> Result<Choices, Halted> {
        if self.board.turn() != self.attacker {
            return Ok(self.defences()?.map_or(Choices::Success(None), Choices::Among));
        }
        if self.board.count(self.attacker, Threat::Five) > 0 {
            return Ok(Choices::Success(self.board.points(self.attacker, Threat::Five).iter().next()));
        }
        if let Some(blocks) = self.blocks() {
            return Ok(Choices::Among(blocks));
        }
        if is_new && let Some(chain) = self.board.quick_vcf(&mut self.meter)? {
            return Ok(Choices::Success(chain.moves().next()));
        }
        self.attacks().map(Choices::Among)
    }

    /// Works on the cheapest of `moves`, again and again. Returns the position's numbers and that move.
    #[inline(always)]
    fn choose(&mut self, moves: &[Candidate], limit: Numbers) -> Result<(Numbers, Option<Point>), Halted> {
        let mut findings = self.survey(moves);
        loop {
            findings.retain(|finding| finding.numbers != Numbers::FAILS);
            let cost = |finding: &Finding| (finding.numbers.success, finding.effort);
            let Some(best) = (0..findings.len()).min_by_key(|&index| cost(&findings[index])) else {
                return Ok((Numbers::FAILS, None));
            };
            let (Finding { numbers: Numbers { success, .. }, point, .. }, others) =
                (findings[best], findings.len() - 1);
            if success == 0 {
                return Ok((Numbers::SUCCEEDS, Some(point)));
            }

            let hardest = findings.iter().map(|finding| finding.numbers.failure).max().unwrap_or(0);
            let breadth = BREADTH_WORK * others as i32;
            let numbers = Numbers { success, failure: (hardest + breadth).min(ENDLESS - 1) };
            if numbers.reaches(limit) {
                return Ok((numbers, Some(point)));
            }

            let rivals = findings.iter().filter(|finding| finding.point != point);
            let next = rivals.map(|finding| finding.numbers.success).min().unwrap_or(ENDLESS);
            let share = Numbers {
                success: limit.success.min(next + 1 + next * LOYALTY / 16),
                failure: if limit.failure == ENDLESS { ENDLESS } else { limit.failure - breadth },
            };
            let Finding { numbers, effort, .. } = self.after(point, |solver| solver.visit(share.turned()))?;
            findings[best] = Finding { numbers: numbers.turned(), point, effort };
        }
    }

    /// What is known or guessed of each move, for the side that makes it.
    #[inline(always)]
    fn survey(&mut self, moves: &[Candidate]) -> SmallVec<[Finding; 32]> {
        for mv in moves {
            self.table.prefetch(self.key(self.board.position.key_after(mv.point)));
        }
        // A forced move is simply made.
        let (mut success, mut failure, mut findings) = (1, 1, SmallVec::new());
        if moves.len() > 1 {
            let score = self.board.evaluate();
            success += (SURE - score).max(0) * DOUBT_WORK / SCORE_UNIT;
            failure += (SURE + score).max(0) * DOUBT_WORK / SCORE_UNIT;
        }
        for &Candidate { point, gap } in moves {
            let work = success + gap * GAP_WORK / LOGIT_UNIT;
            let guess = Numbers { success: work.min(ENDLESS - 1), failure };
            let known = self.recall(self.key(self.board.position.key_after(point)));
            let (numbers, effort) = known.map_or((guess, 0), |known| (known.numbers.turned(), known.effort));
            findings.push(Finding { numbers, point, effort });
        }
        findings
    }

    #[inline(always)]
    fn recall(&self, key: Key) -> Option<Finding> {
        self.table.probe(key).map(|entry| Finding {
            numbers: Numbers { success: entry.lower.into(), failure: entry.upper.into() },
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
enum Choices {
    /// The mover has got its way: the attacker by this move.
    Success(Option<Point>),
    Among(Candidates),
}
