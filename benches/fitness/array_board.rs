//! A baseline for Gomoku's fitness games: the same player on an array board. For each move that it tries or plays, it scores again
//! only the empty points on the lines through that move, and reads each one's shapes from a table.

use rand::{Rng, RngExt};
use serde::Deserialize;

const SIZE: usize = 15;
/// Four cells of wall lie around the board.
const WALL: usize = 4;
const STRIDE: usize = SIZE + WALL;
const CELLS: usize = STRIDE * (SIZE + 2 * WALL) + 2 * WALL;
const STEPS: [isize; 4] = [1, STRIDE as isize, STRIDE as isize + 1, STRIDE as isize - 1];
const NEIGHBOURS: [isize; 8] = [-4, -3, -2, -1, 1, 2, 3, 4];
const EMPTY: u8 = 2;
const OFF: u8 = 3;
const FIVE: usize = 7;
const SHORTLIST: usize = 6;

fn cell(row: usize, column: usize) -> usize {
    (row + WALL) * STRIDE + column + WALL
}

/// What each pattern of four shapes is worth in each of the four tables, and each point by its place.
pub struct Player {
    by_pattern: [Vec<i32>; 4],
    by_cell: [i32; CELLS],
}

impl Player {
    pub fn new(text: &str) -> Player {
        #[derive(Deserialize)]
        struct File {
            attack: Vec<Vec<i32>>,
            defence: Vec<Vec<i32>>,
            mine: Vec<Vec<i32>>,
            theirs: Vec<Vec<i32>>,
            edge: Vec<i32>,
        }
        let File { attack, defence, mine, theirs, edge } = toml::from_str(text).unwrap();
        let worth = |pairs: &[Vec<i32>], pattern: usize| -> i32 {
            let shapes = [0, 3, 6, 9].map(|shift| pattern >> shift & 7);
            let pair = |(a, b): (usize, usize)| pairs[shapes[a].max(shapes[b])][shapes[a].min(shapes[b])];
            [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)].into_iter().map(pair).sum()
        };
        let by_pattern: [Vec<i32>; 4] = [attack, defence, mine, theirs]
            .map(|pairs| (0..4096).map(|pattern| worth(&pairs, pattern)).collect());
        let mut by_cell = [0; CELLS];
        for (row, column) in (0..SIZE * SIZE).map(|point| (point / SIZE, point % SIZE)) {
            by_cell[cell(row, column)] = edge[row.min(column).min(SIZE - 1 - row.max(column)).min(5)];
        }
        Player { by_pattern, by_cell }
    }

    fn worth(&self, point: usize, own: usize, other: usize) -> i32 {
        self.by_cell[point] + self.by_pattern[0][own] + self.by_pattern[1][other]
    }

    fn value(&self, patterns: [usize; 2], color: usize) -> i32 {
        self.by_pattern[2][patterns[color]] + self.by_pattern[3][patterns[1 - color]]
    }
}

/// The shape that a stone of `color` makes in the middle of `line`.
fn shape(line: [u8; 9], color: u8) -> u8 {
    let stones = |first: usize| {
        let window = &line[first..first + 5];
        let is_free = window.iter().all(|&cell| cell == color || cell == EMPTY);
        if is_free { 1 + window.iter().filter(|&&cell| cell == color).count() } else { 0 }
    };
    let makes = |count| (0..5).any(|first| stones(first) == count);
    let makes_open = |count| {
        (0..4).any(|first| line[first] == EMPTY && stones(first) == count && stones(first + 1) == count)
    };
    let completes_four =
        |gap: usize| (0..5).any(|first| stones(first) == 4 && (first..first + 5).contains(&gap));
    let two_fours = (0..9).filter(|&gap| gap != 4 && line[gap] == EMPTY && completes_four(gap)).count() > 1;
    let shapes = [true, makes(2), makes_open(2), makes(3), makes_open(3), makes(4), two_fours, makes(5)];
    shapes.iter().rposition(|&is_made| is_made).unwrap() as u8
}

