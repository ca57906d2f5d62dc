//! The Swap2 opening rule.
//!
//! The first player lays three stones. The second takes a colour, or lays two more and leaves that
//! choice to the first. Whoever lays stones therefore wants them level.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Engine, Point, Position};
use crate::game::{Game, Rng};
use crate::search::Limits;

/// How many sets of stones are searched for the most level one.
const CANDIDATES: u32 = 24;
/// Stones are laid within this many columns and rows of the first.
const REACH: u8 = 3;
/// With a score this close to zero, neither colour is clearly better.
const LEVEL: i32 = 25;

/// A player's decision in a Swap2 opening.
pub(crate) enum Swap2 {
    /// Take black, and let the other player move.
    TakeBlack,
    /// Take white, and play this move.
    TakeWhite(Point),
    /// Lay these stones, and let the other player choose.
    Lay(Vec<Point>),
}

impl Engine {
    /// The decision in a `position` of no, three or five stones. All its searches share `limits`.
    pub(crate) fn swap2(&mut self, position: &Position, limits: &Limits, rng: &mut Rng) -> Swap2 {
        let stones = position.stones().count();
        if stones == 0 {
            return Swap2::Lay(self.level_stones(position, 3, limits, rng));
        }
        let limits = share(limits, if stones == 3 { 2 } else { 1 });
        let analysis = self.analyze(position, &limits);
        match analysis.best {
            Some(_) if stones == 3 && analysis.score.abs() <= LEVEL => {
                Swap2::Lay(self.level_stones(position, 2, &limits, rng))
            }
            Some(best) if analysis.score >= 0 => Swap2::TakeWhite(best),
            _ => Swap2::TakeBlack,
        }
    }

    /// The `count` moves, among some random ones, that leave the score nearest to zero.
    fn level_stones(
        &mut self,
        position: &Position,
        count: usize,
        limits: &Limits,
        rng: &mut Rng,
    ) -> Vec<Point> {
        let limits = share(limits, CANDIDATES);
        let candidates = (0..CANDIDATES).map(|_| {
            let anywhere = [(); 2].map(|()| rng.random_range(0..position.size()));
            let [column, row] =
                position.stones().next().map_or(anywhere, |(first, _)| [first.column(), first.row()]);
            let (mut position, mut laid) = (position.clone(), Vec::new());
            for _ in 0..count {
                let mut moves = position.moves();
                moves.retain(|mv| mv.column().abs_diff(column).max(mv.row().abs_diff(row)) <= REACH);
                laid.extend(moves.choose(rng).filter(|&&mv| position.try_play(mv).is_ok()));
            }
            (self.analyze(&position, &limits).score.abs(), laid)
        });
        candidates.min().map(|(_, laid)| laid).unwrap_or_default()
    }
}

/// One of `parts` equal shares of `limits`.
fn share(limits: &Limits, parts: u32) -> Limits {
    let mut share = limits.clone();
    share.time = limits.time.map(|time| time / parts);
    share.nodes = limits.nodes.map(|nodes| nodes / u64::from(parts));
    share
}
