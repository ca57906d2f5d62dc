//! Proving wins by threats.
//!
//! The attacker plays only fours and open threes, and the defender every move that could hold: those
//! that spoil the threatened win by fours, and all of its own fours. No evaluation takes part.

use std::cmp::Reverse;
use std::time::Duration;

use smallvec::SmallVec;

use super::board::Board;
use super::pattern::Threat;
use super::point::{Point, PointSet};
use super::{Engine, Position};
use crate::game::Game;
use crate::search::{Budget, Entry, Halted, Key, Limits, Meter, Table};
use crate::simd::{Backend, dispatch, enter};

/// Keeps the solver's entries apart from others in the table.
const SALT: u64 = 0x7412_ee50_0000_0002;
/// The number of threats at which a failure holds however many more are allowed.
const ANY_NUMBER: i16 = i16::MAX;

/// The threats that an attacker may use. [`Solution`] has an example.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threats {
    /// Fours alone: victory by continuous fours, or VCF.
    Fours,
    /// Open threes and fours: victory by continuous threats, or VCT.
    #[default]
    ThreesAndFours,
}

/// Whether the side to move wins by threats. [`Solution`] has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It does, against any defence. The line is both sides' moves against one of them, up to the five.
    Win(Vec<Point>),
    /// It does not: the search was complete.
    None,
    /// A limit was reached first.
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
    /// counts plies for fours alone, and otherwise the plies before the closing run of fours.
    pub fn solve(&mut self, position: &Position, threats: Threats, limits: &Limits) -> Solution {
        self.resources.table.begin_search();
        let (budget, weights, table) =
            (Budget::new(limits), self.weights(position.rule()), &self.resources.table);
        let most_plies = limits.depth.unwrap_or(u32::MAX);
        let line = dispatch!(self.resources.tier, |simd| {
            let board = Board::new(simd, position, &weights);
            let mut solver = Solver { board, meter: budget.meter(), table, cuts: 0 };
            if position.outcome().is_some() { Ok(None) } else { solver.solve(threats, most_plies) }
        });
        let verdict = line.map_or(Verdict::Unknown, |line| line.map_or(Verdict::None, Verdict::Win));
        Solution { verdict, nodes: budget.nodes(), elapsed: budget.elapsed() }
    }
}

struct Solver<'a, S> {
    board: Board<'a, S>,
    meter: Meter<'a>,
    table: &'a Table,
    /// How often a line has been cut short. A failure is final if this did not grow while it was found.
    cuts: u64,
}

type Moves = SmallVec<[Point; 32]>;

