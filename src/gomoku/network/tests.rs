//! The evaluator, against the same network worked out from scratch, one number at a time.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::layout::*;
use super::line_pattern::{REACH, Spot, line_patterns};
use super::{Network, Perspective};
use crate::game::{Color, Game, Symmetry, stream};
use crate::gomoku::board::Board;
use crate::gomoku::tests::{DIRECTIONS, near};
use crate::gomoku::{Point, Position, Rule};
use crate::simd::{Tier, dispatch};

type EmbeddingIndices = HashMap<[[Spot; REACH]; 2], usize>;

struct Plain<'a> {
    position: &'a Position,
    perspectives: &'a [Perspective],
    indices: &'a EmbeddingIndices,
    /// Of each empty point: the mover's features, then the other side's.
    features: HashMap<Point, Vec<i32>>,
}

fn step(point: Point, (across, up): (i32, i32), steps: i32) -> Option<Point> {
    let (column, row) = (i32::from(point.column()) + across * steps, i32::from(point.row()) + up * steps);
    Point::new(column.try_into().ok()?, row.try_into().ok()?)
}

/// A sum of bytes that saturates as it goes, followed by a ReLU.
fn relu_of_sum(terms: impl Iterator<Item = i32>) -> i32 {
    terms.fold(0, |sum, term| (sum + term).clamp(-128, 127)).max(0)
}

fn dot(these: &[i32], those: impl Iterator<Item = impl Into<i32>>) -> i32 {
    these.iter().zip(those).map(|(this, that)| this * that.into()).sum()
}

impl<'a> Plain<'a> {
    fn new(position: &'a Position, network: &'a Network, indices: &'a EmbeddingIndices) -> Self {
        let mut plain =
            Plain { position, perspectives: network.perspectives(), indices, features: HashMap::new() };
        for point in position.stones.empties().iter() {
            let features = [position.turn(), !position.turn()].map(|color| {
                let lines = DIRECTIONS.map(|direction| plain.embedding(color, point, direction));
                (0..FEATURES)
                    .map(|lane| relu_of_sum(lines.iter().map(|line| line[lane].into())))
                    .collect::<Vec<_>>()
            });
            plain.features.insert(point, features.concat());
        }
        plain
    }

    fn perspective(&self, color: Color) -> &'a Perspective {
        &self.perspectives[color as usize % self.perspectives.len()]
    }

    fn embedding(&self, color: Color, point: Point, direction: (i32, i32)) -> &'a [i8; EMBEDDING_SIZE] {
        let spot = |steps| {
            let point =
                step(point, direction, steps).filter(|&point| self.position.stones.is_on_board(point));
            match point.map(|point| self.position.stone(point)) {
                None => Spot::Edge,
                Some(None) => Spot::Empty,
                Some(Some(stone)) if stone == color => Spot::Own,
                Some(Some(_)) => Spot::Other,
            }
        };
        &self.perspective(color).embeddings
            [self.indices[&[[1, 2, 3, 4].map(spot), [-1, -2, -3, -4].map(spot)]]]
    }

    fn layer(&self, first: usize, bias: usize, inputs: &[i32]) -> Vec<i32> {
        let dense = &self.perspective(self.position.turn()).dense;
        let weights = |unit: usize| dense[first..].iter().map(move |row| row[unit]);
        (0..HIDDEN)
            .map(|unit| dot(inputs, weights(unit)).div_euclid(UNIT) + i32::from(dense[bias][unit]))
            .collect()
    }

    fn hidden_layer(&self, first: usize, bias: usize, inputs: &[i32]) -> Vec<i32> {
        self.layer(first, bias, inputs).iter().map(|&sum| sum.clamp(0, 32_767)).collect()
    }

    fn first_layer(&self, situation: Situation) -> Vec<i32> {
        let sum = |lane: usize, corner: [u8; 2], width: u8| -> i32 {
            let holds = |at: u8, least: u8| (least..least + width).contains(&at);
            let inside = |point: &Point| holds(point.column(), corner[0]) && holds(point.row(), corner[1]);
            self.features.iter().filter(|(point, _)| inside(point)).map(|(_, features)| features[lane]).sum()
        };
        let starts = || (0..self.position.size() - 3).step_by(3);
        let corners = || starts().flat_map(|column| starts().map(move |row| [column, row]));
        let squares = |lane| corners().map(|corner| sum(lane, corner, 6).pow(2)).sum::<i32>();
        let mut inputs = Vec::new();
        for first in (0..2 * FEATURES).step_by(16) {
            inputs.extend((first..first + 16).map(|lane| sum(lane, [0, 0], 22)));
            inputs.extend(
                (first..first + 16).step_by(2).map(|lane| (squares(lane) + squares(lane + 1)) / UNIT),
            );
        }
        inputs.iter_mut().for_each(|input| *input = (*input).min(32_767));
        self.hidden_layer(FIRST_LAYER, FIRST_BIASES + usize::from(situation.threats), &inputs)
    }

    fn value(&self, first: &[i32]) -> i32 {
        let weights = self.perspective(self.position.turn()).dense[VALUE_WEIGHTS].into_iter();
        let logit = dot(&self.hidden_layer(SECOND_LAYER, SECOND_BIAS, first), weights).div_euclid(UNIT);
        (logit * 200 / UNIT).clamp(-6000, 6000)
    }

    fn policy_logit(&self, first: &[i32], threatened: bool, recent: [Option<Point>; 2], point: Point) -> i32 {
        let weights = self.layer(POLICY_LAYER, POLICY_BIASES + usize::from(threatened), first).into_iter();
        let weights = weights.map(|weight| (weight + 16).div_euclid(32).clamp(-127, 127));
        let mut total = dot(&self.features[&point], weights);
        for direction in DIRECTIONS {
            let neighbours =
                [-3, -2, -1, 1, 2, 3].map(|steps| self.features.get(&step(point, direction, steps)?));
            let seen = |lane: usize| relu_of_sum(neighbours.iter().flatten().map(|features| features[lane]));
            let gates = self.embedding(self.position.turn(), point, direction)[FEATURES..].iter().copied();
            total += dot(&(0..2 * FEATURES).map(seen).collect::<Vec<_>>(), gates);
        }
        for (row, earlier) in
            self.perspective(self.position.turn()).dense[RECENT_MOVE_BIASES..].iter().zip(recent)
        {
            let apart = |earlier: Point| {
                [earlier.column().abs_diff(point.column()), earlier.row().abs_diff(point.row())]
            };
            let place = earlier
                .map(apart)
                .map(|[across, up]| (across.max(up), across.min(up)))
                .filter(|&(far, _)| far <= 5);
            total +=
                2 * i32::from(row[place.map_or(0, |(far, near)| usize::from(far * (far + 1) / 2 + near))]);
        }
        total.div_euclid(32)
    }
}

