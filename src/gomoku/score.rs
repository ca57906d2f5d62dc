//! The scale of scores: evaluations near zero, and proved wins and losses at the two ends.

/// The score of a five that is already on the board. Each ply before it takes one off.
pub(super) const FIVE: i32 = 30_000;
/// Scores from here up are proved wins.
pub(super) const WON: i32 = FIVE - 1000;
/// Above every score.
pub(super) const INFINITE: i32 = FIVE + 1;

#[inline(always)]
pub(super) const fn win_in(plies: i32) -> i32 {
    FIVE - plies
}

#[inline(always)]
pub(super) const fn loss_in(plies: i32) -> i32 {
    plies - FIVE
}

/// The plies to the five, negative for the loser, if `score` is a proof.
pub(super) fn mate(score: i32) -> Option<i32> {
    (score.abs() >= WON).then(|| score.signum() * (FIVE - score.abs()))
}

/// `score`, as seen from `plies` further down the line. The table keeps proofs as seen from their own node.
#[inline(always)]
pub(super) fn nearer(score: i32, plies: i32) -> i32 {
    if (WON..INFINITE).contains(&score.abs()) { score + score.signum() * plies } else { score }
}
