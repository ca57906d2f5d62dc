//! `dawnstone convert`.

use std::fs;

use serde_json::json;

use super::*;
use crate::program::{Run, command};

const STUDY: &str = "(;GM[4]RU[renju]PB[Ann];B[hh]C[centre]LB[ii:A](;W[ii]TE[1])(;W[gg]))";

fn folder_with(name: &str, text: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    folder
}

fn convert(folder: &TempDir, arguments: &str) -> Run {
    Run::of(command(&format!("convert {arguments} --json")).current_dir(folder).spawn().unwrap())
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

#[test]
fn a_study_gives_every_line_and_a_game_its_main_line() {
    let folder = folder_with("a.sgf", &format!("{STUDY}{}", STUDY.replace("PB", "RE[B+]PB")));
    let run = convert(&folder, "a.sgf a.txt");
    let lost = &run.summary()["lost"];
    assert_eq!(
        [&run.summary()["games"], &lost["variations"], &lost["comments"], &lost["labels"]],
        [3, 1, 2, 2]
    );
    assert!(run.stderr.contains("a.txt: the format cannot hold 2 marks on moves"));
    let expected = "h8i7 # Ann v ?: unfinished\nh8g9 # ? v ?: unfinished\nh8i7 # Ann v ?: black wins\n";
    assert_eq!(read(&folder, "a.txt").replace("renju Gomoku on 15x15 | ", ""), expected);
}

#[test]
fn a_game_goes_between_any_two_formats() {
    let games = [
        ("e6f4e3f6g5d6e7f5c5", "--game othello", &["txt", "pgn", "sgf", "ggf", "wtb"][..]),
        (
            "h8a1i8a2j8a3k8a4l8",
            "--rule renju",
            &["txt", "pgn", "sgf", "lib", "psq", "rif", "xml", "csv", "grid"],
        ),
    ];
    for (moves, flags, formats) in games {
        let folder = folder_with("0.txt", moves);
        // Each format is written from the one before it, and then again over itself.
        let mut last = "0.txt".to_owned();
        for (number, format) in (1..).zip(formats.iter().chain(&["txt"])) {
            let next = format!("{number}.{format}");
            for _ in 0..2 {
                assert_eq!(
                    convert(&folder, &format!("{last} {next} {flags}")).summary()["games"],
                    1,
                    "{next}"
                );
            }
            last = next;
        }
        assert!(read(&folder, &last).starts_with(moves));
    }
}

#[test]
fn converting_destroys_no_file() {
    let folder = folder_with("a.sgf", STUDY);
    fs::write(folder.path().join("code.lib"), "!<arch>").unwrap();
    fs::write(folder.path().join("bare.txt"), "f5d6").unwrap();
    for (arguments, cause) in [
        ("a.sgf ./a.sgf", "in use by this command"),
        ("a.sgf code.lib", "is not a .lib file of games"),
        ("a.sgf b.ggf", "the extension selects the format"),
        ("a.sgf b.sgf --size 19", "the board's size is 15: expected 19"),
        ("bare.txt a.sgf", "give --game othello or --game gomoku"),
    ] {
        let run = convert(&folder, arguments);
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{arguments}: {}", run.stderr);
    }
    assert_eq!([read(&folder, "a.sgf"), read(&folder, "code.lib")], [STUDY, "!<arch>"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn an_unreadable_file_is_refused_for_its_real_fault() {
    for (name, text, cause) in [
        ("empty.txt", "\n", "empty.txt: the file is empty"),
        ("binary.txt", "f5\0", "not a text file"),
        ("cut.sgf", "(;GM[4]C[cut short", "has no end"),
        ("other.json", "{\"moves\": 1}", "expected Othello Quest's JSON"),
    ] {
        let run = convert(&folder_with(name, text), &format!("{name} out.sgf"));
        assert!(run.code == Some(1) && run.stderr.contains(cause), "{name}: {}", run.stderr);
    }
}

#[test]
fn what_cannot_be_read_is_told() {
    let folder = folder_with("a.sgf", "(;GM[2];B[f5](;W[d6])(;W[a1]))(;GM[4];B[hh])");
    let unread = &convert(&folder, "a.sgf b.sgf").summary()["unread"];
    assert_eq!([&unread["moves"], &unread["games"]], [&json!(1); 2]);
}
