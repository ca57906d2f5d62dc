//! Reading, nesting, saving and restoring.

use std::fs;

use dawnstone::semantic::*;
use rand::RngExt;

use crate::models::cases;
use crate::models::network::{events, example, random_blueprint, times};

#[test]
fn a_restored_network_goes_on_exactly_as_the_saved_one() {
    for mut rng in cases(300) {
        let mut blueprint = random_blueprint(&mut rng);
        blueprint.nodes.get_mut("n0").unwrap().reward = rng.random_range(-1.0..1.0);
        let mut network = Network::new(blueprint).unwrap();
        events(&mut network, 0.05 * f64::from(rng.random_range(0..100)));
        network.stimulate(network.node("n0").unwrap(), 0.7).unwrap();
        let mut restored: Network = network.to_toml().unwrap().parse().unwrap();
        assert_eq!(events(&mut restored, 10.0), events(&mut network, 10.0));
        assert_eq!(restored.to_toml(), network.to_toml());
    }
}

#[test]
fn version_1_files_keep_their_meaning() {
    let mut network = Network::load("tests/fixtures/network-v1.toml").unwrap();
    assert_eq!(times(&mut network, "D", EventKind::Fire), [1.5]);
    assert_eq!(times(&mut network, "D", EventKind::Inhibit), [3.01]);

    network.reset();
    events(&mut network, 1.25);
    let mut saved = Network::load("tests/fixtures/network-running-v1.toml").unwrap();
    assert_eq!(saved.time(), 1.25);
    let brief = |events: Vec<Event>| {
        events.iter().map(|event| (event.time, event.node, event.kind)).collect::<Vec<_>>()
    };
    assert_eq!(brief(events(&mut saved, 60.0)), brief(events(&mut network, 60.0)));
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("[[links]]\nfrom = 'A'\nto = 'Z'", 4, "there is no node \"Z\""),
        ("[[links]]\nfrom = 'a'\nto = 'A'", 3, "did you mean \"A\"?"),
        ("[nodes.B]\n[nodes.A]", 3, "the name A is used twice"),
        ("\ngate_n = nan", 3, "gate_n is NaN"),
        ("stimulus_decay = -1", 2, "expected a number from 0"),
        ("[[links]]\nfrom = 'A'\nto = 'A'\ndelay = 0", 5, "delay is 0.0: expected seconds above 0"),
        (
            "[[links]]\nfrom = 'A'\nto = 'A'\n[[links]]\nfrom = 'A'\nto = 'A'\nweight = inf",
            8,
            "weight is inf",
        ),
        ("[[links]]\nfrom = 'A'", 2, "missing field `to`"),
        ("[[stimuli]]\nnode = 'A'\nat = -1", 4, "at is -1.0"),
        ("[links]\nfrom = 'A'", 2, "expected [[links]], in double brackets"),
        ("[nodes]\nlinks = [{ from = 'A', to = 'A' }]", 3, "links is inside a table"),
        ("[nodes]\nstimuli = []", 3, "stimuli is inside a table"),
        ("margin = 0.1", 2, "margin is inside a table"),
        ("[nodes]\nB = [1, 2]", 3, "the node \"B\" is not a table"),
        ("gate_t = '1'", 2, "expected a number"),
        ("[world]\nsenses = ['A']", 3, "list, expected a table"),
        ("[world]\nsenses.A = 1\nactions = ['A']", 4, "\"A\" is also a sense"),
        ("gate = 1", 2, "unknown field `gate`, expected one of `gate_t`"),
        ("active = 'relu'", 2, "expected one of `step`, `linear`, `sigmoid`"),
        ("[nodes.\"a\\nb\"]", 2, "no control character"),
        ("holds = { file = 'x', input = 'A', output = 'A' }", 2, "only a network read from a file"),
        ("[world]\nactions = [\n'A',\n'B']", 5, "there is no node \"B\""),
        ("[world]\nactions = ['A']\nsenses.A = 2", 4, "expected a probability"),
        ("[state]\nnow = 5\nactive.A = { size = 1, at = 6 }", 4, "expected nanoseconds up to 5"),
        ("[state]\nnow = 9_000_000_000\nactive.A = { size = 1, at = 0 }", 4, "would have faded"),
        ("[state]\nnow = 5\n[[stimuli]]\nnode = 'A'\nat = 0", 6, "where the run was saved"),
    ];
    for (text, line, fault) in faults {
        let error = format!("[nodes.A]\n{text}").parse::<Network>().unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains(fault), "{text}\n{error}");
    }
    let newer = "version = 2\nnovelty = true".parse::<Network>().unwrap_err().to_string();
    assert!(newer.starts_with("line 1: this is version 2 of the dawnstone-network format"), "{newer}");
    let listed = "[[nodes]]\nname = 'A'".parse::<Network>().unwrap_err().to_string();
    assert!(listed.starts_with("line 1: nodes is not a table"), "{listed}");
    let in_code = Network::new(Blueprint::default().with_links([Link::new("A", "B", 1.0)])).unwrap_err();
    assert!(in_code.to_string().starts_with("links.0.from: there is no node"), "{in_code}");
}

