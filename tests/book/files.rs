//! Books to and from other files, and the names of openings.

use dawnstone::book::{Book, Plan, edax, opening_by_name, opening_name, openings};
use dawnstone::formats::{Source, Transcript};
use dawnstone::game::{Record, Tree};
use dawnstone::gomoku::{self, Rule};
use dawnstone::library::{canonical_key, images};
use dawnstone::othello::{self, Position};
use dawnstone::search::Stop;

use super::{START, contents, depth, grow, new_book, positions, renju};

fn import(bytes: &[u8], book: &Book<Position>) -> Result<(), edax::ImportError> {
    edax::Reader::new(bytes)?.import(book, &Stop::default())
}

#[test]
fn a_book_comes_back_from_edaxs_format_to_the_nearest_disc() {
    let (_folder, book) = new_book(&START);
    grow::<othello::Engine>(&book, Plan::new(&START, 40, depth(4)));
    let (bytes, count) = edax::export(&book).unwrap();
    let (_folder, copy) = new_book(&START);
    import(&bytes, &copy).unwrap();
    assert_eq!((count, copy.positions()), (40, 40));
    for position in positions(&book, &START) {
        let [own, other] = [&book, &copy].map(|book| book.value(&position).unwrap().unwrap());
        assert_eq!(other.score.unwrap().discs(), own.score.unwrap().discs().round());
        assert_eq!((other.depth, other.exact, other.network), (4, false, None));
    }

    let error = import(&bytes[..bytes.len() - 3], &new_book(&START).1).unwrap_err();
    assert_eq!(error.to_string(), "position 40 of 40: the file is cut short");
    assert_eq!(import(&[b'x'; 99], &copy).unwrap_err().to_string(), "this is not an Edax book");
}

fn renju_trees(sgf: &str) -> Vec<Tree<gomoku::Position>> {
    let source = Source::new("study.sgf".as_ref(), sgf.as_bytes()).unwrap();
    source.gomoku_trees(renju("")).map(|tree| tree.unwrap().1).collect()
}

#[test]
fn a_tree_comes_back_with_its_notes_and_they_turn_with_the_board() {
    let sgf = "(;GM[4]SZ[15]C[Root];B[hh]LB[hg:A][ig:B](;W[ig]C[Indirect\n雲月](;B[ih]TE[1])(;B[jf]))(;W[hg];B[ig]))";
    let trees = renju_trees(sgf);
    let (_folder, book) = new_book(&renju(""));
    for _ in 0..2 {
        book.add_trees(&trees, &Stop::default()).unwrap();
        assert_eq!(book.trees().unwrap(), [(trees[0].clone(), 7)]);
    }
    assert_eq!(book.lookup(&renju("h8 g7")).unwrap().notes.comment, "Indirect\n雲月");

    let [point, image] = ["k10", "e6"].map(|name| name.parse().unwrap());
    book.annotate(&renju("h8 i9 i8"), |notes| notes.set_label(point, "here")).unwrap();
    let notes = book.lookup(&renju("h8 g7 g8")).unwrap().notes;
    assert_eq!(
        (notes.label(image), notes.mark.map(|mark| mark.to_string())),
        (Some("here"), Some("!".into()))
    );
}

#[test]
fn merging_gives_a_copy_and_merging_again_changes_nothing() {
    let (folder, book) = new_book(&START);
    grow::<othello::Engine>(&book, Plan::new(&START, 30, depth(4)));
    book.annotate(&START, |notes| notes.comment = "Theirs".into()).unwrap();
    let (_folder, copy) = new_book(&START);
    copy.merge(&folder, &Stop::default()).unwrap();
    let census = copy.census().unwrap();
    copy.merge(&folder, &Stop::default()).unwrap();
    assert_eq!((contents(&copy, &START), copy.census().unwrap()), (contents(&book, &START), census));

    let (_folder, shallow) = new_book(&START);
    grow::<othello::Engine>(&shallow, Plan::new(&START, 2, depth(2)));
    shallow.annotate(&START, |notes| notes.comment = "Mine".into()).unwrap();
    shallow.merge(&folder, &Stop::default()).unwrap();
    let found = shallow.lookup(&START).unwrap();
    assert_eq!(
        (found.valuation, &found.notes.comment[..]),
        (book.lookup(&START).unwrap().valuation, "Mine\nTheirs")
    );
}

#[test]
fn an_opening_has_its_name_in_every_orientation_and_its_name_gives_it() {
    for (name, record) in openings(&START) {
        for image in images(&Transcript::new(record.clone())) {
            assert_eq!(opening_name(&image.record), Some(name));
        }
        assert_eq!(opening_by_name(&START, &format!(" {} opening", name.to_uppercase())), Some(record));
    }
    assert_eq!(openings(&START).count(), 55);
    assert_eq!(opening_name(&Record::new(START)), None);
    assert_eq!(opening_name(&"f5f6e6f4e3".parse::<Record<Position>>().unwrap()), Some("Cow"));

    let keys: std::collections::HashSet<_> =
        openings(&renju("")).map(|(_, record)| canonical_key(record.position())).collect();
    assert_eq!(keys.len(), 26);
    let on = |moves, size| opening_name(&gomoku::parse_record(moves, Rule::Standard, size).unwrap());
    assert_eq!(
        [on("h8 g8 g7 a1", 15), on("j10 k11 k9", 19), on("h8 h9 i9", 20)],
        [Some("Kagetsu"), Some("Hogetsu"), None]
    );
}

#[test]
fn the_built_in_book_is_sound_and_read_only() {
    let book = Book::<Position>::open("starter-othello").unwrap();
    let census = book.census().unwrap();
    assert_eq!(census.scored, census.positions);
    let [start, parallel] = ["", "f5f4"].map(|line| book.value(&line.parse().unwrap()).unwrap().unwrap());
    assert!(start.depth >= 18 && parallel.score.unwrap().discs() > 3.0, "{start:?} {parallel:?}");
    assert!(book.annotate(&START, |_| {}).unwrap_err().to_string().contains("merge it into one of your own"));
}
