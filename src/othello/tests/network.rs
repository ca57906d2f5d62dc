use std::sync::LazyLock;

use rand::RngExt;

use super::{MUST_PASS, boards, random_position};
use crate::game::{Symmetry, stream};
use crate::othello::eval::IncrementalState;
use crate::othello::network::inputs::{ActiveFeatures, Inputs};
use crate::othello::network::patterns::{PATTERNS, Patterns, SHAPES, placement};
use crate::othello::network::{HIDDEN, Head};
use crate::othello::*;
use crate::simd::{Tier, dispatch};

/// Every weight at random, so that sums saturate.
static WILD: LazyLock<Network> = LazyLock::new(|| {
    let mut rng = stream(1, 0);
    let heads = std::array::from_fn(|_| Head {
        weights: rng.random(),
        hidden_biases: std::array::from_fn(|_| rng.random_range(-300..300)),
        hidden_weights: std::array::from_fn(|_| rng.random_range(-9..=9)),
        bias: rng.random_range(-900..900),
    });
    let hidden = rng.random();
    Network::new(std::iter::repeat_with(|| rng.random()), hidden, heads).unwrap()
});

fn plain_pattern(board: Board, pattern: usize) -> u16 {
    let (shape, symmetry) = placement(pattern);
    let squares =
        SHAPES[shape].iter().rev().map(|&index| Square::new(index.into()).unwrap().transform(symmetry));
    squares.fold(0, |number, square| {
        3 * number
            + 2 * u16::from(board.mover().contains(square))
            + u16::from(board.empties().contains(square))
    })
}

fn plain_score(network: &Network, board: Board) -> i32 {
    let moves = [board.legal_moves(), board.pass().legal_moves()];
    if moves[0].is_empty() {
        return if moves[1].is_empty() {
            100 * board.final_score()
        } else {
            -plain_score(network, board.pass())
        };
    }
    let patterns = dispatch!(Tier::active(), |simd| Patterns::of(simd, board));
    let ActiveFeatures { corners, sides, whole } =
        Inputs { patterns: &patterns, board, moves }.active_features(|row| row);
    let kinds: [Vec<Vec<usize>>; 3] =
        [corners.map(Vec::from).into(), sides.map(Vec::from).into(), whole.map(Vec::from).into()];
    let mut totals = Vec::new();
    for (groups, lane) in kinds.iter().flat_map(|groups| (0..32).map(move |lane| (groups, lane))) {
        let sum = |group: &Vec<usize>| {
            group.iter().fold(0i8, |sum, &row| sum.saturating_add(network.embeddings()[row][lane]))
        };
        totals.push(groups.iter().map(|group| i32::from(sum(group).max(0))).sum::<i32>().min(127));
    }
    let head = network.heads()[board.empties().len() as usize];
    let weigh = |weight: &dyn Fn(usize) -> i8| (0..96).map(|i| totals[i] * i32::from(weight(i))).sum::<i32>();
    let mut score = weigh(&|i| head.weights[i / 32][i % 32]);
    for unit in 0..HIDDEN {
        let sum = weigh(&|i| network.hidden()[i / 4][unit][i % 4]).div_euclid(64);
        score += (sum + i32::from(head.hidden_biases[unit])).max(0) * i32::from(head.hidden_weights[unit]);
    }
    (score.div_euclid(8) + head.bias).clamp(-6399, 6399)
}

#[test]
fn patterns_that_follow_the_moves_are_those_read_from_the_board() {
    for (tier, board) in
        Tier::available().flat_map(|tier| boards(3).into_iter().map(move |board| (tier, board)))
    {
        let check = |patterns: Patterns, board| {
            assert!((0..PATTERNS).all(|pattern| patterns.get(pattern) == plain_pattern(board, pattern)))
        };
        let patterns = dispatch!(tier, |simd| Patterns::of(simd, board));
        check(patterns, board);
        check(dispatch!(tier, |simd| patterns.after_pass(simd)), board.pass());
        for square in board.legal_moves().iter().take(3) {
            check(
                dispatch!(tier, |simd| patterns.after_move(simd, square, board.flips(square))),
                board.try_play(square).unwrap(),
            );
        }
    }
}

#[test]
fn a_network_scores_as_the_plain_sums_do_on_every_tier() {
    let passing: Position = MUST_PASS.parse().unwrap();
    for board in boards(3).into_iter().chain([passing.board()]) {
        for network in [&*WILD, Network::built_in()] {
            let expected = plain_score(network, board);
            assert!(
                Tier::available().all(|tier| dispatch!(tier, |simd| network.evaluate(simd, board))
                    .hundredths()
                    == expected)
            );
        }
    }
}

#[test]
fn a_board_scores_the_same_in_every_orientation() {
    // Saturation depends on the order of a sum, so these weights are too small for it.
    let mut rng = stream(2, 0);
    let rows = std::iter::repeat_with(|| std::array::from_fn(|_| rng.random_range(-11..=11)));
    let network = Network::new(rows, *WILD.hidden(), *WILD.heads()).unwrap();
    for board in (0..60).map(|empties| random_position(1, empties).board()) {
        assert!(
            Symmetry::ALL
                .into_iter()
                .all(|symmetry| board.transform(symmetry).evaluate(&network) == board.evaluate(&network))
        );
    }
}

#[test]
fn a_damaged_foreign_or_newer_network_is_refused() {
    let bytes = WILD.to_bytes();
    assert!(Network::from_bytes(&bytes).unwrap().to_bytes() == bytes);
    let sealed = |body: &[u8]| [body, &crc32fast::hash(body).to_le_bytes()].concat();
    let mut changed = bytes.clone();
    changed[1000] ^= 1;
    for bytes in [&changed[..], &bytes[..bytes.len() - 1], &bytes[..10], &sealed(&bytes[..5000])] {
        assert!(matches!(Network::from_bytes(bytes), Err(NetworkError::Damaged)));
    }
    assert!(matches!(Network::from_bytes(b"version = 1"), Err(NetworkError::Foreign)));
    assert!(matches!(Network::from_bytes(&sealed(b"DAWNONET\x02\0\0\0")), Err(NetworkError::Newer(2))));
}

#[test]
fn the_built_in_network_judges_endgames_far_better_than_situation() {
    let (mut engine, mut errors) = (Engine::new(Default::default()).unwrap(), [0.0; 2]);
    for position in (0..150).map(|seed| random_position(seed, 13)) {
        let exact = engine.solve(&position, Goal::default(), &Default::default()).unwrap().score;
        let guesses = [position.board().evaluate(Network::built_in()), position.board().evaluate(&Situation)];
        (0..2).for_each(|which| errors[which] += (guesses[which].discs() - f64::from(exact)).abs());
    }
    assert!(errors[0] < 0.8 * errors[1], "{errors:?}");
}
