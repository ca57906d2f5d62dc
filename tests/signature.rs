//! The node signature is pinned. A commit that changes `signature.txt` says why, with its match or timing.

use dawnstone::benchmark::signature;
use dawnstone::simd::Tier;

#[test]
fn every_tier_visits_the_pinned_numbers_of_nodes() {
    let pinned: Vec<_> = include_str!("signature.txt").lines().collect();
    for tier in Tier::available() {
        let counts = signature(tier).unwrap();
        let found: Vec<_> = counts.iter().map(|count| format!("{} {}", count.name, count.nodes)).collect();
        assert_eq!(found, pinned, "on {tier}");
    }
}
