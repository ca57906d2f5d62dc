//! Solving with a book, and by jobs.

use dawnstone::gomoku::{self, Threats, Verdict};
use dawnstone::othello::{self, Goal, SplitSolve};
use dawnstone::search::Limits;

use super::{START, engine, new_book, random_game, renju};

#[test]
fn each_kind_of_solve_is_right_whatever_was_asked_before_and_is_then_answered_at_once() {
    let goals = [(true, false), (true, true), (false, false), (false, true)];
    for seed in 0..8 {
        let (_folder, book) = new_book(&START);
        let position = *random_game(49, seed).position();
        for (outcome_only, all_moves) in goals.into_iter().cycle().skip(seed as usize).take(4) {
            let goal = Goal::default().with_outcome_only(outcome_only).with_all_moves(all_moves);
            let scores = |solution: &othello::Solution| {
                solution.lines.iter().map(|line| line.score).collect::<Vec<_>>()
            };
            let mut engine: othello::Engine = engine();
            let every_move = engine.solve(&position, goal.with_all_moves(true), &Limits::default()).unwrap();
            let mut solve = || {
                engine.clear();
                book.solve(&mut engine, &position, goal, &Limits::default(), |_| {}).unwrap().unwrap()
            };
            let [first, second] = [solve(), solve()];
            assert_eq!((second.nodes, scores(&second)), (0, scores(&first)), "{seed} {goal:?}");
            assert_eq!(first.lines.len(), if all_moves { every_move.lines.len() } else { 1 });
            assert_eq!((first.score, second.score), (every_move.score, every_move.score));
            for line in first.lines.iter().chain(&second.lines) {
                assert!(
                    every_move.lines.iter().any(|plain| (plain.mv, plain.score) == (line.mv, line.score))
                );
            }
        }
    }
}

#[test]
fn a_solve_that_is_stopped_again_and_again_comes_to_the_same_score() {
    let position =
        "d3e3f4c3e6f5f3g4g3f2e2c6h5h4f6h6f1g5d6c7c4b4c5d2b3f7c1b5a5a4a3e7g6c2b6d7c8h7h2".parse().unwrap();
    let fresh = || engine::<othello::Engine>();
    let unbroken = fresh().solve(&position, Goal::default(), &Limits::default()).unwrap();
    let (_folder, book) = new_book(&START);
    let limits = Limits::default().with_nodes(unbroken.nodes / 3);
    let mut tries = (1..=12)
        .map(|number| (number, book.solve(&mut fresh(), &position, Goal::default(), &limits, |_| {})));
    let (number, solution) =
        tries.find_map(|(number, solved)| Some((number, solved.unwrap().ok()?))).unwrap();
    assert!(number > 1);
    assert_eq!(solution.score, unbroken.score);
}

#[test]
fn a_verdict_is_kept_for_its_own_kind_of_threats() {
    let position = renju("black:j5,h6,g7,i8,j8,g9,k9,h10 white:d5,g5,i5,f7,g8,i10,e11,f11 turn:black");
    let (_folder, book) = new_book(&position);
    let solve = |threats| {
        book.solve(&mut engine::<gomoku::Engine>(), &position, threats, &Limits::default()).unwrap()
    };
    let first = solve(Threats::Vct);
    assert!(matches!(first.verdict, Verdict::Win(_)) && first.nodes > 0);
    assert_eq!(solve(Threats::Fours).verdict, Verdict::None);
    let second = solve(Threats::Vct);
    assert_eq!((second.verdict, second.nodes), (first.verdict, 0));

    let analysis = book.analyze(&mut engine::<gomoku::Engine>(), &position, &super::depth(9)).unwrap();
    assert!(analysis.nodes == 0 && analysis.exact && analysis.mate > Some(0));
}

#[test]
fn a_vct_that_is_too_deep_for_one_search_is_found_by_several() {
    let position =
        gomoku::Position::parse("j10j8e12k11e6g5c10i5b9d11f5", gomoku::Rule::Freestyle, 15).unwrap();
    let (_folder, book) = new_book(&position);
    let limits = Limits::default().with_nodes(20_000);
    let solve =
        |_| book.solve(&mut engine::<gomoku::Engine>(), &position, Threats::Vct, &limits).unwrap().verdict;
    let (number, verdict) =
        (0..40).map(solve).enumerate().find(|(_, verdict)| *verdict != Verdict::Unknown).unwrap();
    assert!(number > 0 && matches!(verdict, Verdict::Win(_)), "{number} {verdict:?}");
}

#[test]
fn a_solve_that_is_split_into_jobs_has_the_exact_score_in_whatever_order_they_run() {
    let mut engines: [othello::Engine; 2] = [engine(), engine()];
    for (seed, plies) in (0..12).zip([43, 48, 52, 57, 59, 70].into_iter().cycle()) {
        let position = *random_game(plies, seed).position();
        let outcome_only = seed >= 6;
        let goal = Goal::default().with_outcome_only(outcome_only).with_all_moves(true);
        let plain = engine::<othello::Engine>().solve(&position, goal, &Limits::default()).unwrap();

        let mut split =
            SplitSolve::new(&mut engines[0], &position, outcome_only, 1 + 2 * (seed as usize % 2));
        while let jobs @ [_, ..] = &split.jobs()[..] {
            assert_eq!(split.result(), None);
            for (number, &job) in jobs.iter().rev().take(3).enumerate() {
                split.record(job, engines[number % 2].run_solve_job(job, &Limits::default()).unwrap().0);
            }
        }
        let (best, score) = split.result().unwrap();
        let line = plain.lines.iter().find(|line| Some(line.mv) == best);
        assert_eq!(
            (score, line.map(|line| line.score)),
            (plain.score, plain.lines.first().map(|line| line.score)),
            "{seed}"
        );
    }
}
