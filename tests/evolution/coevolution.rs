//! Twins, openings, search, test opponents, and Gomoku.

use std::fs;

use dawnstone::learn::evolution::{Evolution, Evolvable, Opponent, Run, Settings, Trial};
use dawnstone::search::Stop;
use dawnstone::{gomoku, othello};

use crate::evolution::{assert_names, settings};

const COUNTER: &str = "encoding.counter.symmetric = true\n";
const TWINS: &str = "fitness = { opponents = ['twin'], random_moves = 4, epsilon = 0.0 }\n";

fn finished<G: Evolvable>(settings: Settings) -> Evolution<G> {
    let mut evolution = Evolution::start(settings).unwrap();
    while evolution.step(&Stop::default()).unwrap().is_some() {}
    evolution
}

fn test_score(evolution: &Evolution<impl Evolvable>) -> f64 {
    evolution.test(&Stop::default()).unwrap()[0].score
}

#[test]
fn both_strategies_learn_either_game_from_twins_alone() {
    for optimizer in ["strategy", "cma"] {
        let rest = format!(
            "games = 41_000\n{TWINS}optimizer.{optimizer} = {{}}\ntest = {{ opponents = ['random'], games = 200 }}\n"
        );
        let othello = finished::<othello::Position>(settings(&format!("{COUNTER}{rest}")));
        assert_eq!((othello.generations(), othello.games()), (20, 20 * 32 * 64));
        assert!(test_score(&othello) > 0.7, "{optimizer}");
        let gomoku =
            finished::<gomoku::Position>(settings(&format!("size = 9\nencoding.lines = {{}}\n{rest}")));
        assert!(test_score(&gomoku) > 0.95, "{optimizer}");
    }
}

#[test]
fn a_game_between_twins_counts_for_both() {
    let evolution = Evolution::new(settings(COUNTER)).unwrap();
    let players = &evolution.players()[..4];
    let mut trial = Trial::new(vec!["swh".parse().unwrap(), "table".parse().unwrap(), Opponent::twin()], 30);
    trial.random_moves = 5;
    let scores = trial.scores_by_opponent(players, 1, 64).unwrap();
    for twins in scores.chunks(2) {
        assert!(twins[0][2] != 0.5 && (twins[0][2] + twins[1][2] - 1.0).abs() < 1e-12);
    }
    for (scores, results) in scores.iter().zip(trial.play(players, 1).unwrap()) {
        assert!((scores.iter().sum::<f64>() / 3.0 - results.graded(64)).abs() < 1e-12);
    }
    assert_names(trial.play(&players[..3], 1), "expected an even number");
}

#[test]
fn both_games_of_a_pair_start_from_the_same_opening() {
    // With no ties and no random move, a player wins one game of each pair against itself, or draws both.
    let weights: Vec<f64> = (1..=64).map(|square| f64::from(square * square % 499)).collect();
    let players = [othello::Weights::Local(
        othello::LocalPatterns::new(&weights.repeat(25), othello::Centre::Worth).unwrap(),
    )];
    let mut trial = Trial::new(vec![players[0].clone().into()], 200);
    (trial.epsilon, trial.random_moves) = (0.0, 9);
    let results = &trial.play(&players, 1).unwrap()[0];
    assert!((results.graded(64) - 0.5).abs() < 0.01 && results.wins() > 80);

    // Here black can take every disc.
    trial.openings = ["e6f4e3f6g5d6e7f5".parse().unwrap()].into();
    trial.random_moves = 0;
    let greedy = [othello::Weights::Counter(othello::PieceCounter::new(&[1.0; 64]).unwrap())];
    for opponent in ["greedy", "greedy,hash=1"] {
        trial.opponents = vec![opponent.parse().unwrap()];
        assert_eq!(trial.play(&greedy, 1).unwrap()[0], [64, -64].repeat(100).into_iter().collect());
    }
}

#[test]
fn a_player_that_is_left_with_too_few_discs_loses_at_once() {
    let frugal = [othello::Weights::Counter(othello::PieceCounter::new(&[-1.0; 64]).unwrap())];
    let mut trial = Trial::new(Vec::new(), 200);
    (trial.epsilon, trial.random_moves) = (0.0, 8);
    for opponent in ["greedy", "greedy,hash=1"] {
        trial.opponents = vec![opponent.parse().unwrap()];
        let mut play = |fewest_discs| {
            trial.fewest_discs = fewest_discs;
            trial.play(&frugal, 1).unwrap()[0].score()
        };
        let (usual, strict) = (play(1), play(10));
        assert!(strict < usual / 2.0, "{opponent}: {strict} beside {usual}");
    }
}

