//! The search's board: a position, with the pattern of every empty point and the NNUE's state.
//!
//! A move changes shapes only on its own four lines. [`Lines`] finds the changes all at once, and each
//! moves a point from one count of threats to another, so counting threats costs nothing.

use super::lines::Lines;
use super::network::{Evaluation, Evaluator, Policy, Situation};
use super::pattern::{Pattern, Threat};
use super::point::{INDICES, Point, PointSet};
use super::{Network, Position};
use crate::game::{Color, Game};
use crate::simd::{Backend, enter, inline_in};

/// The threats that a board counts its points of, each with all those above it.
pub(super) const COUNTED: [Threat; 4] =
    [Threat::Five, Threat::TwoFours, Threat::FourThree, Threat::OpenThree];

/// What a point of each threat adds to the counts, which have 16 bits each.
const COUNT_INCREMENTS: [u64; 16] = {
    let mut increments = [0; 16];
    let mut threat = 0;
    while threat < increments.len() {
        let mut lane = 0;
        while lane < COUNTED.len() {
            if threat >= COUNTED[lane] as usize {
                increments[threat] |= 1 << (16 * lane);
            }
            lane += 1;
        }
        threat += 1;
    }
    increments
};

/// A move changes at most eleven points on each of four lines, in two colours.
const MAX_CHANGES: usize = 88;

/// What stones of one colour would make.
#[repr(C, align(64))]
struct ThreatMap {
    /// Each point's [`Threat`], in bytes so that 32 can be compared at once.
    threats: [u8; INDICES],
    patterns: [Pattern; INDICES],
    counts: u64,
}

impl ThreatMap {
    #[inline(always)]
    fn set(&mut self, point: Point, pattern: Pattern) {
        self.patterns[point.index()] = pattern;
        self.threats[point.index()] = pattern.threat() as u8;
    }
}

/// A point, and what its pattern was before a move.
type Change = (Point, Pattern);
const NO_CHANGE: Change = (Point::from_index(0), Pattern(0));

/// All that undoing a move needs.
pub(super) struct Undo {
    counts: [u64; 2],
    /// Where black's changes begin in the log, and where white's do.
    starts: [usize; 2],
    recent: [Option<Point>; 2],
    point: Point,
}

pub(super) struct Board<'a, S> {
    pub simd: S,
    pub position: Position,
    /// The last move and the one before, where they are known.
    pub recent: [Option<Point>; 2],
    sides: [ThreatMap; 2],
    /// The changes of the moves that are yet to be undone, up to `logged`.
    log: Vec<Change>,
    logged: usize,
    evaluator: Evaluator<'a, S>,
}

impl<'a, S: Backend> Board<'a, S> {
    pub fn new(simd: S, position: &Position, network: &'a Network) -> Self {
        let side = || ThreatMap { threats: [0; INDICES], patterns: [Pattern::default(); INDICES], counts: 0 };
        let mut board = Board {
            simd,
            position: Position::empty(position.rule(), position.size()),
            recent: [None; 2],
            sides: [side(), side()],
            log: vec![NO_CHANGE; 16 * MAX_CHANGES],
            logged: 0,
            evaluator: Evaluator::new(simd, position, network),
        };
        position.for_each_stone(|point, color| {
            board.position.give_turn_to(color);
            board.play(point);
            // The evaluator was made with every stone already in place.
            board.evaluator.undo();
            board.logged = 0;
        });
        board.position.give_turn_to(position.turn());
        board.recent = [None; 2];
        board
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    /// Plays on an empty point, without checking that the move is legal.
    #[inline(always)]
    pub fn play(&mut self, point: Point) -> Undo {
        enter!(self.simd, self.update(point))
    }

    #[inline(always)]
    fn update(&mut self, point: Point) -> Undo {
        let counts = [self.sides[0].counts, self.sides[1].counts];
        let mut undo = Undo { counts, starts: [0; 2], recent: self.recent, point };
        let lines = Lines::through(self.simd, &self.position.stones, point);
        let mut changes = lines.changes(self.turn());
        self.evaluator.play(self.turn(), lines.affected());
        self.position.place(point);
        self.recent = [Some(point), self.recent[0]];
        if self.log.len() < self.logged + MAX_CHANGES {
            self.log.resize(2 * self.log.len(), NO_CHANGE);
        }

        let log = &mut self.log[..];
        let mut logged = self.logged;
        for (color, side) in self.sides.iter_mut().enumerate() {
            undo.starts[color] = logged;
            let mut counts = side.counts;
            for (point, flipped) in &mut changes[color] {
                let old = side.patterns[point.index()];
                let new = Pattern(old.0 ^ flipped);
                side.set(point, new);
                log[logged] = (point, old);
                logged += 1;
                counts = counts + COUNT_INCREMENTS[new.threat() as usize]
                    - COUNT_INCREMENTS[old.threat() as usize];
            }
            side.counts = counts;
        }
        self.logged = logged;
        undo
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        for color in [1, 0] {
            let side = &mut self.sides[color];
            for &(point, pattern) in self.log[undo.starts[color]..self.logged].iter().rev() {
                side.set(point, pattern);
            }
            side.counts = undo.counts[color];
            self.logged = undo.starts[color];
        }
        self.evaluator.undo();
        self.recent = undo.recent;
        self.position.undo_unchecked(undo.point);
    }

    /// Makes a null move. Passing again takes that back.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.position.give_turn_to(!self.turn());
        self.recent.swap(0, 1);
    }

