use super::{MUST_PASS, WIPE_OUT, boards, plain, random_game, random_position};
use crate::game::{Color, Game, Outcome, Symmetry};
use crate::othello::perft::perft_on;
use crate::othello::{Bitboard, Board, Move, Position};
use crate::search::Stop;
use crate::simd::{Tier, dispatch};

const PERFT: [u64; 12] =
    [4, 12, 56, 244, 1396, 8200, 55092, 390_216, 3_005_288, 24_571_284, 212_258_800, 1_939_886_636];

#[test]
fn moves_and_flips_follow_the_rules_on_every_tier() {
    for board in boards(20) {
        let flips: Vec<_> =
            (!Bitboard(0)).iter().map(|square| (square, plain::flips(board, square))).collect();
        for tier in Tier::available() {
            assert_eq!(dispatch!(tier, |simd| board.legal_moves_on(simd)), plain::legal_moves(board));
            for &(square, expected) in &flips {
                assert_eq!(
                    dispatch!(tier, |simd| board.flips_on(simd, square)),
                    expected,
                    "{tier} {board:?}"
                );
            }
        }
    }
}

fn check_perft(depths: std::ops::RangeInclusive<u32>) {
    for tier in Tier::available() {
        for depth in depths.clone() {
            let leaves = perft_on(tier, Board::START, depth, &Stop::default());
            assert_eq!(leaves, Some(PERFT[depth as usize - 1]), "{tier}");
        }
    }
}

#[test]
fn perft_gives_the_published_counts_on_every_tier() {
    check_perft(1..=10);
}

#[test]
#[ignore = "takes half a minute"]
fn deep_perft_gives_the_published_counts_on_every_tier() {
    check_perft(11..=12);
}

#[test]
fn perft_counts_passes_and_finished_games() {
    for (seed, depth) in (0..24).zip([0, 3, 6, 9, 30, u32::MAX].into_iter().cycle()) {
        let board = random_position(seed, 7 + seed as u32 % 2).board();
        let expected = plain::perft(board, depth);
        assert!(
            Tier::available().all(|tier| perft_on(tier, board, depth, &Stop::default()) == Some(expected))
        );
    }
}

#[test]
fn a_stable_disc_keeps_its_colour_to_the_end() {
    let mut found = 0;
    for game in (0..300).map(random_game) {
        for (ply, position) in game.iter().enumerate() {
            let stable = position.board().stable_discs();
            assert!(
                Tier::available()
                    .all(|tier| dispatch!(tier, |simd| position.board().stable_discs_on(simd)) == stable)
            );
            assert!(game[ply..].iter().all(|later| later.discs(position.turn()) & stable == stable));
            found += stable.len();
        }
    }
    assert!(found > 10_000);
}

#[test]
fn stability_spreads_from_a_corner_and_fills_a_full_board() {
    let corner: Position = format!("XXXO----XX------X---X---{} X", "-".repeat(40)).parse().unwrap();
    assert_eq!(format!("{:?}", corner.board().stable_discs()), "{a1, b1, c1, a2, b2, a3}");
    let full = Board::new(Bitboard(0x1234_5678_9abc_def0), !Bitboard(0x1234_5678_9abc_def0)).unwrap();
    assert_eq!(full.stable_discs(), full.mover());
}

#[test]
fn the_eight_symmetries_differ_and_keep_the_rules() {
    let board = random_position(1, 30).board();
    let images: std::collections::HashSet<_> = Symmetry::ALL.map(|symmetry| board.transform(symmetry)).into();
    assert_eq!(images.len(), 8);
    for board in boards(2) {
        for symmetry in Symmetry::ALL {
            let image = board.transform(symmetry);
            assert_eq!(
                image.mover(),
                board.mover().iter().map(|square| square.transform(symmetry)).collect()
            );
            assert_eq!(image.legal_moves(), board.legal_moves().transform(symmetry));
            assert_eq!(image.transform(symmetry.inverse()), board);
        }
    }
}

#[test]
fn odd_quadrants_are_those_with_an_odd_number_of_empty_squares() {
    for board in boards(2) {
        let odd =
            Bitboard::QUADRANTS.into_iter().filter(|&quadrant| (quadrant & board.empties()).len() % 2 == 1);
        assert_eq!(board.odd_quadrants(), odd.flatten().collect());
    }
}

#[test]
fn a_pass_keeps_the_discs_and_is_legal_only_when_forced() {
    let before: Position = MUST_PASS.parse().unwrap();
    assert_eq!(before.moves()[..], [Move::Pass]);
    let mut after = before;
    after.try_play(Move::Pass).unwrap();
    assert_eq!((after.discs(Color::Black), after.turn()), (before.discs(Color::Black), !before.turn()));
    assert_eq!(
        after.try_play(Move::Pass).unwrap_err().to_string(),
        "pass is illegal: a player with a legal move may not pass"
    );
}

#[test]
fn a_wipe_out_ends_the_game_and_gives_the_winner_the_empty_squares() {
    let end: Position = WIPE_OUT.parse().unwrap();
    assert_eq!(end.outcome(), Some(Outcome::Win(Color::Black)));
    assert_eq!((end.final_score(Color::Black), end.final_score(Color::White)), (64, -64));
    assert!(end.moves().is_empty());
}
