//! Evolution's runs.

use std::fs;
use std::io::Read;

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
fn a_persons_generation_tells_each_result_and_who_bred_also_after_a_restart() {
    let mut server = Server::start();
    server.post("runs", json!({ "preset": "people", "seed": 1 })).json();
    let run = server.post("runs/people-1/advance", json!({})).json();
    assert_eq!(run["breeding"], Value::Null);
    let mut game = server.post("othello/position", json!({})).json();
    while game["result"].is_null() {
        let next = json!({ "position": game["position"], "moves": [game["legal"][0]] });
        game = server.post("othello/position", next).json();
    }
    for individual in 1..=6 {
        let position = if individual == 5 { game["position"].as_str().unwrap() } else { WIPEOUT };
        let game =
            json!({ "position": position, "generations": run["generations"], "individual": individual });
        server.post("runs/people-1/answer", game).json();
    }
    let run = server.post("runs/people-1/advance", json!({})).json();
    let individuals = run["breeding"]["individuals"].as_array().unwrap();
    // Those that were wiped out have a fitness of 0, and so no share of the roulette wheel.
    let wiped_out = json!({ "leads": [-64], "fitness": 0.0, "children": 0, "elite": false });
    assert_eq!(individuals.iter().filter(|&individual| *individual == wiped_out).count(), 5);
    let discs = |color: &str| game[color].as_array().unwrap().len() as i64;
    let fifth = json!({
        "leads": [discs("white") - discs("black")], "fitness": run["last"]["highest"], "children": 5, "elite": true,
    });
    assert_eq!(individuals[4], fifth);
    server.restart(super::command(""));
    assert_eq!(server.send("GET /api/runs/people-1", "").json()["breeding"], run["breeding"]);
}

#[test]
fn a_game_that_does_not_go_on_from_the_kept_one_is_refused() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "people" })).json();
    let generations = &server.post("runs/people-1/advance", json!({})).json()["generations"];
    let answer = |position: &str| {
        let game = json!({ "position": position, "generations": generations, "individual": 1 });
        server.post("runs/people-1/answer", game)
    };
    for kept in ["f5d6", "f5d6", "f5d6c3d3"] {
        assert_eq!(answer(kept).json()["challenge"]["position"], kept);
    }
    for stale in ["", "f5d6", "f5d6c5f4e3", WIPEOUT] {
        answer(stale).assert_refused(409, "does not continue");
    }
    assert_eq!(server.send("GET /api/runs/people-1", "").json()["challenge"]["position"], "f5d6c3d3");
}

#[test]
fn a_deleted_runs_name_and_state_go_to_no_new_run() {
    let mut server = Server::start();
    let runs = server.folder.path().join("dawnstone-library/runs");
    let create = |server: &Server| server.post("runs", json!({ "preset": "classic" })).json();
    create(&server);
    assert_eq!(server.post("runs/classic-1/delete", json!({})).json()["runs"], json!([]));
    assert!(!runs.join("classic-1").exists());
    assert_eq!(create(&server)["name"], "classic-2");
    fs::remove_dir_all(runs.join("classic-2")).unwrap();
    server.restart(super::command(""));
    let run = create(&server);
    assert_eq!([&run["name"], &run["generations"]], [&json!("classic-3"), &json!(0)]);
}

#[test]
fn version_1_of_the_last_number_opens_and_a_newer_one_is_refused_and_kept() {
    let server = Server::start();
    let path = server.folder.path().join("dawnstone-library/runs/last-number");
    let create = || server.post("runs", json!({ "preset": "classic" }));
    create().json();
    fs::copy("tests/fixtures/last-number-v1", &path).unwrap();
    assert_eq!(create().json()["name"], "classic-42");
    assert_eq!(fs::read_to_string(&path).unwrap(), "dawnstone-last-number 1\n42\n");
    fs::write(&path, "dawnstone-last-number 2\n").unwrap();
    create().assert_refused(500, "version 2 of the dawnstone-last-number format");
    assert_eq!(fs::read_to_string(&path).unwrap(), "dawnstone-last-number 2\n");
}

#[test]
fn deleting_a_run_removes_only_its_own_files_even_if_it_is_damaged() {
    let server = Server::start();
    let runs = server.folder.path().join("dawnstone-library/runs");
    server.post("runs", json!({ "preset": "classic" })).json();
    fs::write(runs.join("classic-1/checkpoint.bin"), "spoilt").unwrap();
    fs::write(runs.join("classic-1/notes.txt"), "Mine").unwrap();
    server.post("runs/classic-1/delete", json!({})).json();
    let left: Vec<_> =
        fs::read_dir(runs.join("classic-1")).unwrap().map(|file| file.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.txt"]);

    fs::write(runs.join("classic-1/settings.toml"), "editor = 'vi'").unwrap();
    server.post("runs/classic-1/delete", json!({})).assert_refused(500, "is not an evolution run");
    assert_eq!(fs::read_dir(runs.join("classic-1")).unwrap().count(), 2);
    server.post("runs/..%2Fruns%2Fclassic-1/delete", json!({})).assert_refused(404, "there is no run");
}

#[test]
fn a_run_that_is_in_use_is_not_deleted() {
    let server = Server::start();
    server.post("runs", json!({ "preset": "best", "games": 100_000_000 })).json();
    let folder = server.folder.path().join("dawnstone-library/runs/best-1");
    let held = dawnstone::learn::evolution::Run::resume(&folder, None).unwrap();
    server.post("runs/best-1/delete", json!({})).assert_refused(409, "is in use");
    drop(held);

    let headers = format!("Host: localhost\r\nAuthorization: token {}", server.token());
    let mut watching = server.open("POST /api/runs/best-1/advance", &headers, b"");
    watching.read_exact(&mut [0]).unwrap();
    server.post("runs/best-1/delete", json!({})).assert_refused(409, "is in use");
    drop(watching);
    server.wait_for_searches(0);
    server.post("runs/best-1/delete", json!({})).json();
    assert!(!folder.exists());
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
