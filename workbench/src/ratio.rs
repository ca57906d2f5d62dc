//! The ratio of two totals, with its confidence interval.

use std::fmt;

/// A ratio, and half the width of its 95% interval.
#[derive(Clone, Copy, Debug)]
pub struct Ratio {
    pub estimate: f64,
    pub error: f64,
}

impl Ratio {
    /// The sum of the first numbers over the sum of the second, from two or more independent pairs. The error is the
    /// ratio estimator's, by the delta method.
    pub fn of_totals(pairs: &[[f64; 2]]) -> Ratio {
        let count = pairs.len() as f64;
        let numerator: f64 = pairs.iter().map(|pair| pair[0]).sum();
        let denominator: f64 = pairs.iter().map(|pair| pair[1]).sum();
        let estimate = numerator / denominator;
        let squared_residuals: f64 = pairs.iter().map(|pair| (pair[0] - estimate * pair[1]).powi(2)).sum();
        let standard_error = (squared_residuals * count / (count - 1.0)).sqrt() / denominator;
        Ratio { estimate, error: student_t(count - 1.0) * standard_error }
    }
}

/// The 97.5th percentile of Student's t, by the first terms of its Cornish-Fisher expansion.
fn student_t(degrees_of_freedom: f64) -> f64 {
    1.96 + 2.372 / degrees_of_freedom
        + 2.823 / degrees_of_freedom.powi(2)
        + 2.556 / degrees_of_freedom.powi(3)
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.3} ± {:.3}", self.estimate, self.error)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;

    #[test]
    fn the_interval_holds_the_true_ratio_nineteen_times_in_twenty() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for batches in [6, 40] {
            let mut misses = 0;
            for _ in 0..2000 {
                let mut pair = |_| {
                    // The machine's drift slows both builds alike.
                    let drift = rng.random_range(0.8..1.2);
                    [0.97, 1.0].map(|time| time * drift * rng.random_range(0.95..1.05))
                };
                let ratio = Ratio::of_totals(&(0..batches).map(&mut pair).collect::<Vec<_>>());
                misses += u32::from((ratio.estimate - 0.97).abs() > ratio.error);
            }
            assert!((70..135).contains(&misses), "{misses} misses with {batches} batches");
        }
    }
}