    #[cfg(test)]
    pub fn pattern(&self, color: Color, point: Point) -> Pattern {
        self.sides[color as usize].patterns[point.index()]
    }

    /// Whether a stone of `color` on `point` would make `threat` or more.
    #[inline(always)]
    pub fn makes(&self, color: Color, point: Point, threat: Threat) -> bool {
        self.sides[color as usize].threats[point.index()] >= threat as u8
    }

    /// On how many points `color` would make `threat` or more. It must be one of [`COUNTED`].
    #[inline(always)]
    pub fn count(&self, color: Color, threat: Threat) -> u16 {
        let lane = COUNTED.iter().position(|&counted| counted == threat).expect("the threat is counted");
        (self.sides[color as usize].counts >> (16 * lane)) as u16
    }

    /// The points on which `color` would make `threat` or more.
    #[inline(always)]
    pub fn points(&self, color: Color, threat: Threat) -> PointSet {
        let mut points = PointSet::default();
        let pairs_of_rows = self.sides[color as usize].threats.as_chunks().0;
        let used = usize::from(self.position.size().div_ceil(2));
        for (word, threats) in points.0.iter_mut().zip(pairs_of_rows).take(used) {
            *word = self.simd.at_least(threats, threat as u8);
        }
        points
    }

    /// The candidate moves: the points on which a stone would make a two or more, or keep the other side from making one.
    #[inline(always)]
    pub fn candidate_points(&self) -> PointSet {
        let mut points = self.points(Color::Black, Threat::Quiet);
        points |= self.points(Color::White, Threat::Quiet);
        points
    }

    /// The candidates that make or block more than a single two. The others are seldom best, except in an opening.
    #[inline(always)]
    pub fn likely_points(&self) -> PointSet {
        let mut points = self.points(Color::Black, Threat::Quiet);
        points &= self.points(Color::White, Threat::Quiet);
        points |= self.points(Color::Black, Threat::TwoTwos);
        points |= self.points(Color::White, Threat::TwoTwos);
        points
    }

    /// Whether the side to move may not play on the empty `point`.
    #[inline(always)]
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.position.stones.forbids(self.simd, self.turn(), point)
    }

    #[inline(always)]
    pub fn situation(&self) -> Situation {
        let mover = self.turn();
        let has = |color, threat| u8::from(self.count(color, threat) > 0);
        let pressure = has(!mover, Threat::FourThree) + has(!mover, Threat::TwoFours);
        Situation { mover, threats: 2 * pressure + has(mover, Threat::FourThree) }
    }

    /// The points on which the side to move, and the opponent, would make an open three or a four.
    #[inline(always)]
    pub fn forcing_points(&self) -> [PointSet; 2] {
        [self.points(self.turn(), Threat::OpenThree), self.points(!self.turn(), Threat::OpenThree)]
    }

    #[inline(always)]
    pub fn evaluate(&mut self) -> Evaluation {
        enter!(self.simd, self.evaluator.evaluate(self.situation(), &self.forcing_points()))
    }

    /// Prepares the policy head for this position, which has this `evaluation`. `threatened` says whether the opponent
    /// threatens a VCF.
    #[inline(always)]
    pub fn policy(&mut self, evaluation: &Evaluation, threatened: bool) -> Policy {
        self.evaluator.policy(evaluation, self.turn(), threatened, self.recent)
    }

    /// The policy logit of `point`. A softmax over the moves' logits gives each one's chance of being the best.
    #[inline(always)]
    pub fn policy_logit(&self, policy: &Policy, point: Point) -> i32 {
        inline_in!(self.simd, self.evaluator.policy_logit(policy, point))
    }
}
