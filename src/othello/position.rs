//! A board with colours: Othello as a [`Game`].

use super::{Bitboard, Board, Move, Square};
use crate::game::{Color, Game, IllegalMove, Moves, Outcome, Symmetry};

/// A [`Board`] and the colour of the side to move.
///
/// It is read from moves (`f5d6c3`) or from a board, and written as a board: 64 of `X` (black), `O`
/// and `-` from a1 along the rows, a space, and the side to move.
///
/// ```
/// use dawnstone::game::{Color, Game};
/// use dawnstone::othello::Position;
///
/// let position: Position = "f5 d6 c3".parse()?;
/// assert_eq!(position.turn(), Color::White);
/// assert_eq!(position.to_string().parse(), Ok(position));
/// # Ok::<(), dawnstone::othello::ParseError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Position {
    board: Board,
    turn: Color,
}

impl Position {
    /// The start of the game.
    pub const START: Position = Position::new(Board::START, Color::Black);

    /// `board`, whose mover has the colour `turn`.
    #[inline]
    pub const fn new(board: Board, turn: Color) -> Position {
        Position { board, turn }
    }

    /// The discs, as the side to move sees them.
    #[inline]
    pub const fn board(&self) -> Board {
        self.board
    }

    /// One side's discs.
    #[inline]
    pub fn discs(&self, color: Color) -> Bitboard {
        self.board_of(color).mover()
    }

    /// The colour of the disc on `square`, if there is one.
    pub fn disc(&self, square: Square) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self.discs(color).contains(square))
    }

    /// One side's [final score](Board::final_score), if the game ended here.
    pub fn final_score(&self, color: Color) -> i32 {
        self.board_of(color).final_score()
    }

    /// Whether the side to move must pass: it has no legal square, but the game is not over.
    #[inline]
    pub fn must_pass(&self) -> bool {
        self.board.legal_moves().is_empty() && !self.board.pass().legal_moves().is_empty()
    }

    /// The position rotated or reflected by `symmetry`.
    #[must_use]
    pub const fn transform(&self, symmetry: Symmetry) -> Position {
        Position::new(self.board.transform(symmetry), self.turn)
    }

    #[inline]
    fn board_of(&self, color: Color) -> Board {
        if color == self.turn { self.board } else { self.board.pass() }
    }

    #[cold]
    pub(super) fn refusal(&self, mv: Move) -> IllegalMove {
        let reason = match mv {
            _ if self.board.is_over() => "the game is over",
            Move::Pass => "a player with a legal move may not pass",
            Move::Place(square) if self.disc(square).is_some() => "the square is taken",
            Move::Place(_) => "it flips no disc",
        };
        IllegalMove::new(mv, reason)
    }
}

impl Default for Position {
    fn default() -> Position {
        Position::START
    }
}

impl Game for Position {
    type Move = Move;

    #[inline]
    fn turn(&self) -> Color {
        self.turn
    }

    #[inline]
    fn moves(&self) -> Moves<Move> {
        let mut moves: Moves<Move> = self.board.legal_moves().iter().map(Move::Place).collect();
        if moves.is_empty() && self.must_pass() {
            moves.push(Move::Pass);
        }
        moves
    }

    #[inline]
    fn try_play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        let next = match mv {
            Move::Place(square) => self.board.try_play(square),
            Move::Pass => self.must_pass().then(|| self.board.pass()),
        };
        *self = Position::new(next.ok_or_else(|| self.refusal(mv))?, !self.turn);
        Ok(())
    }

    #[inline]
    fn outcome(&self) -> Option<Outcome> {
        self.board.is_over().then(|| Outcome::of_lead(self.turn, self.board.disc_difference()))
    }
}
