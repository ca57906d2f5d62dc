//! What cannot be reached through a library on the disk.

use std::collections::HashSet;

use super::fold::Code;
use super::index::Edge;
use super::{Found, Reply, canonical_key};
use crate::game::{Color, Game};
use crate::{gomoku, othello};

/// What a lookup gives if every possible move is stored under the position's key.
fn offered<G: super::Recordable>(position: &G) -> Vec<G::Move> {
    let (mut found, playable) = (Found::<G>::new(position.fold()), position.playable());
    (0..1024).for_each(|code| found.add(Edge::won_by_black(Code(code)), Color::Black, &playable));
    found.replies().iter().map(|reply| reply.mv).collect()
}

#[test]
fn a_collision_never_gives_an_illegal_move() {
    let othello = ["", "f5d6c3", "e6f4e3f6g5d6e7f5c5", "d3c3b3b2b1a1f5d6d7c1"];
    for position in othello.map(|text| text.parse::<othello::Position>().unwrap()) {
        assert_eq!(HashSet::<_>::from_iter(offered(&position)), position.moves().into_iter().collect());
    }
    for text in ["c3", "a1b1c3d2", "a1b1a2b2a3b3a4b4a5"] {
        let position = gomoku::Position::parse(text, gomoku::Rule::Freestyle, 7).unwrap();
        assert_eq!(HashSet::<_>::from_iter(offered(&position)), position.moves().into_iter().collect());
    }
}

#[test]
fn the_side_to_move_is_part_of_the_key() {
    let board = othello::Board::START;
    let keys = [Color::Black, Color::White].map(|turn| canonical_key(&othello::Position::new(board, turn)));
    assert_ne!(keys[0], keys[1]);
    let key = |text| canonical_key(&gomoku::Position::parse(text, gomoku::Rule::Renju, 15).unwrap());
    assert_ne!(key("black:h8 turn:black"), key("black:h8 turn:white"));
}

#[test]
fn merit_grows_with_results_and_with_their_number() {
    let merit =
        |wins, draws, losses| Reply { mv: (), games: wins + draws + losses, wins, draws, losses }.merit();
    let rising =
        [merit(0, 0, 5), merit(1, 0, 9), merit(1, 0, 0), merit(8, 0, 2), merit(8, 2, 0), merit(80, 20, 0)];
    assert!(rising.is_sorted_by(|a, b| a < b), "{rising:?}");
    assert!((merit(8, 0, 2) - 0.4902).abs() < 1e-4);
    assert!(merit(0, 0, 0).abs() < 1e-12);
}
