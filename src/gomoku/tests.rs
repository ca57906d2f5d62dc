//! The search's board, against shapes that are worked out one point at a time.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::board::Board;
use super::pattern::{Pattern, Shape, Threat};
use super::weights::COUNTED;
use super::{Point, Position, Rule, Weights};
use crate::game::{Color, Game, stream};
use crate::search::{Budget, Limits, Table};
use crate::simd::{Backend, Tier, dispatch};

/// What a stone of `color` on the empty `point` makes in one direction.
fn plain_shape(position: &Position, color: Color, point: Point, (across, up): (i32, i32)) -> Shape {
    let look = |steps: i32| {
        let (column, row) = (i32::from(point.column()) + across * steps, i32::from(point.row()) + up * steps);
        let point = Point::new(column.try_into().ok()?, row.try_into().ok()?)?;
        position.stones.is_on_board(point).then(|| position.stone(point))
    };
    let is_own = |steps| steps == 0 || look(steps) == Some(Some(color));
    let is_empty = |steps| steps != 0 && look(steps) == Some(None);
    // The stones in the five points from `start`, if those could become a winning row.
    let window = |start: i32| {
        let too_long = position.rule().needs_exactly_five(color) && (is_own(start - 1) || is_own(start + 5));
        let live = (start..start + 5).all(|steps| is_own(steps) || is_empty(steps)) && !too_long;
        if live { (start..start + 5).filter(|&steps| is_own(steps)).count() } else { 0 }
    };
    let windows = |stones| (-4..=0).filter(move |&start| window(start) == stones);
    let is_open = |start: i32, stones| is_empty(start) && is_empty(start + 5) && window(start + 1) == stones;
    // The most open windows that follow one another.
    let open = |stones| {
        let starts: Vec<_> = windows(stones).filter(|&start| is_open(start, stones)).collect();
        starts.chunk_by(|a, b| a + 1 == *b).map(<[i32]>::len).max().unwrap_or(0)
    };
    let mut gaps: Vec<_> =
        windows(4).flat_map(|start| start..start + 5).filter(|&steps| is_empty(steps)).collect();
    gaps.dedup();
    match (windows(5).count(), gaps.len(), open(3), windows(3).count(), open(2), windows(2).count()) {
        (1.., ..) => Shape::Five,
        (_, 2.., ..) => Shape::TwoFours,
        (_, 1, ..) => Shape::Four,
        (_, _, 2.., ..) => Shape::WideThree,
        (_, _, 1, ..) => Shape::OpenThree,
        (.., 1.., _, _) => Shape::Three,
        (.., 3.., _) => Shape::WidestTwo,
        (.., 2, _) => Shape::WideTwo,
        (.., 1, _) => Shape::OpenTwo,
        (.., 1..) => Shape::Two,
        _ => Shape::Nothing,
    }
}

fn check<S: Backend>(board: &Board<S>, weights: &Weights, patterns: &[[Shape; 4]]) {
    let position = &board.position;
    for color in [Color::Black, Color::White] {
        let mut threats = Vec::new();
        for point in position.stones.empties().iter() {
            let mut shapes =
                [(1, 0), (0, 1), (1, 1), (1, -1)].map(|step| plain_shape(position, color, point, step));
            shapes.sort_by(|a, b| b.cmp(a));
            assert_eq!(patterns[board.pattern(color, point).index()], shapes, "{position:?} {color} {point}");
            threats.push((point, Threat::of(shapes)));
        }
        for least in COUNTED {
            let points: Vec<_> =
                threats.iter().filter(|(_, threat)| *threat >= least).map(|&(point, _)| point).collect();
            assert_eq!(board.points(color, least).iter().collect::<Vec<_>>(), points);
            assert_eq!(board.count(color, least) as usize, points.len());
        }
    }
    assert_eq!(board.evaluate(), Board::new(board.simd, position, weights).evaluate());
}

/// A random empty point that is usually close to `center`.
fn near(position: &Position, center: Point, rng: &mut crate::game::Rng) -> Option<Point> {
    let distance =
        |point: &Point| point.column().abs_diff(center.column()).max(point.row().abs_diff(center.row()));
    let empties: Vec<_> = position.stones.empties().iter().collect();
    (0..8).filter_map(|_| empties.choose(rng).copied()).min_by_key(distance)
}

#[test]
fn patterns_follow_the_stones_through_moves_and_undos_on_every_tier() {
    let patterns: Vec<_> = Pattern::all().collect();
    assert_eq!(patterns.len(), Pattern::COUNT);
    for tier in Tier::available() {
        for (game, size) in (0..).zip([5, 6, 7, 11, 15, 15, 15, 20, 22, 22, 22, 9]) {
            let (rule, mut rng) = (Rule::ALL[game % 3], stream(1, game as u64));
            let (weights, start) = (Weights::built_in(rule), Position::new(rule, size).unwrap());
            let center = *start.moves().choose(&mut rng).unwrap();
            dispatch!(tier, |simd| {
                let (mut board, mut undos) = (Board::new(simd, &start, &weights), Vec::new());
                for step in 0..usize::from(size).pow(2) {
                    match near(&board.position, center, &mut rng) {
                        Some(point) if rng.random_bool(0.8) => undos.push(board.play(point)),
                        _ => undos.pop().iter().for_each(|undo| board.undo(undo)),
                    }
                    if step % 7 == 0 {
                        check(&board, &weights, &patterns);
                    }
                }
            });
        }
    }
}

#[test]
fn every_move_outside_the_defences_leaves_a_win_by_fours() {
    let (limits, mut table, mut dangers) = (Limits::default(), Table::new(1 << 20).unwrap(), 0);
    let budget = Budget::new(&limits);
    table.begin_search();
    for game in 0..900 {
        let (rule, mut rng) = (Rule::ALL[game % 3], stream(2, game as u64));
        let (weights, start) = (Weights::built_in(rule), Position::new(rule, 10).unwrap());
        dispatch!(Tier::active(), |simd| {
            let mut board = Board::new(simd, &start, &weights);
            while let Some(point) = near(&board.position, Point::from_index(5 * 33), &mut rng) {
                board.play(point);
                if board.count(!board.turn(), Threat::Five) > 0 {
                    break;
                }
                let Some(danger) = board.danger(&mut budget.meter()).unwrap() else { continue };
                dangers += usize::from(danger.plies > 4);
                for other in (board.position.stones.empties() - danger.defences).iter() {
                    let undo = board.play(other);
                    let win = board.complete_fours(&mut budget.meter(), &table, danger.plies as u32 - 1);
                    assert!(matches!(win, Ok(Some(_))), "{:?} after {other}", board.position);
                    board.undo(&undo);
                }
            }
        });
    }
    assert!(dangers > 300, "{dangers}");
}
