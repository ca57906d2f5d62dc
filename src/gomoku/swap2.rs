//! The engine's decisions in a [`Swap2`] opening.

use super::{Engine, Point, Position};
use crate::game::{Rng, Swap2};
use crate::search::Limits;

/// With a score this close to zero, neither colour is clearly better.
const LEVEL: i32 = 25;

impl Engine {
    /// The decision in a `position` of no, three or five stones. All its searches share `limits`.
    pub(crate) fn swap2(&mut self, position: &Position, limits: &Limits, rng: &mut Rng) -> Swap2<Point> {
        let stones = position.stones().count();
        let mut lay = |engine: &mut Engine, count, limits: &Limits| {
            Swap2::Lay(engine.level_stones(position, count, limits, rng).moves().to_vec())
        };
        if stones == 0 {
            return lay(self, 3, limits);
        }
        let limits = limits.shared_by(if stones == 3 { 2 } else { 1 });
        let analysis = self.analyze_for_play(position, &limits);
        match analysis.best {
            Some(_) if stones == 3 && analysis.score.abs() <= LEVEL => lay(self, 2, &limits),
            Some(best) if analysis.score >= 0 => Swap2::TakeWhite(best),
            _ => Swap2::TakeBlack,
        }
    }
}
