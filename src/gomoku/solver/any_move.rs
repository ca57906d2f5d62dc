//! Proving wins that may need quiet moves.
//!
//! After a quiet move the defender may play anywhere, and alpha-beta is the quicker way through so many replies.
//! The VCT solver sees further along threats, so the two take turns.

use std::sync::atomic::AtomicBool;

use super::Threats;
use crate::game::{Game, Outcome};
use crate::gomoku::board::Board;
use crate::gomoku::score::WON;
use crate::gomoku::search::{MAX_DEPTH, Root, Searcher};
use crate::gomoku::{Engine, Point, Position};
use crate::search::{Budget, Halted, Limits};
use crate::simd::dispatch;

/// The VCT solver has this many nodes first, which is enough for nearly all of its wins.
const HEAD_START: u64 = 100_000;
/// After that it has one node in this many, until it has shown that there is no VCT.
const VCT_SHARE: u64 = 4;

impl Engine {
    pub(super) fn win_by_any_move(
        &self,
        position: &Position,
        limits: &Limits,
        budget: &Budget,
    ) -> Result<Option<Vec<Point>>, Halted> {
        let network = self.network(position.rule());
        let moves = position.moves();
        let finished = AtomicBool::new(false);
        let mut vct_nodes = Some(0);
        dispatch!(self.resources.tier, |simd| {
            let board = Board::new(simd, position, &network);
            let mut searcher = Searcher::new(board, budget.meter(), &self.resources.table, &finished);
            let mut root = Root::new(&mut searcher.board, &moves, 1);
            for depth in 1..=limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)) {
                if let Some(line) = self.run_vct_slice(position, limits, budget, &mut vct_nodes) {
                    return Ok(Some(line));
                }
                searcher.iterate(&mut root, depth)?;
                let best = &root.best()[0];
                if best.score <= -WON {
                    return Ok(None);
                }
                if best.score >= WON {
                    let mut line = best.pv.clone();
                    searcher.board.finish(position.turn(), &mut line);
                    if ends_in_a_win(position, &line) {
                        return Ok(Some(line));
                    }
                }
            }
            Err(Halted)
        })
    }

    /// Gives the VCT solver the nodes that it is owed. `spent` is the nodes of its earlier slices, or `None` once it has
    /// finished. The transposition table keeps its work from one slice to the next.
    fn run_vct_slice(
        &self,
        position: &Position,
        limits: &Limits,
        budget: &Budget,
        spent: &mut Option<u64>,
    ) -> Option<Vec<Point>> {
        let spent_before = (*spent)?;
        let owed = (HEAD_START + budget.nodes() / VCT_SHARE).saturating_sub(spent_before);
        let mut slice_limits = limits.clone();
        slice_limits.nodes = match limits.nodes {
            Some(max_nodes) => Some(owed.min(max_nodes.saturating_sub(budget.nodes()) / 2)),
            None => Some(owed),
        };
        slice_limits.time = limits.time.map(|time| time.saturating_sub(budget.elapsed()));
        let slice = Budget::new(&slice_limits);
        let found = self.win_by_threats(position, Threats::ThreesAndFours, limits.depth, &slice);
        budget.meter().count(slice.nodes());
        match found {
            Ok(line) => {
                *spent = None;
                line
            }
            Err(Halted) => {
                *spent = Some(spent_before + slice.nodes());
                None
            }
        }
    }
}

/// The iteration that first proves a win may not have followed it to the end.
fn ends_in_a_win(position: &Position, line: &[Point]) -> bool {
    let mut end = position.clone();
    line.iter().all(|&point| end.try_play(point).is_ok())
        && end.outcome() == Some(Outcome::Win(position.turn()))
}
