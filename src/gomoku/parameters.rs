//! The parameters of the search and of the solver.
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
    four_cost: i32 = 12, 4..=28;
    /// The depth that an open three takes.
    three_cost: i32 = 15, 8..=28;
    /// The depth that a defence against a VCF threat takes.
    defence_cost: i32 = 5, 2..=16;
    /// The depth that a four takes, with its reply, when it only delays such a defence.
    delay_cost: i32 = 8, 4..=28;
    /// What every move of a node takes besides, for each factor of e by which the policy's favourite is less likely than
    /// usual.
    surprisal_cost: i32 = 4, 0..=16;
    /// Minus the logarithm of that usual probability, in the unit of logits.
    usual_surprisal: i32 = 43, 0..=128;
    /// The depth that a node gains if its static evaluation is twice as uncertain as usual.
    uncertainty_extension: i32 = 2, 0..=8;

    /// Reverse futility pruning (RFP): a node fails high unsearched if its static evaluation is this far above beta.
    rfp_base: i32 = 64, 0..=300;
    /// What each ply of depth adds to the RFP margin.
    rfp_slope: i32 = 53, 10..=200;
    /// How many sixteenths of the way from the static evaluation to beta its score lies.
    rfp_damping: i32 = 3, 0..=16;

    /// Razoring: a node gets only a VCF search if its static evaluation is this far below alpha.
    razor_base: i32 = 138, 0..=500;
    /// What each ply of depth adds to the razoring margin.
    razor_slope: i32 = 138, 20..=300;

    /// The uncertainty of the static evaluation at which the margins are as above.
    usual_uncertainty: i32 = 179, 50..=300;
    /// How much of the RFP margin is in proportion to the uncertainty, in 64ths.
    rfp_uncertainty: i32 = 49, 0..=64;
    /// The same for the razoring margin.
    razor_uncertainty: i32 = 46, 0..=64;

    /// The least depth for null-move pruning (NMP).
    nmp_min_depth: i32 = 56, 16..=128;
    /// A null move is tried only if the static evaluation is no further than this below beta.
    nmp_margin: i32 = 112, 0..=400;
    /// The reduction of the null move's search, at depth zero.
    nmp_reduction: i32 = 55, 16..=112;
    /// How many sixteenths of the depth are added to it.
    nmp_slope: i32 = 4, 0..=12;

    /// The least depth for internal iterative reduction (IIR), which applies to a node that has no TT move.
    iir_min_depth: i32 = 61, 32..=160;
    /// The depth that IIR takes off.
    iir_reduction: i32 = 15, 0..=31;

    /// Late move pruning (LMP): how many moves a node searches at depth zero, in sixteenths of a move.
    lmp_base: i32 = 43, 16..=128;
    /// What each ply of depth adds to the LMP count, in sixteenths of a move.
    lmp_slope: i32 = 26, 0..=80;
    /// What a PV node adds to it, in sixteenths of a move.
    lmp_pv_node: i32 = 6, 0..=160;
    /// How many whole moves the root searches beyond the LMP count.
    lmp_root_extra: i32 = 10, 0..=40;

    /// Policy pruning: a node stops at the first move whose gap is greater than this.
    policy_pruning_base: i32 = 189, 0..=500;
    /// What each ply of depth adds to the greatest gap that policy pruning allows.
    policy_pruning_slope: i32 = 54, 0..=200;
    /// A node leaves out the moves that only make or block a single two, if so many others remain.
    likely_min_count: i32 = 25, 1..=100;
    /// What a root move loses from its ordering score if it makes and blocks nothing, or ignores a VCF threat.
    root_idle_penalty: i32 = 400, 0..=1000;

    /// Late move reduction (LMR): the reduction for each unit of ln(depth in plies) × ln(move number).
    lmr_scale: i32 = 8, 0..=30;
    /// What LMR adds for each factor of e in the move's gap.
    lmr_policy_scale: i32 = 12, 0..=30;
    /// What LMR adds for each factor of e by which the static evaluation's odds fall short of alpha.
    lmr_deficit_scale: i32 = 6, 0..=32;
    /// What LMR adds for every move.
    lmr_base: i32 = 3, 0..=32;
    /// How much less LMR reduces at a PV node.
    lmr_pv_node: i32 = 23, 0..=48;
    /// How much more LMR reduces at an expected cut node.
    lmr_cut_node: i32 = 13, 0..=48;

    /// The most that the history heuristic adds to a move's ordering score, or takes from it.
    history_weight: i32 = 159, 0..=600;
    /// What a beta cutoff adds to its move's history, for each ply of depth.
    history_bonus: i32 = 283, 0..=600;
    /// What the killer move, the last to cause a beta cutoff at the same ply, adds to its ordering score.
    killer_bonus: i32 = 59, 0..=200;

    /// Half the width of the first aspiration window around the last iteration's score.
    aspiration_delta: i32 = 33, 5..=120;

    /// The least depth at which a thread marks a position as busy, and puts off one that is.
    abdada_min_depth: i32 = 20, 0..=160;
    /// The least depth of a node that a thread gives up once another has finished it.
    cutoff_check_depth: i32 = 8, 0..=160;

    /// For every 256 nodes in all, how many the solver may spend on a win for the side to move, in a level position.
    attack_share: i32 = 12, 0..=128;
    /// The same in a position that looks won.
    winning_attack_share: i32 = 96, 0..=192;
    /// How many it may spend on refuting the best move, in a level position.
    refutation_share: i32 = 8, 0..=48;
    /// The same in a position that looks lost.
    losing_refutation_share: i32 = 40, 0..=96;
    /// The score from which a position looks won.
    decisive_score: i32 = 700, 100..=2000;

    /// The nodes of iterative deepening for every 16 of df-pn with no horizon.
    deepening_share: i32 = 12, 0..=64;
    /// What an initial proof number gains for each factor of e by which the value head's odds are against that result.
    value_work: i32 = 24, 0..=100;
    /// What it gains for each factor of e by which the policy head prefers another move.
    policy_work: i32 = 16, 1..=100;
    /// What each further unsolved move adds to the greatest disproof number, in sixteenths.
    branch_work: i32 = 48, 0..=320;
    /// The 1 + ε trick, in sixteenths: the best move is searched until its proof number is this much above the second
    /// best's, which saves switching back and forth between the two.
    dfpn_epsilon: i32 = 4, 0..=32;
    /// What an attack that makes no open three or four loses from its ordering score.
    quiet_attack_penalty: i32 = 60, 0..=400;
    /// What the attack that last beat the same defence adds to its ordering score.
    countermove_bonus: i32 = 150, 0..=600;
    /// What a move's proof number seems to gain while another thread searches it.
    busy_work: i32 = 30, 0..=400;
}
