//! What an empty point sees along each of its lines: four points to either side.
//!
//! A side is a number in base 3, with the nearest point as its last digit. Sides that the edge cuts short come after
//! the 81 whole ones. A sight is its two sides in base 121, so a new stone only adds a constant to it.
//!
//! ```text
//! | . O . + X . . X       behind: 81 + 020₃      ahead: 1001₃
//! ```

use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::point::INDICES;
use crate::gomoku::stones::{DIRECTIONS, STEPS};

pub(crate) const REACH: usize = 4;
const SIDES: usize = 121;
/// The first of the sides that have no points on the board, one, and so on.
const FIRST_SIDES: [usize; REACH + 1] = [120, 117, 108, 81, 0];

pub(crate) const SIGHTS: usize = SIDES * SIDES;
/// A sight and its mirror image are one *line*.
pub(crate) const LINES: usize = SIDES * (SIDES + 1) / 2;

/// What lies on a point of a line, to the side whose line it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Spot {
    Empty,
    Own,
    Other,
    Edge,
}

/// A side's points, the nearest first, as they are to black.
const fn spots(side: usize) -> [Spot; REACH] {
    let mut length = 0;
    while side < FIRST_SIDES[length] {
        length += 1;
    }
    let (mut spots, mut digits, mut step) = ([Spot::Edge; REACH], side - FIRST_SIDES[length], 0);
    while step < length {
        spots[step] = [Spot::Empty, Spot::Own, Spot::Other][digits % 3];
        (digits, step) = (digits / 3, step + 1);
    }
    spots
}

/// The side that has the same stones in the other colours.
const fn recoloured(side: usize) -> usize {
    let (spots, mut recoloured, mut step) = (spots(side), side, 0);
    while step < REACH {
        match spots[step] {
            Spot::Own => recoloured += 3usize.pow(step as u32),
            Spot::Other => recoloured -= 3usize.pow(step as u32),
            Spot::Empty | Spot::Edge => {}
        }
        step += 1;
    }
    recoloured
}

/// The number of the line that `sight` is to `color`.
#[inline(always)]
pub(crate) fn line(color: Color, sight: u16) -> usize {
    const AS_SEEN: [[u8; SIDES]; 2] = {
        let (mut sides, mut side) = ([[0; SIDES]; 2], 0);
        while side < SIDES {
            (sides[0][side], sides[1][side]) = (side as u8, recoloured(side) as u8);
            side += 1;
        }
        sides
    };
    let side = |side: usize| usize::from(AS_SEEN[color as usize][side % SIDES]);
    let (behind, ahead) = (side(usize::from(sight) / SIDES), side(usize::from(sight)));
    behind.max(ahead) * (behind.max(ahead) + 1) / 2 + behind.min(ahead)
}

/// The two sides of every line, in order of number.
pub(crate) fn lines() -> impl Iterator<Item = [[Spot; REACH]; 2]> {
    (0..SIDES).flat_map(|greater| (0..=greater).map(move |lesser| [spots(greater), spots(lesser)]))
}

/// A point's four sights, with 16 bits for each direction.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct Sights(pub(super) u64);

impl Sights {
    /// Those of a point on an empty board.
    #[inline(always)]
    fn bare(point: Point, size: u8) -> Sights {
        let (left, down) = (point.column(), point.row());
        let (right, up) = (size - 1 - left, size - 1 - down);
        let side = |room: u8| FIRST_SIDES[usize::from(room).min(REACH)];
        let sight = |behind, ahead| (side(behind) * SIDES + side(ahead)) as u64;
        Sights(
            sight(left, right)
                | sight(down, up) << 16
                | sight(left.min(down), right.min(up)) << 32
                | sight(left.min(up), right.min(down)) << 48,
        )
    }

    /// What a black stone adds to the sights of the point `steps` on from it. A white one adds twice as much.
    pub const fn of_stone(direction: usize, steps: isize) -> u64 {
        let digit = 3usize.pow(steps.unsigned_abs() as u32 - 1);
        (if steps > 0 { digit * SIDES } else { digit } as u64) << (16 * direction)
    }

    #[inline(always)]
    pub fn along(self, direction: usize) -> u16 {
        (self.0 >> (16 * direction)) as u16
    }
}

/// What some stones add to the sights of every point.
pub(crate) struct Scene([u64; INDICES]);

impl Scene {
    pub const EMPTY: Scene = Scene([0; INDICES]);

    /// A step past the edge lands on an index that is no point of any board.
    #[inline(always)]
    pub fn add(&mut self, point: Point, color: Color) {
        for (direction, step) in (0..DIRECTIONS).zip(STEPS) {
            for steps in [-4, -3, -2, -1, 1, 2, 3, 4] {
                self.0[point.index().wrapping_add_signed(step * steps) % INDICES] +=
                    Sights::of_stone(direction, steps) << color as u8;
            }
        }
    }

    /// Whether any stone is in sight of `point`.
    #[inline(always)]
    pub fn shows_a_stone(&self, point: Point) -> bool {
        self.0[point.index()] != 0
    }

    #[inline(always)]
    pub fn sights(&self, point: Point, size: u8) -> Sights {
        Sights(Sights::bare(point, size).0 + self.0[point.index()])
    }
}
