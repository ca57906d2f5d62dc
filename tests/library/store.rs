//! Adding games, and sharing a library.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use dawnstone::library::{Fault, Kind, verify};

use super::*;

#[test]
fn a_game_from_a_set_up_position_keeps_all_that_is_known() {
    let record =
        gomoku::parse_record("black:h8,h9 white:a1 turn:white moves:i9j10", Rule::Renju, 15).unwrap();
    let mut game = Transcript::new(record.clone());
    [game.black, game.white, game.event, game.date] =
        ["=1+1", "祁观\n\0", "a]b", "2018"].map(|text| Some(text.into()));
    let (_folder, library) = library_of(std::slice::from_ref(&game));
    assert!(library.games().unwrap().map(Result::unwrap).eq([game]));
    assert_eq!(library.query(&record, Matching::Order).unwrap().games(), 1);
}

#[test]
fn the_judge_overrules_a_record() {
    let mut game = Transcript::new(gomoku::parse_record("a1b1a2b2a3b3a4b4a5", Rule::Freestyle, 15).unwrap());
    game.outcome = Some(Outcome::Win(Color::White));
    assert_eq!(library_of(&[game]).1.lookup(&empty(15)).unwrap().replies()[0].wins, 1);
}

#[test]
fn other_kinds_and_things_that_are_no_games_are_refused() {
    let (folder, library) = library_of(&[random_game(&Record::new(empty(15)), 9, 1)]);
    let ends = |error: dawnstone::library::Error, end| assert!(error.to_string().ends_with(end), "{error}");
    let other_size = "it holds freestyle Gomoku on 15x15, not freestyle Gomoku on 20x20";
    ends(library.lookup(&empty(20)).unwrap_err(), other_size);
    ends(Writer::open(&folder, &empty(20)).err().unwrap(), other_size);
    ends(Library::<othello::Position>::open(&folder).err().unwrap(), "cannot be used for another game");

    let mut writer = Writer::open(&folder, &empty(15)).unwrap();
    ends(writer.add(&random_game(&Record::new(empty(20)), 9, 1)).unwrap_err(), other_size);
    ends(writer.add(&Transcript::new(Record::new(empty(15)))).unwrap_err(), "not a game");
    let mut wordy = random_game(&Record::new(empty(15)), 9, 2);
    wordy.event = Some("x".repeat(4097));
    ends(writer.add(&wordy).unwrap_err(), "limit of 4096 bytes");
    assert_eq!(writer.commit().unwrap().games, 1);
}

#[test]
fn a_second_writer_is_told_or_waits() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = Writer::open(&folder, &START).unwrap();
    assert!(matches!(Writer::try_open(&folder, &START).err().unwrap().fault(), Fault::Busy));
    std::thread::scope(|scope| {
        scope.spawn(|| add(folder.path(), &othello_games(1..2)));
        first.add(&othello_games(0..1)[0]).unwrap();
        drop(first);
    });
    assert!(Library::open(&folder).unwrap().games().unwrap().map(Result::unwrap).eq(othello_games(0..2)));
}

#[test]
fn writers_that_begin_at_once_in_an_empty_folder_lose_no_game() {
    for _ in 0..20 {
        let (folder, start) = (tempfile::tempdir().unwrap(), std::sync::Barrier::new(4));
        std::thread::scope(|scope| {
            for game in othello_games(0..4) {
                scope.spawn(|| {
                    start.wait();
                    add(folder.path(), &Vec::from_iter(Some(game)));
                });
            }
        });
        assert_eq!(Library::<othello::Position>::open(&folder).unwrap().size().games, 4);
    }
}