#[test]
fn search_makes_a_piece_counter_stronger_against_fast_and_slow_opponents() {
    let swh = [othello::Weights::Counter(othello::PieceCounter::swh())];
    for opponent in ["swh", "swh,hash=1"] {
        let mut trial = Trial::new(vec![opponent.parse().unwrap()], 128);
        (trial.epsilon, trial.random_moves, trial.depth) = (0.0, 8, 3);
        assert!(trial.play(&swh, 1).unwrap()[0].score() > 0.65, "{opponent}");
    }
}

#[test]
fn settings_that_do_not_suit_the_game_or_the_player_are_refused() {
    for (text, fault) in [
        ("fitness.depth = 2", "cannot search"),
        ("encoding.counter = {}\nfitness.depth = 7", "fitness.depth is 7: expected 1 to 6"),
        ("fitness.opponents = ['twin']", "has no twins"),
        ("fitness = { opponents = ['person'], random_moves = 2 }", "from the start"),
        ("rule = 'renju'", "are only for Gomoku"),
        ("encoding.lines = {}\nsize = 4", "size is 4: expected 5 to 22"),
        ("encoding.lines = {}\npoints.generations = 1", "are for Othello"),
        ("optimizer.cma.population = 7", "expected an even number"),
        ("fitness.fewest_discs = 11", "fewest_discs is 11: expected 1 to 10"),
        ("encoding.lines = {}\nfitness.fewest_discs = 2", "is for Othello"),
        ("test.games = 0", "test.games is 0"),
    ] {
        assert_names(text.parse::<Settings>(), fault);
    }
    assert_names(Evolution::new(settings("encoding.lines = {}")), "are for freestyle Gomoku");
    assert_names(Evolution::<gomoku::Position>::start(Settings::default()), "need an [encoding.lines]");
}

#[test]
fn a_run_keeps_its_tests_and_its_openings_through_a_break() {
    let folder = tempfile::tempdir().unwrap();
    let [openings, player, whole, broken] =
        ["openings.txt", "=1+1.toml", "whole", "broken"].map(|name| folder.path().join(name));
    fs::write(&openings, "\u{feff}F5 D6\r\n\r\nf5f6\r\n").unwrap();
    fs::write(&player, include_str!("../fixtures/evolution-v1/corners.toml")).unwrap();
    let mut settings = settings(&format!("games = 70_000\n{COUNTER}test.games = 64"));
    settings.fitness.openings = Some(openings.clone());
    settings.test.opponents = Some(vec!["greedy".into(), format!("{},depth=1", player.display())]);
    let finish = |mut run: Run| {
        while run.step(&Stop::default()).unwrap().is_some() {}
        run.save().unwrap();
        run.tests().to_vec()
    };
    let tests = finish(Run::create(&whole, settings.clone()).unwrap());
    assert_eq!(tests.iter().map(|test| test.games).collect::<Vec<_>>(), [34_560, 34_560, 67_200, 67_200]);

    // It is killed between a checkpoint and the test that is then due.
    settings.games = 34_560;
    finish(Run::create(&broken, settings).unwrap());
    fs::remove_file(broken.join("tests.csv")).unwrap();
    assert_eq!(finish(Run::resume(&broken, Some(50_000)).unwrap()), tests[..2]);
    assert_eq!(finish(Run::resume(&broken, Some(70_000)).unwrap()), tests);

    fs::write(&openings, "f5f4").unwrap();
    assert_names(Run::resume(&broken, None), "has changed since the run began");
}

#[test]
fn version_1_of_gomokus_weights_and_version_2_of_the_settings_open() {
    let weights: gomoku::Weights = include_str!("../fixtures/gomoku-weights-v1.toml").parse().unwrap();
    let four = gomoku::Position::parse("h8 g8 i8 a1 j8 a3 k8", gomoku::Rule::Renju, 15).unwrap();
    assert_eq!(weights.best_point(&four, 0), "l8".parse().ok());
    let settings = settings(include_str!("../fixtures/evolution-settings-v2.toml"));
    assert_eq!(
        (settings.kind().to_string(), settings.fitness.random_moves),
        ("renju Gomoku on 15x15".into(), 5)
    );
}
