//! The stones, as rotated bitboards: along the rows, the columns and both diagonals.
//!
//! Each line of the board is one word, with black's stones in its lower half and white's in its
//! upper. A stone is a bit in four words, so making and undoing a move are the same four XORs.

use super::point::{Point, PointSet, STRIDE};
use super::{Position, Rule};
use crate::game::Color;
use crate::simd::prefetch;

/// Along a row, up a column, up a rising diagonal and down a falling one.
pub(super) const DIRECTIONS: usize = 4;
/// What a step in each direction adds to a point's index.
pub(super) const STEPS: [isize; DIRECTIONS] = [1, STRIDE as isize, STRIDE as isize + 1, 1 - STRIDE as isize];
/// Multiplies one half of a word into both.
pub(super) const BOTH_HALVES: u64 = 1 << 32 | 1;

/// The 43 diagonals of the largest board share 32 words. Two that share one lie ten bits apart.
type Bitboards = [[u64; STRIDE]; DIRECTIONS];

/// For each direction, the word that holds `point`, and its bit in that word's lower half.
#[inline(always)]
const fn places(point: Point) -> [(usize, usize); DIRECTIONS] {
    let (column, row) = (point.column() as usize, point.row() as usize);
    let (rising, falling) = (row.wrapping_sub(column) % STRIDE, (row + column) % STRIDE);
    [(row, column), (column, row), (rising, column), (falling, column)]
}

/// For each size, the bitboards of a board with a stone of each colour on every point.
static FULL_BOARDS: [Bitboards; Position::MAX_SIZE as usize + 1] = {
    let mut boards = [[[0; STRIDE]; DIRECTIONS]; Position::MAX_SIZE as usize + 1];
    let mut size = 0;
    while size < boards.len() {
        let mut bit = 0;
        while bit < size * size * DIRECTIONS {
            let (cell, direction) = (bit / DIRECTIONS, bit % DIRECTIONS);
            let (word, shift) = places(Point::from_index(cell / size * STRIDE + cell % size))[direction];
            boards[size][direction][word] |= BOTH_HALVES << shift;
            bit += 1;
        }
        size += 1;
    }
    boards
};

/// Where the half of a word that belongs to `color` begins.
#[inline(always)]
pub(super) const fn half(color: Color) -> usize {
    32 * color as usize
}

/// The stones on a board, and the rule that judges them.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Stones {
    bitboards: Bitboards,
    full: &'static Bitboards,
    /// All ones in the half of each colour that needs exactly five.
    pub exact: u64,
    pub rule: Rule,
    pub size: u8,
}

impl Stones {
    /// An empty board. `size` is at most [`Position::MAX_SIZE`].
    pub fn new(rule: Rule, size: u8) -> Self {
        let exact = |color| u64::from(rule.needs_exactly_five(color)) * (0xffff_ffff << half(color));
        let exact = exact(Color::Black) | exact(Color::White);
        Self {
            bitboards: [[0; STRIDE]; DIRECTIONS],
            full: &FULL_BOARDS[usize::from(size)],
            exact,
            rule,
            size,
        }
    }

    /// Adds a stone, or takes it away if it is there.
    #[inline(always)]
    pub fn toggle(&mut self, color: Color, point: Point) {
        let stone = 1 << half(color);
        for (bitboards, (word, bit)) in self.bitboards.iter_mut().zip(places(point)) {
            bitboards[word] ^= stone << bit;
        }
    }

    /// Starts loading the four words through `point`.
    #[inline(always)]
    pub fn prefetch(&self, point: Point) {
        for (bitboards, (word, _)) in self.bitboards.iter().zip(places(point)) {
            prefetch(&bitboards[word]);
        }
    }

    #[inline(always)]
    pub fn get(&self, point: Point) -> Option<Color> {
        match self.bitboards[0][usize::from(point.row())] >> point.column() & BOTH_HALVES {
            0 => None,
            1 => Some(Color::Black),
            _ => Some(Color::White),
        }
    }

    #[inline(always)]
    pub fn is_on_board(&self, point: Point) -> bool {
        point.column() < self.size && point.row() < self.size
    }

    #[inline(always)]
    pub fn for_each(&self, mut each: impl FnMut(Point, Color)) {
        for (row, mut stones) in self.bitboards[0].iter().copied().take(self.size.into()).enumerate() {
            while stones != 0 {
                let bit = stones.trailing_zeros() as usize;
                each(Point::from_index(row * STRIDE + bit % 32), [Color::Black, Color::White][bit / 32 % 2]);
                stones &= stones - 1;
            }
        }
    }

    /// The points with no stone.
    pub fn empties(&self) -> PointSet {
        let row = |row: usize| {
            let stones = self.bitboards[0][row];
            self.full[0][row] & !(stones | stones >> 32) & 0xffff_ffff
        };
        PointSet(std::array::from_fn(|pair| row(2 * pair) | row(2 * pair + 1) << STRIDE))
    }

    /// The four words through `point`, the same words of a full board, and the point's bit in each.
    #[inline(always)]
    pub fn through(&self, point: Point) -> [[u64; DIRECTIONS]; 3] {
        let [(a, first), (b, second), (c, third), (d, fourth)] = places(point);
        let words =
            |bitboards: &Bitboards| [bitboards[0][a], bitboards[1][b], bitboards[2][c], bitboards[3][d]];
        [words(&self.bitboards), words(self.full), [first as u64, second as u64, third as u64, fourth as u64]]
    }

    /// Whether `color` has a winning row on one of the four lines through `point`.
    #[inline(always)]
    pub fn has_five_through(&self, color: Color, point: Point) -> bool {
        let [lines, ..] = self.through(point);
        // Marks the last stone of every five in a row.
        let fives = |line: u64| {
            let pairs = line & line << 1;
            let fours = pairs & pairs << 2;
            fours & fours << 1
        };
        let wins = |line: u64| fives(line) & !((line >> 1 | line << 5) & self.exact);
        // Five in a row is rare, so its length and colour are only looked at once there is one.
        lines.map(fives).iter().fold(0, |all, fives| all | fives) != 0
            && lines.iter().any(|&line| (wins(line) >> half(color)) as u32 != 0)
    }
}
