//! The numbers that shape the search.
//!
//! Depths are in sixteenths of a ply. Margins are scores, and gaps are differences in promise.

pub const PLY: i32 = 16;

/// The depth that a four and its forced reply take together.
pub const FOUR_COST: i32 = 11;
/// The depth that a defence against a win by fours takes.
pub const DEFENCE_COST: i32 = 6;
/// The depth that a four takes, with its reply, when it only puts off such a defence.
pub const DELAY_COST: i32 = 9;

/// A node fails high unsearched if its evaluation is above beta by this, and by this for each ply.
pub const FUTILITY_BASE: i32 = 80;
pub const FUTILITY_SLOPE: i32 = 62;
/// It fails low, unless it wins by fours, if its evaluation is below alpha by these.
pub const RAZOR_BASE: i32 = 180;
pub const RAZOR_SLOPE: i32 = 108;

/// A pass is tried from this depth, if the evaluation is no further than this below beta, and searched this much
/// less deep.
pub const NULL_MOVE_DEPTH: i32 = 48;
pub const NULL_MOVE_MARGIN: i32 = 100;
pub const NULL_MOVE_REDUCTION: i32 = 54;

/// A node that the table knows nothing of is searched this much less deep.
pub const UNKNOWN_DEPTH: i32 = 64;
pub const UNKNOWN_REDUCTION: i32 = 16;

/// A node tries this many sixteenths of a move, and this many more for each ply of depth.
pub const MOVES_BASE: i32 = 32;
pub const MOVES_SLOPE: i32 = 29;
/// The root tries this many more.
pub const ROOT_MOVES: usize = 12;
/// At the root, a move that makes and blocks nothing, or ignores a threat, is this much less promising.
pub const IDLE_GAP: i32 = 400;
/// A node also stops at a move that is less promising than its first by this, and by this for each ply.
pub const GAP_BASE: i32 = 165;
pub const GAP_SLOPE: i32 = 62;

/// A late move is reduced by this for each unit of ln(depth) × ln(moves before it).
pub const LATE_REDUCTION: i32 = 9;
/// It is also reduced by this for each factor of e by which it is less promising than the first.
pub const GAP_REDUCTION: i32 = 11;
/// It is reduced this much less on the principal variation, and this much more where a cut is expected.
pub const PRINCIPAL_RELIEF: i32 = 21;
pub const CUT_REDUCTION: i32 = 13;

/// The most that a point's history adds to its promise, and what a cut adds to that history for each ply.
pub const HISTORY_WEIGHT: i32 = 220;
pub const HISTORY_BONUS: i32 = 200;
/// What the last move to cause a cut at the same ply adds to its promise.
pub const KILLER_BONUS: i32 = 58;

/// Half the width of the first window around the last depth's score.
pub const ASPIRATION: i32 = 30;
