//! The order in which moves are tried.

use smallvec::SmallVec;

use super::MAX_PLY;
use super::node::Node;
use super::parameters::*;
use crate::game::Color;
use crate::gomoku::board::Board;
use crate::gomoku::point::{INDICES, Point, PointSet};
use crate::gomoku::vcf::Danger;
use crate::simd::Backend;

const HISTORY_LIMIT: i32 = 1 << 13;

/// Which moves have caused cuts in this search.
pub struct History {
    points: [[i16; INDICES]; 2],
    killers: [Option<Point>; MAX_PLY],
}

impl History {
    pub fn new() -> Self {
        Self { points: [[0; INDICES]; 2], killers: [None; MAX_PLY] }
    }

    /// Notes that `best` caused a cut where the moves in `tried` had not.
    #[inline(always)]
    pub fn reward(&mut self, mover: Color, ply: usize, depth: i32, best: Point, tried: &[Point]) {
        self.killers[ply] = Some(best);
        let bonus = (HISTORY_BONUS * depth / PLY).min(HISTORY_LIMIT / 4);
        for &point in tried {
            let history = &mut self.points[mover as usize][point.index()];
            // The nearer a history is to its limit, the less it grows.
            let change = if point == best { bonus } else { -bonus };
            *history += (change - i32::from(*history) * bonus / HISTORY_LIMIT) as i16;
        }
    }
}

/// Which of a node's moves come next.
#[derive(Clone, Copy)]
enum Stage {
    /// The table's move.
    First,
    /// The defences if there is a danger, and otherwise the points that make or block something.
    Likely,
    /// All the rest, which only a proof needs.
    Idle,
    Done,
}

/// A node's moves, from the most promising down. Few are ever taken, so they are not sorted: each is
/// found by a pass over them all, which the compiler vectorises.
pub struct Picker<'a> {
    node: Node,
    first: Option<Point>,
    danger: Option<&'a Danger>,
    stage: Stage,
    /// Each move's promise, with its point's index in the low bits to make it unique.
    keys: SmallVec<[i32; 256]>,
    last_key: i32,
    top_promise: Option<i32>,
}

impl<'a> Picker<'a> {
    #[inline(always)]
    pub fn new(node: Node, first: Option<Point>, danger: Option<&'a Danger>) -> Self {
        let stage = if first.is_some() { Stage::First } else { Stage::Likely };
        Self { node, first, danger, stage, keys: SmallVec::new(), last_key: i32::MAX, top_promise: None }
    }

    /// The next move, and how much less promising it is than the most promising. `lost` says whether
    /// every move so far has lost.
    #[inline(always)]
    pub fn next<S: Backend>(
        &mut self,
        board: &mut Board<S>,
        history: &History,
        lost: bool,
    ) -> Option<(Point, i32)> {
        loop {
            while let Some(key) = self.next_key() {
                let (point, promise) = (Point::from_index(key as usize), key >> INDICES.ilog2());
                let gap = *self.top_promise.get_or_insert(promise) - promise;
                if Some(point) != self.first {
                    return Some((point, gap));
                }
            }
            let points;
            (points, self.stage) = match (self.stage, self.danger) {
                (Stage::First, _) => {
                    self.stage = Stage::Likely;
                    return Some((self.first?, 0));
                }
                (Stage::Likely, Some(danger)) => (danger.defences, Stage::Done),
                (Stage::Likely, None) => (board.lively_points(), Stage::Idle),
                (Stage::Idle, _) if lost => {
                    (board.position.stones.empties() - board.lively_points(), Stage::Done)
                }
                _ => return None,
            };
            self.rate(&points, board, history);
        }
    }

    #[inline(always)]
    fn rate<S: Backend>(&mut self, points: &PointSet, board: &mut Board<S>, history: &History) {
        let policy = board.policy(self.danger.is_some());
        let (cuts, killer) =
            (&history.points[board.turn() as usize], history.killers[self.node.ply as usize]);
        self.last_key = i32::MAX;
        self.keys.clear();
        self.keys.extend(std::iter::repeat_n(i32::MIN, points.len().next_multiple_of(8)));
        for (key, point) in self.keys.iter_mut().zip(points.iter()) {
            let learned = (i32::from(cuts[point.index()]) * HISTORY_WEIGHT) >> HISTORY_LIMIT.ilog2();
            let promise =
                board.promise(&policy, point) + learned + i32::from(Some(point) == killer) * KILLER_BONUS;
            *key = promise * INDICES as i32 + point.index() as i32;
        }
    }

    /// The highest key below the last.
    #[inline(always)]
    fn next_key(&mut self) -> Option<i32> {
        let mut highest = [i32::MIN; 8];
        for keys in self.keys.as_chunks::<8>().0 {
            for (highest, &key) in highest.iter_mut().zip(keys) {
                *highest = (*highest).max(if key < self.last_key { key } else { i32::MIN });
            }
        }
        self.last_key = highest.into_iter().fold(i32::MIN, i32::max);
        (self.last_key != i32::MIN).then_some(self.last_key)
    }
}
