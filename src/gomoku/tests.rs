//! The search's board, against shapes that are worked out one point at a time.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::board::{Board, COUNTED};
use super::pattern::{Shape, Threat};
use super::{Network, Point, Position, Rule};
use crate::game::{Color, Game, stream};
use crate::search::{Budget, Limits, TranspositionTable};
use crate::simd::{Backend, Tier, dispatch};

pub(super) const DIRECTIONS: [(i32, i32); 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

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
    let has_open_three = windows(3).any(|start| is_open(start, 3));
    let mut gaps: Vec<_> =
        windows(4).flat_map(|start| start..start + 5).filter(|&steps| is_empty(steps)).collect();
    gaps.dedup();
    match gaps.len() {
        _ if windows(5).count() > 0 => Shape::Five,
        2.. => Shape::TwoFours,
        1 => Shape::Four,
        0 if has_open_three => Shape::OpenThree,
        0 if windows(3).count() > 0 => Shape::Three,
        0 if windows(2).count() > 0 => Shape::Two,
        0 => Shape::Nothing,
    }
}

fn check<S: Backend>(board: &Board<S>) {
    let position = &board.position;
    for color in [Color::Black, Color::White] {
        let mut threats = Vec::new();
        for point in position.stones.empties().iter() {
            let mut shapes = DIRECTIONS.map(|step| plain_shape(position, color, point, step));
            let held = [0, 1, 2, 3].map(|direction| board.pattern(color, point).shape(direction));
            assert_eq!(held, shapes, "{position:?} {color} {point}");
            shapes.sort();
            threats.push((point, Threat::of(shapes[3], shapes[2])));
        }
        for least in COUNTED {
            let points: Vec<_> =
                threats.iter().filter(|(_, threat)| *threat >= least).map(|&(point, _)| point).collect();
            assert_eq!(board.points(color, least).iter().collect::<Vec<_>>(), points);
            assert_eq!(board.count(color, least) as usize, points.len());
        }
    }
}

/// A random empty point that is usually close to `center`.
pub(super) fn near(position: &Position, center: Point, rng: &mut crate::game::Rng) -> Option<Point> {
    let distance =
        |point: &Point| point.column().abs_diff(center.column()).max(point.row().abs_diff(center.row()));
    let empties: Vec<_> = position.stones.empties().iter().collect();
    (0..8).filter_map(|_| empties.choose(rng).copied()).min_by_key(distance)
}

#[test]
fn patterns_follow_the_stones_through_moves_and_undos_on_every_tier() {
    for tier in Tier::available() {
        for (game, size) in (0..).zip([5, 6, 7, 11, 15, 15, 15, 20, 22, 22, 22, 9]) {
            let rule = Rule::ALL[game % 3];
            let mut rng = stream(1, game as u64);
            let network = Network::built_in(rule);
            let start = Position::new(rule, size).unwrap();
            let center = *start.moves().choose(&mut rng).unwrap();
            dispatch!(tier, |simd| {
                let mut board = Board::new(simd, &start, &network);
                let mut undos = Vec::new();
                for step in 0..usize::from(size).pow(2) {
                    match near(&board.position, center, &mut rng) {
                        Some(point) if rng.random_bool(0.8) => undos.push(board.play(point)),
                        _ => undos.pop().iter().for_each(|undo| board.undo(undo)),
                    }
                    if step % 7 == 0 {
                        check(&board);
                    }
                }
            });
        }
    }
}

#[test]
fn every_move_outside_the_defences_leaves_a_vcf() {
    let mut table = TranspositionTable::new(1 << 20).unwrap();
    let mut threats = 0;
    let limits = Limits::default();
    let budget = Budget::new(&limits);
    table.begin_search();
    for game in 0..900 {
        let rule = Rule::ALL[game % 3];
        let mut rng = stream(2, game as u64);
        let network = Network::built_in(rule);
        let start = Position::new(rule, 10).unwrap();
        dispatch!(Tier::active(), |simd| {
            let mut board = Board::new(simd, &start, &network);
            while let Some(point) = near(&board.position, Point::from_index(5 * 33), &mut rng) {
                board.play(point);
                if board.count(!board.turn(), Threat::Five) > 0 {
                    break;
                }
                let Some(threat) = board.vcf_threat(&mut budget.meter()).unwrap() else { continue };
                threats += usize::from(threat.plies > 4);
                for other in (board.position.stones.empties() - threat.defences).iter() {
                    let undo = board.play(other);
                    let win = board.complete_vcf(&mut budget.meter(), &table, threat.plies as u32 - 1);
                    assert!(matches!(win, Ok(Some(_))), "{:?} after {other}", board.position);
                    board.undo(&undo);
                }
            }
        });
    }
    assert!(threats > 300, "{threats}");
}
