//! A game of self-play, as checkpoints and shards store it.

use serde::{Deserialize, Serialize};

use super::self_play::SelfPlayGame;
use crate::game::Game;
use crate::gomoku::{Point, Position, Rule};

/// A point's column and row.
pub type SavedPoint = [u8; 2];

/// A [`SelfPlayGame`]. In version 1 of the checkpoint, which had no passes, a `Move` is a bare [`SavedPoint`].
#[derive(Serialize, Deserialize)]
pub struct SavedGame<Move = Option<SavedPoint>> {
    size: u8,
    moves: Vec<Move>,
    searches: Vec<(SavedPoint, i16)>,
    is_drawn: bool,
}

impl SavedGame {
    pub fn of(game: &SelfPlayGame) -> SavedGame {
        let saved = |point: Point| [point.column(), point.row()];
        SavedGame {
            size: game.size,
            moves: game.moves.iter().map(|point| point.map(saved)).collect(),
            searches: game.searches.iter().map(|&(best, score)| (saved(best), score)).collect(),
            is_drawn: game.is_drawn,
        }
    }
}

impl<Move: Into<Option<SavedPoint>>> SavedGame<Move> {
    /// The game, unless it could not have been played.
    pub fn checked(self, rule: Rule) -> Option<SelfPlayGame> {
        let mut position = Position::new(rule, self.size).ok()?;
        if self.moves.len() > 2 * usize::from(self.size).pow(2) {
            return None;
        }
        let mut moves = Vec::with_capacity(self.moves.len());
        for saved in self.moves {
            let point = match saved.into() {
                Some([column, row]) => {
                    Some(Point::new(column, row).filter(|&point| position.is_empty(point))?)
                }
                None => None,
            };
            if position.outcome().is_some() {
                return None;
            }
            position.play_or_pass(point);
            moves.push(point);
        }
        let mut searches = Vec::with_capacity(self.searches.len());
        for ([column, row], score) in self.searches {
            searches.push((Point::new(column, row)?, score));
        }
        Some(SelfPlayGame { size: self.size, moves, searches, is_drawn: self.is_drawn })
    }
}