/// Each colour's shape, by the eight neighbours on a line.
pub fn shape_table() -> Vec<[u8; 2]> {
    let line = |index: usize| {
        [7, 6, 5, 4, 8, 3, 2, 1, 0].map(|place| ((index | usize::from(EMPTY) << 16) >> (2 * place) & 3) as u8)
    };
    (0..1 << 16).map(|index| [0, 1].map(|color| shape(line(index), color))).collect()
}

/// Gives `each` the empty points on the lines through `point`, with their patterns as the `cells` now make them.
#[inline(always)]
fn for_each_near(
    (cells, shapes): (&[u8; CELLS], &[[u8; 2]]),
    patterns: &mut [[usize; 2]; CELLS],
    point: usize,
    mut each: impl FnMut(usize, &mut [usize; 2], [usize; 2]),
) {
    for (direction, step) in STEPS.into_iter().enumerate() {
        for distance in NEIGHBOURS {
            let near = point.wrapping_add_signed(distance * step);
            if cells[near] != EMPTY {
                continue;
            }
            let seen = |distance: isize| usize::from(cells[near.wrapping_add_signed(distance * step)]);
            let index = NEIGHBOURS.into_iter().fold(0, |index, distance| index << 2 | seen(distance));
            let mut new = patterns[near];
            for (pattern, shape) in new.iter_mut().zip(shapes[index]) {
                *pattern = *pattern & !(7 << (3 * direction)) | usize::from(shape) << (3 * direction);
            }
            each(near, &mut patterns[near], new);
        }
    }
}

/// The points that are worth most, each after its worth, from the highest down.
fn shortlist(worths: &[i32; CELLS]) -> [(i32, usize); SHORTLIST] {
    let mut best = [(i32::MIN, 0); SHORTLIST];
    for (point, &worth) in worths.iter().enumerate().take(cell(SIZE, 0)).skip(cell(0, 0)) {
        let mut place = SHORTLIST - 1;
        if worth > best[place].0 {
            while place > 0 && worth > best[place - 1].0 {
                best[place] = best[place - 1];
                place -= 1;
            }
            best[place] = (worth, point);
        }
    }
    best
}

/// Plays from the centre stone, with one move in ten random. Gives the number of moves.
pub fn game(players: &[Player; 2], shapes: &[[u8; 2]], rng: &mut impl Rng) -> usize {
    let mut cells = [OFF; CELLS];
    let mut patterns = [[0; 2]; CELLS];
    let mut worths = [[i32::MIN; CELLS]; 2];
    for point in (0..SIZE * SIZE).map(|point| cell(point / SIZE, point % SIZE)) {
        cells[point] = EMPTY;
        for side in 0..2 {
            worths[side][point] = players[side].worth(point, 0, 0);
        }
    }
    let has_five = |pattern: usize| (0..4).any(|direction| pattern >> (3 * direction) & 7 == FIVE);
    let mut point = cell(SIZE / 2, SIZE / 2);
    for ply in 0..SIZE * SIZE {
        let mover = ply % 2;
        let player = &players[mover];
        if ply > 0 && rng.random_ratio(1, 10) {
            while cells[point] != EMPTY {
                point = cell(rng.random_range(0..SIZE), rng.random_range(0..SIZE));
            }
        } else if ply > 0 {
            let shortlist = shortlist(&worths[mover]);
            point = shortlist[0].1;
            let is_forced = patterns[point].into_iter().any(has_five);
            let mut highest = i32::MIN;
            for (worth, tried) in shortlist.into_iter().filter(|&(worth, _)| !is_forced && worth > i32::MIN) {
                let mut score = worth - player.value(patterns[tried], mover);
                cells[tried] = mover as u8;
                for_each_near((&cells, shapes), &mut patterns, tried, |_, old, new| {
                    score += player.value(new, mover) - player.value(*old, mover);
                });
                cells[tried] = EMPTY;
                if score > highest {
                    (highest, point) = (score, tried);
                }
            }
        }
        if has_five(patterns[point][mover]) {
            return ply + 1;
        }
        cells[point] = mover as u8;
        (worths[0][point], worths[1][point]) = (i32::MIN, i32::MIN);
        for_each_near((&cells, shapes), &mut patterns, point, |near, old, new| {
            *old = new;
            for side in 0..2 {
                worths[side][near] = players[side].worth(near, new[side], new[1 - side]);
            }
        });
    }
    SIZE * SIZE
}
