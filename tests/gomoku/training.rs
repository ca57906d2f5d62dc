use dawnstone::gomoku::{Network, Rule};
use dawnstone::learn::train::CheckpointError;
use dawnstone::learn::train::gomoku::{Plan, Training};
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
fn a_checkpoint_of_version_1_opens_whole() {
    let bytes = decompress_to_vec_zlib(include_bytes!("../fixtures/gomoku-checkpoint-v1.zlib")).unwrap();
    let training = Training::from_bytes(&bytes).unwrap();
    let Plan { rule, size, games, nodes, seed, .. } = training.plan();
    assert_eq!((training.games(), rule, size, games, nodes, seed), (4, Rule::Renju, 13, 900, 300, 77));
    check_version_1(training.best());
    assert!(training.to_bytes() == bytes);
}
