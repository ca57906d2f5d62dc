//! The engine against the plain searches, on every tier that the machine has.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use dawnstone::game::{Color, Game, Record, Symmetry};
use dawnstone::othello::*;
use dawnstone::search::{Limits, Settings, Stop, alpha_beta, minimax};
use dawnstone::simd::{Simd, Tier};

use super::positions::{MUST_PASS, WIPE_OUT, boards, random_position};

fn small() -> Settings {
    Settings::default().with_hash_megabytes(1)
}

/// One thread on each tier, and more threads than there may be cores.
fn every_setting() -> impl Iterator<Item = Settings> {
    Tier::available().map(|tier| small().with_tier(tier)).chain([small().with_threads(4)])
}

fn at_depth(plies: u32) -> Limits {
    Limits::default().with_depth(plies)
}

fn after(mut position: Position, moves: &[Move]) -> Position {
    moves.iter().for_each(|&mv| position.try_play(mv).unwrap());
    position
}

fn leaf(evaluator: &impl Evaluator, position: &Position) -> i32 {
    match position.board() {
        board if board.is_over() => 100 * board.final_score(),
        board => board.evaluate(evaluator).hundredths().clamp(-6399, 6399),
    }
}

fn plain_solve(position: &Position) -> i32 {
    alpha_beta(position, u32::MAX, &|end: &Position| end.board().final_score()).score
}

fn solve(engine: &mut Engine, position: &Position, goal: Goal) -> Solution {
    engine.solve(position, goal, &Limits::default()).unwrap()
}

#[test]
fn alpha_beta_finds_what_minimax_finds() {
    for seed in 0..20 {
        let (position, evaluate) =
            (random_position(seed, 60 - 3 * seed as u32), |at: &Position| leaf(&Greedy, at));
        let (full, pruned) = (minimax(&position, 4, &evaluate), alpha_beta(&position, 4, &evaluate));
        assert_eq!((full.best, full.score), (pruned.best, pruned.score));
    }
}

fn check_against_alpha_beta(evaluator: impl Evaluator + Clone) {
    let mut engines: Vec<_> = every_setting()
        .map(|settings| Engine::with_evaluator(evaluator.clone(), settings).unwrap().with_full_width())
        .collect();
    let positions = (0..26).map(|seed| random_position(seed, 59 - 2 * seed as u32));
    for position in positions.chain(["d3c3b3b2f5a3".parse().unwrap(), MUST_PASS.parse().unwrap()]) {
        // The deeper search comes first, so the table holds entries that must not be trusted.
        for depth in [6, 3, 1] {
            let plain = alpha_beta(&position, depth, &|at: &Position| leaf(&evaluator, at));
            for engine in &mut engines {
                let found = engine.analyze(&position, &at_depth(depth));
                assert_eq!(found.score.hundredths(), plain.score, "{position} at depth {depth}");
                assert!(found.exact || found.best == plain.best);
                let sign = if found.pv.len() % 2 == 0 { 1 } else { -1 };
                assert_eq!(sign * leaf(&evaluator, &after(position, &found.pv)), plain.score);
            }
        }
    }
}

#[test]
fn the_engine_finds_what_alpha_beta_finds_on_every_tier() {
    check_against_alpha_beta(Network::default());
    check_against_alpha_beta(Greedy);
}

#[test]
fn several_lines_are_the_best_moves_in_order() {
    let mut engine = Engine::new(small()).unwrap();
    for (seed, empties, depth) in (0..8).flat_map(|seed| [(seed, 40, 4), (seed, 10, 10)]) {
        let position = random_position(seed, empties);
        let score = |mv| match after(position, &[mv]) {
            child if depth == empties => -100 * plain_solve(&child),
            child => -alpha_beta(&child, depth - 1, &|at: &Position| leaf(&Network::default(), at)).score,
        };
        let mut expected: Vec<i32> = position.moves().into_iter().map(score).collect();
        expected.sort_by_key(|score| -score);
        for wanted in [3, usize::MAX] {
            let lines = engine.analyze_with(&position, &at_depth(depth), wanted, |_| {}).lines;
            assert!(
                lines.iter().map(|line| line.score.hundredths()).eq(expected.iter().copied().take(wanted))
            );
            assert!(lines.iter().all(|line| line.score.hundredths() == score(line.mv) && line.exact == (depth == empties)));
        }
    }
}

