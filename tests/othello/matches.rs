use std::fs;

use dawnstone::arena::Match;
use dawnstone::formats::{ggf, move_list};
use dawnstone::game::{Game, Player, PlayerError, RandomPlayer, Turn};
use dawnstone::othello::{Move, Position};
use serde_json::json;

use crate::program::{PROGRAM, run};

#[test]
fn each_player_beats_the_one_below_it() {
    let pairs = ["greedy random", "swh greedy", "table greedy", "situation swh"].map(|pair| (pair, 600));
    for (players, games) in pairs.into_iter().chain([("engine,depth=4 situation", 100)]) {
        let summary =
            run(&format!("othello match {players} --games {games} --epsilon 0.1 --seed 1 --json")).summary();
        assert!(summary["elo"].as_f64() > summary["elo_error"].as_f64(), "{players}: {summary}");
    }
}

#[test]
fn the_same_seed_gives_the_same_games_on_any_number_of_threads() {
    let folder = tempfile::tempdir().unwrap();
    let [alone, together, other] = [(1, 5), (3, 5), (3, 6)].map(|(threads, seed)| {
        let out = folder.path().join(format!("{threads}-{seed}.txt"));
        let players = "engine,nodes=2000,hash=1 swh,depth=3,hash=1 --games 12 --epsilon 0.1";
        run(&format!("othello match {players} --threads {threads} --seed {seed} --out {out:?} --json"))
            .summary();
        fs::read_to_string(out).unwrap()
    });
    assert!(alone == together && alone != other && alone.lines().count() == 12);
}

#[test]
fn each_opening_is_played_with_both_colours_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let [openings, as_ggf, as_list] =
        ["openings.txt", "games.ggf", "games.txt"].map(|name| folder.path().join(name));
    fs::write(&openings, format!("f5d6\r\n{}\r\n", "f5f6e6".parse::<Position>().unwrap())).unwrap();
    for out in [&as_ggf, &as_list] {
        run(&format!(
            "othello match swh random --games 6 --seed 2 --openings {openings:?} --out {out:?} --json"
        ))
        .summary();
    }
    let games: Vec<_> = ggf::read(fs::File::open(as_ggf).unwrap()).map(|game| game.unwrap().1).collect();
    let listed = move_list::read::<Position, _>(fs::File::open(as_list).unwrap(), str::parse);
    assert!(listed.map(|game| game.unwrap().1.record).eq(games.iter().map(|game| game.record.clone())));
    for (index, game) in games.iter().enumerate() {
        assert_eq!(game.black.as_deref(), Some(["swh", "random"][index % 2]));
        assert_eq!(game.record.to_string().starts_with("f5d6"), index / 2 != 1);
        assert!(game.outcome.is_some() && game.outcome == game.record.position().outcome());
    }
    assert_eq!(games.len(), 6);
}

#[test]
fn saved_games_never_damage_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, code, lines) in [("mine.txt", 0, 3), ("mine.wtb", 1, 1)] {
        let out = folder.path().join(name);
        fs::write(&out, "f5d6 # no line end").unwrap();
        assert_eq!(run(&format!("othello match random random --games 2 --out {out:?}")).code, Some(code));
        assert_eq!(fs::read_to_string(out).unwrap().lines().count(), lines);
    }
    let wide = folder.path().join("wide.txt");
    fs::write(&wide, b"\xff\xfef\x005\x00").unwrap();
    assert!(run(&format!("othello match random random --out {wide:?}")).stderr.contains("UTF-16"));
    assert_eq!(fs::read(wide).unwrap().len(), 6);
}

#[test]
fn repeated_games_get_a_warning() {
    let warns =
        |flags| run(&format!("othello match situation situation {flags}")).stderr.contains("games differ");
    assert!(warns("") && !warns("--epsilon 0.1"));
}

#[test]
fn mirror_images_count_as_repeated_games() {
    let folder = tempfile::tempdir().unwrap();
    let openings = folder.path().join("openings.txt");
    let nearly_over =
        dawnstone::formats::Transcript::<Position>::new(crate::othello::WIPE_OUT[..16].parse().unwrap());
    let images = dawnstone::library::images(&nearly_over);
    fs::write(&openings, images.iter().map(|game| format!("{}\n", game.record)).collect::<String>()).unwrap();
    let run = run(&format!("othello match engine,depth=2 engine,depth=2 --games 8 --openings {openings:?}"));
    assert!(run.stderr.contains("only 2 of 8 games differ"), "{}", run.stderr);
}

