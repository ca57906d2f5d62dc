//! VCT by its definition, on a board of up to 8×8: every move of both sides is tried.

use std::collections::HashMap;

use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Position, Rule};

use crate::gomoku::plain::{At, DIRECTIONS, Grid, at};

/// The search gives up once it knows so many positions.
const MAX_POSITIONS: usize = 20_000;

/// The attacker's stones and the defender's, one bit for each point.
type Stones = [u64; 2];

pub struct Exhaustive {
    colors: [Color; 2],
    empty: Grid,
    rule: Rule,
    board: u64,
    /// Each run of five points, and the points at its two ends.
    windows: Vec<(u64, u64)>,
    /// By the stones and whether only fours may be played.
    known: HashMap<(Stones, bool), bool>,
}

fn bit((column, row): At) -> u64 {
    1 << (8 * row + column)
}

fn bits(set: u64) -> impl Iterator<Item = u64> {
    std::iter::successors(Some(set), |set| Some(set & set.wrapping_sub(1)))
        .take_while(|&set| set != 0)
        .map(|set| set & set.wrapping_neg())
}

fn place(bit: u64) -> At {
    (bit.ilog2() as i32 % 8, bit.ilog2() as i32 / 8)
}

impl Exhaustive {
    /// Whether the side to move wins by threats, unless that takes too long to find out.
    pub fn wins(position: &Position) -> Option<bool> {
        let (rule, size) = (position.rule(), i32::from(position.size()));
        let on_board = |&(column, row): &At| (0..size).contains(&column) && (0..size).contains(&row);
        let empty = Grid::of(&Position::new(rule, position.size()).unwrap());
        let mut windows = Vec::new();
        for (column, row) in empty.empties() {
            for (across, up) in DIRECTIONS {
                let set = |steps: &[i32]| {
                    steps
                        .iter()
                        .map(|steps| (column + steps * across, row + steps * up))
                        .filter(on_board)
                        .map(bit)
                        .sum::<u64>()
                };
                windows.push((set(&[0, 1, 2, 3, 4]), set(&[-1, 5])));
            }
        }
        windows.retain(|(window, _)| window.count_ones() == 5);
        let colors = [position.turn(), !position.turn()];
        let stones = colors.map(|side| {
            position.stones().filter(|&(_, color)| color == side).map(|(point, _)| bit(at(point))).sum()
        });
        let board = empty.empties().into_iter().map(bit).sum();
        Exhaustive { colors, empty, rule, board, windows, known: HashMap::new() }.attack(stones, false)
    }

    /// The points on which one side makes five.
    fn fives(&self, stones: Stones, side: usize) -> u64 {
        let is_exact = self.rule == Rule::Standard || self.is_restricted(side);
        let mut fives = 0;
        for &(window, ends) in &self.windows {
            let gaps = window & !stones[side];
            if gaps.is_power_of_two() && !(is_exact && ends & stones[side] != 0) {
                fives |= gaps & !stones[1 - side];
            }
        }
        fives
    }

    fn is_restricted(&self, side: usize) -> bool {
        (self.rule, self.colors[side]) == (Rule::Renju, Color::Black)
    }

    fn forbids(&self, stones: Stones, side: usize, point: u64) -> bool {
        self.is_restricted(side) && {
            let mut grid = self.empty.clone();
            for (stones, color) in stones.into_iter().zip(self.colors) {
                bits(stones).for_each(|stone| grid.set(place(stone), Some(color)));
            }
            grid.forbids(place(point), Color::Black)
        }
    }

    fn attack(&mut self, stones @ [own, other]: Stones, only_fours: bool) -> Option<bool> {
        if self.fives(stones, 0) != 0 {
            return Some(true);
        }
        if let Some(&wins) = self.known.get(&(stones, only_fours)) {
            return Some(wins);
        }
        let mut wins = !only_fours && self.attack(stones, true)?;
        for point in bits(self.board & !own & !other) {
            let after = [own | point, other];
            wins = wins
                || (self.threatens(after, only_fours)?
                    && !self.forbids(stones, 0, point)
                    && self.loses(after, only_fours)?);
        }
        self.known.insert((stones, only_fours), wins);
        (self.known.len() < MAX_POSITIONS).then_some(wins)
    }

    /// Whether the attacker has a four, or could win by fours if the defender passed.
    fn threatens(&mut self, stones: Stones, only_fours: bool) -> Option<bool> {
        let threatens = self.fives(stones, 0) != 0 || (!only_fours && self.attack(stones, true)?);
        Some(threatens && self.fives(stones, 1) == 0)
    }

    fn loses(&mut self, stones @ [own, other]: Stones, only_fours: bool) -> Option<bool> {
        for reply in bits(self.board & !own & !other) {
            if !self.attack([own, other | reply], only_fours)? && !self.forbids(stones, 1, reply) {
                return Some(false);
            }
        }
        Some(true)
    }
}
