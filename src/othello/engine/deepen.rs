//! One round of iterative deepening at the root.

use std::cmp::Reverse;

use super::{Candidate, Engine, Line};
use crate::othello::search::{Confidence, INFINITY, Judge, Midgame, Node};
use crate::othello::{Evaluator, Move, Score};
use crate::search::{Budget, Halted, Meter};
use crate::simd::{Simd, dispatch};

/// From this depth on, a move is first searched in a window this wide on each side of its last score.
const ASPIRATION_DEPTH: u32 = 6;
const ASPIRATION: i32 = 150;

impl Candidate {
    pub(super) fn standing(&self) -> (Reverse<i32>, usize) {
        (Reverse(self.guess), self.precedence)
    }

    /// No evaluator's guess reaches ±64, so unless lines were skipped, that score is a forced result.
    pub(super) fn line(&self, pv: Vec<Move>, confidence: Confidence) -> Line {
        let exact = self.guess.abs() == Score::MAX.0 && confidence == Confidence::FULL;
        Line { mv: self.mv, score: Score(self.guess), exact, mate: None, pv }
    }
}

impl<E: Evaluator> Engine<E> {
    /// Depth 1, which no limit interrupts.
    pub(super) fn first_ply(
        &self,
        budget: &Budget,
        candidates: &mut [Candidate],
        wanted: usize,
    ) -> Vec<Line> {
        dispatch!(self.resources.tier, |simd| {
            let judge = Judge { simd, evaluator: &self.evaluator };
            for candidate in candidates.iter_mut() {
                candidate.guess = -judge.leaf_alone(&judge.node(candidate.board));
            }
        });
        budget.meter().count(candidates.len() as u64);
        candidates.sort_by_key(Candidate::standing);
        candidates
            .iter()
            .take(wanted)
            .map(|candidate| candidate.line(vec![candidate.mv], Confidence::FULL))
            .collect()
    }

    /// The `wanted` best lines at `depth`. It leaves `candidates` in the order to try next, even if it is halted.
    pub(super) fn deepen(
        &self,
        budget: &Budget,
        candidates: &mut [Candidate],
        (depth, confidence): (u32, Confidence),
        wanted: usize,
    ) -> Result<Vec<Line>, Halted> {
        let (evaluator, table, parallel) =
            (&self.evaluator, &self.resources.table, self.resources.is_parallel());
        self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| {
                let search = Midgame { judge: Judge { simd, evaluator }, table, parallel, confidence };
                Root { search, meter: budget.meter(), depth }.rank(candidates, wanted)
            })
        })
    }
}

struct Root<'a, S, E> {
    search: Midgame<'a, S, E>,
    meter: Meter<'a>,
    depth: u32,
}

impl<S: Simd, E: Evaluator> Root<'_, S, E> {
    #[inline(always)]
    fn rank(&mut self, candidates: &mut [Candidate], wanted: usize) -> Result<Vec<Line>, Halted> {
        // The candidates that have been searched in full are at the front, best first, and these are their lines.
        let mut lines: Vec<Line> = Vec::new();
        for index in 0..candidates.len() {
            let mut candidate = candidates[index];
            let node = self.search.judge.node(candidate.board);
            // With enough lines in hand, a move must first pass a test against the worst of them.
            if let Some(last) = candidates[..lines.len()].get(wanted - 1) {
                let to_beat = last.guess - i32::from(candidate.precedence < last.precedence);
                candidate.guess = -self.search.test(&mut self.meter, &node, self.depth - 1, -to_beat - 1)?;
                if candidate.guess <= to_beat {
                    candidates[index] = candidate;
                    continue;
                }
            }
            let searched = self.aspire(&node, &mut candidate);
            // A move that has passed the test is better, even if there is no time to say by how much.
            if searched.is_ok() || lines.len() >= wanted {
                let place = candidates[..lines.len()]
                    .partition_point(|other| other.standing() < candidate.standing());
                candidates[index] = candidate;
                candidates[place..=index].rotate_right(1);
                lines.insert(
                    place,
                    candidate.line(searched.clone().unwrap_or_default(), self.search.confidence),
                );
            }
            searched?;
        }
        lines.truncate(wanted);
        Ok(lines)
    }

    /// Finds the candidate's score and line, in a window that widens until it holds the score.
    fn aspire(&mut self, node: &Node, candidate: &mut Candidate) -> Result<Vec<Move>, Halted> {
        let mut width = if self.depth >= ASPIRATION_DEPTH { ASPIRATION } else { 2 * INFINITY };
        let (mut low, mut high) = (candidate.guess - width, candidate.guess + width);
        loop {
            let (mut pv, window) = (vec![candidate.mv], (-high.min(INFINITY), -low.max(-INFINITY)));
            let score = -self.search.principal(&mut self.meter, node, self.depth - 1, window, &mut pv)?;
            width *= 2;
            match score {
                _ if score <= low => low = score - width,
                _ if score >= high => high = score + width,
                _ => {
                    candidate.guess = score;
                    return Ok(pv);
                }
            }
        }
    }
}
