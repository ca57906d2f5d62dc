//! Multi-ProbCut (Buro, 1997): pruning a node when a shallow search makes its result all but certain.
//!
//! A shallow score predicts a deep one, with an error whose standard deviation, sigma, has been measured. If the
//! shallow score clears the bound by enough sigmas, the deep search is skipped.

use super::{Midgame, Node};
use crate::othello::Score;
use crate::othello::eval::Incremental;
use crate::othello::parameters::*;
use crate::search::{Halted, Meter};
use crate::simd::Simd;

/// How sure ProbCut must be before it prunes. Other engines call this the selectivity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::othello) struct Confidence(pub u8);

/// For each confidence, the margin in tenths of a sigma, and the percentage of a normal distribution within it.
const LEVELS: [(i32, u8); 5] = [(11, 73), (15, 87), (20, 95), (26, 99), (0, 100)];

impl Confidence {
    pub const LEAST: Confidence = Confidence(0);
    /// Prunes nothing.
    pub const FULL: Confidence = Confidence(LEVELS.len() as u8 - 1);

    /// The highest confidence that is no more than `percent`, or else the least.
    pub fn within(percent: u8) -> Confidence {
        Confidence(LEVELS.iter().rposition(|&(_, level)| level <= percent).unwrap_or(0) as u8)
    }

    pub fn percent(self) -> u8 {
        LEVELS[usize::from(self.0)].1
    }

    /// How far a shallow score must clear the bound, if its error has this `sigma`.
    #[inline(always)]
    pub fn margin(self, sigma: i32) -> i32 {
        sigma * LEVELS[usize::from(self.0)].0 / 10
    }
}

/// How a deep search is expected to end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Prediction {
    FailLow,
    FailHigh,
}

impl<S: Simd, E: Incremental> Midgame<'_, S, E> {
    /// The result of a deep null-window search at `alpha`, if a search to `shallow_depth` clears `alpha` by `margin`.
    #[inline(always)]
    pub(super) fn predict(
        &self,
        meter: &mut Meter,
        node: &Node<E>,
        shallow_depth: u32,
        alpha: i32,
        margin: i32,
    ) -> Result<Option<Prediction>, Halted> {
        // The static evaluation says which of the two cuts is worth a try.
        let lead = node.static_eval(self.simd, self.evaluator) - alpha;
        let (prediction, bound) = if lead > 0 {
            (Prediction::FailHigh, alpha + margin)
        } else {
            (Prediction::FailLow, alpha - margin)
        };
        if bound.abs() >= Score::MAX.0 {
            return Ok(None);
        }
        if shallow_depth == 0 {
            return Ok((lead.abs() > margin).then_some(prediction));
        }
        if lead.abs() < margin / probcut_static_divisor() {
            return Ok(None);
        }
        let fails_high = self.null_window(meter, node, shallow_depth, bound)? > bound;
        let is_confirmed = fails_high == (prediction == Prediction::FailHigh);
        Ok(is_confirmed.then_some(prediction))
    }
}
