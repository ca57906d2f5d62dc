//! Steps of strength.

use std::fmt;
use std::str::FromStr;

const LEVELS: usize = 10;

/// A playing strength, from 1 (beginner) to 10. The lower levels make mistakes on purpose.
///
/// ```
/// use dawnstone::search::Level;
///
/// assert_eq!("8".parse().ok(), Level::new(8));
/// assert_eq!(Level::new(11), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// The level with this number, if it is from 1 to 10.
    pub const fn new(number: u8) -> Option<Level> {
        if number >= 1 && number as usize <= LEVELS { Some(Level(number)) } else { None }
    }

    /// From 1 to 10.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// Its row of a game's table.
    pub(crate) fn row<T: Copy>(self, table: &[T; LEVELS]) -> T {
        table[usize::from(self.0 - 1)]
    }
}

/// The error for text that is not a [`Level`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a level from 1 to {LEVELS}")]
#[non_exhaustive]
pub struct LevelError;

impl FromStr for Level {
    type Err = LevelError;

    fn from_str(text: &str) -> Result<Level, Self::Err> {
        text.trim().parse().ok().and_then(Level::new).ok_or(LevelError)
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
