use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::program::{command, data, run, run_with_input};

const FILES: [&str; 6] =
    ["settings.toml", "log.csv", "checkpoint.bin", "best.toml", "weights.svg", "curve.svg"];

fn quoted(folder: &Path, name: &str) -> String {
    shell_words::quote(folder.join(name).to_str().unwrap()).into()
}

fn files(folder: &Path) -> [Vec<u8>; 6] {
    FILES.map(|name| fs::read(folder.join(name)).unwrap())
}

#[test]
fn a_lengthened_run_on_any_tier_has_the_files_of_an_unbroken_one() {
    for (preset, part, whole) in
        [("classic", 70_000, 130_000), ("best-local", 20_000, 50_000), ("best", 0, 20_000)]
    {
        let folder = tempfile::tempdir().unwrap();
        let evolve = |name, flags: String| {
            format!("othello evolve --json --out {} {flags}", quoted(folder.path(), name))
        };
        let unbroken = run(&evolve("a", format!("--preset {preset} --seed 3 --games {whole} --threads 1")));
        let (summary, lines) = (unbroken.summary(), unbroken.json());
        assert_eq!(summary["generations"], lines.len() - 1);
        assert!((1..=whole).contains(&summary["games"].as_u64().unwrap()));

        let mut first =
            command(&evolve("b", format!("--preset {preset} --seed 3 --games {part} --threads 3")));
        assert!(first.env("DAWNSTONE_SIMD", "portable").output().unwrap().status.success());
        run(&evolve("b", format!("--resume --games {whole}"))).summary();
        assert!(files(&folder.path().join("a")) == files(&folder.path().join("b")), "{preset}");
    }
}

#[test]
fn a_killed_run_resumes_to_the_result_of_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let evolve =
        |name, flags: &str| format!("othello evolve --json --out {} {flags}", quoted(folder.path(), name));
    run(&evolve("killed", "--preset best-local --games 30000")).summary();
    let mut child = command(&evolve("killed", "--resume --games 1000000000")).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.nth(2).is_some());
    child.kill().unwrap();
    child.wait().unwrap();

    let log = folder.path().join("killed/log.csv");
    let rows = fs::read_to_string(&log).unwrap();
    fs::write(&log, format!("{rows}77,gam")).unwrap();
    let games =
        50_000 + rows.lines().filter_map(|row| row.split(',').nth(2)?.parse::<u64>().ok()).max().unwrap();
    run(&evolve("killed", &format!("--resume --preset best-local --games {games}"))).summary();
    run(&evolve("unbroken", &format!("--preset best-local --games {games}"))).summary();
    assert!(files(&folder.path().join("killed")) == files(&folder.path().join("unbroken")));
}

#[test]
fn a_run_is_neither_overwritten_nor_resumed_as_another() {
    let folder = tempfile::tempdir().unwrap();
    let evolve = |flags| run(&format!("othello evolve --json --out {} {flags}", quoted(folder.path(), "")));
    assert!(evolve("--resume").stderr.contains("there is no run here"));
    evolve("--preset best-local --games 20000").summary();
    let before = files(folder.path());
    for (flags, fault) in [
        ("--preset best-local", "already holds an evolution run"),
        ("--resume --seed 9", "another seed or other settings"),
        ("--resume --preset classic", "another seed or other settings"),
    ] {
        let refused = evolve(flags);
        assert!(refused.code == Some(1) && refused.stderr.contains(fault), "{}", refused.stderr);
    }
    assert!(files(folder.path()) == before);
}

#[test]
fn a_persons_games_count_over_many_sittings() {
    let folder = tempfile::tempdir().unwrap();
    let text = "optimizer.genetic = { population = 2, parents = 1 }\nfitness = { opponents = ['person'], games = 1 }";
    fs::write(folder.path().join("people.toml"), text).unwrap();
    let sit = |flags: &str, input: &str| {
        run_with_input(
            &format!("othello evolve --json --out {} {flags}", quoted(folder.path(), "run")),
            input,
        )
    };
    let first = sit(&format!("--games 2 --settings {}", quoted(folder.path(), "people.toml")), "f5\nquit\n");
    assert!(first.summary()["games"] == 0 && first.stderr.contains("The game is saved."));
    assert!(sit("--resume", "moves\n").stderr.contains("> f5 "));

    // Naming every square over and over makes a legal move sooner or later.
    let squares: String =
        ('a'..='h').flat_map(|column| (1..=8).map(move |row| format!("{column}{row}\n"))).collect();
    let sittings: Vec<_> = (0..40)
        .map(|_| sit("--resume", &squares.repeat(3)))
        .take_while(|sitting| sitting.summary()["games"] == 0)
        .collect();
    assert!((1..40).contains(&sittings.len()));
    assert!(fs::read_to_string(folder.path().join("run/log.csv")).unwrap().contains("\n1,games,2,"));
}

