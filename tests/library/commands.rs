//! The `library` commands, and `--library`.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::time::Duration;

use serde_json::{Value, json};

use super::*;
use crate::program::{Run, command, data, run, run_with_input};

const WIPE_OUT: &str = "e6f4e3f6g5d6e7f5c5";

/// The wipe-out, as commands of GTP.
fn plays() -> String {
    (0..9).map(|i| format!("play {} {}\n", ["b", "w"][i % 2], &WIPE_OUT[2 * i..2 * i + 2])).collect()
}

/// A scratch folder, for which `@` stands in commands.
pub struct Place(pub TempDir);

impl Place {
    pub fn new() -> Place {
        Place(tempfile::tempdir().unwrap())
    }

    pub fn spell(&self, arguments: &str) -> String {
        // A shell would drop the backslashes of a Windows path.
        let folder = format!("{}/", self.0.path().display()).replace('\\', "/");
        arguments.replace('@', &folder) + " --json"
    }

    pub fn run(&self, arguments: &str) -> Run {
        run(&self.spell(arguments))
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }

    fn games(&self, library: &str) -> u64 {
        self.run(&format!("library verify @{library}")).summary()["games"].as_u64().unwrap()
    }

    /// The exit status, and the games read, added, duplicate and rejected.
    fn import(&self, arguments: &str) -> (i32, [u64; 4]) {
        let run = self.run(&format!("library import {arguments}"));
        let summary = run.json().pop().unwrap_or_else(|| panic!("{}", run.stderr));
        (
            run.code.unwrap(),
            ["read", "added", "duplicates", "rejected"].map(|key| summary[key].as_u64().unwrap()),
        )
    }
}

#[test]
fn import_takes_folders_names_bad_games_and_adds_nothing_twice() {
    let place = Place::new();
    place.write("in/a.txt", &format!("\u{feff}Club games\r\n{WIPE_OUT}\r\nf5f5\r\n\r\nF5 D6\r\n"));
    place.write("in/deeper/b.sgf", "(;GM[2];B[e6];W[f4])(;GM[2]SZ[10];B[aa])(;GM[2])");
    place.write("in/notes.md", "not games");
    let run = place.run("library import @games @in --game othello");
    for fault in [
        "a.txt: line 3: move 2: f5 is illegal",
        "b.sgf: line 1: the board's size is 10",
        "a position with no moves",
    ] {
        assert!(run.stderr.contains(fault), "{}", run.stderr);
    }
    assert_eq!((run.code, place.games("games")), (Some(1), 2));
    assert_eq!(place.import("@games @in"), (1, [6, 0, 3, 3]));
    assert!(
        place
            .run("library import @games @in --game gomoku")
            .stderr
            .contains("it holds Othello, not freestyle")
    );
    assert!(place.run("library import @new @in/a.txt").stderr.contains("give --game"));
}

#[test]
fn an_import_takes_the_files_rule_and_refuses_a_flag_that_contradicts_it() {
    let place = Place::new();
    let file = "(;GM[4]SZ[13]RU[Renju];B[hh];W[ig])";
    place.write("a.sgf", file);
    let run = place.run("library import @games @a.sgf --rule standard");
    assert!(
        run.code == Some(1) && run.stderr.contains("the rule is renju: expected standard"),
        "{}",
        run.stderr
    );
    assert_eq!(place.import("@games @a.sgf"), (0, [1, 1, 0, 0]));
    run_with_input(&place.spell("library import @piped -"), file).summary();
    for library in ["games", "piped"] {
        let info = place.run(&format!("library info @{library}")).summary();
        assert_eq!([&info["rule"], &info["size"], &info["games"]], [&json!("renju"), &json!(13), &json!(1)]);
    }
}

#[test]
fn an_import_whose_only_game_is_refused_leaves_no_library() {
    let place = Place::new();
    place.write("a.sgf", "(;GM[2])");
    assert_eq!(place.run("library import @games @a.sgf").code, Some(1));
    assert!(!place.0.path().join("games").exists());
}

