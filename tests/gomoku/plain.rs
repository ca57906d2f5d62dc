//! The rules as they are written, on an array.

use dawnstone::game::{Color, Game};
use dawnstone::gomoku::{Point, Position, Rule};

pub type At = (i32, i32);
pub const DIRECTIONS: [At; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

#[derive(Clone)]
pub struct Grid {
    cells: [[Option<Color>; 22]; 22],
    size: i32,
    rule: Rule,
}

pub fn at(point: Point) -> At {
    (point.column().into(), point.row().into())
}

fn step((x, y): At, (dx, dy): At, steps: i32) -> At {
    (x + dx * steps, y + dy * steps)
}

impl Grid {
    pub fn of(position: &Position) -> Grid {
        let mut grid = Grid { cells: [[None; 22]; 22], size: position.size().into(), rule: position.rule() };
        position.stones().for_each(|(point, color)| grid.set(at(point), Some(color)));
        grid
    }

    /// `None` off the board.
    fn get(&self, (x, y): At) -> Option<Option<Color>> {
        ((0..self.size).contains(&x) && (0..self.size).contains(&y))
            .then(|| self.cells[x as usize][y as usize])
    }

    pub fn set(&mut self, (x, y): At, stone: Option<Color>) {
        self.cells[x as usize][y as usize] = stone;
    }

    fn with<T>(&mut self, at: At, color: Color, look: impl FnOnce(&mut Grid) -> T) -> T {
        self.set(at, Some(color));
        let seen = look(self);
        self.set(at, None);
        seen
    }

    pub fn empties(&self) -> Vec<At> {
        let all = (0..self.size).flat_map(|y| (0..self.size).map(move |x| (x, y)));
        all.filter(|&at| self.get(at) == Some(None)).collect()
    }

    /// How many stones of `color` follow `at` in one direction.
    fn run(&self, at: At, direction: At, color: Color) -> i32 {
        (1..).take_while(|&steps| self.get(step(at, direction, steps)) == Some(Some(color))).count() as i32
    }

    /// The length of the row that a stone on `at` would be in.
    fn row(&self, at: At, (dx, dy): At, color: Color) -> i32 {
        1 + self.run(at, (dx, dy), color) + self.run(at, (-dx, -dy), color)
    }

    fn wins_along(&self, at: At, direction: At, color: Color) -> bool {
        let exact = self.rule == Rule::Standard || (self.rule, color) == (Rule::Renju, Color::Black);
        let length = self.row(at, direction, color);
        length == 5 || (length > 5 && !exact)
    }

    pub fn makes_five(&self, at: At, color: Color) -> bool {
        DIRECTIONS.iter().any(|&direction| self.wins_along(at, direction, color))
    }

    /// The steps to the points that would bring the row through the black stone on `at` to five.
    fn completions(&self, at: At, (dx, dy): At) -> Vec<i32> {
        let ends = [1 + self.run(at, (dx, dy), Color::Black), -1 - self.run(at, (-dx, -dy), Color::Black)];
        let completes = |end| self.get(end) == Some(None) && self.wins_along(end, (dx, dy), Color::Black);
        ends.into_iter().filter(|&steps| completes(step(at, (dx, dy), steps))).collect()
    }

    fn is_open_four(&self, at: At, direction: At) -> bool {
        matches!(self.completions(at, direction)[..], [ahead, behind] if ahead - behind == 5)
    }

    fn is_open_three(&mut self, at: At, direction: At) -> bool {
        (-3..=3).map(|steps| step(at, direction, steps)).any(|next| {
            self.get(next) == Some(None)
                && !self.is_open_four(at, direction)
                && self.with(next, Color::Black, |grid| grid.is_open_four(at, direction))
                && !self.makes_five(next, Color::Black)
                && !self.forbids(next, Color::Black)
        })
    }

    pub fn forbids(&mut self, at: At, color: Color) -> bool {
        if (self.rule, color) != (Rule::Renju, Color::Black) || self.makes_five(at, color) {
            return false;
        }
        self.with(at, color, |grid| {
            let fours = |direction| {
                grid.completions(at, direction).len() - usize::from(grid.is_open_four(at, direction))
            };
            DIRECTIONS.iter().any(|&direction| grid.row(at, direction, color) > 5)
                || DIRECTIONS.into_iter().map(fours).sum::<usize>() > 1
                || DIRECTIONS.iter().filter(|&&direction| grid.is_open_three(at, direction)).count() > 1
        })
    }

    pub fn fives(&self, color: Color) -> Vec<At> {
        self.empties().into_iter().filter(|&at| self.makes_five(at, color)).collect()
    }

    /// Whether `attacker`, to move, wins by fours: every move is tried.
    pub fn wins_by_fours(&mut self, attacker: Color) -> bool {
        if !self.fives(attacker).is_empty() {
            return true;
        }
        let blocks = self.fives(!attacker);
        self.empties().into_iter().filter(|at| blocks.iter().all(|block| block == at)).any(|four| {
            let has_three = |&&direction: &&At| {
                (-4..=4)
                    .filter(|&steps| self.get(step(four, direction, steps)) == Some(Some(attacker)))
                    .count()
                    >= 3
            };
            let directions: Vec<At> = DIRECTIONS.iter().filter(has_three).copied().collect();
            let line = directions
                .iter()
                .flat_map(|&direction| (-4..=4).map(move |steps| step(four, direction, steps)));
            let fives: Vec<At> = self.with(four, attacker, |grid| {
                line.filter(|&at| grid.get(at) == Some(None) && grid.makes_five(at, attacker)).collect()
            });
            !fives.is_empty()
                && !self.forbids(four, attacker)
                && self.with(four, attacker, |grid| {
                    grid.forbids(fives[0], !attacker)
                        || grid.with(fives[0], !attacker, |grid| grid.wins_by_fours(attacker))
                })
        })
    }
}

/// The points on which the side to move, and the other side, would make five.
pub fn fives(position: &Position) -> [Vec<At>; 2] {
    [position.turn(), !position.turn()].map(|color| Grid::of(position).fives(color))
}
