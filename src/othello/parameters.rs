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

    /// From this many empty squares on, a node tries an enhanced transposition cutoff.
    etc_empties: u32 = 12, 11..=24;
    /// From this many on, a node may be split among threads.
    split_empties: u32 = 14, 11..=24;
    /// From this many on, moves are ordered by a shallow search.
    shallow_empties: u32 = 16, 11..=26;
    /// That search is a ply deeper for every so many squares more.
    shallow_empties_per_ply: u32 = 3, 1..=8;
    /// It is never deeper than this.
    max_shallow_depth: u32 = 3, 0..=6;
    /// From this many empty squares on, a node without a TT move uses internal iterative deepening (IID).
    iid_empties: u32 = 19, 16..=30;
    /// IID stops this many plies short of the end.
    iid_reduction: u32 = 12, 8..=14;
    /// Beyond this many discs, stability cutoffs end the real search sooner than IID would end.
    iid_max_alpha: i32 = 40, 0..=64;
    /// What a reply on a corner takes from a move's ordering score.
    corner_mobility_weight: i32 = 150, 0..=500;
    /// The same for the opponent's potential mobility: each empty square beside the mover's discs.
    potential_mobility_weight: i32 = 80, 0..=250;

    /// From this many empty squares on, moves are ordered fastest-first, by the replies they leave, and below it by parity.
    fastest_first_empties: u32 = 6, 5..=10;
    /// From this many on, a node that is ordered by parity tries a stability cutoff.
    stability_empties: u32 = 5, 4..=10;
    /// What a reply takes from a fastest-first score, in which a square of potential mobility counts for 1.
    near_end_mobility_weight: i32 = 10, 0..=30;
    /// What a move in a quadrant with an odd number of empty squares adds to that score.
    parity_bonus: i32 = 5, 0..=20;
    /// What a move on a corner adds.
    corner_bonus: i32 = 5, 0..=20;
    /// What a move beside an empty corner takes from it.
    risky_penalty: i32 = 3, 0..=20;
}
