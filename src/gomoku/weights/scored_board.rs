//! A board that knows what each point is worth to two players, and keeps that up to date.
//!
//! A move changes the shapes on its four lines only. The rotated bitboards give those shapes in one vector register, and
//! each point near the move then takes two look-ups, with no branch. A word holds both players' worths, the first player's in its upper half, so one
//! addition serves both.

use bytemuck::{cast, cast_ref};

use super::{PairWeights, SHAPES, Weights};
use crate::game::Color;
use crate::gomoku::lines::{Lines, Star};
use crate::gomoku::point::{INDICES, STRIDE};
use crate::gomoku::stones::{DIRECTIONS, STEPS, Stones};
use crate::gomoku::{Point, Position};
use crate::simd::{Backend, Bytes, I16Lanes, I32Lanes, Shorts};

/// A pattern is a point's four shapes, with three bits for each.
const PATTERNS: usize = SHAPES.pow(4);
/// Is added to what a pattern is worth, so that neither half of a word is negative, and two words add without a carry.
const BIAS: i32 = 6 * Weights::LARGEST as i32;
/// The worth of a point that is not free, which is below every real one.
const NOT_FREE: i16 = i16::MIN;
/// The points of a row that are compared at a time.
const CHUNK: usize = 16;
const MOST_CHUNKS: usize = Position::MAX_SIZE as usize * STRIDE / CHUNK;
/// Is above the key of any point.
const KEY_CEILING: i32 = (INDICES as i32) << 15;
/// How far a line reaches in an array of points. With this much room at each end, no update need check for the edge.
const MARGIN: usize = (5 * (STRIDE + 1)).next_multiple_of(CHUNK);

fn word(first: i32, second: i32) -> u32 {
    (first.cast_unsigned() << 16).wrapping_add_signed(second)
}

/// The word that makes a point's worths be `first` and `second`, when each of its halves is added to that of `gain`.
fn base(first: i16, second: i16, gain: u32) -> u32 {
    let half = |worth: i16, gain: u32| u32::from(worth.cast_unsigned().wrapping_sub(gain as u16));
    half(first, gain >> 16) << 16 | half(second, gain)
}

/// Two players' weights, laid out for a [`ScoredBoard`].
pub(crate) struct WorthTables {
    /// For the stones of each player, what each pattern adds to a point's word.
    by_pattern: Box<[[u32; PATTERNS]; 2]>,
    /// The same for the value of the board.
    values: Box<[[u32; PATTERNS]; 2]>,
    /// What the two patterns of a point with no shapes add.
    no_shapes: u32,
    /// The rest of the word of a point that is not free.
    not_free: u32,
    /// The rest of each word on an empty board.
    empty_board: [u32; INDICES],
}

impl WorthTables {
    pub fn new([first, second]: [&Weights; 2], size: u8) -> WorthTables {
        let [by_pattern, values] = [[0, 1], [2, 3]].map(|[own, other]| {
            let mut words = Box::new([[0; PATTERNS]; 2]);
            fill(&mut words[0], &first.tables[own], &second.tables[other]);
            fill(&mut words[1], &first.tables[other], &second.tables[own]);
            words
        });
        let no_shapes = by_pattern[0][0] + by_pattern[1][0];
        let not_free = base(NOT_FREE, NOT_FREE, no_shapes);
        let mut empty_board = [not_free; INDICES];
        let size = usize::from(size);
        for row in 0..size {
            for column in 0..size {
                let distance =
                    row.min(column).min(size - 1 - row.max(column)).min(Weights::EDGE_DISTANCES - 1);
                empty_board[row * STRIDE + column] =
                    base(first.edge[distance], second.edge[distance], word(2 * BIAS, 2 * BIAS));
            }
        }
        WorthTables { by_pattern, values, no_shapes, not_free, empty_board }
    }
}

