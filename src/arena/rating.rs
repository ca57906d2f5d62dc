//! Scores, Elo and the sequential test.
//!
//! The two games of a pair share an opening, so they are not independent: a lopsided opening gives a
//! win and a loss whoever is stronger. Errors are therefore worked out over pairs.

use crate::game::{Color, Outcome};

/// 95% of a normal distribution lies within this many standard deviations.
const Z_95: f64 = 1.96;
pub(super) const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The results of a match, for player A.
///
/// ```
/// use dawnstone::arena::Match;
/// use dawnstone::game::RandomPlayer;
/// use dawnstone::othello::Position;
///
/// let tally = Match::new(Position::START, 200).play(vec![[Box::new(RandomPlayer), Box::new(RandomPlayer)]], |_, _| {});
/// assert_eq!(tally.games(), 200);
/// assert!(tally.elo().abs() < 2.0 * tally.elo_error());
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    wins: u64,
    draws: u64,
    losses: u64,
    forfeits: u64,
    /// The whole pairs in which A took 0, 1, 2, 3 and 4 half points.
    pairs: [u64; 5],
    /// The number and half points of the last game, if it began a pair.
    unpaired: Option<(u64, usize)>,
    /// The games that were compared with each other, and how many of them differed.
    pub(super) compared: u64,
    pub(super) distinct: u64,
}

impl Tally {
    /// Counts the game with this `number`, from 0, in which A had `a_color`.
    pub(crate) fn count(&mut self, number: u64, a_color: Color, outcome: Outcome, forfeited: bool) {
        let (counter, half_points) = match outcome {
            Outcome::Win(winner) if winner == a_color => (&mut self.wins, 2),
            Outcome::Win(_) => (&mut self.losses, 0),
            Outcome::Draw => (&mut self.draws, 1),
        };
        *counter += 1;
        self.forfeits += u64::from(forfeited);
        match self.unpaired.take() {
            Some((index, first)) if index + 1 == number => self.pairs[first + half_points] += 1,
            _ => self.unpaired = number.is_multiple_of(2).then_some((number, half_points)),
        }
    }

    /// The games that A won.
    pub fn wins(&self) -> u64 {
        self.wins
    }

    /// The games that were drawn.
    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// The games that A lost.
    pub fn losses(&self) -> u64 {
        self.losses
    }

    /// The games, among those, that either side forfeited.
    pub fn forfeits(&self) -> u64 {
        self.forfeits
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// A's score, from 0 to 1, where a draw counts as half a win.
    pub fn score(&self) -> f64 {
        if self.games() == 0 {
            0.5
        } else {
            (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64
        }
    }

    /// Half the width of the 95% confidence interval of [`score`](Self::score).
    pub(crate) fn score_error(&self) -> f64 {
        let (pairs, _, variance) = self.pair_statistics();
        Z_95 * (variance / pairs).sqrt()
    }

    /// A's Elo rating minus B's. To keep it finite, a score of 100% or 0% is moved by half a point.
    pub fn elo(&self) -> f64 {
        elo(self.short_of_a_sweep())
    }

    /// Half the width of the 95% confidence interval of [`elo`](Self::elo).
    pub fn elo_error(&self) -> f64 {
        let score = self.short_of_a_sweep();
        let elo_per_score = ELO_PER_LOGIT / (score * (1.0 - score));
        self.score_error() * elo_per_score
    }

    /// A warning that [`elo_error`](Self::elo_error) is understated, if more than a quarter of the first games were
    /// repeats. Mirror images count as the same game.
    pub fn warning(&self) -> Option<String> {
        let Tally { distinct, compared, .. } = *self;
        (4 * distinct < 3 * compared).then(|| {
            format!("only {distinct} of {compared} games differ, so the Elo error margin is understated")
        })
    }

    pub(super) fn short_of_a_sweep(&self) -> f64 {
        let half_point = 0.5 / self.games().max(1) as f64;
        self.score().clamp(half_point, 1.0 - half_point)
    }

    /// The number of pairs, and the mean and variance of their scores. Half a lost pair and half a won
    /// one are added, so that a few equal results do not pass for certainty.
    fn pair_statistics(&self) -> (f64, f64, f64) {
        let counts: [f64; 5] =
            std::array::from_fn(|i| self.pairs[i] as f64 + if i % 4 == 0 { 0.5 } else { 0.0 });
        let pairs: f64 = counts.iter().sum();
        let moment = |power| (0..5).map(|i| counts[i] * (i as f64 / 4.0).powi(power)).sum::<f64>() / pairs;
        (pairs, moment(1), moment(2) - moment(1).powi(2))
    }
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// A sequential probability ratio test (SPRT) between two hypotheses for A's Elo advantage, with error rates of 5%.
///
/// ```
/// use dawnstone::arena::{Sprt, Tally};
///
/// let gains_ten = Sprt::new(0.0, 10.0).unwrap();
/// assert_eq!(gains_ten.verdict(&Tally::default()), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    low: f64,
    high: f64,
}

impl Sprt {
    /// The log-likelihood ratio at which the test ends, either way: ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944_438_979;

    /// A test of whether A's lead is nearer `low` Elo or `high`. `None` unless `low < high`.
    pub fn new(low: f64, high: f64) -> Option<Sprt> {
        (low.is_finite() && high.is_finite() && low < high).then_some(Sprt { low, high })
    }

    /// The log-likelihood ratio of the high lead to the low one, in the normal approximation.
    pub fn llr(&self, tally: &Tally) -> f64 {
        let (pairs, mean, variance) = tally.pair_statistics();
        let (low, high) = (expected_score(self.low), expected_score(self.high));
        pairs * (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    /// `Some(true)` once the high lead is accepted, and `Some(false)` once the low one is.
    pub fn verdict(&self, tally: &Tally) -> Option<bool> {
        let llr = self.llr(tally);
        (llr.abs() >= Self::BOUND).then_some(llr > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    fn tally(pairs: [u64; 5]) -> Tally {
        let (wins, draws) = (pairs[2] + pairs[3] + 2 * pairs[4], pairs[1] + pairs[3]);
        Tally { wins, draws, losses: 2 * pairs[0] + pairs[1] + pairs[2], pairs, ..Tally::default() }
    }

    #[test]
    fn three_points_in_four_are_191_elo() {
        // Independent games won with probability 0.75: the score's error is 1.96 × √(0.75 × 0.25 / 3200).
        let tally = tally([100, 0, 600, 0, 900]);
        assert!((tally.elo() - 190.85).abs() < 0.01);
        assert!((tally.elo_error() - 13.9).abs() < 0.1);
    }

    #[test]
    fn a_sweep_has_a_finite_elo_and_a_wide_error() {
        let sweep = tally([0, 0, 0, 0, 5]);
        assert!((500.0..520.0).contains(&sweep.elo()) && sweep.elo_error() > 300.0);
    }

    #[test]
    fn the_sequential_test_errs_about_one_time_in_twenty() {
        let (sprt, mut rng) = (Sprt::new(0.0, 50.0).unwrap(), crate::game::stream(1, 0));
        for (lead, wrong) in [(0.0, true), (50.0, false)] {
            let mut run = || {
                let mut pairs = [0; 5];
                loop {
                    pairs[(0..2)
                        .map(|_| 2 * usize::from(rng.random_bool(expected_score(lead))))
                        .sum::<usize>()] += 1;
                    if let Some(verdict) = sprt.verdict(&tally(pairs)) {
                        return verdict;
                    }
                }
            };
            let errors = (0..1000).filter(|_| run() == wrong).count();
            assert!((20..70).contains(&errors), "{errors} errors at a lead of {lead}");
        }
    }
}
