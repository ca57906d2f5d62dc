//! Othello in a book. A score does not depend on the colour of the side to move, so neither does an entry.

use super::{BookRules, Bookable, after};
use crate::book::openings::OTHELLO_OPENINGS;
use crate::game::{Color, Symmetry};
use crate::library::fold::Fold;
use crate::library::{Kind, Rules};
use crate::othello::{Bitboard, Board, Move, Position, Score, Square};

impl Bookable for Position {}

impl BookRules for Position {
    const PROOF_CONFIDENCE: u8 = 100;
    const OPENINGS: &[(&str, &str)] = OTHELLO_OPENINGS;

    fn pack_score(score: Score) -> i16 {
        score.min(Score::MAX).max(-Score::MAX).hundredths() as i16
    }

    fn unpack_score(score: i16) -> Score {
        Score::from_hundredths(score.into())
    }

    fn book_fold(&self) -> Fold {
        Position::new(self.board(), Color::Black).fold()
    }

    fn keys_after(&self, moves: &[Move]) -> Vec<u64> {
        moves.iter().map(|&mv| after(self, mv).unwrap_or(*self).book_fold().key).collect()
    }

    fn predecessors(&self) -> Vec<Position> {
        let passed = self.board().pass();
        let mut boards = vec![passed];
        for square in passed.mover() {
            for flips in possible_flips(passed.mover(), square) {
                boards.extend(Board::new(passed.mover() ^ flips ^ square.into(), passed.opponent() | flips));
            }
        }
        boards.into_iter().map(|board| Position::new(board, Color::Black)).collect()
    }

    fn stage(&self) -> u32 {
        2 * (64 - self.empty_points()) + u32::from(!self.must_pass())
    }

    fn empty_points(&self) -> u32 {
        self.board().empties().len()
    }

    fn result(&self) -> Option<Score> {
        self.board().is_over().then(|| Score::from_discs(self.board().final_score()))
    }

    fn pack(&self, symmetry: Symmetry) -> Vec<u8> {
        let board = self.board().transform(symmetry);
        [board.mover().0.to_le_bytes(), board.opponent().0.to_le_bytes()].concat()
    }

    fn unpack(_: Kind, bytes: &[u8]) -> Option<Position> {
        let (&[mover, opponent], []) = bytes.as_chunks() else { return None };
        let board = Board::new(Bitboard(u64::from_le_bytes(mover)), Bitboard(u64::from_le_bytes(opponent)))?;
        Some(with_likely_turn(board))
    }

    fn named_move(&self, name: &str) -> Option<Move> {
        name.parse().ok()
    }
}

/// `board`, with the side to move that it has in a game with no passes.
pub(in crate::book) fn with_likely_turn(board: Board) -> Position {
    Position::new(board, if board.empties().len().is_multiple_of(2) { Color::Black } else { Color::White })
}

/// Each set of discs that a move on `square` could have flipped, if its player now has the discs `own`.
fn possible_flips(own: Bitboard, square: Square) -> impl Iterator<Item = Bitboard> {
    let mut sets = vec![Bitboard(0)];
    let directions = (-1..=1).flat_map(|down| (-1..=1).map(move |right| (right, down)));
    for (right, down) in directions.filter(|&step| step != (0, 0)) {
        let neighbour = |square: &Square| {
            let column = square.column().checked_add_signed(right).filter(|&column| column < 8)?;
            Square::new(usize::from(8 * square.row().checked_add_signed(down)? + column))
        };
        let run = std::iter::successors(neighbour(&square), neighbour).take_while(|&disc| own.contains(disc));
        let others = sets.len();
        let mut flips = Bitboard(0);
        // Each disc of the run could be the one that closed it.
        for closing_disc in run {
            if !flips.is_empty() {
                for index in 0..others {
                    sets.push(sets[index] | flips);
                }
            }
            flips = flips | closing_disc.into();
        }
    }
    sets.into_iter().skip(1)
}
