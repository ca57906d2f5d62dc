//! The points that Renju forbids to black.

use super::lines::Lines;
use super::point::Point;
use super::stones::{DIRECTIONS, Stones};
use crate::game::Color::{self, Black};
use crate::simd::{Backend, enter};

/// What a black stone amounts to.
#[derive(PartialEq, Eq)]
enum Judgement {
    Five,
    Forbidden,
    Ordinary,
}

impl Stones {
    /// Whether the rule forbids `color` to play on the empty `point`.
    #[inline(always)]
    pub fn forbids<S: Backend>(&self, simd: S, color: Color, point: Point) -> bool {
        self.rule.restricts(color) && judge(simd, self, point) == Judgement::Forbidden
    }
}

#[inline(always)]
fn judge<S: Backend>(simd: S, stones: &Stones, point: Point) -> Judgement {
    enter!(simd, {
        let lines = Lines::through(simd, stones, point);
        let windows = lines.windows();
        if lines.star(Black, windows.making(5)).at_center() > 0 {
            return Judgement::Five;
        }
        // An open four can be finished in two ways, but is one four.
        let fours = lines.star(Black, windows.making(4)).at_center()
            + lines.star(Black, windows.making_two_fours()).at_center()
            - lines.star(Black, windows.making_open(4)).at_center();
        let threes = lines.star(Black, windows.making_open(3)).at_center();
        let played = lines.with_stone(Black);
        let forbidden = fours > 1
            || played.star(Black, played.overlines()).at_center() > 0
            || (threes > 1 && has_two_real_threes(simd, stones, point, &played));
        if forbidden { Judgement::Forbidden } else { Judgement::Ordinary }
    })
}

/// A three is real only if an ordinary move makes it an open four: one that is allowed, and is not a five.
#[inline(always)]
fn has_two_real_threes<S: Backend>(simd: S, stones: &Stones, point: Point, played: &Lines<S>) -> bool {
    let open_fours = played.star(Black, played.windows().making_open_four_with_center());
    let mut after = stones.clone();
    after.toggle(Black, point);
    let is_real = |&direction: &usize| {
        open_fours.along(direction).any(|next| judge(simd, &after, next) == Judgement::Ordinary)
    };
    (0..DIRECTIONS).filter(is_real).nth(1).is_some()
}
