//! Sixty-four lanes of 8 or 16 bits, in as many registers as a tier needs for them.
//!
//! Lane `n` goes with bit `n` of a `u64`, so these are what a bit-sliced word is spread into when
//! there is arithmetic to do. Addition and subtraction wrap.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod bank;
mod long_table;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
#[cfg(test)]
mod tests;

use std::ops::{Add, BitAnd, BitOr, BitXor, Sub};

pub(crate) use bank::{Bank, Slots};
pub(crate) use long_table::{LongTable, LookUp, Paged};

/// A tier's narrow lanes, and the ways to make them.
pub(crate) trait Narrow: Copy {
    type Bytes: Bytes<Shorts = Self::Shorts>;
    type Shorts: Shorts;
    type DirectLookUp: LookUp<Self>;

    /// A faster way to look up a [`LongTable`] than [`Paged`], if the processor has one.
    fn direct_look_up(self) -> Option<Self::DirectLookUp>;

    fn bytes(self, byte: u8) -> Self::Bytes;

    fn shorts(self, short: u16) -> Self::Shorts;

    /// 255 in the lanes whose bit is set, and 0 in the rest.
    fn byte_mask(self, bits: u64) -> Self::Bytes;

    /// 65,535 in the lanes whose bit is set, and 0 in the rest.
    #[inline(always)]
    fn short_mask(self, bits: u64) -> Self::Shorts {
        let mask = self.byte_mask(bits);
        mask.pair(mask)
    }
}

pub(crate) trait Bytes:
    Copy + Add<Output = Self> + Sub<Output = Self> + BitXor<Output = Self> + BitAnd<Output = Self>
{
    type Shorts;

    /// The entry of `table` that each lane's low four bits number, or 0 where the lane is above 127.
    fn look_up(self, table: &[u8; 16]) -> Self;

    /// 255 in the lanes where the two are equal, and 0 in the rest.
    fn equals(self, other: Self) -> Self;

    /// Lanes with `self` as their low byte and `high` as their high one.
    fn pair(self, high: Self) -> Self::Shorts;

    /// The sum of each lane times its weight. The lanes must be below 64.
    fn dot(self, weights: &[i8; 64]) -> i32;
}

/// A tier may keep these lanes in any order, since only [`equal`](Self::equal) and
/// [`to_array`](Self::to_array) show it, and they put it right.
pub(crate) trait Shorts:
    Copy + Add<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    /// Each lane's low byte times the first weight, plus its high byte times the second. The bytes
    /// must be below 128.
    fn weigh(self, weights: [i8; 2]) -> Self;

    fn max(self, other: Self) -> Self;

    /// One bit for each lane in which the two are equal.
    fn equal(self, other: Self) -> u64;

    fn to_array(self) -> [u16; 64];
}

/// `each!(Type, [0 1], |i| register)` is a `Type` made of that register for each index.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! each {
    ($lanes:ident, [$($index:literal)*], |$i:ident| $register:expr) => {
        $lanes([$({
            let $i: usize = $index;
            // SAFETY: lanes are only made through the token of a tier that has their instructions.
            unsafe { $register }
        }),*])
    };
}

/// Implements binary operators on lanes, each as one intrinsic for each register.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! lane_operators {
    ($lanes:ident $indices:tt: $($operator:ident::$method:ident => $intrinsic:ident,)*) => {$(
        impl std::ops::$operator for $lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each!($lanes, $indices, |i| $intrinsic(self.0[i], other.0[i]))
            }
        }
    )*};
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(super) use {each, lane_operators};
