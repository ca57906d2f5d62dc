//! A book after a kill or damage, with a second writer, and from an earlier release.

use std::fs;
use std::path::Path;

use dawnstone::book::{Book, Fault, Plan};
use dawnstone::game::{NodeId, Record, Tree};
use dawnstone::othello::{self, Position};
use dawnstone::search::Stop;
use tempfile::TempDir;

use super::{START, contents, depth, engine, grow, new_book, random_game, renju};

fn small_book() -> (TempDir, Book<Position>) {
    let (folder, book) = new_book(&START);
    grow::<othello::Engine>(&book, Plan::new(&START, 20, depth(2)));
    (folder, book)
}

fn change(path: impl AsRef<Path>, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(&path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

fn files(folder: &TempDir) -> [Vec<u8>; 2] {
    ["book.log", "index"].map(|name| fs::read(folder.path().join(name)).unwrap_or_default())
}

#[test]
fn an_index_that_is_missing_stale_or_damaged_is_made_again() {
    let (folder, book) = small_book();
    let [_, stale] = files(&folder);
    book.annotate(&START, |notes| notes.comment = "Later".into()).unwrap();
    let expected = contents(&book, &START);
    drop(book);
    type Harm<'a> = &'a dyn Fn(&mut Vec<u8>);
    let faults: [Harm; 4] =
        [&Vec::clear, &|bytes| *bytes = stale.clone(), &|bytes| bytes[20] ^= 1, &|bytes| {
            bytes[64..].iter_mut().skip(17).step_by(32).for_each(|byte| *byte ^= 4)
        }];
    for fault in faults {
        change(folder.path().join("index"), fault);
        assert_eq!(contents(&Book::open(&folder).unwrap(), &START), expected);
    }
}

#[test]
fn what_a_killed_writer_leaves_is_dropped_and_the_rest_stays() {
    let (folder, book) = small_book();
    let expected = contents(&book, &START);
    drop(book);
    change(folder.path().join("book.log"), |bytes| bytes.extend_from_within(16..30));
    let book = Book::open(&folder).unwrap();
    assert_eq!(contents(&book, &START), expected);
    book.annotate(random_game(30, 1).position(), |notes| notes.comment = "After".into()).unwrap();
    assert_eq!(book.census().unwrap().positions, 21);
}

#[test]
fn a_damaged_book_is_named_and_left_alone_and_can_be_rescued() {
    let (folder, _) = small_book();
    change(folder.path().join("book.log"), |bytes| bytes[400] ^= 1);
    let before = files(&folder);
    let error = Book::<Position>::open(&folder).unwrap().census().unwrap_err();
    assert!(matches!(error.fault(), Fault::Damaged(300..=400)), "{error}");
    assert!(error.to_string().starts_with(folder.path().to_str().unwrap()));
    assert_eq!(files(&folder), before);

    fs::remove_file(folder.path().join("index")).unwrap();
    assert!(matches!(Book::open_or_create(&folder, &START).unwrap_err().fault(), Fault::Damaged(_)));
    assert_eq!(files(&folder), [before[0].clone(), Vec::new()]);

    let (_folder, rescued) = new_book(&START);
    assert!(matches!(rescued.merge(&folder, &Stop::default()).unwrap_err().fault(), Fault::Damaged(_)));
    assert!(rescued.census().unwrap().positions >= 19);
}

#[test]
fn a_book_that_has_lost_its_end_says_so() {
    let (folder, _) = small_book();
    change(folder.path().join("book.log"), |bytes| bytes.truncate(500));
    assert!(matches!(Book::<Position>::open(&folder).unwrap_err().fault(), Fault::CutShort(20)));
    fs::remove_file(folder.path().join("index")).unwrap();
    assert!(Book::<Position>::open(&folder).unwrap().positions() > 2);
}

#[test]
fn what_is_no_book_of_the_kind_is_refused_and_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let refusal = || Book::open_or_create(&folder, &START).unwrap_err().fault().to_string();
    fs::write(folder.path().join("notes.txt"), "Mine").unwrap();
    assert_eq!(refusal(), "this is not a book: the folder has no book.log");
    let log = folder.path().join("book.log");
    fs::write(&log, "Chapter one").unwrap();
    assert!(refusal().starts_with("this is not a book"));
    let newer = *b"DAWNBOOK\x02\0\x08\0";
    fs::write(&log, [&newer[..], &crc32fast::hash(&newer).to_le_bytes()].concat()).unwrap();
    assert_eq!(refusal(), "its format is version 2, and this release reads up to version 1");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);

    let (folder, book) = new_book(&renju(""));
    assert!(matches!(Book::open_or_create(&folder, &START).unwrap_err().fault(), Fault::OtherKind(..)));
    let freestyle = dawnstone::gomoku::Position::new(dawnstone::gomoku::Rule::Freestyle, 15).unwrap();
    assert!(book.lookup(&freestyle).is_err() && book.annotate(&freestyle, |_| {}).is_err());
}

