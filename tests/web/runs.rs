//! Evolution's runs.

use std::fs;

use serde_json::{Value, json};

use super::{Server, WIPEOUT, program};

#[test]
fn a_run_ends_with_the_player_that_the_command_evolves() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "best-local", "games": 20_000, "seed": 5 })).json();
    assert_eq!(server.post("runs/best-local-1/advance", json!({})).json()["stage"], Value::Null);
    let mut evolve =
        program::command("othello evolve --preset best-local --games 20000 --seed 5 --out run --json");
    program::Run::of(evolve.current_dir(&server.folder).spawn().unwrap()).summary();
    let best = |run: &str| std::fs::read(server.folder.path().join(run).join("best.toml")).unwrap();
    assert_eq!(best("dawnstone-library/runs/best-local-1"), best("run"));
}

#[test]
fn a_persons_games_are_each_counted_once_and_breed_a_generation() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "people" })).json();
    let generations = server.post("runs/people-1/advance", json!({})).json()["generations"].as_u64().unwrap();
    for individual in 1..=6 {
        let game = json!({ "position": WIPEOUT, "generations": generations, "individual": individual });
        server.post("runs/people-1/answer", game.clone()).json();
        server.post("runs/people-1/answer", game).assert_refused(409, "not waiting for this game");
    }
    let run = server.post("runs/people-1/advance", json!({})).json();
    assert_eq!([&run["generations"], &run["last"]["score"]], [&json!(generations + 1), &json!(0.0)]);
    assert_eq!(run["challenge"]["person"], "white");
}

#[test]
fn the_command_can_resume_a_run_that_the_server_has_made_advanced_and_shown() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "best-local", "games": 20_000 })).json();
    let before = server.post("runs/best-local-1/advance", json!({})).json();
    assert_eq!(server.send("GET /api/runs/best-local-1", "").json(), before);
    let mut evolve = program::command(
        "othello evolve --resume --out dawnstone-library/runs/best-local-1 --games 60000 --json",
    );
    program::Run::of(evolve.current_dir(&server.folder).spawn().unwrap()).summary();
    let after = server.send("GET /api/runs/best-local-1", "").json();
    assert!(after["games"].as_u64() > before["games"].as_u64(), "{after}");
}

#[test]
fn a_run_that_another_program_holds_can_be_watched_and_played() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "classic" })).json();
    let folder = server.folder.path().join("dawnstone-library/runs/classic-1");
    let _held = dawnstone::learn::evolution::Run::resume(&folder, None).unwrap();
    assert_eq!(server.send("GET /api/runs/classic-1", "").json()["generations"], 0);
    assert!(server.post("othello/move", json!({ "player": "best@classic-1" })).json()["move"].is_string());
    assert_ne!(server.post("runs/classic-1/advance", json!({})).status, 200);
}

#[test]
fn a_half_made_or_damaged_run_is_in_the_way_of_no_other() {
    let server = Server::start();
    let runs = server.folder.path().join("dawnstone-library/runs");
    for (name, file) in [("classic-1", "best.toml"), ("classic-2", "log.csv")] {
        fs::create_dir_all(runs.join(name)).unwrap();
        fs::write(runs.join(name).join(file), "").unwrap();
    }
    for name in ["classic-2", "classic-3"] {
        assert_eq!(server.post("runs", json!({ "preset": "classic" })).json()["name"], name);
    }
    fs::write(runs.join("classic-3/checkpoint.bin"), "spoilt").unwrap();
    server.send("GET /api/runs/classic-3", "").assert_refused(500, "checkpoint.bin");
    assert_eq!(server.send("GET /api/runs", "").json()["runs"], json!(["classic-2", "classic-3"]));
    assert_eq!(server.send("GET /api/runs/classic-2", "").json()["generations"], 0);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_no_run_or_library_in_the_way() {
    use std::process::{Command, Stdio};
    let mut server = Server::start();
    // With the signal ignored, a write past the limit fails as it would on a full disk.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" serve --port 0 --json";
    let mut cramped = Command::new("sh");
    cramped.args(["-c", script, program::PROGRAM]).stdout(Stdio::piped()).stderr(Stdio::piped());
    server.restart(cramped);
    server.post("runs", json!({ "preset": "classic" })).assert_refused(500, "too large");
    let game = json!({ "position": WIPEOUT, "black": "a".repeat(2000) });
    server.post("othello/library/add", game).assert_refused(500, "too large");
    assert_eq!(fs::read_dir(&server.folder).unwrap().count(), 0);
    server.restart(super::command(""));
    assert_eq!(server.post("runs", json!({ "preset": "classic" })).json()["name"], "classic-1");
}
