//! Copies of stored games, and other games with the same moves.

use std::fs;

use dawnstone::library::{Addition, Merge, images, verify};

use super::*;

const BLACK_WON: Option<Outcome> = Some(Outcome::Win(Color::Black));

type Change = fn(&mut Transcript<othello::Position>);

fn resigned() -> Transcript<othello::Position> {
    let mut game = Transcript::new("f5d6c3d3".parse().unwrap());
    (game.black, game.date, game.outcome) = (Some("Ann".into()), Some("2005-03".into()), BLACK_WON);
    game
}

fn changed(change: Change) -> Transcript<othello::Position> {
    let mut game = resigned();
    change(&mut game);
    game
}

fn games_in<G: Recordable>(path: &Path) -> Vec<Transcript<G>> {
    Library::open(path).unwrap().games().unwrap().map(Result::unwrap).collect()
}

#[test]
fn two_games_are_one_only_if_nothing_that_both_record_differs() {
    let cases: [(Change, Addition); 13] = [
        (|_| {}, Addition::Duplicate),
        (|game| game.black = None, Addition::Duplicate),
        (|game| game.outcome = None, Addition::Duplicate),
        (|game| game.date = Some("2005".into()), Addition::Duplicate),
        (|game| game.date = Some("2005.03.??".into()), Addition::Duplicate),
        (|game| game.wthor_numbers[0] = Some(7), Addition::Duplicate),
        (|game| game.date = Some("1 March 2005".into()), Addition::Completed),
        (|game| game.round = Some("3".into()), Addition::Completed),
        (|game| game.event = Some("Open".into()), Addition::Completed),
        (|game| game.date = Some("2005-04".into()), Addition::New),
        (|game| game.black = Some("Bob".into()), Addition::New),
        (|game| game.outcome = Some(Outcome::Draw), Addition::New),
        (|game| _ = game.record.undo(), Addition::New),
    ];
    for (number, (change, expected)) in cases.into_iter().enumerate() {
        for is_committed in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let mut writer = Writer::open(&folder, &START).unwrap();
            writer.add(&resigned()).unwrap();
            if is_committed {
                writer.commit().unwrap();
            }
            let copies = images(&changed(change));
            assert_eq!(writer.insert(&copies[1]).unwrap(), expected, "case {number}");
            assert!(copies.iter().all(|copy| writer.insert(copy).unwrap() == Addition::Duplicate));
            assert_eq!(writer.commit().unwrap().games, 1 + u64::from(expected == Addition::New));
        }
    }
}

/// The library must then answer just as one that was given the whole games at first.
#[test]
fn copies_complete_stored_games_in_their_places() {
    let mut whole: Vec<_> =
        (0..300).map(|seed| random_game(&Record::new(START), 2 + seed as usize % 7, seed)).collect();
    whole.iter_mut().for_each(|game| game.date = Some("2005-03-01".into()));
    let without = |game: &Transcript<_>, has_result: bool, date: &str| {
        let mut part = game.clone();
        (part.outcome, part.date) = (game.outcome.filter(|_| has_result), Some(date.into()));
        part
    };
    let (folder, mut library) =
        library_of(&whole.iter().map(|game| without(game, false, "2005")).collect::<Vec<_>>());
    for (has_result, date) in [(true, "2005"), (false, "2005-03-01")] {
        let mut writer = Writer::open(&folder, &START).unwrap();
        for game in whole.iter().rev() {
            assert!(!writer.add(images(&without(game, has_result, date)).last().unwrap()).unwrap());
        }
    }
    let (_other, expected) = library_of(&whole);
    for is_rebuilt in [false, true] {
        if is_rebuilt {
            fs::remove_file(folder.path().join("index")).unwrap();
            library = Library::open(&folder).unwrap();
        }
        library.refresh().unwrap();
        assert_eq!(games_in(folder.path()), whole);
        assert_eq!((library.size().games, library.size().positions), (300, expected.size().positions));
        for (game, matching) in
            whole.iter().flat_map(|game| [(game, Matching::Position), (game, Matching::Order)])
        {
            let mut record = game.record.clone();
            while record.undo().is_some() {
                let answer = |library: &Library<_>| {
                    let found = library.query(&record, matching).unwrap().ranked();
                    (found, library.games_behind(&record, matching, 3).unwrap())
                };
                assert_eq!(answer(&library), answer(&expected));
            }
        }
        assert!(
            verify(&folder).is_ok_and(|verified| verified.repair.is_none() && verified.damage.is_empty())
        );
    }
}

