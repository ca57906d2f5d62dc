//! What a stone would make, at every point of the four lines through a move.
//!
//! The four lines, in both colours, fill one vector register. Everything follows from *windows*: runs
//! of five points that could still become a winning row, each marked by a bit at its first point.
//! Adding five shifted copies of the stones counts every window at once.
//!
//! ```text
//! line              O . X X . X . . .
//! windows holding 3 . 1 1 . . . . . .     A stone on an empty point of one makes a four.
//! open windows      . 1 . . . . . . .     Two in a row with empty ends: inside, an open four.
//! ```

use std::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use super::pattern::Shape;
use super::point::Point;
use super::stones::{BOTH_HALVES, DIRECTIONS, STEPS, Stones, half};
use crate::game::Color;
use crate::simd::{Backend, Lanes};

/// The lines are shifted to put the move at this bit of each half.
const CENTER: u64 = 10;
/// A stone changes shapes up to five points away, and those depend on the next five.
const SEEN: u64 = (1 << (2 * CENTER + 1)) - 1;
const REACHED: u64 = 0x7ff << (CENTER - 5);

/// One bit for each point of the four lines, in each colour.
#[derive(Clone, Copy)]
pub(super) struct Bits<S: Backend>(S, S::UniformQuad);

macro_rules! operators {
    ($($operator:ident::$method:ident($other:ident: $type:ty, $simd:pat) => $operand:expr,)*) => {$(
        impl<S: Backend> $operator<$type> for Bits<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $type) -> Self {
                let $simd = self.0;
                Bits(self.0, self.1.$method($operand))
            }
        }
    )*};
}

operators! {
    BitAnd::bitand(other: Self, _) => other.1,
    BitOr::bitor(other: Self, _) => other.1,
    BitXor::bitxor(other: Self, _) => other.1,
    BitAnd::bitand(mask: u64, simd) => simd.uniform_quad([mask; 4]),
    Shl::shl(count: u64, simd) => simd.uniform_quad([count; 4]),
    Shr::shr(count: u64, simd) => simd.uniform_quad([count; 4]),
}

impl<S: Backend> Bits<S> {
    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Bits(self.0, self.1.and_not(other.1))
    }

    /// Each bit, and the `length - 1` after it. `length` is from 2 to 5.
    #[inline(always)]
    fn spread(self, length: u64) -> Self {
        let two = self | self << 1;
        if length <= 4 { two | two << (length - 2) } else { two | two << 2 | self << 4 }
    }

    /// The bits of `color` within five points of the move, 16 for each direction.
    #[inline(always)]
    fn gather(self, color: Color) -> u64 {
        let near = self >> half(color) as u64 & REACHED;
        (near.1 << self.0.uniform_quad([0, 16, 32, 48])).union()
    }
}

/// Some of the points within five steps of a centre along its four lines.
#[derive(Clone, Copy)]
pub(super) struct Star {
    center: Point,
    /// 16 for each direction, with the centre at bit [`CENTER`].
    bits: u64,
}

impl Star {
    const CENTERS: u64 = 0x0001_0001_0001_0001 << CENTER;

    /// What each bit adds to the centre's index.
    const OFFSETS: [i16; 64] = {
        let mut offsets = [0; 64];
        let mut bit = 0;
        while bit < 64 {
            let (direction, steps) = Self::place(bit);
            offsets[bit] = (STEPS[direction] * steps) as i16;
            bit += 1;
        }
        offsets
    };

    /// The direction of a bit's point, and its steps from the centre.
    pub const fn place(bit: usize) -> (usize, isize) {
        (bit / 16, bit as isize % 16 - CENTER as isize)
    }

    /// The bit of the point that is so many `steps` from the centre.
    pub const fn bit(direction: usize, steps: isize) -> usize {
        (16 * direction + CENTER as usize).wrapping_add_signed(steps)
    }

    /// A [bit](Self::bit) for each member.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.bits
    }

    #[inline(always)]
    pub fn center(self) -> Point {
        self.center
    }

    /// Each member, with its bit.
    #[inline(always)]
    pub fn members(mut self) -> impl Iterator<Item = (usize, Point)> {
        std::iter::from_fn(
            #[inline(always)]
            move || self.pop(),
        )
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.bits == 0
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.bits & self.bits.wrapping_sub(1) != 0
    }

    /// In how many directions the centre itself is a member.
    #[inline(always)]
    pub fn at_center(self) -> u32 {
        (self.bits & Self::CENTERS).count_ones()
    }

    /// The members on the line in one direction.
    #[inline(always)]
    pub fn along(self, direction: usize) -> Star {
        Star { bits: self.bits & 0xffff << (16 * direction), ..self }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<(usize, Point)> {
        let bit = std::num::NonZero::new(self.bits)?.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        Some((bit, Point::from_index(self.center.index().wrapping_add_signed(Self::OFFSETS[bit].into()))))
    }
}

