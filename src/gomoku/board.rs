//! The search's board: a position, with the pattern of every empty point and their totals.
//!
//! A move changes shapes only on its own four lines. [`Lines`] finds the changes all at once, and each
//! swaps one row of scores for another in the totals, so evaluating and counting threats cost nothing.

use super::lines::Lines;
use super::pattern::{PATTERNS, Pattern, PatternTable, Threat};
use super::point::{INDICES, Point, PointSet};
use super::weights::{COUNTED, Tables, Totals, WORTHS_PER_SCORE, offset};
use super::{Position, Weights};
use crate::game::{Color, Game};
use crate::simd::{Backend, enter};

/// No evaluation is further from zero.
pub(super) const MAX_EVALUATION: i32 = 6000;
/// A move changes at most eleven points on each of four lines, in two colours.
const MOST_CHANGES: usize = 88;

/// What a stone of one colour would make on one point: four bits of shape for each direction, and above
/// them their [`Pattern`]. As one word, it is copied in one move.
#[derive(Clone, Copy, Default)]
struct Cell(u32);

impl Cell {
    #[inline(always)]
    fn flip(self, bits: u16, patterns: &PatternTable) -> Cell {
        let shapes = self.0 as u16 ^ bits;
        Cell(u32::from(shapes) | u32::from(patterns[usize::from(shapes)].0) << 16)
    }

    #[inline(always)]
    fn pattern(self) -> Pattern {
        Pattern((self.0 >> 16) as u16)
    }
}

/// One colour's view of the board.
#[repr(C, align(64))]
struct Side {
    /// Each point's [`Threat`], in bytes so that 32 can be compared at once.
    threats: [u8; INDICES],
    cells: [Cell; INDICES],
    totals: Totals,
}

impl Side {
    #[inline(always)]
    fn set(&mut self, point: Point, cell: Cell) {
        self.cells[point.index()] = cell;
        self.threats[point.index()] = cell.pattern().threat();
    }
}

/// A point, and what its cell was before a move.
type Change = (Point, Cell);
const NO_CHANGE: Change = (Point::from_index(0), Cell(0));

/// All that undoing a move needs.
pub(super) struct Undo {
    totals: [Totals; 2],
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
    sides: [Side; 2],
    /// The changes of the moves that are yet to be undone, up to `logged`.
    log: Vec<Change>,
    logged: usize,
    patterns: &'static PatternTable,
    tables: &'a Tables,
}