#[test]
fn an_import_says_what_it_skipped_and_left_out() {
    let place = Place::new();
    place.write("in/club.rif", include_str!("../fixtures/cases/club.rif"));
    place.write("in/mixed.sgf", "(;GM[4]RU[0];B[aa])(;GM[4]RE[B+R];B[hh]C[good](;W[ii])(;W[gg]))");
    place.write("in/notes.md", "not games");
    place.write("in/settings.json", "{}");
    let summary = place.run("library import @games @in").summary();
    assert_eq!([&summary["added"], &summary["rejected"], &summary["skipped"]], [2, 0, 2]);
    assert_eq!(["games", "variations", "comments"].map(|key| &summary["left_out"][key]), [1, 1, 1]);
    let text = run(&place.spell("library import @games @in").replace(" --json", "")).stdout;
    assert!(text.contains("skipped: 2 files"), "{text}");
    assert!(text.contains("left out: 1 game of freestyle Gomoku on 15x15, 1 variation, 1 comment"), "{text}");
}

#[test]
fn every_command_that_reads_games_takes_their_rule_and_size() {
    let place = Place::new();
    place.write("a.sgf", "(;GM[4]SZ[19]RU[Renju];B[ss](;W[rr])(;W[qq]))");
    let review = place.run("gomoku review @a.sgf --depth 1");
    assert!(review.json().len() == 2 && review.stderr.contains("left out 1 variation"), "{}", review.stderr);
    assert_eq!(place.run("gomoku analyze --file @a.sgf --depth 1").json().len(), 2);
    place.run("gomoku match random random --openings @a.sgf --games 4 --out @out.txt").summary();
    let games = fs::read_to_string(place.0.path().join("out.txt")).unwrap();
    assert!(games.contains("s1r2") && games.contains("s1q3") && games.contains("renju Gomoku on 19x19"));
    assert!(place.run("gomoku review @a.sgf --size 15").stderr.contains("size is 19: expected 15"));
}

#[test]
fn a_folder_or_moves_in_place_of_a_file_get_a_hint() {
    let place = Place::new();
    place.run("othello selfplay --library @games --games 1 --player random").summary();
    for (command, hint) in [
        ("othello review @games", "library export"),
        ("othello match @games random", "best.toml"),
        ("othello evolve --preset best --games 9000 --out @games", "holds a library"),
        ("library import @games f5d6", "give -"),
    ] {
        let stderr = place.run(command).stderr;
        assert!(stderr.contains(hint), "{command}: {stderr}");
    }
}

#[test]
fn query_gives_the_moves_the_choice_and_the_games() {
    let place = Place::new();
    place.write("a.sgf", "(;GM[4]PB[Ann]PW[Bob]EV[Open]RE[B+R];B[hh];W[ig];B[ih])(;GM[4];B[hh];W[hg])");
    assert_eq!(place.import("@games @a.sgf --game gomoku"), (0, [2, 2, 0, 0]));
    let answer = place.run("library query @games h8g7").summary();
    assert_eq!((&answer["games"], &answer["moves"][0]["wins"]), (&json!(1), &json!(1)));
    let mut pair = [&answer["choice"], &answer["moves"][0]["same"][0]].map(|mv| mv.as_str().unwrap());
    pair.sort();
    assert_eq!((pair, &answer["records"][0]["white"]), (["g8", "h7"], &json!("Bob")));
    let answers =
        run_with_input(&place.spell("library query @games --file - --match order"), "h8\na1\n").json();
    assert_eq!(
        answers.iter().map(|answer| (answer["games"].clone(), answer["choice"].clone())).collect::<Vec<_>>(),
        [(json!(2), Value::Null), (json!(0), Value::Null)]
    );
}

#[test]
fn export_then_import_keeps_the_games_in_every_format() {
    let place = Place::new();
    let kinds = [
        ("othello", "", &["txt", "ggf", "sgf", "wtb"][..], 4),
        ("gomoku", "--rule renju", &["txt", "sgf", "psq", "xml", "csv", "grid"], 8),
    ];
    for (game, rule, formats, images) in kinds {
        place
            .run(&format!("{game} selfplay {rule} --library @{game} --games 12 --player random --seed 1"))
            .summary();
        let games = |library: &str| {
            let answer = place.run(&format!("library query @{library} --games 99")).summary();
            answer["records"]
                .as_array()
                .unwrap()
                .iter()
                .map(|game| [game["game"].clone(), game["result"].clone()])
                .collect::<Vec<_>>()
        };
        for format in formats {
            let exported =
                place.run(&format!("library export @{game} --out @{game}.{format} --expand")).summary();
            assert_eq!(exported["games"], 12 * images);
            let imported = place.import(&format!("@{game}-{format} @{game}.{format} --game {game} {rule}"));
            assert_eq!(imported, (0, [12 * images, 12, 12 * images - 12, 0]), "{format}");
            assert_eq!(games(&format!("{game}-{format}")), games(game), "{format}");
            let merged = place.run(&format!("library merge @{game}-{format} @{game}")).summary();
            assert_eq!(merged["added"], 0, "{format}");
            // What the export said that it had lost, the merge brings back.
            let lost = exported["lost"]["players"].as_u64().unwrap() / images;
            assert_eq!(exported["lost"]["rules"] != 0, ["psq", "csv", "grid"].contains(format), "{format}");
            assert_eq!(merged["completed"], lost, "{format}");
            assert_eq!(lost > 0, ["csv", "grid"].contains(format), "{format}");
        }
    }
    assert!(
        place
            .run("library export @othello --out @a.psq")
            .stderr
            .contains("expected .txt, .pgn, .ggf, .sgf or .wtb")
    );
}

