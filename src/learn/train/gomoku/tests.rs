use std::sync::Arc;

use super::samples::{Sample, game_samples};
use super::*;
use crate::gomoku::context::static_analysis;
use crate::simd::dispatch;

/// The samples of some quick games of the built-in network.
fn samples_of(rule: Rule, games: u64) -> Vec<Sample> {
    let network = Network::built_in(rule);
    let plan = Plan { nodes: 200, ..Plan::new(rule, games, 1) };
    let games = games::self_play(&network, plan, 0..games, &Stop::default()).unwrap();
    games.into_iter().flat_map(|game| game_samples(&Arc::new(game), &network)).collect()
}

#[test]
fn the_model_of_a_network_evaluates_as_the_engine_does() {
    for rule in Rule::ALL {
        let network = Network::built_in(rule);
        let mut models = model::models(rule, Some(&network), 1);
        let mut trainer = Trainer::new(&mut models);
        let samples = samples_of(rule, 6);
        assert!(samples.len() > 50, "{}", samples.len());
        for sample in &samples {
            let mut position = Position::new(rule, sample.game.size).unwrap();
            sample.moves().iter().for_each(|&point| position.play_or_pass(point));
            let log_odds = dispatch!(Tier::active(), |simd| trainer.forward(simd, sample).outputs.value);
            let (score, _) = static_analysis(&position, &network).unwrap();
            // The engine rounds after each dense layer.
            assert!((200.0 * log_odds - score as f32).abs() < 10.0, "{position:?} {log_odds} {score}");
        }
    }
}

#[test]
fn a_fit_lowers_its_losses_and_is_the_same_on_every_tier() {
    let samples = samples_of(Rule::Renju, 30);
    let shuffled: Vec<_> = (0..20_000).map(|number| &samples[number * 7919 % samples.len()]).collect();
    let fitted = |tier, samples: &[&Sample]| {
        let mut models = model::models(Rule::Renju, None, 1);
        assert!(Trainer::new(&mut models).train(
            tier,
            samples,
            &|_| 0.7,
            &mut Losses::default(),
            &Stop::default()
        ));
        models
    };
    let [before, after] = [&[], &shuffled[..]].map(|trained| {
        Trainer::measure(&fitted(Tier::active(), trained), Tier::active(), &samples).means().unwrap()
    });
    assert!(after[0] < 0.7 * before[0] && after[1] < 0.6 * before[1], "{before:?} {after:?}");

    let file = |tier| model::network(&fitted(tier, &shuffled[..1500]), Rule::Renju, String::new()).to_bytes();
    let files: Vec<_> = Tier::available().map(file).collect();
    assert!(files.iter().all(|file| *file == files[0]));
}
