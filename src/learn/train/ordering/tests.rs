use super::*;

#[test]
fn a_fitted_network_finds_cheaper_cutoffs_in_other_games_than_mobility_alone() {
    let stop = Stop::default();
    let built_in = OrderingNetwork::built_in();
    let games = |games| collect(built_in, games, 1, &stop, &|_| {}).unwrap();
    let held_out = games(0..150);
    let untrained = costs(&held_out, &fit(Vec::new(), 1, &stop));
    let fitted = costs(&held_out, &fit(games(150..450), 1, &stop));
    let shipped = costs(&held_out, built_in);
    for band in 0..2 {
        assert!(
            fitted[band] < untrained[band] && shipped[band] < untrained[band],
            "{fitted:?} {shipped:?} {untrained:?}"
        );
    }
}
