//! Gomoku in a book.

use super::{BookRules, Bookable};
use crate::book::openings::RENJU_OPENINGS;
use crate::game::{Color, Game, Outcome, Symmetry};
use crate::gomoku::score::FIVE;
use crate::gomoku::{Point, Position};
use crate::library::fold::Fold;
use crate::library::{Kind, Rules, games};

/// The column and the row of the centre of the board that the openings are spelt for.
const CENTRE: u8 = 7;

impl Bookable for Position {}

impl BookRules for Position {
    const PROOF_CONFIDENCE: u8 = 0;
    const OPENINGS: &[(&str, &str)] = RENJU_OPENINGS;

    fn pack_score(score: i32) -> i16 {
        score.clamp(-FIVE, FIVE) as i16
    }

    fn unpack_score(score: i16) -> i32 {
        score.into()
    }

    fn book_fold(&self) -> Fold {
        self.fold()
    }

    fn keys_after(&self, moves: &[Point]) -> Vec<u64> {
        games::gomoku::keys_after(self, moves)
    }

    fn predecessors(&self) -> Vec<Position> {
        let mut predecessors = Vec::new();
        self.for_each_stone(|point, color| {
            if color != self.turn() {
                let mut before = self.clone();
                before.undo_unchecked(point);
                predecessors.push(before);
            }
        });
        predecessors
    }

    fn stage(&self) -> u32 {
        u32::from(self.size()).pow(2) - self.empty_points()
    }

    fn empty_points(&self) -> u32 {
        self.empties() as u32
    }

    fn result(&self) -> Option<i32> {
        self.outcome().map(|outcome| match outcome {
            Outcome::Win(winner) if winner == self.turn() => FIVE,
            Outcome::Win(_) => -FIVE,
            Outcome::Draw => 0,
        })
    }

    /// The side to move, and then two bytes for each stone, in order: its row, and twice its column plus its colour.
    fn pack(&self, symmetry: Symmetry) -> Vec<u8> {
        let mut stones = Vec::new();
        self.for_each_stone(|point, color| {
            let (column, row) = symmetry.apply((point.column(), point.row()), self.size());
            stones.push([row, 2 * column + color as u8]);
        });
        stones.sort_unstable();
        [&[self.turn() as u8], stones.as_flattened()].concat()
    }

    fn unpack(kind: Kind, bytes: &[u8]) -> Option<Position> {
        let color = |byte: u8| if byte.is_multiple_of(2) { Color::Black } else { Color::White };
        let (&turn, stones) = bytes.split_first()?;
        let (stones, []) = stones.as_chunks() else { return None };
        let stones = stones.iter().map(|&[row, rest]| Some((Point::new(rest / 2, row)?, color(rest))));
        Position::set_up(kind.rule()?, kind.size(), stones.collect::<Option<Vec<_>>>()?, color(turn)).ok()
    }

    /// The openings begin in the centre, which a board of an even size does not have.
    fn named_move(&self, name: &str) -> Option<Point> {
        let point: Point = name.parse().ok().filter(|_| !self.size().is_multiple_of(2))?;
        let shifted = |line: u8| (line + self.size() / 2).checked_sub(CENTRE);
        Point::new(shifted(point.column())?, shifted(point.row())?)
    }
}
