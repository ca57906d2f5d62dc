//! The parameters of the midgame and endgame searches. Scores are in hundredths of a disc, unless said.

use crate::search::parameters;

parameters! {
    game = "othello";

    /// What each reply left to the opponent takes from a midgame move's ordering score: narrow trees are cheap.
    midgame_mobility_weight: i32 = 30, 0..=150;
    /// From this depth on, a midgame node may be split among threads.
    split_depth: u32 = 6, 3..=12;
    /// A move that falls this far short of alpha is tried late anyway, so a bound on its ordering score will do.
    ordering_margin: i32 = 1000, 100..=3000;
    /// ProbCut's search is tried only if the static evaluation is this fraction of the margin away from alpha.
    probcut_static_divisor: i32 = 3, 1..=12;
    /// From this depth on, a move is first searched in an *aspiration window*: a narrow one around its last score.
    aspiration_depth: u32 = 6, 2..=12;
    /// How far that window reaches on each side. It doubles each time that the score falls outside.
    aspiration_delta: i32 = 150, 25..=600;

    /// From this many empty squares on, a node tries an enhanced transposition cutoff. A lopsided one needs two more.
    etc_empties: u32 = 12, 11..=24;
    /// From this many on, a node with no lead may be split among threads.
    split_empties: u32 = 13, 11..=24;
    /// A node with 11 empty squares is lopsided if its lead over alpha, or its deficit, is this large.
    lopsided_lead: i32 = 2000, 500..=6000;
    /// Each empty square more adds this.
    lopsided_lead_per_empty: i32 = 400, 0..=1500;
    /// A node that is this far short of alpha spends nothing more on finding a move that fails high.
    all_node_deficit: i32 = 800, 100..=3000;
    /// From this many empty squares on, a node with no lead looks ahead to order its moves.
    lookahead_empties: u32 = 15, 11..=26;
    /// A node counts as having one empty square fewer for each lead of this size.
    lead_per_empty: u32 = 1200, 300..=4000;
    /// The look ahead is a ply deeper for every so many squares more.
    empties_per_lookahead_ply: u32 = 3, 1..=8;
    /// It is never deeper than this.
    max_lookahead_depth: u32 = 3, 0..=6;
    /// A move is worth a look ahead if its ordering score is within this of the highest, for each empty square above ten.
    candidate_margin: i32 = 200, 0..=1000;
    /// What a reply on a corner takes from a move's merit by the evaluator.
    corner_mobility_weight: i32 = 150, 0..=500;
    /// The same for the opponent's potential mobility: each empty square beside the mover's discs.
    potential_mobility_weight: i32 = 80, 0..=250;
    /// How many sixteenths of its lead over alpha count in that merit. A deficit counts in full.
    lead_weight: i32 = 11, 0..=16;
    /// How many sixteenths of that merit join the ordering network's score, for each empty square above ten.
    merit_weight: i32 = 6, 0..=32;

    /// Near the end, a node with this lead is taken for a cut node, and one with this deficit for an all node.
    node_type_lead: i32 = 1200, 100..=4000;
    /// From this many empty squares on, an expected cut node finds its first move with the ordering network.
    ordering_network_empties: u32 = 11, 7..=13;
    /// From this many on, it finds that move fastest-first.
    cut_node_empties: u32 = 7, 4..=10;
    /// From this many on, an expected all node uses the cache.
    all_node_empties: u32 = 6, 4..=10;
    /// From this many empty squares on, moves are ordered fastest-first, by the replies they leave, and below it by parity.
    fastest_first_empties: u32 = 6, 5..=10;
    /// From this many on, a node that is ordered by parity tries a stability cutoff.
    stability_empties: u32 = 4, 4..=10;
}