#[test]
fn values_and_policy_logits_are_the_plain_networks_through_moves_and_undos_on_every_tier() {
    let both_ways = |(number, [this, that]): (_, [_; 2])| [([this, that], number), ([that, this], number)];
    let indices: EmbeddingIndices = line_patterns().enumerate().flat_map(both_ways).collect();
    for (game, size) in [5, 7, 11, 15, 15, 15, 20, 22, 22].into_iter().enumerate() {
        let rule = Rule::ALL[game % 3];
        let network = Network::built_in(rule);
        let start = Position::new(rule, size).unwrap();
        for tier in Tier::available() {
            let mut rng = stream(3, game as u64);
            let center = *start.moves().choose(&mut rng).unwrap();
            dispatch!(tier, |simd| {
                let mut board = Board::new(simd, &start, &network);
                let mut undos = Vec::new();
                for _ in 0..8 * size {
                    match near(&board.position, center, &mut rng) {
                        Some(point) if rng.random_bool(0.7) => undos.push(board.play(point)),
                        _ => undos.pop().iter().for_each(|undo| board.undo(undo)),
                    }
                    // Evaluating only now and then leaves several lazy updates pending.
                    if !rng.random_bool(0.4) {
                        continue;
                    }
                    let value = board.evaluate();
                    if !rng.random_bool(0.25) {
                        continue;
                    }
                    let position = board.position.clone();
                    let threatened = rng.random();
                    let plain = Plain::new(&position, &network, &indices);
                    let policy = board.policy(threatened);
                    let first = plain.first_layer(board.situation());
                    assert_eq!(value, plain.value(&first), "{position:?}");
                    assert_eq!(value, Board::new(simd, &position, &network).evaluate(), "{position:?}");
                    for point in position.stones.empties().iter() {
                        let expected = plain.policy_logit(&first, threatened, board.recent, point);
                        assert_eq!(board.policy_logit(&policy, point), expected, "{position:?} {point}");
                    }
                }
            });
        }
    }
}

#[test]
fn the_eight_symmetries_of_a_position_on_15_by_15_have_one_value_but_for_saturation() {
    for rule in Rule::ALL {
        let value = |symmetry: Symmetry| {
            let network = Network::built_in(rule);
            let mut position = Position::new(rule, 15).unwrap();
            for point in [(7, 7), (8, 8), (9, 7), (6, 6), (8, 6), (10, 9), (1, 2)] {
                let (column, row) = symmetry.apply(point, 15);
                position.play_unchecked(Point::new(column, row).unwrap());
            }
            dispatch!(Tier::active(), |simd| Board::new(simd, &position, &network).evaluate())
        };
        let values = Symmetry::ALL.map(value);
        assert!(values[0] != 0 && values.iter().all(|&value| value.abs_diff(values[0]) <= 5), "{values:?}");
    }
}
