use dawnstone::gomoku::{Lesson, Rule, Weights, WeightsError};
use dawnstone::search::Limits;

use crate::{engine, rng, scuffle};

const FREESTYLE: &[u8] = include_bytes!("../../assets/gomoku-freestyle.scores");
const RENJU: &[u8] = include_bytes!("../../assets/gomoku-renju.scores");

#[test]
fn the_built_in_weights_are_their_files() {
    assert!(FREESTYLE.starts_with(b"dawnstone gomoku scores\n\x01\0\0\0"));
    assert_eq!(Weights::built_in(Rule::Standard).to_bytes(), FREESTYLE);
    assert_eq!(Weights::built_in(Rule::Renju).to_bytes(), RENJU);
}

#[test]
fn a_wrong_file_is_refused_by_its_fault() {
    let changed = |index: usize| {
        let mut bytes = FREESTYLE.to_vec();
        bytes[index] ^= 2;
        Weights::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!(
        [0, 24, 5000].map(changed),
        [WeightsError::Format, WeightsError::Version(3), WeightsError::Damaged]
    );
    for length in [25, 30, 1000] {
        assert_eq!(Weights::from_bytes(&FREESTYLE[..length]).unwrap_err(), WeightsError::Damaged);
    }
}

#[test]
fn fitting_learns_what_holds_for_positions_that_it_has_not_seen() {
    let (mut engine, mut rng) = (engine(), rng(9));
    let lessons = (0..2500).filter_map(|round| {
        let position = scuffle(Rule::Freestyle, 15, 3 + round % 7, &mut rng);
        let analysis = engine.analyze(&position, &Limits::default().with_depth(1));
        Lesson::new(&position, &[], 1.0 / (1.0 + (-analysis.score as f32 / 200.0).exp()), analysis.best)
    });
    let lessons: Vec<_> = lessons.collect();
    let (unseen, taught) = lessons.split_at(400);
    let (before, after) = (Weights::untrained(), Weights::untrained().fit(Rule::Freestyle, taught, 60));
    for (before, after) in before.losses(unseen).into_iter().zip(after.losses(unseen)) {
        assert!(after < 0.9 * before, "{before} {after}");
    }
}
