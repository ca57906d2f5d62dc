//! The scale of scores: evaluations near zero, and proved wins and losses at the two ends.

/// The score of odds of e to 1 on winning.
pub(super) const SCORE_UNIT: i32 = 200;
/// No evaluation is further from zero.
pub(super) const MAX_EVALUATION: i32 = 6000;
/// The score of a five that is already on the board. Each ply before it takes one off.
pub(crate) const FIVE: i32 = 30_000;
/// Scores from here up are proved wins.
pub(super) const WON: i32 = FIVE - 1000;
/// Above every score.
pub(super) const INFINITY: i32 = FIVE + 1;

#[inline(always)]
pub(crate) const fn win_in(plies: i32) -> i32 {
    FIVE - plies
}

#[inline(always)]
pub(crate) const fn loss_in(plies: i32) -> i32 {
    plies - FIVE
}

/// The plies to the five, negative for the loser, if `score` is a proof.
pub(crate) fn mate(score: i32) -> Option<i32> {
    (score.abs() >= WON).then(|| score.signum() * (FIVE - score.abs()))
}

/// The share of games that a side with this score is expected to win, a draw being a half.
///
/// ```
/// use dawnstone::gomoku::win_rate;
///
/// assert_eq!((win_rate(0), (100.0 * win_rate(200)).round(), win_rate(-29_990)), (0.5, 73.0, 0.0));
/// ```
pub fn win_rate(score: i32) -> f64 {
    match score {
        WON.. => 1.0,
        _ if score <= -WON => 0.0,
        _ => 1.0 / (1.0 + (-f64::from(score) / f64::from(SCORE_UNIT)).exp()),
    }
}

/// `score` as the transposition table keeps it: a mate distance counts from the node at `ply`, not from the root.
#[inline(always)]
pub(super) fn score_to_tt(score: i32, ply: i32) -> i32 {
    let is_mate = (WON..INFINITY).contains(&score.abs());
    if is_mate { score + score.signum() * ply } else { score }
}

/// The inverse of [`score_to_tt`].
#[inline(always)]
pub(super) fn score_from_tt(score: i32, ply: i32) -> i32 {
    score_to_tt(score, -ply)
}
