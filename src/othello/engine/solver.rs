//! The root of the endgame search: MTD(f), a series of null-window searches that close in on the score from a guess.

use std::cmp::Reverse;

use super::progress::RootStatus;
use super::{Line, RootMove};
use crate::othello::ordering::OrderingNetwork;
use crate::othello::search::{Confidence, Endgame, NearEndCache};
use crate::othello::{Board, Move, Network, Score};
use crate::search::{Budget, Halted, Meter, Resources, split};
use crate::simd::{Simd, dispatch};

/// The root is split after its best move so far.
const MOVES_BEFORE_SPLIT: usize = 1;

/// How much is wanted about a move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// Win, draw or loss.
    Outcome,
    Score,
    /// The score and the principal variation.
    Pv,
}

/// The part of an engine that searches to the end. It is compiled once, whatever the evaluator.
pub(super) struct Solver<'a> {
    pub network: &'a Network,
    pub resources: &'a Resources,
    pub caches: &'a [NearEndCache],
}

impl Solver<'_> {
    /// Brings the best move to the front, with its exact score.
    pub fn solve_best(&self, budget: &Budget, moves: &mut [RootMove]) -> Result<(), Halted> {
        self.search(budget, &RootStatus::default(), moves, Confidence::FULL, 1, Detail::Score)?;
        Ok(())
    }

    /// A bound on the score of `board`, on one side of `alpha` or the other. Both are in discs.
    pub fn null_window(
        &self,
        budget: &Budget,
        board: Board,
        alpha: i32,
        confidence: Confidence,
    ) -> Result<i32, Halted> {
        self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| self.endgame(simd, confidence).null_window(
                &mut budget.meter(),
                board,
                alpha,
                0
            ))
        })
    }

    #[inline(always)]
    fn endgame<S: Simd>(&self, simd: S, confidence: Confidence) -> Endgame<'_, S> {
        let &Solver { network, resources, caches } = self;
        let ordering = OrderingNetwork::built_in();
        let parallel = resources.is_parallel();
        Endgame { simd, network, ordering, table: &resources.table, caches, parallel, confidence }
    }

    /// The `multi_pv` best lines, best first. It narrows the bounds of `status` as it goes.
    pub fn search(
        &self,
        budget: &Budget,
        status: &RootStatus,
        moves: &mut [RootMove],
        confidence: Confidence,
        multi_pv: usize,
        detail: Detail,
    ) -> Result<Vec<Line>, Halted> {
        let mut lines = self.resources.run(|| {
            dispatch!(self.resources.tier, |simd| {
                let search = self.endgame(simd, confidence);
                EndgameRoot { search, meter: budget.meter(), status, detail }.search_moves(moves, multi_pv)
            })
        })?;
        lines.sort_by_key(|line| Reverse(line.score));
        Ok(lines)
    }
}

struct EndgameRoot<'a, S> {
    search: Endgame<'a, S>,
    meter: Meter<'a>,
    status: &'a RootStatus,
    detail: Detail,
}

