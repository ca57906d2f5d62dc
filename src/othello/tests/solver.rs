//! The search to the end may guess how to order its moves, and a selective one may guess its result. No proof does.

use super::random_position;
use crate::othello::ordering::OrderingNetwork;
use crate::othello::search::{Confidence, Endgame, NearEndCache};
use crate::othello::{Board, Network, Position};
use crate::search::{Budget, Limits, TranspositionTable, alpha_beta};
use crate::simd::{Tier, dispatch};

fn empty_table() -> TranspositionTable {
    let mut table = TranspositionTable::new(1 << 16).unwrap();
    table.begin_search();
    table
}

fn null_window(
    tier: Tier,
    table: &TranspositionTable,
    confidence: Confidence,
    board: Board,
    alpha: i32,
    lead: i32,
) -> i32 {
    let limits = Limits::default();
    let budget = Budget::new(&limits);
    let caches = &[NearEndCache::empty()];
    let (network, ordering) = (Network::built_in(), OrderingNetwork::built_in());
    dispatch!(tier, |simd| {
        let search = Endgame { simd, network, ordering, table, caches, parallel: false, confidence };
        search.null_window(&mut budget.meter(), board, alpha, lead).unwrap()
    })
}

#[test]
fn a_wrong_lead_changes_no_result_on_any_tier() {
    for seed in 0..26 {
        let position = random_position(seed, 1 + seed as u32 % 13);
        let score = alpha_beta(&position, u32::MAX, &|end: &Position| end.board().final_score()).score;
        for tier in Tier::available() {
            for lead in [-9000, -1500, 0, 1500, 9000] {
                let search = |alpha| {
                    null_window(tier, &empty_table(), Confidence::FULL, position.board(), alpha, lead)
                };
                assert_eq!(
                    (search(score - 1), search(score + 1)),
                    (score, score),
                    "seed {seed}, lead {lead}"
                );
            }
        }
    }
}

#[test]
fn wrong_guesses_in_the_table_never_reach_an_exact_search() {
    let tier = Tier::active();
    let mut wrong_guesses = 0;
    for seed in 0..40 {
        let board = random_position(seed, 13 + seed as u32 % 3).board();
        let guess = board.evaluate(Network::built_in()).discs() as i32 | 1;
        let alphas = [0, 4, -4, 2, -2, 6, -6].map(|step| guess + step);
        let table = empty_table();
        let guessed =
            alphas.map(|alpha| null_window(tier, &table, Confidence::LEAST, board, alpha, 0) > alpha);
        for (alpha, guessed) in alphas.into_iter().zip(guessed) {
            let expected = null_window(tier, &empty_table(), Confidence::FULL, board, alpha, 0) > alpha;
            assert_eq!(
                null_window(tier, &table, Confidence::FULL, board, alpha, 0) > alpha,
                expected,
                "seed {seed}"
            );
            wrong_guesses += u32::from(guessed != expected);
        }
    }
    assert!(wrong_guesses >= 10, "{wrong_guesses}");
}
