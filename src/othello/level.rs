//! Steps of strength.

use std::fmt;
use std::str::FromStr;

use super::{Position, Score};

/// For each level: its depth, the most empty squares that it solves, and how many discs it may misjudge a move by.
const LEVELS: [(u32, u32, i32); 10] = [
    (1, 0, 40),
    (1, 2, 24),
    (1, 4, 14),
    (2, 6, 8),
    (2, 8, 4),
    (3, 10, 2),
    (6, 14, 0),
    (10, 18, 0),
    (16, 22, 0),
    (24, 26, 0),
];

/// A step of strength, from 1 for a beginner to 10.
///
/// The first six misjudge their moves on purpose.
///
/// ```
/// use dawnstone::othello::{Level, Position};
///
/// let level: Level = "8".parse()?;
/// assert_eq!(level.depth(&Position::START), 10);
/// # Ok::<(), &str>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// The level with this number, if it is from 1 to 10.
    pub const fn new(number: u8) -> Option<Level> {
        if number >= 1 && number as usize <= LEVELS.len() { Some(Level(number)) } else { None }
    }

    /// How deep it searches `position`: to the end, once few enough squares are empty.
    pub fn depth(self, position: &Position) -> u32 {
        let ((depth, solved, _), empties) =
            (LEVELS[usize::from(self.0 - 1)], position.board().empties().len());
        if empties <= solved { empties } else { depth }
    }

    pub(super) fn blur(self) -> Score {
        Score::from_discs(LEVELS[usize::from(self.0 - 1)].2)
    }
}

impl FromStr for Level {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Level, Self::Err> {
        text.trim().parse().ok().and_then(Level::new).ok_or("expected a level from 1 to 10")
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
