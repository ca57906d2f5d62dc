//! Moving the network toward its lessons.
//!
//! The value is fitted by logistic regression to each position's chance of winning, and the promises by softmax
//! regression to its best move.

use super::adam::Learned;
use super::features::{Features, Field, MOST_FEATURE, Met, NONE, STEPS, place};
use super::head::Thought;
use super::lanes::{add, add_products, add_times, rectify, total, update};
use super::lessons::Lesson;
use super::model::Model;
use crate::gomoku::Point;
use crate::gomoku::network::layout::*;
use crate::search::Stop;
use crate::simd::{Tier, dispatch};

const BATCH: usize = 512;
/// The steps grow over a round's first batches, while Adam gets to know the slopes.
const WARM_UP: f32 = 50.0;
/// How much the best move counts beside the value.
const MOVE_WEIGHT: f32 = 0.2;
/// A move that is rightly thought less likely than this teaches too little to be worth the time.
const NEGLIGIBLE: f32 = 0.002;

/// Mean cross-entropies in nats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Losses {
    /// Less the entropy of the labels.
    pub value: f64,
    pub policy: f64,
}

/// Learns from `lessons` in order, at a pace that goes from the first of `paces` to the second. Returns their losses,
/// each from before it was learned, or `None` if `stop` is raised.
pub fn fit(
    tier: Tier,
    models: &mut [Model],
    lessons: &[&Lesson],
    paces: [f32; 2],
    stop: &Stop,
) -> Option<Losses> {
    let mut pupil = Pupil { models, field: Field::new(), met: Met::new(), moves: Vec::new() };
    let mut sums = Losses::default();
    for (number, batch) in lessons.chunks(BATCH).enumerate() {
        let pace = paces[0] + (paces[1] - paces[0]) * (number * BATCH) as f32 / lessons.len() as f32;
        dispatch!(tier, |_simd| {
            for lesson in batch {
                pupil.study(lesson, &mut sums);
            }
            pupil.descend(pace * f32::min(1.0, (number + 1) as f32 / WARM_UP));
        });
        if stop.is_raised() {
            return None;
        }
    }
    let mean = |sum, count: usize| sum / count.max(1) as f64;
    let with_moves = lessons.iter().filter(|lesson| lesson.best.is_some()).count();
    Some(Losses { value: mean(sums.value, lessons.len()), policy: mean(sums.policy, with_moves) })
}

struct Pupil<'a> {
    models: &'a mut [Model],
    field: Field,
    met: Met,
    /// Each move of the lesson in hand, with its odds.
    moves: Vec<(Point, f32)>,
}

