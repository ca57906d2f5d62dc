//! The Soosõrv opening rule of Renju.
//!
//! Black lays three stones, and white may swap. White plays the fourth and names a number up to eight, and black
//! may swap. Black offers that many fifth moves, of which white keeps one. So a fourth move and its number are
//! worth what the worst of black's best offers is worth.

use std::collections::HashSet;

use super::opening::move_near;
use super::{Engine, Line, Point, Position};
use crate::game::{Game, Rng, Symmetry};
use crate::search::Limits;

/// The most fifth moves that white may ask for.
pub(crate) const MOST_OFFERS: usize = 8;

/// One of the 26 openings, at random: the centre, a point beside it, and a point within two of it. The choice
/// hardly matters, since the fourth move levels the game.
pub(crate) fn first_three(start: &Position, center: Point, rng: &mut Rng) -> Option<Vec<Point>> {
    let mut position = start.clone();
    let mut stones = Vec::new();
    for reach in 0..3 {
        let point = move_near(&position, [center.column(), center.row()], reach, rng)?;
        position.try_play(point).ok()?;
        stones.push(point);
    }
    Some(stones)
}

impl Engine {
    /// White's fourth move, and the number of offers that leaves neither colour better.
    pub(crate) fn fourth_move(&mut self, position: &Position, limits: &Limits) -> Option<(Point, usize)> {
        let limits = limits.shared_by(2);
        let fourth = self.analyze(position, &limits).best?;
        let offers = self.offers(&after(position, fourth)?, MOST_OFFERS, &limits);
        let (count, _) = (1..).zip(offers).min_by_key(|(_, offer)| offer.score.abs())?;
        Some((fourth, count))
    }

    /// Black's `count` best fifth moves, the best first, of which no two make the same shape.
    pub(crate) fn offers(&mut self, position: &Position, count: usize, limits: &Limits) -> Vec<Line> {
        let moves = distinct_shapes(position, &position.moves());
        self.analyze_among(position, &moves, limits, count, &mut |_| {}).lines
    }

    /// The one of black's `offers` that is best for white.
    pub(crate) fn keep_offer(
        &mut self,
        position: &Position,
        offers: &[Point],
        limits: &Limits,
    ) -> Option<Point> {
        let limits = limits.shared_by(offers.len().max(1) as u32);
        let mut score = |offer| after(position, offer).map(|next| self.analyze(&next, &limits).score);
        offers.iter().copied().max_by_key(|&offer| score(offer))
    }
}

/// One of `moves` for each shape that they make: the one nearest the centre, which has the most room.
pub(super) fn distinct_shapes(position: &Position, moves: &[Point]) -> Vec<Point> {
    let off_center = |line: u8| u32::from((2 * line).abs_diff(position.size() - 1)).pow(2);
    let mut moves = moves.to_vec();
    moves.sort_by_key(|point| off_center(point.column()) + off_center(point.row()));
    let mut shapes = HashSet::new();
    moves.retain(|&point| after(position, point).is_some_and(|next| shapes.insert(shape(&next))));
    moves
}

fn after(position: &Position, point: Point) -> Option<Position> {
    let mut next = position.clone();
    next.try_play(point).ok()?;
    Some(next)
}

/// The stones in a form that is the same however they are turned, mirrored or shifted.
fn shape(position: &Position) -> Option<Vec<(u8, u8, bool)>> {
    let image = |symmetry: Symmetry| {
        let mut stones = Vec::new();
        for (point, color) in position.stones() {
            let (column, row) = symmetry.apply((point.column(), point.row()), position.size());
            stones.push((column, row, color == position.turn()));
        }
        let left = stones.iter().map(|stone| stone.0).min().unwrap_or(0);
        let bottom = stones.iter().map(|stone| stone.1).min().unwrap_or(0);
        stones.sort_unstable();
        stones.into_iter().map(|(column, row, color)| (column - left, row - bottom, color)).collect()
    };
    Symmetry::ALL.into_iter().map(image).min()
}