#[test]
fn the_sequential_test_ends_a_clear_match_early() {
    for (players, verdict) in [("situation random", "passed"), ("random situation", "failed")] {
        let summary = run(&format!("othello match {players} --seed 1 --sprt --json")).summary();
        assert!(summary["sprt"] == verdict && summary["games"].as_u64() < Some(200));
    }
}

#[test]
fn a_weights_file_is_a_player() {
    let summary =
        run("othello match tests/fixtures/table-v1.toml,depth=2 random --games 40 --seed 1 --json").summary();
    assert!(summary["score"].as_f64() > Some(0.7));
}

#[test]
fn a_bad_player_is_named_before_any_game() {
    for (player, fault) in [
        ("minimax", "expected random, greedy"),
        ("engine,depth=0", "depth=0: expected a whole number above 0"),
        ("engine,depth=2,depth=3", "depth is given twice"),
        ("random,depth=2", "does not take the key depth"),
        ("engine,threads=5000", "expected 1 to 1024"),
        ("gtp:./no-such-program", "cannot start ./no-such-program"),
    ] {
        let run = run(&format!("othello match random {player}"));
        assert!(run.code == Some(1) && run.stdout.is_empty() && run.stderr.contains(fault), "{}", run.stderr);
    }
}

#[test]
fn our_own_protocols_play_whole_games_against_each_other() {
    let players = format!(
        r#""gtp:'{PROGRAM}' othello gtp --player 'greedy,depth=1'" "nboard:'{PROGRAM}' othello nboard --hash 1,depth=2""#
    );
    let summary =
        run(&format!("othello match {players} --games 10 --epsilon 0.05 --seed 1 --json")).summary();
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(10), &json!(0)));
    assert!(summary["score"].as_f64() < Some(0.5));
}

#[cfg(unix)]
#[test]
fn a_program_that_hangs_dies_or_cheats_forfeits_and_is_cleaned_up() {
    let folder = tempfile::tempdir().unwrap();
    let (script, children) = (folder.path().join("engine.sh"), folder.path().join("children"));
    for (on_genmove, fault) in [
        (format!("sleep 600 & echo $! >> {children:?}; wait"), "no answer in"),
        ("echo out of luck >&2; exit 3".into(), "ended without an answer; its last output was \"out of luck"),
        ("echo = a1".into(), "a1 is illegal"),
        ("echo = banana".into(), "which is not a move"),
        ("yes".into(), "no answer in"),
    ] {
        fs::write(
            &script,
            format!("while read c rest; do case $c in genmove) {on_genmove};; *) echo =;; esac; done"),
        )
        .unwrap();
        let run = run(&format!("othello match random 'gtp:sh {script:?},timeout=1' --games 2 --json"));
        assert_eq!((&run.summary()["wins"], &run.summary()["forfeits"]), (&json!(2), &json!(2)));
        assert!(run.stderr.contains(fault), "{}", run.stderr);
    }
    #[cfg(target_os = "linux")]
    for pid in fs::read_to_string(children).unwrap().lines() {
        assert!(fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default().is_empty(), "{pid} still runs");
    }
}

#[test]
#[ignore = "needs gtp-rhino, from GRhino"]
fn whole_games_against_grhino_end_on_the_board() {
    let players = format!(r#""gtp:'{PROGRAM}' othello gtp --player 'engine,depth=4'" "gtp:gtp-rhino -l 1""#);
    let summary = run(&format!("othello match {players} --games 20 --epsilon 0.1 --seed 1 --json")).summary();
    assert_eq!((&summary["games"], &summary["forfeits"]), (&json!(20), &json!(0)));
}

#[test]
#[should_panic(expected = "a scoped thread panicked")]
fn a_player_that_panics_ends_an_endless_match() {
    struct Broken;
    impl Player<Position> for Broken {
        fn choose(&mut self, _: &Turn<Position>) -> Result<Move, PlayerError> {
            panic!("the caller's own")
        }
    }
    let pairings: Vec<[Box<dyn Player<_>>; 2]> =
        vec![[Box::new(Broken), Box::new(RandomPlayer)], [Box::new(RandomPlayer), Box::new(RandomPlayer)]];
    Match::new(Position::START, u64::MAX).play(pairings, |_, _| {});
}
