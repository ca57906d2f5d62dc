//! What cannot be reached through a book's methods.

use rand::seq::IndexedRandom;

use super::games::{Bookable, after};
use crate::game::stream;
use crate::{gomoku, othello};

/// Checks each move of some random games, and counts those in which the side to move had one move alone.
fn check_moves<G: Bookable>(start: &G, games: u64) -> usize {
    let mut forced = 0;
    for seed in 0..games {
        let mut rng = stream(seed, 0);
        let mut position = start.clone();
        while let Some(&mv) = position.moves().choose(&mut rng) {
            let next = after(&position, mv).unwrap();
            let key = position.book_fold().key;
            assert!(
                next.predecessors().iter().any(|before| before.book_fold().key == key),
                "{position} {mv}"
            );
            assert!(next.stage() > position.stage());
            assert_eq!(position.keys_after(&[mv]), [next.book_fold().key]);
            let image = G::unpack(next.kind(), &next.pack(crate::game::Symmetry::ALL[5])).unwrap();
            assert_eq!(image.book_fold().key, next.book_fold().key);
            forced += usize::from(position.moves().len() == 1);
            position = next;
        }
    }
    forced
}

#[test]
fn a_position_knows_the_one_before_it() {
    assert!(check_moves(&othello::Position::START, 30) > 30);
    check_moves(&gomoku::Position::new(gomoku::Rule::Standard, 7).unwrap(), 10);
}
