//! The numbers that steps can cost.

/// A cost: any of Rust's whole or floating-point numbers, or a type of your own.
///
/// A step or an estimate below zero, or NaN, ends the search with
/// [`Reason::BadCost`](super::Reason::BadCost).
///
/// ```
/// use dawnstone::statespace::Cost;
///
/// assert_eq!(200_u8.plus(100), u8::INFINITE);
/// assert!(0.5.rank() < 1.5.rank());
/// ```
pub trait Cost: Copy + PartialOrd {
    /// The cost of standing still.
    const ZERO: Self;

    /// More than any plan can cost. As a step's cost it closes the step, and as an estimate it marks a
    /// dead end.
    const INFINITE: Self;

    /// The sum, or [`INFINITE`](Self::INFINITE) if that is less.
    fn plus(self, other: Self) -> Self;

    /// A whole number that orders the costs from zero up as `<` does.
    fn rank(self) -> u128;
}

macro_rules! costs {
    ($($number:ty),+: $infinite:ident, $plus:path, $rank:expr) => {$(
        impl Cost for $number {
            const ZERO: Self = 0 as $number;
            const INFINITE: Self = <$number>::$infinite;

            #[inline]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }

            #[inline]
            fn rank(self) -> u128 {
                $rank(self) as u128
            }
        }
    )+};
}

costs!(u8, u16, u32, u64, u128, usize: MAX, Self::saturating_add, std::convert::identity);
costs!(i8, i16, i32, i64, i128, isize: MAX, Self::saturating_add, Self::unsigned_abs);
// Without its sign, which -0.0 has too, a float's bits are in the order of its value.
costs!(f32, f64: INFINITY, std::ops::Add::add, |cost: Self| cost.abs().to_bits());
