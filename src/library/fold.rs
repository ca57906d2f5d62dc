//! Folding the eight images of a position, or of a line of play, into one.
//!
//! One image is the canonical one, and the index holds only that. A lookup remembers which symmetries lead
//! to it, and turns the moves that it finds back again. Keys are stored, so how they are made is part of
//! the index's format.

use std::hint::select_unpredictable;

/// A move of either game in ten bits: a row and a column of five bits each, or a value that no board reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct Code(pub u16);

impl Code {
    pub const PASS: Code = Code(1021);
    /// Stands for the move of a game that has ended.
    pub const END: Code = Code(1022);

    #[inline]
    pub fn of_cell((column, row): (u8, u8)) -> Code {
        Code(u16::from(row) << 5 | u16::from(column))
    }

    /// The column and the row.
    #[inline]
    pub fn cell(self) -> Option<(u8, u8)> {
        (self < Code::PASS).then_some((self.0 as u8 & 31, (self.0 >> 5) as u8))
    }

    /// Where number `symmetry` of `Symmetry::ALL` takes it. Which one that is changes from move to move, so
    /// nothing here branches.
    #[inline(always)]
    pub fn turned(self, symmetry: u32, size: u8) -> Code {
        let last = u16::from(size) - 1;
        let step = |bit: u32, with, without| select_unpredictable(symmetry & bit != 0, with, without);
        let (column, row) = (self.0 & 31, self.0 >> 5);
        let (column, row) = (step(4, row, column), step(4, column, row));
        let (column, row) =
            (step(1, last.wrapping_sub(column), column), step(2, last.wrapping_sub(row), row));
        select_unpredictable(self.0 & 31 <= last && self.0 >> 5 <= last, Code(row << 5 | column), self)
    }
}

/// The key of a canonical image, and how to get there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fold {
    pub key: u64,
    /// A bit for each of `Symmetry::ALL` that gives the canonical image. A symmetric position has several.
    symmetries: u8,
    size: u8,
}

impl Fold {
    /// The least of the `images`, which are in the order of `Symmetry::ALL`, is the canonical one.
    #[inline(always)]
    pub fn least<T: Copy + Ord>(images: [T; 8], size: u8, key: impl FnOnce(T) -> u64) -> Fold {
        let lesser = |a: T, b: T| select_unpredictable(a < b, a, b);
        let [a, b, c, d, e, f, g, h] = images;
        let least = lesser(lesser(lesser(a, b), lesser(c, d)), lesser(lesser(e, f), lesser(g, h)));
        let symmetries = images.iter().rev().fold(0, |bits, &image| bits << 1 | u8::from(image == least));
        Fold { key: key(least), symmetries, size }
    }

    /// A move, turned by each of the symmetries that give the canonical image.
    pub fn images(self, code: Code) -> impl Iterator<Item = (u32, Code)> {
        let symmetries = (0..8).filter(move |symmetry| self.symmetries >> symmetry & 1 != 0);
        symmetries.map(move |symmetry| (symmetry, code.turned(symmetry, self.size)))
    }

    /// A move as the canonical image has it. Moves that a symmetric position cannot tell apart give the same.
    #[inline(always)]
    pub fn inward(self, code: Code) -> Code {
        self.narrowed(code).0
    }

    /// The least image of a move, and the symmetries that give it.
    #[inline(always)]
    fn narrowed(self, code: Code) -> (Code, u8) {
        if self.symmetries & (self.symmetries - 1) == 0 {
            return (code.turned(self.symmetries.trailing_zeros(), self.size), self.symmetries);
        }
        let least = self.images(code).map(|(_, image)| image).min().unwrap_or(code);
        (least, self.images(code).map(|(symmetry, image)| u8::from(image == least) << symmetry).sum())
    }

    /// A move of the canonical image, as the position has it.
    #[inline(always)]
    pub fn outward(self, code: Code) -> Code {
        // Only the two quarter turns are not their own inverses.
        const INVERSES: [u8; 8] = [0, 1, 2, 3, 4, 6, 5, 7];
        code.turned(INVERSES[self.symmetry()].into(), self.size)
    }

    /// A symmetry that gives the canonical image, by its place in `Symmetry::ALL`.
    pub fn symmetry(self) -> usize {
        self.symmetries.trailing_zeros() as usize % 8
    }

    /// This fold with one symmetry alone, so that several points keep their places among each other.
    pub fn rigid(self) -> Fold {
        Fold { symmetries: 1 << self.symmetry(), ..self }
    }

    /// The [`rigid`](Self::rigid) fold for a line that begins with `first`, which it turns as this one does.
    pub fn rigid_for(self, first: Code) -> Fold {
        Fold { symmetries: self.narrowed(first).1, ..self }.rigid()
    }

    /// The line of no moves from this position. Lines have keys of their own.
    pub fn as_line(self) -> Fold {
        Fold { key: mix(self.key, u64::from_le_bytes(*b"the line")), ..self }
    }

    /// This line and one more move, and that move as the canonical image has it. Of the line's symmetries,
    /// those are left that still give the least image.
    #[inline(always)]
    pub fn then(self, code: Code) -> (Fold, Code) {
        let (least, symmetries) = self.narrowed(code);
        (Fold { key: mix(least.0.into(), self.key), symmetries, ..self }, least)
    }
}

/// A hash of two words. Each is spread by folding the halves of a 128-bit product together.
#[inline(always)]
pub const fn mix(first: u64, second: u64) -> u64 {
    const fn spread(word: u64, factor: u64) -> u64 {
        let product = word as u128 * factor as u128;
        product as u64 ^ (product >> 64) as u64
    }
    // The fractional bits of π, of the golden ratio and of e.
    spread(spread(first ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15) ^ second, 0xb7e1_5162_8aed_2a6b)
}
