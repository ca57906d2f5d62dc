//! The engine's private parts. `tests/othello/search.rs` has the rest.

use std::time::Duration;

use super::random_position;
use crate::othello::{Clock, Engine};
use crate::search::{Limits, Settings};

#[test]
fn a_fixed_depth_search_scores_as_an_analysis_does() {
    let mut engine = Engine::new(Settings::default().with_hash_megabytes(1)).unwrap();
    for (empties, depth) in
        (1..58).step_by(3).flat_map(|empties| [1, 2, 3, 4, empties.min(12)].map(|depth| (empties, depth)))
    {
        let position = random_position(empties.into(), empties);
        if depth <= 4 || depth == empties {
            let found = engine.analyze(&position, &Limits::default().with_depth(depth));
            assert_eq!(
                engine.search_fixed_depth(&position, depth, &Limits::default()).map(|(_, score)| score),
                found.best.map(|_| found.score)
            );
        }
    }
}

#[test]
fn a_games_clock_is_never_overspent_and_goes_to_the_hard_moves() {
    let (mut clock, mut spent) = (Clock::new(Duration::from_secs(60), None), Vec::new());
    for empties in (2..=60).rev().step_by(2) {
        let (usual, most) = clock.allowance(&random_position(1, empties));
        assert!(usual < most && most < clock.left);
        spent.push(usual);
        clock.charge(if empties % 8 == 0 { most } else { usual });
    }
    // A move takes about half as long again as its usual time.
    assert!(spent[0] * 3 / 2 > Duration::from_secs(60) / 30 && !clock.left.is_zero());
}
