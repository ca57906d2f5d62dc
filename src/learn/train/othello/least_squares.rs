//! Linear least squares, for a few weights and many measurements.

/// Builds the normal equations, each row ending in its right-hand side, and solves them by Gauss-Jordan elimination.
pub fn least_squares<const TERMS: usize>(samples: &[([f64; TERMS], f64)]) -> [f64; TERMS] {
    // A small ridge term makes the matrix positive definite, so that elimination needs no pivoting.
    let mut equations: [Vec<f64>; TERMS] =
        std::array::from_fn(|i| (0..=TERMS).map(|j| if i == j { 0.01 } else { 0.0 }).collect());
    for (terms, value) in samples {
        for (row, x) in equations.iter_mut().zip(terms) {
            for (cell, y) in row.iter_mut().zip(terms.iter().chain([value])) {
                *cell += x * y;
            }
        }
    }
    for i in 0..TERMS {
        let pivot: Vec<f64> = equations[i].iter().map(|cell| cell / equations[i][i]).collect();
        equations = equations.map(|row| (0..=TERMS).map(|j| row[j] - row[i] * pivot[j]).collect());
        equations[i] = pivot;
    }
    equations.map(|row| row[TERMS])
}
