use std::fs;

use dawnstone::learn::train::CheckpointError;
use dawnstone::learn::train::othello::{Plan, Training};
use dawnstone::othello::{Board, Network};
use dawnstone::search::Stop;

use crate::program::{Run, command, run};

#[test]
fn a_resumed_run_on_other_threads_ends_as_an_unbroken_one_does() {
    let (plan, stop, raised) = (Plan::new(2400, u64::MAX), Stop::default(), Stop::default());
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let mut unbroken = Training::new(plan);
    assert_eq!(pool(1).install(|| std::iter::from_fn(|| unbroken.round(&stop).unwrap()).count()), 2);

    let mut broken = Training::new(plan);
    broken.round(&stop).unwrap();
    raised.raise();
    assert_eq!(broken.round(&raised).unwrap(), None);
    let mut bytes = broken.to_bytes();
    let mut resumed = Training::from_bytes(&bytes).unwrap();
    pool(3).install(|| resumed.round(&stop)).unwrap();
    assert!(resumed.to_bytes() == unbroken.to_bytes());

    bytes[99] ^= 1;
    assert_eq!(Training::from_bytes(&bytes).err(), Some(CheckpointError::Damaged));
}

#[test]
fn a_network_survives_being_taken_up_for_training() {
    let network = Training::from_network(Plan::new(1, 0), &Network::default()).network().unwrap();
    assert_eq!(Board::START.evaluate(&network), Board::START.evaluate(&Network::default()));
    assert!(network.origin().starts_with(Network::default().origin()));
}

#[test]
#[ignore = "slow"]
fn train_makes_a_player_from_nothing_the_same_on_every_tier_and_keeps_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let train = |name: &str, flags: &str| {
        command(&format!("othello train --out '{}' {flags} --json", folder.path().join(name).display()))
    };
    let trained = Run::of(train("a", "--games 4000 --seed 1").spawn().unwrap());
    // A shell would drop the backslashes of a Windows path.
    let best = trained.summary()["best"].as_str().unwrap().replace('\\', "/");
    assert_eq!(trained.json()[1]["errors"].as_array().unwrap().len(), 6);
    let played = run(&format!("othello match {best},depth=1,hash=1 random --games 200 --seed 1 --json"));
    assert!(played.summary()["score"].as_f64() > Some(0.85));
    assert!(
        run(&format!("othello analyze f5 --network {best} --depth 7 --json")).summary()["confidence"]
            .as_u64()
            < Some(100)
    );
    assert!(
        Run::of(train("a", "--games 10").spawn().unwrap()).stderr.contains("already holds a training run")
    );

    let small = |tier: String| {
        let run = Run::of(
            train(&tier, "--games 100 --seed 1 --from engine").env("DAWNSTONE_SIMD", &tier).spawn().unwrap(),
        );
        fs::read(run.summary()["best"].as_str().unwrap()).unwrap()
    };
    let networks: Vec<_> = dawnstone::simd::Tier::available().map(|tier| small(tier.to_string())).collect();
    assert!(networks.iter().all(|network| *network == networks[0]));

    fs::write(&best, &networks[0][..99_999]).unwrap();
    for arguments in [format!("match {best} swh"), format!("analyze --network {best}")] {
        let refused = run(&format!("othello {arguments}"));
        assert!(
            refused.code == Some(1)
                && refused.stderr.contains("othello.network")
                && refused.stderr.contains("damaged")
        );
    }
}

#[test]
fn an_ordering_network_is_the_same_on_any_threads_and_replaces_only_its_own_kind() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ordering.network");
    let train = |threads| {
        run(&format!(
            "othello train-ordering --out '{}' --games 40 --seed 1 --threads {threads} --json",
            path.display()
        ))
    };
    assert!(train(1).summary()["samples"].as_u64() > Some(200));
    let first = fs::read(&path).unwrap();
    train(3).summary();
    assert!(fs::read(&path).unwrap() == first);

    fs::write(&path, "my notes").unwrap();
    assert_eq!((train(1).code, fs::read_to_string(&path).unwrap()), (Some(1), "my notes".into()));
}