#[test]
fn weights_play_in_matches_in_the_terminal_and_over_gtp() {
    let corners = "tests/fixtures/evolution-v1/corners";
    for player in
        ["evolved-local", "evolved,depth=2", &format!("{corners}.toml"), &format!("lowest:{corners}.player")]
    {
        let tally = run(&format!("othello match {player} evolved-local,depth=2 --games 2 --json")).summary();
        assert!(tally["games"] == 2 && tally["forfeits"] == 0);
        assert!(
            run_with_input(&format!("othello play --opponent {player}"), "f5\n")
                .stdout
                .contains("white plays")
        );
        assert!(
            run_with_input(&format!("othello gtp --player {player}"), "genmove b\n").stdout.starts_with("= ")
        );
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn the_record_holder_gets_its_score_in_a_match() {
    let player = data("othello/league/Jaskowski2014All2.player");
    let tally =
        run(&format!("othello match {player} swh --epsilon 0.1 --games 5000 --seed 1 --json")).summary();
    assert!((tally["score"].as_f64().unwrap() - 0.959).abs() < 0.01);
}

#[test]
fn n_tuples_are_as_strong_when_asked_for_an_even_depth() {
    let played = run("othello match evolved,depth=4,hash=1 swh --games 60 --epsilon 0.1 --seed 1 --json");
    assert!(played.summary()["score"].as_f64() > Some(0.75));
}

#[test]
fn several_seeds_of_gomoku_resume_together_and_give_a_mean() {
    let folder = tempfile::tempdir().unwrap();
    let evolve =
        |name, flags: &str| format!("gomoku evolve --json --out {} {flags}", quoted(folder.path(), name));
    let mut alone = command(&evolve("alone", "--rule renju --size 9 --seed 5 --games 9000 --threads 3"));
    assert!(alone.env("DAWNSTONE_SIMD", "portable").output().unwrap().status.success());
    run(&evolve("all", "--rule renju --size 9 --seed 4 --seeds 2 --games 5000")).summary();
    let lines = run(&evolve("all", "--resume --seeds 3 --games 9000")).json();
    assert!(files(&folder.path().join("alone")) == files(&folder.path().join("all/seed-5")));

    let scores: Vec<f64> =
        lines.iter().filter_map(|line| line["tests"]["evolved-generalist"].as_f64()).collect();
    let summary = lines.last().unwrap();
    let mean = summary["tests"]["evolved-generalist"]["mean"].as_f64().unwrap();
    assert!(scores.len() == 3 && (3.0 * mean - scores.iter().sum::<f64>()).abs() < 1e-9);
    assert!(fs::read_to_string(summary["curve"].as_str().unwrap()).unwrap().contains("The mean of 3 seeds"));
    for (flags, fault) in [
        ("--seeds 2", "holds a run already"),
        ("--resume --seeds 3 --seed 30 --size 11", "other settings"),
        ("--resume", "give --seeds 3"),
    ] {
        assert!(run(&evolve("all", flags)).stderr.contains(fault), "{flags}");
    }
    let best = quoted(folder.path(), "alone/best.toml");
    assert!(
        run(&format!("gomoku match {best} random --games 10 --json")).summary()["wins"].as_u64() > Some(7)
    );
    assert!(run(&format!("othello match {best} random")).stderr.contains("are for Gomoku"));
}

#[test]
fn a_tournament_has_the_scores_of_its_matches_and_ranks_by_them() {
    let flags = "--games 60 --epsilon 0.05 --seed 1 --json";
    let table = run(&format!("othello tournament random evolved-generalist swh {flags}")).json();
    let players: Vec<_> = table.iter().map(|row| row["player"].as_str().unwrap()).collect();
    assert_eq!(players, ["evolved-generalist", "swh", "random"]);
    assert_eq!(
        table[2]["against"]["swh"],
        run(&format!("othello match random swh {flags}")).summary()["score"]
    );
    assert!(table.iter().map(|row| row["elo"].as_f64().unwrap()).sum::<f64>().abs() < 1e-6);
}
