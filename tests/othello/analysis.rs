use dawnstone::game::Game;
use dawnstone::othello::Position;
use dawnstone::search::alpha_beta;
use serde_json::json;

use crate::othello::positions::{MUST_PASS, WIPE_OUT, random_position};
use crate::program::{Run, command, run, run_with_input};

/// A position with ten empty squares, and its score by a plain search.
fn endgame() -> (Position, i32) {
    let mut position = Position::START;
    while position.board().empties().len() > 10 {
        let moves = position.moves();
        position.try_play(moves[moves.len() / 2]).unwrap();
    }
    (position, alpha_beta(&position, u32::MAX, &|end: &Position| end.board().final_score()).score)
}

#[test]
fn analyze_gives_every_key_and_reports_each_depth() {
    let run = run("othello analyze F5 d6 --depth 5 --lines 2 --json --explain");
    let found = run.summary();
    assert_eq!((&found["depth"], &found["exact"]), (&json!(5), &json!(false)));
    assert_eq!((&found["best"], &found["score"]), (&found["lines"][0]["move"], &found["lines"][0]["score"]));
    assert_eq!((found["pv"].as_array().unwrap().len(), found["lines"].as_array().unwrap().len()), (5, 2));
    assert!(found["nodes"].is_u64() && found["seconds"].is_f64());
    assert_eq!(found["explain"]["terms"][0]["mine"], 5);
    assert_eq!(run.stderr.lines().count(), 5);
}

#[test]
fn a_board_that_starts_with_dashes_is_not_a_flag() {
    for board in [format!("'{}'", Position::START), Position::START.to_string()] {
        assert_eq!(run(&format!("othello perft 4 {board} --json")).summary()["leaves"], 244);
    }
}

#[test]
fn a_score_sheet_is_a_position_as_a_paste_or_a_file() {
    let (folder, sheet) = (tempfile::tempdir().unwrap(), "[Black \"A\"]\n1. Ｆ５ d6\n2. c3 33-31");
    let path = folder.path().join("game.pgn");
    std::fs::write(&path, sheet).unwrap();
    let lines =
        |given: &str| run(&format!("othello analyze {given} --depth 1 --json")).json()[0]["lines"].clone();
    assert_eq!(
        [lines(&format!("'{sheet}'")), lines(&format!("--file {path:?}"))],
        [lines("f5d6c3"), lines("f5d6c3")]
    );
}

#[test]
fn best_is_pass_when_forced_and_null_when_the_game_is_over() {
    assert_eq!(run(&format!("othello analyze {MUST_PASS} --depth 3 --json")).summary()["best"], "pass");
    for name in ["analyze", "solve"] {
        let over = run(&format!("othello {name} {WIPE_OUT} --json")).summary();
        assert_eq!((&over["best"], &over["score"], &over["pv"]), (&json!(null), &json!(-64), &json!([])));
    }
}

#[test]
fn solve_gives_the_score_the_outcome_or_every_move() {
    let (position, score) = endgame();
    let all = run(&format!("othello solve '{position}' --all --json")).summary();
    assert_eq!(
        (&all["score"], all["lines"].as_array().unwrap().len()),
        (&json!(score), position.moves().len())
    );
    assert_eq!(run(&format!("othello solve '{position}' --wld --json")).summary()["score"], score.signum());
}

