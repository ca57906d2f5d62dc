//! The most balanced moves, which swap rules call for: whoever lays stones may be given either colour.
//!
//! Every way to lay them is evaluated statically. The most level few are searched, then the better half of those for
//! twice as long, and so on (successive halving).

use std::time::Duration;

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::board::Board;
use super::pattern::Threat;
use super::point::PointSet;
use super::score::{loss_in, win_in};
use super::{Engine, Point, Position, win_rate};
use crate::game::Game;
use crate::search::{Budget, Limits, Meter, Scored, distinct_by_symmetry, names};
use crate::simd::{Backend, dispatch};

/// The rounds of searches. The first has two to the power of this many candidates.
const ROUNDS: u32 = 5;

/// What [`Engine::balance`] found. It serialises to the JSON of the `balance` command, less `position`.
///
/// ```
/// use dawnstone::gomoku::{Engine, Position, Rule};
/// use dawnstone::search::{Limits, Settings};
///
/// let mut engine = Engine::new(Settings::default())?;
/// let position = Position::parse("h8 h9", Rule::Freestyle, 15)?;
/// let balance = engine.balance(&position, &Limits::default().with_nodes(200_000)).unwrap();
/// assert!(balance.moves.len() == 1 && balance.score.abs() < 50);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Balance {
    /// The move, or the move and the other side's reply.
    pub moves: Vec<Point>,
    /// The score that they leave for the side that makes the first.
    pub score: i32,
    /// The positions visited.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// What is to be balanced.
pub(crate) struct Levelling<'a> {
    /// Whether the other side's reply is laid too.
    pub with_reply: bool,
    /// The score to come near, for the side to move.
    pub target: i32,
    /// The points that are not to be played.
    pub blocked: &'a [Point],
}

struct Candidate {
    moves: Vec<Point>,
    score: i32,
}

impl Engine {
    /// Finds the move that leaves the position closest to even, or `None` if the game is over. It runs about sixty
    /// searches, which share `limits`. Set at least one limit, or it never returns.
    pub fn balance(&mut self, position: &Position, limits: &Limits) -> Option<Balance> {
        self.level(position, &Levelling { with_reply: false, target: 0, blocked: &[] }, limits)
    }

    /// Like [`balance`](Self::balance), for a move and the other side's reply.
    pub fn balance_two(&mut self, position: &Position, limits: &Limits) -> Option<Balance> {
        self.level(position, &Levelling { with_reply: true, target: 0, blocked: &[] }, limits)
    }

    pub(crate) fn level(
        &mut self,
        position: &Position,
        levelling: &Levelling,
        limits: &Limits,
    ) -> Option<Balance> {
        let budget = Budget::new(limits);
        let mut firsts = position.moves();
        firsts.retain(|point| !levelling.blocked.contains(point));
        let firsts = distinct_by_symmetry(position, &firsts);
        let mut candidates = dispatch!(self.resources.tier, |simd| {
            candidates(&mut Board::new(simd, position, self.network(position.rule())), &firsts, levelling)
        });

        let miss = |candidate: &Candidate| candidate.score.abs_diff(levelling.target);
        for rounds_left in (1..=ROUNDS).rev() {
            candidates.sort_by_key(miss);
            candidates.truncate(1 << rounds_left);
            let count = candidates.len() as u32;
            for (searched, candidate) in (0..).zip(&mut candidates) {
                let mut left = limits.clone();
                left.time = limits.time.map(|time| time.saturating_sub(budget.elapsed()));
                left.nodes = limits.nodes.map(|nodes| nodes.saturating_sub(budget.nodes()));
                let share = left.shared_by(rounds_left * count - searched);
                budget.meter().count(self.search_candidate(position, candidate, &share));
            }
        }
        let Candidate { moves, score } = candidates.into_iter().min_by_key(miss)?;
        Some(Balance { moves, score, nodes: budget.nodes(), elapsed: budget.elapsed() })
    }

    /// Gives `candidate` the score of a search, if that finishes an iteration. Returns its nodes.
    fn search_candidate(&mut self, position: &Position, candidate: &mut Candidate, limits: &Limits) -> u64 {
        let mut after = position.clone();
        for &point in &candidate.moves {
            _ = after.try_play(point);
        }
        let analysis = self.analyze_for_play(&after, limits);
        if analysis.depth > 0 || analysis.exact {
            candidate.score =
                candidate.moves.iter().fold(analysis.score, |score, _| Position::backed_up(score));
        }
        analysis.nodes
    }
}

/// Each way to lay the stones, with its static score.
#[inline(always)]
fn candidates<S: Backend>(board: &mut Board<S>, firsts: &[Point], levelling: &Levelling) -> Vec<Candidate> {
    let budget = Budget::unlimited();
    let mut meter = budget.meter();
    let blocked: PointSet = levelling.blocked.iter().copied().collect();
    let mut candidates = Vec::new();
    for &first in firsts {
        if board.makes(board.turn(), first, Threat::Five) {
            // It ends the game, so there is no reply to lay.
            candidates
                .extend((!levelling.with_reply).then(|| Candidate { moves: vec![first], score: win_in(1) }));
            continue;
        }
        let undo = board.play(first);
        if levelling.with_reply {
            candidates.extend(most_level_reply(board, first, blocked, levelling.target, &mut meter));
        } else {
            candidates.push(Candidate { moves: vec![first], score: -static_score(board, &mut meter) });
        }
        board.undo(&undo);
    }
    candidates
}

#[inline(always)]
fn most_level_reply<S: Backend>(
    board: &mut Board<S>,
    first: Point,
    blocked: PointSet,
    target: i32,
    meter: &mut Meter,
) -> Option<Candidate> {
    let near = board.candidate_points() - blocked;
    let replies = if near.is_empty() { board.position.stones.empties() - blocked } else { near };
    let mut best: Option<(Point, i32)> = None;
    for reply in replies.iter() {
        if board.is_forbidden(reply) || board.makes(board.turn(), reply, Threat::Five) {
            continue;
        }
        let undo = board.play(reply);
        let score = static_score(board, meter);
        board.undo(&undo);
        if best.is_none_or(|(_, best)| score.abs_diff(target) < best.abs_diff(target)) {
            best = Some((reply, score));
        }
    }
    best.map(|(reply, score)| Candidate { moves: vec![first, reply], score })
}

/// The evaluation, unless the side to move has a five or a VCF, or faces an open four.
#[inline(always)]
fn static_score<S: Backend>(board: &mut Board<S>, meter: &mut Meter) -> i32 {
    let mover = board.turn();
    if board.count(mover, Threat::Five) > 0 {
        return win_in(1);
    }
    if board.count(!mover, Threat::Five) > 1 {
        return loss_in(2);
    }
    if board.count(!mover, Threat::Five) == 0
        && let Ok(Some(vcf)) = board.quick_vcf(meter)
    {
        return win_in(vcf.plies());
    }
    board.evaluate().estimate.score
}

impl Serialize for Balance {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("moves", &names(&self.moves))?;
        map.serialize_entry("score", &self.score)?;
        map.serialize_entry("win_rate", &win_rate(self.score))?;
        map.serialize_entry("nodes", &self.nodes)?;
        map.serialize_entry("seconds", &self.elapsed.as_secs_f64())?;
        map.end()
    }
}
