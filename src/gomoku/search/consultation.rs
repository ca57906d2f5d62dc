//! The solver's part in a search.
//!
//! Alpha-beta prunes the unlikely moves by which many a forced win begins, and stops short of the end of a long one.
//! So after each iteration the solver has a share of the nodes, to look for a win, to refute the best move, or to
//! shorten the win that is known. The transposition table keeps its work from one turn to the next.

use super::Searcher;
use super::job::{Job, Purpose};
use super::root::Root;
use crate::gomoku::Point;
use crate::gomoku::parameters::*;
use crate::gomoku::pattern::Threat;
use crate::gomoku::point::PointSet;
use crate::gomoku::score::{WON, loss_in, mate, win_in};
use crate::gomoku::solver::{Attacks, Solver, Win};
use crate::gomoku::team::Task;
use crate::search::Halted;
use crate::simd::Backend;

/// A turn of fewer nodes than this is not worth beginning.
const LEAST_TURN: u64 = 200;
/// The share of every 256 nodes that goes to shortening a win, and to finding one when only a proof will do.
const HALF: i32 = 128;
/// An analysis gives the solver that share for its first so many nodes, since it is often asked about a problem, whose
/// win the network does not expect.
const ANALYSIS_HEAD_START: u64 = 200_000;
/// With no limit to fill, a win is finally shortened for as many nodes as the search has had, and so many more.
const SHORTENING_NODES: u64 = 20_000;

/// What the solver has done so far.
#[derive(Default)]
pub struct Consultation {
    /// The nodes spent on finding or shortening a win, and on refuting moves.
    attack_nodes: u64,
    refutation_nodes: u64,
    /// Whether it has shown that no further move wins.
    has_no_win: bool,
    /// The mate distance that it has failed to beat.
    shortest: Option<i32>,
    /// The moves that it has failed to refute.
    unrefuted: PointSet,
}

impl Job<'_, '_> {
    /// Gives the solver the nodes that it is owed, unless another thread is doing so.
    pub(super) fn consult_solver<'a, S: Backend>(&'a self, searcher: &mut Searcher<'a, S>) -> Option<()> {
        let mut consultation = self.consultation.try_lock().ok()?;
        let task = self.team.lasting_task();
        let (score, last_score) =
            self.with_root(|root| Some((root.best().first()?.score, root.best().last()?.score)))??;
        let all_nodes = searcher.meter.search_nodes();
        let owed = |share: i32, spent: u64| {
            Some((all_nodes / 256 * share as u64).saturating_sub(spent)).filter(|&owed| owed >= LEAST_TURN)
        };
        // A share grows with the chance that it finds something.
        let share = |level: i32, decided: i32, lead: i32| {
            level + (decided - level) * lead.clamp(0, decisive_score()) / decisive_score()
        };

        let shortens = last_score >= WON || (score >= WON && consultation.has_no_win);
        let usual_share = share(attack_share(), winning_attack_share(), last_score);
        let attack_share = match self.purpose {
            _ if shortens => HALF,
            Purpose::Proof => HALF,
            Purpose::Analysis if consultation.attack_nodes < ANALYSIS_HEAD_START => HALF,
            Purpose::Analysis | Purpose::Play => usual_share,
        };
        if let Some(nodes) = owed(attack_share, consultation.attack_nodes) {
            let before = searcher.meter.nodes();
            if shortens {
                consultation.shortest = self.shorten(searcher, task, nodes, consultation.shortest);
            } else if !consultation.has_no_win {
                consultation.has_no_win = self.attack(searcher, task, nodes) == Ok(false);
            }
            consultation.attack_nodes += searcher.meter.nodes() - before;
        }

