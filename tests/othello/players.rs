//! Evaluators as players, and as guides of a search.

use std::collections::HashSet;

use dawnstone::game::{Player, Record, Turn};
use dawnstone::othello::*;
use dawnstone::search::{Limits, Settings, Stop};

use super::positions::random_position;

fn choices(player: &mut impl Player<Position>, position: Position) -> HashSet<Move> {
    let (record, stop) = (Record::new(position), Stop::default());
    (0..60).map(|seed| player.choose(&Turn::new(&record, seed, &stop)).unwrap()).collect()
}

#[test]
fn greedy_takes_any_of_the_moves_that_flip_most() {
    for position in (0..20).map(|seed| random_position(seed, 40)) {
        let (board, legal) = (position.board(), position.board().legal_moves());
        let most = legal.iter().map(|square| board.flips(square).len()).max();
        let greediest =
            legal.iter().filter(|&square| Some(board.flips(square).len()) == most).map(Move::Place);
        assert_eq!(choices(&mut OnePlyPlayer::new(Greedy), position), greediest.collect());
    }
}

#[test]
fn a_searching_player_breaks_ties_at_random() {
    let engine = Engine::with_evaluator(Table::swh(), Settings::default()).unwrap();
    assert_eq!(
        choices(&mut EnginePlayer::new(engine, Limits::default().with_depth(4)), Position::START).len(),
        4
    );
}

#[test]
fn patterns_change_the_order_of_a_search_and_not_its_score() {
    let Ok(Weights::Local(patterns)) = include_str!("../../assets/evolved-local.toml").parse() else {
        panic!("the shipped patterns do not open")
    };
    let position: Position = "f5d6c3d3c4f4f6f3e6e7".parse().unwrap();
    let (settings, limits) = (Settings::default(), Limits::default().with_depth(6));
    let plain = Engine::with_evaluator(Greedy, settings).unwrap().analyze(&position, &limits);
    let guided =
        Engine::with_evaluator(Guided::new(Greedy, patterns), settings).unwrap().analyze(&position, &limits);
    assert_eq!(guided.score, plain.score);
    assert_ne!(guided.nodes, plain.nodes);
}
