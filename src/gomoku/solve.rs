//! Asking the engine for a proof alone.

use std::sync::OnceLock;
use std::time::Duration;

use super::board::Board;
use super::pattern::Threat;
use super::search::Purpose;
use super::solver::{Attacks, Solver, VCT, Win};
use super::team::{Task, Team};
use super::{Engine, Point, Position};
use crate::game::{Game, Outcome};
use crate::search::{Budget, Halted, Limits, Meter};
use crate::simd::{Backend, dispatch};

/// Each try at shortening a win may take as many nodes as finding it did, and so many more.
const SHORTENING_NODES: u64 = 5000;

/// The moves that an attacker may use. [`Solution`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threats {
    /// Fours alone: victory by continuous fours, or VCF.
    Fours,
    /// Open threes and fours.
    #[default]
    ThreesAndFours,
    /// Quiet moves as well. The search can end by itself only by proving a win or a loss, so give it a limit.
    AnyMove,
    /// Fours, and every move that threatens a VCF, as an open three does: victory by continuous threats, or VCT, as
    /// puzzle books define it.
    Vct,
}

/// Whether the side to move wins by threats. [`Solution`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It wins against any defence. The line has both sides' moves for one defence, up to the five or a forbidden move.
    Win(Vec<Point>),
    /// It does not: the search was complete.
    None,
    /// A limit was reached first, or [`Threats::AnyMove`] found only a draw, which it cannot prove.
    Unknown,
}

/// What [`Engine::solve`] found.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule, Threats, Verdict};
/// use dawnstone::search::{Limits, Settings};
///
/// let mut engine = Engine::new(Settings::default())?;
/// let two_twos = Position::parse("black:f8,g8,h9,h10 white:a1 turn:black", Rule::Freestyle, 15)?;
/// assert_eq!(engine.solve(&two_twos, Threats::Fours, &Limits::default()).verdict, Verdict::None);
/// let solution = engine.solve(&two_twos, Threats::Vct, &Limits::default());
/// assert!(matches!(solution.verdict, Verdict::Win(line) if line.len() == 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub verdict: Verdict,
    /// The number of nodes searched.
    pub nodes: u64,
    /// The time that was taken.
    pub elapsed: Duration,
}

impl Engine {
    /// Finds out whether the side to move can force a win using only `threats`. The meaning of a depth limit depends on
    /// them: for [`Threats::Fours`] it is the length of the line in plies, for [`Threats::AnyMove`] it is the depth of
    /// [`analyze`](Self::analyze), and otherwise it is the number of plies before the final VCF.
    ///
    /// The solver looks for a shorter win only while that is cheap, so a long win may not be the shortest.
    pub fn solve(&mut self, position: &Position, threats: Threats, limits: &Limits) -> Solution {
        self.begin_solve();
        self.continue_solve(position, threats, limits).0
    }

    /// Solves on from the [subtrees](Self::subtree_after) that the transposition table holds. For a win, this also
    /// gives the most plies that it takes against any defence.
    pub(crate) fn continue_solve(
        &self,
        position: &Position,
        threats: Threats,
        limits: &Limits,
    ) -> (Solution, Option<i32>) {
        let budget = Budget::new(limits);
        let found = match threats {
            _ if position.outcome().is_some() => Ok(None),
            Threats::Fours => self.win_by_fours(position, limits, &budget),
            Threats::ThreesAndFours => {
                self.win_by_threats(position, &[Attacks::ThreesAndFours], limits.depth, &budget)
            }
            Threats::Vct => self.win_by_threats(position, &VCT, limits.depth, &budget),
            Threats::AnyMove => self.win_by_any_move(position, limits, &budget),
        };
        let (verdict, plies) = match found {
            Ok(Some(Win { plies, line })) => (Verdict::Win(line), Some(plies)),
            Ok(None) => (Verdict::None, None),
            Err(Halted) => (Verdict::Unknown, None),
        };
        (Solution { verdict, nodes: budget.nodes(), elapsed: budget.elapsed() }, plies)
    }

    fn win_by_fours(&self, position: &Position, limits: &Limits, budget: &Budget) -> Found {
        dispatch!(self.resources.tier, |simd| {
            let mut board = Board::new(simd, position, self.network(position.rule()));
            let mut line = Vec::new();
            if board.count(position.turn(), Threat::Five) == 0 {
                let max_plies = limits.depth.unwrap_or(u32::MAX);
                let vcf = board.complete_vcf(&mut budget.meter(), &self.resources.table, max_plies)?;
                let Some(vcf) = vcf else { return Ok(None) };
                line.extend(vcf.moves());
            }
            board.finish(position.turn(), &mut line);
            // A line of an even length ends with a forbidden block, and any other move loses a ply later.
            Ok(Some(Win { plies: line.len() as i32 | 1, line }))
        })
    }

    /// Tries each of `attacks` in turn. Every thread works on the whole proof, and the first to finish gives the answer.
    pub(super) fn win_by_threats(
        &self,
        position: &Position,
        attacks: &[Attacks],
        depth: Option<u32>,
        budget: &Budget,
    ) -> Found {
        let team = Team::new(&self.resources);
        let task = team.task();
        let answer = OnceLock::new();
        team.run(&self.resources, &|| {
            let found = dispatch!(self.resources.tier, |simd| {
                let mut board = Board::new(simd, position, self.network(position.rule()));
                self.prove(&mut board, &mut budget.meter(), task, attacks, depth)
            });
            if let Ok(win) = found {
                answer.get_or_init(|| win);
                team.end_tasks();
            }
        });
        answer.into_inner().ok_or(Halted)
    }

    fn prove<'a, S: Backend>(
        &'a self,
        board: &mut Board<'a, S>,
        meter: &mut Meter<'a>,
        task: Task<'a>,
        attacks: &[Attacks],
        depth: Option<u32>,
    ) -> Found {
        let tables = self.tables();
        let moves = board.position.stones.empties();
        let mut found = None;
        for &attacks in attacks {
            let mut solver = Solver::new(board, meter, tables, task, attacks);
            found = match depth {
                Some(plies) => solver.shallowest_win(&moves, plies)?,
                None => solver.win(&moves)?,
            };
            if found.is_some() {
                break;
            }
        }
        let Some(mut win) = found else { return Ok(None) };

        let allowance = meter.nodes() + SHORTENING_NODES;
        let mut solver = Solver::new(board, meter, tables, task, attacks[0]);
        loop {
            solver.allow(allowance);
            match solver.shorter_win(&moves, win.plies) {
                Ok(Some(shorter)) => win = shorter,
                Ok(None) | Err(Halted) => return Ok(Some(win)),
            }
        }
    }

    /// After a quiet move the defender may play anywhere, and alpha-beta is the quicker way through so many replies.
    fn win_by_any_move(&self, position: &Position, limits: &Limits, budget: &Budget) -> Found {
        let purpose = Purpose::Proof;
        let analysis = self.search(position, &position.moves(), 1, purpose, limits, budget, &mut |_| {});
        match analysis.mate {
            Some(..=0) => Ok(None),
            Some(plies) if ends_in_a_win(position, &analysis.pv) => {
                Ok(Some(Win { plies, line: analysis.pv }))
            }
            _ => Err(Halted),
        }
    }
}

/// The win, if there is one.
type Found = Result<Option<Win>, Halted>;

/// The iteration that first proves a win may not have followed it to the end.
pub(super) fn ends_in_a_win(position: &Position, line: &[Point]) -> bool {
    let mut end = position.clone();
    line.iter().all(|&point| end.try_play(point).is_ok())
        && end.outcome() == Some(Outcome::Win(position.turn()))
}
