//! Marking [`Weights`] on set boards, hundreds at a time.

use std::sync::{Mutex, PoisonError};

use super::Kernel;
use super::group::{Scratch, keep_best};
use crate::othello::playout::{GROUP, Planes, slice};
use crate::othello::{Bitboard, Board, Weights};
use crate::search::{map_jobs, run_jobs};
use crate::simd::{Lanes, Simd, Tier, dispatch};

/// Boards, each with the squares that are right on it.
#[derive(Clone, Debug)]
pub(in crate::learn) struct Quiz {
    movers: Vec<u64>,
    opponents: Vec<u64>,
    right: Vec<u64>,
}

impl Quiz {
    pub fn new(mut questions: Vec<(Board, Bitboard)>) -> Quiz {
        // Boards of one phase have their moves in the same places, so more squares can be skipped.
        questions.sort_by_key(|(board, _)| board.empties().len());
        let words = questions.iter().map(|(board, right)| (board.mover, board.opponent, right.0));
        let (movers, opponents, right) = words.collect();
        Quiz { movers, opponents, right }
    }

    pub fn len(&self) -> usize {
        self.right.len()
    }

    /// For each player, the boards on which it picks rightly however it breaks ties.
    pub fn mark(&self, tier: Tier, players: &[Weights]) -> Vec<u32> {
        let players: &[Kernel] = &map_jobs(players, Kernel::new);
        let page_length = GROUP * tier.lanes();
        let totals = Mutex::new(vec![0; players.len()]);
        run_jobs(self.len().div_ceil(page_length), |page| {
            let boards = page * page_length..self.len().min((page + 1) * page_length);
            let page = (&self.movers[boards.clone()], &self.opponents[boards.clone()], &self.right[boards]);
            let marks = dispatch!(tier, |simd| mark_page(simd, page, players));
            let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
            for (total, mark) in totals.iter_mut().zip(marks) {
                *total += mark;
            }
        });
        totals.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline(always)]
fn mark_page<S: Simd>(simd: S, page: (&[u64], &[u64], &[u64]), players: &[Kernel]) -> Vec<u32> {
    let (movers, opponents, right) = page;
    let planes = Planes::new(simd, movers, opponents);
    let right = slice(simd, right);
    let legal = planes.legal_squares();
    let mut scratch = Scratch::new(simd);
    let mut marks = Vec::new();
    for player in players {
        let mut picks = legal;
        keep_best(simd, &planes, &mut picks, std::iter::repeat(player), &mut scratch);
        let mut any = simd.splat(0);
        let mut wrong = simd.splat(0);
        for (picked, right) in picks.into_iter().zip(right) {
            any = any | picked;
            wrong = wrong | picked.and_not(right);
        }
        marks.push(any.and_not(wrong).words().iter().map(|boards| boards.count_ones()).sum());
    }
    marks
}
