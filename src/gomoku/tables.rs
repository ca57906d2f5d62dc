//! The hash tables that a search's threads share, and how a board is looked up in the network's cache.

use smallvec::SmallVec;

use super::Point;
use super::board::Board;
use super::network::{Estimate, Evaluation, NetworkCache, Shortlist};
use super::point::PointSet;
use crate::search::TranspositionTable;
use crate::simd::{Backend, enter};

#[derive(Clone, Copy)]
pub(super) struct Tables<'a> {
    pub tt: &'a TranspositionTable,
    pub cache: &'a NetworkCache,
}

/// The moves that a shortlist is drawn from.
pub(super) struct Choice<'a> {
    pub points: &'a PointSet,
    /// Tells the position's different sets of points apart. The main search's is 0.
    pub salt: u64,
    /// Whether the opponent threatens a VCF.
    pub threatened: bool,
}

impl Tables<'_> {
    /// The estimate of the board's position, and its whole evaluation if the cache did not have that.
    #[inline(always)]
    pub fn estimate<S: Backend>(self, board: &mut Board<S>) -> (Estimate, Option<Evaluation>) {
        let key = board.position.key();
        if let Some(estimate) = self.cache.estimate(key) {
            return (estimate, None);
        }
        let evaluation = board.evaluate();
        self.cache.store_estimate(key, evaluation.estimate);
        (evaluation.estimate, Some(evaluation))
    }

    /// The likeliest moves of the board's position, whose `evaluation` may be known. After a clash of keys they may be
    /// another position's, so each must be checked against the choice.
    #[inline(always)]
    pub fn shortlist<S: Backend>(
        self,
        board: &mut Board<S>,
        evaluation: Option<&Evaluation>,
        choice: &Choice,
    ) -> Shortlist {
        let key = board.position.key() ^ choice.salt;
        if let Some(shortlist) = self.cache.shortlist(key) {
            return shortlist;
        }
        enter!(board.simd, {
            let policy = match evaluation {
                Some(evaluation) => board.policy(evaluation, choice.threatened),
                None => {
                    let evaluation = board.evaluate();
                    board.policy(&evaluation, choice.threatened)
                }
            };
            let count = choice.points.len();
            let mut points = SmallVec::<[Point; 128]>::from_elem(Point::from_index(0), count);
            let mut logits = SmallVec::<[i32; 128]>::from_elem(0, count);
            for ((slot, logit), point) in points.iter_mut().zip(&mut logits).zip(choice.points.iter()) {
                (*slot, *logit) = (point, board.policy_logit(&policy, point));
            }
            let shortlist = Shortlist::of(&points, &logits);
            self.cache.store_shortlist(key, &shortlist);
            shortlist
        })
    }
}
