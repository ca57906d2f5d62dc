//! Searching the root's moves to the end: tests that close in on the score from a guess (MTD(f)).

use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

use super::{Candidate, Line, Progress};
use crate::othello::search::{Cache, Confidence, Endgame, Judge};
use crate::othello::{Board, Move, Network, Score};
use crate::search::{Budget, Halted, Meter, Resources};
use crate::simd::{Simd, dispatch};

/// What is proven of the root's score, where the progress reports can see it.
pub(super) struct Proven([AtomicI32; 2]);

impl Proven {
    pub fn nothing() -> Proven {
        Proven([(-64).into(), 64.into()])
    }

    pub fn progress(&self, budget: &Budget) -> Progress {
        let [lower, upper] = self.0.each_ref().map(|bound| bound.load(Relaxed));
        Progress { lower, upper, nodes: budget.nodes(), elapsed: budget.elapsed() }
    }
}

/// The part of an engine that searches to the end. It is compiled once, whatever the evaluator.
pub(super) struct Solver<'a> {
    pub network: &'a Network,
    pub resources: &'a Resources,
    pub caches: &'a [Cache],
}

impl Solver<'_> {
    pub fn lines(
        &self,
        budget: &Budget,
        candidates: &mut [Candidate],
        confidence: Confidence,
        wanted: usize,
    ) -> Result<Vec<Line>, Halted> {
        self.prove(budget, &Proven::nothing(), candidates, confidence, wanted, Detail::Line)
    }

    /// Brings the best candidate to the front, with its score as its guess.
    pub fn score(&self, budget: &Budget, candidates: &mut [Candidate]) -> Result<(), Halted> {
        self.prove(budget, &Proven::nothing(), candidates, Confidence::FULL, 1, Detail::Score).map(drop)
    }

    pub fn prove(
        &self,
        budget: &Budget,
        proven: &Proven,
        candidates: &mut [Candidate],
        confidence: Confidence,
        wanted: usize,
        detail: Detail,
    ) -> Result<Vec<Line>, Halted> {
        let (table, parallel) = (&self.resources.table, self.resources.is_parallel());
        let mut lines = self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| {
                let search = Endgame {
                    judge: Judge { simd, evaluator: self.network },
                    table,
                    caches: self.caches,
                    parallel,
                    confidence,
                };
                Root { search, meter: budget.meter(), proven, detail }.lines(candidates, wanted)
            })
        })?;
        lines.sort_by_key(|line| std::cmp::Reverse(line.score));
        Ok(lines)
    }
}

/// How much is wanted about a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    Outcome,
    Score,
    Line,
}

struct Root<'a, S> {
    search: Endgame<'a, S>,
    meter: Meter<'a>,
    proven: &'a Proven,
    detail: Detail,
}

impl<S: Simd> Root<'_, S> {
    fn lines(&mut self, candidates: &mut [Candidate], wanted: usize) -> Result<Vec<Line>, Halted> {
        let (count, mut ceiling) = (candidates.len(), 64);
        let mut lines = Vec::new();
        for rank in 0..wanted.min(count) {
            // When every move is wanted, each is solved alone; otherwise, the best of those left.
            let field = if wanted >= count { &mut candidates[rank..=rank] } else { &mut candidates[rank..] };
            let whole = field.len() == count;
            let score = self.best_of(field, ceiling, whole)?;
            if wanted < count {
                ceiling = score;
            }
            let Candidate { mv, board, .. } = field[0];
            let (discs, exact, pv) = match self.detail {
                _ if self.search.confidence < Confidence::FULL => (score, false, self.likely_line(mv, board)),
                Detail::Outcome => (score.signum(), score == 0, vec![mv]),
                Detail::Score => (score, true, vec![mv]),
                Detail::Line => (score, true, self.line_after(mv, board, -score)?),
            };
            lines.push(Line { mv, score: Score::from_discs(discs), exact, mate: None, pv });
        }
        Ok(lines)
    }

    /// The best score in `field`, which is at most `ceiling`. Its move is brought to the front.
    fn best_of(&mut self, field: &mut [Candidate], ceiling: i32, whole: bool) -> Result<i32, Halted> {
        // Scores are even, so a test against an odd number divides them cleanly.
        let (mut lower, mut upper) =
            if self.detail == Detail::Outcome { (-2, ceiling.clamp(-2, 2)) } else { (-64, ceiling) };
        let mut guess = (field[0].guess + 100).div_euclid(200) * 2;
        while lower < upper {
            let alpha = (guess - 1).clamp(lower + 1, upper - 1);
            guess = -64;
            for index in 0..field.len() {
                guess = guess.max(-self.search.test(&mut self.meter, field[index].board, -alpha - 1)?);
                if guess > alpha {
                    field[index].guess = Score::from_discs(guess).0;
                    field[..=index].rotate_right(1);
                    break;
                }
            }
            if guess > alpha {
                lower = guess;
                self.proven.0[0].fetch_max(lower, Relaxed);
            } else {
                upper = guess;
                if whole {
                    self.proven.0[1].store(upper, Relaxed);
                }
            }
        }
        field[0].guess = Score::from_discs(lower).0;
        Ok(lower)
    }

    /// `first`, and then the moves that the table holds from `board` on.
    fn likely_line(&self, first: Move, mut board: Board) -> Vec<Move> {
        let next = || {
            let square = self.search.hint(board)?;
            board = board.try_play(square)?;
            Some(square.into())
        };
        std::iter::once(first).chain(std::iter::from_fn(next)).collect()
    }

    /// `first`, and then best play from `board`, whose exact score is `score`, to the end of the game.
    fn line_after(&mut self, first: Move, mut board: Board, mut score: i32) -> Result<Vec<Move>, Halted> {
        let mut line = vec![first];
        while !board.is_over() {
            let mut squares: Vec<_> = board.legal_moves().iter().collect();
            let hint = self.search.hint(board);
            if let Some(index) = squares.iter().position(|&square| Some(square) == hint) {
                squares[..=index].rotate_right(1);
            }
            let mut step = (Move::Pass, board.pass());
            for square in squares {
                step = (square.into(), board.try_play(square).unwrap_or(board));
                if score == -64 || -self.search.test(&mut self.meter, step.1, -score)? >= score {
                    break;
                }
            }
            line.push(step.0);
            (board, score) = (step.1, -score);
        }
        Ok(line)
    }
}