impl<S: Backend> Solver<'_, S> {
    fn solve(&mut self, threats: Threats, most_plies: u32) -> Result<Option<Vec<Point>>, Halted> {
        let (attacker, mut line) = (self.board.turn(), Vec::new());
        if self.board.count(attacker, Threat::Five) == 0 {
            let won = match threats {
                Threats::Fours => {
                    let chain = self.board.complete_fours(&mut self.meter, self.table, most_plies)?;
                    chain.map(|chain| chain.moves().collect())
                }
                Threats::ThreesAndFours => self.winning_line(most_plies.div_ceil(2))?,
            };
            let Some(won) = won else { return Ok(None) };
            line = won;
        }
        self.board.finish(attacker, &mut line);
        Ok(Some(line))
    }

    /// A win against the defence that needs the most threats, up to a four that cannot be stopped.
    fn winning_line(&mut self, most_threats: u32) -> Result<Option<Vec<Point>>, Halted> {
        let Some((_, mut attack)) = self.deepen(most_threats)? else { return Ok(None) };
        let (mut line, mut undos) = (Vec::new(), Vec::new());
        while !self.board.makes(self.board.turn(), attack, Threat::Five) {
            line.push(attack);
            undos.push(self.board.play(attack));
            let Some((defence, next)) = self.best_defence()? else { break };
            line.push(defence);
            undos.push(self.board.play(defence));
            attack = next;
        }
        undos.iter().rev().for_each(|undo| self.board.undo(undo));
        Ok(Some(line))
    }

    /// In a lost position, the defence that needs the most threats, and the attack that beats it.
    fn best_defence(&mut self) -> Result<Option<(Point, Point)>, Halted> {
        let mut best = None;
        for defence in self.defences()?.unwrap_or_default() {
            // A four that only puts off the end makes a longer line, but not a better defence.
            let is_block = !self.board.makes(self.board.turn(), defence, Threat::Four);
            let undo = self.board.play(defence);
            let (threats, next) = self.deepen(u32::MAX)?.ok_or(Halted)?;
            self.board.undo(&undo);
            best = best.max(Some(((is_block, threats), defence, next)));
        }
        Ok(best.map(|(_, defence, next)| (defence, next)))
    }

    /// Allows one more threat at a time. Returns how many were needed, and the first move.
    fn deepen(&mut self, most_threats: u32) -> Result<Option<(i16, Point)>, Halted> {
        for threats in 0..=most_threats.min(ANY_NUMBER as u32 - 1) as i16 {
            let cuts = self.cuts;
            if let Some(point) = self.attack(threats)? {
                return Ok(Some((threats, point)));
            }
            if self.cuts == cuts {
                return Ok(None);
            }
        }
        Err(Halted)
    }

    /// A move that wins with at most `threats` threats before a last run of fours.
    fn attack(&mut self, threats: i16) -> Result<Option<Point>, Halted> {
        enter!(self.board.simd, self.find_attack(threats))
    }

    #[inline(always)]
    fn find_attack(&mut self, threats: i16) -> Result<Option<Point>, Halted> {
        let attacker = self.board.turn();
        if self.board.count(attacker, Threat::Five) > 0 {
            return Ok(self.board.points(attacker, Threat::Five).iter().next());
        }
        if let Some(blocks) = self.blocks() {
            return self.first_to_win(&blocks, threats);
        }

        // The table holds the most threats that are known to fail, and the fewest known to win.
        let key = Key { place: self.board.position.key() ^ SALT, check: self.board.position.key() ^ SALT };
        match self.table.probe(key) {
            Some(entry) if entry.upper <= threats => return Ok(Some(Point::from_index(entry.best.into()))),
            Some(entry) if entry.lower >= threats => {
                self.cuts += u64::from(entry.lower != ANY_NUMBER);
                return Ok(None);
            }
            Some(_) => {}
            None => {
                if let Some(chain) = self.board.quick_fours(&mut self.meter)? {
                    return Ok(chain.moves().next());
                }
            }
        }

        let cuts = self.cuts;
        let won = if threats == 0 {
            self.cuts += u64::from(self.board.count(attacker, Threat::OpenThree) > 0);
            None
        } else {
            // Against an open three, only a four or a block keeps the attack alive.
            let mut points = self.board.points(attacker, Threat::OpenThree);
            if let Some(danger) = self.board.danger(&mut self.meter)? {
                points &= danger.defences;
            }
            self.first_to_win(&self.ordered(&points, false), threats - 1)?
        };
        let worth = threats.min(u8::MAX.into()) as u8;
        let entry = match won {
            Some(point) => Entry::new(-1, threats, point.index() as u16, u8::MAX),
            None => Entry::new(if self.cuts == cuts { ANY_NUMBER } else { threats }, ANY_NUMBER, 0, worth),
        };
        self.table.store(key, entry);
        Ok(won)
    }

    #[inline(always)]
    fn first_to_win(&mut self, attacks: &[Point], threats: i16) -> Result<Option<Point>, Halted> {
        for &attack in attacks {
            self.meter.visit()?;
            let undo = self.board.play(attack);
            let holds = self.holds(threats)?;
            self.board.undo(&undo);
            if !holds {
                return Ok(Some(attack));
            }
        }
        Ok(None)
    }

    /// Whether the defender, who is to move, has a way to survive.
    #[inline(always)]
    fn holds(&mut self, threats: i16) -> Result<bool, Halted> {
        let Some(defences) = self.defences()? else { return Ok(true) };
        let cuts = self.cuts;
        for defence in defences {
            self.meter.visit()?;
            let undo = self.board.play(defence);
            // Only the defence that holds decides whether that is final.
            self.cuts = cuts;
            let holds = self.attack(threats)?.is_none();
            self.board.undo(&undo);
            if holds {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The moves that could save the defender, or `None` if nothing threatens it.
    #[inline(always)]
    fn defences(&mut self) -> Result<Option<Moves>, Halted> {
        if self.board.count(self.board.turn(), Threat::Five) > 0 {
            return Ok(None);
        }
        if let Some(blocks) = self.blocks() {
            return Ok(Some(blocks));
        }
        Ok(self.board.danger(&mut self.meter)?.map(|danger| self.ordered(&danger.defences, true)))
    }

    /// If the other side has a four: the move that stops it, if one does.
    #[inline(always)]
    fn blocks(&self) -> Option<Moves> {
        let other = !self.board.turn();
        match self.board.count(other, Threat::Five) {
            0 => None,
            1 => Some(self.ordered(&self.board.points(other, Threat::Five), true)),
            _ => Some(Moves::new()),
        }
    }

    /// The allowed moves among `points`, the most promising first.
    #[inline(always)]
    fn ordered(&self, points: &PointSet, threatened: bool) -> Moves {
        let promise = self.board.promise(threatened);
        let mut moves: Moves = points.iter().filter(|&point| !self.board.is_forbidden(point)).collect();
        moves.sort_unstable_by_key(|&point| (Reverse(promise(point)), point));
        moves
    }
}
