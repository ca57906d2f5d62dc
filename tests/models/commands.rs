//! `puzzle` and `network`.

use std::fs;
use std::path::Path;

use quick_xml::events::Event;
use serde_json::{Value, json};

use crate::program::{Run, command, run};

fn quoted(path: &Path) -> String {
    shell_words::quote(path.to_str().unwrap()).into_owned()
}

/// All the text of an SVG file, which must be well formed and have no script.
fn picture_text(path: &Path) -> String {
    let (svg, mut text) = (fs::read_to_string(path).unwrap(), String::new());
    let mut reader = quick_xml::Reader::from_str(&svg);
    loop {
        match reader.read_event().unwrap() {
            Event::Eof => return quick_xml::escape::unescape(&text).unwrap().into_owned(),
            Event::Start(tag) => assert!(!format!("{:?}", tag.name()).contains("script")),
            Event::Text(part) => text += &part,
            Event::GeneralRef(name) => text += &format!("&{};", &*name),
            _ => {}
        }
    }
}

#[test]
fn the_bridge_is_crossed_in_17() {
    for method in ["breadth", "best", "bound", "ida"] {
        let summary = run(&format!("puzzle bridge 10 5 2 1 --method {method} --json")).summary();
        assert_eq!((&summary["cost"], summary["steps"].as_array().unwrap().len()), (&json!(17), 5));
        assert_eq!(summary["steps"][2], json!({ "people": [5, 10], "direction": "over", "time": 10 }));
        assert!(summary["expanded"].as_u64().unwrap() >= 5);
    }
    let compared = run("puzzle bridge 10,5,2,1 --compare --prune none --json").json();
    let methods: Vec<_> = compared.iter().map(|line| line["method"].as_str().unwrap()).collect();
    assert_eq!(methods, ["breadth", "greedy", "bound", "ida", "best"]);
}

#[test]
fn odd_parties_get_exact_answers() {
    let most = u64::MAX;
    let parties = [
        ("", "0"),
        ("7", "7"),
        ("3 3 3", "9"),
        ("10, 5, 2, 1", "17"),
        ("0.1 0.2 0.25", "0.55"),
        ("1 2 5 10 --capacity 3", "13"),
    ];
    for (party, cost) in
        parties.into_iter().chain([(&*format!("{most} {most} {most}"), "55340232221128654845")])
    {
        let run = run(&format!("puzzle bridge {party} --json"));
        assert!(
            run.summary().is_object() && run.stdout.contains(&format!("\"cost\":{cost},")),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn a_party_that_cannot_cross_is_told_why() {
    let parties = [
        ("1 -2", "\"-2\" is negative", None),
        ("1 2,5 10", "\"2,5\" could be one time or several", None),
        ("1,2 --capacity 1", "must bring the torch back", Some("none")),
        ("1 nan", "not a plain number", None),
        ("18446744073709551616", "above the limit", None),
        ("1 2 --capacity 1", "must bring the torch back", Some("none")),
        ("1 --capacity 0", "nobody can cross", Some("none")),
        ("10 5 2 1 --method bound --bound 16", "within the bound of 16", Some("none")),
        ("10 5 2 1 --nodes 2", "gave up: the limit of nodes", Some("unknown")),
        ("10 5 2 1 --states 3", "--states 3", Some("unknown")),
    ];
    for (party, fault, result) in parties {
        let run = run(&format!("puzzle bridge {party} --json"));
        assert!(run.code == Some(1) && run.stderr.contains(fault), "{}", run.stderr);
        assert_eq!(run.json().last().and_then(|line| line["result"].as_str()), result);
    }
}

#[test]
fn a_run_can_be_saved_and_taken_up_again() {
    let folder = tempfile::tempdir().unwrap();
    let saved = quoted(&folder.path().join("saved.toml"));
    let network = "network run examples/networks/sequence.toml --stimulate D@1.5:-0.25 --json";
    let whole = run(network).json();
    assert_eq!(whole[0], json!({ "time": 0.0, "node": "A", "event": "fire", "level": 1.0 }));
    let first = run(&format!("{network} --until 1.25 --save {saved}")).json();
    assert_eq!(first.len(), 2);
    assert_eq!([first, run(&format!("network run {saved} --json")).json()].concat(), whole);
}

#[test]
fn an_endless_run_stops_and_its_names_stay_text() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "<script>\"&amp;é\\");
    let [file, graph, timeline] = ["n.toml", "g.svg", "t.svg"].map(|name| folder.path().join(name));
    let text =
        "nodes.A.activation_decay = 10\nlinks = [{ from = A, to = A, delay = 1 }]\nstimuli = [{ node = A }]";
    fs::write(&file, text.replace('A', &format!("'{name}'"))).unwrap();
    let pictures = format!("--graph {} --timeline {}", quoted(&graph), quoted(&timeline));
    let timed = run(&format!("network run {} --until 3 --json {pictures}", quoted(&file)));
    assert_eq!((timed.summary()["node"].as_str(), timed.json().len()), (Some(name), 7));
    assert!(picture_text(&graph).contains(name) && picture_text(&timeline).contains(name));

    let endless = run(&format!("network run {} --events 100 --json", quoted(&file)));
    assert!(endless.code == Some(1) && endless.stderr.contains("limit of 100 events"), "{}", endless.stderr);
}

#[test]
fn the_learned_dog_is_saved_and_barks() {
    let folder = tempfile::tempdir().unwrap();
    let (out, curve) = (quoted(&folder.path().join("dog.toml")), folder.path().join("curve.svg"));
    let learn = format!("network learn examples/networks/dog.toml --episodes 80 --seed 1 --json --out {out}");
    let lines = run(&format!("{learn} --curve {}", quoted(&curve))).json();
    assert_eq!(lines[80], json!({ "episodes": 80, "success": 1.0, "needless": 0.0, "seed": 1 }));
    assert_eq!(lines, run(&learn).json());
    assert!(picture_text(&curve).contains("earns the reward"));

    let barks = |senses: &str| {
        let events: Vec<Value> = run(&format!("network run {out} --json --stimulate hungry {senses}")).json();
        events.iter().any(|event| event["node"] == "bark")
    };
    assert!(barks("--stimulate no_food --stimulate owner") && !barks("--stimulate no_food"));
    assert!(run("network learn examples/networks/sequence.toml").stderr.contains("no [world]"));
}

#[test]
fn a_taught_dog_keeps_its_trick_in_a_run_with_no_learning() {
    let folder = tempfile::tempdir().unwrap();
    let [dog, saved] = ["dog.toml", "saved.toml"].map(|name| quoted(&folder.path().join(name)));
    run(&format!("network learn examples/networks/dog.toml --seed 1 --json --out {dog}")).summary();
    let visits =
        [0, 20].map(|at| format!("--stimulate hungry@{at} --stimulate no_food@{at} --stimulate owner@{at}"));
    let twice = format!("network run {dog} --json {}", visits.join(" "));
    let barks = |run: &Run| run.json().iter().filter(|e| e["node"] == "bark" && e["event"] == "fire").count();

    let unfed = run(&twice);
    assert!(barks(&unfed) == 1 && unfed.stderr.contains("--no-learning"), "{}", unfed.stderr);
    let frozen = run(&format!("{twice} --no-learning"));
    assert_eq!((barks(&frozen), frozen.stderr.as_str()), (2, ""));
    let first = run(&format!("{twice} --no-learning --until 0.5 --save {saved}")).json();
    assert_eq!([first, run(&format!("network run {saved} --json")).json()].concat(), frozen.json());
}

#[test]
fn a_closed_pipe_keeps_what_was_learned() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("dog.toml");
    let learn = format!("network learn examples/networks/dog.toml --episodes 1000000 --out {}", quoted(&out));
    let mut child = command(&learn).spawn().unwrap();
    drop(child.stdout.take());
    let run = Run::of(child);
    assert_eq!((run.code, run.stderr.as_str(), out.exists()), (Some(0), "", true));
}

