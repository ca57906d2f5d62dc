//! A run's generations as a curve to draw.

use super::Generation;

/// The most points of a curve. Each is the mean of some generations.
const CURVE_POINTS: usize = 200;

/// A learning curve: the `point` of each generation. In a long run, neighbouring generations are averaged to keep the
/// curve short.
pub fn curve(rows: &[Generation], point: impl Fn(&Generation) -> (f64, f64)) -> Vec<(f64, f64)> {
    let mean = |rows: &[Generation]| {
        let (x, y) = rows.iter().map(&point).fold((0.0, 0.0), |sum, (x, y)| (sum.0 + x, sum.1 + y));
        (x / rows.len() as f64, y / rows.len() as f64)
    };
    rows.chunks(rows.len().div_ceil(CURVE_POINTS).max(1)).map(mean).collect()
}
