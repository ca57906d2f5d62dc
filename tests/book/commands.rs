//! The commands that use books.

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::program::{Run, command, run_with_input};

fn run_in(folder: &TempDir, arguments: &str) -> Run {
    let mut child = command(arguments).current_dir(folder).spawn().unwrap();
    drop(child.stdin.take());
    Run::of(child)
}

#[test]
fn a_book_is_built_the_same_on_any_threads_and_goes_through_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let ask = |arguments: &str| run_in(&folder, &format!("--json book {arguments}")).summary();
    assert_eq!(
        ask("build one --game othello --positions 30 --depth 5 --threads 1"),
        json!({ "positions": 30, "added": 30 })
    );
    ask("build two --game othello --positions 30 --depth 5 --threads 3");
    let start = ask("query one");
    assert_eq!(
        (&start["depth"], &start["exact"], &start["moves"][0]["score"]),
        (&json!(5), &json!(false), &start["score"])
    );
    assert_eq!(ask("query two"), start);
    assert_eq!(ask("build two --positions 35 --depth 5"), json!({ "positions": 35, "added": 5 }));
    assert_eq!(ask("query one rose-birth")["score"], Value::Null);

    ask("note one perpendicular --comment 'A [sharp] line' --label c3=main");
    for format in ["dat", "sgf", "pgn"] {
        assert_eq!(ask(&format!("export one --out out.{format}"))["positions"], 30);
        assert_eq!(ask(&format!("import from-{format} out.{format} --game othello"))["positions"], 30);
    }
    let turned = ask("query from-sgf c4e3");
    assert_eq!((&turned["comment"], &turned["labels"]), (&json!("A [sharp] line"), &json!({ "f6": "main" })));
    assert_eq!(ask("merge from-sgf from-dat")["positions"], 30);
    let census = ask("info from-sgf");
    assert_eq!((&census["scored"], &census["annotated"]), (&json!(30), &json!(1)));
}

#[test]
fn analysis_solving_and_review_keep_their_results() {
    let folder = tempfile::tempdir().unwrap();
    for question in [
        "othello analyze tiger --depth 6 --book othello",
        "othello solve e6f4e3f6g5d6e7f5 --book othello",
        "gomoku analyze kagetsu --rule renju --time 0.05 --book renju",
        "gomoku solve h8a1i8a2j8o1 --book renju",
    ] {
        let [first, second] =
            [(); 2].map(|()| run_in(&folder, &format!("--json {question} --hash 2")).summary());
        assert!(first["nodes"] != 0 && second["nodes"] == 0, "{question}");
        assert_eq!([&first["score"], &first["line"]], [&second["score"], &second["line"]]);
    }
    let rows = run_in(&folder, "--json gomoku review h8h9i9a1 --depth 2 --book renju --hash 2").json();
    assert_eq!((rows.len(), &rows[0]["opening"]), (4, &json!("Kagetsu")));
    assert!(run_in(&folder, "--json book query renju h8").summary()["score"].is_i64());
    assert_eq!(run_in(&folder, "--json othello analyze e6f4c3c4d3 --depth 1").summary()["opening"], "Tiger");
}

#[test]
fn a_command_that_is_refused_makes_no_book_and_harms_no_file() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("notes.dat"), "My own notes, which are long enough to be a header")
        .unwrap();
    for (arguments, cause) in [
        ("othello analyze f5f5 --book new", "f5 is illegal"),
        ("book build new", "give --game"),
        ("book build new --game othello --from a1", "a1 is illegal"),
        ("book import new notes.dat", "notes.dat: this is not an Edax book"),
        ("book query new", "new: there is no such book"),
        ("book export starter-othello --out notes.dat", "so it is kept"),
        ("book export starter-othello --out out.txt", "expected .dat, .sgf or .pgn"),
        ("othello analyze --book notes.dat", "a book is a folder"),
        ("gomoku analyze --book starter-othello", "it holds Othello"),
        ("othello match engine,margin=1 random", "margin needs a book"),
    ] {
        let run = run_in(&folder, arguments);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
        assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 1, "{arguments}");
    }
}

#[test]
fn players_and_protocols_play_from_a_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| shell_words::quote(folder.path().join(name).to_str().unwrap()).into_owned();
    run_in(&folder, "--json book build othello --game othello --positions 8 --depth 4").summary();
    let best = run_in(&folder, "--json book query othello f5").summary()["moves"][0]["move"]
        .as_str()
        .unwrap()
        .to_uppercase();
    for flags in [
        format!("--player random,book={}", path("othello")),
        format!("--player random --book {}", path("othello")),
    ] {
        let answers = run_with_input(
            &format!("othello gtp {flags}"),
            format!("play b f5\n{}", "genmove w\nundo\n".repeat(6)),
        );
        assert_eq!(answers.stdout.to_uppercase().matches(&best).count(), 6, "{}", answers.stdout);
    }
    let answers =
        run_with_input(&format!("othello nboard --book {}", path("othello")), "move F5\nhint 1\ngo\n").stdout;
    assert!(
        answers.starts_with(&format!("book {best} ")) && answers.contains(&format!("=== {best}/")),
        "{answers}"
    );

    run_in(&folder, "--json gomoku analyze --depth 1 --book gomoku").summary();
    let mut brain = std::process::Command::new(env!("CARGO_BIN_EXE_pbrain-dawnstone"));
    std::fs::write(
        folder.path().join("commands"),
        "START 15\nBEGIN\nSTART 9\nINFO timeout_turn 0\nBEGIN\nEND\n",
    )
    .unwrap();
    brain
        .arg("--book")
        .arg(folder.path().join("gomoku"))
        .stdin(std::fs::File::open(folder.path().join("commands")).unwrap());
    let answers = String::from_utf8(brain.output().unwrap().stdout).unwrap();
    assert!(answers.contains("MESSAGE from the book\n7,7\n") && answers.ends_with("4,4\n"), "{answers}");
}

