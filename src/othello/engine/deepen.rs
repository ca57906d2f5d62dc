//! One round of iterative deepening at the root.

use std::cmp::Reverse;

use super::{Candidate, Engine, Line};
use crate::othello::search::{INFINITY, Midgame, leaf_score};
use crate::othello::{Evaluator, Move, Score};
use crate::search::{Budget, Halted};
use crate::simd::{Simd, dispatch};

impl Candidate {
    fn standing(&self) -> (Reverse<i32>, usize) {
        (Reverse(self.guess), self.precedence)
    }

    fn line(&self, pv: Vec<Move>) -> Line {
        // No evaluator's guess reaches ±64, so that score is a forced result, and nothing lies beyond it.
        Line { mv: self.mv, score: Score(self.guess), exact: self.guess.abs() == Score::MAX.0, pv }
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
            for candidate in candidates.iter_mut() {
                candidate.guess = -leaf_score(simd, &self.evaluator, candidate.board);
            }
        });
        budget.meter().count(candidates.len() as u64);
        candidates.sort_by_key(Candidate::standing);
        candidates.iter().take(wanted).map(|candidate| candidate.line(vec![candidate.mv])).collect()
    }

    /// The `wanted` best lines at `depth`. It leaves `candidates` in the order to try next.
    pub(super) fn deepen(
        &self,
        budget: &Budget,
        candidates: &mut [Candidate],
        depth: u32,
        wanted: usize,
    ) -> Result<Vec<Line>, Halted> {
        let (evaluator, table, parallel) =
            (&self.evaluator, &self.resources.table, self.resources.is_parallel());
        self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| {
                rank(&Midgame { simd, evaluator, table, parallel }, budget, candidates, depth, wanted)
            })
        })
    }
}

fn rank<S: Simd, E: Evaluator>(
    search: &Midgame<S, E>,
    budget: &Budget,
    candidates: &mut [Candidate],
    depth: u32,
    wanted: usize,
) -> Result<Vec<Line>, Halted> {
    let meter = &mut budget.meter();
    let mut leaders: Vec<(Candidate, Vec<Move>)> = Vec::new();
    for candidate in candidates.iter_mut() {
        // With enough lines in hand, a move must first pass a test against the worst of them.
        let mut ceiling = INFINITY;
        if let Some((last, _)) = leaders.get(wanted - 1) {
            let to_beat = last.guess - i32::from(candidate.precedence < last.precedence);
            candidate.guess = -search.test(meter, candidate.board, depth - 1, -to_beat - 1)?;
            if candidate.guess <= to_beat {
                continue;
            }
            ceiling = 1 - candidate.guess;
        }
        let mut pv = vec![candidate.mv];
        candidate.guess = -search.principal(meter, candidate.board, depth - 1, ceiling, &mut pv)?;
        leaders.push((*candidate, pv));
        leaders.sort_by_key(|(leader, _)| leader.standing());
    }
    // The others have only bounds, so they keep their order behind the moves that were searched in full.
    let place = |mv| leaders.iter().position(|(leader, _)| leader.mv == mv).unwrap_or(usize::MAX);
    candidates.sort_by_key(|candidate| place(candidate.mv));
    Ok(leaders.into_iter().take(wanted).map(|(leader, pv)| leader.line(pv)).collect())
}
