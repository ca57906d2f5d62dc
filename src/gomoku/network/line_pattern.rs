//! Line patterns, the NNUE's sparse inputs: the four points to either side of an empty point, along one line.
//!
//! One side is a number in base 3, with the nearest point as its last digit. Sides that the edge cuts short come after
//! the 81 whole ones. A *line-pattern index* is the two sides in base 121, so a new stone only adds a constant to it.
//!
//! ```text
//! | . O . + X . . X       behind: 81 + 020₃      ahead: 1001₃
//! ```

use crate::game::Color;
use crate::gomoku::Point;
use crate::gomoku::point::INDICES;
use crate::gomoku::stones::{DIRECTIONS, STEPS};

pub(crate) const REACH: usize = 4;
/// The ways to fill one side: 81 + 27 + 9 + 3 + 1.
const SIDES: usize = 121;
/// Where the numbering begins for sides that have 0, 1, 2, 3 and 4 points on the board.
const FIRST_SIDES: [usize; REACH + 1] = [120, 117, 108, 81, 0];

pub(crate) const PATTERN_INDICES: usize = SIDES * SIDES;
/// The distinct patterns, each of which has an embedding. A pattern and its mirror image count as one.
pub(crate) const LINE_PATTERNS: usize = SIDES * (SIDES + 1) / 2;

/// What lies on a point of a line, from one colour's perspective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Spot {
    Empty,
    Own,
    Other,
    Edge,
}

/// A side's points, the nearest first, from black's perspective.
const fn spots(side: usize) -> [Spot; REACH] {
    let mut length = 0;
    while side < FIRST_SIDES[length] {
        length += 1;
    }
    let mut spots = [Spot::Edge; REACH];
    let mut digits = side - FIRST_SIDES[length];
    let mut step = 0;
    while step < length {
        spots[step] = [Spot::Empty, Spot::Own, Spot::Other][digits % 3];
        digits /= 3;
        step += 1;
    }
    spots
}

/// The side that has the same stones in the other colours.
const fn recoloured(side: usize) -> usize {
    let spots = spots(side);
    let mut recoloured = side;
    let mut step = 0;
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

/// Which embedding a line-pattern index selects, from the perspective of `color`.
#[inline(always)]
pub(crate) fn embedding_index(color: Color, pattern_index: u16) -> usize {
    const AS_SEEN: [[u8; SIDES]; 2] = {
        let mut sides = [[0; SIDES]; 2];
        let mut side = 0;
        while side < SIDES {
            sides[0][side] = side as u8;
            sides[1][side] = recoloured(side) as u8;
            side += 1;
        }
        sides
    };
    let side = |side: usize| usize::from(AS_SEEN[color as usize][side % SIDES]);
    let (behind, ahead) = (side(usize::from(pattern_index) / SIDES), side(usize::from(pattern_index)));
    // Numbering the unordered pairs makes a pattern and its mirror image one.
    let (greater, lesser) = (behind.max(ahead), behind.min(ahead));
    greater * (greater + 1) / 2 + lesser
}

/// The two sides of every line pattern, in the order of their embeddings.
pub(crate) fn line_patterns() -> impl Iterator<Item = [[Spot; REACH]; 2]> {
    (0..SIDES).flat_map(|greater| (0..=greater).map(move |lesser| [spots(greater), spots(lesser)]))
}

/// A point's four line-pattern indices, with 16 bits for each direction.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub(crate) struct PatternIndices(pub(super) u64);

impl PatternIndices {
    /// Those of a point on an empty board.
    #[inline(always)]
    fn on_empty_board(point: Point, size: u8) -> PatternIndices {
        let (left, down) = (point.column(), point.row());
        let (right, up) = (size - 1 - left, size - 1 - down);
        let side = |room: u8| FIRST_SIDES[usize::from(room).min(REACH)];
        let index = |behind, ahead| (side(behind) * SIDES + side(ahead)) as u64;
        PatternIndices(
            index(left, right)
                | index(down, up) << 16
                | index(left.min(down), right.min(up)) << 32
                | index(left.min(up), right.min(down)) << 48,
        )
    }

    /// What a black stone adds to the pattern indices of the point `steps` on from it. A white one adds twice as much.
    pub const fn of_stone(direction: usize, steps: isize) -> u64 {
        let digit = 3usize.pow(steps.unsigned_abs() as u32 - 1);
        (if steps > 0 { digit * SIDES } else { digit } as u64) << (16 * direction)
    }

    #[inline(always)]
    pub fn along(self, direction: usize) -> u16 {
        (self.0 >> (16 * direction)) as u16
    }
}

/// What some stones add to the pattern indices of every point.
pub(crate) struct StoneOffsets([u64; INDICES]);

impl StoneOffsets {
    pub const EMPTY: StoneOffsets = StoneOffsets([0; INDICES]);

    /// A step past the edge lands on an index that is no point of any board.
    #[inline(always)]
    pub fn add(&mut self, point: Point, color: Color) {
        for (direction, step) in (0..DIRECTIONS).zip(STEPS) {
            for steps in [-4, -3, -2, -1, 1, 2, 3, 4] {
                self.0[point.index().wrapping_add_signed(step * steps) % INDICES] +=
                    PatternIndices::of_stone(direction, steps) << color as u8;
            }
        }
    }

    /// Whether any stone is within [`REACH`] of `point`.
    #[inline(always)]
    pub fn has_stone_in_reach(&self, point: Point) -> bool {
        self.0[point.index()] != 0
    }

    /// The same, on one line.
    #[inline(always)]
    pub fn has_stone_along(&self, point: Point, direction: usize) -> bool {
        PatternIndices(self.0[point.index()]).along(direction) != 0
    }

    #[inline(always)]
    pub fn pattern_indices(&self, point: Point, size: u8) -> PatternIndices {
        PatternIndices(PatternIndices::on_empty_board(point, size).0 + self.0[point.index()])
    }
}