impl Iterator for Star {
    type Item = Point;

    #[inline(always)]
    fn next(&mut self) -> Option<Point> {
        self.pop().map(|(_, point)| point)
    }
}

/// The four lines through one point.
#[derive(Clone, Copy)]
pub(super) struct Lines<S: Backend> {
    center: Point,
    stones: Bits<S>,
    board: Bits<S>,
    exact: u64,
}

impl<S: Backend> Lines<S> {
    #[inline(always)]
    pub fn through(simd: S, stones: &Stones, center: Point) -> Self {
        let [words, board, bits] = stones.through(center);
        let words = Bits(simd, simd.uniform_quad(words)) << CENTER;
        let board = Bits(simd, simd.uniform_quad(board)) << CENTER;
        let bits = simd.uniform_quad(bits);
        Self {
            center,
            stones: Bits(simd, words.1 >> bits) & (SEEN * BOTH_HALVES),
            board: Bits(simd, board.1 >> bits) & (SEEN * BOTH_HALVES),
            exact: stones.exact,
        }
    }

    /// These lines with a stone added at the centre.
    #[inline(always)]
    pub fn with_stone(self, color: Color) -> Self {
        let simd = self.stones.0;
        Self { stones: self.stones | Bits(simd, simd.uniform_quad([1 << CENTER << half(color); 4])), ..self }
    }

    /// The points of `color` in `bits` that the centre can affect.
    #[inline(always)]
    pub fn star(&self, color: Color, bits: Bits<S>) -> Star {
        Star { center: self.center, bits: bits.gather(color) }
    }

    /// The other empty points within four steps of the centre. A move at the centre changes their line patterns.
    #[inline(always)]
    pub fn affected(&self) -> Star {
        let empty = self.board.without(self.stones | self.stones >> 32);
        self.star(Color::Black, empty & (0b1_1110_1111 << (CENTER - 4)))
    }

    /// The stones that are part of six or more in a row.
    #[inline(always)]
    pub fn overlines(&self) -> Bits<S> {
        let pairs = self.stones & self.stones >> 1;
        (pairs & pairs >> 2 & pairs >> 4).spread(5).spread(2)
    }

    #[inline(always)]
    pub fn windows(&self) -> Windows<S> {
        let own = self.stones;
        let free = self.board.without(own << 32 | own >> 32);
        let pairs = free & free >> 1;
        let too_long = (own << 1 | own >> 5) & self.exact;
        let live = (pairs & pairs >> 2 & free >> 4).without(too_long);

        let (sum, first_carry) = add(own, own >> 1, own >> 2);
        let (odd, second_carry) = add(sum, own >> 3, own >> 4);
        let twos = live & (first_carry ^ second_carry);
        let fours = live & first_carry & second_carry;
        let one = (live & odd).without(first_carry | second_carry);
        Windows {
            own,
            empty: free.without(own),
            holding: [one, twos.without(odd), twos & odd, fours.without(odd)],
        }
    }

    /// How a stone of `color` at the centre changes the shapes around it, for black and for white.
    #[inline(always)]
    pub fn changes(self, color: Color) -> [Changes; 2] {
        let old = self.windows().shapes();
        let new = self.with_stone(color).windows().shapes();
        let near = REACHED * BOTH_HALVES;
        let flipped = [(old[0] ^ new[0]) & near, (old[1] ^ new[1]) & near, (old[2] ^ new[2]) & near];
        let any = flipped[0] | flipped[1] | flipped[2];
        // Each colour's three planes are packed into one word, 16 bits apart.
        let low = flipped[0] | flipped[1] << 16;
        let high = flipped[2];
        let (mut black, mut white) = ([0; DIRECTIONS], [0; DIRECTIONS]);
        (low & 0xffff_ffff | high << 32).1.store(&mut black);
        (low >> 32 | high & !0xffff_ffff).1.store(&mut white);
        [
            Changes { points: self.star(Color::Black, any), planes: black },
            Changes { points: self.star(Color::White, any), planes: white },
        ]
    }
}

