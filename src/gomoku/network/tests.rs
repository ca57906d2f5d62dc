//! The evaluator, against the same network worked out from scratch, one number at a time.

use std::collections::HashMap;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::layout::*;
use super::line_pattern::{REACH, Spot, line_patterns};
use super::shortlist::{SHORTLIST_LENGTH, Shortlist, UNLIKELY_GAP};
use super::{Estimate, LOGIT_UNIT, Network, NetworkCache, Perspective};
use crate::game::{Color, Game, Symmetry, stream};
use crate::gomoku::board::Board;
use crate::gomoku::point::PointSet;
use crate::gomoku::tests::{DIRECTIONS, near};
use crate::gomoku::{Point, Position, Rule};
use crate::simd::{Tier, dispatch};

type EmbeddingIndices = HashMap<[[Spot; REACH]; 2], usize>;

struct Plain<'a> {
    position: &'a Position,
    perspectives: &'a [Perspective],
    indices: &'a EmbeddingIndices,
    /// Of each empty point, for black and for white.
    features: HashMap<Point, [Vec<i32>; 2]>,
}

fn step(point: Point, (across, up): (i32, i32), steps: i32) -> Option<Point> {
    let (column, row) = (i32::from(point.column()) + across * steps, i32::from(point.row()) + up * steps);
    Point::new(column.try_into().ok()?, row.try_into().ok()?)
}

/// The sum of four lines' numbers, the straight ones and the diagonal ones first, which saturates at each step.
fn saturating_sum([a, b, c, d]: [i32; 4], most: i32) -> i32 {
    let saturated = |sum: i32| sum.clamp(-most - 1, most);
    saturated(saturated(a + b) + saturated(c + d))
}

fn short(number: i32) -> i32 {
    number.clamp(i16::MIN.into(), i16::MAX.into())
}

fn in_pairs(products: impl Fn(usize) -> i32) -> Vec<i32> {
    (0..FEATURES).map(|pair| products(2 * pair) + products(2 * pair + 1)).collect()
}

fn as_gate(weight: i32) -> i32 {
    (weight + 16).div_euclid(32).clamp(-127, 127)
}

fn dot(these: &[i32], those: impl Iterator<Item = impl Into<i32>>) -> i32 {
    these.iter().zip(those).map(|(this, that)| this * that.into()).sum()
}