#[test]
fn writers_take_turns_and_readers_see_their_work() {
    let (folder, reader) = new_book(&START);
    let games: Vec<_> = (0..90).map(|seed| random_game(20, seed)).collect();
    std::thread::scope(|scope| {
        for share in games.chunks(30) {
            let book = Book::open(&folder).unwrap();
            scope.spawn(move || {
                let mut engine: othello::Engine = engine();
                share
                    .iter()
                    .for_each(|game| drop(book.analyze(&mut engine, game.position(), &depth(1)).unwrap()));
            });
        }
    });
    assert!(games.iter().all(|game| reader.lookup(game.position()).unwrap().valuation.score.is_some()));
    assert_eq!(reader.census().unwrap().positions, 90);
}

#[test]
fn an_index_grows_while_a_reader_has_it_mapped_and_leaves_nothing_behind() {
    let (folder, book) = small_book();
    let reader = Book::<Position>::open(&folder).unwrap();
    let [_, before] = files(&folder);
    grow::<othello::Engine>(&book, Plan::new(&START, 200, depth(1)));
    assert!(files(&folder)[1].len() > before.len());
    assert_eq!(contents(&reader, &START), contents(&book, &START));
    drop((book, reader));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
}

#[test]
fn a_comment_that_is_too_long_is_refused_and_the_old_one_stays() {
    let (_folder, book) = new_book(&START);
    book.annotate(&START, |notes| notes.comment = "Short".into()).unwrap();
    let error = book.annotate(&START, |notes| notes.comment = "x".repeat(40_000)).unwrap_err();
    assert!(error.to_string().contains("32 KiB"));
    assert_eq!(book.lookup(&START).unwrap().notes.comment, "Short");

    let record: Record<Position> = "f5d6".parse().unwrap();
    let mut tree = Tree::from(&record);
    tree.notes_mut(NodeId::ROOT).unwrap().comment = "x".repeat(40_000);
    assert!(matches!(book.add_trees(&[tree], &Stop::default()).unwrap_err().fault(), Fault::TooLong(..)));
    assert_eq!((book.positions(), book.lookup(&START).unwrap().notes.comment), (3, "Short".into()));
}

/// Each position of a stored book, with what the release that wrote it said of it.
fn check_fixture<G: dawnstone::arena::Playable>(name: &str, start: &G) {
    let fixture = Path::new("tests/fixtures/book-v1").join(name);
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture.join("book.log"), folder.path().join("book.log")).unwrap();
    let book = Book::<G>::open(&folder).unwrap();
    let answers = fs::read_to_string(fixture.join("answers.jsonl")).unwrap();
    for line in answers.lines() {
        let expected: serde_json::Value = serde_json::from_str(line).unwrap();
        let record = start.parse_record(expected["position"].as_str().unwrap()).unwrap();
        let found = serde_json::json!(book.lookup(record.position()).unwrap());
        assert!(found["in_book"] == true, "{line}");
        for key in
            ["score", "exact", "lower", "upper", "depth", "network", "leaf", "comment", "labels", "mark"]
        {
            assert_eq!(found[key], expected[key], "{key} of {line}");
        }
    }
    assert!(answers.lines().count() > 3 && book.census().unwrap().positions > 8);
}

#[test]
fn books_of_version_1_open_whole() {
    check_fixture("othello", &START);
    check_fixture("renju", &renju(""));
}

#[test]
fn a_change_that_meets_damage_is_taken_back() {
    let (folder, _) = small_book();
    // The first entry has long been replaced, so only a new index reads it.
    change(folder.path().join("book.log"), |bytes| bytes[30] ^= 1);
    let before = files(&folder);
    let book = Book::<Position>::open(&folder).unwrap();
    let error = book.merge("starter-othello", &Stop::default()).unwrap_err();
    assert!(matches!(error.fault(), Fault::Damaged(_)), "{error}");
    assert_eq!(files(&folder), before);
}
