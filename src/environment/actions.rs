//! Moves as numbers. Cells are counted from the top left along the rows, as a board is printed, and a
//! pass comes after the last.

use std::str::FromStr;

use crate::arena::Playable;
use crate::game::{Color, Game};
use crate::gomoku::{self, Point};
use crate::othello::{self, Move, Square};

/// A game whose moves are numbered from 0.
pub(crate) trait Numbered: Playable + Game<Move: FromStr<Err: ToString>> {
    /// Whether a side can pass.
    const PASSES: bool;

    /// The board's width, which is also its height.
    fn width(&self) -> usize;

    fn action_of(&self, mv: Self::Move) -> usize;

    /// The move with this number, legal or not.
    fn move_of(&self, action: i64) -> Option<Self::Move>;

    /// Gives `each` the cell and colour of every piece.
    fn for_each_piece(&self, each: impl FnMut(usize, Color));

    fn cells(&self) -> usize {
        self.width().pow(2)
    }

    fn actions(&self) -> usize {
        self.cells() + usize::from(Self::PASSES)
    }

    /// The move with this number, or why there is none.
    fn try_move_of(&self, action: i64) -> Result<Self::Move, String> {
        self.move_of(action).ok_or_else(|| format!("action {action}: expected 0 to {}", self.actions() - 1))
    }

    /// The move with this number if it is one of [`moves`](Game::moves), or why it is not.
    fn legal_move_of(&self, action: i64) -> Result<Self::Move, String> {
        let mv = self.try_move_of(action)?;
        match self.clone().try_play(mv) {
            Err(illegal) => Err(format!("action {action}: {illegal}")),
            Ok(()) if self.moves().contains(&mv) => Ok(mv),
            Ok(()) => Err(format!("action {action}: {mv} is illegal: the point is forbidden")),
        }
    }

    /// The number of the move with this name, legal or not.
    fn parse_action(&self, name: &str) -> Result<usize, String> {
        let mv = name.parse::<Self::Move>().map_err(|fault| fault.to_string())?;
        let action = self.action_of(mv);
        let is_on_board = self.move_of(action as i64) == Some(mv);
        if is_on_board { Ok(action) } else { Err(format!("{mv} is off the board")) }
    }

    /// The legal actions, lowest first.
    fn legal_actions(&self) -> Vec<usize> {
        let mut actions: Vec<_> = self.moves().into_iter().map(|mv| self.action_of(mv)).collect();
        actions.sort_unstable();
        actions
    }

    /// Fills `observation` with two numbers a cell: 1 if `side` has it, and 1 if the other side has.
    fn observe(&self, side: Color, observation: &mut [i8]) {
        observation.fill(0);
        self.for_each_piece(|cell, color| observation[2 * cell + usize::from(color != side)] = 1);
    }

    /// Fills `mask` with whether each action is legal.
    fn mask(&self, mask: &mut [bool]) {
        mask.fill(false);
        self.moves().into_iter().for_each(|mv| mask[self.action_of(mv)] = true);
    }
}

impl Numbered for othello::Position {
    const PASSES: bool = true;

    #[inline(always)]
    fn width(&self) -> usize {
        8
    }

    fn action_of(&self, mv: Move) -> usize {
        match mv {
            Move::Place(square) => square.index(),
            Move::Pass => 64,
        }
    }

    fn move_of(&self, action: i64) -> Option<Move> {
        if action == 64 { Some(Move::Pass) } else { Square::new(action.try_into().ok()?).map(Move::Place) }
    }

    fn for_each_piece(&self, mut each: impl FnMut(usize, Color)) {
        for color in [Color::Black, Color::White] {
            self.discs(color).iter().for_each(|square| each(square.index(), color));
        }
    }
}

impl Numbered for gomoku::Position {
    const PASSES: bool = false;

    fn width(&self) -> usize {
        self.size().into()
    }

    fn action_of(&self, point: Point) -> usize {
        let (x, y) = point.to_top_left(self.size());
        usize::from(y) * self.width() + usize::from(x)
    }

    fn move_of(&self, action: i64) -> Option<Point> {
        let width = i64::from(self.size());
        Point::from_top_left(action % width, action / width, self.size())
    }

    fn for_each_piece(&self, mut each: impl FnMut(usize, Color)) {
        self.for_each_stone(|point, color| each(self.action_of(point), color));
    }
}