impl<'a> Plain<'a> {
    fn new(position: &'a Position, network: &'a Network, indices: &'a EmbeddingIndices) -> Self {
        let mut plain =
            Plain { position, perspectives: network.perspectives(), indices, features: HashMap::new() };
        for point in position.stones.empties().iter() {
            let features = [Color::Black, Color::White].map(|color| {
                let lines = DIRECTIONS.map(|direction| plain.embedding(color, point, direction));
                (0..FEATURES)
                    .map(|lane| saturating_sum(lines.map(|line| line[lane].into()), 127).max(0))
                    .collect()
            });
            plain.features.insert(point, features);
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

    /// A feature of `point`, counting those of `color` first. A stone has none, and neither has a point off the board.
    fn feature(&self, color: Color, point: Option<Point>, lane: usize) -> i32 {
        let owner = if lane < FEATURES { color } else { !color };
        point
            .and_then(|point| self.features.get(&point))
            .map_or(0, |features| features[owner as usize][lane % FEATURES])
    }

    fn gated(&self, color: Color, point: Point) -> Vec<i32> {
        let lines = DIRECTIONS.map(|direction| {
            let gates = &self.embedding(color, point, direction)[FEATURES..];
            let neighbours = [-3, -2, -1, 1, 2, 3].map(|steps| step(point, direction, steps));
            let seen =
                |lane| neighbours.iter().map(|&at| self.feature(color, at, lane)).sum::<i32>().min(127);
            in_pairs(|lane| seen(lane) * i32::from(gates[lane]))
        });
        (0..FEATURES)
            .map(|pair| saturating_sum(lines.each_ref().map(|line| line[pair]), i16::MAX.into()))
            .collect()
    }

    fn mixed(&self, color: Color, point: Point, gated: &[i32]) -> Vec<i32> {
        let dense = &self.perspective(color).dense;
        let weights = dense[MIX_WEIGHTS..].as_flattened();
        let own = in_pairs(|lane| self.feature(color, Some(point), lane) * as_gate(weights[lane].into()));
        let bias = |pair: usize| short(2 * i32::from(dense[MIX_BIAS][pair]));
        (0..FEATURES).map(|pair| short(gated[pair] + short(own[pair] + bias(pair))).max(0)).collect()
    }

    fn inputs(&self, color: Color, forcing: PointSet) -> Vec<i32> {
        // The blocks' edges lie evenly about the middle of the board, and the last may be beyond it.
        let size = i32::from(self.position.size());
        let first_edge = (-3..=0).rev().find(|edge| (size - 2 * edge) % 3 == 0).unwrap();
        let sum = |lane: usize, corner: [i32; 2], width: i32| -> i32 {
            let holds = |at: u8, least: i32| (least..least + width).contains(&at.into());
            let inside = |point: &&Point| holds(point.column(), corner[0]) && holds(point.row(), corner[1]);
            self.features.keys().filter(inside).map(|&point| self.feature(color, Some(point), lane)).sum()
        };
        let starts = || (first_edge..size - first_edge - 3).step_by(3);
        let corners = || starts().flat_map(|column| starts().map(move |row| [column, row]));
        let squares = |lane| corners().map(|corner| sum(lane, corner, 6).pow(2)).sum::<i32>();
        let mut inputs: Vec<_> = (0..FEATURES).map(|lane| sum(lane, [0, 0], 22)).collect();
        inputs.extend((0..FEATURES).step_by(2).map(|lane| (squares(lane) + squares(lane + 1)) / UNIT));

        let dense = &self.perspective(color).dense;
        let mixed: Vec<_> =
            forcing.iter().map(|point| self.mixed(color, point, &self.gated(color, point))).collect();
        let outputs = |unit: usize| {
            let weights = dense[THREAT_LAYER..].as_flattened()[unit..].iter().step_by(THREAT_UNITS).copied();
            let bias = i32::from(dense[THREAT_BIAS][unit]);
            mixed.iter().map(move |mixed| (dot(mixed, weights.clone()).div_euclid(2048) + bias).max(0))
        };
        inputs.extend((0..THREAT_UNITS).map(|unit| outputs(unit).sum::<i32>() / 8));
        inputs.extend((0..THREAT_UNITS).map(|unit| outputs(unit).max().unwrap_or(0) / 4));
        inputs.into_iter().map(short).collect()
    }

    fn first_layer(&self, Situation { mover, threats }: Situation, [own, other]: [PointSet; 2]) -> Vec<i32> {
        let inputs = [self.inputs(mover, own), self.inputs(!mover, other)].concat();
        self.hidden_layer(FIRST_LAYER, FIRST_BIASES + usize::from(threats), &inputs)
    }

    /// The score and its uncertainty.
    fn estimate(&self, first: &[i32]) -> (i32, i32) {
        let second = self.hidden_layer(SECOND_LAYER, SECOND_BIAS, first);
        let dense = &self.perspective(self.position.turn()).dense;
        let output = |row: usize| dot(&second, dense[row].into_iter()).div_euclid(UNIT) * 200 / UNIT;
        (output(VALUE_WEIGHTS).clamp(-6000, 6000), (150 + output(UNCERTAINTY_WEIGHTS)).clamp(0, 6000))
    }

    fn policy_weights(&self, first: &[i32], threatened: bool) -> Vec<i32> {
        let layer = |index: usize| {
            self.layer(POLICY_LAYERS[index], POLICY_BIASES[index] + usize::from(threatened), first)
        };
        (0..3).flat_map(layer).collect()
    }

    fn policy_logit(&self, weights: &[i32], recent: [Option<Point>; 2], point: Point) -> i32 {
        let mover = self.position.turn();
        let gated = self.gated(mover, point);
        let own = in_pairs(|lane| self.feature(mover, Some(point), lane) * as_gate(weights[lane]));
        let linear: i32 = (0..FEATURES).map(|pair| short(gated[pair] + own[pair])).sum();
        let mixed_weights =
            weights[2 * FEATURES..].iter().map(|weight| weight.div_euclid(4).clamp(-1024, 1024));
        let mut total =
            (256 * linear + dot(&self.mixed(mover, point, &gated), mixed_weights)).div_euclid(512);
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
            total += i32::from(row[place.map_or(0, |(far, near)| usize::from(far * (far + 1) / 2 + near))]);
        }
        total.div_euclid(16)
    }
}

#[test]
fn values_and_policy_logits_are_the_plain_networks_through_moves_and_undos_on_every_tier() {
    let both_ways = |(number, [this, that]): (_, [_; 2])| [([this, that], number), ([that, this], number)];
    let indices: EmbeddingIndices = line_patterns().enumerate().flat_map(both_ways).collect();
    for (game, size) in [5, 7, 11, 15, 15, 15, 20, 17, 22].into_iter().enumerate() {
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
                    let evaluation = board.evaluate();
                    if !rng.random_bool(0.15) {
                        continue;
                    }
                    let position = board.position.clone();
                    let threatened = rng.random();
                    let plain = Plain::new(&position, &network, &indices);
                    let policy = board.policy(&evaluation, threatened);
                    let first = plain.first_layer(board.situation(), board.forcing_points());
                    let Estimate { score, uncertainty } = evaluation.estimate;
                    assert_eq!((score, uncertainty), plain.estimate(&first), "{position:?}");
                    assert_eq!(
                        score,
                        Board::new(simd, &position, &network).evaluate().estimate.score,
                        "{position:?}"
                    );
                    let weights = plain.policy_weights(&first, threatened);
                    for point in position.stones.empties().iter().filter(|_| rng.random_bool(0.3)) {
                        let expected = plain.policy_logit(&weights, board.recent, point);
                        assert_eq!(board.policy_logit(&policy, point), expected, "{position:?} {point}");
                    }
                }
            });
        }
    }
}

