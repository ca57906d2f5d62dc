use rand::RngExt;

use super::boards;
use crate::game::{Symmetry, stream};
use crate::othello::*;
use crate::simd::{Tier, dispatch};

#[test]
fn a_situation_is_the_sum_of_its_terms_in_any_orientation_on_every_tier() {
    for board in boards(5) {
        let terms = Situation.explain(board);
        let in_quadrants =
            terms.iter().flat_map(|term| Bitboard::QUADRANTS.map(|quadrant| term.force(quadrant)));
        let sum = in_quadrants.fold(Situation.turn(board), |sum, [mine, theirs]| sum + mine - theirs);
        assert!(Tier::available().all(|tier| dispatch!(tier, |simd| Situation.evaluate(simd, board)) == sum));
        assert!(Symmetry::ALL.iter().all(|&symmetry| board.transform(symmetry).evaluate(&Situation) == sum));
    }
}

#[test]
fn each_term_is_mine_minus_the_opponents() {
    for board in boards(2) {
        let terms = Situation.explain(board);
        assert_eq!(terms[0].squares, [board.legal_moves(), board.pass().legal_moves()]);
        let reversed = Situation.explain(board.pass());
        assert!(terms.iter().zip(reversed).all(|(term, reversed)| term.score() == -reversed.score()));
    }
}

#[test]
fn a_table_slides_from_its_opening_weights_to_its_ending_ones() {
    let opening: [f64; 64] = std::array::from_fn(|i| i as f64 / 100.0);
    let ending: [f64; 64] = std::array::from_fn(|i| -((i % 7) as f64) / 10.0);
    let table = Table::new(opening, ending).unwrap();
    for board in boards(5) {
        let early = f64::from(board.empties().len().min(60)) / 60.0;
        let weight =
            |square: Square| early * opening[square.index()] + (1.0 - early) * ending[square.index()];
        let sum =
            board.mover().iter().map(weight).sum::<f64>() - board.opponent().iter().map(weight).sum::<f64>();
        assert!((board.evaluate(&table).discs() - sum).abs() < 0.01);
    }
}

#[test]
fn swh_has_the_standard_weights() {
    for (name, hundredths) in
        [("h8", 100), ("g1", -25), ("b7", -25), ("a6", 10), ("e1", 5), ("f3", 5), ("d6", 2)]
    {
        let board = Board::new(name.parse::<Square>().unwrap().into(), Bitboard(0)).unwrap();
        assert_eq!(board.evaluate(&Table::swh()).hundredths(), hundredths);
    }
}

#[test]
fn tiny_and_huge_weights_are_scaled_to_fit() {
    let tiny = SquareWeights { corner: 0.004, edge: 0.001, ..Default::default() };
    let scaled = SquareWeights { corner: 1.0, edge: 0.25, ..Default::default() };
    assert_eq!(Table::new(tiny, tiny), Table::new(scaled, scaled));
    let table = Table::new([f64::MAX; 64], [1e9; 64]).unwrap();
    let most = Board::new(Bitboard(0xffff), Bitboard(0)).unwrap().evaluate(&table);
    assert!(Score::from_discs(10) < most && most < Score::from_discs(16));
}

#[test]
fn a_version_1_weights_file_opens() {
    let text = include_str!("../../../tests/fixtures/table-v1.toml");
    let opening = SquareWeights { corner: 6.0, c_square: -1.2, x_square: -3.0, edge: 0.1, inner: -0.15 };
    let ending = std::array::from_fn(|i| if i == 1 { 0.75 } else { 0.25 });
    let expected = Table::new(opening, ending as [f64; 64]);
    assert_eq!(text.parse(), expected);
    assert_eq!(format!("\u{feff}{}", text.replace('\n', "\r\n")).parse(), expected);
}

#[test]
fn a_bad_weights_file_names_its_fault() {
    for (text, fault) in [
        ("[opening]\ncorner = 1\nconer = 2", "line 3: unknown field `coner`"),
        ("opening.squares = [1, 2]", "opening.squares has 2 weights: expected 64"),
        ("opening.edge = nan", "a weight is NaN"),
        ("version = 2\nnovelty = 1", "this is version 2 of the dawnstone-table format"),
        ("format = 'other'", "the format is \"other\""),
    ] {
        let message = text.parse::<Table>().unwrap_err().to_string();
        assert!(message.starts_with(fault), "{message}");
    }
}

#[test]
fn a_negated_network_sums_the_other_sides_board_with_the_other_sign() {
    let mut rng = stream(5, 0);
    let tuple = |length: u32| Tuple {
        copies: (0..20).map(|_| (0..length).map(|_| Square::from_low_bits(rng.random())).collect()).collect(),
        weights: (0..3u32.pow(length)).map(|_| rng.random_range(-32767..=32767).into()).collect(),
    };
    let tuples = Tuples::new((1..=5).map(tuple).collect()).unwrap();
    for board in boards(1) {
        assert_eq!(tuples.negated().sum(board), -tuples.sum(board.pass()));
    }
}
