//! Proving wins that may need quiet moves.
//!
//! After a quiet move the defender may play anywhere, and alpha-beta is the quicker way through so many replies.
//! Proof numbers see further along threats, so the two take turns.

use std::sync::atomic::AtomicBool;

use super::Threats;
use crate::game::{Game, Outcome};
use crate::gomoku::board::Board;
use crate::gomoku::score::WON;
use crate::gomoku::search::{MAX_DEPTH, Root, Searcher};
use crate::gomoku::{Engine, Point, Position};
use crate::search::{Budget, Halted, Limits};
use crate::simd::dispatch;

/// Threats have this many nodes first, which is enough for nearly all of their wins.
const HEAD_START: u64 = 100_000;
/// After that they have one node in so many, until they are known to fail.
const THREATS_SHARE: u64 = 4;

impl Engine {
    pub(super) fn win_by_any_move(
        &self,
        position: &Position,
        limits: &Limits,
        budget: &Budget,
    ) -> Result<Option<Vec<Point>>, Halted> {
        let (network, moves, finished) =
            (self.network(position.rule()), position.moves(), AtomicBool::new(false));
        let mut threat_nodes = Some(0);
        dispatch!(self.resources.tier, |simd| {
            let board = Board::new(simd, position, &network);
            let mut searcher = Searcher::new(board, budget.meter(), &self.resources.table, &finished);
            let mut root = Root::new(&mut searcher.board, &moves, 1);
            for depth in 1..=limits.depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH)) {
                if let Some(line) = self.give_threats_a_turn(position, limits, budget, &mut threat_nodes) {
                    return Ok(Some(line));
                }
                searcher.iterate(&mut root, depth)?;
                let (score, mut line) = (root.best()[0].score, root.best()[0].pv.clone());
                if score <= -WON {
                    return Ok(None);
                }
                if score >= WON {
                    searcher.board.finish(position.turn(), &mut line);
                    if ends_in_a_win(position, &line) {
                        return Ok(Some(line));
                    }
                }
            }
            Err(Halted)
        })
    }

    /// `spent` is the nodes of their earlier turns, or `None` once they have failed. The table keeps their work.
    fn give_threats_a_turn(
        &self,
        position: &Position,
        limits: &Limits,
        budget: &Budget,
        spent: &mut Option<u64>,
    ) -> Option<Vec<Point>> {
        let owed = (HEAD_START + budget.nodes() / THREATS_SHARE).saturating_sub((*spent)?);
        let mut share = limits.clone();
        share.nodes =
            Some(limits.nodes.map_or(owed, |most| owed.min(most.saturating_sub(budget.nodes()) / 2)));
        share.time = limits.time.map(|time| time.saturating_sub(budget.elapsed()));
        let turn = Budget::new(&share);
        let found = self.win_by_threats(position, Threats::ThreesAndFours, limits.depth, &turn);
        budget.meter().count(turn.nodes());
        *spent = spent.filter(|_| found.is_err()).map(|spent| spent + turn.nodes());
        found.ok()?
    }
}

/// The iteration that first proves a win may not have followed it to the end.
fn ends_in_a_win(position: &Position, line: &[Point]) -> bool {
    let mut end = position.clone();
    line.iter().all(|&point| end.try_play(point).is_ok())
        && end.outcome() == Some(Outcome::Win(position.turn()))
}