#[test]
fn a_second_wthor_file_leaves_the_first_ones_names_alone() {
    let place = Place::new();
    for name in ["random", "greedy"] {
        place.run(&format!("othello selfplay --library @{name} --games 2 --player {name}")).summary();
        place.run(&format!("library export @{name} --out @{name}.wtb")).summary();
    }
    for name in ["random", "greedy"] {
        assert_eq!(place.import(&format!("@{name} @{name}.wtb")), (0, [2, 0, 2, 0]));
    }
}

#[test]
fn a_rematch_with_the_same_moves_is_another_game() {
    let place = Place::new();
    assert_eq!(place.import("@club tests/fixtures/cases/rematch.pgn --game othello"), (0, [2, 2, 0, 0]));
    let reply = &place.run("library query @club f5d6").summary()["moves"][0];
    assert_eq!([&reply["move"], &reply["wins"], &reply["losses"]], [&json!("c3"), &json!(1), &json!(1)]);
}

#[test]
fn games_of_different_rounds_stay_two_in_every_format_that_holds_the_round() {
    let place = Place::new();
    let game = |round| format!("(;GM[4]RU[renju]PB[A]PW[B]RO[{round}]RE[B+R];B[hh];W[ii])");
    place.write("rounds.sgf", &[1, 3, 1].map(game).concat());
    assert_eq!(place.import("@club @rounds.sgf"), (0, [3, 2, 1, 0]));
    for (format, games) in [("txt", 2), ("pgn", 2), ("sgf", 2), ("rif", 2), ("psq", 1)] {
        let exported = place.run(&format!("library export @club --out @a.{format}")).summary();
        assert_eq!(exported["lost"]["rounds"], if games == 2 { 0 } else { 2 }, "{format}");
        assert_eq!(place.import(&format!("@{format} @a.{format} --rule renju")).1[1], games, "{format}");
    }
}

#[test]
fn a_result_in_words_is_read_or_else_counted() {
    for (number, (words, result)) in [
        ("Black resigns", Some("white wins")),
        ("white lost on time", Some("black wins")),
        ("Bob won", Some("white wins")),
        ("黑中盘胜", Some("black wins")),
        ("ask the arbiter", None),
    ]
    .into_iter()
    .enumerate()
    {
        let place = Place::new();
        place.write("a.txt", &format!("Black: Ann\nWhite: Bob\nResult: {words}\nf5d6c3d3\n"));
        place.write("a.sgf", &format!("(;GM[2]PB[Ann]PW[Bob]RE[{words}];B[f5](;W[d6])(;W[f6]))"));
        for format in ["txt", "sgf"] {
            let imported =
                place.run(&format!("library import @{format} @a.{format} --game othello")).summary();
            assert_eq!(imported["added"], 1, "case {number}, {format}");
            assert_eq!(imported["left_out"]["unclear_results"], u64::from(result.is_none()), "{words}");
            let found = place.run(&format!("library query @{format}")).summary();
            assert_eq!(found["records"][0]["result"].as_str(), result, "{words}, {format}");
        }
    }
}

#[test]
fn short_openings_are_read_beside_their_names() {
    let place = Place::new();
    place.write("a.txt", "Tiger f5d6c3d3c4\nParallel f5f4\nDiagonal f5f6\nCow f5f6e6f4\n");
    assert_eq!(place.import("@openings @a.txt --game othello"), (0, [4, 4, 0, 0]));
}