#[test]
fn an_index_grows_while_readers_have_it_mapped_and_leaves_nothing_behind() {
    let (games, folder) = (othello_games(0..340), tempfile::tempdir().unwrap());
    let mut readers = Vec::new();
    for added in [0..4, 4..20, 20..84, 84..340] {
        add(folder.path(), &games[added]);
        readers.push(Library::open(&folder).unwrap());
    }
    assert!(readers.windows(2).all(|pair| pair[0].size().index_bytes < pair[1].size().index_bytes));
    for mut reader in readers {
        assert!(knows(&reader, &games[0]));
        reader.refresh().unwrap();
        assert!(knows(&reader, &games[339]) && reader.repair().is_none());
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn readers_see_every_committed_game_while_the_index_changes_and_grows() {
    let (games, committed, folder) =
        (othello_games(0..400), AtomicUsize::new(0), tempfile::tempdir().unwrap());
    let mut writer = Writer::open(&folder, &START).unwrap();
    let mut library = Library::open(&folder).unwrap();
    std::thread::scope(|scope| {
        let writing = scope.spawn(|| {
            for chunk in games.chunks(2) {
                chunk.iter().for_each(|game| _ = writer.add(game).unwrap());
                committed.store(writer.commit().unwrap().games as usize, SeqCst);
            }
        });
        while !writing.is_finished() {
            let count = committed.load(SeqCst);
            library.refresh().unwrap();
            assert!(library.lookup(&START).unwrap().games() >= count as u64);
            assert!(games[..count].iter().rev().step_by(50).all(|game| knows(&library, game)));
        }
    });
    library.refresh().unwrap();
    assert_eq!(library.size().games, 400);
}

#[test]
fn a_saved_game_is_not_seen_until_it_is_committed() {
    let (folder, mut library) = library_of(&othello_games(0..50));
    let mut writer = Writer::open(&folder, &START).unwrap();
    writer.add(&othello_games(50..51)[0]).and_then(|_| writer.save()).unwrap();
    library.refresh().unwrap();
    assert_eq!(library.size().games, 50);
    writer.commit().unwrap();
    library.refresh().unwrap();
    assert_eq!(library.size().games, 51);
}

#[test]
fn the_index_stays_small_as_it_grows_and_when_games_repeat() {
    let folder = tempfile::tempdir().unwrap();
    for chunk in othello_games(0..3000).chunks(100) {
        add(folder.path(), chunk);
        let size = Library::<othello::Position>::open(&folder).unwrap().size();
        assert_eq!(size.index_bytes, fs::metadata(folder.path().join("index")).unwrap().len());
        assert!(size.index_bytes < 28 * size.positions, "{size:?}");
    }
}

/// Run by the test below as a program of its own: it adds games for ever, and says which are safe.
#[test]
#[ignore = "another test runs it"]
fn writer_to_be_killed() {
    let Ok(path) = std::env::var("LIBRARY_TO_FILL") else { return };
    println!("\nsafe 0");
    let mut writer = Writer::open(&path, &START).unwrap();
    for seed in writer.commit().unwrap().games.. {
        writer.add(&othello_games(seed..seed + 1)[0]).unwrap();
        match seed % 7 {
            1 => writer.save().unwrap(),
            4 | 6 => _ = writer.commit().unwrap(),
            _ => continue,
        }
        println!("safe {}", seed + 1);
    }
}

#[test]
fn a_writer_that_is_killed_200_times_loses_no_game_that_it_called_safe() {
    let (folder, mut rng, mut total) = (tempfile::tempdir().unwrap(), Rng::seed_from_u64(1), 0);
    for round in 0..200 {
        let path = folder.path().join((round / 10).to_string());
        let mut writer = Command::new(std::env::current_exe().unwrap())
            .args(["writer_to_be_killed", "--ignored", "--nocapture"])
            .env("LIBRARY_TO_FILL", &path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines().map_while(Result::ok);
        let mut safe = lines.filter_map(|line| line.strip_prefix("safe ")?.parse::<u64>().ok());
        let early = safe.by_ref().take(rng.random_range(1..6)).max();
        std::thread::sleep(Duration::from_micros(rng.random_range(0..4000)));
        writer.kill().and_then(|()| writer.wait()).unwrap();
        let safe = safe.chain(early).max().unwrap();
        if safe == 0 && !path.exists() {
            continue;
        }
        // Half of the time, it is the next writer that finds what was left.
        if round % 2 == 1 {
            let library = Library::open(&path).unwrap();
            assert!(
                library.size().games >= safe
                    && othello_games(0..safe).iter().all(|game| knows(&library, game))
            );
            let verified = verify(&path).unwrap();
            assert_eq!((verified.damage, verified.repair), (vec![], None));
        }
        total += safe;
    }
    assert!(total > 200);
}

#[test]
fn libraries_of_version_1_open_whole() {
    let folder = tempfile::tempdir().unwrap();
    let copy = |name: &str| {
        let copy = folder.path().join(name);
        fs::create_dir(&copy).unwrap();
        for file in ["games.log", "index"] {
            fs::copy(format!("tests/fixtures/library-v1/{name}/{file}"), copy.join(file)).unwrap();
        }
        copy
    };
    let library = Library::<othello::Position>::open(copy("othello")).unwrap();
    let games: Vec<_> = library.games().unwrap().map(Result::unwrap).collect();
    let expected = dawnstone::formats::ggf::read(&include_bytes!("../fixtures/library-v1/othello.ggf")[..]);
    assert!(games.len() == 3 && expected.map(|game| game.unwrap().1).eq(games.iter().cloned()));
    assert!(games.iter().all(|game| knows(&library, game)));

    let (path, start) = (copy("renju-20"), gomoku::Position::new(Rule::Renju, 20).unwrap());
    let library = Library::<gomoku::Position>::open(&path).unwrap();
    let games: Vec<_> = library.games().unwrap().map(Result::unwrap).collect();
    let expected = dawnstone::formats::sgf::read_gomoku(
        &include_bytes!("../fixtures/library-v1/renju-20.sgf")[..],
        start,
    );
    assert!(games.len() == 2 && expected.map(|game| game.unwrap().1).eq(games.iter().cloned()));
    assert!(games.iter().all(|game| knows(&library, game)));
    assert!(!Writer::open(&path, games[0].record.start()).unwrap().add(&games[0]).unwrap());
    assert_eq!(Kind::of(path).unwrap(), Kind::Gomoku(Rule::Renju, 20));
}
