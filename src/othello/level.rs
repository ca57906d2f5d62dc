//! What each [`Level`] means in Othello.

use super::{Position, Score};
use crate::search::Level;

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

impl Position {
    /// How deep `level` searches this position: to the end, once few enough squares are empty.
    ///
    /// ```
    /// assert_eq!(dawnstone::othello::Position::START.depth_at("8".parse()?), 10);
    /// # Ok::<(), dawnstone::search::LevelError>(())
    /// ```
    pub fn depth_at(&self, level: Level) -> u32 {
        let (depth, solved, _) = level.row(&LEVELS);
        let empties = self.board().empties().len();
        if empties <= solved { empties } else { depth }
    }
}

/// The most random noise that `level` adds to each move's score.
pub(super) fn score_noise(level: Level) -> Score {
    Score::from_discs(level.row(&LEVELS).2)
}