#[test]
fn a_world_that_never_pays_is_pointed_out() {
    let folder = tempfile::tempdir().unwrap();
    let (file, dog) =
        (folder.path().join("dog.toml"), fs::read_to_string("examples/networks/dog.toml").unwrap());
    for (delay, is_too_late) in [("delay = 0.2", false), ("delay = 20", true)] {
        fs::write(&file, dog.replace("delay = 0.2", delay)).unwrap();
        let run = run(&format!("network learn {} --episodes 1", quoted(&file)));
        assert_eq!(
            (run.code, run.stderr.contains("no single action is ever rewarded")),
            (Some(0), is_too_late)
        );
    }
}

#[test]
fn flags_that_cannot_be_meant_are_bad_usage() {
    let slips = [
        ("network run n.toml --graph n.toml", "ends in .svg"),
        ("network learn n.toml --curve curve.png", "ends in .svg"),
        ("othello review games.ggf --graph games.ggf", "ends in .svg"),
        ("puzzle bridge 1 2 --bound 3", "--bound needs --method bound"),
    ];
    for (arguments, fault) in slips {
        let run = run(arguments);
        assert!(run.code == Some(2) && run.stderr.contains(fault), "{}", run.stderr);
    }
}

#[test]
fn links_with_the_same_ends_are_drawn_apart() {
    let folder = tempfile::tempdir().unwrap();
    let [file, graph] = ["n.toml", "g.svg"].map(|name| folder.path().join(name));
    let links = "links = [{ from = 'A', to = 'B' }, { from = 'A', to = 'B', weight = -2, delay = 1 }]";
    fs::write(&file, format!("{links}\nnodes = {{ A = {{}}, B = {{}} }}")).unwrap();
    run(&format!("network run {} --graph {}", quoted(&file), quoted(&graph)));
    let svg = fs::read_to_string(graph).unwrap();
    let curves: Vec<_> =
        svg.split('"').filter(|value| value.starts_with('M') && value.contains('C')).collect();
    assert!(curves.len() == 2 && curves[0] != curves[1], "{svg}");
}
