//! The weights against their description, read off an array of cells.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{PairWeights, Weights};
use crate::game::{Color, Game, Rng, stream};
use crate::gomoku::{Point, Position, Rule};

/// Small weights make ties, and extreme ones would make overflows.
pub(crate) fn random_weights(rng: &mut Rng) -> Weights {
    let largest = Weights::LARGEST;
    let (low, high) = [(-1, 1), (-largest, largest), (largest - 9, largest), (-largest, 9 - largest)]
        [rng.random_range(0..4)];
    Weights::from_whole(&(0..Weights::LEN).map(|_| rng.random_range(low..=high)).collect::<Vec<_>>())
}

/// The number of the shape that a stone of `color` on the empty `point` makes along a line.
fn plain_shape(position: &Position, color: Color, point: Point, (across, up): (i8, i8)) -> usize {
    let line: [Option<Option<Color>>; 11] = std::array::from_fn(|place| {
        let steps = place as i8 - 5;
        let seen = Point::new(
            point.column().checked_add_signed(steps * across)?,
            point.row().checked_add_signed(steps * up)?,
        )?;
        (seen.column().max(seen.row()) < position.size()).then(|| position.stone(seen))
    });
    let is_own = |place: usize| line[place] == Some(Some(color));
    let is_empty = |place: usize| line[place] == Some(None);
    // The stones in the five places from `first`, with the new one, if those can become a winning row.
    let stones = |first: usize| {
        let is_too_long =
            position.rule().needs_exactly_five(color) && (is_own(first - 1) || is_own(first + 5));
        let is_free = (first..first + 5).all(|place| is_own(place) || is_empty(place));
        if is_free && !is_too_long {
            1 + (first..first + 5).filter(|&place| is_own(place)).count()
        } else {
            0
        }
    };
    let makes = |count| (1..=5).any(|first| stones(first) == count);
    let makes_open =
        |count| (1..=4).any(|first| is_empty(first) && stones(first) == count && stones(first + 1) == count);
    let completes_four =
        |gap: usize| (1..=5).any(|first| stones(first) == 4 && (first..first + 5).contains(&gap));
    let two_fours = (1..=9).filter(|&gap| gap != 5 && is_empty(gap) && completes_four(gap)).count() > 1;
    let shapes = [true, makes(2), makes_open(2), makes(3), makes_open(3), makes(4), two_fours, makes(5)];
    shapes.iter().rposition(|&is_made| is_made).unwrap()
}

/// The weights of an empty `point` in two tables: one for a stone of `player`, and one for the opponent's.
fn plain_weights(tables: &[PairWeights], position: &Position, player: Color, point: Point) -> i32 {
    let mut sum = 0;
    for (color, table) in [player, !player].into_iter().zip(tables) {
        let shapes = [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| plain_shape(position, color, point, step));
        for (first, second) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
            sum += i32::from(table[shapes[first]][shapes[second]]);
        }
    }
    sum
}

pub(crate) fn plain_choice(weights: &Weights, position: &Position, luck: u16) -> Option<Point> {
    let (player, size) = (position.turn(), position.size());
    let worth = |point: Point| {
        let far = size - 1;
        let distance =
            [point.column(), point.row(), far - point.column(), far - point.row(), 5].into_iter().min();
        i32::from(weights.edge[usize::from(distance.unwrap())])
            + plain_weights(&weights.tables[..2], position, player, point)
    };
    let mut shortlist = position.moves().to_vec();
    shortlist.sort_by_cached_key(|&point| Reverse((worth(point), point.index() as u16 ^ luck)));
    shortlist.truncate(6);
    let first = *shortlist.first()?;
    let makes_five = |color| {
        [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| plain_shape(position, color, first, step)).contains(&7)
    };
    if makes_five(player) || makes_five(!player) {
        return Some(first);
    }
    shortlist.into_iter().min_by_key(|&point| {
        let mut after = position.clone();
        after.try_play(point).unwrap();
        let points = (0..size).flat_map(|row| (0..size).filter_map(move |column| Point::new(column, row)));
        let empty = points.filter(|&point| after.stone(point).is_none());
        Reverse(
            worth(point)
                + empty.map(|point| plain_weights(&weights.tables[2..], &after, player, point)).sum::<i32>(),
        )
    })
}

#[test]
fn the_best_point_is_that_of_the_plain_description() {
    let mut rng = stream(1, 0);
    for (rule, size) in Rule::ALL.into_iter().flat_map(|rule| [5, 8, 11, 16, 22].map(|size| (rule, size))) {
        let mut position = Position::new(rule, size).unwrap();
        while let Some(&point) = position.moves().choose(&mut rng) {
            if rng.random_ratio(60, u32::from(size).pow(2).max(60)) {
                let (weights, seed) = (random_weights(&mut rng), rng.random());
                let expected = plain_choice(&weights, &position, stream(seed, 0).random());
                assert_eq!(weights.best_point(&position, seed), expected, "{position:?}");
            }
            position.try_play(point).unwrap();
        }
    }
}

#[test]
fn a_comment_does_not_make_a_file_gomokus() {
    assert!(Weights::are_meant_by(&random_weights(&mut stream(3, 0)).to_string()));
    assert!(!Weights::are_meant_by("# attack = corners, defence = edges\n[counter]"));
}

#[test]
fn weights_read_back_as_they_were_written_and_a_bad_file_is_told_what_it_lacks() {
    let weights = random_weights(&mut stream(2, 0));
    let text = weights.to_string();
    assert_eq!(text.parse(), Ok(weights));
    let fault = |from, to| text.replacen(from, to, 1).parse::<Weights>().unwrap_err().to_string();
    assert!(fault("edge = [", "edge = [1, ").contains("edge has 7 weights: expected 6"));
    assert!(fault("attack = [\n", "attack = [[1],\n").contains("expected rows of 1 to 8"));
    assert!(fault("version = 1", "version = 2").contains("version 2"));
}
