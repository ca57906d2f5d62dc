//! The commands, on a build named `ci` that has the features `counters` and `tuning`. `.ci/workbench` makes it.

use std::process::{Command, Output};

use serde_json::Value;

const ENGINE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/builds/ci/dawnstone");
/// Gomoku's search then tries one move at each node below the root, and few there.
const BLINKERED: &str = "ci,gomoku.lmp_base=16,gomoku.lmp_slope=0,gomoku.lmp_root_extra=0";

fn workbench(arguments: &str) -> Output {
    Command::new(env!("CARGO_BIN_EXE_workbench")).args(arguments.split(' ')).output().unwrap()
}

fn engine(settings: &str, arguments: &str) -> Output {
    Command::new(ENGINE).env("DAWNSTONE_PARAMETERS", settings).args(arguments.split(' ')).output().unwrap()
}

#[track_caller]
fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn rows(output: Output) -> Vec<Value> {
    printed(output).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs the build"]
fn the_features_keep_the_signature_and_a_setting_changes_only_its_own_game() {
    let pinned: Vec<_> = include_str!("../../tests/signature.txt").lines().collect();
    assert!(printed(engine("", "bench --signature")).lines().eq(pinned.iter().copied()));
    let signature = printed(engine("gomoku.razor_base=20", "bench --signature"));
    let changed: Vec<_> = signature.lines().filter(|line| !pinned.contains(line)).collect();
    assert!(!changed.is_empty() && changed.iter().all(|line| line.starts_with("gomoku")), "{changed:?}");
}

#[test]
#[ignore = "needs the build"]
fn both_ends_of_every_range_give_searches_that_end_and_the_same_exact_score() {
    let solve = "othello solve d3c5e6f5c6e3c4d6d7c3d2b5c2b4b3c7f6f4a6a4f2e2a5a7b6e8g3f3e1h3g5a3h4e7h2c1c8h5h6g4 --threads 2 --json";
    let score = &rows(engine("", solve))[0]["score"];
    let parameters = rows(engine("", "bench --parameters --json"));
    for end in ["min", "max"] {
        let setting =
            |parameter: &Value| format!("{}={}", parameter["name"].as_str().unwrap(), parameter[end]);
        let settings = parameters.iter().map(setting).collect::<Vec<_>>().join(",");
        assert!(score.is_i64() && rows(engine(&settings, solve))[0]["score"] == *score, "{end}");
        for search in ["othello analyze f5d6 --depth 9 --json", "gomoku analyze h8i9j8 --nodes 100000 --json"]
        {
            assert!(rows(engine(&settings, search)).last().unwrap()["best"].is_string(), "{end}");
        }
    }
}

#[test]
#[ignore = "needs the build"]
fn the_counters_show_each_level_of_a_solve() {
    let counters = rows(engine("", "bench solve --counters --time 0 --json"));
    for empties in 6..=18 {
        let row = counters.iter().find(|row| row["routine"] == "endgame" && row["level"] == empties).unwrap();
        let count = |key: &str| row[key].as_u64().unwrap();
        assert!(count("tt_hits") < count("tt_probes") && count("tt_probes") <= count("nodes"), "{row}");
        assert!(
            count("first_move_cutoffs") <= count("cutoffs") && count("cutoffs") < count("nodes"),
            "{row}"
        );
        assert!(empties > 14 || count("first_move_cutoffs") > count("cutoffs") / 2, "{row}");
    }
}

#[test]
#[ignore = "needs the build"]
fn both_sides_of_a_timing_get_the_same_jobs_and_their_own_settings() {
    assert!(printed(workbench("ab ci ci search --time 1")).contains("work 1.000 ± 0.000"));
    let report = printed(workbench("ab ci,othello.fastest_first_empties=9 ci solve --time 1"));
    assert!(report.contains("work ") && !report.contains("work 1.000 ± 0.000"), "{report}");
}

#[test]
#[ignore = "needs the build"]
fn an_sprt_passes_against_a_crippled_search_and_not_against_the_same_one() {
    let test = "--limits nodes=3000 --elo 0,50 --games 200";
    let report = printed(workbench(&format!("sprt gomoku ci {BLINKERED} {test}")));
    assert!(report.contains("SPRT passed"), "{report}");
    let output = workbench("sprt othello ci ci --limits depth=2 --games 20");
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(report.contains("20 games") && report.contains("SPRT undecided"), "{report}");
    assert_eq!(
        String::from_utf8_lossy(&output.stderr).lines().last(),
        Some("error: the test has not passed")
    );
}

#[test]
#[ignore = "needs the build"]
fn tuning_moves_only_the_chosen_parameters_and_prints_a_build() {
    let report = printed(workbench(
        "spsa gomoku iir --build ci,gomoku.killer_bonus=7 --limits nodes=1000 --games 64 --learning-rate 0.5",
    ));
    let tuned = report.lines().last().unwrap().strip_prefix("64 games: ").unwrap();
    let names: Vec<_> = tuned.split(',').map(|setting| setting.split('=').next().unwrap()).collect();
    assert_eq!(names, ["ci", "gomoku.killer_bonus", "gomoku.iir_min_depth", "gomoku.iir_reduction"]);
    assert!(report.lines().any(|line| !line.ends_with(&tuned["ci".len()..])), "{report}");
}

#[test]
#[ignore = "needs the build"]
fn a_wrong_build_or_setting_is_named() {
    for (arguments, cause) in [
        ("ab ci nowhere solve", "there is no build \"nowhere\""),
        ("ab ci,gomoku.razor=1 ci solve", "a name that `dawnstone bench --parameters` lists"),
        ("sprt gomoku ci,gomoku.razor_base=9999 ci", "a whole number from 0 to 500"),
        ("sprt gomoku ci ci --limits 0.1", "expected time=SECONDS"),
        ("spsa othello razor --build ci", "no parameter of othello"),
    ] {
        let output = workbench(arguments);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && complaint.contains(cause), "{arguments}: {complaint}");
    }
}
