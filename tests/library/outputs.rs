//! No output destroys another file, and no failure leaves anything in the way.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use walkdir::WalkDir;

use super::commands::Place;

impl Place {
    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file and folder, with each file's contents.
    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let paths = WalkDir::new(self.0.path()).into_iter().map(|entry| entry.unwrap().into_path());
        paths.map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    fn with_library() -> Place {
        let place = Place::new();
        place.run("othello selfplay --library @L --games 3 --player random --seed 1").summary();
        place
    }
}

#[test]
fn an_output_that_would_destroy_another_file_is_refused_before_any_work() {
    let place = Place::with_library();
    place.run("othello evolve --preset best --games 0 --out @run").summary();
    for name in ["dog", "lock", "twice"] {
        fs::copy(format!("examples/networks/{name}.toml"), place.path(&format!("{name}.toml"))).unwrap();
    }
    place.run("network run @twice.toml --until 0 --save @saved.toml");
    place.write("holder.toml", &place.read("lock.toml").replace("twice.toml", "saved.toml"));
    for name in ["t.toml", "t.ggf", "t.svg"] {
        fs::copy("tests/fixtures/table-v1.toml", place.path(name)).unwrap();
    }
    place.write("notes.txt", "Things to do\nBuy a board\n");
    place.write("openings.txt", "f5d6\n");
    place.write("gomoku.txt", "h8i9j8\n");
    place.write("gomoku.sgf", "(;GM[4]SZ[15];B[hh];W[ig])\n");
    place.write("games", "f5d6\n");
    place.write("vitamins.txt", "Vitamins to buy\nB12\nD3\n");
    place.write("seats.txt", "C12\nC13\n");
    place.write("chess.txt", "[White \"Ann\"]\n1. e4 e5 2. f4 d5 3. a3 a6\n");
    place.write("go.sgf", "(;GM[1]SZ[19]KM[6.5]RE[B+3.5];B[pd];W[dp])");
    place.write("othello.txt", "f5d6c3d3c4f4\n");
    place.write("ggf.txt", "(;GM[Othello]B[F5];)\n");

    let before = place.contents();
    for (command, cause) in [
        ("network run @dog.toml --save @L/games.log", "a part of a library"),
        ("network run @dog.toml --save @L/index", "a part of a library"),
        ("library export @L --out @L/lost.txt", "a part of a library"),
        ("othello match random random --out @L/lock", "a part of a library"),
        ("network learn @dog.toml --out @run/best.toml", "a part of an evolution run"),
        ("othello match random random --out @run/log.csv", "a part of an evolution run"),
        ("puzzle bridge 1 2 5 --timeline @run/curve.svg", "a part of an evolution run"),
        ("network learn @dog.toml --out @dog.toml", "is not a network as Dawnstone saved it"),
        ("network run @lock.toml --save @twice.toml", "is not a network as Dawnstone saved it"),
        ("network run @dog.toml --save @t.toml", "is not a network as Dawnstone saved it"),
        ("network run @holder.toml --save @saved.toml", "saved.toml is in use"),
        ("network run @dog.toml --graph @a.svg --timeline @./a.svg", "a.svg is in use"),
        ("network learn @dog.toml --out @a.svg --curve @a.svg", "a.svg is in use"),
        ("network learn @dog.toml --out @absent/a.toml", "absent/a.toml"),
        ("othello match @t.toml random --out @t.toml", "t.toml"),
        ("othello match random random --out @notes.txt", "so it is kept"),
        ("othello match random random --out @gomoku.txt", "so it is kept"),
        ("othello match random random --out @gomoku.sgf", "so it is kept"),
        ("othello match random random --out @ggf.txt", "so it is kept"),
        ("gomoku match random random --out @othello.txt", "so it is kept"),
        ("gomoku match random random --size 9 --out @gomoku.sgf", "so it is kept"),
        (
            "othello match random random --openings @openings.txt --out @openings.txt",
            "openings.txt is in use",
        ),
        ("library export @L --out @notes.txt", "so it is kept"),
        ("library export @L --out @vitamins.txt", "so it is kept"),
        ("library export @L --out @seats.txt", "so it is kept"),
        ("library export @L --out @chess.txt", "so it is kept"),
        ("library export @L --out @go.sgf", "so it is kept"),
        ("library import @new @go.sgf --game gomoku --size 19", "the game is Go"),
        ("library export @L --out @t.ggf", "so it is kept"),
        ("othello review @games --graph @games", "so it is kept"),
        ("othello review f5d6 --graph @t.svg", "so it is kept"),
        ("othello train --games 1 --out @L", "already holds a library"),
        ("othello evolve --out @L", "already holds a library"),
        ("gomoku train --games 1 --out @run", "already holds an evolution run"),
    ] {
        let refused = place.run(command);
        assert!(refused.code == Some(1) && refused.stderr.contains(cause), "{command}: {}", refused.stderr);
        assert!(refused.stdout.is_empty() && place.contents() == before, "{command}");
    }
}

