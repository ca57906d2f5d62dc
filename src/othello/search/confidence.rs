//! Multi-ProbCut: giving up on a node when a shallow search makes its result all but certain.
//!
//! A shallow score predicts a deep one, with an error whose spread has been measured. If the shallow score
//! clears the bound by enough of those spreads, the deep search is skipped. (Buro, 1997.)

use super::Midgame;
use super::node::Node;
use crate::othello::{Evaluator, Score};
use crate::search::{Halted, Meter};
use crate::simd::Simd;

/// How sure a search must be before it skips a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::othello) struct Confidence(pub u8);

/// For each confidence, the margin in tenths of a spread, and the share of a normal distribution within it.
const STEPS: [(i32, u8); 5] = [(11, 73), (15, 87), (20, 95), (26, 99), (0, 100)];

impl Confidence {
    pub const LEAST: Confidence = Confidence(0);
    /// Skips nothing.
    pub const FULL: Confidence = Confidence(STEPS.len() as u8 - 1);

    pub fn percent(self) -> u8 {
        STEPS[usize::from(self.0)].1
    }

    #[inline(always)]
    pub fn margin(self, spread: i32) -> i32 {
        spread * STEPS[usize::from(self.0)].0 / 10
    }
}

impl<S: Simd, E: Evaluator> Midgame<'_, S, E> {
    /// Whether `node` scores more than `alpha`, if a search to `depth` clears that by `margin` either way.
    #[inline(always)]
    pub(super) fn predict(
        &self,
        meter: &mut Meter,
        node: &Node,
        depth: u32,
        alpha: i32,
        margin: i32,
    ) -> Result<Option<bool>, Halted> {
        // The static score says which way is worth a try, if either is.
        let lead = self.judge.leaf_alone(node) - alpha;
        let bound = alpha + if lead > 0 { margin } else { -margin };
        if bound.abs() >= Score::MAX.0 || lead.abs() < if depth == 0 { margin + 1 } else { margin / 3 } {
            return Ok(None);
        }
        let above = if depth == 0 { lead > 0 } else { self.test(meter, node, depth, bound)? > bound };
        Ok((above == (lead > 0)).then_some(above))
    }
}
