//! Tests on public files that are not part of the project. `DAWNSTONE_DATA` names their folder.

use std::path::PathBuf;

use dawnstone::gomoku::{Point, Rule, Threats, Verdict, parse_record};
use dawnstone::search::Limits;
use serde_json::Value;

use crate::gomoku::solver::assert_ends_in_five;
use crate::gomoku::{engine, position};

fn read(name: &str) -> String {
    let folder = PathBuf::from(std::env::var_os("DAWNSTONE_DATA").expect("DAWNSTONE_DATA is set"));
    std::fs::read_to_string(folder.join("gomoku").join(name)).unwrap()
}

fn cases(name: &str) -> Vec<Value> {
    read(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn every_forbidden_point_is_right() {
    let cases = cases("forbidden.jsonl");
    assert_eq!(cases.len(), 1000);
    for case in cases {
        let points = position(case["position"].as_str().unwrap(), Rule::Renju).forbidden_points();
        let mut names: Vec<_> = points.iter().map(Point::to_string).collect();
        names.sort();
        assert_eq!(Value::from(names), case["points"], "{}", case["position"]);
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn every_win_by_fours_is_right() {
    let (cases, mut engine) = (cases("fours.jsonl"), engine());
    assert_eq!(cases.len(), 324);
    for case in cases {
        let position = position(case["position"].as_str().unwrap(), Rule::Freestyle);
        match engine.solve(&position, Threats::Fours, &Limits::default()).verdict {
            Verdict::Win(line) if case["win"] == true => assert_ends_in_five(&position, &line),
            verdict => assert!(verdict == Verdict::None && case["win"] == false, "{verdict:?} {case}"),
        }
    }
}

#[test]
#[ignore = "needs DAWNSTONE_DATA"]
fn every_opening_list_is_read() {
    for (name, size, count) in [
        ("openings_standard", 15, 12),
        ("openings_renju", 15, 12),
        ("openings_freestyle", 20, 12),
        ("offset_freestyle_20x20", 20, 4),
        ("pos_freestyle_20x20", 20, 4),
        ("balanced-15", 15, 200),
    ] {
        let text = read(&format!("openings/{name}.txt"));
        let openings = text.lines().map(|line| parse_record(line, Rule::Renju, size).unwrap());
        assert_eq!(openings.filter(|opening| !opening.moves().is_empty()).count(), count, "{name}");
    }
}
