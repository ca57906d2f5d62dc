//! The network in floating point, as it learns.

use std::array::from_fn;

use rand::RngExt;

use super::adam::{Learned, Stride};
use super::kinship::KINSHIP;
use super::lanes::add;
use crate::game::stream;
use crate::gomoku::network::View;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::sight::LINES;
use crate::gomoku::{Network, Rule};

const HEAD: Stride = Stride { rate: 0.006, decay: 0.03, floor: 0.001 };
const SHARED_FACTOR: Stride = Stride { rate: 0.002, decay: 0.03, floor: 0.01 };
/// A line keeps little to itself, unless it is common.
const OWN_FACTOR: Stride = Stride { decay: 1.0, ..SHARED_FACTOR };

/// The integer that stands for 1.0 in each of a line's numbers.
const LINE_UNITS: [f32; LINE_NUMBERS] = {
    let (mut units, mut lane) = ([GATE_UNIT as f32; LINE_NUMBERS], 0);
    while lane < FEATURES {
        (units[lane], lane) = (FEATURE_UNIT as f32, lane + 1);
    }
    units
};

/// One [`View`].
#[derive(Clone)]
pub struct Model {
    /// What the factors are added to.
    pub start: View,
    pub factors: Vec<Learned<LINE_NUMBERS>>,
    pub head: Vec<Learned<HIDDEN>>,
}

/// A line's numbers for the length of a batch, and their slopes.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Line {
    pub values: [f32; LINE_NUMBERS],
    pub slopes: [f32; LINE_NUMBERS],
}

impl Model {
    pub fn of(view: &View) -> Model {
        let head = view.head.map(|row| Learned::new(row.map(|number| f32::from(number) / UNIT as f32)));
        let factors = vec![Learned::new([0.0; LINE_NUMBERS]); KINSHIP.factors];
        Model { start: view.clone(), factors, head: head.into() }
    }

    pub fn random(seed: u64) -> Model {
        let bare = from_fn(|lane| if lane < FEATURES { BARE_FEATURE } else { 0 });
        let mut model = Model::of(&View { lines: vec![bare; LINES], head: [[0; HIDDEN]; HEAD_ROWS] });
        let mut rng = stream(seed, u64::MAX);
        let mut within = |most: f32| most * rng.random_range(-1.0..1.0);
        for factor in &mut model.factors[LINES..] {
            *factor = Learned::new(from_fn(|_| within(0.03)));
        }
        for (number, row) in model.head.iter_mut().enumerate() {
            let most = match number {
                FIRST_LAYER..POLICY_LAYER => 0.35,
                POLICY_BIASES..=VALUE => 0.2,
                _ => 0.02,
            };
            *row = Learned::new(from_fn(|_| within(most)));
        }
        model
    }

    /// The integers of a line.
    #[inline(always)]
    fn integers(&self, line: usize) -> [f32; LINE_NUMBERS] {
        /// Adding this and taking it away again rounds to an integer.
        const ROUNDER: f32 = (3 << 22) as f32;
        let mut sums = [0.0; LINE_NUMBERS];
        for &factor in &KINSHIP.of[line] {
            add(&mut sums, self.factors[usize::from(factor)].values());
        }
        for ((sum, unit), &start) in sums.iter_mut().zip(LINE_UNITS).zip(&self.start.lines[line]) {
            *sum = (*sum * unit + f32::from(start) + ROUNDER - ROUNDER).clamp(-127.0, 127.0);
        }
        sums
    }

    /// A line as the search will have it: rounded, so that the rest of the network learns to allow for that.
    #[inline(always)]
    pub fn line(&self, line: usize) -> Line {
        let mut values = self.integers(line);
        values.iter_mut().zip(LINE_UNITS).for_each(|(value, unit)| *value *= unit.recip());
        Line { values, slopes: [0.0; LINE_NUMBERS] }
    }

    /// Ends a batch that met these `lines`. `pace` is from 0 to 1.
    #[inline(always)]
    pub fn descend<'a>(&mut self, lines: impl Iterator<Item = (usize, &'a Line)>, pace: f32) {
        let paced = |stride: Stride| Stride { rate: stride.rate * pace, ..stride };
        let mut met = vec![false; self.factors.len()];
        for (number, line) in lines {
            for &factor in &KINSHIP.of[number] {
                add(self.factors[usize::from(factor)].slopes(), &line.slopes);
                met[usize::from(factor)] = true;
            }
        }
        for (number, factor) in self.factors.iter_mut().enumerate() {
            if met[number] {
                factor.descend(paced(if number < LINES { OWN_FACTOR } else { SHARED_FACTOR }));
            }
        }
        for row in &mut self.head {
            row.descend(paced(HEAD));
        }
    }

    fn view(&self) -> View {
        View {
            lines: (0..LINES).map(|line| self.integers(line).map(|integer| integer as i8)).collect(),
            head: from_fn(|row| self.head[row].values().map(|number| (number * UNIT as f32).round() as i16)),
        }
    }
}

pub fn network(models: &[Model], rule: Rule, origin: String) -> Network {
    Network::new(rule, models.iter().map(Model::view).collect(), origin)
}
