//! The form in which a benchmark hands its figures to `benches/speed`.

/// Prints a line of JSON, with one figure for each round. Times are in seconds.
pub fn report(name: &str, samples: &[f64]) {
    println!("{}", serde_json::json!({ "name": name, "samples": samples }));
}
