//! Move ordering: the TT move first, then the rest by policy logit, history heuristic and killer move.

use smallvec::SmallVec;

use super::MAX_PLY;
use super::node::Node;
use super::parameters::*;
use crate::game::Color;
use crate::gomoku::board::Board;
use crate::gomoku::point::{INDICES, Point, PointSet};
use crate::gomoku::vcf::VcfThreat;
use crate::simd::Backend;

/// The bound on a history score, in either direction.
const HISTORY_LIMIT: i32 = 1 << 13;

/// The history heuristic and the killer moves: which moves have caused beta cutoffs in this search.
pub struct History {
    /// By colour and point.
    scores: [[i16; INDICES]; 2],
    killers: [Option<Point>; MAX_PLY],
}

impl History {
    pub fn new() -> Self {
        Self { scores: [[0; INDICES]; 2], killers: [None; MAX_PLY] }
    }

    /// Gives a bonus to `best`, which caused a beta cutoff, and a malus to the other moves in `searched`.
    #[inline(always)]
    pub fn update(&mut self, mover: Color, ply: usize, depth: i32, best: Point, searched: &[Point]) {
        self.killers[ply] = Some(best);
        let bonus = (history_bonus() * depth / PLY).min(HISTORY_LIMIT / 4);
        for &point in searched {
            let history = &mut self.scores[mover as usize][point.index()];
            // History gravity: the nearer a score is to its limit, the less it grows.
            let change = if point == best { bonus } else { -bonus };
            *history += (change - i32::from(*history) * bonus / HISTORY_LIMIT) as i16;
        }
    }
}

/// Which of a node's moves come next.
#[derive(Clone, Copy)]
enum Stage {
    TtMove,
    /// The defences if the opponent threatens a VCF, and otherwise the points that make or block something.
    Candidates,
    /// All the rest, which only a proof needs.
    Idle,
    Done,
}

/// A staged move picker, which gives a node's moves from the highest ordering score down. Few are ever taken, so they
/// are not sorted: each is found by a pass over them all, which the compiler vectorises.
pub struct MovePicker<'a> {
    node: Node,
    tt_move: Option<Point>,
    threat: Option<&'a VcfThreat>,
    stage: Stage,
    /// Each move's ordering score, with its point's index in the low bits to make it unique.
    keys: SmallVec<[i32; 256]>,
    last_key: i32,
    top_score: Option<i32>,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new(node: Node, tt_move: Option<Point>, threat: Option<&'a VcfThreat>) -> Self {
        let stage = if tt_move.is_some() { Stage::TtMove } else { Stage::Candidates };
        Self { node, tt_move, threat, stage, keys: SmallVec::new(), last_key: i32::MAX, top_score: None }
    }

    /// The next move, and its gap to the highest ordering score. `all_lose` says whether every move so far has lost.
    #[inline(always)]
    pub fn next<S: Backend>(
        &mut self,
        board: &mut Board<S>,
        history: &History,
        all_lose: bool,
    ) -> Option<(Point, i32)> {
        loop {
            while let Some(key) = self.next_key() {
                let point = Point::from_index(key as usize);
                let score = key >> INDICES.ilog2();
                let gap = *self.top_score.get_or_insert(score) - score;
                if Some(point) != self.tt_move {
                    return Some((point, gap));
                }
            }
            let points = match self.stage {
                Stage::TtMove => {
                    self.stage = Stage::Candidates;
                    return Some((self.tt_move?, 0));
                }
                Stage::Candidates => match self.threat {
                    Some(threat) => {
                        self.stage = Stage::Done;
                        threat.defences
                    }
                    None => {
                        self.stage = Stage::Idle;
                        board.candidate_points()
                    }
                },
                Stage::Idle if all_lose => {
                    self.stage = Stage::Done;
                    board.position.stones.empties() - board.candidate_points()
                }
                Stage::Idle | Stage::Done => return None,
            };
            self.score_moves(&points, board, history);
        }
    }

    #[inline(always)]
    fn score_moves<S: Backend>(&mut self, points: &PointSet, board: &mut Board<S>, history: &History) {
        let policy = board.policy(self.threat.is_some());
        let history_scores = &history.scores[board.turn() as usize];
        let killer = history.killers[self.node.ply as usize];
        self.last_key = i32::MAX;
        self.keys.clear();
        // The padding lets `next_key` read whole vectors.
        self.keys.extend(std::iter::repeat_n(i32::MIN, points.len().next_multiple_of(8)));
        for (key, point) in self.keys.iter_mut().zip(points.iter()) {
            let history_bonus =
                (i32::from(history_scores[point.index()]) * history_weight()) >> HISTORY_LIMIT.ilog2();
            let killer_bonus = i32::from(Some(point) == killer) * killer_bonus();
            let score = board.policy_logit(&policy, point) + history_bonus + killer_bonus;
            *key = score * INDICES as i32 + point.index() as i32;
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