#[test]
fn a_command_can_be_repeated_over_its_own_output() {
    let place = Place::with_library();
    place.run("gomoku selfplay --library @R --rule renju --games 3 --player random --seed 1").summary();
    place.write("games.log", "# My match\n");
    let mut commands = vec![
        "network learn examples/networks/dog.toml --episodes 3 --out @dog.toml --curve @curve".to_owned(),
        "network run @dog.toml --save @dog.toml --graph @graph.svg".into(),
        "othello match random random --games 2 --out @games.log".into(),
        "gomoku match random random --rule renju --size 9 --games 2 --out @match.txt".into(),
        "gomoku match random random --rule renju --size 9 --games 2 --out @match.sgf".into(),
        "library export @L --out @L/backup.ggf".into(),
    ];
    commands
        .extend(["txt", "ggf", "sgf", "wtb"].map(|format| format!("library export @L --out @a.{format}")));
    commands.extend(
        ["txt", "sgf", "psq", "xml", "rif", "csv", "grid"]
            .map(|format| format!("library export @R --out @b.{format}")),
    );
    for command in commands.iter().chain(&commands) {
        let ran = place.run(command);
        assert_eq!(ran.code, Some(0), "{command}: {}", ran.stderr);
    }
    assert_eq!(place.read("games.log").lines().count(), 5);
}

#[test]
fn the_graphs_of_later_games_replace_nothing() {
    let place = Place::new();
    place.write("games.txt", "f5d6\nf5f6\n");
    place.write("x-2.svg", "<svg>mine</svg>");
    for _ in 0..2 {
        let reviewed = place.run("othello review @games.txt --depth 1 --threads 1 --graph @x.svg");
        assert!(reviewed.code == Some(0) && reviewed.stderr.contains("x-2 (2).svg"), "{}", reviewed.stderr);
    }
    assert_eq!(place.read("x-2.svg"), "<svg>mine</svg>");
    assert!(place.read("x-2 (2).svg").contains("game 2") && !place.path("x-2 (3).svg").exists());
}

#[test]
fn a_command_that_fails_leaves_no_library_or_file() {
    let place = Place::new();
    place.write("position.sgf", "(;GM[2])");
    let before = place.contents();
    for command in [
        "othello match nobody random --library @new/L --out @a.ggf",
        "othello match random random --library @new/L --out @a.wtb",
        "othello selfplay --player nobody --library @new/L",
        "othello play --opponent nobody --library @new/L",
        "othello gtp --player nobody --library @new/L",
        "library import @new/L @position.sgf --game othello",
    ] {
        assert_eq!(place.run(command).code, Some(1), "{command}");
        assert!(place.contents() == before, "{command}");
    }
}