#[test]
fn an_export_says_which_names_it_changed() {
    let place = Place::new();
    place.import("@club tests/fixtures/cases/long-names.pgn --game othello");
    let exported = place.run("library export @club --out @club.wtb");
    assert_eq!(exported.summary()["renamed"].as_array().unwrap().len(), 4);
    assert!(exported.stderr.contains("\"Aleksandrovich Konstantin B\" is written as \"Aleksandrovich (2)\""));
    assert_eq!(place.import("@again @club.wtb --game othello"), (0, [4, 4, 0, 0]));
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn no_wthor_game_is_lost_without_the_files_of_names() {
    let place = Place::new();
    let folder = std::env::var("DAWNSTONE_DATA").unwrap() + "/othello/wthor";
    fs::create_dir(place.0.path().join("bare")).unwrap();
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.extension().is_some_and(|extension| extension == "wtb") {
            fs::copy(&path, place.0.path().join("bare").join(path.file_name().unwrap())).unwrap();
        }
    }
    assert_eq!(place.import("@games @bare --game othello"), (0, [21_815, 21_815, 0, 0]));
    assert_eq!(place.import(&format!("@games {}", data("othello/wthor"))), (0, [21_815, 0, 21_815, 0]));
    assert!(place.run("library query @games").summary()["records"][0]["black"].is_string());
}

#[test]
fn damage_fails_verify_and_the_sound_games_can_be_copied() {
    let place = Place::new();
    place.run("othello selfplay --library @games --games 10 --player random").summary();
    let mut log = fs::read(place.0.path().join("games/games.log")).unwrap();
    log[50] ^= 1;
    fs::write(place.0.path().join("games/games.log"), log).unwrap();
    for arguments in ["verify @games", "export @games --out @a.txt", "merge @copy @games @games"] {
        let run = place.run(&format!("library {arguments}"));
        assert!(run.code == Some(1) && run.stderr.contains("damaged, from byte 16"), "{}", run.stderr);
        assert_eq!(run.json()[0]["games"], 9);
    }
    assert_eq!(place.games("copy"), 9);
}

#[test]
fn the_starter_libraries_can_be_merged_but_not_changed_or_mixed() {
    let place = Place::new();
    for book in ["starter-othello", "starter-gomoku"] {
        let merged = place.run(&format!("library merge @{book} {book}")).summary();
        assert!(merged["games"].as_u64() > Some(5000) && merged["duplicates"] == 0);
        assert!(fs::metadata(format!("assets/{book}.games")).unwrap().len() < 1_000_000);
    }
    assert!(place.run("library merge starter-othello @starter-othello").stderr.contains("cannot be changed"));
    assert!(place.run("library merge @starter-othello starter-gomoku").stderr.contains("it holds Othello"));
    assert!(
        place
            .run("gomoku match random,library=starter-gomoku random --size 9")
            .stderr
            .contains("its library holds")
    );
}

#[test]
fn play_match_and_the_protocols_add_their_finished_games() {
    let place = Place::new();
    let talk = |arguments: &str, input: String| {
        assert_eq!(run_with_input(&place.spell(arguments), input).code, Some(0))
    };
    talk(&format!("othello play {} --library @play", &WIPE_OUT[..16]), "c5\n".into());
    talk("othello play --library @play", "f5\nquit\n".into());
    talk("othello gtp --library @gtp", plays() + "play w pass\nclear_board\nplay b f5\n");
    talk(
        "othello nboard --library @nboard",
        "set game (;GM[Othello]RE[+64:r]B[f5];)\nlearn\nset game (;GM[Othello]B[f5]W[d6];)\nlearn\n".into(),
    );
    talk("othello match random,library=@match random --games 6 --library @match", String::new());
    assert_eq!(["play", "gtp", "nboard", "match"].map(|library| place.games(library)), [1, 1, 1, 6]);
    assert_eq!(place.run("library query @play").summary()["records"][0]["black"], "person");
}

#[test]
fn selfplay_shows_its_games_as_it_goes_and_a_second_writer_is_told() {
    let place = Place::new();
    place.write("a.txt", WIPE_OUT);
    let mut selfplay =
        command(&place.spell("othello selfplay --library @games --games 99999999 --threads 1"))
            .spawn()
            .unwrap();
    let seen =
        || place.run("library info @games").json().pop().and_then(|info| info["games"].as_u64()).unwrap_or(0);
    while seen() == 0 {
        assert!(selfplay.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(100));
    }
    let mut import = command(&place.spell("library import @games @a.txt")).spawn().unwrap();
    let mut notes = BufReader::new(import.stderr.take().unwrap()).lines();
    let note = notes.next().unwrap_or_else(|| panic!("self-play has ended: {:?}", selfplay.try_wait()));
    assert!(note.unwrap().contains("waiting for it to finish"));
    let before = seen();
    selfplay.kill().and_then(|()| selfplay.wait()).unwrap();
    assert_eq!(Run::of(import).summary()["added"], 1);
    assert!(place.games("games") > before);
}

