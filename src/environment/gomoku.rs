//! Gomoku in an environment. Each game is a [`Position`], which judges its moves, beside sets of cells in
//! the order of the actions, which are what is shown.

use super::Batched;
use super::batch::Boards;
use crate::arena::Playable;
use crate::game::{Color, Game, Outcome};
use crate::gomoku::{Point, Position, Rule};
use crate::simd::Tier;

/// A step's arrays push the positions out of the cache, so each is fetched this many games before its turn.
const LOOK_AHEAD: usize = 6;

/// A bit for each cell of the largest board.
type Cells = [u64; (Position::MAX_SIZE as usize).pow(2).div_ceil(64)];

#[derive(Clone)]
pub struct GomokuBoards {
    positions: Vec<Position>,
    turns: Vec<Color>,
    /// For each game, black's cells, white's and the legal ones, each in `words` words.
    sets: Vec<u64>,
    words: usize,
    /// The point of each action.
    points: Vec<Point>,
    whole_board: Cells,
}

#[inline(always)]
fn insert(set: &mut [u64], cell: usize) {
    set[cell / 64] |= 1 << (cell % 64);
}

impl GomokuBoards {
    /// Black's cells, white's and the legal ones.
    #[inline(always)]
    fn split(sets: &mut [u64], words: usize, game: usize) -> [&mut [u64]; 3] {
        let (black, rest) = sets[3 * words * game..][..3 * words].split_at_mut(words);
        let (white, legal) = rest.split_at_mut(words);
        [black, white, legal]
    }

    fn find_legal(&mut self, game: usize) {
        let [black, white, legal] = Self::split(&mut self.sets, self.words, game);
        let position = &self.positions[game];
        if position.outcome().is_some() || position.rule() == Rule::Renju && position.turn() == Color::Black {
            legal.fill(0);
            position.moves().into_iter().for_each(|point| insert(legal, position.action_of(point)));
        } else {
            for word in 0..self.words {
                legal[word] = self.whole_board[word] & !(black[word] | white[word]);
            }
        }
    }
}

impl Batched for Position {
    type Boards = GomokuBoards;
}

impl Boards<Position> for GomokuBoards {
    fn repeat(_: Tier, start: &Position, games: usize) -> Self {
        let words = start.cells().div_ceil(64);
        let mut whole_board = Cells::default();
        (0..start.cells()).for_each(|cell| insert(&mut whole_board, cell));
        let points = (0..).map_while(|action| start.move_of(action).ok()).collect();
        let positions = vec![start.clone(); games];
        let turns = vec![start.turn(); games];
        let mut boards = Self { positions, turns, sets: vec![0; 3 * words], words, points, whole_board };
        boards.replace(0, start);
        boards.sets = boards.sets.repeat(games);
        boards
    }

    fn position(&self, game: usize) -> Position {
        self.positions[game].clone()
    }

    fn replace(&mut self, game: usize, position: &Position) {
        self.positions[game].clone_from(position);
        self.turns[game] = position.turn();
        let mut sets = Self::split(&mut self.sets, self.words, game);
        sets.iter_mut().for_each(|set| set.fill(0));
        position.for_each_piece(|cell, color| insert(sets[color as usize], cell));
        self.find_legal(game);
    }

    fn copy(&mut self, game: usize, source: &Self, original: usize) {
        self.positions[game].clone_from(&source.positions[original]);
        self.turns[game] = source.turns[original];
        let words = 3 * self.words;
        self.sets[words * game..][..words].copy_from_slice(&source.sets[words * original..][..words]);
    }

    #[inline(always)]
    fn sides(&self) -> impl Iterator<Item = Color> {
        self.turns.iter().copied()
    }

    #[inline(always)]
    fn cells(&self) -> impl Iterator<Item = [&[u64]; 3]> {
        let words = self.words;
        self.sets.chunks_exact(3 * words).zip(&self.turns).map(
            #[inline(always)]
            move |(sets, &turn)| {
                let (black, rest) = sets.split_at(words);
                let (white, legal) = rest.split_at(words);
                std::hint::select_unpredictable(
                    turn == Color::Black,
                    [black, white, legal],
                    [white, black, legal],
                )
            },
        )
    }

    #[inline(always)]
    fn play(&mut self, actions: &[i64], over: &[bool], mut ended: impl FnMut(usize, Outcome, Color)) {
        for (game, (&action, &over)) in actions.iter().zip(over).enumerate() {
            if let Some(&point) =
                actions.get(game + LOOK_AHEAD).and_then(|&later| self.points.get(later as usize))
            {
                self.positions[game + LOOK_AHEAD].prefetch(point);
            }
            let cell = action as usize;
            let Some(&point) = self.points.get(cell).filter(|_| !over) else { continue };
            let position = &mut self.positions[game];
            let mover = self.turns[game];
            let is_renju = position.rule() == Rule::Renju;
            // With nothing else left, black must play a forbidden point, and only the judge knows that it loses.
            if is_renju {
                _ = position.try_play(point)
            } else {
                position.play_unchecked(point)
            }
            self.turns[game] = !mover;
            let sets = &mut self.sets[3 * self.words * game..];
            insert(&mut sets[mover as usize * self.words..], cell);
            sets[2 * self.words + cell / 64] &= !(1 << (cell % 64));
            let outcome = position.outcome();
            if is_renju || outcome.is_some() {
                self.find_legal(game);
            }
            if let Some(outcome) = outcome {
                ended(game, outcome, mover);
            }
        }
    }
}