#[test]
fn the_good_lines_of_a_file_are_answered_and_the_bad_ones_named() {
    let (position, score) = endgame();
    let file = format!("{position}\nf5a1\n{}\n{position}; A1:{:+};\n", &position.to_string()[2..], score - 2);
    let run = run_with_input("othello solve --file - --json", file);
    let summary = run.json().pop().unwrap();
    assert_eq!((run.code, &summary["positions"], &summary["wrong"]), (Some(1), &json!(2), &json!(1)));
    for fault in
        ["line 2: move 2: a1 is illegal", "line 3: the board has 62 squares", "line 4: this result differs"]
    {
        assert!(run.stderr.contains(fault), "{}", run.stderr);
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (position, score) = endgame();
    let text = position.to_string();
    let rows: Vec<_> = text.as_bytes().chunks(8).map(|row| str::from_utf8(row).unwrap()).collect();
    let utf16 = format!("\u{feff}{text}\r\n{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [
        format!("\u{feff}My problems\r\n\r\n{text} % first\r\n;;\r\n{}; --:-127;\r\n", text.to_lowercase())
            .into_bytes(),
        format!("{}\n\n{} {}\n", rows.join("\n"), rows[..8].join("\n"), position.turn()).into_bytes(),
        format!("{text}\r\"{text}\",\r").into_bytes(),
        utf16,
    ] {
        let run = run_with_input("othello solve --file - --json", file);
        assert_eq!(run.summary()["positions"], 2);
        assert!(run.json()[..2].iter().all(|line| line["score"] == score && line["position"] == text));
    }
}

#[test]
fn a_bad_first_line_is_not_taken_for_a_title() {
    for first in ["XXXOXXXX OXXXXXXX X", "ff5d6c3", "pass f5", "f5 oops", "WTH\0\0"] {
        assert_eq!(
            run_with_input("othello perft 1 --file -", format!("{first}\nf5\n")).code,
            Some(1),
            "{first}"
        );
    }
}

#[test]
fn a_files_best_move_is_checked_too() {
    let (position, score) = endgame();
    let all = run(&format!("othello solve '{position}' --all --json")).summary();
    for line in all["lines"].as_array().unwrap() {
        let claim = format!("{position}; {}:{score:+}.00;", line["move"].as_str().unwrap());
        let checked = run_with_input("othello solve --file - --json", claim);
        assert_eq!(checked.json()[1]["wrong"], u8::from(line["score"] != score));
    }
}

#[test]
fn an_endless_line_is_refused() {
    let run = run_with_input("othello perft 1 --file -", "f".repeat(2 << 20));
    assert!(run.code == Some(1) && run.stderr.contains("line 1: longer than the limit"));
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let codes = [
        "analyze f5f5",
        "solve --file missing.obf",
        "match engine,dept=3 swh",
        "analyze --time soon",
        "perft",
    ];
    assert_eq!(codes.map(|arguments| run(&format!("othello {arguments}")).code.unwrap()), [1, 1, 1, 2, 2]);
}

#[test]
fn the_environment_forces_a_tier() {
    let on = |tier| {
        Run::of(
            command("bench playouts --time 0 --threads 1 --json")
                .env("DAWNSTONE_SIMD", tier)
                .spawn()
                .unwrap(),
        )
    };
    let portable = on("portable").summary();
    assert_eq!(
        (&portable["name"], &portable["simd"], &portable["threads"]),
        (&json!("playouts"), &json!("portable"), &json!(1))
    );
    assert!(on("mmx").code == Some(1) && on("mmx").stderr.contains("unknown SIMD tier"));
}

#[test]
fn a_review_picks_games_lists_their_mistakes_and_saves_them_annotated() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("reviewed.sgf");
    let review = |flags: &str| {
        run_with_input(&format!("othello review - --depth 4 --json {flags}"), format!("f5d6\n{WIPE_OUT}\n"))
    };
    let mut rows = review(&format!("--only 2 --mistakes --out {out:?}")).json();
    assert_eq!(rows.pop().unwrap()["games"], 1);
    assert!(rows.len() < 9 && rows.iter().all(|row| row["game"] == 2));
    let blunder = rows.iter().find(|row| row["ply"] == 8).unwrap();
    assert_eq!(blunder["position"], WIPE_OUT[..14]);

    let source = dawnstone::formats::Source::new(&out, std::fs::File::open(&out).unwrap()).unwrap();
    let (_, tree) = source.othello_trees().next().unwrap().unwrap();
    assert_eq!((tree.main_line().moves().len(), tree.lines().count()), (9, 1 + rows.len()));
    let (_, node) = tree.walk().nth(8).unwrap();
    assert!(node.notes().mark.is_some() && node.notes().comment.contains("Best was"));

    assert!(review("--only 1,5").stderr.contains("there is no game 5"));
    assert!(review("--player Alice").stderr.contains("nothing was reviewed"));
    assert!(review("--out reviewed.txt").stderr.contains("can hold annotations"));
}

#[test]
fn a_players_mistakes_leave_out_the_opponents() {
    let review = "othello review examples/games/review-othello.pgn --depth 2 --player Bob --mistakes --json";
    let rows = run(review).json();
    assert!(!rows.is_empty() && rows.iter().all(|row| row["game"] == 1 && row["side"] == "black"));
}

#[test]
fn a_solved_draw_is_called_a_draw() {
    let board = "---XXXX-O-XXXO-XOXXXOOOXOXXOOOXXOXOOOXXXO-OOXXXXO--OOO----XOOOO- X";
    assert!(run(&format!("othello solve '{board}'")).stdout.starts_with("best h8, a draw ("));
}

#[test]
fn review_covers_passes_and_finds_the_blunder() {
    let lines = run(&format!("othello review {MUST_PASS}e3 --depth 4 --json")).json();
    assert_eq!((lines.len(), &lines[8]["move"], &lines[8]["loss"]), (10, &json!("pass"), &json!(0.0)));

    let lines = run(&format!("othello review {WIPE_OUT} --depth 4 --json")).json();
    let worst = lines.iter().max_by_key(|line| line["loss"].as_f64().unwrap() as i64).unwrap();
    assert_eq!((&worst["ply"], &lines[8]["score"]), (&json!(8), &json!(64)));
}

