//! Files that earlier releases wrote. Their rows repeat, so that the fixtures compress well.

use dawnstone::learn::train::othello::Training;
use dawnstone::othello::{Network, Position};
use miniz_oxide::inflate::decompress_to_vec_zlib;

fn check_scores(network: &Network) {
    let endgame = "---XXXX-O-XXXO-XOXXXOOOXOXXOOOXXOXOOOXXXO-OOXXXXO--OOO----XOOOO- X";
    let score = |text: &str| text.parse::<Position>().unwrap().board().evaluate(network).hundredths();
    assert_eq!([score("f5d6c3d3c4"), score(endgame)], [1010, -1179]);
    assert!(network.origin().starts_with("61 rows, over and over"));
}

#[test]
fn a_network_of_version_1_opens_whole() {
    let bytes = decompress_to_vec_zlib(include_bytes!("../fixtures/othello-network-v1.zlib")).unwrap();
    let network = Network::from_bytes(&bytes).unwrap();
    check_scores(&network);
    assert!(network.to_bytes() == bytes);
}

#[test]
fn a_checkpoint_of_version_1_opens_whole() {
    let bytes = decompress_to_vec_zlib(include_bytes!("../fixtures/othello-checkpoint-v1.zlib")).unwrap();
    let training = Training::from_bytes(&bytes).unwrap();
    let plan = training.plan();
    assert_eq!((training.games(), plan.games, plan.depth, plan.seed), (2000, 9000, 3, 77));
    check_scores(&training.network().unwrap());
    assert!(training.to_bytes() == bytes);
}
