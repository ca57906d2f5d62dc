//! The root: its moves, and one iteration of iterative deepening over them, with aspiration windows and MultiPV.

use std::cmp::Reverse;

use super::Searcher;
use super::moves::Rank;
use super::node::Node;
use super::parameters::*;
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::pattern::Threat;
use crate::gomoku::score::{INFINITY, WON, loss_in, win_in};
use crate::search::{Budget, Halted, Limits};
use crate::simd::{Backend, enter};

/// A move at the root, with what the last search of it found.
#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    pub score: i32,
    pub pv: Vec<Point>,
    /// How far its ordering score lies below the highest.
    gap: i32,
}

/// The root's moves. The first `multi_pv` are the best so far, even if an iteration was halted.
#[derive(Clone)]
pub struct Root {
    moves: Vec<RootMove>,
    multi_pv: usize,
    /// Whether the opponent threatens a VCF.
    threatened: bool,
}

impl Root {
    /// Orders `points`, of which there must be at least one, all legal. The first is then sound with no search at all.
    pub fn new<S: Backend>(board: &mut Board<S>, points: &[Point], multi_pv: usize) -> Root {
        let mover = board.turn();
        let no_limits = Limits::default();
        let budget = Budget::new(&no_limits);
        let context = board.policy_context(&mut budget.meter());
        let threatened = context.as_ref().is_some_and(|context| context.threatened);

        let has_four = board.count(mover, Threat::Five) + board.count(!mover, Threat::Five) > 0;
        let mut vcf_move = None;
        if !has_four && let Ok(Some(vcf)) = board.quick_vcf(&mut budget.meter()) {
            vcf_move = vcf.moves().next();
        }

        let policy = board.policy(threatened);
        let evaluation = board.evaluate();
        let mut moves = Vec::with_capacity(points.len());
        for &point in points {
            let score = if board.makes(mover, point, Threat::Five) { win_in(1) } else { evaluation };
            // The policy head has only learned to compare the moves that a search chooses among.
            let is_idle = context.as_ref().is_some_and(|context| !context.moves.contains(point));
            let gap = root_idle_penalty() * i32::from(is_idle) - board.policy_logit(&policy, point);
            moves.push(RootMove { point, score, pv: vec![point], gap });
        }
        let least_gap = moves.iter().map(|mv| mv.gap).min().unwrap_or(0);
        for mv in &mut moves {
            mv.gap -= least_gap;
        }

        let center = board.position.size() / 2;
        moves.sort_by_cached_key(|&RootMove { point, gap, .. }| {
            let makes_five = board.makes(mover, point, Threat::Five);
            let blocks_four = board.makes(!mover, point, Threat::Five);
            let starts_vcf = Some(point) == vcf_move;
            let across = u32::from(point.column().abs_diff(center));
            let up = u32::from(point.row().abs_diff(center));
            (Reverse((makes_five, blocks_four, starts_vcf)), gap, across.pow(2) + up.pow(2))
        });

        let multi_pv = multi_pv.clamp(1, moves.len());
        // On an empty board nothing tells the points apart, and the centre has the most room.
        if board.position.stones().next().is_none() {
            moves.truncate(multi_pv);
        }
        Root { moves, multi_pv, threatened }
    }

    pub fn best(&self) -> &[RootMove] {
        &self.moves[..self.multi_pv]
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// Searches the root `plies` deep.
    pub fn iterate(&mut self, root: &mut Root, plies: u32) -> Result<(), Halted> {
        for pv_index in 0..root.multi_pv {
            self.aspiration_search(root, pv_index, plies as i32 * PLY)?;
            root.moves[..=pv_index].sort_by_key(|mv| Reverse(mv.score));
        }
        Ok(())
    }

    /// Finds the best of the moves from `pv_index` on, in an aspiration window that widens until it holds the score.
    fn aspiration_search(&mut self, root: &mut Root, pv_index: usize, depth: i32) -> Result<(), Halted> {
        let expected = root.moves[pv_index].score;
        let mut delta = aspiration_delta();
        let (mut alpha, mut beta) = if depth >= 4 * PLY && expected.abs() < WON {
            (expected - delta, expected + delta)
        } else {
            (-INFINITY, INFINITY)
        };
        loop {
            let node = Node { alpha, beta, depth, ply: 0, cut_node: false };
            let score = self.search_root(node, &mut root.moves[pv_index..], root.threatened)?;
            delta = if score.abs() >= WON { INFINITY } else { 2 * delta };
            if score <= alpha {
                alpha = (score - delta).max(-INFINITY);
            } else if score >= beta {
                beta = (score + delta).min(INFINITY);
            } else {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn search_root(&mut self, node: Node, moves: &mut [RootMove], threatened: bool) -> Result<i32, Halted> {
        enter!(self.board.simd, self.search_root_moves(node, moves, threatened))
    }

    /// The root's move loop. It brings each move that raises alpha to the front.
    #[inline(always)]
    fn search_root_moves(
        &mut self,
        mut node: Node,
        moves: &mut [RootMove],
        threatened: bool,
    ) -> Result<i32, Halted> {
        let original_alpha = node.alpha;
        let mut best = -INFINITY;
        for index in 0..moves.len() {
            let RootMove { point, gap, .. } = moves[index];
            if best > -WON && index >= lmp_root_extra() as usize + node.lmp_count() {
                break;
            }
            self.pv[1].clear();
            let score = if self.board.makes(self.board.turn(), point, Threat::Five) {
                win_in(1)
            } else if self.board.is_forbidden(point) {
                loss_in(1)
            } else {
                let depth = node.depth - self.depth_cost(point, threatened);
                self.search_move(node, point, depth, Rank { index, gap })?
            };
            if score > best.max(original_alpha) {
                moves[index].score = score;
                // A search that fails high has no PV, so the best move keeps its previous one.
                if index > 0 || score < node.beta || score >= WON {
                    moves[index].pv = [&[point], &self.pv[1][..]].concat();
                }
                moves[..=index].rotate_right(1);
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
