use std::sync::Arc;

use super::features::{Field, Met};
use super::head::Thought;
use super::lessons::{Lesson, lessons};
use super::*;

/// The lessons of some quick games of the built-in network.
fn lessons_of(rule: Rule, pairs: u64) -> Vec<Lesson> {
    let (network, plan) = (Network::built_in(rule), Plan { nodes: 200, ..Plan::new(rule, 2 * pairs, 1) });
    let (games, _) = games::play([&network; 2], plan, 0..pairs, &Stop::default()).unwrap();
    games.into_iter().flat_map(|game| lessons(&Arc::new(game), &network)).collect()
}

#[test]
fn the_model_of_a_network_judges_as_the_engine_does() {
    let (mut engine, stopped) =
        (crate::gomoku::Engine::new(Default::default()).unwrap(), crate::search::Limits::default());
    stopped.stop.raise();
    for rule in Rule::ALL {
        let models: Vec<_> = Network::built_in(rule).views().iter().map(Model::of).collect();
        let (mut field, mut met, lessons, mut error) = (Field::new(), Met::new(), lessons_of(rule, 3), 0.0);
        for lesson in &lessons {
            let mut position = Position::new(rule, lesson.game.size).unwrap();
            lesson.moves().iter().for_each(|&point| position.play_unchecked(point));
            field.look(lesson.game.size, lesson.moves(), &models, &mut met);
            let head = &models[lesson.moves().len() % models.len()].head;
            let odds = Thought::new(head, field.inputs(), &lesson.outlook).odds;
            error += (200.0 * odds - engine.analyze(&position, &stopped).score as f32).abs();
        }
        // The engine's bytes saturate as they are added, and the model's sums only at the end.
        assert!(lessons.len() > 50 && error < 10.0 * lessons.len() as f32, "{error} in {}", lessons.len());
    }
}

#[test]
fn a_fit_learns_its_lessons_and_the_same_on_every_tier() {
    let (lessons, stop) = (lessons_of(Rule::Renju, 25), Stop::default());
    let taught: Vec<_> = lessons.iter().collect();
    let shuffled: Vec<_> = (0..25_000).map(|number| taught[number * 7919 % taught.len()]).collect();
    let fitted = |tier, lessons: &[&Lesson]| {
        let mut models = vec![Model::random(1); 2];
        fit::fit(tier, &mut models, lessons, [2.0, 1.0], &stop).unwrap();
        models
    };
    let [before, after] = [&[], &shuffled[..]].map(|lessons| {
        fit::fit(Tier::active(), &mut fitted(Tier::active(), lessons), &taught, [0.0; 2], &stop).unwrap()
    });
    assert!(after.value < 0.5 * before.value && after.policy < 0.6 * before.policy, "{before:?} {after:?}");

    let file = |tier| model::network(&fitted(tier, &shuffled[..1500]), Rule::Renju, String::new()).to_bytes();
    let files: Vec<_> = Tier::available().map(file).collect();
    assert!(files.iter().all(|file| *file == files[0]));
}
