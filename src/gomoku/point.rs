//! Points, and sets of them.

use std::fmt;
use std::ops::{BitAndAssign, BitOrAssign, Sub};
use std::str::FromStr;

use super::{Position, PositionError};

/// The difference in index between a point and the one above it, on every size of board.
pub(super) const STRIDE: usize = 32;
/// The length of an array that any [`Point::index`] fits, which spares the bounds check.
pub(super) const INDICES: usize = STRIDE * STRIDE;

/// A place for a stone, such as `h8`: a column letter, and a row counted from 1 at the bottom.
///
/// ```
/// use dawnstone::gomoku::Point;
///
/// let point: Point = "H8".parse()?;
/// assert_eq!(Point::new(7, 7), Some(point));
/// assert_eq!(point.to_string(), "h8");
/// # Ok::<(), dawnstone::gomoku::PositionError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// The point in `column` and `row`, counted from 0 at the bottom left, if the largest board has it.
    pub const fn new(column: u8, row: u8) -> Option<Point> {
        if column < Position::MAX_SIZE && row < Position::MAX_SIZE {
            Some(Point(row as u16 * STRIDE as u16 + column as u16))
        } else {
            None
        }
    }

    /// The point `x` from the left and `y` from the top, counted from 0, if a board `size` wide has it.
    /// The Gomocup protocol and most record files count this way.
    pub fn from_top_left(x: i64, y: i64, size: u8) -> Option<Point> {
        let within = |number| u8::try_from(number).ok().filter(|&number| number < size);
        Point::new(within(x)?, size - 1 - within(y)?)
    }

    /// The inverse of [`from_top_left`](Self::from_top_left).
    pub const fn to_top_left(self, size: u8) -> (u8, u8) {
        (self.column(), size.saturating_sub(self.row() + 1))
    }

    /// The column, from 0 at the left.
    #[inline(always)]
    pub const fn column(self) -> u8 {
        (self.index() % STRIDE) as u8
    }

    /// The row, from 0 at the bottom.
    #[inline(always)]
    pub const fn row(self) -> u8 {
        (self.index() / STRIDE) as u8
    }

    #[inline(always)]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize % INDICES
    }

    #[inline(always)]
    pub(crate) const fn from_index(index: usize) -> Point {
        Point((index % INDICES) as u16)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.column()), self.row() + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Point {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Point, PositionError> {
        let point = || {
            let (letter, digits) = text.trim().split_at_checked(1)?;
            let column = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            let row = digits.parse::<u8>().ok().filter(|_| !digits.starts_with('+'))?;
            Point::new(column, row.checked_sub(1)?)
        };
        point().ok_or_else(|| PositionError::Point(text.into()))
    }
}

/// A set of points: one bit for each, two rows to a word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PointSet(pub [u64; Position::MAX_SIZE as usize / 2]);

impl PointSet {
    #[inline(always)]
    pub fn insert(&mut self, point: Point) {
        self.0[point.index() / 64] |= 1 << (point.index() % 64);
    }

    /// Takes out the first member.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Point> {
        let point = self.iter().next()?;
        self.remove(point);
        Some(point)
    }

    /// Takes out `point`, and says whether it was a member.
    #[inline(always)]
    pub fn remove(&mut self, point: Point) -> bool {
        let was_member = self.contains(point);
        if was_member {
            self.0[point.index() / 64] ^= 1 << (point.index() % 64);
        }
        was_member
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.0.get(point.index() / 64).is_some_and(|word| word >> (point.index() % 64) & 1 != 0)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub fn iter(&self) -> PointSetIter<'_> {
        let mut pending = 0;
        for (index, &word) in self.0.iter().enumerate() {
            pending |= u32::from(word != 0) << index;
        }
        PointSetIter { set: self, pending, word: 0, base: 0 }
    }
}

/// The members of a [`PointSet`], from the bottom left along the rows.
pub(crate) struct PointSetIter<'a> {
    set: &'a PointSet,
    /// One bit for each word that has members and is not yet begun.
    pending: u32,
    word: u64,
    base: usize,
}

impl Iterator for PointSetIter<'_> {
    type Item = Point;

    #[inline(always)]
    fn next(&mut self) -> Option<Point> {
        if self.word == 0 {
            let index = self.pending.trailing_zeros() as usize;
            self.word = *self.set.0.get(index)?;
            self.base = index * 64;
            self.pending &= self.pending - 1;
        }
        let point = Point::from_index(self.base + self.word.trailing_zeros() as usize);
        self.word &= self.word - 1;
        Some(point)
    }
}

impl Extend<Point> for PointSet {
    #[inline(always)]
    fn extend<I: IntoIterator<Item = Point>>(&mut self, points: I) {
        for point in points {
            self.insert(point);
        }
    }
}

impl FromIterator<Point> for PointSet {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        set.extend(points);
        set
    }
}

impl BitOrAssign for PointSet {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

impl BitAndAssign for PointSet {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word &= other;
        }
    }
}

impl Sub for PointSet {
    type Output = Self;

    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word &= !other;
        }
        self
    }
}
