//! Fitting the pattern scores to games.
//!
//! Worths are fitted by logistic regression to each position's chance of winning, and promises by
//! softmax regression to its best move. Most patterns are too rare to be fitted alone, so each score is a
//! sum of *factors*: its own, and those that it shares with similar patterns, situations and colours.

use std::collections::HashMap;

use rand::seq::SliceRandom;

use super::board::Board;
use super::pattern::{Pattern, Shape, Threat};
use super::weights::*;
use super::{Point, Position, Rule, Weights};
use crate::game::{Color, Game, stream};
use crate::search::{Budget, Limits};
use crate::simd::{Backend, Tier, dispatch};

const BATCH: usize = 2048;
/// The size of the first step, in log-odds. It falls to nothing over the fit.
const WORTH_RATE: f32 = 0.004;
const PROMISE_RATE: f32 = 0.02;
/// How hard each factor is pulled toward zero, against the loss summed over all the lessons.
const WORTH_PULL: f32 = 50.0;
/// Renju has twice the worths to fit, and a forbidden point can stay for a whole game.
const RENJU_WORTH_PULL: f32 = 400.0;
const PROMISE_PULL: f32 = 4.0;

/// A position that was searched, to learn from.
///
/// ```
/// use dawnstone::gomoku::{Lesson, Position, Rule, Weights};
///
/// let position = Position::parse("h8 h9", Rule::Freestyle, 15)?;
/// let lessons = Vec::from_iter(Lesson::new(&position, &[], 0.9, Some("i9".parse()?)));
/// let (before, after) = (Weights::untrained(), Weights::untrained().fit(Rule::Freestyle, &lessons, 5));
/// assert!(after.losses(&lessons)[1] < before.losses(&lessons)[1]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Lesson {
    /// The numbers that add up to the evaluation, each with how many times it counts.
    worths: Vec<(u16, i16)>,
    chance: f32,
    /// The numbers that add up to each move's promise, the best move first.
    moves: Vec<[u16; 4]>,
}

/// Stands for a number that is always zero.
const NOTHING: u16 = NUMBERS as u16;

impl Lesson {
    /// The lesson that the side to move has this `chance` of winning, from 0 to 1, and should play
    /// `best`. `played` is the moves that led here. There is none where fours settle the next move,
    /// since the search does not evaluate such a position.
    pub fn new(position: &Position, played: &[Point], chance: f32, best: Option<Point>) -> Option<Lesson> {
        let weights = Weights::built_in(position.rule());
        dispatch!(Tier::active(), |simd| {
            let mut board = Board::new(simd, position, &weights);
            board.recent = [1, 2].map(|age| played.len().checked_sub(age).map(|index| played[index]));
            Lesson::from_board(&mut board, chance, best)
        })
    }

    fn from_board<S: Backend>(board: &mut Board<S>, chance: f32, best: Option<Point>) -> Option<Lesson> {
        let (mover, limits) = (board.turn(), Limits::default());
        let budget = Budget::new(&limits);
        let has_four = board.count(mover, Threat::Five) + board.count(!mover, Threat::Five) > 0;
        if has_four
            || board.position.outcome().is_some()
            || board.quick_fours(&mut budget.meter()).ok()?.is_some()
        {
            return None;
        }
        let danger = board.danger(&mut budget.meter()).ok()?;
        let number = |color: Color, point, column| match board.pattern(color, point).index() {
            0 => NOTHING,
            pattern => ((color as usize * Pattern::COUNT + pattern) * COLUMNS + column) as u16,
        };

        let (situation, lively) = (board.situation(), board.lively_points());
        let mut terms: Vec<_> = lively.iter().map(|point| (number(mover, point, 2 * situation), 1)).collect();
        terms.extend(lively.iter().map(|point| (number(!mover, point, 2 * situation + 1), -1)));
        terms.push(((TEMPO_START + mover as usize * SITUATIONS + situation) as u16, 1));
        terms.retain(|term| term.0 != NOTHING);
        terms.sort_unstable();
        let worths =
            terms.chunk_by(|a, b| a == b).map(|run| (run[0].0, run[0].1 * run.len() as i16)).collect();

        let column = PROMISE_COLUMN + 2 * usize::from(danger.is_some());
        let points = danger.map_or(lively, |danger| danger.defences);
        let near = |age: usize, point| {
            let number = board.recent[age].and_then(|origin| nearby_number(age, origin, point));
            number.map_or(NOTHING, |number| number as u16)
        };
        let promise = |point| {
            [number(mover, point, column), number(!mover, point, column + 1), near(0, point), near(1, point)]
        };
        let moves = best.filter(|&best| points.contains(best)).map_or(Vec::new(), |best| {
            let others = points.iter().filter(|&point| point != best && !board.is_forbidden(point));
            std::iter::once(best).chain(others).map(promise).collect()
        });
        Some(Lesson { worths, chance, moves })
    }