#[test]
fn what_a_book_cannot_take_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let tree = "(;GM[4]SZ[15];B[hh](;W[hg]LB[ig:A]TE[1])(;W[gh]LB[gg:B]BM[1]))";
    std::fs::write(folder.path().join("mirrors.sgf"), tree).unwrap();
    for (arguments, message) in [
        ("book import mine mirrors.sgf", "left out 2 of its labels and marks"),
        ("gomoku analyze h8 --depth 1 --book starter-gomoku", "a built-in library"),
        ("othello analyze tigre", "no opening of Othello is named \"tigre\""),
        ("gomoku analyze kagetsu --size 20", "no opening of freestyle Gomoku on 20x20"),
    ] {
        let run = run_in(&folder, arguments);
        assert!(run.stderr.contains(message), "{arguments}: {}", run.stderr);
    }
    assert!(!folder.path().join("starter-gomoku").exists());
}

/// A folder with a library, `club`, of the sample games.
fn club() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("club.txt"), include_str!("../../examples/games/club.txt")).unwrap();
    run_in(&folder, "--json library import club club.txt").summary();
    folder
}

#[test]
fn an_export_keeps_the_lines_of_a_build_and_otherwise_begins_with_f5() {
    for (flags, beginning) in [
        ("--game othello", "1. f5 "),
        ("--game othello --from e6f4", "1. e6 f4 "),
        ("--game gomoku --from h8i8g7", "1. h8 i8 2. g7 "),
    ] {
        let folder = tempfile::tempdir().unwrap();
        run_in(&folder, &format!("--json book build mine {flags} --positions 3 --depth 2")).summary();
        run_in(&folder, "--json book export mine --out mine.pgn").summary();
        let text = std::fs::read_to_string(folder.path().join("mine.pgn")).unwrap();
        assert!(text.contains(beginning), "{text}");
    }
}

#[test]
fn a_solved_position_goes_into_renlib_once_the_advice_is_followed() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "--json gomoku solve h8a1i8a2j8o1 --book mine --hash 2").summary();
    let refused = run_in(&folder, "book export mine --out mine.lib");
    assert!(refused.stderr.contains("book build mine --from MOVES --positions 1"), "{}", refused.stderr);
    run_in(&folder, "--json book build mine --from h8a1i8a2j8o1 --positions 1 --depth 2").summary();
    run_in(&folder, "book export mine --out mine.lib");
    assert!(folder.path().join("mine.lib").exists());
}

#[test]
fn a_library_query_names_the_first_move_f5_and_the_player_whose_games_count() {
    let folder = club();
    let start = run_in(&folder, "--json library query club").summary();
    assert_eq!([&start["moves"][0]["move"], &start["choice"]], ["f5", "f5"]);
    for (flags, heading) in [
        ("--player bo", "20 games of Bob (8 as black, 12 as white); results for black"),
        ("--player bo --color white", "12 games of Bob as white; results for black"),
    ] {
        let text = run_in(&folder, &format!("library query club {flags}")).stdout;
        assert!(text.contains(heading), "{text}");
    }
}

#[test]
fn a_library_query_shows_the_scores_of_a_book_built_from_one_players_games() {
    let folder = club();
    let ask = |arguments: &str| run_in(&folder, &format!("--json {arguments}")).summary();
    ask("book build prep --library club --player bob --player-color white --positions 10 --depth 2");
    let scores = ask("book query prep cow");
    let played = ask("library query club cow --player bob --color white --book prep");
    assert_eq!(played["book_best"], scores["moves"][0]);
    assert_eq!(played["moves"][0]["book"]["move"], "d3");
    assert!(scores["moves"].as_array().unwrap().contains(&played["moves"][0]["book"]));
    assert_eq!(ask("library query club --book prep")["book_best"]["move"], "f5");
    assert_eq!(ask("library query club f5f4e3 --book prep")["book_best"], Value::Null);
}

#[test]
fn filters_select_the_games_of_an_export_and_must_match_some() {
    let folder = club();
    let written =
        run_in(&folder, "--json library export club --out bob.pgn --player bob --color white").summary();
    assert_eq!(written["games"], 12);
    for (arguments, cause) in [
        ("library export club --out new --player nobody", "no game in the library matches"),
        ("book build new --library club --from-year 9000", "no game in the library matches"),
        ("book build new --game othello --player bob", "--library"),
    ] {
        let run = run_in(&folder, arguments);
        assert!(run.code != Some(0) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
        assert!(!folder.path().join("new").exists());
    }
}

#[test]
fn a_best_line_from_the_book_is_reported_once_while_other_lines_deepen() {
    let folder = tempfile::tempdir().unwrap();
    run_in(&folder, "--json othello analyze cow --depth 8 --threads 1 --book mine").summary();
    let run = run_in(&folder, "othello analyze cow --lines 4 --depth 6 --threads 1 --book mine");
    assert_eq!(run.stderr.matches("depth  8").count(), 1, "{}", run.stderr);
}