#[test]
fn an_output_may_be_the_null_device() {
    let null = if cfg!(windows) { "NUL" } else { "/dev/null" };
    let place = Place::new();
    place.run(&format!("puzzle bridge 1 2 5 --timeline {null}")).summary();
    place.run(&format!("othello match random random --games 2 --out {null}")).summary();
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;
    use crate::program::PROGRAM;

    impl Place {
        fn mode(&self, name: &str) -> u32 {
            self.path(name).metadata().unwrap().permissions().mode() & 0o777
        }

        fn set_mode(&self, name: &str, mode: u32) {
            fs::set_permissions(self.path(name), fs::Permissions::from_mode(mode)).unwrap();
        }

        /// Whether the command succeeds where no file can grow past this many blocks of 512 bytes.
        fn succeeds_within(&self, blocks: u32, arguments: &str) -> bool {
            let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {}", self.spell(arguments));
            Command::new("sh").args(["-c", &script, PROGRAM]).output().unwrap().status.success()
        }
    }

    #[test]
    fn an_output_goes_through_a_link_and_keeps_the_files_mode() {
        let place = Place::with_library();
        place.write("private/real.ggf", "(;GM[Othello]B[F5];)");
        place.set_mode("private/real.ggf", 0o600);
        symlink("private/real.ggf", place.path("link.ggf")).unwrap();
        symlink("private/new.ggf", place.path("dangling.ggf")).unwrap();
        for (link, target) in [("link.ggf", "private/real.ggf"), ("dangling.ggf", "private/new.ggf")] {
            place.run(&format!("library export @L --out @{link}")).summary();
            assert!(place.path(link).is_symlink() && place.read(target).lines().count() == 3);
        }
        assert_eq!(place.mode("private/real.ggf"), 0o600);

        symlink("L/games.log", place.path("log.ggf")).unwrap();
        assert!(place.run("library export @L --out @log.ggf").stderr.contains("a part of a library"));
        place.set_mode("private/real.ggf", 0o400);
        assert!(place.run("library export @L --out @link.ggf").stderr.contains("read-only"));
    }

    #[test]
    fn a_pipe_is_written_to_and_not_replaced() {
        let place = Place::new();
        let pipe = place.path("pipe");
        assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
        place.run("puzzle bridge 1 2 5 --timeline @pipe").summary();
        assert!(!place.path("pipe").is_file() && reader.join().unwrap().starts_with("<svg"));
    }

    #[test]
    fn the_index_of_a_private_log_is_private() {
        let place = Place::with_library();
        place.set_mode("L/games.log", 0o600);
        place.run("othello selfplay --library @L --games 100 --player random --seed 2").summary();
        assert_eq!(place.mode("L/index"), 0o600);
    }

    #[test]
    fn a_run_that_holds_a_command_line_is_private() {
        let place = Place::new();
        let opponent = format!("gtp:env SECRET=swordfish {PROGRAM} othello gtp --player random");
        let genetic = "optimizer.genetic = { population = 2, parents = 1 }";
        place.write(
            "s.toml",
            &format!("games = 4\n{genetic}\nfitness = {{ games = 2, opponents = [{opponent:?}] }}"),
        );
        assert_eq!(place.run("othello evolve --settings @s.toml --out @run").summary()["games"], 4);
        assert_eq!([place.mode("run/settings.toml"), place.mode("run/checkpoint.bin")], [0o600; 2]);
    }

    #[test]
    fn lines_are_not_added_to_a_file_that_has_been_replaced() {
        let place = Place::new();
        let output = dawnstone::storage::Output::new(&place.path("a.txt"), "text", |_| true).unwrap();
        let mut appender = output.append("first\n").unwrap();
        output.write(b"other").unwrap();
        appender.append_lines("second\n").unwrap();
        assert_eq!(place.read("a.txt"), "other\nsecond\n");
    }

    #[test]
    fn a_full_disk_leaves_nothing_half_made() {
        let place = Place::with_library();
        place.write("old.ggf", "(;GM[Othello]B[F5];)");
        place.write("used/notes.txt", "Mine");
        let before = place.contents();
        for (blocks, command) in [
            (1, "othello evolve --games 2000 --out @runs/classic-1"),
            (4, "othello evolve --games 2000 --out @used"),
            (1, "othello train --games 1 --out @runs/training"),
            (0, "othello selfplay --library @new/L --games 3 --player random"),
            (0, "library merge @new/L @L"),
            (1, "library export @L --out @old.ggf"),
            (0, "library export @L --out @new.wtb"),
            (0, "othello match random random --games 2 --out @new.ggf"),
        ] {
            assert!(!place.succeeds_within(blocks, command), "{command}");
            assert!(place.contents() == before, "{command}");
        }
        assert!(!place.succeeds_within(2, "othello match random random --games 20 --out @old.ggf"));
        assert!(place.read("old.ggf").ends_with(";)\n"));
    }
}
