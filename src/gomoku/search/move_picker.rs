//! Move ordering: the TT move first, then the policy's shortlist by logit, history heuristic and killer move.

use super::moves::Rank;
use super::node::Node;
use super::{MAX_PLY, Searcher};
use crate::game::Color;
use crate::gomoku::board::Board;
use crate::gomoku::network::{Evaluation, SHORTLIST_LENGTH, UNLIKELY_GAP};
use crate::gomoku::parameters::*;
use crate::gomoku::point::{INDICES, Point, PointSet};
use crate::gomoku::tables::Choice;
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
enum Stage {
    TtMove(Point),
    Shortlist,
    /// All the others, which only a proof needs.
    Rest(PointSet),
}

/// A staged move picker, which gives a node's moves from the highest ordering score down. Few are ever taken, so they
/// are not sorted: each is found by a pass over them all, which the compiler vectorises.
pub struct MovePicker<'a> {
    node: Node,
    tt_move: Option<Point>,
    threat: Option<&'a VcfThreat>,
    stage: Stage,
    /// The ordering score of each move on the shortlist, with its point's index in the low bits to make it unique.
    keys: [i32; SHORTLIST_LENGTH.next_multiple_of(8)],
    /// How many of those are used, in whole vectors.
    listed: usize,
    last_key: i32,
    top_score: Option<i32>,
    /// How many moves it has given.
    given: usize,
    /// The policy's [`surprisal`](crate::gomoku::network::Shortlist::surprisal).
    pub surprisal: i32,
}

impl<'a> MovePicker<'a> {
    #[inline(always)]
    pub fn new<S: Backend>(
        searcher: &mut Searcher<S>,
        node: Node,
        evaluation: Option<&Evaluation>,
        tt_move: Option<Point>,
        threat: Option<&'a VcfThreat>,
    ) -> Self {
        let Searcher { board, tables, history, .. } = searcher;
        let points = match threat {
            Some(threat) => threat.defences,
            None => match board.likely_points() {
                likely if likely.len() >= likely_min_count() as usize => likely,
                _ => board.candidate_points(),
            },
        };
        let choice = Choice { points: &points, salt: 0, threatened: threat.is_some() };
        let shortlist = tables.shortlist(board, evaluation, &choice);
        let history_scores = &history.scores[board.turn() as usize];
        let killer = history.killers[node.ply as usize];
        let mut keys = [i32::MIN; _];
        let mut listed: usize = 0;
        for (key, (point, gap)) in keys.iter_mut().zip(shortlist.moves()) {
            let history_bonus =
                (i32::from(history_scores[point.index()]) * history_weight()) >> HISTORY_LIMIT.ilog2();
            let killer_bonus = i32::from(Some(point) == killer) * killer_bonus();
            let score = history_bonus + killer_bonus - gap;
            *key =
                if points.contains(point) { score * INDICES as i32 + point.index() as i32 } else { i32::MIN };
            listed += 1;
        }
        Self {
            node,
            tt_move,
            threat,
            stage: tt_move.map_or(Stage::Shortlist, Stage::TtMove),
            keys,
            listed: listed.next_multiple_of(8),
            last_key: i32::MAX,
            top_score: None,
            given: 0,
            surprisal: shortlist.surprisal(),
        }
    }

    /// The next legal move, unless late move pruning or policy pruning ends them. Neither does while `all_lose`, which
    /// says that every move so far has lost.
    #[inline(always)]
    pub fn next<S: Backend>(&mut self, board: &Board<S>, all_lose: bool) -> Option<(Point, Rank)> {
        let max_gap = policy_pruning_base() + policy_pruning_slope() * self.node.depth / PLY;
        while all_lose || self.given < self.node.lmp_count() {
            let (point, gap) = self.next_point(board, all_lose)?;
            if !all_lose && gap > max_gap {
                break;
            }
            if !board.is_forbidden(point) {
                self.given += 1;
                return Some((point, Rank { index: self.given - 1, gap }));
            }
        }
        None
    }

    /// The next point, and its gap to the highest ordering score.
    #[inline(always)]
    fn next_point<S: Backend>(&mut self, board: &Board<S>, all_lose: bool) -> Option<(Point, i32)> {
        loop {
            let (point, gap) = match &mut self.stage {
                &mut Stage::TtMove(point) => {
                    self.stage = Stage::Shortlist;
                    return Some((point, 0));
                }
                Stage::Shortlist => {
                    let Some(key) = self.next_key() else {
                        if !all_lose {
                            return None;
                        }
                        self.stage = Stage::Rest(self.unlisted(board));
                        continue;
                    };
                    let score = key >> INDICES.ilog2();
                    (Point::from_index(key as usize), *self.top_score.get_or_insert(score) - score)
                }
                Stage::Rest(points) if all_lose => (points.pop()?, UNLIKELY_GAP),
                Stage::Rest(_) => return None,
            };
            if Some(point) != self.tt_move {
                return Some((point, gap));
            }
        }
    }

    /// The moves that are not on the shortlist: the other defences if the opponent threatens a VCF, and otherwise all.
    #[cold]
    fn unlisted<S: Backend>(&self, board: &Board<S>) -> PointSet {
        let listed =
            self.keys.iter().filter(|&&key| key != i32::MIN).map(|&key| Point::from_index(key as usize));
        self.threat.map_or_else(|| board.position.stones.empties(), |threat| threat.defences)
            - listed.collect()
    }

    /// The highest key below the last.
    #[inline(always)]
    fn next_key(&mut self) -> Option<i32> {
        let mut highest = [i32::MIN; 8];
        for keys in self.keys[..self.listed].as_chunks::<8>().0 {
            for (highest, &key) in highest.iter_mut().zip(keys) {
                *highest = (*highest).max(if key < self.last_key { key } else { i32::MIN });
            }
        }
        self.last_key = highest.into_iter().fold(i32::MIN, i32::max);
        (self.last_key != i32::MIN).then_some(self.last_key)
    }
}
