//! The search's parameters.
//!
//! Depths are in sixteenths of a ply, and margins are scores. A move's *ordering score* is its policy logit plus its
//! history and killer bonuses, and its *gap* is how far that lies below the highest at its node. A gap of
//! [`LOGIT_UNIT`](crate::gomoku::network::LOGIT_UNIT) makes a move e times less likely to be the best.

use crate::search::parameters;

/// One ply of depth.
pub const PLY: i32 = 16;

parameters! {
    game = "gomoku";

    /// The depth that a four and its forced reply take together. A cost below [`PLY`] is a fractional extension.
    four_cost: i32 = 11, 4..=16;
    /// The depth that a defence against a VCF threat takes.
    defence_cost: i32 = 6, 2..=16;
    /// The depth that a four takes, with its reply, when it only delays such a defence.
    delay_cost: i32 = 9, 4..=16;

    /// Reverse futility pruning (RFP): a node fails high unsearched if its static evaluation is this far above beta.
    rfp_base: i32 = 80, 0..=300;
    /// What each ply of depth adds to the RFP margin.
    rfp_slope: i32 = 62, 10..=200;

    /// Razoring: a node gets only a VCF search if its static evaluation is this far below alpha.
    razor_base: i32 = 180, 0..=500;
    /// What each ply of depth adds to the razoring margin.
    razor_slope: i32 = 108, 20..=300;

    /// The least depth for null-move pruning (NMP).
    nmp_min_depth: i32 = 48, 16..=128;
    /// A null move is tried only if the static evaluation is no further than this below beta.
    nmp_margin: i32 = 100, 0..=400;
    /// The reduction of the null move's search, to which a quarter of the depth is added.
    nmp_reduction: i32 = 54, 16..=112;

    /// The least depth for internal iterative reduction (IIR), which applies to a node that has no TT move.
    iir_min_depth: i32 = 64, 32..=160;
    /// The depth that IIR takes off.
    iir_reduction: i32 = 16, 0..=31;

    /// Late move pruning (LMP): how many moves a node searches at depth zero, in sixteenths of a move.
    lmp_base: i32 = 32, 16..=128;
    /// What each ply of depth adds to the LMP count, in sixteenths of a move.
    lmp_slope: i32 = 29, 0..=80;
    /// How many whole moves the root searches beyond the LMP count.
    lmp_root_extra: i32 = 12, 0..=40;

    /// Policy pruning: a node stops at the first move whose gap is greater than this.
    policy_pruning_base: i32 = 165, 0..=500;
    /// What each ply of depth adds to the greatest gap that policy pruning allows.
    policy_pruning_slope: i32 = 62, 0..=200;
    /// What a root move loses from its ordering score if it makes and blocks nothing, or ignores a VCF threat.
    root_idle_penalty: i32 = 400, 0..=1000;

    /// Late move reduction (LMR): the reduction for each unit of ln(depth in plies) × ln(move number).
    lmr_scale: i32 = 9, 0..=30;
    /// What LMR adds for each factor of e in the move's gap.
    lmr_policy_scale: i32 = 11, 0..=30;
    /// How much less LMR reduces at a PV node.
    lmr_pv_node: i32 = 21, 0..=48;
    /// How much more LMR reduces at an expected cut node.
    lmr_cut_node: i32 = 13, 0..=48;

    /// The most that the history heuristic adds to a move's ordering score, or takes from it.
    history_weight: i32 = 220, 0..=600;
    /// What a beta cutoff adds to its move's history, for each ply of depth.
    history_bonus: i32 = 200, 0..=600;
    /// What the killer move, the last to cause a beta cutoff at the same ply, adds to its ordering score.
    killer_bonus: i32 = 58, 0..=200;

    /// Half the width of the first aspiration window around the last iteration's score.
    aspiration_delta: i32 = 30, 5..=120;
}
