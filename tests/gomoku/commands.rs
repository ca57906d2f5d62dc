//! The `dawnstone gomoku` commands, run as a user runs them.
#![cfg(feature = "cli")]

use std::collections::HashSet;
use std::fs;

use crate::program::{data, run, run_with_input};
use dawnstone::game::{Color, Game, Outcome};
use dawnstone::gomoku::{Position, Rule, parse_record};
use serde_json::{Value, json};

const BRAIN: &str = env!("CARGO_BIN_EXE_pbrain-dawnstone");
/// h8 makes two open threes.
const TWO_TWOS: &str = "'black:f8,g8,h9,h10 white:a1 turn:black'";

#[test]
fn analyze_gives_a_mate_that_plays_out() {
    let open_three = "h8a1i8a2j8o1";
    let found = run(&format!("gomoku analyze {open_three} --lines 2 --depth 6 --json")).summary();
    assert_eq!((&found["mate"], &found["lines"][1]["mate"]), (&json!(3), &json!(3)));
    let pv: String = found["pv"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
    let end = Position::parse(&format!("{open_three}{pv}"), Rule::Freestyle, 15).unwrap();
    assert_eq!(end.outcome(), Some(Outcome::Win(Color::Black)));

    let over = run(&format!("gomoku analyze '{end}' --json")).summary();
    assert_eq!((&over["best"], &over["pv"], &over["lines"]), (&json!(null), &json!([]), &json!([])));
    assert_eq!(run("gomoku analyze --size 20 --depth 2 --json").summary().get("mate"), Some(&json!(null)));
}

#[test]
fn solve_tells_fours_from_threes_and_keeps_to_the_rule() {
    let result = |flags| run(&format!("gomoku solve {TWO_TWOS} {flags} --json")).summary();
    assert_eq!((&result("")["result"], result("")["line"].as_array().unwrap().len()), (&json!("win"), 5));
    assert_eq!((&result("--vcf")["result"], &result("--vcf")["line"]), (&json!("none"), &json!([])));
    assert_eq!(result("--any-move")["line"], result("")["line"]);
    assert_eq!(result("--time 0")["result"], "unknown");
    assert_ne!(result("--rule renju --time 1")["line"][0], "h8");
}

#[test]
fn defend_names_the_threat_and_the_moves_that_survive() {
    let four = "'black:g8,a1,a3 white:h8,i8,j8,k8 turn:black'";
    let found = run(&format!("gomoku defend {four} --time 0.3 --json")).summary();
    assert_eq!(found["threat"], json!(["l8"]));
    let unfinished = found["unfinished"].as_array().unwrap();
    let settled = found["moves"].as_array().unwrap().iter().filter(|mv| !unfinished.contains(mv));
    assert!(
        settled.into_iter().all(|mv| mv == "l8") && found["moves"].as_array().unwrap().contains(&json!("l8"))
    );

    let open_four = run("gomoku defend 'black:a1,a3 white:h8,i8,j8,k8 turn:black' --time 60").stdout;
    let expected = "under the freestyle rule, white threatens g8\nevery move of black's loses";
    assert!(open_four.starts_with(expected), "{open_four}");
}

#[test]
fn a_win_by_a_forbidden_block_is_explained_in_text_and_playable_in_json() {
    let solve = "gomoku solve i8j8j7h9h5i9k7j9k9l7i5 --rule renju --threads 1";
    let text = run(solve).stdout;
    let expected = "under the renju rule: i10 h11 m6, and black's block at k8 is forbidden";
    assert!(text.contains(expected), "{text}");
    assert_eq!(run(&format!("{solve} --json")).summary()["line"], json!(["i10", "h11", "m6", "a1", "k8"]));
}

#[test]
fn analyze_judges_only_the_named_moves_or_only_distinct_ones() {
    let moves = |command: &str| -> Vec<String> {
        let summary = run(&format!("{command} --depth 3 --json")).summary();
        let mut moves: Vec<_> = summary["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["move"].as_str().unwrap().into())
            .collect();
        moves.sort();
        moves
    };
    assert_eq!(moves("gomoku analyze h8 --moves 'A1, i9,a1'"), ["a1", "i9"]);
    for typed in ["h8 --moves a1 i9", "h8 --moves a1i9", "--moves a1,i9 h8"] {
        assert_eq!(moves(&format!("gomoku analyze {typed}")), ["a1", "i9"]);
    }
    assert_eq!(moves("gomoku analyze h8 --moves g7,i9,h9 --distinct"), ["g7", "h9"]);
    assert_eq!(moves("gomoku analyze h8 --lines 300 --distinct").len(), 35);
    assert_eq!(moves("othello analyze f5 --moves f4,f6"), ["f4", "f6"]);
    assert_eq!(moves("othello analyze --lines 4 --distinct").len(), 1);
    for (command, fault) in [
        ("gomoku analyze h8 --moves h8".into(), "h8 is illegal"),
        (format!("gomoku analyze {TWO_TWOS} --rule renju --moves h8"), "forbidden"),
        ("othello analyze --moves a1".into(), "a1 is illegal"),
    ] {
        let refused = run(&command);
        assert!(refused.code == Some(1) && refused.stderr.contains(fault), "{}", refused.stderr);
    }
}

#[test]
fn balance_gives_one_move_or_two() {
    for (flag, count) in [("", 1), ("--two", 2)] {
        let found = run(&format!("gomoku balance h8h9 {flag} --nodes 50000 --threads 1 --json")).summary();
        assert!(
            found["moves"].as_array().unwrap().len() == count && found["score"].as_i64().unwrap().abs() < 100,
            "{found}"
        );
    }
}

#[test]
fn players_open_by_swap2_and_are_scored_by_the_colours_that_they_end_with() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("games.txt");
    for player in ["engine,nodes=3000".into(), format!(r#""pbrain:'{BRAIN}',nodes=3000""#)] {
        let flags = format!("--swap2 --size 11 --games 8 --seed 1 --out {out:?} --json");
        let summary = run(&format!("gomoku match {player} random {flags}")).summary();
        assert_eq!((&summary["wins"], &summary["forfeits"]), (&json!(8), &json!(0)));
    }
    // A random player never swaps, so without the others' swaps white would win half.
    let games = fs::read_to_string(out).unwrap();
    assert!(games.matches("black wins").count() > 8, "{games}");
}

#[test]
fn a_person_opens_by_swap2() {
    let play = |flags: &str, input| {
        run_with_input(&format!("gomoku play --swap2 --opponent engine,nodes=3000 {flags}"), input).stdout
    };
    let lopsided = play("", "h8 i9\nh8 a1 i8\n");
    assert!(lopsided.contains("begins with three stones") && lopsided.contains("takes black"), "{lopsided}");
    assert!(lopsided.contains("You are white") && lopsided.ends_with("unfinished: h8 a1 i8\n"), "{lopsided}");
    let second = play("--color white", "black\n");
    assert!(
        second.contains("The opponent lays")
            && second.contains("You are black")
            && second.contains("white plays"),
        "{second}"
    );
}

#[test]
fn fit_learns_from_what_datagen_played_and_names_a_damaged_shard() {
    let folder = tempfile::tempdir().unwrap();
    let (data, network) = (folder.path().join("data"), folder.path().join("new.network"));
    let datagen = |flags: &str| {
        run(&format!("gomoku datagen --out {data:?} --games 6 --nodes 100 {flags} --json")).summary()
    };
    let played = datagen("--rule standard --seed 1");
    assert!(played["games"] == 6 && played["positions"].as_u64() > Some(50), "{played}");
    assert_eq!(datagen("--rule standard --seed 1"), played);
    assert_eq!(fs::read_dir(&data).unwrap().count(), 1);

    let fit = |flags: &str| {
        run(&format!("gomoku fit {data:?} --out {network:?} --from engine --epochs 1 {flags} --json"))
    };
    assert!(fit("--size 9").stderr.contains("--size does not apply"));
    assert_eq!(fit("").summary()["best"], network.to_str().unwrap());
    run(&format!("gomoku analyze h8 --depth 2 --rule standard --network {network:?} --json")).summary();

    datagen("--rule renju");
    assert!(
        fit("").stderr.contains("give --rule")
            && fit("--rule freestyle").stderr.contains("no shards of freestyle")
    );
    fs::write(data.join("cut.shard"), "DAWNFDAT").unwrap();
    let fitted = fit("--rule standard");
    assert!(fitted.code == Some(1) && fitted.stderr.contains("cut.shard"), "{}", fitted.stderr);
    assert!(fitted.json()[0]["positions"].as_u64() > Some(20));
}

#[test]
fn forbidden_answers_the_good_lines_and_names_the_bad() {
    let file = format!(
        "Positions\r\n{}\r\nh8 h8\r\n{{\"position\": \"h8p1\"}}\r\nH8, I9\r\n",
        TWO_TWOS.trim_matches('\'')
    );
    let run = run_with_input("gomoku forbidden --file - --json", file);
    assert_eq!((run.code, &run.json()[0]["points"]), (Some(1), &json!(["h8"])));
    assert_eq!(run.json()[1], json!({ "position": "h8i9", "points": [] }));
    assert!(
        run.stderr.contains("line 3: move 2: h8") && run.stderr.contains("line 4: move 2: p1"),
        "{}",
        run.stderr
    );
}

#[test]
fn a_position_reads_the_same_however_it_is_typed() {
    for text in ["'-1,0, 0,0, 1,1'", "-1,0, 0,0, 1,1", "'1. g8 h8 2.i7'", "G8-H8-I7"] {
        assert_eq!(run(&format!("gomoku forbidden {text} --json")).summary()["position"], "g8h8i7");
    }
}

#[test]
fn a_brain_is_not_given_a_renju_position_whose_colours_it_would_mistake() {
    let run = run(&format!(r#"gomoku play {TWO_TWOS} --rule renju --opponent "pbrain:'{BRAIN}'""#));
    assert!(run.code == Some(1) && run.stderr.contains("played in turn"), "{}", run.stderr);
}

#[test]
fn review_takes_several_files_of_any_format() {
    let folder = tempfile::tempdir().unwrap();
    let [list, sgf] = [("a.txt", "h8 i9"), ("b.sgf", "(;GM[4];B[aa])")].map(|(name, text)| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    });
    let last = run(&format!("gomoku review {list:?} {sgf:?} --depth 1 --json")).summary();
    assert_eq!((&last["game"], &last["move"]), (&json!(2), &json!("a15")));
}

#[test]
fn review_finds_the_missed_block() {
    let lines = run("gomoku review h8g8i8a1j8a2k8a3l8 --depth 4 --json").json();
    let worst = lines.iter().max_by_key(|line| line["loss"].as_i64()).unwrap();
    assert_eq!((lines.len(), &worst["ply"], &worst["best"]), (9, &json!(8), &json!("l8")));
    assert!(worst["win_rate"] == 0.0 && worst["best_win_rate"].as_f64() > Some(0.0), "{worst}");
}

#[test]
fn a_review_marks_the_blunder_names_the_turning_point_and_draws_a_graph() {
    let folder = tempfile::tempdir().unwrap();
    let graph = folder.path().join("game.svg");
    let both_have_fours = "black:h8,i8,j8,k8 white:g6,g7,g8,g9 turn:black moves:a1g10";
    let review = format!("gomoku review {both_have_fours} --depth 4 --threads 1");
    let text = run(&format!("{review} --graph {graph:?}")).stdout;
    assert!(text.contains("  1  black  a1??      lost   100  l8\n"), "{text}");
    assert!(text.contains("turning point: ply 1, black's a1 (0% for black) in place of l8 (100%)"), "{text}");
    assert!(fs::read_to_string(graph).unwrap().contains("turning point: 1. a1"));
    let blunder = &run(&format!("{review} --json")).json()[0];
    assert_eq!((&blunder["mark"], &blunder["turning_point"]), (&json!("??"), &json!(true)));
}

#[test]
fn openings_are_different_and_level_and_the_same_on_any_threads() {
    let openings = |threads| {
        run(&format!("gomoku openings --count 6 --nodes 40000 --seed 1 --threads {threads}")).stdout
    };
    let lines = openings(1);
    assert_eq!((lines.lines().collect::<HashSet<_>>().len(), &lines), (6, &openings(4)));
    let analyses = run_with_input("gomoku analyze --file - --nodes 20000 --threads 1 --json", lines).json();
    let leads = analyses.iter().filter_map(|analysis| Some((analysis["win_rate"].as_f64()? - 0.5).abs()));
    assert!(analyses.len() >= 6 && leads.sum::<f64>() < 0.1 * analyses.len() as f64, "{analyses:?}");

    let few = run("gomoku openings --size 5 --stones 1 --nodes 12");
    assert!(few.code == Some(1) && few.stderr.contains("different openings"), "{}", few.stderr);
}

#[test]
fn train_makes_a_player_for_one_rule_and_keeps_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let train = |flags: &str| run(&format!("gomoku train --out {:?} {flags} --json", folder.path()));
    let trained = train("--games 6 --nodes 100 --rule standard --from engine --seed 1");
    // A shell would drop the backslashes of a Windows path.
    let best = trained.summary()["best"].as_str().unwrap().replace('\\', "/");
    assert_eq!((&trained.json()[1]["games"], trained.json()[1]["move_loss"].is_f64()), (&json!(4), true));
    assert_eq!(train("--resume").json(), [trained.summary()]);
    assert!(train("--games 6").stderr.contains("already holds a training run"));
    let held = fs::File::open(folder.path().join("lock")).unwrap();
    held.lock().unwrap();
    assert!(train("--resume").stderr.contains("in use by another run"));
    // Wine unlocks the file and then reports an error. A lock that stayed would fail the next check.
    _ = held.unlock();
    for other in ["--rule renju", "--rule freestyle", "--size 20"] {
        assert!(train(&format!("--resume {other}")).stderr.contains("the run is for standard"));
    }

    let uses =
        [format!("match {best},depth=1 random --games 2"), format!("analyze --depth 1 --network {best}")];
    let refuses = |rule: &str, fault: &str| {
        for refused in uses.iter().map(|command| run(&format!("gomoku {command} --rule {rule}"))) {
            let named = refused.stderr.contains("gomoku.network") && refused.stderr.contains(fault);
            assert!(refused.code == Some(1) && named, "{}", refused.stderr);
        }
    };
    assert_eq!(run(&format!("gomoku {} --rule standard --json", uses[0])).summary()["wins"], 2);
    refuses("renju", "for the standard rule");
    fs::write(&best, &fs::read(&best).unwrap()[..99_999]).unwrap();
    refuses("standard", "damaged");
}

#[test]
fn a_review_names_a_forbidden_move() {
    let review = |more: &str| run(&format!("gomoku review f8a1g8a3h9a5h10a7h8 {more} --depth 1 --threads 1"));
    assert!(review("0-1 --rule renju").stdout.ends_with("black loses, since h8 is forbidden\n"));
    assert!(review("b1 --rule renju").stderr.contains("black played a forbidden point"));
    let freestyle = review("0-1").stdout;
    assert!(freestyle.contains("\n  9  black  h8") && !freestyle.contains("forbidden"), "{freestyle}");
}

#[test]
fn a_person_sees_forbidden_points_and_can_win() {
    let shown = run_with_input(&format!("gomoku play {TWO_TWOS} --rule renju"), "f8\n").stdout;
    assert!(shown.contains(" 8  . . . . . X X ! .") && shown.contains("f8 is illegal"), "{shown}");
    let won = run_with_input("gomoku play h8a1i8a2j8o1 --opponent engine,depth=2 --json", "k8\nl8\ng8\n");
    assert_eq!(won.summary()["result"], "black wins");
}

#[test]
fn a_brain_plays_whole_games_under_each_rule_from_any_opening() {
    let folder = tempfile::tempdir().unwrap();
    let openings = folder.path().join("openings.txt");
    fs::write(&openings, "0,0, 1,-1\r\nblack:b2,c7 white:e5 turn:white\r\n").unwrap();
    for rule in Rule::ALL {
        let out = folder.path().join(rule.to_string());
        let players = format!(r#""pbrain:'{BRAIN}',nodes=3000,hash=32" random"#);
        let flags =
            format!("--rule {rule} --size 11 --games 4 --openings {openings:?} --out {out:?} --seed 1");
        let summary = run(&format!("gomoku match {players} {flags} --json")).summary();
        assert_eq!((&summary["wins"], &summary["forfeits"]), (&json!(4), &json!(0)));
        for line in fs::read_to_string(out).unwrap().lines() {
            let (moves, comment) = line.split_once('#').unwrap();
            let Some(Outcome::Win(winner)) = parse_record(moves, rule, 11).unwrap().position().outcome()
            else {
                panic!("{line}")
            };
            assert!(comment.ends_with(&format!("{winner} wins")));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_brain_that_names_a_taken_point_forfeits() {
    let script = "while read c rest; do case $c in START) echo OK;; BEGIN|TURN|DONE) echo MESSAGE hi; echo 0,0;; esac; done";
    let run = run(&format!("gomoku match engine,depth=1 'pbrain:sh -c \"{}\"' --games 2 --json", script));
    assert_eq!(run.summary()["forfeits"], 2);
    assert!(run.stderr.contains("a15 is illegal"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_brain_is_told_when_to_end() {
    let heard = tempfile::NamedTempFile::new().unwrap();
    let script = format!("echo OK; echo 0,0; exec cat 3>&1 >{}", heard.path().display());
    run(&format!("gomoku match random 'pbrain:sh -c \"{script}\",timeout=0.5' --games 1 --json")).summary();
    assert_eq!(fs::read_to_string(heard).unwrap().lines().last(), Some("END"));
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn the_public_files_are_answered_through_the_commands() {
    let lines = |name: &str| -> Vec<Value> {
        let text = fs::read_to_string(&shell_words::split(&data(name)).unwrap()[0]).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let found = run(&format!("gomoku forbidden --file {} --json", data("gomoku/forbidden.jsonl"))).json();
    assert!(
        found
            .iter()
            .map(|line| &line["points"])
            .eq(lines("gomoku/forbidden.jsonl").iter().map(|line| &line["points"]))
    );
    let found = run(&format!("gomoku solve --vcf --file {} --json", data("gomoku/fours.jsonl"))).json();
    let expected =
        lines("gomoku/fours.jsonl").into_iter().map(|line| if line["win"] == true { "win" } else { "none" });
    assert!(found.iter().map(|line| line["result"].as_str().unwrap()).eq(expected));
}

#[test]
fn an_empty_players_file_is_called_empty() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("best.toml");
    fs::write(&file, "\n").unwrap();
    assert!(run(&format!("gomoku match {file:?} random --games 2")).stderr.contains("the file is empty"));
}