#[test]
fn a_completed_game_survives_damage_to_its_first_frame() {
    let (folder, _) = library_of(&[changed(|game| game.outcome = None)]);
    Writer::open(&folder, &START).unwrap().add(&resigned()).unwrap();
    let mut log = fs::read(folder.path().join("games.log")).unwrap();
    log[30] ^= 1;
    fs::write(folder.path().join("games.log"), log).unwrap();
    assert_eq!(verify(&folder).map(|verified| (verified.damage.len(), verified.size.games)).unwrap(), (1, 1));
    assert!(Library::open(&folder).unwrap().games().unwrap().flatten().eq([resigned()]));
}

#[test]
fn a_log_is_of_version_1_until_a_game_is_completed() {
    let (folder, _) = library_of(&[changed(|game| game.outcome = None)]);
    let log = || fs::read(folder.path().join("games.log")).unwrap();
    assert!(log().starts_with(b"DAWNGAME\x01\0"));
    Writer::open(&folder, &START).unwrap().add(&resigned()).unwrap();
    assert!(log().starts_with(b"DAWNGAME\x02\0"));
}

#[test]
fn a_library_of_version_2_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/fixtures/library-v2/games.log", folder.path().join("games.log")).unwrap();
    let completed = changed(|game| game.round = Some("3".into()));
    assert_eq!(games_in(folder.path()), [completed, Transcript::new("f5f6".parse().unwrap())]);
    assert_eq!(Library::open(&folder).unwrap().lookup(&START).unwrap().replies()[0].wins, 1);
}

#[test]
fn games_that_are_stored_apart_stay_apart() {
    // The release took a game with names and the same game without them for two.
    let folder = tempfile::tempdir().unwrap();
    fs::copy("tests/fixtures/library-v1/look-alikes/games.log", folder.path().join("games.log")).unwrap();
    let games = games_in::<othello::Position>(folder.path());
    assert!(games.len() == 2 && games[0].record == games[1].record && games[0].black.is_none());

    let copy = tempfile::tempdir().unwrap();
    for expected in [Addition::New, Addition::Duplicate] {
        let (mut writer, mut merge) = (Writer::open(&copy, &START).unwrap(), Merge::default());
        assert!(games.iter().all(|game| writer.merge(game, &mut merge).unwrap() == expected));
    }
    assert_eq!(games_in(copy.path()), games);
}

#[test]
fn wthors_numbers_tell_games_apart_until_their_names_come() {
    let twins = [1, 2].map(|number| {
        let mut game = changed(|game| game.black = None);
        game.wthor_numbers = [Some(number), Some(9), None];
        game
    });
    let (folder, _) = library_of(&twins);
    assert_eq!(games_in(folder.path()), twins);

    let mut named = [resigned(), changed(|game| game.black = Some("Bob".into()))];
    let mut writer = Writer::open(&folder, &START).unwrap();
    assert!(named.iter().all(|game| writer.insert(game).unwrap() == Addition::Completed));
    drop(writer);
    named.iter_mut().for_each(|game| game.wthor_numbers[1] = Some(9));
    assert_eq!(games_in(folder.path()), named);
}

#[test]
fn thousands_of_games_can_share_their_moves() {
    let folder = tempfile::tempdir().unwrap();
    for (outcome, expected) in
        [(None, Addition::New), (BLACK_WON, Addition::Completed), (None, Addition::Duplicate)]
    {
        let mut writer = Writer::open(&folder, &START).unwrap();
        for number in 0..5000 {
            let mut game = resigned();
            (game.white, game.outcome) = (Some(format!("player {number}")), outcome);
            assert_eq!(writer.insert(&game).unwrap(), expected);
        }
    }
    let found = Library::open(&folder).unwrap().lookup(&START).unwrap();
    assert_eq!((found.games(), found.replies()[0].wins), (5000, 5000));
}