/// Sums the six pairs of shapes in each pattern.
fn fill(table: &mut [u32; PATTERNS], first: &PairWeights, second: &PairWeights) {
    let pairs: [[u32; SHAPES]; SHAPES] =
        std::array::from_fn(|a| std::array::from_fn(|b| word(first[a][b].into(), second[a][b].into())));
    for (number, row) in table.as_chunks_mut::<SHAPES>().0.iter_mut().enumerate() {
        let [a, b, c] = [number / SHAPES / SHAPES % SHAPES, number / SHAPES % SHAPES, number % SHAPES];
        let shared =
            word(BIAS, BIAS).wrapping_add(pairs[a][b]).wrapping_add(pairs[a][c]).wrapping_add(pairs[b][c]);
        for (d, sum) in row.iter_mut().enumerate() {
            *sum = shared.wrapping_add(pairs[a][d]).wrapping_add(pairs[b][d]).wrapping_add(pairs[c][d]);
        }
    }
}

#[repr(C, align(64))]
pub(crate) struct ScoredBoard<'a, S: Backend> {
    /// For each point, black's pattern and, 16 bits up, white's. A point that is not free has none.
    patterns: [u32; INDICES + 2 * MARGIN],
    /// What those add to its word.
    gains: [u32; INDICES + 2 * MARGIN],
    /// What they add to the value of the board, for both players.
    point_values: [u32; INDICES + 2 * MARGIN],
    /// The rest of its word.
    bases: [u32; INDICES],
    /// Room for each point's key, which would take too long to clear at each move.
    keys: [S::I32x16; MOST_CHUNKS],
    simd: S,
    tables: &'a WorthTables,
    by_color: [&'a [u32; PATTERNS]; 2],
    values: [&'a [u32; PATTERNS]; 2],
    /// The colour of the first player.
    first: Color,
    stones: Stones,
}

impl<'a, S: Backend> ScoredBoard<'a, S> {
    /// The board of `position`, on which the first player of `tables` has the colour `first`.
    #[inline(always)]
    pub fn new(simd: S, tables: &'a WorthTables, position: &Position, first: Color) -> Self {
        let mut board = ScoredBoard {
            simd,
            tables,
            by_color: [Color::Black, Color::White]
                .map(|color| &tables.by_pattern[usize::from(color != first)]),
            values: [Color::Black, Color::White].map(|color| &tables.values[usize::from(color != first)]),
            first,
            stones: Stones::new(position.rule(), position.size()),
            patterns: [0; _],
            gains: [tables.no_shapes; _],
            point_values: [tables.values[0][0] + tables.values[1][0]; _],
            bases: tables.empty_board,
            keys: [simd.i32x16(&[0; CHUNK]); _],
        };
        position.stones.for_each(
            #[inline(always)]
            |point, color| board.place(color, point),
        );
        board
    }

    /// Puts a stone on an empty point.
    #[inline(always)]
    pub fn place(&mut self, color: Color, point: Point) {
        let shapes = self.shapes_after(color, point);
        self.stones.toggle(color, point);
        let index = point.index();
        self.bases[index] = self.tables.not_free;
        self.set_patterns(index + MARGIN, 0);
        for_each_near(
            point,
            &shapes,
            self.stones.exact != 0,
            #[inline(always)]
            |index, kept, new| self.set_patterns(index, self.patterns[index] & kept | new),
        );
    }

    #[inline(always)]
    fn set_patterns(&mut self, index: usize, patterns: u32) {
        self.patterns[index] = patterns;
        self.gains[index] = look_up(self.by_color, patterns);
        self.point_values[index] = look_up(self.values, patterns);
    }

    /// The shapes of the [`Star`] around a new stone: black's, and white's in the high byte.
    #[inline(always)]
    fn shapes_after(&self, color: Color, point: Point) -> [u16; 64] {
        let simd = self.simd;
        let lines = Lines::through(simd, &self.stones, point).with_stone(color);
        let planes = lines.windows().fine_shapes();
        let mut shapes = [simd.bytes(0); 2];
        for (shapes, color) in shapes.iter_mut().zip([Color::Black, Color::White]) {
            for (digit, plane) in planes.into_iter().enumerate() {
                *shapes =
                    *shapes ^ (simd.byte_mask(lines.star(color, plane).bits()) & simd.bytes(1 << digit));
            }
        }
        shapes[0].pair(shapes[1]).to_array()
    }

    /// What brings the worths of `color` to the lower half of a word.
    #[inline(always)]
    fn shift(&self, color: Color) -> u32 {
        16 * u32::from(color == self.first)
    }

    #[inline(always)]
    fn worth(&self, color: Color, point: Point) -> i16 {
        let half = |word: u32| (word >> self.shift(color)) as i16;
        half(self.bases[point.index()]).wrapping_add(half(self.gains[point.index() + MARGIN]))
    }

    #[inline(always)]
    pub fn makes_five(&self, color: Color, point: Point) -> bool {
        // A five is the only shape with all three bits set.
        let pattern = self.patterns[point.index() + MARGIN] >> (16 * color as u32);
        pattern & pattern >> 1 & pattern >> 2 & 0o1111 != 0
    }

    /// Whether `color` may play on `point`.
    #[inline(always)]
    pub fn allows(&self, color: Color, point: Point) -> bool {
        self.worth(color, point) != NOT_FREE && !self.stones.forbids(self.simd, color, point)
    }

    /// The move of `color`, among the points that the rule and `is_offered` allow. Of points with equal worths, the first
    /// is that whose index is highest after an XOR with `luck`.
    #[inline(always)]
    pub fn best_point(
        &mut self,
        color: Color,
        luck: u16,
        is_offered: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        let luck = usize::from(luck) % INDICES;
        let chunks = self.write_keys(color, luck);
        let keys = &self.keys[..chunks];
        let point_of = |key: i32| Point::from_index(key as usize ^ luck);
        let mut shortlist = [0; Weights::SHORTLIST];
        let mut listed = 0;
        let mut key = KEY_CEILING;
        while listed < Weights::SHORTLIST {
            key = highest_below(self.simd, keys, key);
            if key >> INDICES.ilog2() == i32::from(NOT_FREE) {
                break;
            }
            let point = point_of(key);
            if !is_offered(point) || self.stones.forbids(self.simd, color, point) {
                continue;
            }
            if listed == 0 && (self.makes_five(color, point) || self.makes_five(!color, point)) {
                return Some(point);
            }
            shortlist[listed] = key;
            listed += 1;
        }

        // Each point's shapes take long to come, so all of them are begun before any is needed.
        let mut shapes = [[0; 64]; Weights::SHORTLIST];
        for (shapes, &key) in shapes.iter_mut().zip(&shortlist[..listed]) {
            *shapes = self.shapes_after(color, point_of(key));
        }
        let mut best = i64::MIN;
        for (shapes, &key) in shapes.iter().zip(&shortlist[..listed]) {
            let score = (key >> INDICES.ilog2()) + self.value_gained(color, point_of(key), shapes);
            // Of equal scores, the earlier has the higher key.
            best = best.max((i64::from(score) << 32) + i64::from(key));
        }
        (listed > 0).then(|| point_of(best as i32))
    }

    /// How a stone of `color` on `point` changes the value of the board for that colour's player, apart from a constant.
    #[inline(always)]
    fn value_gained(&self, color: Color, point: Point, shapes: &[u16; 64]) -> i32 {
        let shift = self.shift(color);
        let half = |word: u32| u64::from(word & 0xffff << shift);
        // Adding a complement subtracts, apart from a constant.
        let mut gain = half(!self.point_values[point.index() + MARGIN]);
        for_each_near(
            point,
            shapes,
            self.stones.exact != 0,
            #[inline(always)]
            |index, kept, new| {
                let value = look_up(self.values, self.patterns[index] & kept | new);
                // It never saturates, but the compiler would turn a plain sum into gathers, which are slower.
                gain = gain.saturating_add(half(value) + half(!self.point_values[index]));
            },
        );
        (gain >> shift) as i32
    }

    /// A point's key is its worth, and then its rank among equals. So no two are the same. Gives the number of chunks.
    #[inline(always)]
    fn write_keys(&mut self, color: Color, luck: usize) -> usize {
        let simd = self.simd;
        let size = usize::from(self.stones.size);
        let scale = simd.repeat_pair(cast((INDICES as u32) << self.shift(color)));
        let mut columns = [0; CHUNK];
        for (column, rank) in columns.iter_mut().enumerate() {
            *rank = (column ^ (luck % CHUNK)) as i32;
        }
        let columns = simd.i32x16(&columns);
        let (bases, _) = self.bases.as_chunks::<CHUNK>();
        let (gains, _) = self.gains[MARGIN..].as_chunks::<CHUNK>();
        // At least one point is off the board, so the keys end with one that is not free.
        let step = if size < CHUNK { STRIDE / CHUNK } else { 1 };
        let keys = &mut self.keys[..size * STRIDE / CHUNK / step];
        for (place, keys) in keys.iter_mut().enumerate() {
            let number = place * step % bases.len();
            let worths = simd.i16x32(cast_ref(&bases[number])) + simd.i16x32(cast_ref(&gains[number]));
            let rank = simd.i32x16(&[((number ^ (luck / CHUNK)) * CHUNK) as i32; CHUNK]);
            *keys = worths.dot_pairs(scale) + rank + columns;
        }
        keys.len()
    }
}

/// The highest of the `keys` that are below `ceiling`. There must be one.
#[inline(always)]
fn highest_below<S: Backend>(simd: S, keys: &[S::I32x16], ceiling: i32) -> i32 {
    // This takes the ceiling to where numbers wrap, so that the keys from there up become the lowest.
    let shift = i32::MIN.wrapping_sub(ceiling);
    let shifts = simd.i32x16(&[shift; CHUNK]);
    let mut highest = simd.i32x16(&[i32::MIN; CHUNK]);
    for &keys in keys {
        highest = highest.max(keys + shifts);
    }
    highest.to_array().into_iter().fold(i32::MIN, i32::max).wrapping_sub(shift)
}

/// The sum of what black's table and white's have for a point's `patterns`.
#[inline(always)]
fn look_up([black, white]: [&[u32; PATTERNS]; 2], patterns: u32) -> u32 {
    black[patterns as usize % PATTERNS].wrapping_add(white[(patterns >> 16) as usize % PATTERNS])
}

/// Gives `each` the place of every point whose shapes a stone on `center` can change, the bits of its patterns that stay,
/// and the new ones. The fifth point can only be spoilt if a five must be exact.
#[inline(always)]
fn for_each_near(center: Point, shapes: &[u16; 64], is_exact: bool, mut each: impl FnMut(usize, u32, u32)) {
    for_each_at::<1>(center, shapes, &mut each);
    for_each_at::<2>(center, shapes, &mut each);
    for_each_at::<3>(center, shapes, &mut each);
    for_each_at::<4>(center, shapes, &mut each);
    if is_exact {
        for_each_at::<5>(center, shapes, &mut each);
    }
}

#[inline(always)]
fn for_each_at<const DISTANCE: isize>(
    center: Point,
    shapes: &[u16; 64],
    each: &mut impl FnMut(usize, u32, u32),
) {
    for line in 0..2 * DIRECTIONS {
        let (direction, steps) = (line / 2, if line % 2 == 0 { DISTANCE } else { -DISTANCE });
        let index = (center.index() + MARGIN).wrapping_add_signed(steps * STEPS[direction]);
        let both = u32::from(shapes[Star::bit(direction, steps)]);
        let field = 0x7_0007 << (3 * direction);
        // The product has white's shape a byte further up.
        each(index, !field, (both * (0x101 << (3 * direction))) & field);
    }
}
