//! Balanced openings: a few random stones after which neither side is better.
//!
//! Most random stones favour one side. The network therefore evaluates many sets of them, and the most level few are
//! then searched.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::board::Board;
use super::{Engine, Point, Position};
use crate::game::{Game, Record, Rng, stream};
use crate::search::Limits;
use crate::simd::dispatch;

/// How many sets of stones are laid, and how many of them are searched.
const LAID: usize = 64;
const SEARCHED: usize = 12;

impl Engine {
    /// The most stones that [`opening`](Self::opening) lays. No five can be made with so few.
    pub const MAX_OPENING: usize = 8;

    /// Makes a balanced random opening, by adding this number of `stones` to `start`, close together. It runs twelve
    /// searches, which share `limits`. Set at least one limit, or it never returns. Without a time limit, the same seed
    /// always gives the same opening.
    ///
    /// ```
    /// use dawnstone::gomoku::{Engine, Position, Rule};
    /// use dawnstone::search::{Limits, Settings};
    ///
    /// let (mut engine, limits) = (Engine::new(Settings::default())?, Limits::default().with_nodes(240_000));
    /// let opening = engine.opening(&Position::new(Rule::Renju, 15)?, 5, &limits, 1);
    /// assert_eq!(opening.moves().len(), 5);
    /// assert!(engine.analyze(opening.position(), &limits).score.abs() < 150);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn opening(
        &mut self,
        start: &Position,
        stones: usize,
        limits: &Limits,
        seed: u64,
    ) -> Record<Position> {
        self.clear();
        self.level_stones(start, stones.min(Self::MAX_OPENING), limits, &mut stream(seed, 0))
    }

    pub(crate) fn level_stones(
        &mut self,
        start: &Position,
        stones: usize,
        limits: &Limits,
        rng: &mut Rng,
    ) -> Record<Position> {
        let network = self.network(start.rule());
        let tier = self.resources.tier;
        // The centre is drawn once, or the level sets would all be found by the edge.
        let anywhere = [(); 2].map(|()| rng.random_range(2..start.size() - 2));
        let center = start.stones().next().map_or(anywhere, |(first, _)| [first.column(), first.row()]);
        let mut sets: Vec<_> = (0..LAID).map(|_| scatter(start, center, stones, rng)).collect();
        sets.sort_by_cached_key(|set| {
            dispatch!(tier, |simd| Board::new(simd, set.position(), network).evaluate().estimate.score.abs())
        });
        sets.truncate(SEARCHED);
        if sets.len() > 1 {
            let limits = limits.shared_by(sets.len() as u32);
            sets.sort_by_cached_key(|set| self.analyze_for_play(set.position(), &limits).score.abs());
        }
        sets.into_iter().next().unwrap_or_else(|| Record::new(start.clone()))
    }
}

fn scatter(start: &Position, center: [u8; 2], stones: usize, rng: &mut Rng) -> Record<Position> {
    let mut record = Record::new(start.clone());
    let reach = rng.random_range(2..=4);
    for _ in 0..stones {
        if let Some(point) = move_near(record.position(), center, reach, rng) {
            let _ = record.try_play(point);
        }
    }
    record
}

/// A random move within `reach` columns and rows of a point.
pub(crate) fn move_near(
    position: &Position,
    [column, row]: [u8; 2],
    reach: u8,
    rng: &mut Rng,
) -> Option<Point> {
    let around = |middle: u8| middle.saturating_sub(reach)..=middle + reach;
    let points = around(row).flat_map(|row| around(column).filter_map(move |column| Point::new(column, row)));
    let allowed = |&point: &Point| position.is_empty(point) && !position.is_forbidden_to_mover(point);
    let moves: Vec<Point> = points.filter(allowed).collect();
    let chosen = moves.choose(rng).copied();
    if position.outcome().is_some() { None } else { chosen }
}
