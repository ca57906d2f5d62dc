//! The top of the search: the root's moves, and one iteration over them.

use std::cmp::Reverse;

use super::Searcher;
use super::moves::Rank;
use super::node::Node;
use super::parameters::{ASPIRATION, IDLE_GAP, PLY, ROOT_MOVES};
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{INFINITE, WON, loss_in, win_in};
use crate::search::{Budget, Halted, Limits};
use crate::simd::Backend;

/// A move at the root, with what the last search of it found.
#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    pub score: i32,
    pub line: Vec<Point>,
    /// How much less promising it looked than the most promising.
    gap: i32,
}

/// The root's moves. The first `lines` are the best so far, even if an iteration was halted.
#[derive(Clone)]
pub struct Root {
    moves: Vec<RootMove>,
    lines: usize,
    threatened: bool,
}

impl Root {
    /// Orders `points`, which must be legal and not none, so that the first is sound with no search at all.
    pub fn new<S: Backend>(board: &mut Board<S>, points: &[Point], lines: usize) -> Root {
        let (mover, size, limits) = (board.turn(), board.position.size(), Limits::default());
        let budget = Budget::new(&limits);
        let outlook = board.outlook(&mut budget.meter());
        let has_four = board.count(mover, Threat::Five) + board.count(!mover, Threat::Five) > 0;
        let chain = if has_four { None } else { board.quick_fours(&mut budget.meter()).ok().flatten() };
        let winning_four = chain.and_then(|chain| chain.moves().next());
        let threatened = outlook.as_ref().is_some_and(|outlook| outlook.threatened);
        let (policy, evaluation) = (board.policy(threatened), board.evaluate());
        // The network has only learned to compare the moves that a search chooses among.
        let is_idle = |point| outlook.as_ref().is_some_and(|outlook| !outlook.moves.contains(point));
        let unsearched = |&point: &Point| {
            let score = if board.makes(mover, point, Threat::Five) { win_in(1) } else { evaluation };
            let gap = IDLE_GAP * i32::from(is_idle(point)) - board.promise(&policy, point);
            RootMove { point, score, line: vec![point], gap }
        };
        let mut moves: Vec<_> = points.iter().map(unsearched).collect();
        let least = moves.iter().map(|mv| mv.gap).min().unwrap_or(0);
        moves.iter_mut().for_each(|mv| mv.gap -= least);
        moves.sort_by_cached_key(|&RootMove { point, gap, .. }| {
            let fives = [mover, !mover].map(|color| board.makes(color, point, Threat::Five));
            let off_center = [point.column(), point.row()].map(|at| u32::from(at.abs_diff(size / 2)).pow(2));
            (Reverse(fives), Some(point) != winning_four, gap, off_center[0] + off_center[1])
        });
        let lines = lines.clamp(1, moves.len());
        // On an empty board nothing tells the points apart, and the centre has the most room.
        if board.position.stones().next().is_none() {
            moves.truncate(lines);
        }
        Root { moves, lines, threatened }
    }

    /// Orders the moves up to `line` by their scores.
    fn rank(&mut self, line: usize) {
        self.moves[..=line].sort_by_key(|mv| Reverse(mv.score));
    }

    pub fn best(&self) -> &[RootMove] {
        &self.moves[..self.lines]
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// Searches the root `plies` deep.
    pub fn iterate(&mut self, root: &mut Root, plies: u32) -> Result<(), Halted> {
        for line in 0..root.lines {
            self.aspire(root, line, plies as i32 * PLY)?;
            root.rank(line);
        }
        Ok(())
    }

    /// Finds the best of the moves from `line` on, in a window that widens until it holds the score.
    fn aspire(&mut self, root: &mut Root, line: usize, depth: i32) -> Result<(), Halted> {
        let (expected, mut width) = (root.moves[line].score, ASPIRATION);
        let narrow = depth >= 4 * PLY && expected.abs() < WON;
        let (mut alpha, mut beta) =
            if narrow { (expected - width, expected + width) } else { (-INFINITE, INFINITE) };
        loop {
            let node = Node { alpha, beta, depth, ply: 0, cut: false };
            let score = self.board.simd.enter(
                #[inline(always)]
                || self.search_root(node, &mut root.moves[line..], root.threatened),
            )?;
            width = if score.abs() >= WON { INFINITE } else { 2 * width };
            if score <= alpha {
                alpha = (score - width).max(-INFINITE);
            } else if score >= beta {
                beta = (score + width).min(INFINITE);
            } else {
                return Ok(());
            }
        }
    }

    /// Brings each move that raises alpha to the front.
    #[inline(always)]
    fn search_root(
        &mut self,
        mut node: Node,
        moves: &mut [RootMove],
        threatened: bool,
    ) -> Result<i32, Halted> {
        let (mut best, floor) = (-INFINITE, node.alpha);
        for earlier in 0..moves.len() {
            let RootMove { point, gap, .. } = moves[earlier];
            if best > -WON && earlier >= ROOT_MOVES + node.most_moves() {
                break;
            }
            self.lines[1].clear();
            let score = if self.board.makes(self.board.turn(), point, Threat::Five) {
                win_in(1)
            } else if self.board.is_forbidden(point) {
                loss_in(1)
            } else {
                let depth = node.depth - self.cost(point, threatened);
                self.try_move(node, point, depth, Rank { earlier, gap })?
            };
            if score > best.max(floor) {
                moves[earlier].score = score;
                // A search that fails high has no line, so the best move keeps its last.
                if earlier > 0 || score < node.beta || score >= WON {
                    moves[earlier].line = [&[point], &self.lines[1][..]].concat();
                }
                moves[..=earlier].rotate_right(1);
                if score >= node.beta {
                    return Ok(score);
                }
                node.alpha = score.min(node.beta - 2);
            }
            best = best.max(score);
        }
        Ok(best)
    }
}
