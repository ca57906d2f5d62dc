use dawnstone::gomoku::{Network, Rule};
use dawnstone::learn::train::CheckpointError;
use dawnstone::learn::train::gomoku::{Fit, FitPlan, Plan, Shard, ShardError, Training};
use dawnstone::search::Stop;
use miniz_oxide::inflate::decompress_to_vec_zlib;

use crate::gomoku::network::check_version_1;

#[test]
fn a_resumed_run_on_other_threads_ends_as_an_unbroken_one_does() {
    let (mut plan, stop, raised) =
        (Plan::new(Rule::Standard, 11, u64::MAX), Stop::default(), Stop::default());
    plan.nodes = 100;
    let pool = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let finish = |training: &mut Training| std::iter::from_fn(|| training.round(&stop).unwrap()).count();
    let [mut unbroken, mut broken] = [(); 2].map(|()| Training::new(plan).unwrap());
    assert_eq!((pool(1).install(|| finish(&mut unbroken)), unbroken.games()), (6, 12));

    assert_eq!([(); 2].map(|()| broken.round(&stop).unwrap().unwrap().losses.is_some()), [false, true]);
    raised.raise();
    assert_eq!(broken.round(&raised).unwrap(), None);
    let mut bytes = broken.to_bytes();
    let mut resumed = Training::from_bytes(&bytes).unwrap();
    pool(3).install(|| finish(&mut resumed));
    assert!(resumed.to_bytes() == unbroken.to_bytes());

    bytes[99] ^= 1;
    assert_eq!(Training::from_bytes(&bytes).err(), Some(CheckpointError::Damaged));
}

#[test]
fn a_run_from_a_network_keeps_its_origin_and_takes_the_plans_rule() {
    let earlier = Network::built_in(Rule::Freestyle);
    let training = Training::from_network(Plan::new(Rule::Renju, 2, 5), &earlier).unwrap();
    let (rule, origin) = (training.best().rule(), training.best().origin());
    assert!(
        rule == Rule::Renju && origin.starts_with(earlier.origin()) && origin.ends_with("seed 5"),
        "{origin}"
    );
}

#[test]
fn a_checkpoint_of_each_version_opens_whole_and_trains_on() {
    let version_1 = decompress_to_vec_zlib(include_bytes!("../fixtures/gomoku-checkpoint-v1.zlib")).unwrap();
    // It is the same run, migrated.
    let version_2 = decompress_to_vec_zlib(include_bytes!("../fixtures/gomoku-checkpoint-v2.zlib")).unwrap();
    let [mut migrated, _] = [&version_1, &version_2].map(|bytes| {
        let training = Training::from_bytes(bytes).unwrap();
        let Plan { rule, size, games, nodes, seed, .. } = training.plan();
        assert_eq!((training.games(), rule, size, games, nodes, seed), (4, Rule::Renju, 13, 900, 300, 77));
        check_version_1(training.best());
        assert!(training.to_bytes() == version_2);
        training
    });
    assert!(migrated.round(&Stop::default()).unwrap().unwrap().losses.is_some());
}

#[test]
fn shards_and_fits_are_the_same_on_any_threads_and_a_stopped_epoch_changes_nothing() {
    let mut plan = Plan::new(Rule::Renju, 12, 3);
    plan.nodes = 100;
    let (network, stop, raised) = (Network::built_in(Rule::Renju), Stop::default(), Stop::default());
    raised.raise();
    let [one, three] = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let bytes = Shard::play(plan, &network, 0, &stop).unwrap().unwrap().to_bytes();
            let read = |_| Shard::from_bytes(&bytes).ok();
            let mut fit = Fit::new(FitPlan::new(Rule::Renju, 1, 7), None);
            assert!(threads == 1 || fit.epoch(read, &raised).is_none());
            let epochs: Vec<_> = std::iter::from_fn(|| fit.epoch(read, &stop)).collect();
            assert!(epochs.len() == 2 && epochs[0].positions > 100, "{epochs:?}");
            (fit.network().to_bytes(), bytes)
        })
    });
    assert!(one == three);
    assert!(Shard::play(plan, &network, 1, &stop).unwrap().is_none());
    assert_eq!(Shard::from_bytes(&one.1[..99]).err(), Some(ShardError::Damaged));
}

#[test]
fn a_shard_of_version_1_opens_whole() {
    let bytes = include_bytes!("../fixtures/gomoku-v1.shard");
    let shard = Shard::from_bytes(bytes).unwrap();
    assert_eq!((shard.rule(), shard.nodes(), shard.games()), (Rule::Renju, 300, 5));
    assert!(shard.positions() > 50 && shard.to_bytes() == bytes);
}