impl<'a, S: Backend> Board<'a, S> {
    pub fn new(simd: S, position: &Position, weights: &'a Weights) -> Self {
        let side =
            || Side { threats: [0; INDICES], cells: [Cell::default(); INDICES], totals: Totals::default() };
        let mut board = Board {
            simd,
            position: Position::empty(position.rule(), position.size()),
            recent: [None; 2],
            sides: [side(), side()],
            log: vec![NO_CHANGE; 16 * MOST_CHANGES],
            logged: 0,
            patterns: &PATTERNS,
            tables: &weights.0,
        };
        for (point, color) in position.stones() {
            board.position.give_turn_to(color);
            board.play(point);
            board.logged = 0;
        }
        board.position.give_turn_to(position.turn());
        board.recent = [None; 2];
        board
    }

    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.position.turn()
    }

    /// Plays on an empty point, without judging the move.
    #[inline(always)]
    pub fn play(&mut self, point: Point) -> Undo {
        enter!(self.simd, self.update(point))
    }

    #[inline(always)]
    fn update(&mut self, point: Point) -> Undo {
        let totals = [self.sides[0].totals, self.sides[1].totals];
        let mut undo = Undo { totals, starts: [0; 2], recent: self.recent, point };
        let mut changes = Lines::through(self.simd, &self.position.stones, point).changes(self.turn());
        self.position.place(point);
        self.recent = [Some(point), self.recent[0]];
        if self.log.len() < self.logged + MOST_CHANGES {
            self.log.resize(2 * self.log.len(), NO_CHANGE);
        }

        let (log, mut logged) = (&mut self.log[..], self.logged);
        let (patterns, tables) = (self.patterns, self.tables);
        for (color, side) in self.sides.iter_mut().enumerate() {
            undo.starts[color] = logged;
            let (scores, mut totals) = (&tables.totals[color], side.totals);
            for (point, flipped) in &mut changes[color] {
                let old = side.cells[point.index()];
                let new = old.flip(flipped, patterns);
                side.set(point, new);
                log[logged] = (point, old);
                logged += 1;
                self.simd.exchange(
                    &mut totals,
                    &scores[old.pattern().index()],
                    &scores[new.pattern().index()],
                );
            }
            side.totals = totals;
        }
        self.logged = logged;
        undo
    }

    /// Takes back the last move.
    #[inline(always)]
    pub fn undo(&mut self, undo: &Undo) {
        for color in [1, 0] {
            let side = &mut self.sides[color];
            for &(point, cell) in self.log[undo.starts[color]..self.logged].iter().rev() {
                side.set(point, cell);
            }
            (side.totals, self.logged) = (undo.totals[color], undo.starts[color]);
        }
        self.recent = undo.recent;
        self.position.undo_unchecked(undo.point);
    }

    /// Hands the move to the other side. Passing again takes that back.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.position.give_turn_to(!self.turn());
        self.recent.swap(0, 1);
    }

    #[inline(always)]
    pub fn pattern(&self, color: Color, point: Point) -> Pattern {
        self.sides[color as usize].cells[point.index()].pattern()
    }

    /// Whether a stone of `color` on `point` would make `threat` or more.
    #[inline(always)]
    pub fn makes(&self, color: Color, point: Point, threat: Threat) -> bool {
        self.sides[color as usize].threats[point.index()] >= threat as u8
    }

    /// On how many points `color` would make `threat` or more. It must be one of [`COUNTED`].
    #[inline(always)]
    pub fn count(&self, color: Color, threat: Threat) -> i16 {
        let lane = COUNTED.iter().position(|&counted| counted == threat).expect("the threat is counted");
        self.sides[color as usize].totals[lane]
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

    /// The points on which a stone would make a two or more, or keep the other side from making one.
    #[inline(always)]
    pub fn lively_points(&self) -> PointSet {
        let mut points = self.points(Color::Black, Threat::Quiet);
        points |= self.points(Color::White, Threat::Quiet);
        points
    }

    /// Whether the side to move may not play on the empty `point`.
    #[inline(always)]
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.position.stones.forbids(self.simd, self.turn(), point)
    }

    /// Which of the weights' situations this is. The last two are facing a four-three and facing
    /// an open three; the others go by how many threats the side to move has in hand.
    #[inline(always)]
    pub fn situation(&self) -> usize {
        let faces = |threat| usize::from(self.count(!self.turn(), threat) > 0);
        let in_hand = (self.count(self.turn(), Threat::OpenThree) as usize).div_ceil(4).min(3);
        match faces(Threat::FourThree) + faces(Threat::TwoFours) {
            0 => in_hand,
            pressure => 3 + pressure,
        }
    }

    /// What the position is worth to the side to move.
    #[inline(always)]
    pub fn evaluate(&self) -> i32 {
        let (mover, situation) = (self.turn(), self.situation());
        let worth = |color: Color, waits: usize| {
            i32::from(self.sides[color as usize].totals[COUNTED.len() + 2 * situation + waits])
        };
        let tempo = i32::from(self.tables.tempo[mover as usize][situation]);
        ((tempo + worth(mover, 0) - worth(!mover, 1)) / WORTHS_PER_SCORE)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// How likely each point is to be the best move, as log-odds. `threatened` says whether the other
    /// side would win by fours if it were to move.
    #[inline(always)]
    pub fn promise(&self, threatened: bool) -> impl Fn(Point) -> i32 {
        let (mover, other) = (self.turn(), !self.turn());
        let scores = |color: Color| &self.tables.promise[color as usize][usize::from(threatened)];
        let (making, blocking) = (scores(mover), scores(other));
        // No point is near one that lies far above the board.
        let [last, earlier] = self.recent.map(|point| point.unwrap_or(Point::from_index(INDICES - 1)));
        move |point| {
            i32::from(making[self.pattern(mover, point).index()][0])
                + i32::from(blocking[self.pattern(other, point).index()][1])
                + i32::from(self.tables.nearby[0][offset(last, point)])
                + i32::from(self.tables.nearby[1][offset(earlier, point)])
        }
    }
}