#[test]
fn no_damage_to_a_file_causes_a_panic() {
    let texts = ["examples/networks/dog.toml", "tests/fixtures/network-running-v1.toml"]
        .map(|path| fs::read_to_string(path).unwrap());
    let values =
        ["0", "-0.0", "1e12", "-1e12", "1e-300", "4e9", "nan", "4000000000000000000", "'bark'", "[]", "{}"];
    let mut loaded = 0;
    for (mut rng, text) in cases(3000).zip(texts.iter().cycle()) {
        let mut words: Vec<&str> = text.split_inclusive([' ', '\n']).collect();
        let spots: Vec<usize> = (1..words.len()).filter(|&at| words[at - 1] == "= ").collect();
        let at = spots[rng.random_range(0..spots.len())];
        let value = values[rng.random_range(0..values.len())].to_owned()
            + words[at].trim_start_matches(|c| !", \n".contains(c));
        words[at] = &value;
        let Ok(mut network) = words.concat().parse::<Network>() else { continue };
        events(&mut network, 100.0);
        assert!(network.to_toml().unwrap().parse::<Network>().is_ok());
        _ = Trainer::new(network, 1).and_then(|mut trainer| trainer.episode(|_| {}));
        loaded += 1;
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn a_file_may_be_saved_as_windows_saves_it() {
    let (folder, text) =
        (tempfile::tempdir().unwrap(), fs::read_to_string("examples/networks/dog.toml").unwrap());
    let (path, text) = (folder.path().join("dog.toml"), format!("\u{feff}{}", text.replace('\n', "\r\n")));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        fs::write(&path, bytes).unwrap();
        assert_eq!(Network::load(&path).unwrap().blueprint(), example("dog").blueprint());
    }
}

#[test]
fn each_holder_has_its_own_copy_of_the_network() {
    let mut network = example("lock");
    assert_eq!(times(&mut network, "knock/twice", EventKind::Fire), [0.32]);
    assert_eq!(times(&mut network, "door", EventKind::Fire), [1.33]);

    let mut in_code =
        Blueprint::default().with_nodes(["ear", "door"]).with_links([Link::new("ear", "door", 1.0)]);
    in_code.nest("ear", example("sequence").blueprint(), "A", "D").unwrap();
    assert_eq!(times(&mut Network::new(in_code.clone()).unwrap(), "door", EventKind::Fire), [2.02]);
    let again = in_code.nest("ear", example("sequence").blueprint(), "A", "D").unwrap_err();
    assert_eq!(again.to_string(), "the name \"ear/A\" is used twice");
}

#[test]
fn a_fault_in_nesting_is_named_with_its_file_and_line() {
    let folder = tempfile::tempdir().unwrap();
    let holding =
        |file: &str| format!("[nodes.A]\n\nholds = {{ file = '{file}', input = 'A', output = 'A' }}");
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    for (name, file) in [("self", "./self"), ("a", "b"), ("b", "a"), ("lost", "nowhere"), ("outer", "bad")] {
        write(name, &holding(file));
    }
    write("stranger", &holding("other"));
    write("other", "[nodes.B]");
    write("bad", "[nodes.A]\ngate_t = nan");
    (0..40).for_each(|depth| write(&format!("deep{depth}"), &holding(&format!("deep{}", depth + 1))));
    let faults = [
        ("self", "self: line 3: ", "nests itself"),
        ("a", "b: line 3: ", "a nests itself"),
        ("lost", "lost: line 3: ", "cannot read"),
        ("stranger", "stranger: line 3: ", "input is \"A\": expected a node of the network that \"A\" holds"),
        ("outer", "bad: line 2: ", "NaN"),
        ("deep0", "deep32: line 3: ", "limited to 32 levels"),
    ];
    for (name, place, fault) in faults {
        let error = Network::load(folder.path().join(name)).unwrap_err().to_string();
        assert!(error.contains(place) && error.contains(fault), "{error}");
    }
}

#[test]
#[ignore = "takes over a gigabyte of memory"]
fn a_network_too_large_to_load_is_not_saved() {
    let (folder, name) = (tempfile::tempdir().unwrap(), "n".repeat(1024));
    let links = vec![Link::new(&name, &name, 1.0); 1 << 17];
    let network = Network::new(Blueprint::default().with_nodes([name]).with_links(links)).unwrap();
    let path = folder.path().join("large.toml");
    assert!(network.save(&path).unwrap_err().to_string().contains("limited to") && !path.exists());
}
