//! Othello in a library. The canonical image is the one whose two bitboards are least.

use super::{Kind, Recordable, Rules};
use crate::game::{Game, Symmetry};
use crate::library::fold::{Code, Fold, mix};
use crate::othello::{Move, Position, Square};

impl Recordable for Position {
    #[inline]
    fn kind(&self) -> Kind {
        Kind::Othello
    }
}

impl Rules for Position {
    fn usual_start(kind: Kind) -> Option<Self> {
        (kind == Kind::Othello).then_some(Position::START)
    }

    fn is_usual_start(&self) -> bool {
        *self == Position::START
    }

    /// All four first moves are the same, and players write f5.
    fn customary(&self, mv: Move) -> Move {
        if self.is_usual_start() { "f5".parse().unwrap_or(mv) } else { mv }
    }

    fn parse_like(&self, text: &str) -> Option<Self> {
        text.parse().ok()
    }

    #[inline]
    fn code(mv: Move) -> Code {
        match mv {
            Move::Place(square) => Code::of_cell((square.column(), square.row())),
            Move::Pass => Code::PASS,
        }
    }

    #[inline]
    fn decode(code: Code) -> Option<Move> {
        match code.cell() {
            Some((column @ 0..8, row)) => Square::new(usize::from(row * 8 + column)).map(Move::Place),
            _ => (code == Code::PASS).then_some(Move::Pass),
        }
    }

    fn turned(&self, symmetry: Symmetry) -> Option<Self> {
        Some(self.transform(symmetry))
    }

    #[inline(always)]
    fn fold(&self) -> Fold {
        // Written out, so that the images share their transpositions and mirrorings.
        let image = |index: usize| {
            let board = self.board().transform(Symmetry::ALL[index]);
            u128::from(board.mover().0) << 64 | u128::from(board.opponent().0)
        };
        let images = [image(0), image(1), image(2), image(3), image(4), image(5), image(6), image(7)];
        let colour = (self.turn() as u64).wrapping_mul(u64::from_le_bytes(*b"is white"));
        Fold::least(images, 8, |least| mix((least >> 64) as u64, least as u64) ^ colour)
    }

    fn fold_along(&self, moves: &[Code], mut each: impl FnMut(Fold)) {
        let mut position = *self;
        let mut moves = moves.iter().map_while(|&code| Self::decode(code));
        loop {
            each(position.fold());
            if moves.next().is_none_or(|mv| position.try_play(mv).is_err()) {
                return;
            }
        }
    }

    #[inline]
    fn playable(&self) -> impl Fn(Move) -> bool {
        let legal = self.board().legal_moves();
        move |mv| match mv {
            Move::Place(square) => legal.contains(square),
            Move::Pass => self.must_pass(),
        }
    }
}
