//! Published problems and games, from the folder that `DAWNSTONE_DATA` names.

use std::fs;

use dawnstone::formats::obf;

use crate::program::{data, run, run_with_input};

/// Solves the first `count` problems of a file. Each best move must be one that the file gives as best.
fn check_problems(name: &str, count: usize, flags: &str) {
    let path = shell_words::split(&data(&format!("othello/{name}"))).unwrap().remove(0);
    let text: String = fs::read_to_string(path).unwrap().split_inclusive('\n').take(count).collect();
    let run = run_with_input(&format!("othello solve --file - --json {flags}"), &text);
    assert_eq!(
        (run.summary()["positions"].as_u64(), run.summary()["wrong"].as_u64()),
        (Some(count as u64), Some(0))
    );
    for (problem, found) in obf::read(text.as_bytes()).zip(run.json()) {
        let (problem, best) = (problem.unwrap().1, found["best"].as_str().unwrap().parse().unwrap());
        let score = problem.score().unwrap();
        assert!(found["score"] == score && problem.answers.contains(&(best, score)), "{found}");
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn ffo_1_to_44_have_their_published_scores_and_best_moves() {
    check_problems("fforum-1-19.obf", 19, "--all --threads 1");
    check_problems("fforum-20-39.obf", 20, "--threads 1");
    check_problems("fforum-40-59.obf", 5, "--threads 2");
    check_problems("hard-20.obf", 10, "--threads 3");
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn server_games_are_reviewed_and_another_board_size_is_refused() {
    assert_eq!(
        run(&format!("othello review {} --depth 2 --json", data("othello/TestGames.ggf"))).summary()["game"],
        12
    );
    let mixed = run(&format!("othello review {} --depth 2 --json", data("othello/test2.ggf")));
    assert!(mixed.code == Some(1) && mixed.stderr.contains("line 1: the board's size is 4"));
    assert_eq!(mixed.json().last().unwrap()["game"], 2);
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn the_engine_takes_85_percent_from_swh_at_depth_6() {
    let openings = data("othello/xot-large.txt");
    let run = run(&format!(
        "othello match engine,depth=6 swh,depth=6 --games 400 --openings {openings} --seed 1 --json"
    ));
    assert!(run.summary()["score"].as_f64() >= Some(0.85), "{}", run.stdout);
}
