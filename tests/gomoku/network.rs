use dawnstone::gomoku::{Network, NetworkError, Rule, Threats, Verdict};
use dawnstone::search::Limits;
use miniz_oxide::inflate::decompress_to_vec_zlib;

use crate::gomoku::{engine, position, rng, scuffle};

/// A network of nonsense, for Renju. Its rows repeat, so that the fixture compresses well.
fn version_1() -> Vec<u8> {
    decompress_to_vec_zlib(include_bytes!("../fixtures/gomoku-network-v1.zlib")).unwrap()
}

/// Checks that `network` is the fixture's, by its scores with no search.
pub fn check_version_1(network: &Network) {
    let (mut engine, stopped) = (engine().with_network(network.clone()), Limits::default());
    stopped.stop.raise();
    let found = ["h8 i9 j8", "b2 c3 e2 d4 c5 a4"].map(|text| {
        let analysis = engine.analyze(&position(text, Rule::Renju), &stopped);
        format!("{} {}", analysis.best.unwrap(), analysis.score)
    });
    assert_eq!(found, ["j6 110", "a8 500"]);
    assert!(network.origin().starts_with("61 rows, over and over"));
}

#[test]
fn a_network_of_each_version_opens_whole() {
    // It is the same network, migrated.
    let version_2 = decompress_to_vec_zlib(include_bytes!("../fixtures/gomoku-network-v2.zlib")).unwrap();
    for bytes in [&version_1(), &version_2] {
        let network = Network::from_bytes(bytes).unwrap();
        check_version_1(&network);
        assert!(network.to_bytes() == version_2);
    }
}

#[test]
fn each_built_in_network_is_for_its_rule_and_refuses_another() {
    for (rule, other) in Rule::ALL.into_iter().zip([Rule::Renju, Rule::Freestyle, Rule::Standard]) {
        let network = Network::built_in(rule);
        assert_eq!(network.check_rule(rule), Ok(()));
        assert_eq!(network.check_rule(other), Err(NetworkError::Rule { found: rule, expected: other }));
    }
}

#[test]
fn a_wrong_file_is_refused_by_its_fault() {
    let changed = |index: usize, reseal: bool| {
        let mut bytes = version_1();
        bytes[index] ^= 2;
        if let Some((contents, checksum)) = bytes.split_last_chunk_mut().filter(|_| reseal) {
            *checksum = crc32fast::hash(contents).to_le_bytes();
        }
        Network::from_bytes(&bytes).unwrap_err()
    };
    assert_eq!((changed(0, true), changed(8, true)), (NetworkError::Foreign, NetworkError::Newer(3)));
    assert_eq!([changed(8, false), changed(5000, false)], [NetworkError::Damaged; 2]);
    for length in [9, 14, 100_000] {
        assert_eq!(Network::from_bytes(&version_1()[..length]).unwrap_err(), NetworkError::Damaged);
    }
}

#[test]
fn a_network_of_nonsense_changes_no_proof() {
    let mut engines = [engine(), engine().with_network(Network::from_bytes(&version_1()).unwrap())];
    let (mut rng, limits, mut wins, mut failures) = (rng(9), Limits::default().with_nodes(30_000), 0, 0);
    for round in 0..250 {
        let position = scuffle(Rule::Renju, 11, 8 + round % 11, &mut rng);
        match engines
            .each_mut()
            .map(|engine| engine.solve(&position, Threats::ThreesAndFours, &limits).verdict)
        {
            [Verdict::Win(_), Verdict::Win(_)] => wins += 1,
            [Verdict::None, Verdict::None] => failures += 1,
            verdicts => assert!(verdicts.contains(&Verdict::Unknown), "{position:?} {verdicts:?}"),
        }
    }
    assert!(wins > 30 && failures > 30, "{wins} {failures}");
}