        let refutation_share = share(refutation_share(), losing_refutation_share(), -last_score);
        let nodes = owed(refutation_share, consultation.refutation_nodes)?;
        let is_open = |point, score: i32| score.abs() < WON && !consultation.unrefuted.contains(point);
        let point =
            self.with_root(|root| Some(root.best().iter().find(|mv| is_open(mv.point, mv.score))?.point))??;
        let before = searcher.meter.nodes();
        if self.refute(searcher, task, nodes, point) == Ok(false) {
            consultation.unrefuted.insert(point);
        }
        consultation.refutation_nodes += searcher.meter.nodes() - before;
        Some(())
    }

    /// Shortens the best move's win, if it has one, once the iterations are over. Every thread takes part.
    pub(super) fn shorten_win<'a, S: Backend>(&'a self, searcher: &mut Searcher<'a, S>) -> Option<()> {
        let has_limit_to_fill = self.limits.time.is_some() || self.limits.nodes.is_some();
        let nodes = match self.purpose {
            Purpose::Analysis if has_limit_to_fill => u64::MAX,
            Purpose::Analysis => searcher.meter.search_nodes() + SHORTENING_NODES,
            Purpose::Play | Purpose::Proof => return Some(()),
        };
        let shortest = self.consultation.lock().ok()?.shortest;
        self.shorten(searcher, self.team.lasting_task(), nodes, shortest);
        Some(())
    }

    /// Looks for a win by a move that is not proved yet, and says whether there is one.
    fn attack<'a, S: Backend>(
        &self,
        searcher: &mut Searcher<'a, S>,
        task: Task<'a>,
        nodes: u64,
    ) -> Result<bool, Halted> {
        let moves = self.with_root(|root| root.points(|score| score.abs() < WON)).ok_or(Halted)?;
        let Some(Win { plies, line }) = searcher.solver(task, nodes).win(&moves)? else { return Ok(false) };
        self.record(searcher, win_in(plies), &line);
        Ok(true)
    }

    /// Shortens the best move's win, unless its mate distance is known to be the `shortest`. Returns the one that is.
    fn shorten<'a, S: Backend>(
        &self,
        searcher: &mut Searcher<'a, S>,
        task: Task<'a>,
        nodes: u64,
        shortest: Option<i32>,
    ) -> Option<i32> {
        let last_node = searcher.meter.nodes().saturating_add(nodes);
        loop {
            let (score, moves) =
                self.with_root(|root| (root.best()[0].score, root.points(|score| score > -WON)))?;
            let plies = mate(score).filter(|&plies| plies > 0)?;
            if plies <= 3 || shortest.is_some_and(|shortest| plies <= shortest) {
                return Some(plies);
            }
            let nodes = last_node.checked_sub(searcher.meter.nodes())?;
            let Some(win) = searcher.solver(task, nodes).shorter_win(&moves, plies).ok()? else {
                return Some(plies);
            };
            self.record(searcher, win_in(win.plies), &win.line);
        }
    }

    /// Looks for the opponent's win after a move on `point`, and says whether there is one.
    fn refute<'a, S: Backend>(
        &self,
        searcher: &mut Searcher<'a, S>,
        task: Task<'a>,
        nodes: u64,
        point: Point,
    ) -> Result<bool, Halted> {
        if searcher.board.makes(searcher.board.turn(), point, Threat::Five) {
            return Ok(false);
        }
        let undo = searcher.board.play(point);
        let replies = searcher.board.position.stones.empties();
        let found = searcher.solver(task, nodes).win(&replies);
        searcher.board.undo(&undo);
        let Some(Win { plies, line }) = found? else { return Ok(false) };
        self.record(searcher, loss_in(plies + 1), &[&[point], &line[..]].concat());
        Ok(true)
    }

    fn with_root<T>(&self, look: impl FnOnce(&Root) -> T) -> Option<T> {
        Some(look(&self.progress.lock().ok()?.root))
    }

    /// Gives the root a proof. The iteration in hand began without it, and so begins again.
    fn record<S: Backend>(&self, searcher: &mut Searcher<S>, score: i32, line: &[Point]) {
        let Ok(mut progress) = self.progress.lock() else { return };
        progress.root.record_proof(score, line);
        self.team.end_tasks();
        if score >= WON {
            self.publish(&mut searcher.board, &mut progress);
        } else {
            progress.is_refuted = true;
        }
    }
}

impl<'a, S: Backend> Searcher<'a, S> {
    /// A solver for the side to move, which is halted after so many `nodes`.
    fn solver(&mut self, task: Task<'a>, nodes: u64) -> Solver<'_, 'a, S> {
        let mut solver = Solver::new(&mut self.board, &mut self.meter, self.tables, task, Attacks::Likely);
        solver.allow(nodes);
        solver
    }
}