#[test]
fn a_person_can_play_undo_and_ask_for_a_hint() {
    let run = run_with_input("othello play --opponent swh --seed 1", "a1\nF5\nundo\nundo\nhint\nd3\n");
    for line in [
        "4  . . + O X . . .",
        "a1 is illegal: it flips no disc",
        "no move to undo",
        "hint: ",
        "unfinished: d3 ",
    ] {
        assert!(run.stdout.contains(line), "{}", run.stdout);
    }
    let won = run_with_input(&format!("othello play {} --json", &WIPE_OUT[..16]), "c5\n");
    assert_eq!(won.summary()["result"], "black wins");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command("othello analyze --file - --depth 1").spawn().unwrap();
    drop(child.stdout.take());
    std::io::Write::write_all(child.stdin.as_mut().unwrap(), b"f5\n").unwrap();
    let run = Run::of(child);
    assert_eq!((run.code, run.stderr.as_str()), (Some(0), ""));
}

#[cfg(unix)]
#[test]
fn a_hopeless_solve_shows_progress_and_stops_at_ctrl_c() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let mut child = command("othello solve --file - --json").spawn().unwrap();
    let file = format!("{}\nf5d6\n", endgame().0);
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), file.as_bytes()).unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(notes.next().unwrap().starts_with("line 2: 58 empty squares"));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert!(notes.any(|note| note.contains("stopped after")));
    let run = Run::of(child);
    assert_eq!((run.code, &run.json()[2]["positions"]), (Some(130), &json!(1)));
    assert_eq!(run.json()[1]["result"], "unknown");
}

#[test]
fn a_solve_that_runs_out_of_time_gives_an_estimate_and_no_score() {
    let run = run("othello solve f5d6 --time 0.05 --json");
    let line = &run.json()[0];
    assert_eq!((run.code, &line["score"], &line["result"]), (Some(1), &json!(null), &json!("unknown")));
    assert_eq!((&line["lower"], &line["upper"], &line["confidence"]), (&json!(-64), &json!(64), &json!(0)));
    assert!(["c3", "c4", "c5", "c6", "c7"].contains(&line["best"].as_str().unwrap()));
    assert!(line["estimate"].as_f64().unwrap().abs() < 10.0);
}

#[test]
fn a_file_is_solved_in_order_and_checked_on_any_threads() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.obf");
    let mut lines: Vec<_> =
        (0..70).map(|seed| random_position(seed, 4 + seed as u32 % 9).to_string()).collect();
    let (position, score) = endgame();
    lines[20] =
        format!("{position}; {}:{:+};", position.moves()[0], if score > 0 { score - 2 } else { score + 2 });
    std::fs::write(&path, lines.join("\n")).unwrap();
    let solve = |threads| {
        let run = run(&format!("othello solve --file '{}' --threads {threads} --json", path.display()));
        assert!(run.code == Some(1) && run.stderr.contains("line 21: this result differs"), "{}", run.stderr);
        let keys = ["position", "score", "positions", "wrong"];
        run.json().iter().map(|line| keys.map(|key| line[key].clone())).collect::<Vec<_>>()
    };
    let expected = solve(1);
    assert_eq!((expected.len(), &expected[70][3]), (71, &json!(1)));
    assert_eq!(solve(2), expected);
}

#[test]
fn a_file_of_games_is_reviewed_in_order_on_any_threads_with_a_graph_each() {
    let folder = tempfile::tempdir().unwrap();
    let games = "(;GM[Othello]PB[<b>&]PW[x]B[f5]W[d6];)\n".repeat(6) + "(;GM[Othello]B[f5]W[f4]B[e3];)";
    let review = |threads| {
        let graph = folder.path().join("game.svg");
        run_with_input(
            &format!("othello review - --level 6 --threads {threads} --graph {graph:?} --json"),
            &games,
        )
    };
    assert_eq!((review(3).stdout, review(3).json().len()), (review(1).stdout, 15));
    assert!(
        std::fs::read_to_string(folder.path().join("game-6.svg")).unwrap().contains("&lt;b&gt;&amp; v x")
    );
}

#[test]
fn each_level_beats_the_one_two_below_it() {
    for level in [3, 5, 7] {
        let played = run(&format!(
            "othello match engine,level={level},hash=1 engine,level={},hash=1 --games 20 --epsilon 0.01 --seed 1 --json",
            level - 2
        ));
        assert!(played.summary()["score"].as_f64() > Some(0.6), "level {level}");
    }
    assert_eq!(run(&format!("othello analyze '{}' --level 6 --json", endgame().0)).summary()["exact"], true);
    assert!(run("othello play --level 11").stderr.contains("expected a level from 1 to 10"));
}