#[test]
fn the_solver_finds_what_alpha_beta_finds_on_every_tier() {
    let mut engines: Vec<_> = every_setting().map(|settings| Engine::new(settings).unwrap()).collect();
    let played = (0..130).map(|seed| random_position(seed, seed as u32 % 13));
    let scattered = boards(10).into_iter().rev().take(600).filter(|board| board.empties().len() <= 9);
    for position in played.chain(scattered.map(|board| Position::new(board, Color::White))) {
        let expected = plain_solve(&position);
        for engine in &mut engines {
            let solution = solve(engine, &position, Goal::default());
            assert_eq!(solution.score, expected, "{position}");
            let end = after(position, solution.lines.first().map_or(&[], |line| &line.pv));
            assert_eq!((end.board().is_over(), end.final_score(position.turn())), (true, expected));
            assert_eq!(
                solution.best.map(|best| -plain_solve(&after(position, &[best]))).unwrap_or(expected),
                expected
            );
        }
    }
}

#[test]
fn the_solver_scores_every_move_exactly_or_by_outcome() {
    let mut engine = Engine::new(small()).unwrap();
    for position in (0..60).map(|seed| random_position(seed, 9)) {
        for (outcome_only, all_moves) in [(false, true), (true, true), (true, false)] {
            let solution = solve(
                &mut engine,
                &position,
                Goal::default().with_outcome_only(outcome_only).with_all_moves(all_moves),
            );
            let shown = |score: i32| if outcome_only { score.signum() } else { score };
            assert_eq!(solution.score, shown(plain_solve(&position)));
            assert!(!all_moves || solution.lines.len() == position.moves().len());
            for line in solution.lines {
                assert_eq!(line.score, Score::from_discs(shown(-plain_solve(&after(position, &[line.mv])))));
            }
        }
    }
}

#[test]
fn an_exact_score_ignores_the_table_the_threads_and_the_orientation() {
    let mut engines: Vec<_> = every_setting().map(|settings| Engine::new(settings).unwrap()).collect();
    for (seed, empties) in [(1, 14), (2, 15), (3, 16), (4, 18)] {
        let position = random_position(seed, empties);
        let mut fresh = Engine::new(small()).unwrap();
        let expected = if empties == 14 {
            plain_solve(&position)
        } else {
            solve(&mut fresh, &position, Goal::default()).score
        };
        for (index, symmetry) in Symmetry::ALL.into_iter().enumerate() {
            let (image, count) = (position.transform(symmetry), engines.len());
            let engine = &mut engines[index % count];
            // A search that is cut short must leave nothing false behind.
            assert!(engine.solve(&image, Goal::default(), &Limits::default().with_nodes(1500)).is_err());
            let solution = solve(engine, &image, Goal::default());
            assert_eq!(solution.score, expected);
            let best = solution.best.unwrap().transform(symmetry.inverse());
            assert_eq!(solve(&mut fresh, &after(position, &[best]), Goal::default()).score, -expected);
        }
    }
}

#[test]
fn a_pass_a_wipe_out_and_a_finished_game_work_at_the_root() {
    let mut engine = Engine::new(small()).unwrap();
    let passing = engine.analyze(&MUST_PASS.parse().unwrap(), &at_depth(5));
    assert_eq!((passing.best, passing.pv.len(), passing.exact), (Some(Move::Pass), 5, false));

    let winning = engine.analyze(&WIPE_OUT[..16].parse().unwrap(), &Limits::default());
    assert_eq!((winning.best, winning.score, winning.exact), ("c5".parse().ok(), Score::MAX, true));

    let over = engine.analyze(&WIPE_OUT.parse().unwrap(), &Limits::default());
    assert_eq!((over.best, over.score, over.exact, over.lines.len()), (None, -Score::MAX, true, 0));
}

#[test]
fn a_solve_goes_on_between_the_calls_of_a_slow_report() {
    let stop = Stop::default();
    let times = std::sync::Mutex::new(Vec::new());
    let report = |progress: Progress| {
        let mut times = times.lock().unwrap();
        times.push(progress.elapsed.as_millis());
        if times.len() == 2 {
            stop.raise();
        } else {
            std::thread::sleep(Duration::from_millis(150));
        }
    };
    let mut engine = Engine::new(small()).unwrap();
    let limits = Limits::default().with_stop(&stop);
    assert!(engine.solve_with(&Position::START, Goal::default(), &limits, report).is_err());
    let times = times.into_inner().unwrap();
    assert!(times[1] >= times[0] + 190, "{times:?}");
}

#[test]
fn every_depth_is_reported_and_only_the_solution_is_exact() {
    let (position, mut reports) = (random_position(5, 15), Vec::new());
    let mut engine = Engine::new(small()).unwrap();
    engine
        .analyze_with(&position, &Limits::default(), 1, |so_far| reports.push((so_far.depth, so_far.exact)));
    assert_eq!(reports, [(1, false), (2, false), (3, false), (4, false), (5, false), (15, true)]);
    assert!(!engine.analyze(&position, &at_depth(14)).exact);
}