#[test]
fn an_import_that_is_killed_while_its_pipe_waits_keeps_its_games() {
    let place = Place::new();
    let mut import = command(&place.spell("library import @games - --game othello")).spawn().unwrap();
    // The format is told from the first few thousand bytes.
    import.stdin.as_mut().unwrap().write_all(format!("{WIPE_OUT}\n").repeat(500).as_bytes()).unwrap();
    while fs::metadata(place.0.path().join("games/games.log")).map_or(0, |log| log.len()) <= 16 {
        assert!(import.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(50));
    }
    import.kill().and_then(|()| import.wait()).unwrap();
    assert_eq!(place.games("games"), 1);
}

#[test]
fn gtp_goes_on_answering_while_its_library_is_busy() {
    let place = Place::new();
    let busy = Writer::open(place.0.path().join("games"), &START).unwrap();
    let mut gtp = command(&place.spell("othello gtp --library @games")).spawn().unwrap();
    gtp.stdin.take().unwrap().write_all((plays() + "final_score\n").as_bytes()).unwrap();
    assert!(BufReader::new(gtp.stdout.take().unwrap()).lines().any(|line| line.unwrap() == "= B+64"));
    drop(busy);
    assert_eq!((Run::of(gtp).code, place.games("games")), (Some(0), 1));
}

#[test]
fn openings_that_are_images_of_each_other_do_not_share_a_batch() {
    let place = Place::new();
    place.write("openings.txt", "h8h9\nh8h7\nh8g8\nh8i8");
    let players = "engine,depth=1,hash=1,library=@games engine,depth=4,hash=1";
    let played = place
        .run(&format!("gomoku match {players} --games 8 --openings @openings.txt --library @games"))
        .summary();
    assert!(place.games("games") >= played["losses"].as_u64().unwrap().max(5));
}

#[test]
#[cfg(unix)]
fn a_full_disk_is_an_error_and_loses_no_game() {
    use std::process::Command;

    use crate::program::PROGRAM;

    let place = Place::new();
    place.run("othello selfplay --library @games --games 50 --player random --seed 1").summary();
    // The limit on a file's size stands for the disk. The first stops the log, and the second the index.
    for (blocks, games) in [(20, 50), (400, 1050)] {
        let selfplay = place.spell("othello selfplay --library @more --games 1000 --player random --seed 2");
        run(&selfplay).summary();
        let script = format!(
            "trap '' XFSZ; ulimit -f {blocks}; exec {PROGRAM} {}",
            place.spell("library merge @games @more")
        );
        let output = Command::new("sh").args(["-c", &script]).output().unwrap();
        assert!(
            output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("too large")
        );
        assert_eq!(place.games("games"), games);
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn every_public_file_of_games_is_imported() {
    let place = Place::new();
    let import =
        |library: &str, name, flags: &str| place.import(&format!("@{library} {} {flags}", data(name))).1;
    let [read, added, duplicates, rejected] = import("wthor", "othello/wthor", "--game othello");
    assert_eq!((read, added + duplicates, rejected), (21_815, 21_815, 0));
    assert_eq!(import("wthor", "othello/wthor", ""), [21_815, 0, 21_815, 0]);
    let info = place.run("library verify @wthor").summary();
    assert!(info["index_bytes"].as_u64().unwrap() < 48 * info["positions"].as_u64().unwrap());

    assert_eq!(import("wthor", "othello/TestGames.ggf", ""), [12, 12, 0, 0]);
    assert_eq!(import("server", "othello/test2.ggf", "--game othello"), [3, 2, 0, 1]);
    assert_eq!(import("standard", "gomoku/psq/standard-15", "--rule standard"), [150, 150, 0, 0]);
    assert_eq!(import("standard", "gomoku/psq/renju-15", ""), [150, 0, 0, 150]);
    assert_eq!(import("renju", "gomoku/psq/renju-15", "--rule renju"), [150, 150, 0, 0]);
    place.run("library export @renju --out @renju.psq").summary();
    assert_eq!(place.import("@renju @renju.psq").1, [150, 0, 150, 0]);
    assert_eq!(import("large", "gomoku/psq/freestyle-20", "--game gomoku --size 20"), [30, 29, 0, 1]);
    assert_eq!(import("renju", "gomoku/sgf", ""), [12_639, 12_635, 3, 1]);
    assert!(import("renju", "gomoku/renlib", "")[1] > 20);
}
