//! The numbers that shape the search.
//!
//! Depths are in sixteenths of a ply. Margins are scores, and gaps are differences in promise.

pub const PLY: i32 = 16;

/// The depth that a four and its forced reply take together.
pub const FOUR_COST: i32 = 13;
/// The depth that a defence against a win by fours takes.
pub const DEFENCE_COST: i32 = 8;
/// The depth that a four takes, with its reply, when it only puts off such a defence.
pub const DELAY_COST: i32 = 6;

/// A node fails high unsearched if its evaluation is above beta by this, and by this for each ply.
pub const FUTILITY_BASE: i32 = 45;
pub const FUTILITY_SLOPE: i32 = 54;

pub const NULL_MOVE_DEPTH: i32 = 48;
pub const NULL_MOVE_REDUCTION: i32 = 56;

/// A node that the table knows nothing of is searched this much less deep.
pub const UNKNOWN_DEPTH: i32 = 64;
pub const UNKNOWN_REDUCTION: i32 = 16;

/// A node tries this many sixteenths of a move, and this many more for each ply of depth.
pub const MOVES_BASE: i32 = 64;
pub const MOVES_SLOPE: i32 = 36;
/// It also stops at a move that is less promising than its first by this, and by this for each ply.
pub const GAP_BASE: i32 = 145;
pub const GAP_SLOPE: i32 = 54;

/// A late move is reduced by this for each unit of ln(depth) × ln(moves before it).
pub const LATE_REDUCTION: i32 = 8;
/// It is also reduced by this for each factor of e by which it is less promising than the first.
pub const GAP_REDUCTION: i32 = 7;
/// It is reduced this much less on the principal variation, and this much more where a cut is expected.
pub const PRINCIPAL_RELIEF: i32 = 18;
pub const CUT_REDUCTION: i32 = 6;

/// The most that a point's history adds to its promise, and what a cut adds to that history for each ply.
pub const HISTORY_WEIGHT: i32 = 110;
pub const HISTORY_BONUS: i32 = 200;
/// What the last move to cause a cut at the same ply adds to its promise.
pub const KILLER_BONUS: i32 = 24;

/// Half the width of the first window around the last depth's score.
pub const ASPIRATION: i32 = 30;