    /// Adds the slopes of the two losses to `slopes`, and returns the losses.
    fn teach(&self, numbers: &[f32], slopes: &mut [f32]) -> [f32; 2] {
        let odds: f32 =
            self.worths.iter().map(|&(number, times)| numbers[usize::from(number)] * f32::from(times)).sum();
        let chance = 1.0 / (1.0 + (-odds).exp());
        for &(number, times) in &self.worths {
            slopes[usize::from(number)] += (chance - self.chance) * f32::from(times);
        }

        let odds =
            |terms: &[u16; 4]| terms.iter().map(|&number| numbers[usize::from(number)]).sum::<f32>().exp();
        let odds: Vec<f32> = self.moves.iter().map(odds).collect();
        let total: f32 = odds.iter().sum();
        for (index, (terms, odds)) in self.moves.iter().zip(&odds).enumerate() {
            for &number in terms {
                slopes[usize::from(number)] += odds / total - f32::from(index == 0);
            }
        }
        [(chance - self.chance).powi(2), odds.first().map_or(0.0, |best| (total / best).ln())]
    }
}

fn is_promise(number: usize) -> bool {
    number >= NEARBY_START || (number < TEMPO_START && number % COLUMNS >= PROMISE_COLUMN)
}

/// For each number of a file, the factors that it is the sum of; and how many factors there are.
fn factors(rule: Rule) -> (Vec<Vec<usize>>, usize) {
    let patterns: Vec<_> = Pattern::all().collect();
    let mut known = HashMap::new();
    let mut factor = |name: (usize, usize, Vec<Shape>)| {
        let fresh = known.len();
        *known.entry(name).or_insert(fresh)
    };
    // The colours are alike except in Renju.
    let colors = if rule == Rule::Renju { 2 } else { 1 };
    let sums = (0..NUMBERS).map(|number| {
        if number >= NEARBY_START {
            return vec![factor((0, number, Vec::new()))];
        }
        if number >= TEMPO_START {
            // The worth of the move is large, and more factors let it grow faster.
            let tempo = TEMPO_START + (number - TEMPO_START) % (colors * SITUATIONS);
            return vec![factor((0, tempo, Vec::new())); 4];
        }
        let (row, column) = (number / COLUMNS, number % COLUMNS);
        let (color, shapes) = (row / Pattern::COUNT % colors, patterns[row % Pattern::COUNT]);
        // Its own column, and one for the columns that differ from it only in situation.
        let columns = [column, COLUMNS + column % 2 + 2 * usize::from(is_promise(number))];
        let present = shapes.iter().filter(|&&shape| shape != Shape::Nothing);
        let parts = present.map(|&shape| vec![shape]).chain([2, 3, 4].map(|best| shapes[..best].to_vec()));
        parts.flat_map(|part| columns.map(|column| (color, column, part.clone()))).map(&mut factor).collect()
    });
    (sums.collect(), known.len())
}

