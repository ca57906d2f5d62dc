//! The sliding-tile puzzle, solved with the public API alone.
//!
//! Give it 4, 9 or 16 tiles, row by row, with 0 for the gap. They are solved when the gap comes first and
//! the rest are in order.

use dawnstone::statespace::{Limits, Problem, Report, a_star, greedy_best_first, ida_star};

/// Four bits for each cell, and the two things that a step would otherwise have to work out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    cells: u64,
    gap: u32,
    distance: u32,
}

/// The puzzle.
pub struct Tiles {
    start: Board,
    neighbours: Vec<Vec<u32>>,
    /// How many rows and columns lie between two cells. A tile's home is the cell with its number.
    apart: [[u32; 16]; 16],
}

impl Tiles {
    /// The puzzle that begins with these tiles, if it can be solved.
    pub fn new(tiles: &[u32]) -> Result<Tiles, &'static str> {
        let (count, side) = (tiles.len() as u32, tiles.len().isqrt().max(1));
        if ![4, 9, 16].contains(&count) || !(0..count).all(|tile| tiles.contains(&tile)) {
            return Err("expected each number from 0 to 3, 8 or 15 once");
        }
        let between = |a: usize, b: usize| (a / side).abs_diff(b / side) + (a % side).abs_diff(b % side);
        let apart = std::array::from_fn(|a| std::array::from_fn(|b| between(a, b) as u32));
        let beside = |row: &[u32; 16]| (0..count).filter(|&cell| row[cell as usize] == 1).collect();
        let mut start = Board { cells: 0, gap: 0, distance: 0 };
        for (cell, &tile) in tiles.iter().enumerate() {
            start.cells |= u64::from(tile) << (4 * cell);
            match tile {
                0 => start.gap = cell as u32,
                _ => start.distance += apart[tile as usize][cell],
            }
        }
        // Each step swaps two cells and moves the gap by one, so the two parities stay in step.
        let swaps: usize =
            (0..tiles.len()).map(|i| tiles[..i].iter().filter(|&&t| t > tiles[i]).count()).sum();
        if swaps % 2 != between(0, start.gap as usize) % 2 {
            return Err("these tiles cannot be solved");
        }
        Ok(Tiles { start, neighbours: apart.iter().map(beside).collect(), apart })
    }

    /// Each board that is one step from `board`.
    pub fn slides(&self, board: Board) -> impl Iterator<Item = (Board, u32)> {
        self.neighbours[board.gap as usize].iter().map(move |&from| {
            let tile = board.cells >> (4 * from) & 15;
            let cells = board.cells ^ tile << (4 * from) ^ tile << (4 * board.gap);
            let from_home = &self.apart[tile as usize];
            let distance = board.distance + from_home[board.gap as usize] - from_home[from as usize];
            (Board { cells, gap: from, distance }, 1)
        })
    }
}

impl Problem for Tiles {
    type State = Board;
    type Cost = u32;

    fn start(&self) -> Board {
        self.start
    }

    fn transitions(&self, board: &Board) -> impl IntoIterator<Item = (Board, u32)> {
        self.slides(*board)
    }

    fn is_goal(&self, board: &Board) -> bool {
        board.distance == 0
    }

    /// Every tile must at least walk home.
    fn estimate(&self, board: &Board) -> u32 {
        board.distance
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let given: Vec<u32> = std::env::args().skip(1).map(|tile| tile.parse()).collect::<Result<_, _>>()?;
    let puzzle = Tiles::new(if given.is_empty() { &[8, 7, 6, 0, 4, 1, 2, 5, 3] } else { &given })?;
    let limits = Limits::default();
    let methods = [("greedy", greedy_best_first as fn(_, _) -> _), ("A*", a_star), ("IDA*", ida_star)];
    for (name, method) in methods {
        let report: Report<Board, u32> = method(&puzzle, &limits);
        match report.plan {
            Ok(plan) => {
                let moved = |pair: &[Board]| pair[0].cells >> (4 * pair[1].gap) & 15;
                let tiles: Vec<u64> = plan.states.windows(2).map(moved).collect();
                println!("{name}: {} steps, {} expanded: {tiles:?}", plan.cost, report.expanded);
            }
            Err(failure) => println!("{name}: {failure}"),
        }
    }
    Ok(())
}
