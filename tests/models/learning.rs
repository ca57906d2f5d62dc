//! Rewards, and the dog.

use dawnstone::semantic::*;

use crate::models::network::{events, example};

const SENSES: [&str; 3] = ["hungry", "no_food", "owner"];

fn taught(network: Network, seed: u64, episodes: u32) -> (Network, Score) {
    let mut trainer = Trainer::new(network, seed).unwrap();
    (0..episodes).for_each(|_| _ = trainer.episode(|_| {}).unwrap());
    let score = trainer.score().unwrap();
    (trainer.into_network(), score)
}

/// Whether it does `action` in each of the eight situations, of which the last has all three senses. This
/// does not rely on the trainer's own exam.
fn does(network: &mut Network, action: &str) -> [bool; 8] {
    network.set_learning(false);
    std::array::from_fn(|situation| {
        network.reset();
        for (_, sense) in SENSES.iter().enumerate().filter(|(bit, _)| situation >> bit & 1 == 1) {
            network.stimulate(network.node(sense).unwrap(), 1.0).unwrap();
        }
        events(network, 10.0).iter().any(|event| network.name(event.node) == action)
    })
}

const ONLY_WITH_ALL_THREE: [bool; 8] = [false, false, false, false, false, false, false, true];

#[test]
fn the_dog_learns_when_to_bark() {
    assert_eq!(does(&mut example("dog"), "bark"), [false; 8]);
    for (episodes, least) in [(50, 95), (300, 100)] {
        let (mut right, mut wrong) = (0, 0);
        for seed in 0..100 {
            let (mut dog, score) = taught(example("dog"), seed, episodes);
            let barks = does(&mut dog, "bark");
            assert_eq!(score.success, f64::from(barks[7]));
            assert_eq!([does(&mut dog, "run"), does(&mut dog, "roll")], [[false; 8]; 2]);
            right += usize::from(barks[7]);
            wrong += barks[..7].iter().filter(|&&barks| barks).count();
        }
        println!("after {episodes} episodes: {right} of 100 right situations, {wrong} of 700 others");
        assert!(right >= least && wrong == 0);
    }
}

#[test]
fn a_dog_that_barks_can_be_taught_to_roll_instead() {
    let mut blueprint = taught(example("dog"), 1, 300).0.blueprint();
    blueprint.world.as_mut().unwrap().rules[0].when[0] = "roll".into();
    let (mut dog, score) = taught(Network::new(blueprint).unwrap(), 2, 300);
    assert_eq!((score.success, score.needless), (1.0, 0.0));
    assert_eq!([does(&mut dog, "roll"), does(&mut dog, "bark")], [ONLY_WITH_ALL_THREE, [false; 8]]);
}

#[test]
fn the_dog_learns_to_ignore_the_weather_and_to_mind_the_cat() {
    let mut blueprint = example("dog").blueprint().with_nodes(["sun", "wind", "cat"]);
    let world = blueprint.world.as_mut().unwrap();
    world.senses.extend(["sun", "wind", "cat"].map(|sense| (sense.into(), 0.5)));
    world.rules[0].unless.push("cat".into());
    for seed in 0..20 {
        let (_, score) = taught(Network::new(blueprint.clone()).unwrap(), seed, 3000);
        assert_eq!((score.success, score.needless), (1.0, 0.0), "seed {seed}");
    }
}

#[test]
fn a_reward_changes_only_the_links_among_active_nodes() {
    let text = "nodes = { A = {}, B = {}, fixed = {}, idle = {}, late = {}, prize = { reward = 0.5 } }
        links = [
            { from = 'A', to = 'B', weight = 0 }, { from = 'A', to = 'idle', weight = 0 },
            { from = 'A', to = 'prize', weight = 0 }, { from = 'fixed', to = 'B', weight = 0.125, fixed = true },
            { from = 'idle', to = 'B', weight = 0 }, { from = 'late', to = 'B', weight = 0 },
        ]
        stimuli = [
            { node = 'A' }, { node = 'fixed' }, { node = 'B', at = 0.5 }, { node = 'late', at = 0.7 },
            { node = 'prize', at = 1 },
        ]";
    let mut network: Network = text.parse().unwrap();
    events(&mut network, 2.0);
    let weights: Vec<f64> = network.blueprint().links.iter().map(|link| link.weight).collect();
    // Half of what B lacked of its gate and the margin.
    assert_eq!(weights, [0.2, 0.0, 0.0, 0.125, 0.0, 0.0]);
}

#[test]
fn a_habit_that_spoils_the_reward_does_not_hide_it_from_the_score() {
    let mut blueprint = taught(example("dog"), 1, 300).0.blueprint();
    let rule = &mut blueprint.world.as_mut().unwrap().rules[0];
    (rule.when[0], rule.unless) = ("roll".into(), vec!["bark".into()]);
    let (mut dog, score) = taught(Network::new(blueprint.clone()).unwrap(), 2, 300);
    assert_eq!((does(&mut dog, "roll"), score.success), (ONLY_WITH_ALL_THREE, 1.0));
    assert_eq!(dog.blueprint().nodes, blueprint.nodes);
}
