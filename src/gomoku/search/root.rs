//! The root: its moves, and one iteration of iterative deepening over them, with aspiration windows and MultiPV.

use std::cmp::Reverse;

use super::Searcher;
use super::moves::{Deferred, Rank};
use super::node::Node;
use crate::gomoku::Point;
use crate::gomoku::board::Board;
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::PointSet;
use crate::gomoku::score::{INFINITY, WON, loss_in, win_in};
use crate::search::{Budget, Halted};
use crate::simd::{Backend, enter};

/// A move at the root, with what the last search of it found.
#[derive(Clone)]
pub struct RootMove {
    pub point: Point,
    /// A proved win or loss stays, until a shorter one is found.
    pub score: i32,
    /// The rest of its principal variation.
    pub continuation: Vec<Point>,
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
        enter!(board.simd, Root::ordered(board, points, multi_pv))
    }

    #[inline(always)]
    fn ordered<S: Backend>(board: &mut Board<S>, points: &[Point], multi_pv: usize) -> Root {
        let mover = board.turn();
        let budget = Budget::unlimited();
        let mut meter = budget.meter();
        let faces_four = board.count(!mover, Threat::Five) > 0;
        let (mut vcf_move, mut threat) = (None, None);
        if !faces_four && board.count(mover, Threat::Five) == 0 {
            vcf_move = board.quick_vcf(&mut meter).ok().flatten().and_then(|vcf| vcf.moves().next());
            threat = board.vcf_threat(&mut meter).ok().flatten();
        }
        let threatened = threat.is_some();
        let candidates = board.candidate_points();

        let evaluation = board.evaluate();
        let policy = board.policy(&evaluation, threatened);
        let mut moves = Vec::with_capacity(points.len());
        for &point in points {
            let score = match &threat {
                _ if board.makes(mover, point, Threat::Five) => win_in(1),
                _ if faces_four && !board.makes(!mover, point, Threat::Five) => loss_in(2),
                Some(threat) if !threat.defences.contains(point) => loss_in(threat.plies),
                _ => evaluation.estimate.score,
            };
            // The policy head has only learned to compare the moves that a search chooses among.
            let is_idle = score <= -WON || !candidates.contains(point);
            let gap = root_idle_penalty() * i32::from(is_idle) - board.policy_logit(&policy, point);
            moves.push(RootMove { point, score, continuation: Vec::new(), gap });
        }
        let least_gap = moves.iter().map(|mv| mv.gap).min().unwrap_or(0);
        for mv in &mut moves {
            mv.gap -= least_gap;
        }

        let center = board.position.size() / 2;
        moves.sort_by_cached_key(|&RootMove { point, gap, score, .. }| {
            let starts_vcf = Some(point) == vcf_move;
            // The policy head has not learned positions that have a VCF. There the other fours are likeliest to win too.
            let fours = [Threat::TwoFours, Threat::FourThree, Threat::Four];
            let strength = fours.map(|four| vcf_move.is_some() && board.makes(mover, point, four));
            let across = u32::from(point.column().abs_diff(center));
            let up = u32::from(point.row().abs_diff(center));
            (Reverse((score, starts_vcf, strength)), gap, across.pow(2) + up.pow(2))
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

    /// The moves whose scores pass `test`.
    pub fn points(&self, test: impl Fn(i32) -> bool) -> PointSet {
        self.moves.iter().filter(|mv| test(mv.score)).map(|mv| mv.point).collect()
    }

    /// Gives the first move of `line` a proved `score`, and moves it to where that belongs.
    pub fn record_proof(&mut self, score: i32, line: &[Point]) {
        let Some(index) = self.moves.iter().position(|mv| mv.point == line[0]) else { return };
        if score.abs() > self.moves[index].score.abs() {
            self.moves[index].score = score;
            self.moves[index].continuation = line[1..].into();
            self.order_by_proofs();
        }
    }

    /// Puts the proved wins first, the shortest foremost, and the proved losses last. A halted iteration may have
    /// refuted the best move without finding another.
    pub fn order_by_proofs(&mut self) {
        self.moves.sort_by_key(|mv| Reverse(if mv.score.abs() >= WON { mv.score } else { 0 }));
        self.moves[..self.multi_pv].sort_by_key(|mv| Reverse(mv.score));
    }
}

impl<S: Backend> Searcher<'_, S> {
    /// Searches the root `plies` deep.
    pub fn iterate(&mut self, root: &mut Root, plies: u32) -> Result<(), Halted> {
        self.static_scores[0] = root.best()[0].score;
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
        let mut deferred = Deferred::default();
        // A move only goes to the front from behind `next`, so the moves from there on keep their places.
        let mut next = 0;
        let mut given = 0;
        loop {
            let all_lose = best <= -WON;
            let is_late = !all_lose && given >= lmp_root_extra() as usize + node.lmp_count();
            let (point, rank) = match moves.get(next) {
                Some(&RootMove { point, gap, score, .. }) if !is_late => {
                    next += 1;
                    if !all_lose && score <= -WON {
                        continue;
                    }
                    let rank = Rank { index: given, gap };
                    given += 1;
                    if !all_lose && self.defers(node, (point, rank)) {
                        deferred.push((point, rank));
                        continue;
                    }
                    (point, rank)
                }
                _ if deferred.is_empty() => return Ok(best),
                _ => deferred.remove(0),
            };

            let index = moves[..next].iter().rposition(|mv| mv.point == point).unwrap_or(0);
            let score = self.search_root_move(node, &mut moves[index], rank, threatened)?;
            if score > best.max(original_alpha) {
                moves[..=index].rotate_right(1);
                if score >= node.beta {
                    return Ok(score);
                }
                node.alpha = score.min(node.beta - 2);
            }
            best = best.max(score);
        }
    }

    /// Searches one move, and notes what is new: a proof, or a score above alpha.
    #[inline(always)]
    fn search_root_move(
        &mut self,
        mut node: Node,
        mv: &mut RootMove,
        rank: Rank,
        threatened: bool,
    ) -> Result<i32, Halted> {
        let known = mv.score;
        if known >= WON {
            node.alpha = node.alpha.max(known - 1).min(node.beta - 2);
        }
        self.pv[1].clear();
        let score = if self.board.makes(self.board.turn(), mv.point, Threat::Five) {
            win_in(1)
        } else if self.board.is_forbidden(mv.point) {
            loss_in(1)
        } else {
            let depth = node.depth - self.depth_cost(mv.point, threatened);
            self.search_move(node, mv.point, depth, rank)?
        };
        // This search may not have seen as far as the one that proved the result.
        if (known >= WON && score < known) || (known <= -WON && score > known) {
            return Ok(known);
        }
        if score > node.alpha || score <= -WON {
            mv.score = score;
            // A search that fails high has no PV, so the best move keeps its previous one. So does a known win.
            let keeps_pv = (rank.index == 0 && (node.beta..WON).contains(&score))
                || (score == known && known.abs() >= WON && self.pv[1].len() < mv.continuation.len());
            if !keeps_pv {
                mv.continuation = self.pv[1].to_vec();
            }
        }
        Ok(score)
    }
}
