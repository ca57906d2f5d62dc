use dawnstone::game::{Color, Game, Outcome};
use dawnstone::gomoku::{Point, Position, Rule};
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::gomoku::plain::{DIRECTIONS, Grid, at};
use crate::gomoku::{after, point, position, rng};

/// Every row of `length` points on the board.
fn rows(size: u8, length: i32) -> impl Iterator<Item = Vec<Point>> {
    let starts = (0..i32::from(size)).flat_map(move |x| (0..i32::from(size)).map(move |y| (x, y)));
    starts.flat_map(|start| DIRECTIONS.map(|direction| (start, direction))).filter_map(
        move |((x, y), (dx, dy))| {
            (0..length)
                .map(|steps| Point::from_top_left((x + dx * steps).into(), (y + dy * steps).into(), size))
                .collect()
        },
    )
}

/// The outcome when `color` plays the third stone of `row` last.
fn finish_row(row: &[Point], color: Color, rule: Rule, size: u8) -> Option<Outcome> {
    let others = row.iter().filter(|&&point| point != row[2]).map(|&point| (point, color));
    after(&Position::set_up(rule, size, others, color).unwrap(), &[row[2]]).outcome()
}

#[test]
fn five_win_and_six_depend_on_the_rule_everywhere_on_the_board() {
    for (size, rule) in [5, 6, 15, 20, 22].into_iter().flat_map(|size| Rule::ALL.map(|rule| (size, rule))) {
        for color in [Color::Black, Color::White] {
            let six = match rule {
                Rule::Freestyle => Some(Outcome::Win(color)),
                Rule::Standard => None,
                _ => Some(Outcome::Win(Color::White)),
            };
            for (length, expected) in [(4, None), (5, Some(Outcome::Win(color))), (6, six)] {
                for row in rows(size, length) {
                    assert_eq!(
                        finish_row(&row, color, rule, size),
                        expected,
                        "{rule} {size} {color} {row:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn random_games_end_as_the_plain_judge_says_and_undo_to_their_start() {
    let (mut rng, mut draws) = (rng(1), 0);
    for (size, rule) in (5..=22).flat_map(|size| Rule::ALL.map(|rule| (size, rule))).cycle().take(160) {
        let mut position = Position::new(rule, size).unwrap();
        let (mut grid, mut history) = (Grid::of(&position), Vec::new());
        while let Some(&mv) = position.moves().choose(&mut rng) {
            let (mover, before) = (position.turn(), position.clone());
            let expected = if grid.makes_five(at(mv), mover) {
                Some(Outcome::Win(mover))
            } else if grid.forbids(at(mv), mover) {
                Some(Outcome::Win(!mover))
            } else {
                (grid.empties().len() == 1).then_some(Outcome::Draw)
            };
            position.try_play(mv).unwrap();
            assert_eq!(position.outcome(), expected, "{before:?} {mv}");
            assert_ne!(position.key(), before.key());
            grid.set(at(mv), Some(mover));
            history.push((before, mv));
        }
        draws += usize::from(position.outcome().unwrap() == Outcome::Draw);
        assert_eq!(Position::parse(&position.to_string(), rule, size).as_ref(), Ok(&position));
        for (before, mv) in history.into_iter().rev() {
            position.undo_unchecked(mv);
            assert_eq!(position, before);
        }
    }
    assert!(draws > 0);
}

#[test]
fn forbidden_points_are_those_of_the_plain_judge() {
    let (mut rng, mut forbidden) = (rng(2), 0);
    for size in [6, 9, 15, 22].into_iter().cycle().take(400) {
        let (mut stones, black) = (Vec::new(), rng.random_range(0.15..0.4));
        for point in Position::new(Rule::Renju, size).unwrap().moves() {
            if rng.random_bool(black) {
                stones.push((point, Color::Black));
            } else if rng.random_bool(0.06) {
                stones.push((point, Color::White));
            }
        }
        let position = Position::set_up(Rule::Renju, size, stones, Color::Black).unwrap();
        let mut grid = Grid::of(&position);
        let expected: Vec<_> =
            grid.empties().into_iter().filter(|&at| grid.forbids(at, Color::Black)).collect();
        assert_eq!(
            position.forbidden_points().into_iter().map(at).collect::<Vec<_>>(),
            expected,
            "{position:?}"
        );
        forbidden += expected.len();
    }
    assert!(forbidden > 3000, "{forbidden}");
}

#[test]
fn each_kind_of_forbidden_point_is_told_from_its_look_alike() {
    for (stones, forbidden) in [
        ("black:f8,g8,h9,h10", true),
        ("black:f8,g8,h9,h10 white:e8", false),
        ("black:e8,f8,g8,h9,h10,h11", true),
        ("black:e8,g8,i8,k8", true),
        ("black:e8,f8,g8,h9,h10", false),
        ("black:e8,f8,g8,i8,j8", true),
        ("black:e8,f8,g8,i8,j8,h4,h5,h6,h7", false),
        ("black:f8,i8,h9,h10,g4,g5,g6,g7 white:g3", false),
    ] {
        assert_eq!(position(stones, Rule::Renju).is_forbidden(point("h8")), forbidden, "{stones}");
        assert_eq!(position(stones, Rule::Standard).forbidden_points(), []);
    }
}

#[test]
fn a_forbidden_point_is_not_offered_and_loses_if_played() {
    let start = position("black:f8,g8,h9,h10 turn:black", Rule::Renju);
    assert!(!start.moves().contains(&point("h8")));
    let lost = after(&start, &[point("h8")]);
    assert_eq!((lost.outcome(), lost.moves().len()), (Some(Outcome::Win(Color::White)), 0));
    assert_eq!(position(&lost.to_string(), Rule::Renju), lost);
    assert!(position("black:f8,g8,h9,h10 turn:white", Rule::Renju).moves().contains(&point("h8")));
}
