//! The search's parameters.
//!
//! Depths are in sixteenths of a ply, and margins are scores. A move's *ordering score* is its policy logit plus its
//! history and killer bonuses, and its *gap* is how far that lies below the highest at its node. A gap of
//! [`LOGIT_UNIT`](crate::gomoku::network::LOGIT_UNIT) makes a move e times less likely to be the best.

/// One ply of depth.
pub const PLY: i32 = 16;

/// The depth that a four and its forced reply take together. A cost below [`PLY`] is a fractional extension.
pub const FOUR_COST: i32 = 11;
/// The depth that a defence against a VCF threat takes.
pub const DEFENCE_COST: i32 = 6;
/// The depth that a four takes, with its reply, when it only delays such a defence.
pub const DELAY_COST: i32 = 9;

/// Reverse futility pruning (RFP): a node fails high unsearched if its static evaluation is this far above beta.
pub const RFP_BASE: i32 = 80;
/// What each ply of depth adds to the RFP margin.
pub const RFP_SLOPE: i32 = 62;

/// Razoring: a node gets only a VCF search if its static evaluation is this far below alpha.
pub const RAZOR_BASE: i32 = 180;
/// What each ply of depth adds to the razoring margin.
pub const RAZOR_SLOPE: i32 = 108;

/// The least depth for null-move pruning (NMP).
pub const NMP_MIN_DEPTH: i32 = 48;
/// A null move is tried only if the static evaluation is no further than this below beta.
pub const NMP_MARGIN: i32 = 100;
/// The reduction of the null move's search, to which a quarter of the depth is added.
pub const NMP_REDUCTION: i32 = 54;

/// The least depth for internal iterative reduction (IIR), which applies to a node that has no TT move.
pub const IIR_MIN_DEPTH: i32 = 64;
/// The depth that IIR takes off.
pub const IIR_REDUCTION: i32 = 16;

/// Late move pruning (LMP): how many moves a node searches at depth zero, in sixteenths of a move.
pub const LMP_BASE: i32 = 32;
/// What each ply of depth adds to the LMP count, in sixteenths of a move.
pub const LMP_SLOPE: i32 = 29;
/// How many whole moves the root searches beyond the LMP count.
pub const LMP_ROOT_EXTRA: i32 = 12;

/// Policy pruning: a node stops at the first move whose gap is greater than this.
pub const POLICY_PRUNING_BASE: i32 = 165;
/// What each ply of depth adds to the greatest gap that policy pruning allows.
pub const POLICY_PRUNING_SLOPE: i32 = 62;
/// What a root move loses from its ordering score if it makes and blocks nothing, or ignores a VCF threat.
pub const ROOT_IDLE_PENALTY: i32 = 400;

/// Late move reduction (LMR): the reduction for each unit of ln(depth in plies) × ln(move number).
pub const LMR_SCALE: i32 = 9;
/// What LMR adds for each factor of e in the move's gap.
pub const LMR_POLICY_SCALE: i32 = 11;
/// How much less LMR reduces at a PV node.
pub const LMR_PV_NODE: i32 = 21;
/// How much more LMR reduces at an expected cut node.
pub const LMR_CUT_NODE: i32 = 13;

/// The most that the history heuristic adds to a move's ordering score, or takes from it.
pub const HISTORY_WEIGHT: i32 = 220;
/// What a beta cutoff adds to its move's history, for each ply of depth.
pub const HISTORY_BONUS: i32 = 200;
/// What the killer move, the last to cause a beta cutoff at the same ply, adds to its ordering score.
pub const KILLER_BONUS: i32 = 58;

/// Half the width of the first aspiration window around the last iteration's score.
pub const ASPIRATION_DELTA: i32 = 30;
