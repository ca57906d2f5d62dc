//! A position, and the judge of its moves.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::point::{INDICES, Point};
use super::stones::Stones;
use super::{PositionError, Rule};
use crate::game::{Color, Game, IllegalMove, Moves, Outcome};
use crate::simd::{Tier, dispatch, prefetch};

/// A well-mixed number for each `seed`: the output function of SplitMix64.
const fn scramble(seed: usize) -> u64 {
    let word = (seed as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// The Zobrist key of a change of turn.
const TURN_KEY: u64 = scramble(2 * INDICES);

/// The Zobrist key of a move of each colour on each point, the change of turn included.
static MOVE_KEYS: [[u64; INDICES]; 2] = {
    let mut keys = [[0; INDICES]; 2];
    let mut index = 0;
    while index < 2 * INDICES {
        keys[index / INDICES][index % INDICES] = scramble(index) ^ TURN_KEY;
        index += 1;
    }
    keys
};

/// The stones on a board, the side to move and the rule.
///
/// In Renju a forbidden point can be played, and loses the game at once, as it does in a tournament.
/// [`Game::moves`] lists forbidden points only when no other is left.
///
/// ```
/// use dawnstone::game::{Color, Game, Outcome};
/// use dawnstone::gomoku::{Position, Rule};
///
/// let mut position = Position::parse("h8 a1 i8 a2 j8 a3 k8 a4", Rule::Freestyle, 15)?;
/// position.try_play("l8".parse()?)?;
/// assert_eq!(position.outcome(), Some(Outcome::Win(Color::Black)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub(super) stones: Stones,
    key: u64,
    turn: Color,
    empties: u16,
    pub(super) winner: Option<Color>,
}

impl Position {
    /// The width of the smallest board.
    pub const MIN_SIZE: u8 = 5;
    /// The width of the largest board.
    pub const MAX_SIZE: u8 = 22;

    /// An empty board, `size` points wide and high, with black to move.
    pub fn new(rule: Rule, size: u8) -> Result<Position, PositionError> {
        if !(Self::MIN_SIZE..=Self::MAX_SIZE).contains(&size) {
            return Err(PositionError::Size(size));
        }
        Ok(Self::empty(rule, size))
    }

    pub(super) fn empty(rule: Rule, size: u8) -> Position {
        let key = scramble((3 + rule as usize) * INDICES + usize::from(size));
        let empties = u16::from(size).pow(2);
        Position { stones: Stones::new(rule, size), key, turn: Color::Black, empties, winner: None }
    }

    /// A position with any number of stones of each colour, and either side to move.
    pub fn set_up(
        rule: Rule,
        size: u8,
        stones: impl IntoIterator<Item = (Point, Color)>,
        turn: Color,
    ) -> Result<Position, PositionError> {
        let mut position = Position::new(rule, size)?;
        for (index, (point, color)) in stones.into_iter().enumerate() {
            position.check_empty(point).map_err(|error| PositionError::Stone { number: index + 1, error })?;
            position.give_turn_to(color);
            position.place(point);
        }
        position.give_turn_to(turn);
        position.winner = match (position.has_five(Color::Black), position.has_five(Color::White)) {
            (true, true) => return Err(PositionError::TwoWinners),
            (true, false) => Some(Color::Black),
            (false, true) => Some(Color::White),
            (false, false) => None,
        };
        Ok(position)
    }

    /// The rule that is played.
    pub fn rule(&self) -> Rule {
        self.stones.rule
    }

    /// The board's width, which is also its height.
    pub fn size(&self) -> u8 {
        self.stones.size
    }

    /// The colour of the stone on `point`, if there is one.
    #[inline]
    pub fn stone(&self, point: Point) -> Option<Color> {
        self.stones.get(point)
    }

    /// Every stone, from the bottom left along the rows.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        let rows = (0..self.size())
            .flat_map(|row| (0..self.size()).filter_map(move |column| Point::new(column, row)));
        rows.filter_map(|point| Some((point, self.stone(point)?)))
    }

    /// A hash of the stones, the side to move, the rule and the size.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Whether `point` is empty and forbidden to black, whichever side is to move. Only Renju forbids any.
    pub fn is_forbidden(&self, point: Point) -> bool {
        self.rule() == Rule::Renju
            && self.is_empty(point)
            && dispatch!(Tier::active(), |simd| self.stones.forbids(simd, Color::Black, point))
    }

    /// All the points that are [forbidden](Self::is_forbidden), from the bottom left along the rows.
    pub fn forbidden_points(&self) -> Vec<Point> {
        self.stones.empties().iter().filter(|&point| self.is_forbidden(point)).collect()
    }

    /// The stones of the winning line or lines, from the bottom left along the rows. There are none if the game was
    /// decided by a forbidden move.
    pub fn winning_stones(&self) -> Vec<Point> {
        let Some(winner) = self.winner else { return Vec::new() };
        let size = self.size();
        let run = |point: Point, (right, down): (i64, i64)| {
            let (x, y) = point.to_top_left(size);
            let along =
                |step| Point::from_top_left(i64::from(x) + step * right, i64::from(y) + step * down, size);
            (1..).take_while(|&step| along(step).and_then(|point| self.stone(point)) == Some(winner)).count()
        };
        let wins = |point: Point| {
            [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(|(right, down)| {
                let length = 1 + run(point, (right, down)) + run(point, (-right, -down));
                length == 5 || length > 5 && !self.rule().needs_exactly_five(winner)
            })
        };
        self.stones()
            .filter(|&(point, color)| color == winner && wins(point))
            .map(|(point, _)| point)
            .collect()
    }

    /// Plays a move that is known to be one of [`Game::moves`], and notes whether it makes five.
    /// After any other move the position is meaningless until that move is undone.
    #[inline(always)]
    pub fn play_unchecked(&mut self, point: Point) {
        let mover = self.turn;
        self.place(point);
        if self.stones.has_five_through(mover, point) {
            self.winner = Some(mover);
        }
    }

    /// Starts loading all that a move at `point` touches.
    #[inline(always)]
    pub(crate) fn prefetch(&self, point: Point) {
        prefetch(&self.key);
        self.stones.prefetch(point);
    }

    /// Takes back the last move, which was at `point`. With any other point the position is meaningless.
    #[inline(always)]
    pub fn undo_unchecked(&mut self, point: Point) {
        self.turn = !self.turn;
        self.stones.toggle(self.turn, point);
        self.key ^= MOVE_KEYS[self.turn as usize][point.index()];
        self.empties = self.empties.wrapping_add(1);
        self.winner = None;
    }

    /// Plays a move without judging it.
    #[inline(always)]
    pub(super) fn place(&mut self, point: Point) {
        self.stones.toggle(self.turn, point);
        self.key = self.key_after(point);
        self.empties = self.empties.wrapping_sub(1);
        self.turn = !self.turn;
    }

    #[inline(always)]
    pub(super) fn key_after(&self, point: Point) -> u64 {
        self.key ^ MOVE_KEYS[self.turn as usize][point.index()]
    }

    #[inline(always)]
    pub(super) fn give_turn_to(&mut self, color: Color) {
        if self.turn != color {
            self.turn = color;
            self.key ^= TURN_KEY;
        }
    }

    /// Plays `point` unchecked, or passes if there is none.
    pub(crate) fn play_or_pass(&mut self, point: Option<Point>) {
        match point {
            Some(point) => self.play_unchecked(point),
            None => self.give_turn_to(!self.turn),
        }
    }

    /// How many points have no stone.
    #[inline(always)]
    pub(crate) fn empties(&self) -> i32 {
        self.empties.into()
    }

    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.empties == 0
    }

    /// Whether this is the empty board, with black to move.
    pub(crate) fn is_start(&self) -> bool {
        self.empties == u16::from(self.size()).pow(2) && self.turn == Color::Black
    }

    /// Gives `each` every stone, faster than [`stones`](Self::stones) lists them.
    #[inline(always)]
    pub(crate) fn for_each_stone(&self, each: impl FnMut(Point, Color)) {
        self.stones.for_each(each);
    }

    /// Whether `point` is on the board and has no stone.
    #[inline]
    pub(crate) fn is_empty(&self, point: Point) -> bool {
        self.stones.is_on_board(point) && self.stone(point).is_none()
    }

    /// The empty points where a stone of either colour would win.
    pub(crate) fn five_points(&self) -> Moves<Point> {
        let mut stones = self.stones.clone();
        let mut wins = |color, point| {
            stones.toggle(color, point);
            let wins = stones.has_five_through(color, point);
            stones.toggle(color, point);
            wins
        };
        self.stones
            .empties()
            .iter()
            .filter(|&point| wins(Color::Black, point) || wins(Color::White, point))
            .collect()
    }

    pub(super) fn has_five(&self, color: Color) -> bool {
        self.stones().any(|(point, _)| self.stones.has_five_through(color, point))
    }

    fn check_empty(&self, point: Point) -> Result<(), IllegalMove> {
        if !self.stones.is_on_board(point) {
            Err(IllegalMove::new(point, "the point is off the board"))
        } else if self.stone(point).is_some() {
            Err(IllegalMove::new(point, "the point is taken"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn is_forbidden_to_mover(&self, point: Point) -> bool {
        self.turn == Color::Black && self.is_forbidden(point)
    }
}

impl Game for Position {
    type Move = Point;

    #[inline(always)]
    fn turn(&self) -> Color {
        self.turn
    }

    fn moves(&self) -> Moves<Point> {
        if self.winner.is_some() {
            return Moves::new();
        }
        let empties = self.stones.empties();
        let allowed: Moves<Point> =
            empties.iter().filter(|&point| !self.is_forbidden_to_mover(point)).collect();
        if allowed.is_empty() { empties.iter().collect() } else { allowed }
    }

    fn try_play(&mut self, point: Point) -> Result<(), IllegalMove> {
        self.check_empty(point)?;
        if let Some(winner) = self.winner {
            let by_foul = self.rule().restricts(!winner) && !self.has_five(winner);
            let reason = if by_foul {
                "the game is over, since black played a forbidden point"
            } else {
                "the game is over"
            };
            return Err(IllegalMove::new(point, reason));
        }
        if self.is_forbidden_to_mover(point) {
            self.winner = Some(Color::White);
        }
        self.play_unchecked(point);
        Ok(())
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        self.winner.map(Outcome::Win).or(self.is_full().then_some(Outcome::Draw))
    }
}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {size}x{size} {self}", self.rule(), size = self.size())
    }
}
