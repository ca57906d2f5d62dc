//! Gomoku in a library. Each stone XORs a random word into the keys of all eight images at once, and the
//! canonical image is the one with the least key.

use super::{Kind, Recordable, Rules};
use crate::game::{Color, Game, Moves, Symmetry};
use crate::gomoku::{Point, Position};
use crate::library::fold::{Code, Fold, mix};

const WIDEST: usize = Position::MAX_SIZE as usize;

/// A word for each of [`Symmetry::ALL`].
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Images([u64; 8]);

/// By row, column and colour, for the widest even board and the widest odd one. A smaller board lies in the
/// middle of one of them, where it has the same symmetries.
static STONES: [[[[Images; 2]; WIDEST]; WIDEST]; 2] = {
    let mut stones = [[[[Images([0; 8]); 2]; WIDEST]; WIDEST]; 2];
    let mut i = 0;
    while i < 2 * WIDEST * WIDEST * 2 * 8 {
        let image = i % 8;
        let color = i / 8 % 2;
        let odd = i / 16 % 2;
        let cell = i / 32;
        let (column, row) = (cell % WIDEST, cell / WIDEST);
        let (x, y) = Symmetry::ALL[image].apply((column as u8, row as u8), (WIDEST - odd) as u8);
        stones[odd][row][column][color].0[image] = mix(x as u64 * 32 + y as u64, color as u64);
        i += 1;
    }
    stones
};

impl Images {
    #[inline]
    fn of(position: &Position) -> Images {
        let mut images = Images::default();
        position
            .for_each_stone(|point, color| images.add(position.size(), point.column(), point.row(), color));
        images
    }

    #[inline(always)]
    fn add(&mut self, size: u8, column: u8, row: u8, color: Color) {
        let odd = usize::from(size % 2);
        let margin = (WIDEST - usize::from(size)) / 2;
        let stone = &STONES[odd][usize::from(row) + margin][usize::from(column) + margin][color as usize];
        self.0.iter_mut().zip(stone.0).for_each(|(key, word)| *key ^= word);
    }

    #[inline(always)]
    fn fold(self, size: u8, turn: Color) -> Fold {
        Fold::least(self.0, size, |least| mix(least, turn as u64))
    }
}

/// The key of the position after each of `moves`, which must be on the board.
pub(crate) fn keys_after(position: &Position, moves: &[Point]) -> Vec<u64> {
    let before = Images::of(position);
    let key_after = |point: &Point| {
        let mut images = before;
        images.add(position.size(), point.column(), point.row(), position.turn());
        images.fold(position.size(), !position.turn()).key
    };
    moves.iter().map(key_after).collect()
}

impl Recordable for Position {
    #[inline]
    fn kind(&self) -> Kind {
        Kind::Gomoku(self.rule(), self.size())
    }
}

impl Rules for Position {
    fn usual_start(kind: Kind) -> Option<Self> {
        let Kind::Gomoku(rule, size) = kind else { return None };
        Position::new(rule, size).ok()
    }

    fn is_usual_start(&self) -> bool {
        self.is_start()
    }

    fn parse_like(&self, text: &str) -> Option<Self> {
        Position::parse(text, self.rule(), self.size()).ok()
    }

    #[inline]
    fn code(point: Point) -> Code {
        Code::of_cell((point.column(), point.row()))
    }

    #[inline]
    fn decode(code: Code) -> Option<Point> {
        code.cell().and_then(|(column, row)| Point::new(column, row))
    }

    fn turned(&self, symmetry: Symmetry) -> Option<Self> {
        let turn = |(point, color): (Point, Color)| {
            let (column, row) = symmetry.apply((point.column(), point.row()), self.size());
            Some((Point::new(column, row)?, color))
        };
        Position::set_up(self.rule(), self.size(), self.stones().filter_map(turn), self.turn()).ok()
    }

    /// Under Renju, one route to the same stones may have lost on the way.
    fn has_stones_of(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    #[inline]
    fn fold(&self) -> Fold {
        Images::of(self).fold(self.size(), self.turn())
    }

    fn fold_along(&self, moves: &[Code], mut each: impl FnMut(Fold)) {
        let mut images = Images::of(self);
        let size = self.size();
        let mut turn = self.turn();
        each(images.fold(size, turn));
        for (column, row) in moves.iter().map_while(|code| code.cell().filter(|&(x, y)| x.max(y) < size)) {
            images.add(size, column, row, turn);
            turn = !turn;
            each(images.fold(size, turn));
        }
    }

    #[inline]
    fn playable(&self) -> impl Fn(Point) -> bool {
        |point| self.outcome().is_none() && self.is_empty(point)
    }

    fn viable_moves(&self) -> Moves<Point> {
        let mut moves = self.moves();
        let fives = self.five_points();
        if moves.iter().any(|point| fives.contains(point)) {
            moves.retain(|point| fives.contains(point));
        }
        moves
    }
}