impl<S: Simd> EndgameRoot<'_, S> {
    fn search_moves(&mut self, moves: &mut [RootMove], multi_pv: usize) -> Result<Vec<Line>, Halted> {
        let count = moves.len();
        let wants_every_move = multi_pv >= count;
        let mut upper_bound = 64;
        let mut lines = Vec::new();
        for rank in 0..multi_pv.min(count) {
            // When every move is wanted, each is solved alone. Otherwise, each line is the best of the moves left.
            let rivals = if wants_every_move { &mut moves[rank..=rank] } else { &mut moves[rank..] };
            let is_whole_root = rivals.len() == count;
            let score = self.mtdf(rivals, upper_bound, is_whole_root)?;
            if !wants_every_move {
                upper_bound = score;
            }
            lines.push(self.line(rivals[0], score)?);
        }
        Ok(lines)
    }

    /// The best score among `moves`, which is at most `upper`. Its move is brought to the front.
    fn mtdf(&mut self, moves: &mut [RootMove], mut upper: i32, is_whole_root: bool) -> Result<i32, Halted> {
        let mut lower = -64;
        if self.detail == Detail::Outcome {
            lower = -2;
            upper = upper.clamp(-2, 2);
        }
        // Final scores are even, so the guess is rounded to an even number of discs, and alpha is odd.
        let mut guess = (moves[0].score + 100).div_euclid(200) * 2;
        while lower < upper {
            let alpha = (guess - 1).clamp(lower + 1, upper - 1);
            guess = self.null_window(moves, alpha)?;
            if guess > alpha {
                lower = guess;
                self.status.prove_at_least(lower, moves[0].mv);
            } else {
                upper = guess;
                if is_whole_root {
                    self.status.prove_at_most(upper);
                } else if let [only] = moves {
                    self.status.prove_move_at_most(upper, only.mv);
                }
            }
        }
        moves[0].score = Score::from_discs(lower).0;
        Ok(lower)
    }

    /// A null-window search of `moves`. One that fails high is brought to the front.
    fn null_window(&mut self, moves: &mut [RootMove], alpha: i32) -> Result<i32, Halted> {
        let search = &self.search;
        let search_move = |meter: &mut Meter, index: usize| {
            Ok(-search.null_window(meter, moves[index].board, -alpha, 0)?)
        };
        let mut best = (-64, 0);
        for index in 0..moves.len() {
            if search.parallel && index >= MOVES_BEFORE_SPLIT {
                let search_later = |meter: &mut Meter, later| search_move(meter, index + later);
                let (score, later) = split(&mut self.meter, moves.len() - index, alpha, &search_later)?;
                best = best.max((score, index + later));
                break;
            }
            best = best.max((search_move(&mut self.meter, index)?, index));
            if best.0 > alpha {
                break;
            }
        }
        let (score, index) = best;
        if score > alpha {
            moves[index].score = Score::from_discs(score).0;
            moves[..=index].rotate_right(1);
        }
        Ok(score)
    }

    /// The line of a move that scores `discs`, in as much detail as is wanted.
    fn line(&mut self, RootMove { mv, board, .. }: RootMove, discs: i32) -> Result<Line, Halted> {
        let (discs, exact, pv) = match self.detail {
            _ if self.search.confidence < Confidence::FULL => (discs, false, self.pv_from_tt(mv, board)),
            Detail::Outcome => (discs.signum(), discs == 0, vec![mv]),
            Detail::Score => (discs, true, vec![mv]),
            Detail::Pv => (discs, true, self.proven_pv(mv, board, -discs)?),
        };
        Ok(Line { mv, score: Score::from_discs(discs), exact, mate: None, pv })
    }

    /// `first`, and then the TT moves from `board` on.
    fn pv_from_tt(&self, first: Move, mut board: Board) -> Vec<Move> {
        let mut pv = vec![first];
        while let Some(square) = self.search.tt_move(board)
            && let Some(next) = board.try_play(square)
        {
            pv.push(square.into());
            board = next;
        }
        pv
    }

    /// `first`, and then best play from `board`, whose exact score is `score`, to the end of the game.
    fn proven_pv(&mut self, first: Move, mut board: Board, mut score: i32) -> Result<Vec<Move>, Halted> {
        let mut pv = vec![first];
        while !board.is_over() {
            let (mv, next) = self.move_that_scores(board, score)?;
            pv.push(mv);
            board = next;
            score = -score;
        }
        Ok(pv)
    }

    /// A move that attains `score`, the exact score of `board`, and the board after it.
    fn move_that_scores(&mut self, board: Board, score: i32) -> Result<(Move, Board), Halted> {
        let mut squares: Vec<_> = board.legal_moves().iter().collect();
        let tt_move = self.search.tt_move(board);
        if let Some(index) = squares.iter().position(|&square| Some(square) == tt_move) {
            squares[..=index].rotate_right(1);
        }
        let mut found = (Move::Pass, board.pass());
        for square in squares {
            let next = board.try_play(square).unwrap_or(board);
            found = (square.into(), next);
            if score == -64 || -self.search.null_window(&mut self.meter, next, -score, 0)? >= score {
                break;
            }
        }
        Ok(found)
    }
}