impl Weights {
    /// These weights, moved to fit `lessons` from games of `rule`, in `passes` passes over them.
    #[must_use]
    pub fn fit(&self, rule: Rule, lessons: &[Lesson], passes: usize) -> Weights {
        let (sums, count) = factors(rule);
        let worth_pull = if rule == Rule::Renju { RENJU_WORTH_PULL } else { WORTH_PULL };
        let start = self.log_odds();
        let add_up = |factors: &[Factor]| -> Vec<f32> {
            let change = |sum: &Vec<usize>| sum.iter().map(|&factor| factors[factor].value).sum::<f32>();
            start.iter().zip(&sums).map(|(start, sum)| start + change(sum)).chain([0.0]).collect()
        };
        let mut factors = vec![Factor::default(); count];
        let mut order: Vec<&Lesson> = lessons.iter().collect();
        let (mut step, steps) = (0, passes * lessons.len().div_ceil(BATCH));
        for pass in 0..passes {
            order.shuffle(&mut stream(0, pass as u64));
            for batch in order.chunks(BATCH) {
                let (numbers, mut slopes) = (add_up(&factors), vec![0.0; NUMBERS + 1]);
                for lesson in batch {
                    lesson.teach(&numbers, &mut slopes);
                }
                for (number, sum) in sums.iter().enumerate().filter(|&(number, _)| slopes[number] != 0.0) {
                    for &factor in sum {
                        factors[factor].slope += slopes[number];
                        factors[factor].is_promise = is_promise(number);
                    }
                }
                let (share, pace) =
                    (batch.len() as f32 / lessons.len() as f32, 1.0 - step as f32 / steps as f32);
                factors.iter_mut().for_each(|factor| factor.descend(worth_pull, share, pace));
                step += 1;
            }
        }
        let numbers = add_up(&factors).into_iter().take(NUMBERS).enumerate();
        Weights::from_numbers(numbers.map(|(number, odds)| (odds * unit(number)).round() as i16).collect())
    }

    /// How far these weights are from `lessons`: the mean squared error of the chance of winning, and the
    /// mean cross-entropy of the best move.
    pub fn losses(&self, lessons: &[Lesson]) -> [f32; 2] {
        let (numbers, mut slopes) = (self.log_odds(), vec![0.0; NUMBERS + 1]);
        let losses = lessons.iter().map(|lesson| lesson.teach(&numbers, &mut slopes));
        let [worth, promise] = losses.fold([0.0; 2], |sum, loss| [sum[0] + loss[0], sum[1] + loss[1]]);
        [
            worth / lessons.len() as f32,
            promise / lessons.iter().filter(|lesson| !lesson.moves.is_empty()).count() as f32,
        ]
    }

    /// The numbers, and a zero for [`NOTHING`].
    fn log_odds(&self) -> Vec<f32> {
        let numbers = self.0.numbers.iter().enumerate();
        numbers.map(|(number, &score)| f32::from(score) / unit(number)).chain([0.0]).collect()
    }
}

fn unit(number: usize) -> f32 {
    if is_promise(number) { PROMISE_UNIT } else { WORTH_UNIT }
}

/// One parameter, with what Adam keeps for it.
#[derive(Clone, Copy, Default)]
struct Factor {
    value: f32,
    slope: f32,
    mean: f32,
    square: f32,
    is_promise: bool,
}

impl Factor {
    /// One step, after a batch that was this `share` of the lessons.
    fn descend(&mut self, worth_pull: f32, share: f32, pace: f32) {
        let (rate, pull) =
            if self.is_promise { (PROMISE_RATE, PROMISE_PULL) } else { (WORTH_RATE, worth_pull) };
        let slope = std::mem::take(&mut self.slope) + pull * share * self.value;
        self.mean += 0.1 * (slope - self.mean);
        self.square += 0.01 * (slope * slope - self.square);
        self.value -= rate * pace * self.mean / (self.square.sqrt() + 0.1);
    }
}