/// A full adder for each bit: the sum and the carry.
#[inline(always)]
fn add<S: Backend>(a: Bits<S>, b: Bits<S>, c: Bits<S>) -> (Bits<S>, Bits<S>) {
    (a ^ b ^ c, a & b | c & (a ^ b))
}

/// The windows of four lines. Each method gives the empty points at which a stone makes something.
pub(super) struct Windows<S: Backend> {
    own: Bits<S>,
    empty: Bits<S>,
    /// The windows that hold one, two, three and four stones.
    holding: [Bits<S>; 4],
}

impl<S: Backend> Windows<S> {
    /// Where a stone brings some window up to `stones`, from 2 to 5.
    #[inline(always)]
    pub fn making(&self, stones: usize) -> Bits<S> {
        self.holding[stones - 2].spread(5) & self.empty
    }

    /// Where a stone makes `stones`, from 2 to 4, within four points that have an empty one on each side.
    #[inline(always)]
    pub fn making_open(&self, stones: usize) -> Bits<S> {
        self.open(stones).spread(4) & self.empty
    }

    /// Where a stone makes an open four that includes the centre.
    #[inline(always)]
    pub fn making_open_four_with_center(&self) -> Bits<S> {
        (self.open(4) & ((0b1111 << (CENTER - 3)) * BOTH_HALVES)).spread(4) & self.empty
    }

    /// Where a stone leaves two ways to make five on one line: an open four, or `X.XXX.X`.
    #[inline(always)]
    pub fn making_two_fours(&self) -> Bits<S> {
        // A window of three stones has two gaps. The point must be one window's first and another's last.
        let (mut first, mut last) = (self.holding[2], self.holding[2] << 4);
        for _ in 0..3 {
            first = first | (first & self.own) << 1;
            last = last | (last & self.own) >> 1;
        }
        first & last & self.empty
    }

    /// The first of the four points that two windows share, where both are one short of `stones`.
    #[inline(always)]
    fn open(&self, stones: usize) -> Bits<S> {
        let windows = self.holding[stones - 2];
        (windows & self.empty) << 1 & windows
    }

    /// Where a stone makes each [`Shape`] or a better one, from a two up.
    #[inline(always)]
    fn at_least(&self) -> [Bits<S>; 6] {
        let five = self.making(5);
        let two_fours = five | self.making_two_fours();
        let four = five | self.making(4);
        let open_three = four | self.making_open(3);
        let three = four | self.making(3);
        let two = three | self.making(2);
        [two, three, open_three, four, two_fours, five]
    }

    /// The number of the best [`Shape`] at each point, as three planes of bits.
    #[inline(always)]
    pub fn shapes(&self) -> [Bits<S>; Shape::BITS] {
        let [two, three, open_three, four, two_fours, five] = self.at_least();
        // Counting up through the shapes flips bit 0 at every one, bit 1 at every second, and bit 2 at the fourth.
        let every_second = three ^ four ^ five;
        [every_second ^ two ^ open_three ^ two_fours, every_second, four]
    }

    /// The same for the shapes of [`Weights`](super::Weights::SHAPES), which tell an open two from a closed one.
    #[inline(always)]
    pub fn fine_shapes(&self) -> [Bits<S>; Shape::BITS] {
        let [two, three, open_three, four, two_fours, five] = self.at_least();
        let open_two = three | self.making_open(2);
        let every_second = open_two ^ open_three ^ two_fours;
        [every_second ^ two ^ three ^ four ^ five, every_second, open_three]
    }
}

/// The points whose shapes a move changes for one colour, each with what to XOR into its four shapes.
pub(super) struct Changes {
    points: Star,
    /// For each direction, three planes of 16 bits.
    planes: [u64; DIRECTIONS],
}

impl Iterator for Changes {
    type Item = (Point, u16);

    #[inline(always)]
    fn next(&mut self) -> Option<(Point, u16)> {
        let (bit, point) = self.points.pop()?;
        let direction = bit / 16;
        // The multiplication brings one bit of each plane together at the top of the word.
        let scattered = self.planes[direction] >> (bit % 16) & 0x0001_0001_0001_0001;
        let flipped = scattered.wrapping_mul(1 << 60 | 1 << 45 | 1 << 30 | 1 << 15) >> 60;
        Some((point, (flipped as u16) << (Shape::BITS * direction)))
    }
}
