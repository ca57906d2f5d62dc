//! The threat solver, which proves a VCF or a victory by continuous threats (VCT).
//!
//! In a VCT the attacker plays only fours and open threes. The defender plays every move that could hold: those that
//! spoil the threatened VCF, and all of its own fours. Short wins are found by iterative [`deepening`], and the rest by
//! depth-first proof-number search ([`dfpn`]). The network only orders the work: it never ends a line or prunes a move.
//!
//! Wins that need a quiet move are left to [`any_move`].

mod any_move;
mod deepening;
mod dfpn;
mod moves;

use std::time::Duration;

use super::board::Board;
use super::pattern::Threat;
use super::{Engine, Point, Position};
use crate::game::{Color, Game};
use crate::search::{Budget, Halted, Limits, Meter, TranspositionTable};
use crate::simd::{Backend, dispatch};
use deepening::Deepened;

/// After this many moves, iterative deepening begins no further iteration, and df-pn takes over.
const DEEPENING_MOVES: u64 = 500;

/// The moves that an attacker may use. [`Solution`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threats {
    /// Fours alone: victory by continuous fours, or VCF.
    Fours,
    /// Open threes and fours: victory by continuous threats, or VCT.
    #[default]
    ThreesAndFours,
    /// Quiet moves as well. The search is complete only if it proves a loss, so give it a limit.
    AnyMove,
}

/// Whether the side to move wins by threats. [`Solution`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It does, against any defence. The line is both sides' moves against one of them, up to the five or a
    /// forbidden move.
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
/// let solution = engine.solve(&two_twos, Threats::ThreesAndFours, &Limits::default());
/// assert!(matches!(solution.verdict, Verdict::Win(line) if line.len() == 5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub verdict: Verdict,
    /// The moves that were made.
    pub nodes: u64,
    /// The time that was taken.
    pub elapsed: Duration,
}

impl Engine {
    /// Finds out whether the side to move wins by `threats` alone, on one thread. A limit on depth
    /// counts plies for fours alone, and otherwise the plies before the closing VCF. For quiet moves it
    /// is the depth of [`analyze`](Self::analyze).
    ///
    /// A deep win may not be the shortest, unless there is a limit on depth.
    pub fn solve(&mut self, position: &Position, threats: Threats, limits: &Limits) -> Solution {
        self.resources.table.begin_search();
        let budget = Budget::new(limits);
        let line = match threats {
            _ if position.outcome().is_some() => Ok(None),
            Threats::AnyMove => self.win_by_any_move(position, limits, &budget),
            _ => self.win_by_threats(position, threats, limits.depth, &budget),
        };
        let verdict = match line {
            Ok(Some(line)) => Verdict::Win(line),
            Ok(None) => Verdict::None,
            Err(Halted) => Verdict::Unknown,
        };
        Solution { verdict, nodes: budget.nodes(), elapsed: budget.elapsed() }
    }

    fn win_by_threats(
        &self,
        position: &Position,
        threats: Threats,
        max_plies: Option<u32>,
        budget: &Budget,
    ) -> Result<Option<Vec<Point>>, Halted> {
        let network = self.network(position.rule());
        let table = &self.resources.table;
        dispatch!(self.resources.tier, |simd| {
            let board = Board::new(simd, position, &network);
            let attacker = position.turn();
            let meter = budget.meter();
            Solver { board, attacker, meter, table, moves_made: 0, truncations: 0 }.solve(threats, max_plies)
        })
    }
}

struct Solver<'a, S> {
    board: Board<'a, S>,
    attacker: Color,
    meter: Meter<'a>,
    table: &'a TranspositionTable,
    /// Not counting those of VCF searches.
    moves_made: u64,
    /// How often the depth limit has cut a line short. A failure is final if this did not grow while it was found.
    truncations: u64,
}

/// The first move of a win.
#[derive(Clone, Copy)]
struct Win {
    first: Point,
    /// It is greater for a win that was harder to find.
    effort: i16,
}

impl<S: Backend> Solver<'_, S> {
    fn solve(&mut self, threats: Threats, max_plies: Option<u32>) -> Result<Option<Vec<Point>>, Halted> {
        let line = match threats {
            _ if self.board.count(self.attacker, Threat::Five) > 0 => Some(Vec::new()),
            Threats::Fours => {
                let vcf =
                    self.board.complete_vcf(&mut self.meter, self.table, max_plies.unwrap_or(u32::MAX))?;
                vcf.map(|vcf| vcf.moves().collect())
            }
            Threats::ThreesAndFours | Threats::AnyMove => self.solve_vct(max_plies)?,
        };
        let Some(mut line) = line else { return Ok(None) };
        self.board.finish(self.attacker, &mut line);
        Ok(Some(line))
    }

    fn solve_vct(&mut self, max_plies: Option<u32>) -> Result<Option<Vec<Point>>, Halted> {
        let deepened = match max_plies {
            Some(plies) => self.deepen(plies.div_ceil(2), u64::MAX)?,
            None => self.deepen(u32::MAX, DEEPENING_MOVES)?,
        };
        match deepened {
            Deepened::Won(win) => self.winning_line(win, Self::shortest_win).map(Some),
            Deepened::Failed => Ok(None),
            Deepened::Unfinished if max_plies.is_some() => Err(Halted),
            Deepened::Unfinished => match self.dfpn_win()? {
                Some(win) => self.winning_line(win, Self::dfpn_win).map(Some),
                None => Ok(None),
            },
        }
    }

    /// Plays out `win` against the defence that makes the most work for `find`, up to a four that cannot be stopped.
    fn winning_line(&mut self, mut win: Win, find: Finder<Self>) -> Result<Vec<Point>, Halted> {
        let mut line = Vec::new();
        let mut undos = Vec::new();
        while !self.board.makes(self.attacker, win.first, Threat::Five) {
            line.push(win.first);
            undos.push(self.board.play(win.first));
            let Some((defence, next)) = self.best_defence(find)? else { break };
            line.push(defence);
            undos.push(self.board.play(defence));
            win = next;
        }
        for undo in undos.iter().rev() {
            self.board.undo(undo);
        }
        Ok(line)
    }

    /// In a lost position, the defence that is hardest to beat, and the win after it.
    fn best_defence(&mut self, find: Finder<Self>) -> Result<Option<(Point, Win)>, Halted> {
        let mut beaten = Vec::new();
        for defence in self.defences()?.unwrap_or_default() {
            // A four that only puts off the end makes a longer line, but not a better defence.
            let is_block = !self.board.makes(!self.attacker, defence.point, Threat::Four);
            let win = self.search_after(defence.point, find)?.ok_or(Halted)?;
            let hardness = (is_block, win.effort, -defence.gap);
            beaten.push((hardness, defence.point, win));
        }
        let hardest = beaten.into_iter().max_by_key(|&(hardness, ..)| hardness);
        Ok(hardest.map(|(_, defence, win)| (defence, win)))
    }

    /// What `search` finds after a move on `point`.
    #[inline(always)]
    fn search_after<T>(
        &mut self,
        point: Point,
        search: impl FnOnce(&mut Self) -> Result<T, Halted>,
    ) -> Result<T, Halted> {
        self.meter.visit()?;
        self.moves_made += 1;
        let undo = self.board.play(point);
        let found = search(self);
        self.board.undo(&undo);
        found
    }
}

/// A search that finds the attacker's next move.
type Finder<Solver> = fn(&mut Solver) -> Result<Option<Win>, Halted>;
