//! The features of a board's points and their sums, forward and back.

use bytemuck::{cast, cast_mut, cast_ref};

use super::head::MOST;
use super::lanes::{add, add_products, mask, rectify};
use super::model::{Line, Model};
use crate::game::Color;
use crate::gomoku::network::layout::*;
use crate::gomoku::network::sight::{LINES, Scene, line};
use crate::gomoku::{Point, Position};

/// The mover's features, then the other side's.
pub type Features = [f32; 2 * FEATURES];
pub const NONE: Features = [0.0; 2 * FEATURES];
/// The most that a feature's integer holds.
pub const MOST_FEATURE: f32 = 127.0 / FEATURE_UNIT as f32;

/// The points lie in rows of this length, with room between them for the neighbours that are off the board.
const ROW: usize = Position::MAX_SIZE as usize + GATE_REACH as usize;
pub const STEPS: [isize; 4] = [1, ROW as isize, ROW as isize + 1, 1 - ROW as isize];
const MARGIN: usize = GATE_REACH as usize * (ROW + 1);
const PLACES: usize = ROW * ROW + 2 * MARGIN;

#[inline(always)]
pub fn place(point: Point) -> usize {
    MARGIN + usize::from(point.row()) * ROW + usize::from(point.column())
}

/// The lines that a batch has met, in the order that it met them.
pub struct Met {
    pub lines: Vec<Line>,
    /// Each one's view and number.
    pub names: Vec<(usize, usize)>,
    /// By view and number.
    indices: [Vec<Option<u16>>; 2],
}

impl Met {
    pub fn new() -> Met {
        Met { lines: Vec::new(), names: Vec::new(), indices: [vec![None; LINES], vec![None; LINES]] }
    }

    #[inline(always)]
    fn index(&mut self, models: &[Model], color: Color, sight: u16) -> u16 {
        let (view, number) = ((color as usize).min(models.len() - 1), line(color, sight));
        if let Some(index) = self.indices[view][number] {
            return index;
        }
        self.lines.push(models[view].line(number));
        self.names.push((view, number));
        *self.indices[view][number].insert(self.names.len() as u16 - 1)
    }

    pub fn clear(&mut self) {
        self.lines.clear();
        self.names.drain(..).for_each(|(view, number)| self.indices[view][number] = None);
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Cell {
    pub features: Features,
    pub slopes: Features,
    /// Where the mover's four lines are in [`Met`], and the other side's. None, if no stone is in sight.
    pub lines: Option<[[u16; 4]; 2]>,
}

const BARE: Cell = Cell { features: NONE, slopes: NONE, lines: None };

/// One position. It is used again for the next.
pub struct Field {
    pub cells: Vec<Cell>,
    /// The empty points that have a stone in sight.
    seeing: Vec<Point>,
    size: u8,
    blocks: Vec<Features>,
}

impl Field {
    pub fn new() -> Field {
        Field { cells: vec![BARE; PLACES], seeing: Vec::new(), size: 0, blocks: Vec::new() }
    }

    /// Finds the features of the position after `moves`, which black began.
    #[inline(always)]
    pub fn look(&mut self, size: u8, moves: &[Point], models: &[Model], met: &mut Met) {
        for point in self.seeing.drain(..) {
            (self.cells[place(point)].features, self.cells[place(point)].lines) = (NONE, None);
        }
        let (mut scene, mut taken, mut mover) = (Scene::EMPTY, [false; PLACES], Color::Black);
        for &point in moves {
            scene.add(point, mover);
            (taken[place(point)], mover) = (true, !mover);
        }
        self.size = size;
        self.blocks.clear();
        self.blocks.resize(blocks_across(size).pow(2), NONE);
        for point in (0..size).flat_map(|row| (0..size).filter_map(move |column| Point::new(column, row))) {
            if taken[place(point)] || !scene.shows_a_stone(point) {
                continue;
            }
            let (sights, mut lines, mut sums) =
                (scene.sights(point, size), [[0; 4]; 2], [[0.0; FEATURES]; 2]);
            for (side, color) in [mover, !mover].into_iter().enumerate() {
                for (direction, index) in lines[side].iter_mut().enumerate() {
                    *index = met.index(models, color, sights.along(direction));
                    add(&mut sums[side], &cast_ref::<_, [_; 3]>(&met.lines[usize::from(*index)].values)[0]);
                }
            }
            let mut features: Features = cast(sums);
            rectify(&mut features, MOST_FEATURE);
            add(&mut self.blocks[block(point, size)], &features);
            self.cells[place(point)] = Cell { features, slopes: NONE, lines: Some(lines) };
            self.seeing.push(point);
        }
    }

    /// The four blocks of each area.
    #[inline(always)]
    fn areas(&self) -> impl Iterator<Item = [usize; 4]> + use<> {
        let across = blocks_across(self.size);
        let firsts = (0..across - 1).flat_map(move |row| row * across..(row + 1) * across - 1);
        firsts.map(move |first| [first, first + 1, first + across, first + across + 1])
    }

    #[inline(always)]
    fn sum(&self, blocks: impl IntoIterator<Item = usize>) -> Features {
        let mut sums = NONE;
        for block in blocks {
            add(&mut sums, &self.blocks[block]);
        }
        sums
    }

    /// The inputs of the head.
    #[inline(always)]
    pub fn inputs(&self) -> [f32; INPUTS] {
        let (sums, mut squares, mut inputs) = (self.sum(0..self.blocks.len()), NONE, [0.0; INPUTS]);
        for area in self.areas() {
            let sums = self.sum(area);
            add_products(&mut squares, &sums, &sums);
        }
        for lane in 0..2 * FEATURES {
            inputs[sum_input(lane)] = sums[lane] * SCALE;
            inputs[square_input(lane)] += squares[lane] * SCALE * SCALE;
        }
        rectify(&mut inputs, MOST);
        inputs
    }

    /// Takes the slopes of the `inputs`, with those that the cells already have, back to the lines.
    #[inline(always)]
    pub fn back(&mut self, inputs: &[f32; INPUTS], met: &mut Met) {
        let (mut of_sums, mut of_squares) = (NONE, NONE);
        for lane in 0..2 * FEATURES {
            of_sums[lane] = inputs[sum_input(lane)] * SCALE;
            of_squares[lane] = inputs[square_input(lane)] * 2.0 * SCALE * SCALE;
        }
        let mut of_blocks = vec![of_sums; self.blocks.len()];
        for area in self.areas() {
            let sums = self.sum(area);
            for block in area {
                add_products(&mut of_blocks[block], &of_squares, &sums);
            }
        }
        for &point in &self.seeing {
            let Cell { features, mut slopes, lines } = self.cells[place(point)];
            add(&mut slopes, &of_blocks[block(point, self.size)]);
            mask(&mut slopes, &features, MOST_FEATURE);
            for (lines, slopes) in lines.unwrap_or_default().iter().zip(cast_ref::<_, [_; 2]>(&slopes)) {
                for &index in lines {
                    let line = &mut met.lines[usize::from(index)];
                    add::<FEATURES>(&mut cast_mut::<_, [_; 3]>(&mut line.slopes)[0], slopes);
                }
            }
        }
    }
}

const SCALE: f32 = 1.0 / INPUT_DIVISOR as f32;

/// Each colour has its sums and then its squares.
const fn sum_input(lane: usize) -> usize {
    lane / FEATURES * (INPUTS / 2) + lane % FEATURES
}

const fn square_input(lane: usize) -> usize {
    lane / FEATURES * (INPUTS / 2) + FEATURES + lane % FEATURES / 2
}
