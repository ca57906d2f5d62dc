use super::features::{Lead, Outlook, Parent};
use super::*;
use crate::game::Symmetry;
use crate::othello::tests::random_position;
use crate::othello::{Bitboard, Board, Square};
use crate::simd::{Tier, dispatch};

/// Each move of some endgames.
fn moves() -> impl Iterator<Item = (Board, Square)> {
    let boards = (0..60).map(|seed| random_position(seed, 6 + seed as u32 % 20).board());
    boards.flat_map(|board| board.legal_moves().iter().map(move |square| (board, square)))
}

fn features(board: Board, square: Square, outlook: Outlook) -> MoveFeatures {
    let child = board.try_play(square).unwrap();
    Parent::new(board, -7).features(square, child, child.legal_moves(), outlook)
}

fn plain_score(network: &OrderingNetwork, features: MoveFeatures) -> i32 {
    let lane_score = |lane: usize| {
        let sum: i32 = features.iter().map(|&feature| i32::from(network.embeddings[feature].0[lane])).sum();
        if lane.is_multiple_of(2) { sum.max(0) } else { -sum.max(0) }
    };
    (0..WIDTH).map(lane_score).sum()
}

#[test]
fn a_move_scores_the_same_on_every_tier_and_in_every_orientation() {
    let network = OrderingNetwork::built_in();
    let extremes = [(Lead::Static(-13_000), 0), (Lead::Searched(13_000), u32::MAX)];
    let outlooks = extremes.map(|(lead, breadth)| Outlook { lead, breadth: Some(breadth) });
    for (board, square) in moves() {
        for outlook in outlooks.into_iter().chain([Outlook::default()]) {
            let expected = plain_score(network, features(board, square, outlook));
            for symmetry in Symmetry::ALL {
                let image = features(board.transform(symmetry), square.transform(symmetry), outlook);
                for tier in Tier::available() {
                    assert_eq!(dispatch!(tier, |simd| network.score(simd, image)), expected);
                }
            }
        }
    }
}

#[test]
fn a_patterns_feature_is_its_squares_in_base_three() {
    let first_edge = FEATURES - 2 * 3usize.pow(8);
    let first_corner = FEATURES - 3usize.pow(8);
    for (board, square) in moves() {
        let child = board.try_play(square).unwrap();
        let index = |squares: [u32; 8]| {
            let has = |discs: Bitboard, square: u32| (discs.0 >> square & 1) as usize;
            let digits = squares.map(|square| 2 * has(child.opponent(), square) + has(child.mover(), square));
            digits.iter().rev().fold(0, |index, digit| 3 * index + digit)
        };
        let found = features(board, square, Outlook::default());
        assert_eq!(found[8], first_edge + index([0, 1, 2, 3, 4, 5, 6, 7]));
        assert_eq!(found[11], first_edge + index([7, 15, 23, 31, 39, 47, 55, 63]));
        assert_eq!(found[12], first_corner + index([0, 1, 2, 8, 9, 10, 16, 17]));
        assert_eq!(found[15], first_corner + index([63, 62, 61, 55, 54, 53, 47, 46]));
    }
}

#[test]
fn a_file_reads_back_unless_it_is_damaged() {
    let mut bytes = OrderingNetwork::built_in().to_bytes();
    assert!(OrderingNetwork::from_bytes(&bytes).as_ref() == Some(OrderingNetwork::built_in()));
    bytes[999] ^= 1;
    assert!(OrderingNetwork::from_bytes(&bytes).is_none());
}