#[test]
fn the_tightest_limits_still_give_a_legal_move() {
    let (position, raised) = (random_position(6, 40), Stop::default());
    raised.raise();
    let none = Limits::default;
    for limits in
        [none().with_time(Duration::ZERO), none().with_nodes(0), at_depth(0), none().with_stop(&raised)]
    {
        for settings in every_setting() {
            let analysis = Engine::new(settings).unwrap().analyze(&position, &limits);
            assert!(position.moves().contains(&analysis.best.unwrap()) && analysis.depth == 1);
        }
    }
}

#[test]
fn a_search_from_a_cleared_table_repeats_node_for_node() {
    let (mut engine, limits) = (Engine::new(small()).unwrap(), Limits::default().with_nodes(300_000));
    for position in [random_position(7, 40), random_position(7, 19)] {
        let [first, second] = [(); 2].map(|()| {
            engine.clear();
            let mut analysis = engine.analyze(&position, &limits);
            analysis.elapsed = Duration::ZERO;
            analysis
        });
        assert_eq!(first, second);
        assert!((300_000..320_000).contains(&first.nodes));
    }
}

#[test]
fn the_stop_flag_ends_a_search_within_one_poll() {
    struct Tripwire(AtomicU64, Stop);
    impl Evaluator for &Tripwire {
        fn evaluate<S: Simd>(&self, simd: S, board: Board) -> Score {
            if self.0.fetch_add(1, Relaxed) == 50_000 {
                self.1.raise();
            }
            Situation.evaluate(simd, board)
        }
    }
    let wire = Tripwire(0.into(), Stop::default());
    Engine::with_evaluator(&wire, small())
        .unwrap()
        .analyze(&Position::START, &Limits::default().with_stop(&wire.1));
    assert!((50_000..52_000).contains(&wire.0.load(Relaxed)));
}

#[test]
fn an_unfinished_solve_brackets_the_score() {
    let narrowed = (8..12).filter(|&seed| {
        let (position, mut engine) = (random_position(seed, 17), Engine::new(small()).unwrap());
        let solution = solve(&mut engine, &position, Goal::default());
        engine.clear();
        let limits = Limits::default().with_nodes(solution.nodes * 4 / 5);
        let Unsolved(progress) = engine.solve(&position, Goal::default(), &limits).unwrap_err();
        assert!((progress.lower..=progress.upper).contains(&solution.score));
        let estimate = progress.estimate.unwrap();
        assert!((100 * progress.lower..=100 * progress.upper).contains(&estimate.score.hundredths()));
        assert!(position.moves().contains(&estimate.best) && estimate.confidence < 100);
        progress.upper - progress.lower < 128
    });
    assert!(narrowed.count() > 0);
}

#[test]
fn an_unfinished_solve_of_every_move_never_names_one_that_it_has_refuted() {
    let goal = Goal::default().with_all_moves(true);
    let mut engine = Engine::new(small()).unwrap();
    let mut overruled = 0;
    for position in (0..12).map(|seed| random_position(seed, 12)) {
        engine.clear();
        let solution = solve(&mut engine, &position, goal);
        let mut stopped_at = |nodes| {
            engine.clear();
            engine
                .solve(&position, goal, &Limits::default().with_nodes(nodes))
                .err()
                .map(|Unsolved(progress)| progress)
        };
        let Some(early) = stopped_at(1).and_then(|progress| progress.estimate) else { continue };
        for progress in (1..10).filter_map(|tenths| stopped_at(solution.nodes * tenths / 10)) {
            let best = progress.estimate.unwrap().best;
            let worth = solution.lines.iter().find(|line| line.mv == best).unwrap().score;
            assert!(worth >= Score::from_discs(progress.lower), "{position}: {progress:?}");
            overruled += usize::from(best != early.best);
        }
    }
    assert!(overruled > 0);
}

#[test]
fn an_unfinished_solves_estimate_gains_confidence_and_comes_near_the_score() {
    let position = random_position(8, 18);
    let mut engine = Engine::new(small()).unwrap();
    let solution = solve(&mut engine, &position, Goal::default());
    let mut estimate = |goal, nodes| {
        engine.clear();
        let Unsolved(progress) =
            engine.solve(&position, goal, &Limits::default().with_nodes(nodes)).unwrap_err();
        progress.estimate.unwrap()
    };
    assert_eq!(estimate(Goal::default(), 1).confidence, 0);
    assert!(estimate(Goal::default().with_outcome_only(true), 1).score.discs().abs() <= 1.0);
    let late = estimate(Goal::default(), solution.nodes * 9 / 10);
    assert_eq!(late.confidence, 99);
    assert!((late.score.discs() - f64::from(solution.score)).abs() <= 2.0, "{late:?} {}", solution.score);
}

