//! Scores, in discs.

use std::fmt;
use std::ops::{Add, Neg, Sub};

/// A lead in discs for the side to move, kept in hundredths.
///
/// ```
/// use dawnstone::othello::Score;
///
/// assert_eq!(Score::from_hundredths(-250).to_string(), "-2.50");
/// assert_eq!(Score::from_discs(4).discs(), 4.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(super) i32);

impl Score {
    /// The best possible result: all 64 discs. A search clamps evaluations to just below this.
    pub const MAX: Score = Score::from_discs(64);

    /// A score of whole discs.
    #[inline(always)]
    pub const fn from_discs(discs: i32) -> Score {
        Score(discs.saturating_mul(100))
    }

    /// A score in hundredths of a disc.
    #[inline(always)]
    pub const fn from_hundredths(hundredths: i32) -> Score {
        Score(hundredths)
    }

    /// The score in discs.
    pub fn discs(self) -> f64 {
        f64::from(self.0) / 100.0
    }

    /// The score in hundredths of a disc.
    #[inline(always)]
    pub const fn hundredths(self) -> i32 {
        self.0
    }
}

impl Neg for Score {
    type Output = Score;

    #[inline(always)]
    fn neg(self) -> Score {
        Score(self.0.saturating_neg())
    }
}

impl Add for Score {
    type Output = Score;

    #[inline(always)]
    fn add(self, other: Score) -> Score {
        Score(self.0.saturating_add(other.0))
    }
}

impl Sub for Score {
    type Output = Score;

    #[inline(always)]
    fn sub(self, other: Score) -> Score {
        Score(self.0.saturating_sub(other.0))
    }
}

/// Signed, with two decimals unless the format asks for another number.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:+1$.2$}", self.discs(), f.width().unwrap_or(0), f.precision().unwrap_or(2))
    }
}
