//! What other programs are called in saved games, and what a command that plays games leaves behind.

use std::fs;

use dawnstone::arena::Spec;
use dawnstone::search::Stop;

use crate::othello::WIPE_OUT;
use crate::program::{PROGRAM, run, run_with_input};

const SECRET: &str = "987654321";

fn name(player: &str) -> String {
    player.parse::<Spec>().unwrap().record_name(&Stop::default())
}

/// Our GTP engine, with a secret on its command line.
fn outside(player: &str) -> String {
    format!(r#""gtp:'{PROGRAM}' othello gtp --seed {SECRET} --player {player}""#)
}

fn own_name() -> String {
    format!("Dawnstone {}", env!("CARGO_PKG_VERSION"))
}

#[test]
fn a_program_is_called_what_it_calls_itself() {
    assert_eq!(name(&format!("gtp:'{PROGRAM}' othello gtp")), own_name());
    assert_eq!(name(&format!("nboard:'{PROGRAM}' othello nboard --hash 1,depth=2")), "Dawnstone");
    assert_eq!(name(&format!("pbrain:'{}'", env!("CARGO_BIN_EXE_pbrain-dawnstone"))), own_name());
    assert_eq!(name("engine,depth=2"), "engine,depth=2");
}

#[test]
fn a_windows_path_names_a_program_or_a_library() {
    let refused = r"gtp:C:\edax\edax.exe -gtp".parse::<Spec>().unwrap().othello().err().unwrap();
    assert!(refused.to_string().contains(r"cannot start C:\edax\edax.exe:"), "{refused}");
    let spec: Spec = r"C:\runs\best.toml,library=C:\My Games".parse().unwrap();
    assert_eq!(spec.library(), Some(r"C:\My Games".as_ref()));
}

#[cfg(windows)]
#[test]
fn a_program_that_a_script_has_started_ends_with_its_player() {
    use std::time::{Duration, Instant};

    use dawnstone::library::Writer;

    let folder = tempfile::tempdir().unwrap();
    let [script, library] = ["engine.bat", "games"].map(|name| folder.path().join(name));
    // This never reads its input, and holds its library's lock for as long as it runs.
    let endless =
        format!("othello selfplay --player engine,time=100,hash=1 --threads 1 --library {library:?}");
    fs::write(&script, format!("@\"{PROGRAM}\" {}", endless.replace(r"\\", r"\"))).unwrap();
    let is_running = || Writer::try_open(&library, &dawnstone::othello::Position::START).is_err();
    let wait_until = |condition: &dyn Fn() -> bool| {
        let started = Instant::now();
        while !condition() {
            assert!(started.elapsed() < Duration::from_secs(30));
            std::thread::sleep(Duration::from_millis(50));
        }
    };
    let player = format!("gtp:'{}'", script.display()).parse::<Spec>().unwrap().othello().unwrap();
    wait_until(&|| library.join("index").exists() && is_running());
    drop(player);
    wait_until(&|| !is_running());
}

#[cfg(unix)]
#[test]
fn a_program_that_gives_no_name_is_called_by_its_file() {
    for (protocol, script) in [
        ("gtp", "while read c; do echo ? no; done"),
        ("gtp", "while read c; do echo =; done"),
        ("gtp", "exit"),
        ("nboard", "echo pong 1; cat"),
        ("pbrain", "echo UNKNOWN; echo OK; cat"),
    ] {
        assert_eq!(name(&format!("{protocol}:/bin/sh -c '{script}' {SECRET}")), "sh");
    }
    assert_eq!(name("gtp:sleep 600,timeout=0.1"), "sleep");
}

#[cfg(unix)]
#[test]
fn a_programs_name_is_one_short_line() {
    let given = name(r#"gtp:sh -c 'printf "= a\033[2J\tb%0500d\n= 1\n" 0; cat'"#);
    assert_eq!(given, format!("a [2J b{}", "0".repeat(57)));
}

#[test]
fn no_command_line_is_saved_or_shown() {
    let folder = tempfile::tempdir().unwrap();
    let [out, library, exported] = ["out.ggf", "games", "all.ggf"].map(|name| folder.path().join(name));
    let [greedy, swh] = ["greedy", "swh"].map(outside);
    let last_move = &WIPE_OUT[16..];
    for command in [
        format!("match {greedy} {swh} --games 2 --out {out:?}"),
        format!("selfplay --player {greedy} --games 1"),
        format!("play {} --opponent {swh}", &WIPE_OUT[..16]),
    ] {
        let run = run_with_input(&format!("othello {command} --library {library:?}"), last_move);
        assert!(run.code == Some(0) && !(run.stdout + &run.stderr).contains(SECRET), "{command}");
    }
    assert_eq!(run(&format!("library export {library:?} --out {exported:?} --json")).summary()["games"], 4);
    let [out, exported] = [out, exported].map(|path| fs::read_to_string(path).unwrap());
    assert!(!out.contains(SECRET) && !exported.contains(SECRET));
    let name = own_name();
    assert!(out.contains(&format!("PB[{name} (1)]PW[{name} (2)]")), "{out}");
    assert!(exported.contains(&format!("PB[person]PW[{name}]")), "{exported}");

    let refused = run(&format!("othello match random 'gtp:./missing --password {SECRET}'")).stderr;
    assert!(refused.contains("./missing") && !refused.contains(SECRET), "{refused}");
}

#[test]
fn a_command_that_fails_leaves_no_library() {
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("games");
    let learner = format!("'engine,threads=5000,library={}'", library.display());
    for command in [
        "match random nobody".into(),
        "match random random --openings no-such-file".into(),
        "match random random --out no/such/folder/games.txt".into(),
        "match random random,library=no-such-library".into(),
        format!("match random {learner}"),
        format!("selfplay --player {learner}"),
        format!("play --opponent {learner}"),
        "play f5f5".into(),
        format!(r#"play --color white --opponent "gtp:'{PROGRAM}' --version""#),
        "gtp --player nobody".into(),
    ] {
        assert_eq!(run(&format!("othello {command} --library {library:?}")).code, Some(1), "{command}");
        assert!(!library.exists(), "{command}");
    }
}

#[test]
fn a_match_says_how_many_games_were_new_to_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let command =
        format!("othello match random random --games 5 --seed 1 --library {:?}", folder.path().join("games"));
    assert_eq!(run(&format!("{command} --json")).summary()["added"], 5);
    assert!(run(&command).stdout.ends_with("0 games added to the library\n"));
}

#[test]
fn nboard_keeps_the_names_and_date_of_its_game() {
    let folder = tempfile::tempdir().unwrap();
    let [library, out] = ["games", "out.ggf"].map(|name| folder.path().join(name));
    let game = "(;GM[Othello]DT[2005-03-01]PB[Ann]PW[Bob]B[e6]W[f4]B[e3]W[f6]B[g5]W[d6]B[e7]W[f5];)";
    run_with_input(&format!("othello nboard --library {library:?}"), format!("set game {game}\nmove c5\n"));
    run(&format!("library export {library:?} --out {out:?} --json")).summary();
    assert!(fs::read_to_string(out).unwrap().contains("DT[2005-03-01]PB[Ann]PW[Bob]"));
}