#[test]
#[ignore = "slow"]
fn a_selective_score_is_never_called_exact_and_the_confidence_rises() {
    let (position, mut reports) = (random_position(3, 20), Vec::new());
    let solved = Engine::new(small())
        .unwrap()
        .analyze_with(&position, &Limits::default(), 1, |so_far| reports.push(so_far.clone()));
    let to_the_end: Vec<_> =
        reports.iter().filter(|report| report.depth == 20).map(|report| report.confidence).collect();
    assert!(
        to_the_end.len() > 1
            && to_the_end.is_sorted()
            && reports.iter().any(|report| report.depth < 20 && report.confidence < 100)
    );
    assert!(reports.iter().all(|report| report.exact == (report.depth == 20 && report.confidence == 100)));
    assert_eq!(solved.score, Score::from_discs(plain_solve_by_moves(&position)));
}

/// The exact score, from children that are too small for any selective search to have touched.
fn plain_solve_by_moves(position: &Position) -> i32 {
    let mut engine = Engine::new(small()).unwrap();
    let score = |position: &Position| solve(&mut engine, position, Goal::default()).score;
    let score = std::cell::RefCell::new(score);
    alpha_beta(position, 3, &|at: &Position| score.borrow_mut()(at)).score
}

#[test]
fn a_borrowed_or_guided_network_is_still_searched_selectively() {
    let position = random_position(1, 45);
    let network = Network::default();
    let owned = Engine::new(small()).unwrap().analyze(&position, &at_depth(7));
    let borrowed = Engine::with_evaluator(&network, small()).unwrap().analyze(&position, &at_depth(7));
    let no_preference = LocalPatterns::new(&[0.0; LocalPatterns::LEN], Centre::Ignored).unwrap();
    let mut guided = Engine::with_evaluator(Guided::new(network, no_preference), small()).unwrap();
    for analysis in [borrowed, guided.analyze(&position, &at_depth(7))] {
        assert_eq!((analysis.score, analysis.nodes, analysis.confidence), (owned.score, owned.nodes, 73));
    }
}

#[test]
fn a_selective_search_is_smaller_and_nearly_as_right() {
    let mut engines = [Engine::new(small()).unwrap(), Engine::new(small()).unwrap().with_full_width()];
    let (mut nodes, mut error) = ([0; 2], 0.0);
    for position in (0..20).map(|seed| random_position(seed, 45 - seed as u32)) {
        let [selective, full] = engines.each_mut().map(|engine| engine.analyze(&position, &at_depth(9)));
        nodes = [nodes[0] + selective.nodes, nodes[1] + full.nodes];
        error += (selective.score - full.score).discs().abs() / 20.0;
    }
    assert!(3 * nodes[0] < nodes[1] && error < 1.5, "{nodes:?} {error}");
}

#[test]
fn many_threads_never_change_an_exact_score_in_a_thousand_solves() {
    let threads = 3 * std::thread::available_parallelism().map_or(2, usize::from).min(8);
    let [mut one, mut many] = [1, threads].map(|threads| Engine::new(small().with_threads(threads)).unwrap());
    for position in (0..50).map(|seed| random_position(seed, 15)) {
        let expected = solve(&mut one, &position, Goal::default()).score;
        for _ in 0..20 {
            many.clear();
            assert_eq!(solve(&mut many, &position, Goal::default()).score, expected);
        }
    }
}

#[test]
fn a_review_is_consistent_from_move_to_move_and_exact_at_the_end() {
    let mut record = Record::new(random_position(9, 30));
    while let Some(&mv) = record.position().moves().last() {
        record.try_play(mv).unwrap();
    }
    let limits = |position: &Position| at_depth(if position.board().empties().len() <= 9 { 9 } else { 3 });
    let review = Engine::new(small()).unwrap().review_by(&record, limits).unwrap();
    assert!(review.moves.windows(2).all(|pair| pair[0].score - pair[0].loss == -pair[1].score));
    for ((position, mv), reviewed) in record.steps().zip(&review.moves) {
        assert_eq!(
            reviewed.line.first().copied(),
            (reviewed.loss > Score::default()).then_some(reviewed.best)
        );
        assert!(reviewed.exact || position.board().empties().len() > 9);
        if reviewed.exact && position.board().empties().len() <= 12 {
            assert_eq!(
                reviewed.loss,
                Score::from_discs(plain_solve(&position) + plain_solve(&after(position, &[mv])))
            );
        }
    }
    assert!(review.moves[review.turning_point.unwrap()].loss >= Score::from_discs(2));
}

#[test]
fn a_review_blames_no_move_for_not_being_its_mirror_image_and_names_the_move_that_lost() {
    let mut engine = Engine::new(small()).unwrap();
    for first in ["d3", "c4", "f5", "e6"] {
        let review = engine.review(&first.parse().unwrap(), &at_depth(1)).unwrap();
        assert_eq!((review.moves[0].loss, review.turning_point), (Score::default(), None));
    }
    let review = engine.review(&"e6f4e3f6g5d6e7f5c5".parse().unwrap(), &at_depth(4)).unwrap();
    assert_eq!(review.turning_point, Some(7));
}
