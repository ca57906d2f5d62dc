use std::sync::Arc;

use super::dense::Activations;
use super::features::{BatchEmbeddings, FeatureMap};
use super::samples::{Sample, game_samples};
use super::*;

/// The samples of some quick games of the built-in network.
fn samples_of(rule: Rule, pairs: u64) -> Vec<Sample> {
    let network = Network::built_in(rule);
    let plan = Plan { nodes: 200, ..Plan::new(rule, 2 * pairs, 1) };
    let (games, _) = games::play([&network; 2], plan, 0..pairs, &Stop::default()).unwrap();
    games.into_iter().flat_map(|game| game_samples(&Arc::new(game), &network)).collect()
}

#[test]
fn the_model_of_a_network_evaluates_as_the_engine_does() {
    let mut engine = crate::gomoku::Engine::new(Default::default()).unwrap();
    let stopped = crate::search::Limits::default();
    stopped.stop.raise();
    for rule in Rule::ALL {
        let models: Vec<_> = Network::built_in(rule).perspectives().iter().map(Model::of).collect();
        let mut map = FeatureMap::new();
        let mut batch = BatchEmbeddings::new();
        let samples = samples_of(rule, 3);
        let mut error = 0.0;
        for sample in &samples {
            let mut position = Position::new(rule, sample.game.size).unwrap();
            sample.moves().iter().for_each(|&point| position.play_unchecked(point));
            map.forward(sample.game.size, sample.moves(), &models, &mut batch);
            let dense = &models[sample.moves().len() % models.len()].dense;
            let logit = Activations::new(dense, map.inputs(), &sample.context).value_logit;
            error += (200.0 * logit - engine.analyze(&position, &stopped).score as f32).abs();
        }
        // The engine's bytes saturate as they are added, and the model's sums only at the end.
        assert!(samples.len() > 50 && error < 10.0 * samples.len() as f32, "{error} in {}", samples.len());
    }
}

#[test]
fn a_fit_lowers_its_losses_and_is_the_same_on_every_tier() {
    let samples = samples_of(Rule::Renju, 25);
    let stop = Stop::default();
    let originals: Vec<_> = samples.iter().collect();
    let shuffled: Vec<_> = (0..25_000).map(|number| originals[number * 7919 % originals.len()]).collect();
    let fitted = |tier, samples: &[&Sample]| {
        let mut models = vec![Model::random(1); 2];
        fit::fit(tier, &mut models, samples, [2.0, 1.0], &stop).unwrap();
        models
    };
    let [before, after] = [&[], &shuffled[..]].map(|samples| {
        fit::fit(Tier::active(), &mut fitted(Tier::active(), samples), &originals, [0.0; 2], &stop).unwrap()
    });
    assert!(after.value < 0.5 * before.value && after.policy < 0.6 * before.policy, "{before:?} {after:?}");

    let file = |tier| model::network(&fitted(tier, &shuffled[..1500]), Rule::Renju, String::new()).to_bytes();
    let files: Vec<_> = Tier::available().map(file).collect();
    assert!(files.iter().all(|file| *file == files[0]));
}
