use std::fs;
use std::path::Path;

use dawnstone::learn::evolution::*;
use dawnstone::othello::{Board, PieceCounter, Weights};
use dawnstone::search::Stop;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::evolution::{assert_names, settings};

fn fixture(name: &str) -> String {
    fs::read_to_string(format!("tests/fixtures/evolution-v1/{name}")).unwrap()
}

fn as_windows_saves(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn version_1_weights_and_the_leagues_files_open() {
    let swh = Ok(Weights::Counter(PieceCounter::swh()));
    for (text, expected) in
        [(fixture("swh.player"), swh), (fixture("corners.player"), fixture("corners.toml").parse())]
    {
        assert_eq!((text.parse(), expected.is_ok()), (expected.clone(), true));
        assert_eq!(as_windows_saves(&text).parse(), expected);
        assert_eq!(text.replace("{ ", "{").replace(" }", "}").replace(' ', ", ").parse(), expected);
    }
    let Ok(Weights::Tuples(corners)) = as_windows_saves(&fixture("corners.toml")).parse() else { panic!() };
    assert_eq!(corners.sum(Board::START), 2 * 5 + 6);
}

#[test]
fn every_kind_of_weights_is_read_as_it_was_written() {
    for encoding in
        ["local = { centre = 'worth' }", "counter = {}", "tuples = { shapes = ['a1', 'a1 c2 b3'] }"]
    {
        let weights = Evolution::new(settings(&format!("encoding.{encoding}"))).unwrap().best().clone();
        assert_eq!(weights.to_string().parse().as_ref(), Ok(&weights));
        assert_eq!(
            weights.to_league().map(|text| text.parse().unwrap()),
            (!encoding.starts_with("local")).then_some(weights)
        );
    }
}

#[test]
fn bad_weights_are_named() {
    let ones = "1, ".repeat(63);
    for (text, fault) in [
        (format!("counter.weights = [{ones}]"), "there are 63 weights: expected 64"),
        (format!("counter.weights = [{ones} nan]"), "weight 64 is NaN"),
        (format!("{ones}\nNaN"), "line 2: found \"NaN\": expected a weight"),
        (format!("local.weights = [[{ones}]]"), "row 1 has 63 weights: expected 25"),
        ("[counter]\nwieghts = []".into(), "line 2: unknown field `wieghts`"),
        (
            "format = 'dawnstone-weights'\nversion = 2\nnew = 1".into(),
            "version 2 of the dawnstone-weights format",
        ),
        ("[[tuples]]\ncopies = ['a1 a9']\nweights = []".into(), "line 2: \"a1 a9\": expected squares"),
        ("{ 1 { 1 1\n{ 64 }".into(), "line 2: found \"64\": expected a square from 0 to 63"),
        ("{ 1 { 1 1 { 0 }\n{ 1 2 } } }".into(), "line 2: there are 2 weights: expected 3"),
        ("{ 99999999999 { 1 1 { 0 } { 1 2 3 } }".into(), "the file ends: expected {"),
    ] {
        assert_names(text.parse::<Weights>(), fault);
    }
}

#[test]
fn bad_settings_are_named() {
    for (text, fault) in [
        ("seed = 1\ngamez = 5", "line 2: unknown field `gamez`"),
        ("[optimizer.strategy]\nelites = 1", "line 2: unknown field `elites`"),
        ("optimizer.genetic.parents = 31", "parents is 31: expected no more than the population of 30"),
        ("optimizer.genetic.parents = 0", "parents is 0"),
        ("optimizer.genetic.mutation_step = nan", "mutation_step is NaN"),
        ("optimizer.strategy.population = 5", "expected an even number"),
        ("fitness.opponents = ['person', 'swh']", "cannot be combined with other opponents"),
        ("fitness.opponents = ['nobody']", "player \"nobody\": there is no such file or built-in player"),
        ("encoding.tuples.shapes = ['a1 z9']", "\"a1 z9\": expected squares"),
        ("points = { generations = 1, file = 'absent.obf' }", "absent.obf: "),
        ("version = 3\nnew = 1", "version 3 of the dawnstone-evolution format"),
    ] {
        assert_names(text.parse().and_then(Evolution::new), fault);
    }
    assert_names(Settings::preset("fast"), "expected one of classic, best-local, best, generalist, people");
}

#[test]
fn each_preset_is_read_as_it_was_written() {
    for preset in Settings::presets().map(|name| Settings::preset(name).unwrap()) {
        assert_eq!(settings(&as_windows_saves(&preset.to_string())), preset);
    }
}

#[test]
fn a_version_1_point_set_opens_and_a_bad_one_is_named() {
    let (text, players) = (fixture("points.obf"), [Weights::Counter(PieceCounter::swh())]);
    for text in [as_windows_saves(&text), format!("My own points\n\n{}", text.to_uppercase()), text] {
        assert_eq!(text.parse::<PointSet>().unwrap().mark(&players), [0.5]);
    }
    for (text, fault) in [
        ("% dawnstone-points 2\nf5; d6:+1;", "version 2 of the dawnstone-points format"),
        ("f5; d6:+1;\nf5d6", "line 2: no move is marked"),
        ("f5; a1:+1;", "line 1: a1 is marked as a right move, but"),
        ("", "the point set has no position"),
    ] {
        assert_names(text.parse::<PointSet>(), fault);
    }
}

fn copy_of_the_version_1_run() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["settings.toml", "checkpoint.bin", "log.csv"] {
        fs::copy(Path::new("tests/fixtures/evolution-v1/run").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
fn a_version_1_run_resumes() {
    let folder = copy_of_the_version_1_run();
    assert_names(Run::resume(folder.path(), Some(100)), "768 games have been played");
    let mut run = Run::resume(folder.path(), Some(10_000)).unwrap();
    assert_eq!(fixture("run/best.toml").parse().as_ref(), Ok(run.evolution().best()));
    assert_eq!(run.history().unwrap().len(), 3);
    assert_eq!(run.step(&Stop::default()).unwrap().map(|row| (row.generation, row.games)), Some((4, 1024)));
    assert_names(Run::resume(folder.path(), None), "another run is using this folder");
}

#[test]
fn a_run_in_use_can_be_read_but_not_deleted() {
    let folder = copy_of_the_version_1_run();
    let run = Run::resume(folder.path(), None).unwrap();
    assert_eq!(Run::read(folder.path()).unwrap().1.len(), 3);
    assert_eq!(Run::delete(folder.path()).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    drop(run);
    Run::delete(folder.path()).unwrap();
    assert!(!folder.path().exists());
}

#[test]
fn an_abandoned_run_leaves_no_folder() {
    let folder = tempfile::tempdir().unwrap();
    Run::create(&folder.path().join("runs/first"), Settings::default()).unwrap().abandon();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_checkpoint_that_does_not_fit_is_refused() {
    let folder = copy_of_the_version_1_run();
    let path = folder.path().join("checkpoint.bin");
    let sound = fs::read(&path).unwrap();
    let (mut flipped, mut newer) = (sound.clone(), sound.clone());
    (flipped[60], newer[21]) = (!sound[60], b'2');
    for (bytes, fault) in [
        (&flipped[..], "checkpoint.bin: the file is damaged"),
        (&sound[..sound.len() - 1], "the file is damaged"),
        (&newer, "version 2 of the dawnstone-checkpoint format"),
        (&[], "this is not a dawnstone-checkpoint file"),
    ] {
        fs::write(&path, bytes).unwrap();
        assert_names(Run::resume(folder.path(), None), fault);
    }
    fs::write(&path, sound).unwrap();
    fs::write(folder.path().join("settings.toml"), "").unwrap();
    assert_names(Run::resume(folder.path(), None), "the checkpoint was made with other settings");
}

#[test]
fn a_spoilt_player_is_refused_or_else_plays_legally() {
    let characters: Vec<char> = "-{}[]0123456789e.\n é".chars().collect();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for name in ["corners.player", "corners.toml", "swh.player"].repeat(86) {
        let mut text = fixture(name);
        let place = rng.random_range(0..text.len());
        let junk: String = (0..rng.random_range(0..=6)).filter_map(|_| characters.choose(&mut rng)).collect();
        text.replace_range(place..=place, &junk);
        if let Ok(weights) = text.parse::<Weights>() {
            let best = weights.best_squares(Board::START);
            assert!(!best.is_empty() && best & Board::START.legal_moves() == best, "{text}");
        }
    }
}

#[test]
fn a_run_resumes_after_its_log_was_saved_again_but_not_with_another_seed() {
    let folder = copy_of_the_version_1_run();
    fs::write(folder.path().join("log.csv"), fixture("run/log.csv").replace('\n', "\r\n")).unwrap();
    let mut run = Run::resume(folder.path(), Some(10_000)).unwrap();
    run.step(&Stop::default()).and_then(|_| run.save()).unwrap();
    assert_eq!(run.history().unwrap().len(), 4);

    let mut settings = run.evolution().settings().clone();
    drop(run);
    settings.seed += 1;
    fs::write(folder.path().join("settings.toml"), settings.to_string()).unwrap();
    assert_names(Run::resume(folder.path(), None), "only `games` may change");
}

#[test]
fn settings_that_would_be_ignored_are_refused() {
    assert_names("points.file = 'mine.obf'".parse::<Settings>(), "points.file is not used");
    assert_names(
        "[fitness]\nopponents = ['swh', 'population']\ngames = 8".parse::<Settings>(),
        "each of 5 opponents",
    );
    assert_names("[fitness]\nmargin = 300".parse::<Settings>(), "in `margin = 300`");
}

#[test]
fn a_run_is_not_resumed_once_its_opponent_or_points_have_changed() {
    let folder = tempfile::tempdir().unwrap();
    let [opponent, points, run] = ["corners.toml", "points.obf", "run"].map(|name| folder.path().join(name));
    fs::write(&opponent, fixture("corners.toml")).and(fs::write(&points, fixture("points.obf"))).unwrap();
    let text =
        format!("fitness.opponents = [{opponent:?}]\npoints = {{ generations = 1, file = {points:?} }}");
    drop(Run::create(&run, settings(&text)).unwrap());
    for (path, name, changed) in [
        (&opponent, "corners.toml", fixture("swh.player")),
        (&points, "points.obf", fixture("points.obf") + "f5; d6:+1;\n"),
    ] {
        fs::write(path, changed).unwrap();
        assert_names(Run::resume(&run, None), &format!("{name}: this file has changed"));
        fs::remove_file(path).unwrap();
        assert_names(Run::resume(&run, None), &format!("{name}: the run needs this file"));
        fs::write(path, as_windows_saves(&(fixture(name) + "\n# The same again\n"))).unwrap();
        Run::resume(&run, None).unwrap();
    }
}

#[test]
fn one_network_is_not_taken_for_another_as_an_opponent() {
    let folder = tempfile::tempdir().unwrap();
    let [opponent, run] = ["othello.network", "run"].map(|name| folder.path().join(name));
    let mut bytes = dawnstone::othello::Network::default().to_bytes();
    fs::write(&opponent, &bytes).unwrap();
    let spec = format!("{},depth=1,hash=1", opponent.display());
    drop(Run::create(&run, settings(&format!("fitness.opponents = [{spec:?}]"))).unwrap());
    bytes.truncate(bytes.len() - 4);
    bytes[1000] ^= 1;
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    fs::write(&opponent, bytes).unwrap();
    assert_names(Run::resume(&run, None), "othello.network: this file has changed");
}

#[test]
fn version_1_of_a_runs_inputs_opens() {
    let folder = copy_of_the_version_1_run();
    fs::write(folder.path().join("inputs.toml"), fixture("inputs.toml")).unwrap();
    Run::resume(folder.path(), None).unwrap();
    fs::write(folder.path().join("inputs.toml"), fixture("inputs.toml").replace("points.obf", "swh.player"))
        .unwrap();
    assert_names(Run::resume(folder.path(), None), "swh.player: this file has changed");
}

#[test]
fn version_1_of_a_runs_breeding_opens_and_a_newer_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("breeding.toml");
    assert_eq!(Run::breeding_in(folder.path(), 3).unwrap(), None);
    fs::write(&path, fixture("breeding.toml")).unwrap();
    let individuals = Run::breeding_in(folder.path(), 3).unwrap().unwrap().individuals;
    let told: Vec<_> = individuals.iter().map(|one| (one.leads[0], one.children, one.elite)).collect();
    assert_eq!(told, [(12, 3, true), (-20, 0, false)]);
    fs::write(&path, fixture("breeding.toml").replace("version = 1", "version = 2")).unwrap();
    assert_names(Run::breeding_in(folder.path(), 3), "version 2 of the dawnstone-breeding format");
}

#[test]
fn a_log_with_no_rows_is_not_in_a_runs_way() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("log.csv"), fixture("run/log.csv")).unwrap();
    assert_names(Run::create(folder.path(), Settings::default()), "already holds log.csv");
    fs::write(folder.path().join("log.csv"), "").unwrap();
    Run::create(folder.path(), Settings::default()).unwrap();
}

#[test]
fn weights_are_saved_only_over_other_weights() {
    let (folder, weights) = (copy_of_the_version_1_run(), Weights::Counter(PieceCounter::swh()));
    let path = folder.path().join("mine.toml");
    fs::write(&path, fixture("corners.toml")).unwrap();
    weights.save(&path).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap().parse(), Ok(weights.clone()));
    fs::write(&path, fixture("run/settings.toml")).unwrap();
    assert_names(weights.save(&path), "is not a dawnstone-weights file");
    assert_names(weights.save(folder.path().join("best.toml")), "a part of an evolution run");
}
