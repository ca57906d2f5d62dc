//! A network's numbers, laid out for the search.

use bytemuck::{Pod, Zeroable, cast};

use super::View;
use super::layout::{FEATURES, FIRST_BIASES, HEAD_ROWS, HIDDEN};
use super::sight::{SIGHTS, line};
use crate::game::Color;

/// A number for each feature of a point: black's, then white's.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [i8; 2 * FEATURES]);

impl Row {
    pub const ZERO: Row = Row([0; _]);

    /// The row whose numbers are `own` for `color`, and `other` for the other side.
    #[inline(always)]
    pub fn of(color: Color, own: [i8; FEATURES], other: [i8; FEATURES]) -> Row {
        cast(if color == Color::Black { [own, other] } else { [other, own] })
    }
}

/// A row for each sight. The length is a power of two, which spares the bounds check.
pub struct Rows(Box<[Row; SIGHTS.next_power_of_two()]>);

impl Rows {
    fn new(row: impl Fn(u16) -> Row) -> Rows {
        let mut rows: Box<[Row; SIGHTS.next_power_of_two()]> = bytemuck::zeroed_box();
        rows.iter_mut().zip(0..SIGHTS as u16).for_each(|(place, sight)| *place = row(sight));
        Rows(rows)
    }

    #[inline(always)]
    pub fn get(&self, sight: u16) -> &Row {
        &self.0[usize::from(sight) % self.0.len()]
    }
}

#[repr(C, align(64))]
pub struct Head {
    /// The layers' rows, with each two woven together, since one instruction takes two inputs.
    pub woven: [[[i16; 16]; HIDDEN / 8]; FIRST_BIASES / 2],
    pub rows: [[i16; HIDDEN]; HEAD_ROWS],
}

impl Head {
    fn new(rows: [[i16; HIDDEN]; HEAD_ROWS]) -> Head {
        let weave = |pair: usize| -> [[i16; 2]; HIDDEN] {
            std::array::from_fn(|unit| [rows[2 * pair][unit], rows[2 * pair + 1][unit]])
        };
        Head { woven: std::array::from_fn(|pair| cast(weave(pair))), rows }
    }
}

pub struct Tables {
    pub features: Rows,
    /// By the side to move.
    pub gates: [Rows; 2],
    /// One for each view, so that colours which share a view share its place in the cache too.
    heads: Vec<Head>,
}

impl Tables {
    pub fn new(views: [&View; 2]) -> Tables {
        let numbers = |color: Color, sight| -> [[i8; FEATURES]; 3] {
            cast(views[color as usize].lines[line(color, sight)])
        };
        let gates = |mover| {
            Rows::new(|sight| {
                let [_, own, other] = numbers(mover, sight);
                Row::of(mover, own, other)
            })
        };
        let shared = usize::from(std::ptr::eq(views[0], views[1]));
        Tables {
            features: Rows::new(|sight| {
                cast([numbers(Color::Black, sight)[0], numbers(Color::White, sight)[0]])
            }),
            gates: [gates(Color::Black), gates(Color::White)],
            heads: views[shared..].iter().map(|view| Head::new(view.head)).collect(),
        }
    }

    #[inline(always)]
    pub fn head(&self, mover: Color) -> &Head {
        &self.heads[(mover as usize).min(self.heads.len() - 1)]
    }
}
