//! The results of a player's games, and the fitness that they give.

/// How one player's games ended.
///
/// ```
/// use dawnstone::learn::evolution::Results;
///
/// let results: Results = [40, 0, -2, 2].into_iter().collect();
/// assert_eq!((results.wins(), results.score(), results.graded(4)), (2, 0.625, 0.625));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Results {
    /// How many games ended with each score from −64 to 64.
    by_score: [u64; 129],
}

/// From each game's final score, in discs.
impl FromIterator<i8> for Results {
    fn from_iter<I: IntoIterator<Item = i8>>(scores: I) -> Results {
        let mut results = Results { by_score: [0; 129] };
        results.add(scores);
        results
    }
}

impl Results {
    pub(super) fn add(&mut self, scores: impl IntoIterator<Item = i8>) {
        for score in scores {
            self.by_score[usize::from(score.clamp(-64, 64).abs_diff(-64))] += 1;
        }
    }

    /// The games played.
    pub fn games(&self) -> u64 {
        self.by_score.iter().sum()
    }

    /// The games won.
    pub fn wins(&self) -> u64 {
        self.by_score[65..].iter().sum()
    }

    /// The games drawn.
    pub fn draws(&self) -> u64 {
        self.by_score[64]
    }

    /// The share of the games that was won, a draw being a half. With no games it is a half.
    pub fn score(&self) -> f64 {
        self.graded(1)
    }

    /// Like [`score`](Self::score), but a game counts as a full win or loss only if it is decided by at least `margin`
    /// discs. A closer game counts in proportion. This gives a less noisy fitness from the same number of games.
    pub fn graded(&self, margin: u8) -> f64 {
        let margin = f64::from(margin.max(1));
        let lead = |(&games, score): (&u64, i32)| games as f64 * f64::from(score).clamp(-margin, margin);
        0.5 + self.by_score.iter().zip(-64..).map(lead).sum::<f64>()
            / (2.0 * margin * self.games().max(1) as f64)
    }
}