impl Pupil<'_> {
    /// Adds to the slopes of all the numbers that the lesson's losses depend on.
    #[inline(always)]
    fn study(&mut self, lesson: &Lesson, losses: &mut Losses) {
        self.field.look(lesson.game.size, lesson.moves(), self.models, &mut self.met);
        let view = (lesson.outlook.situation.mover as usize).min(self.models.len() - 1);
        let thought = Thought::new(&self.models[view].head, self.field.inputs(), &lesson.outlook);
        let mut of_weights = NONE;
        if let Some(best) = lesson.best {
            losses.policy +=
                f64::from(self.study_moves(lesson, best, view, &thought.weights, &mut of_weights));
        }
        let chance = 1.0 / (1.0 + (-thought.odds).exp());
        let surprise = |share: f32, guess: f32| share * ((share + 1e-6) / (guess + 1e-6)).ln();
        losses.value +=
            f64::from(surprise(lesson.chance, chance) + surprise(1.0 - lesson.chance, 1.0 - chance));
        let of_inputs = thought.back(&mut self.models[view].head, chance - lesson.chance, of_weights);
        self.field.back(&of_inputs, &mut self.met);
    }

    #[inline(always)]
    fn study_moves(
        &mut self,
        lesson: &Lesson,
        best: Point,
        view: usize,
        weights: &Features,
        of_weights: &mut Features,
    ) -> f32 {
        let (head, recent) = (&mut self.models[view].head, lesson.recent());
        let mut highest = f32::MIN;
        self.moves.clear();
        for point in lesson.outlook.moves.iter() {
            let nearby = |age: usize| head[NEARBY + age].values()[nearness(recent[age], point)];
            let odds = promise(&self.field, &self.met, point, weights) + nearby(0) + nearby(1);
            highest = highest.max(odds);
            self.moves.push((point, odds));
        }
        self.moves.iter_mut().for_each(|(_, odds)| *odds = (*odds - highest).max(-30.0).exp());
        let (all, mut loss) = (self.moves.iter().map(|&(_, odds)| odds).sum::<f32>(), 0.0);
        for &(point, odds) in &self.moves {
            if point == best {
                loss = (all / odds).ln();
            } else if odds < NEGLIGIBLE * all {
                continue;
            }
            let slope = MOVE_WEIGHT * (odds / all - f32::from(point == best));
            for (row, earlier) in head[NEARBY..].iter_mut().map(Learned::slopes).zip(recent) {
                row[nearness(earlier, point)] += slope;
            }
            add_times(of_weights, slope, &self.field.cells[place(point)].features);
            back(&mut self.field, &mut self.met, point, weights, slope);
        }
        loss
    }

    #[inline(always)]
    fn descend(&mut self, pace: f32) {
        for (view, model) in self.models.iter_mut().enumerate() {
            let lines = self.met.names.iter().zip(&self.met.lines);
            model.descend(lines.filter(|(name, _)| name.0 == view).map(|(name, line)| (name.1, line)), pace);
        }
        self.met.clear();
    }
}

#[inline(always)]
fn neighbours(point: Point, step: isize) -> [usize; 2 * GATE_REACH as usize] {
    let at = |steps: isize| place(point).wrapping_add_signed(steps * step);
    [at(-3), at(-2), at(-1), at(1), at(2), at(3)]
}

/// What a gate sees.
#[inline(always)]
fn along(field: &Field, point: Point, step: isize) -> Features {
    let mut sums = NONE;
    for place in neighbours(point, step) {
        add(&mut sums, &field.cells[place].features);
    }
    rectify(&mut sums, MOST_FEATURE);
    sums
}

#[inline(always)]
fn gates(numbers: &[f32; LINE_NUMBERS]) -> &Features {
    numbers.last_chunk().expect("a line ends with its gates")
}

#[inline(always)]
fn promise(field: &Field, met: &Met, point: Point, weights: &Features) -> f32 {
    let (cell, mut products) = (&field.cells[place(point)], NONE);
    let Some([lines, _]) = cell.lines else { return 0.0 };
    add_products(&mut products, &cell.features, weights);
    for (line, step) in lines.into_iter().zip(STEPS) {
        add_products(&mut products, &along(field, point, step), gates(&met.lines[usize::from(line)].values));
    }
    total(&products)
}

/// Takes the `slope` of a move's [`promise`] back to the features and the gates.
#[inline(always)]
fn back(field: &mut Field, met: &mut Met, point: Point, weights: &Features, slope: f32) {
    let Some([lines, _]) = field.cells[place(point)].lines else { return };
    add_times(&mut field.cells[place(point)].slopes, slope, weights);
    for (line, step) in lines.into_iter().zip(STEPS) {
        let (line, seen) = (&mut met.lines[usize::from(line)], along(field, point, step));
        let mut of_seen = *gates(&line.values);
        update(&mut of_seen, &seen, |gate, seen| if seen < MOST_FEATURE { slope * gate } else { 0.0 });
        add_times(line.slopes.last_chunk_mut().expect("a line ends with its gates"), slope, &seen);
        for place in neighbours(point, step) {
            add(&mut field.cells[place].slopes, &of_seen);
        }
    }
}
