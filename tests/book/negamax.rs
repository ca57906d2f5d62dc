//! The backed-up scores are those of a plain negamax.

use std::collections::HashMap;

use dawnstone::book::{Book, edax};
use dawnstone::game::{Game, Symmetry};
use dawnstone::library::canonical_key;
use dawnstone::othello::{Move, Position, Score};
use dawnstone::search::Stop;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::{Rng, after, new_book, random_game};

/// Positions by their canonical keys, each with a score for its best move that leads to no other.
type PlainBook = HashMap<u64, (Position, i8)>;

fn leaf(plain: &PlainBook, position: &Position) -> Option<Move> {
    position.moves().into_iter().find(|&mv| !plain.contains_key(&canonical_key(&after(position, mv))))
}

fn negamax(plain: &PlainBook, position: &Position) -> Option<i32> {
    let (_, leaf_score) = plain.get(&canonical_key(position))?;
    let links = position.moves().into_iter().filter_map(|mv| negamax(plain, &after(position, mv)));
    links.map(|score| -score).chain(leaf(plain, position).map(|_| i32::from(*leaf_score))).max()
}

/// Some positions as a file of Edax's, with a score of 60 for each link.
fn edax_file(plain: &PlainBook, entries: &[(Position, i8)]) -> Vec<u8> {
    let mut bytes = [&b"XADEKOOB\x04"[..], &[0; 29], &(entries.len() as u32).to_le_bytes()].concat();
    let square = |mv| if let Move::Place(square) = mv { square.index() as u8 } else { 64 };
    for (position, score) in entries {
        let mut links = position.moves();
        links.retain(|&mv| plain.contains_key(&canonical_key(&after(position, mv))));
        bytes.extend(
            [position.board().mover().0, position.board().opponent().0].map(u64::to_le_bytes).concat(),
        );
        bytes.extend([0; 22].into_iter().chain([links.len() as u8, 4]));
        bytes.extend(links.iter().flat_map(|&mv| [60, square(mv)]));
        bytes.extend([*score as u8, leaf(plain, position).map_or(65, square)]);
    }
    bytes
}

#[test]
fn scores_are_backed_up_through_transpositions_in_whatever_order_they_come() {
    let mut transpositions = 0;
    for seed in 0..4 {
        let mut rng = Rng::seed_from_u64(seed);
        let mut plain = PlainBook::new();
        for game in 0..60 {
            for (position, _) in random_game(rng.random_range(3..8), 100 * seed + game).steps() {
                let image = position.transform(Symmetry::ALL[rng.random_range(0..8)]);
                plain.insert(canonical_key(&position), (image, rng.random_range(-20..20)));
            }
        }
        let mut entries: Vec<_> = plain.values().copied().collect();
        entries.sort_by_key(|(position, _)| canonical_key(position));
        entries.shuffle(&mut rng);

        for at_a_time in [entries.len(), 1] {
            let (folder, book) = new_book(&Position::START);
            for some in entries.chunks(at_a_time) {
                edax::Reader::new(&edax_file(&plain, some)[..])
                    .unwrap()
                    .import(&book, &Stop::default())
                    .unwrap();
            }
            let book = Book::open(&folder).unwrap();
            assert_eq!(book.positions(), entries.len() as u64);
            for (position, _) in &entries {
                let expected = negamax(&plain, position).map(Score::from_discs);
                assert_eq!(book.value(position).unwrap().unwrap().score, expected, "{position}");
                assert_eq!(book.lookup(position).unwrap().valuation.score, expected, "{position}");
            }
        }
        let children = |position: &Position| {
            let mut keys: Vec<_> =
                position.moves().iter().map(|&mv| canonical_key(&after(position, mv))).collect();
            keys.sort_unstable();
            keys.dedup();
            keys.iter().filter(|key| plain.contains_key(key)).count()
        };
        transpositions +=
            entries.iter().map(|(position, _)| children(position)).sum::<usize>() + 1 - entries.len();
    }
    assert!(transpositions > 3, "{transpositions}");
}