#[test]
fn the_eight_orientations_of_a_position_have_one_value_and_one_policy_on_every_size() {
    for size in Position::MIN_SIZE..=Position::MAX_SIZE {
        let rule = Rule::ALL[usize::from(size) % 3];
        let network = Network::built_in(rule);
        let mut rng = stream(4, size.into());
        let mut position = Position::new(rule, size).unwrap();
        let center = *position.moves().choose(&mut rng).unwrap();
        for _ in 0..size {
            position.place(near(&position, center, &mut rng).unwrap());
        }
        let outputs = |symmetry: Symmetry| {
            let image = |point: Point| {
                let (column, row) = symmetry.apply((point.column(), point.row()), size);
                Point::new(column, row).unwrap()
            };
            let stones = position.stones().map(|(point, color)| (image(point), color));
            let turned = Position::set_up(rule, size, stones, position.turn()).unwrap();
            dispatch!(Tier::active(), |simd| {
                let mut board = Board::new(simd, &turned, &network);
                let evaluation = board.evaluate();
                let policy = board.policy(&evaluation, false);
                let empties = position.stones.empties();
                let logits: Vec<_> =
                    empties.iter().map(|point| board.policy_logit(&policy, image(point))).collect();
                (evaluation.estimate.score, logits)
            })
        };
        let all = Symmetry::ALL.map(outputs);
        assert!(all.iter().all(|outputs| *outputs == all[0]), "{position:?}");
        assert!(all[0].1.iter().any(|&logit| logit != all[0].1[0]), "{position:?}");
    }
}

#[test]
fn a_shortlist_has_the_likeliest_moves_and_comes_back_from_the_cache_under_its_own_key() {
    let cache = NetworkCache::new(4 * 64).unwrap();
    let mut rng = stream(5, 0);
    let all = Position::new(Rule::Freestyle, 22).unwrap().moves();
    for count in [0, 1, 5, 28, 29, 100, 484] {
        let points = &all[all.len() - count..];
        let logits: Vec<i32> = (0..count).map(|_| rng.random_range(-2000..500)).collect();
        let highest = logits.iter().copied().max().unwrap_or(0);
        let key = rng.random();
        cache.store_shortlist(key, &Shortlist::of(points, &logits));
        assert!(cache.shortlist(key ^ 1).is_none());

        let shortlist = cache.shortlist(key).unwrap();
        let listed: HashMap<_, _> = shortlist.moves().collect();
        let reach = listed.values().copied().max().unwrap_or(0);
        assert!(
            listed.len() <= SHORTLIST_LENGTH && reach < UNLIKELY_GAP && listed.is_empty() == (count == 0)
        );
        for (point, logit) in points.iter().zip(&logits) {
            let rounded = (highest - logit) / 8 * 8;
            assert_eq!(listed.get(point).copied(), (rounded <= reach).then_some(rounded));
        }
        let unit = f64::from(LOGIT_UNIT);
        let surprisal = unit * listed.values().map(|&gap| (-f64::from(gap) / unit).exp()).sum::<f64>().ln();
        assert!(count == 0 || (f64::from(shortlist.surprisal()) - surprisal).abs() < 6.0, "{surprisal}");
    }
}
